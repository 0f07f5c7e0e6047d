//! What loads and read-only calls find in memory.
//!
//! The body names the states of memory: on entry, after each write, and where states meet. `walk`
//! goes back from a load's `place` to the oldest state in which its bytes were the same, past the
//! writes that are no `clobbers` and under some `assumptions`. That state is part of the load's
//! term. `content` then sees whether the bytes are known from the write there, or from one of the
//! earlier `accesses`.

mod accesses;
mod assumptions;
mod clobbers;
mod content;
mod place;
mod walk;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::body::{NodeId, Point};
use super::facts::Facts;
use super::terms::Term;
use super::values::Values;
pub use accesses::{Accesses, Content};
pub use assumptions::Assumptions;
use clobbers::Clobbers;
pub use content::spreads_poison;
pub use place::{Place, anchor_of};
use walk::{Marks, Walk};

pub struct Memory<'a, 'f> {
    accesses: Accesses,
    assumptions: Assumptions,
    clobbers: Clobbers<'a, 'f>,
    marks: Marks,
    /// The readers of which a walk has run out of budget.
    cut_short: EntitySet<NodeId>,
    /// What each form of a load or call reads.
    form_places: FxHashMap<NodeId, Place<'f>>,
}

impl<'a, 'f> Memory<'a, 'f> {
    pub fn new(values: &Values<'a, 'f>) -> Self {
        Self {
            accesses: Accesses::new(values.body()),
            assumptions: Assumptions::default(),
            clobbers: Clobbers::new(values.function()),
            marks: Marks::default(),
            cut_short: EntitySet::new(),
            form_places: FxHashMap::default(),
        }
    }

    pub fn accesses(&self) -> &Accesses {
        &self.accesses
    }

    pub fn assumptions(&self) -> &Assumptions {
        &self.assumptions
    }

    pub fn assumptions_mut(&mut self) -> &mut Assumptions {
        &mut self.assumptions
    }

    /// How many questions the walks have put to alias analysis.
    pub fn questions(&self) -> usize {
        self.clobbers.questions()
    }

    pub fn was_cut_short(&self, reader: NodeId) -> bool {
        self.cut_short.contains(reader)
    }

    /// Forgets the accesses from a node on.
    pub fn rewind(&mut self, node: NodeId) {
        self.accesses.rewind(node);
    }

    /// The oldest state, going back from `state` at `start` but not past the one at `floor`, in which
    /// the place held the same.
    pub fn walk(
        &mut self,
        values: &Values<'a, 'f>,
        place: &Place<'f>,
        state: NodeId,
        start: Point,
        floor: NodeId,
    ) -> NodeId {
        if state <= floor {
            return state;
        }
        let Self { accesses, assumptions, clobbers, marks, .. } = self;
        let mut walk = Walk {
            values,
            accesses,
            assumptions,
            clobbers,
            marks,
            place: *place,
            start,
            fuel: walk::FUEL,
        };
        let oldest = walk.back(state, floor);
        if walk.is_out_of_fuel() {
            self.cut_short.insert(place.reader);
        }
        oldest
    }

    /// The term and the content of a load or read-only call of the function.
    pub fn visit_reader(
        &mut self,
        values: &mut Values<'a, 'f>,
        facts: &Facts<'_>,
        node: NodeId,
    ) -> (Term, Content) {
        let (place, point) = (Place::of(values, node), values.body().before(node));
        let state = self.walk(
            values,
            &place,
            values[node].memory,
            point,
            values.terms().born(place.address),
        );
        let content = content::of(values, facts, &self.accesses, &place, state, point);
        self.accesses.record(values, &place, state, content);
        (place.term_in(values, state), content)
    }

    pub fn visit_ordered_load(&mut self, values: &mut Values<'a, 'f>, load: NodeId) {
        let place = Place::of(values, load);
        self.accesses.record(values, &place, load, Content::Unknown);
    }

    /// Finds out whether a store writes what is there already.
    pub fn visit_store(&mut self, values: &mut Values<'a, 'f>, facts: &Facts<'_>, store: NodeId) {
        let place = Place::of(values, store);
        if self.assumptions.is_silent(store) && !self.is_there_already(values, facts, &place) {
            self.assumptions.note_effective(store);
        }
        self.accesses.record(values, &place, store, Content::Unknown);
    }

    /// A store also gives its bytes a type. So the earlier access must have the same tags, and no
    /// write in between may be passed for being of another type.
    fn is_there_already(
        &mut self,
        values: &Values<'a, 'f>,
        facts: &Facts<'_>,
        place: &Place<'f>,
    ) -> bool {
        let (store, point) = (place.reader, values.body().before(place.reader));
        let stored = values.number(values.inputs(store)[0]);
        let agrees = |&access: &NodeId| {
            values.number(facts.resolve(values, accesses::value_of(values, access), point))
                == stored
                && values[access].inst().has_same_alias_tags(place.location.access)
        };
        let is_plain = values.function().setting.may_reshape_accesses()
            && place.info.is_some_and(|info| !info.is_atomic);
        let earlier = self.accesses.earlier_at(values, place.address, point).find(agrees);
        earlier.filter(|_| is_plain).is_some_and(|earlier| {
            let mut untyped = *place;
            untyped.location.trusts_types = false;
            let floor = earlier.max(values.terms().born(place.address));
            self.walk(values, &untyped, values[store].memory, point, floor) <= earlier
        })
    }

    /// What a node of the function or a form accesses.
    pub fn place_of(&self, values: &mut Values<'a, 'f>, node: NodeId) -> Place<'f> {
        self.form_places.get(&node).copied().unwrap_or_else(|| Place::of(values, node))
    }

    /// Gives its term to a form that reads a place at `point`, unchanged since `state`. Returns the
    /// form, or the node that it is known to read.
    pub fn settle_form(
        &mut self,
        values: &mut Values<'a, 'f>,
        facts: &Facts<'_>,
        form: NodeId,
        place: Place<'f>,
        state: NodeId,
        point: Point,
    ) -> NodeId {
        let content = content::of(values, facts, &self.accesses, &place, state, point);
        if let Content::Value(same) = content {
            return values.proxy(same);
        }
        let term = place.term_in(values, state);
        values.set_term(form, term);
        self.accesses.note(form, &place, state, content);
        self.form_places.insert(form, place);
        form
    }
}
