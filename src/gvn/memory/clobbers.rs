//! Whether a write clobbers a place: alias analysis, and the answers that cost far less.

use std::cell::OnceCell;
use std::iter;

use passes_kit::ir::{AccessInfo, Aliases, Function, Kind, TypeTag};
use rustc_hash::FxHashMap;

use super::accesses::Accesses;
use super::place::Place;
use crate::gvn::body::{NodeId, Op};
use crate::gvn::values::Values;

/// The budget: through how many addresses a pointer is followed to its origin.
const MAX_OFFSETS: usize = 6;

pub struct Clobbers<'a, 'f> {
    f: &'a Function<'f>,
    /// Opened by the first question.
    aliases: OnceCell<Aliases<'a, 'f>>,
    /// Whether two type tags keep their accesses apart.
    unrelated: FxHashMap<(TypeTag<'f>, TypeTag<'f>), bool>,
    questions: usize,
}

impl<'a, 'f> Clobbers<'a, 'f> {
    pub fn new(f: &'a Function<'f>) -> Self {
        Self { f, aliases: OnceCell::new(), unrelated: FxHashMap::default(), questions: 0 }
    }

    /// How often [`Self::may_write`] has been asked.
    pub fn questions(&self) -> usize {
        self.questions
    }

    pub fn may_write(
        &mut self,
        values: &Values<'_, 'f>,
        writer: NodeId,
        place: &Place<'f>,
    ) -> bool {
        self.questions += 1;
        aliases_cannot_tell(values, writer, place)
            || self.aliases().may_write(values[writer].inst(), place.location)
    }

    /// Most questions are settled by the tags, and the same few pairs of those recur.
    pub fn types_differ(
        &mut self,
        values: &Values<'_, 'f>,
        writer: NodeId,
        place: &Place<'f>,
    ) -> bool {
        let Op::Store(AccessInfo { tag: Some(written), .. }) = values[writer].op else {
            return false;
        };
        let read = place.info.and_then(|info| info.tag).filter(|_| place.location.trusts_types);
        read.is_some_and(|read| {
            self.unrelated.get(&(written, read)).copied().unwrap_or_else(|| {
                let differ = self.aliases().types_differ(written, read);
                self.unrelated.insert((written, read), differ);
                differ
            })
        })
    }

    fn aliases(&self) -> &Aliases<'a, 'f> {
        self.aliases.get_or_init(|| self.f.code.aliases())
    }
}

/// Whether a store writes what was just loaded from the place, and is so aligned that it hits the
/// whole place or none of it.
pub fn writes_back<'f>(
    values: &Values<'_, 'f>,
    accesses: &Accesses,
    store: NodeId,
    place: &Place<'f>,
) -> bool {
    let (Op::Store(AccessInfo { size: Some(size), .. }), Some(info)) =
        (values[store].op, place.info)
    else {
        return false;
    };
    let load = values.inputs(store)[0];
    let is_aligned = |node: NodeId| {
        values[node]
            .inst()
            .as_access()
            .is_some_and(|access| access.address().align.bytes() >= size.into())
    };
    values.body().is_load(load)
        && accesses[load].address == place.address
        && values[load].memory == values[store].memory
        && values[load].value.ty() == place.ty
        && !place.ty.is_aggregate()
        && !info.is_atomic
        && place.location.trusts_types
        && is_aligned(load)
        && is_aligned(store)
}

/// Whether alias analysis would have nothing to go by: the place may lie in any object, and the
/// writer may reach any. Its answer would be that the place may be written.
fn aliases_cannot_tell(values: &Values<'_, '_>, writer: NodeId, place: &Place<'_>) -> bool {
    let is_bare = place.info.is_some_and(|info| !info.has_scopes);
    let Some(origin) =
        is_bare.then(|| unknown_origin(values, values.proxy(place.pointer))).flatten()
    else {
        return false;
    };
    match values[writer].op {
        Op::Store(_) => unknown_origin(values, values.body().written_of(writer)[1])
            .is_some_and(|other| other != origin),
        Op::Opaque => {
            matches!(values[writer].value.kind(), Kind::Call(call) if call.writes_anywhere())
        }
        _ => false,
    }
}

/// The load or the argument that a pointer is based on, if that says nothing of its object.
fn unknown_origin(values: &Values<'_, '_>, pointer: NodeId) -> Option<NodeId> {
    let body = values.body();
    let base = |&node: &NodeId| body.is_address(node).then(|| body.written_of(node)[0]);
    let origin = iter::successors(Some(pointer), base).take(MAX_OFFSETS).last()?;
    match values[origin].op {
        Op::Load(_) => Some(origin),
        Op::Opaque => values[origin].value.is_aliased_argument().then_some(origin),
        _ => None,
    }
}
