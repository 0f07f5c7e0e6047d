//! Finds the idle stores: those that write what is there already.

use super::{Content, Place};
use crate::gvn::analysis::Analysis;
use crate::gvn::body::NodeId;
use passes_kit::ir::Location;

impl<'f> Analysis<'_, 'f> {
    /// Finds out whether a store writes what is there already.
    pub fn judge_store(&mut self, store: NodeId) {
        let place = self.place_of(store);
        if self.memory.is_idle(store) && !self.repeats_memory(store, place) {
            self.memory.effective.insert(store);
            self.memory.revise();
        }
        self.record(store, place, store, Content::Unknown);
    }

    /// A store also gives its bytes a type. So the earlier access must have the same tags, and no
    /// write in between may be passed for being of another type.
    fn repeats_memory(&mut self, store: NodeId, place: Place<'f>) -> bool {
        let (point, value) = (self.body.before(store), self.numbers[self.body.inputs_of(store)[0]]);
        let agrees = |&access: &NodeId| {
            self.memory.visits[access].address == place.address
                && self.dominates(access, point)
                && self.numbers[self.resolve(self.value_of_access(access), point)] == value
                && self.body.nodes[access].inst().has_same_alias_tags(place.query.access)
        };
        let is_plain = self.f.setting.may_reshape_accesses()
            && place.traits.is_some_and(|traits| !traits.is_atomic);
        let Some(earlier) = self.neighbours(place.address, point).find(agrees).filter(|_| is_plain)
        else {
            return false;
        };
        let untyped = Place { query: Location { trusts_types: false, ..place.query }, ..place };
        let floor = earlier.max(self.terms.born(place.address));
        self.walk(untyped, self.body.nodes[store].memory, point, floor) <= earlier
    }
}
