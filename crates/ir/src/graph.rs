//! A snapshot of the control-flow graph, with dense ids for array tables.

use std::marker::PhantomData;
use std::mem;

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Block;

/// A block's dense number, which it keeps for the whole scope. It can index the tables of the crate
/// `cranelift-entity`. [`Graph::id`] and [`Graph::block`] convert.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId, "block");

impl BlockId {
    /// The id of the entry block, which is the least.
    pub const ENTRY: Self = Self(0);
}

/// The control-flow graph, from [`crate::Flow::graph`]. Edges repeat: two cases of a `switch` that
/// lead to one block are two edges.
pub struct Graph<'f> {
    blocks: PrimaryMap<BlockId, Block<'f>>,
    ids: FxHashMap<Block<'f>, BlockId>,
    order: Vec<BlockId>,
    successors: Adjacency<BlockId>,
    predecessors: Adjacency<BlockId>,
    post_order: Vec<BlockId>,
}

impl<'f> Graph<'f> {
    /// `blocks` has the ids that have been given out so far.
    pub(super) fn new(
        mut blocks: PrimaryMap<BlockId, Block<'f>>,
        present: impl Iterator<Item = Block<'f>>,
    ) -> Self {
        let present: SmallVec<[_; 32]> = present.collect();
        let mut ids = FxHashMap::with_capacity_and_hasher(present.len(), Default::default());
        ids.extend(
            blocks.iter().filter(|(_, block)| !block.is_erased()).map(|(id, &block)| (block, id)),
        );
        blocks.reserve(present.len().saturating_sub(blocks.len()));
        let order: Vec<_> = present
            .iter()
            .map(|&block| *ids.entry(block).or_insert_with(|| blocks.push(block)))
            .collect();

        let mut edges = Vec::with_capacity(2 * (present.len() - 1));
        for (&id, block) in order.iter().zip(present.iter()) {
            edges.extend(block.successors().iter().map(|successor| (id, ids[successor])));
        }
        let successors = Adjacency::new(blocks.len(), edges.iter().copied());
        let predecessors = Adjacency::new(blocks.len(), edges.iter().map(|&(from, to)| (to, from)));
        let post_order = post_order(&successors);
        Self { blocks, ids, order, successors, predecessors, post_order }
    }

    pub(super) fn into_ids(self) -> PrimaryMap<BlockId, Block<'f>> {
        self.blocks
    }

    /// Every block, reachable or not, in the function's order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator {
        self.order.iter().copied()
    }

    /// One more than the greatest id, which is the length of a table by ids.
    pub fn id_count(&self) -> usize {
        self.blocks.len()
    }

    /// The id of a block, by a hash look-up.
    ///
    /// # Panics
    /// If the block is erased.
    pub fn id(&self, block: Block<'f>) -> BlockId {
        *self.ids.get(&block).expect("an erased block was used, or one of another function")
    }

    /// The block with an id. If the id was kept across an edit, that block may be
    /// [erased](Block::is_erased).
    pub fn block(&self, id: BlockId) -> Block<'f> {
        self.blocks[id]
    }

    /// The target of each edge out of a block, in the order of [`Block::successors`].
    pub fn successors(&self, id: BlockId) -> &[BlockId] {
        self.successors.of(id)
    }

    /// The source of each edge into a block, in the function's order. Unreachable blocks are
    /// included.
    pub fn predecessors(&self, id: BlockId) -> &[BlockId] {
        self.predecessors.of(id)
    }

    /// The reachable blocks. Each comes after its successors, except across an edge that closes a
    /// cycle; every cycle has such an edge.
    pub fn post_order(&self) -> &[BlockId] {
        &self.post_order
    }

    /// Whether the entry reaches a cycle.
    pub(super) fn has_cycle(&self) -> bool {
        if self.post_order.len() == 1 {
            return false;
        }
        let mut finished = EntitySet::with_capacity(self.blocks.len());
        self.post_order.iter().any(|&id| {
            let closes_one = self.successors(id).iter().any(|&next| !finished.contains(next));
            finished.insert(id);
            closes_one
        })
    }

    /// The blocks to which no path leads from the entry.
    pub fn unreachable(&self) -> Vec<BlockId> {
        let mut reached = EntitySet::with_capacity(self.blocks.len());
        reached.extend(self.post_order.iter().copied());
        self.ids().filter(|&id| !reached.contains(id)).collect()
    }
}

/// A list of neighbours, or of other items, for each node of a graph, all in one array.
pub struct Adjacency<Id, Item = Id> {
    starts: Vec<u32>,
    all: Vec<Item>,
    nodes: PhantomData<Id>,
}

impl<Id: EntityRef, Item: Copy> Adjacency<Id, Item> {
    /// The lists of `nodes` nodes, numbered from zero. Each pair is a node and one of its
    /// neighbours, which keep their order.
    pub fn new(nodes: usize, pairs: impl DoubleEndedIterator<Item = (Id, Item)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 1];
        for (node, _) in pairs.clone() {
            starts[node.index()] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Each entry is now its node's end. Filling backwards moves it to the start.
        let mut all = pairs.clone().next().map_or(Vec::new(), |(_, any)| vec![any; total as usize]);
        for (node, neighbour) in pairs.rev() {
            let start = &mut starts[node.index()];
            *start -= 1;
            all[*start as usize] = neighbour;
        }
        Self { starts, all, nodes: PhantomData }
    }

    /// The neighbours of a node.
    ///
    /// # Panics
    /// If the node is not among those given to [`Self::new`].
    pub fn of(&self, node: Id) -> &[Item] {
        &self.all[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }
}

fn post_order(successors: &Adjacency<BlockId>) -> Vec<BlockId> {
    let mut order = Vec::with_capacity(successors.starts.len());
    let mut seen: SmallVec<[_; 128]> = smallvec![false; successors.starts.len()];
    let mut stack = SmallVec::<[_; 32]>::new();
    // No edge leads back to the entry.
    stack.push((BlockId::ENTRY, successors.of(BlockId::ENTRY).iter()));
    while let Some((block, rest)) = stack.last_mut() {
        match rest.find(|next| !mem::replace(&mut seen[next.index()], true)) {
            Some(&next) => stack.push((next, successors.of(next).iter())),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order
}
