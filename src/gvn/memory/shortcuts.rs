//! Answers that cost far less than a question to alias analysis.

use std::iter;

use super::Place;
use crate::gvn::analysis::Analysis;
use crate::gvn::body::{NodeId, Op};
use passes_kit::ir::{AccessInfo, Kind};

/// The budget: through how many addresses a pointer is followed to its origin.
const MAX_OFFSETS: usize = 6;

impl<'f> Analysis<'_, 'f> {
    /// Most questions are settled by the tags, and the same few pairs of those recur.
    pub(super) fn types_differ(&mut self, place: Place<'f>, writer: NodeId) -> bool {
        let Op::Store(AccessInfo { tag: Some(written), .. }) = self.body.nodes[writer].op else {
            return false;
        };
        let read = place.traits.and_then(|traits| traits.tag).filter(|_| place.query.trusts_types);
        read.is_some_and(|read| {
            self.memory.unrelated.get(&(written, read)).copied().unwrap_or_else(|| {
                let differ = self.aliases().types_differ(written, read);
                self.memory.unrelated.insert((written, read), differ);
                differ
            })
        })
    }

    /// Whether a store writes what was just loaded from the place, and is so aligned that it hits
    /// the whole place or none of it.
    pub(super) fn writes_back(&self, place: Place<'f>, store: NodeId) -> bool {
        let nodes = &self.body.nodes;
        let (Op::Store(AccessInfo { size: Some(size), .. }), Some(traits)) =
            (nodes[store].op, place.traits)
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
            && !traits.is_atomic
            && place.query.trusts_types
            && is_aligned(load)
            && is_aligned(store)
    }

    /// Whether alias analysis would have nothing to go by: the place may lie in any object, and the
    /// writer may reach any. Its answer would be that the place may be written.
    pub(super) fn aliases_cannot_tell(&self, place: Place<'f>, writer: NodeId) -> bool {
        let is_bare = place.traits.is_some_and(|traits| !traits.has_scopes);
        let pointer = self.numbers[place.pointer].proxy;
        let Some(origin) = is_bare.then(|| self.unknown_origin(pointer)).flatten() else {
            return false;
        };
        let node = &self.body.nodes[writer];
        match node.op {
            Op::Store(_) => {
                let written = self.body.written[node.operands()][1];
                self.unknown_origin(written).is_some_and(|other| other != origin)
            }
            Op::Opaque => matches!(node.value.kind(), Kind::Call(call) if call.writes_anywhere()),
            _ => false,
        }
    }

    /// The load or the argument that a pointer is based on, if that says nothing of its object.
    fn unknown_origin(&self, pointer: NodeId) -> Option<NodeId> {
        let body = &self.body;
        let base = |&node: &NodeId| {
            body.is_address(node).then(|| body.written[body.nodes[node].operands().start])
        };
        let origin = iter::successors(Some(pointer), base).take(MAX_OFFSETS).last()?;
        match body.nodes[origin].op {
            Op::Load(_) => Some(origin),
            Op::Opaque => body.nodes[origin].value.is_aliased_argument().then_some(origin),
            _ => None,
        }
    }
}
