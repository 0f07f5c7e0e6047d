//! Walks back through the states of memory, past the writes that leave a place alone.
//!
//! The walk follows the dominator tree. It passes a merge only if no write between the block's
//! dominator and the block touches the place, so the state where it ends dominates its start. It
//! never goes back before the address was born. Hence the address is the same all the way, also
//! round the loops that the walk passes.

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use super::Place;
use crate::llvm::{BlockId, Kind};
use crate::passes::gvn::analysis::Analysis;
use crate::passes::gvn::body::{NodeId, Op, Point, Shape};
use crate::passes::gvn::terms::{Term, wrap};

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
    pub(super) fn walk(
        &mut self,
        place: Place<'f>,
        mut state: NodeId,
        point: Point,
        floor: NodeId,
    ) -> NodeId {
        let mut walk = Walk { place, now: point.node, fuel: FUEL };
        let earlier = self.earlier_walk(place, point);
        while state > floor {
            if let Some(load) = earlier
                && let known = self.memory.visits[load].state
                && (known..load).contains(&state)
                && self.dominates(state, self.body.before(load))
            {
                return known;
            }
            let node = &self.body.nodes[state];
            let (block, previous) = (node.block, node.memory);
            state = match node.op {
                Op::Top => match self.pass_merge(&mut walk, block) {
                    Some(above) => above,
                    None => break,
                },
                _ if self.writes(&mut walk, state) => break,
                _ => previous,
            };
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
                    || visit.anchor == place.anchor
                        && node.inst().has_same_tags(place.query.reader)
                        && !node.inst().as_access().is_some_and(|load| load.is_invariant()))
        };
        (place.shape.is_some() && place.query.trusts_types)
            .then(|| self.neighbours(place.address, point).find(is_same))?
    }

    /// The state from which all live paths reach the top of a block with the place unchanged.
    fn pass_merge(&mut self, walk: &mut Walk<'f>, block: BlockId) -> Option<NodeId> {
        let above = self.body.blocks[self.tree.parent(block)?].memory_at_end;
        self.memory.marks.search += 1;
        self.is_new(above);
        let mut pending: SmallVec<[_; 16]> = smallvec![self.body.blocks[block].top];
        while let Some(state) = pending.pop() {
            if !self.is_new(state) {
                continue;
            }
            let node = &self.body.nodes[state];
            let (merge, previous) = (node.block, node.memory);
            match node.op {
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
        walk.fuel = walk.fuel.checked_sub(incoming.len() as u32)?;
        if self.body.has_retreating_edge(block) {
            if self.memory.is_closed(block) {
                return None;
            }
            self.memory.consulted.insert(block);
            self.go_round(&mut walk.place, block);
        }
        let states = self
            .live_incoming(block)
            .map(|(_, edge)| self.body.blocks[self.body.edges[edge].from].memory_at_end);
        pending.extend(states);
        Some(())
    }

    /// Weakens a question so that it holds for the writes of earlier trips round a cycle. The
    /// address is the same on each, but LLVM may not see why.
    pub fn go_round(&self, place: &mut Place<'f>, header: BlockId) {
        place.query.spans_iterations |= !self.body.is_above(place.anchor, header);
        place.query.trusts_scopes &= !self.body.has_passing_scopes;
    }

    fn is_new(&mut self, state: NodeId) -> bool {
        let marks = &mut self.memory.marks;
        std::mem::replace(&mut marks.seen[state], marks.search) != marks.search
    }

    /// Whether a writer may change the place. Once the budget is spent, each may.
    fn writes(&self, walk: &mut Walk<'f>, writer: NodeId) -> bool {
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
        if writer < walk.now && self.writes_back(walk.place, writer) {
            return false;
        }
        walk.fuel -= QUESTION;
        self.memory
            .aliases
            .as_ref()
            .is_none_or(|aliases| aliases.may_write(node.inst(), walk.place.query))
    }

    /// Whether a store writes what was just loaded from the place, and is so aligned that it hits
    /// the whole place or none of it.
    fn writes_back(&self, place: Place<'f>, store: NodeId) -> bool {
        let nodes = &self.body.nodes;
        let (Op::Store(Shape { size: Some(size), .. }), Some(shape)) =
            (nodes[store].op, place.shape)
        else {
            return false;
        };
        let load = self.body.inputs_of(store)[0];
        let is_aligned = |node: NodeId| {
            nodes[node]
                .inst()
                .as_access()
                .is_some_and(|access| access.address().align.bytes() >= size.into())
        };
        matches!(nodes[load].op, Op::Load(_))
            && self.memory.visits[load].address == place.address
            && nodes[load].memory == nodes[store].memory
            && nodes[load].value.ty() == place.ty
            && !place.ty.is_aggregate()
            && !shape.is_atomic
            && place.query.trusts_types
            && is_aligned(load)
            && is_aligned(store)
    }

    /// How a store, a `memset` or a copy lies to the place, if their terms tell.
    pub(super) fn overlap_with_write(&self, place: Place<'f>, writer: NodeId) -> Option<Overlap> {
        let (node, inputs) = (&self.body.nodes[writer], self.body.inputs_of(writer));
        if let Op::Store(shape) = node.op {
            return self.overlap(place, self.term(inputs[1]), shape.size?.into());
        }
        let &[destination, _, size, _, _] = inputs else { return None };
        let Kind::Call(call) = node.value.kind() else { return None };
        let is_bulk =
            (call.as_mem_set().is_some() || call.as_mem_copy().is_some()) && !call.is_volatile();
        is_bulk.then(|| {
            self.overlap(place, self.term(destination), self.int(size)?.try_into().ok()?)
        })?
    }

    pub(super) fn overlap(&self, place: Place<'f>, address: Term, size: u64) -> Option<Overlap> {
        let ((base, offset), (other_base, other_offset)) =
            (self.terms.split(place.address), self.terms.split(address));
        if base != other_base {
            return None;
        }
        let bits = self.f.layout.index_bits(place.query.place?.0.ty());
        let start = i128::from(wrap(offset.wrapping_sub(other_offset), bits.min(64) as u8));
        let (end, size) = (start + i128::from(place.shape?.size?), i128::from(size));
        Some(match () {
            _ if start >= 0 && end <= size => Overlap::Covers(start as u64),
            _ if end <= 0 || start >= size => Overlap::None,
            _ => Overlap::Partly,
        })
    }
}
