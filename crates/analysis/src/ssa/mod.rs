//! Turns loads and stores of a variable into values in pruned SSA form.
//!
//! A [`Variable`] is some loads and stores of one type, of memory that nothing else writes.
//! [`plan`] decides where each load's value comes from, and [`Plan::apply`] makes it so:
//!
//! 1. Two shortcuts settle most variables with no search: a single store that dominates every
//!    load, and accesses that all lie in one block and begin with a write.
//! 2. Otherwise a phi may be needed wherever two definitions meet: at the iterated dominance
//!    frontier of the blocks that write (`frontier`).
//! 3. Each load takes the nearest definition above it in the dominator tree. A candidate phi
//!    becomes real only when a load or another real phi takes it, which is exactly when the
//!    variable is live there (`reaching`).
//! 4. Phis that merge only one value are removed (`phis`).
//!
//! No step visits a block just because the variable passes through it, so the cost follows the
//! number of accesses and phis rather than the size of the function.

mod copies;
mod frontier;
mod phis;
mod reaching;
mod temporaries;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;

use smallvec::SmallVec;

pub use copies::repair_after_cloning;
use frontier::Frontiers;
use passes_ir::{
    Access, Alloca, Block, Flow, Function, Inst, Kind, LifetimeMarker, Load, MetadataKind, Phi,
    Predicate, Store, Type, Value,
};
pub use phis::remove_needless;
pub use temporaries::{Promoted, promote_temporaries};

/// Something that happens to a variable.
#[derive(Clone, Copy)]
pub enum Event<'f> {
    /// A read of the whole variable.
    Load(Load<'f>),
    /// A write of the whole variable.
    Store(Store<'f>),
    /// A `lifetime.start`, after which the variable is `undef` again.
    Reset(LifetimeMarker<'f>),
}

impl<'f> From<Access<'f>> for Event<'f> {
    fn from(access: Access<'f>) -> Self {
        match access.kind() {
            Kind::Load(load) => Self::Load(load),
            Kind::Store(store) => Self::Store(store),
            _ => unreachable!("an access is a load or a store"),
        }
    }
}

impl<'f> Event<'f> {
    fn inst(self) -> Inst<'f> {
        match self {
            Self::Load(load) => load.into(),
            Self::Store(store) => store.into(),
            Self::Reset(marker) => marker.into(),
        }
    }
}

/// Memory that is to become SSA values. It is loaded and stored as a whole, and nothing but its
/// events may write it. That is not checked.
pub struct Variable<'f> {
    /// The alloca that holds it. Phis are named after it.
    pub home: Alloca<'f>,
    /// The type of every one of its loads and stores.
    pub ty: Type<'f>,
    /// Its loads, stores and resets, in any order.
    pub events: SmallVec<[Event<'f>; 8]>,
}

impl<'f> Variable<'f> {
    /// The loads among its events, in the order of that list.
    pub fn loads(&self) -> impl Iterator<Item = Load<'f>> {
        self.events.iter().filter_map(|&event| match event {
            Event::Load(load) => Some(load),
            _ => None,
        })
    }

    /// The stores among its events, in the order of that list.
    pub fn stores(&self) -> impl Iterator<Item = Store<'f>> {
        self.events.iter().filter_map(|&event| match event {
            Event::Store(store) => Some(store),
            _ => None,
        })
    }
}

/// Where a value comes from. A stored value is read only when it is needed, because it may itself
/// be a load that has been replaced by then.
#[derive(Clone, Copy)]
enum Source<'f> {
    Uninitialised,
    Unreachable,
    Store(Store<'f>),
    /// An index into [`Plan::phis`].
    Phi(usize),
}

struct PlannedPhi<'f> {
    block: Block<'f>,
    incoming: SmallVec<[(Block<'f>, Source<'f>); 2]>,
}

/// What replaces each load of one variable.
#[derive(Default)]
pub struct Plan<'f> {
    loads: SmallVec<[(Load<'f>, Source<'f>); 4]>,
    phis: Vec<PlannedPhi<'f>>,
}

