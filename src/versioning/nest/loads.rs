//! Whether a load gives the same in every trip, and can be made before the loop.

use rustc_hash::FxHashMap;

use super::recurrence::Unknown;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Aliases, Aliasing, Extent, Function, Inst, Kind, Load, Location, Value};

/// The budget: how many instructions may write memory in a loop whose loads are looked at.
const MOST_WRITERS: usize = 64;
/// The budget: through how many values a pointer is followed to its object.
const MOST_POINTERS: usize = 16;

/// Why a load cannot trap before the loop.
#[derive(Clone, Copy)]
pub enum Safety {
    /// Its address is dereferenceable.
    Speculatable,
    /// The first trip makes it, if so many of the [`EarlyLoads::guards`] hold.
    Guarded(usize),
}

/// The invariant loads that have been found.
#[derive(Default)]
pub struct EarlyLoads<'f> {
    /// The conditions under which the first trip stays in the loop, in their order.
    pub guards: Vec<Literal<'f>>,
    pub loads: FxHashMap<Inst<'f>, Safety>,
}

/// What a loop writes, if it takes none of some slow paths.
pub struct LoopWriters<'a, 'f> {
    f: &'a Function<'f>,
    body: &'a Body<'f>,
    aliases: &'a Aliases<'a, 'f>,
    slow_paths: &'a [Check<'f>],
    writers: Vec<Inst<'f>>,
}

impl<'a, 'f> LoopWriters<'a, 'f> {
    pub fn new(
        f: &'a Function<'f>,
        body: &'a Body<'f>,
        aliases: &'a Aliases<'a, 'f>,
        slow_paths: &'a [Check<'f>],
    ) -> Self {
        let writes = |inst: &Inst<'f>| {
            inst.effects().writes && slow_paths.iter().all(|it| it.fail != inst.block())
        };
        let writers = body.instructions().filter(writes).take(MOST_WRITERS + 1).collect();
        Self { f, body, aliases, slow_paths, writers }
    }

    pub fn check_unchanged(&self, load: Load<'f>) -> Result<(), Unknown<'f>> {
        let mut location = load.location();
        location.spans_iterations = true;
        match self.writers.iter().find(|&&writer| self.may_write(writer, location)) {
            Some(&writer) => Err(Unknown::Clobbered(load.into(), writer)),
            None if self.writers.len() > MOST_WRITERS => Err(Unknown::Budget),
            None => Ok(()),
        }
    }

    pub fn is_dereferenceable(&self, load: Load<'f>) -> bool {
        let (base, offset) = load.pointer().as_offset(self.f.layout).unwrap_or((load.pointer(), 0));
        self.body.preheader.zip(u64::try_from(offset).ok()).is_some_and(|(before, offset)| {
            self.body.definition(base).is_none()
                && load.is_speculatable()
                && self.f.flow.is_dereferenceable(load, base, offset, before.terminator())
        })
    }

    fn may_write(&self, writer: Inst<'f>, location: Location<'f>) -> bool {
        let misses = || {
            let store =
                writer.as_access().filter(|it| it.is_simple() && !self.slow_paths.is_empty())?;
            let mut written = store.location();
            written.bytes =
                Some((self.object_without_slow_paths(store.pointer())?, Extent::Anywhere));
            Some(self.aliases.aliasing(written, location) == Aliasing::No)
        };
        self.aliases.may_write(writer, location) && misses() != Some(true)
    }

    /// The one object that a pointer points into, if only a slow path would give it another.
    fn object_without_slow_paths(&self, pointer: Value<'f>) -> Option<Value<'f>> {
        let (graph, tree) = (self.f.flow.graph(), self.f.flow.dominators());
        let is_taken = |from| {
            self.slow_paths.iter().all(|it| !tree.dominates(graph.id(it.fail), graph.id(from)))
        };
        let (mut seen, mut object) = (vec![pointer.underlying_object()], None);
        for at in 0..MOST_POINTERS {
            let Some(&value) = seen.get(at) else { return object };
            match self.body.definition(value).map(Inst::kind) {
                Some(Kind::Phi(phi)) => {
                    for (_, entry) in phi.incoming().into_iter().filter(|entry| is_taken(entry.0)) {
                        seen.extend(
                            Some(entry.underlying_object()).filter(|it| !seen.contains(it)),
                        );
                    }
                }
                None if object.is_none() => object = Some(value),
                _ => return None,
            }
        }
        None
    }
}
