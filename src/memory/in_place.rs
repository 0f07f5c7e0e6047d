//! Builds a value in the caller's memory, where it would be built in a local and then copied there.
//!
//! ```text
//!   make(&event)                        make(result)
//!   if event.is_start() { .. }    =>    if result.is_start() { .. }
//!   *result = event
//! ```
//!
//! LLVM does this only if one call makes the value and nothing looks at it before the copy. Here the
//! local may be used in any way that does not let its address escape. What matters is that nobody can
//! tell when its *home* is written:
//!
//! - The home is an argument that nothing else refers to, which may be written at any time, and which is
//!   dead if the function unwinds.
//! - Every path from a use of the local comes to the copy, or never returns.
//! - Nothing on those paths touches the home, and nothing uses the local after the copy.

use rustc_hash::FxHashSet;

use passes_kit::Log;
use passes_kit::analysis::pointers::{PointerUse, visit_exclusive_uses};
use passes_kit::ir::{
    Address, Aliases, Alloca, AttributeSite, Extent, Function, Inst, Kind, Location, MemCopy,
    MetadataKind, Value,
};

/// The budget: how many uses a local may have.
const MOST_USES: usize = 256;
/// The budget: how many instructions are read in one walk.
const MOST_DISTANCE: usize = 2048;
/// The budget: how many copies to one argument are looked at.
const MOST_COPIES: usize = 8;

struct Plan<'f> {
    copy: MemCopy<'f>,
    local: Alloca<'f>,
    /// All that use the local, but for its lifetime markers and the copy.
    users: Vec<Inst<'f>>,
    markers: Vec<Inst<'f>>,
}

pub fn run<'f>(f: &mut Function<'f>, log: &Log) {
    for (home, number) in f.arguments().into_iter().zip(0..) {
        let has = |name| f.as_global().has_attribute(AttributeSite::Parameter(number), name);
        if !(home.ty().is_pointer()
            && ["dead_on_unwind", "writable", "noalias"].into_iter().all(has))
        {
            continue;
        }
        let copies = f.code.uses(home).filter_map(|at| match PointerUse::of(at) {
            PointerUse::CopyTo(copy) => Some(copy),
            _ => None,
        });
        let mut copies: Vec<_> = copies.collect();
        // The order of uses is not kept in a file of IR.
        let position =
            |copy: &MemCopy<'f>| f.flow.dominators().number(f.flow.graph().id(copy.block()));
        copies.retain(|copy| f.flow.dominators().is_reachable(f.flow.graph().id(copy.block())));
        copies.sort_by(|one, other| {
            position(one).cmp(&position(other)).then_with(|| one.order((*other).into()))
        });
        for copy in copies.into_iter().take(MOST_COPIES) {
            if let Some(plan) = Plan::new(f, copy)
                && log.permit("values built in place", || {
                    format!("build {} in {home}", Value::from(plan.local))
                })
            {
                f.remarks.applied("InPlace", copy, || {
                    "built a value where it was to be copied to".to_owned()
                });
                plan.apply(f);
            }
        }
    }
}

impl<'f> Plan<'f> {
    fn new(f: &Function<'f>, copy: MemCopy<'f>) -> Option<Self> {
        let (home, Kind::Alloca(local)) = (copy.destination(), copy.source().pointer.kind()) else {
            return None;
        };
        let size = copy.size().filter(|&size| local.is_static() && local.size() == Some(size))?;
        let fits = local.ty() == home.pointer.ty()
            && !copy.is_volatile()
            && Address { align: local.address().align, ..home }
                .is_dereferenceable(size, copy.into());
        fits.then_some(())?;

        let mut plan = Self { copy, local, users: Vec::new(), markers: Vec::new() };
        let is_in_sight = visit_exclusive_uses(&f.code, local.into(), MOST_USES, |at, how| {
            match how {
                PointerUse::Marker(_) => plan.markers.push(at.user),
                _ if at.user == copy.into() => {}
                _ => plan.users.push(at.user),
            }
            match how {
                PointerUse::Escape | PointerUse::Comparison => false,
                // It might return the address.
                PointerUse::Call(call) => call.ty().is_void() || call.ty().is_int(),
                _ => !at.user.is_volatile(),
            }
        });
        let aliases = f.code.aliases();
        let is_private = is_in_sight && !aliases.may_have_escaped(local.into(), copy.into());
        (is_private && plan.leaves_the_home_alone(&aliases, size) && plan.is_the_last_use())
            .then_some(plan)
    }

    fn leaves_the_home_alone(&self, aliases: &Aliases<'_, 'f>, size: u64) -> bool {
        let mut home = Location::new(
            self.copy.into(),
            Some((self.copy.destination().pointer, Extent::Exactly(size))),
        );
        (home.trusts_types, home.spans_iterations) = (false, true);
        all_on_the_way(self.users.clone(), Some(self.copy.into()), |inst| {
            let effects = inst.effects();
            let touches = || aliases.may_read(inst, home) || aliases.may_write(inst, home);
            !matches!(inst.kind(), Kind::Return)
                && !((effects.reads || effects.writes) && touches())
        })
    }

    fn is_the_last_use(&self) -> bool {
        let users = FxHashSet::from_iter(self.users.iter().copied().chain([self.copy.into()]));
        all_on_the_way(following(self.copy.into()), None, |inst| !users.contains(&inst))
    }

    fn apply(self, f: &mut Function<'f>) {
        let home = self.copy.destination().pointer;
        // What they say of the local's type and neighbours need not hold for the home.
        for &user in &self.users {
            f.code.drop_metadata(user, MetadataKind::AliasScopes);
            f.code.drop_metadata(user, MetadataKind::TypeTags);
        }
        self.markers.into_iter().chain([self.copy.into()]).for_each(|inst| f.code.erase(inst));
        f.code.replace(self.local, home);
    }
}

/// Whether all the instructions hold that may run from any of `pending` on, before `end`.
fn all_on_the_way<'f>(
    mut pending: Vec<Inst<'f>>,
    end: Option<Inst<'f>>,
    mut holds: impl FnMut(Inst<'f>) -> bool,
) -> bool {
    let mut seen = FxHashSet::from_iter(end);
    while let Some(inst) = pending.pop() {
        if seen.insert(inst) {
            if seen.len() > MOST_DISTANCE || !holds(inst) {
                return false;
            }
            pending.extend(following(inst));
        }
    }
    true
}

fn following(inst: Inst<'_>) -> Vec<Inst<'_>> {
    match inst.next() {
        Some(next) => vec![next],
        None => inst
            .block()
            .successors()
            .iter()
            .filter_map(|block| block.instructions().next())
            .collect(),
    }
}
