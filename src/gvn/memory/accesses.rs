//! The accesses that have been visited, and what each has found.

use std::ops::Index;

use cranelift_entity::{EntityList, ListPool, SecondaryMap};

use super::place::{Place, Question};
use crate::gvn::body::{Body, NodeId, Op, Point};
use crate::gvn::tables::grown;
use crate::gvn::terms::Term;
use crate::gvn::values::Values;

/// The budget: how many earlier accesses with the same base a load or store is compared with.
const MAX_NEIGHBOURS: usize = 16;

/// What is known of the bytes that a load reads.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Content {
    /// Exactly this node, which dominates the load.
    Value(NodeId),
    /// What this earlier load gave, but for its annotations.
    Repeats(NodeId),
    /// Bytes of a value that was stored.
    Stored { whole: NodeId, offset: u32 },
    /// Bytes of what an earlier load gave.
    Loaded { whole: NodeId, offset: u32 },
    /// The byte of a `memset`, throughout.
    Filled { byte: NodeId },
    #[default]
    Unknown,
}

/// What the last visit to a load, store or read-only call found.
#[derive(Clone, Copy, Default)]
pub struct Visit {
    pub address: Term,
    pub question: Question,
    /// The oldest state in which its bytes were what they are after it.
    pub state: NodeId,
    pub content: Content,
}

pub struct Accesses {
    visits: SecondaryMap<NodeId, Visit>,
    /// The function's accesses so far, by the base of their address, in order.
    by_base: SecondaryMap<Term, EntityList<NodeId>>,
    lists: ListPool<NodeId>,
    recorded: Vec<(Term, NodeId)>,
}

impl Index<NodeId> for Accesses {
    type Output = Visit;

    fn index(&self, access: NodeId) -> &Visit {
        &self.visits[access]
    }
}

impl Accesses {
    pub fn new(body: &Body<'_>) -> Self {
        let is_access = |op| matches!(op, Op::Load(_) | Op::Store(_) | Op::Reader(_));
        let count = body.nodes.values().filter(|node| is_access(node.op)).count();
        let mut visits = SecondaryMap::with_capacity(2 * body.nodes.len());
        visits.resize(body.nodes.len());
        Self {
            visits,
            by_base: SecondaryMap::with_capacity(2 * body.nodes.len()),
            lists: ListPool::with_capacity(4 * count),
            recorded: Vec::with_capacity(count),
        }
    }

    /// Notes what a form has found. It is nobody's neighbour.
    pub fn note(&mut self, node: NodeId, place: &Place<'_>, state: NodeId, content: Content) {
        *grown(&mut self.visits, node) =
            Visit { address: place.address, question: place.question(), state, content };
    }

    /// Notes what a node of the function has found.
    pub fn record(
        &mut self,
        values: &Values<'_, '_>,
        place: &Place<'_>,
        state: NodeId,
        content: Content,
    ) {
        self.note(place.reader, place, state, content);
        if place.info.is_some() {
            let base = values.terms().split(place.address).0;
            grown(&mut self.by_base, base).push(place.reader, &mut self.lists);
            self.recorded.push((base, place.reader));
        }
    }

    pub fn rewind(&mut self, node: NodeId) {
        while let Some((base, _)) = self.recorded.pop_if(|&mut (_, access)| access >= node) {
            let list = &mut self.by_base[base];
            list.truncate(list.len(&self.lists) - 1, &mut self.lists);
        }
    }

    /// The latest accesses before `point` whose address has the same base, last first.
    pub fn neighbours(
        &self,
        values: &Values<'_, '_>,
        address: Term,
        point: Point,
    ) -> impl Iterator<Item = NodeId> + use<'_> {
        let all = self.by_base[values.terms().split(address).0].as_slice(&self.lists);
        all[..all.partition_point(|&access| access < point.node)]
            .iter()
            .rev()
            .take(MAX_NEIGHBOURS)
            .copied()
    }

    /// Those of them that have this very address, and have run on every path to `point`.
    pub fn earlier_at(
        &self,
        values: &Values<'_, '_>,
        address: Term,
        point: Point,
    ) -> impl Iterator<Item = NodeId> {
        let is_it = move |&access: &NodeId| {
            self[access].address == address && values.dominates(access, point)
        };
        self.neighbours(values, address, point).filter(is_it)
    }
}

/// The value that a load gave, or that a store wrote.
pub fn value_of(values: &Values<'_, '_>, access: NodeId) -> NodeId {
    match values[access].op {
        Op::Store(_) => values.inputs(access)[0],
        _ => access,
    }
}
