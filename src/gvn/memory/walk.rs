//! Walks back through the states of memory, past the writes that leave a place alone.
//!
//! The walk follows the dominator tree. It passes a merge only if no write between the block's
//! dominator and the block touches the place, so the state where it ends dominates its start. It
//! never goes back before the address was born. Hence the address is the same all the way, also
//! round the loops that the walk passes.

use cranelift_entity::SecondaryMap;
use passes_kit::ir::BlockId;
use smallvec::{SmallVec, smallvec};

use super::accesses::Accesses;
use super::assumptions::Assumptions;
use super::clobbers::{Clobbers, writes_back};
use super::place::{Overlap, Place};
use crate::gvn::body::{Node, NodeId, Op, Point};
use crate::gvn::tables::grown;
use crate::gvn::values::Values;

/// The budget of one walk. A step costs 1, and a question to alias analysis [`QUESTION`] more.
pub const FUEL: u32 = 2000;
const QUESTION: u32 = 15;

/// Which states the present search of a region has seen.
#[derive(Default)]
pub struct Marks {
    search: u32,
    seen: SecondaryMap<NodeId, u32>,
}

impl Marks {
    /// Returns whether the state is new to the present search.
    fn insert(&mut self, state: NodeId) -> bool {
        std::mem::replace(grown(&mut self.seen, state), self.search) != self.search
    }
}

pub struct Walk<'w, 'a, 'f> {
    pub values: &'w Values<'a, 'f>,
    pub accesses: &'w Accesses,
    pub assumptions: &'w mut Assumptions,
    pub clobbers: &'w mut Clobbers<'a, 'f>,
    pub marks: &'w mut Marks,
    pub place: Place<'f>,
    /// Where it begins. Writes from here on have not been numbered in this sweep.
    pub start: Point,
    pub fuel: u32,
}

impl Walk<'_, '_, '_> {
    /// The oldest state, going back from `state` but not past the one at `floor`, in which the place
    /// held the same.
    pub fn back(&mut self, mut state: NodeId, floor: NodeId) -> NodeId {
        let (values, earlier) = (self.values, self.earlier_walk());
        while state > floor {
            if let Some(load) = earlier
                && let known = self.accesses[load].state
                && (known..load).contains(&state)
                && values.dominates(state, values.body().before(load))
                && (!self.place.location.spans_iterations || values.dominates(load, self.start))
            {
                // That walk's budget is its own affair.
                self.fuel = FUEL;
                return known;
            }
            let Node { op, block, memory: previous, .. } = values[state];
            state = match op {
                Op::Top => match self.pass_merge(block) {
                    Some(above) => above,
                    None => break,
                },
                _ if self.may_be_written_by(state) => break,
                _ => previous,
            };
        }
        state
    }

    pub fn is_out_of_fuel(&self) -> bool {
        self.fuel <= QUESTION
    }

    /// A load of the same place whose walk we may trust: it has run, or asked just what we would.
    fn earlier_walk(&self) -> Option<NodeId> {
        let Self { values, accesses, place, start, .. } = self;
        let is_same = |&access: &NodeId| {
            accesses[access].address == place.address
                && values.body().is_load(access)
                && values[access].value.ty() == place.ty
                && (values.dominates(access, *start)
                    || accesses[access].question.is_like(values, place.question()))
        };
        (place.info.is_some() && place.location.trusts_types)
            .then(|| accesses.neighbours(values, place.address, *start).find(is_same))?
    }

    /// The state from which all live paths reach the top of a block with the place unchanged.
    fn pass_merge(&mut self, block: BlockId) -> Option<NodeId> {
        let body = self.values.body();
        let above = body.blocks[self.values.tree().idom(block)?].memory_at_end;
        self.marks.search += 1;
        self.marks.insert(above);
        let mut pending: SmallVec<[_; 16]> = smallvec![body.blocks[block].top];
        while let Some(state) = pending.pop() {
            if !self.marks.insert(state) {
                continue;
            }
            let Node { op, block: merge, memory: previous, .. } = body.nodes[state];
            match op {
                Op::Top if state == NodeId::ENTRY => return None,
                Op::Top => self.enter_merge(merge, &mut pending)?,
                _ if self.may_be_written_by(state) => return None,
                _ => pending.push(previous),
            }
        }
        Some(above)
    }

    fn enter_merge(&mut self, block: BlockId, pending: &mut SmallVec<[NodeId; 16]>) -> Option<()> {
        let body = self.values.body();
        self.fuel = self.fuel.saturating_sub(body.blocks[block].incoming.len() as u32);
        if self.fuel == 0 {
            return None;
        }
        if body.has_retreating_edge(block) {
            self.assumptions.consult(block).then_some(())?;
            self.place.weaken_for_cycle(self.values, block);
        }
        let entries = self.values.live_entries(block);
        pending.extend(entries.map(|entry| body.blocks[body.edges[entry.edge].from].memory_at_end));
        Some(())
    }

    /// Once the budget is spent, every writer may change the place.
    fn may_be_written_by(&mut self, writer: NodeId) -> bool {
        if self.is_out_of_fuel() {
            return true;
        }
        self.fuel -= 1;
        let (values, place, is_numbered) = (self.values, &self.place, writer < self.start.node);
        if matches!(values[writer].op, Op::Store(_)) && self.assumptions.is_silent(writer) {
            return false;
        }
        if is_numbered && let Some(overlap) = place.overlap_with_write(values, writer) {
            return !matches!(overlap, Overlap::None);
        }
        if self.clobbers.types_differ(values, writer, place)
            || is_numbered && writes_back(values, self.accesses, writer, place)
        {
            return false;
        }
        self.fuel -= QUESTION;
        self.clobbers.may_write(values, writer, place)
    }
}
