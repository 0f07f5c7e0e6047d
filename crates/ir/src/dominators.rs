//! LLVM's dominator and post-dominator trees, copied into arrays and numbered for constant-time questions.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::{Adjacency, BlockId, Graph};

/// The dominator tree, from [`crate::Flow::dominators`].
///
/// Unreachable blocks are not in the tree: they dominate nothing and, unlike in LLVM's
/// `DominatorTree`, nothing dominates them.
pub struct Dominators {
    nodes: SecondaryMap<BlockId, Node>,
    preorder: Vec<BlockId>,
}

#[derive(Clone, Default)]
struct Node {
    parent: PackedOption<BlockId>,
    /// An ancestor, chosen so that any other is a logarithmic number of these and parents away.
    leap: PackedOption<BlockId>,
    depth: u32,
    subtree: Range<u32>,
}

impl Dominators {
    /// `parents` has each block's immediate dominator, in the function's order. The numbering
    /// depends on the graph alone, not on how LLVM came by its tree.
    pub(super) fn new(graph: &Graph<'_>, parents: impl Iterator<Item = Option<BlockId>>) -> Self {
        let mut nodes = SecondaryMap::<_, Node>::new();
        nodes.resize(graph.ids().len());
        for (block, parent) in graph.ids().zip(parents) {
            nodes[block].parent = parent.into();
        }
        // A block comes before its dominators in post-order.
        let mut sizes = SecondaryMap::<_, u32>::new();
        sizes.resize(graph.ids().len());
        for &block in graph.post_order() {
            sizes[block] += 1;
            if let Some(parent) = nodes[block].parent.expand() {
                sizes[parent] += sizes[block];
            }
        }
        // A parent's range grows as its children take their numbers from its end.
        nodes[BlockId::ENTRY].subtree = 0..1;
        let mut preorder = vec![BlockId::ENTRY; graph.post_order().len()];
        for &block in graph.post_order().iter().rev() {
            if let Some(parent) = nodes[block].parent.expand() {
                let number = nodes[parent].subtree.end;
                nodes[parent].subtree.end += sizes[block];
                nodes[block].subtree = number..number + 1;
                preorder[number as usize] = block;
                nodes[block].depth = nodes[parent].depth + 1;
                nodes[block].leap = leap_below(&nodes, parent).into();
            }
        }
        Self { nodes, preorder }
    }

    /// The reachable blocks by [`Self::number`]. Siblings are in reverse post-order, so in a
    /// reducible graph only an edge that closes a loop leads backwards.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// Whether a path leads to it from the entry block.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        !self.nodes[block].subtree.is_empty()
    }

    /// The immediate dominator. `None` for the entry block and for an unreachable one.
    pub fn idom(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[block].parent.expand()
    }

    /// How many blocks strictly dominate it.
    pub fn depth(&self, block: BlockId) -> u32 {
        self.nodes[block].depth
    }

    /// A reachable block's place in a preorder walk of the tree.
    pub fn number(&self, block: BlockId) -> u32 {
        self.nodes[block].subtree.start
    }

    /// The numbers of the blocks that it dominates, its own first.
    pub fn subtree(&self, block: BlockId) -> Range<u32> {
        self.nodes[block].subtree.clone()
    }

    /// Climbs the tree from `block` for as long as `holds`, and returns the last block of which it
    /// does. It takes logarithmic time.
    ///
    /// `holds` must be true of `block` and, once false, stay false all the way up.
    pub fn highest(&self, mut block: BlockId, holds: impl Fn(BlockId) -> bool) -> BlockId {
        loop {
            let Node { leap, parent, .. } = self.nodes[block];
            match [leap, parent].into_iter().filter_map(PackedOption::expand).find(|&up| holds(up))
            {
                Some(above) => block = above,
                None => return block,
            }
        }
    }

    /// Whether every path to `below` passes through `above`. A block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.is_reachable(below) && self.nodes[above].subtree.contains(&self.number(below))
    }
}

/// Two leaps of one length in a row make one longer leap, as in Myers's random-access stack.
fn leap_below(nodes: &SecondaryMap<BlockId, Node>, parent: BlockId) -> BlockId {
    let leap = |block: BlockId| nodes[block].leap.expand().unwrap_or(block);
    let length = |block: BlockId| nodes[block].depth - nodes[leap(block)].depth;
    if length(parent) == length(leap(parent)) && length(parent) > 0 {
        leap(leap(parent))
    } else {
        parent
    }
}

/// The post-dominator tree, from [`crate::Flow::post_dominators`].
///
/// The blocks that end the function are roots, and so is one block of each endless loop. A call
/// that does not return, or unwinds to the caller, is no edge: see [`crate::Inst::may_stop`].
pub struct PostDominators {
    parents: SecondaryMap<BlockId, PackedOption<BlockId>>,
    /// The numbers of the blocks that each post-dominates, its own first.
    subtrees: SecondaryMap<BlockId, Range<u32>>,
}

impl PostDominators {
    /// `parents` has each block's immediate post-dominator, in the function's order.
    pub(super) fn new(graph: &Graph<'_>, parents: impl Iterator<Item = Option<BlockId>>) -> Self {
        let links: Vec<_> = graph.ids().zip(parents).collect();
        let pairs = links.iter().filter_map(|&(block, parent)| Some((parent?, block)));
        let children = Adjacency::new(graph.id_count(), pairs);
        let mut tree = Self { parents: SecondaryMap::new(), subtrees: SecondaryMap::new() };
        let mut pending: Vec<_> =
            links.iter().filter(|link| link.1.is_none()).map(|link| link.0).collect();
        let mut preorder = Vec::with_capacity(links.len());
        while let Some(block) = pending.pop() {
            tree.subtrees[block] = preorder.len() as u32..preorder.len() as u32 + 1;
            preorder.push(block);
            children.of(block).iter().for_each(|&child| tree.parents[child] = block.into());
            pending.extend(children.of(block));
        }
        for &block in preorder.iter().rev() {
            if let Some(parent) = tree.idom(block) {
                tree.subtrees[parent].end = tree.subtrees[parent].end.max(tree.subtrees[block].end);
            }
        }
        tree
    }

    /// The immediate post-dominator. `None` if no block strictly post-dominates it, as when it
    /// leads to two returns.
    pub fn idom(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block].expand()
    }

    /// Whether every path from `earlier` to a root passes through `later`. A block post-dominates
    /// itself.
    pub fn post_dominates(&self, later: BlockId, earlier: BlockId) -> bool {
        !self.subtrees[earlier].is_empty()
            && self.subtrees[later].contains(&self.subtrees[earlier].start)
    }
}
