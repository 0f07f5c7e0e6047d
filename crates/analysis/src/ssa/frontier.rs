//! Iterated dominance frontiers, without building the frontier sets.
//!
//! An edge leaves the region that block `b` dominates exactly when it starts in `b`'s subtree and
//! ends no deeper in the tree than `b`. The frontier of `b` is the ends of those edges. With the
//! edges sorted by the tree number of their start, a subtree's edges are one range, and a tree of
//! minimum depths over them finds each such edge in logarithmic time. An edge that has been found
//! is hidden for the rest of the search, so none is found twice.

use std::ops::Range;

use passes_ir::{BlockId, Dominators, Graph};

const HIDDEN: u32 = u32::MAX;

pub struct Frontiers<'a> {
    tree: &'a Dominators,
    /// The end of each edge that is not an edge of the dominator tree.
    ends: Vec<BlockId>,
    /// For each tree number, the first edge that starts there or later.
    first_edge: Vec<usize>,
    /// A binary heap layout: node 1 is the root, and the leaves are the depths of `ends`.
    least_depth: Vec<u32>,
    /// What hiding has overwritten.
    undo: Vec<(usize, u32)>,
}

impl<'a> Frontiers<'a> {
    pub fn new(graph: &Graph<'_>, tree: &'a Dominators) -> Self {
        let (mut ends, mut first_edge) = (Vec::new(), vec![0]);
        for &block in tree.preorder() {
            ends.extend(
                graph.successors(block).iter().filter(|&&end| tree.idom(end) != Some(block)),
            );
            first_edge.push(ends.len());
        }
        let leaves = ends.len().next_power_of_two();
        let mut least_depth = vec![HIDDEN; 2 * leaves];
        for (leaf, &end) in least_depth[leaves..].iter_mut().zip(&ends) {
            *leaf = tree.depth(end);
        }
        for node in (1..leaves).rev() {
            least_depth[node] = least_depth[2 * node].min(least_depth[2 * node + 1]);
        }
        Self { tree, ends, first_edge, least_depth, undo: Vec::new() }
    }

    /// The iterated frontier of reachable `blocks`, as far as it lies among the tree numbers in
    /// `region`. A block may appear more than once.
    pub fn iterated(
        &mut self,
        blocks: impl Iterator<Item = BlockId>,
        region: Range<u32>,
    ) -> Vec<BlockId> {
        let mut frontier = Vec::new();
        let mut pending: Vec<_> = blocks.collect();
        let mut found = Vec::new();
        while let Some(block) = pending.pop() {
            let numbers = self.tree.subtree(block);
            let edges =
                self.first_edge[numbers.start as usize]..self.first_edge[numbers.end as usize];
            let all = 0..self.least_depth.len() / 2;
            self.take(1, all, &edges, self.tree.depth(block), &mut found);
            found.dedup();
            found.retain(|&end| region.contains(&self.tree.number(end)));
            frontier.extend(&found);
            pending.append(&mut found);
        }
        for (node, depth) in self.undo.drain(..).rev() {
            self.least_depth[node] = depth;
        }
        frontier
    }

    /// Finds and hides the `wanted` edges that end at most at `depth`, among those `below` a node.
    /// It recurses only as deep as the logarithm of the number of edges.
    fn take(
        &mut self,
        node: usize,
        below: Range<usize>,
        wanted: &Range<usize>,
        depth: u32,
        found: &mut Vec<BlockId>,
    ) {
        if self.least_depth[node] > depth || below.end <= wanted.start || wanted.end <= below.start
        {
            return;
        }
        self.undo.push((node, self.least_depth[node]));
        self.least_depth[node] = if below.len() == 1 {
            found.push(self.ends[below.start]);
            HIDDEN
        } else {
            let middle = below.start.midpoint(below.end);
            self.take(2 * node, below.start..middle, wanted, depth, found);
            self.take(2 * node + 1, middle..below.end, wanted, depth, found);
            self.least_depth[2 * node].min(self.least_depth[2 * node + 1])
        };
    }
}
