//! Walks back through the states of memory, past the writes that leave a place alone.
//!
//! The walk follows the dominator tree. It passes a merge only if no write between the block's
//! dominator and the block touches the place, so the state where it ends dominates its start. It
//! never goes back before the address was born. Hence the address is the same all the way, also
//! round the loops that the walk passes.

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use super::Place;
use crate::gvn::analysis::Analysis;
use crate::gvn::body::{Node, NodeId, Op, Point};
use crate::gvn::tables::grown;
use crate::gvn::terms::{Term, wrap};
use passes_kit::ir::BlockId;
use passes_kit::ir::MetadataKind;

/// The budget of one walk. A step costs 1, and a question to alias analysis [`QUESTION`] more.
const FUEL: u32 = 2000;
const QUESTION: u32 = 15;

/// Which states the present search of a region has seen.
#[derive(Default)]
pub struct Marks {
    search: u32,
    seen: SecondaryMap<NodeId, u32>,
}

struct Walk<'f> {
    place: Place<'f>,
    /// Writes from here on have not been numbered in this sweep.
    now: NodeId,
    fuel: u32,
}

/// How the bytes of an earlier access lie to those of a place with the same base.
pub enum Overlap {
    None,
    /// They include the place, which begins so far into them.
    Covers(u64),
    Partly,
}

