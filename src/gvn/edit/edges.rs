//! Splits the edges that get a copy, and keeps track of what each edge is by now.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::gvn::body::{Body, EdgeId};
use passes_kit::Log;
use passes_kit::ir::{Block, BlockId, Function, Phi};

/// A snapshot of the blocks and edges, since each split discards the graph of `Flow`.
pub struct EdgeMap<'f> {
    /// The block from which each edge arrives, and how many times.
    sources: SecondaryMap<EdgeId, Option<(Block<'f>, usize)>>,
    blocks: SecondaryMap<BlockId, Option<Block<'f>>>,
    /// For each block, the edges into it from unreachable code, which the body leaves out.
    strays: FxHashMap<BlockId, Vec<Block<'f>>>,
}

impl<'f> EdgeMap<'f> {
    pub fn new(f: &Function<'f>) -> Self {
        let graph = f.flow.graph();
        let mut blocks = SecondaryMap::with_capacity(graph.ids().len());
        graph.ids().for_each(|id| blocks[id] = Some(graph.block(id)));
        let mut strays = FxHashMap::<_, Vec<_>>::default();
        for from in graph.unreachable() {
            graph
                .successors(from)
                .iter()
                .for_each(|&to| strays.entry(to).or_default().push(graph.block(from)));
        }
        Self { sources: SecondaryMap::new(), blocks, strays }
    }

    pub fn block(&self, id: BlockId) -> Block<'f> {
        self.blocks[id].expect("every block was there from the start")
    }

    pub fn strays(&self, to: BlockId) -> &[Block<'f>] {
        self.strays.get(&to).map_or(&[], Vec::as_slice)
    }

    pub fn source(&mut self, body: &Body<'f>, edge: EdgeId) -> (Block<'f>, usize) {
        let from = body.edges[edge].from;
        if self.sources[edge].is_none() {
            let (block, mut counts) = (self.block(from), FxHashMap::<_, usize>::default());
            block.successors().into_iter().for_each(|to| *counts.entry(to).or_default() += 1);
            for edge in body.outgoing(from) {
                self.sources[edge] = Some((block, counts[&self.block(body.edges[edge].to)]));
            }
        }
        self.sources[edge].expect("it is among its block's edges")
    }

    /// A block that runs exactly when the edge is taken.
    pub fn block_on(
        &mut self,
        f: &mut Function<'f>,
        body: &Body<'f>,
        log: &Log,
        edge: EdgeId,
    ) -> Block<'f> {
        let (from, count) = self.source(body, edge);
        if from.successors().len() == count {
            return from;
        }
        let middle = f.split_edge(from, self.block(body.edges[edge].to));
        log.count("edges split", 1);
        self.sources[edge] = Some((middle, 1));
        middle
    }

    /// For each entry of a phi of the function, the place of its edge among the block's.
    pub fn slots_of(&self, body: &Body<'f>, phi: Phi<'f>, block: BlockId) -> Vec<Option<usize>> {
        let sources =
            body.blocks[block].incoming.iter().map(|&edge| self.block(body.edges[edge].from));
        let slots: FxHashMap<_, _> = sources.zip(0..).collect();
        phi.incoming().iter().map(|(from, _)| slots.get(from).copied()).collect()
    }
}