/// Decides where each load's value comes from, without editing. It gives a plan for each variable,
/// in order. Applying one leaves the others valid, but an edit of the control flow does not.
pub fn plan<'a, 'f: 'a>(
    flow: &Flow<'f>,
    variables: impl Iterator<Item = &'a Variable<'f>>,
) -> Vec<Plan<'f>> {
    let mut frontiers = LazyCell::new(|| Frontiers::new(flow.graph(), flow.dominators()));
    let plan_one = |variable| {
        single_store(flow, variable)
            .or_else(|| single_block(variable))
            .unwrap_or_else(|| reaching::plan(flow, &mut frontiers, variable))
    };
    variables.map(plan_one).collect()
}

/// A load that the store does not dominate may see `undef`, and the stored value may be poison,
/// which is worse. So may a load that a reset can reach without passing the store.
fn single_store<'f>(flow: &Flow<'f>, variable: &Variable<'f>) -> Option<Plan<'f>> {
    let mut stores = variable.stores();
    let source = match (stores.next(), stores.next()) {
        (None, _) => Source::Uninitialised,
        (Some(store), None) => {
            let is_in_order = |&event: &Event<'f>| match event {
                Event::Load(load) => flow.dominates(store.into(), load.into()),
                Event::Reset(reset) => flow.dominates(reset.into(), store.into()),
                Event::Store(_) => true,
            };
            variable.events.iter().all(is_in_order).then_some(Source::Store(store))?
        }
        _ => return None,
    };
    Some(Plan { loads: variable.loads().map(|load| (load, source)).collect(), phis: Vec::new() })
}

/// A load before the block's first write might see the last one, round a loop.
fn single_block<'f>(variable: &Variable<'f>) -> Option<Plan<'f>> {
    let block = variable.events.first()?.inst().block();
    if variable.events.iter().any(|event| event.inst().block() != block) {
        return None;
    }
    let mut events = variable.events.clone();
    events.sort_by(|first, second| first.inst().order(second.inst()));
    let mut plan = Plan::default();
    let mut latest = None;
    for event in events {
        match event {
            Event::Load(load) => plan.loads.push((load, latest?)),
            Event::Store(store) => latest = Some(Source::Store(store)),
            Event::Reset(_) => latest = Some(Source::Uninitialised),
        }
    }
    Some(plan)
}

impl<'f> Plan<'f> {
    /// Adds the phis, and replaces and erases the loads of the variable for which this plan was
    /// made. Its stores and its alloca stay. Returns how many new phis remain.
    ///
    /// `describe` is given the new phis before the needless ones go, so that it can [update debug
    /// info](passes_ir::Code::describe_promotion).
    pub fn apply(
        &self,
        f: &mut Function<'f>,
        variable: &Variable<'f>,
        describe: impl FnOnce(&mut Function<'f>, &[Phi<'f>]),
    ) -> usize {
        let mut new_phis = Vec::with_capacity(self.phis.len());
        for planned in &self.phis {
            let phi = f.code.add_phi(planned.block, variable.ty);
            f.code.name_after(phi, variable.home, ".phi");
            new_phis.push(phi);
        }
        let value_of = |source| match source {
            Source::Uninitialised => variable.ty.undef(),
            Source::Unreachable => variable.ty.poison(),
            Source::Store(store) => store.value(),
            Source::Phi(index) => new_phis[index].into(),
        };
        for (planned, &phi) in self.phis.iter().zip(&new_phis) {
            let entries = planned.incoming.iter().map(|&(from, source)| (from, value_of(source)));
            f.code.set_entries(phi, entries);
        }
        for &(load, source) in &self.loads {
            replace_load(f, load, value_of(source));
        }
        describe(f, &new_phis);
        phis::remove_needless(f, new_phis)
    }
}

/// Replaces a load by its value, and erases it. If it had both `!nonnull` and `!noundef`, an
/// `llvm.assume` keeps that fact, unless the value is a constant or is known not to be null.
pub fn replace_load<'f>(f: &mut Function<'f>, load: Load<'f>, value: Value<'f>) {
    let is_never_null = load.ty().is_pointer()
        && load.has_metadata(MetadataKind::NonNull)
        && load.has_metadata(MetadataKind::NoUndef);
    if is_never_null && !value.is_constant() && !value.is_never_null(f.layout) {
        let b = f.code.before(load);
        let holds = b.compare(Predicate::NotEqual, value, value.ty().zero());
        b.call_intrinsic("llvm.assume", f.layout.void(), &[holds]);
    }
    f.code.replace(load, value);
}