impl<'f> Analysis<'_, 'f> {
    /// The oldest state, going back from `state` but not past the one at `floor`, in which the place
    /// held the same.
    pub fn walk(
        &mut self,
        place: Place<'f>,
        mut state: NodeId,
        point: Point,
        floor: NodeId,
    ) -> NodeId {
        if state <= floor {
            return state;
        }
        let mut walk = Walk { place, now: point.node, fuel: FUEL };
        let earlier = self.earlier_walk(place, point);
        while state > floor {
            if let Some(load) = earlier
                && let known = self.memory.visits[load].state
                && (known..load).contains(&state)
                && self.dominates(state, self.body.before(load))
                && (!walk.place.query.spans_iterations || self.dominates(load, point))
            {
                return known;
            }
            let Node { op, block, memory: previous, .. } = self.body.nodes[state];
            state = match op {
                Op::Top => match self.pass_merge(&mut walk, block) {
                    Some(above) => above,
                    None => break,
                },
                _ if self.writes(&mut walk, state) => break,
                _ => previous,
            };
        }
        if walk.fuel <= QUESTION {
            self.memory.cut_short.insert(place.reader);
        }
        state
    }

    /// A load of the same place whose walk we may trust: it has run, or asked just what we would.
    fn earlier_walk(&self, place: Place<'f>, point: Point) -> Option<NodeId> {
        let is_same = |&access: &NodeId| {
            let (node, visit) = (&self.body.nodes[access], &self.memory.visits[access]);
            visit.address == place.address
                && matches!(node.op, Op::Load(_))
                && node.value.ty() == place.ty
                && (self.dominates(access, point)
                    || self.ask_alike(visit.question, place.question()))
        };
        (place.traits.is_some() && place.query.trusts_types)
            .then(|| self.neighbours(place.address, point).find(is_same))?
    }

    /// The state from which all live paths reach the top of a block with the place unchanged.
    fn pass_merge(&mut self, walk: &mut Walk<'f>, block: BlockId) -> Option<NodeId> {
        let above = self.body.blocks[self.tree.parent(block)?].memory_at_end;
        self.memory.marks.search += 1;
        self.mark_seen(above);
        let mut pending: SmallVec<[_; 16]> = smallvec![self.body.blocks[block].top];
        while let Some(state) = pending.pop() {
            if !self.mark_seen(state) {
                continue;
            }
            let Node { op, block: merge, memory: previous, .. } = self.body.nodes[state];
            match op {
                Op::Top if state == NodeId::ENTRY => return None,
                Op::Top => self.enter_merge(walk, merge, &mut pending)?,
                _ if self.writes(walk, state) => return None,
                _ => pending.push(previous),
            }
        }
        Some(above)
    }

    fn enter_merge(
        &mut self,
        walk: &mut Walk<'f>,
        block: BlockId,
        pending: &mut SmallVec<[NodeId; 16]>,
    ) -> Option<()> {
        let incoming = &self.body.blocks[block].incoming;
        walk.fuel = walk.fuel.saturating_sub(incoming.len() as u32);
        if walk.fuel == 0 {
            return None;
        }
        if self.body.has_retreating_edge(block) {
            if self.memory.is_closed(block) {
                return None;
            }
            self.memory.consulted.insert(block);
            self.weaken_for_cycle(&mut walk.place, block);
        }
        let states = self
            .live_incoming(block)
            .map(|(_, edge)| self.body.blocks[self.body.edges[edge].from].memory_at_end);
        pending.extend(states);
        Some(())
    }

    /// Weakens a question so that it holds for the writes of earlier trips round a cycle. The
    /// address is the same on each, but LLVM may not see why.
    pub fn weaken_for_cycle(&self, place: &mut Place<'f>, header: BlockId) {
        let has_passing_scopes = || {
            self.body.has_passing_scopes
                && place.query.access.has_metadata(MetadataKind::AliasScopes)
        };
        let varies =
            !self.body.is_above(self.anchor_of(place.pointer), header) || has_passing_scopes();
        place.query.spans_iterations |= varies;
    }

    /// Returns whether the state is new to the present search.
    fn mark_seen(&mut self, state: NodeId) -> bool {
        let marks = &mut self.memory.marks;
        std::mem::replace(grown(&mut marks.seen, state), marks.search) != marks.search
    }

    /// Whether a writer may change the place. Once the budget is spent, each may.
    fn writes(&mut self, walk: &mut Walk<'f>, writer: NodeId) -> bool {
        if walk.fuel <= QUESTION {
            return true;
        }
        walk.fuel -= 1;
        let node = &self.body.nodes[writer];
        if matches!(node.op, Op::Store(_)) && self.memory.is_idle(writer) {
            return false;
        }
        if writer < walk.now
            && let Some(overlap) = self.overlap_with_write(walk.place, writer)
        {
            return !matches!(overlap, Overlap::None);
        }
        if self.types_differ(walk.place, writer)
            || writer < walk.now && self.writes_back(walk.place, writer)
        {
            return false;
        }
        walk.fuel -= QUESTION;
        self.memory.questions += 1;
        self.aliases_cannot_tell(walk.place, writer)
            || self.aliases().may_write(self.body.nodes[writer].inst(), walk.place.query)
    }

    /// How a store, a `memset` or a copy lies to the place, if their terms tell.
    pub(super) fn overlap_with_write(&self, place: Place<'f>, writer: NodeId) -> Option<Overlap> {
        let (node, inputs) = (&self.body.nodes[writer], self.body.inputs_of(writer));
        match node.op {
            Op::Store(traits) => self.overlap(place, self.term(inputs[1]), traits.size?.into()),
            Op::Fill | Op::Transfer => {
                self.overlap(place, self.term(inputs[0]), self.int(inputs[2])?.try_into().ok()?)
            }
            _ => None,
        }
    }

    pub(super) fn overlap(&self, place: Place<'f>, address: Term, size: u64) -> Option<Overlap> {
        let ((base, offset), (other_base, other_offset)) =
            (self.terms.split(place.address), self.terms.split(address));
        if base != other_base {
            return None;
        }

        let start = i128::from(wrap(offset.wrapping_sub(other_offset), place.traits?.index_bits));
        let (end, size) = (start + i128::from(place.traits?.size?), i128::from(size));
        Some(match () {
            _ if start >= 0 && end <= size => Overlap::Covers(start as u64),
            _ if end <= 0 || start >= size => Overlap::None,
            _ => Overlap::Partly,
        })
    }
}
