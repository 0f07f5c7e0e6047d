//! The control flow of one version of a function: its blocks, their dominators, its `loops`, and what a
//! call of it would `cost`. That rests on the `chances` of its branches, on constant `trip_counts`, and on
//! which loops are `copies` of one.

mod chances;
mod copies;
mod cost;
mod loops;
mod trip_counts;

use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::text;
use super::versions::Line;
use loops::Loop;
pub use trip_counts::TripCounts;

/// The first block is the entry. Elsewhere, a block is its position here.
pub struct Flow<'l> {
    blocks: Vec<Block<'l>>,
    dominators: Vec<Option<usize>>,
    /// The first stands for the whole function.
    loops: Vec<Loop>,
    /// Whether a place is on some line of the source.
    has_line: &'l dyn Fn(usize) -> bool,
}

struct Block<'l> {
    name: &'l str,
    /// The last is its terminator, if the IR is valid.
    instructions: &'l [&'l Line],
    successors: Vec<usize>,
}

/// What the page draws.
#[derive(Serialize)]
pub struct Shape {
    /// Its successors, its immediate dominator, and how often it runs in one call.
    blocks: Vec<(Vec<usize>, Option<usize>, f32)>,
    /// Each comes after the one around it.
    loops: Vec<Loop>,
}

impl<'l> Flow<'l> {
    pub fn of(lines: &'l [&'l Line], has_line: &'l dyn Fn(usize) -> bool) -> Self {
        let chunks = lines.chunk_by(|_, next| text::is_instruction(&next.text));
        let named: Vec<_> =
            chunks.filter_map(|lines| Some((text::label(&lines[0].text)?, &lines[1..]))).collect();
        let positions: FxHashMap<_, _> = named.iter().map(|&(name, _)| name).zip(0..).collect();
        let block = |&(name, instructions): &(&'l str, &'l [&'l Line])| {
            let targets = instructions.last().into_iter().flat_map(|it| text::targets(&it.text));
            Block {
                name,
                instructions,
                successors: targets.filter_map(|it| positions.get(it).copied()).collect(),
            }
        };
        let blocks = named.iter().map(block).collect();
        let mut flow = Self { blocks, dominators: Vec::new(), loops: Vec::new(), has_line };
        flow.dominators = flow.immediate_dominators();
        let reached = (0..flow.blocks.len()).filter(|&it| it == 0 || flow.dominators[it].is_some());
        flow.loops = loops::find(&flow, reached.collect());
        for number in 0..flow.loops.len() {
            flow.loops[number].is_a_state = flow.holds_an_outer_latch(number);
        }
        flow
    }

    /// Its shape and its cost.
    pub fn analyse(mut self, trip_counts: &TripCounts) -> (Shape, f32) {
        let runs = cost::runs(&self, trip_counts);
        let cost = cost::total(&self, &runs).min(f32::MAX.into()) as f32;
        let blocks = self.blocks.into_iter().zip(self.dominators).zip(runs);
        let blocks =
            blocks.map(|((block, parent), runs)| (block.successors, parent, rounded(runs)));
        (Shape { blocks: blocks.collect(), loops: self.loops.split_off(1) }, cost)
    }

    fn immediate_dominators(&self) -> Vec<Option<usize>> {
        let graph = self.graph(&Vec::from_iter(0..self.blocks.len()), &[]);
        let tree = graph.node_indices().next().map(|entry| dominators::simple_fast(&graph, entry));
        let parent = |block| tree.as_ref()?.immediate_dominator(block).map(NodeIndex::index);
        graph.node_indices().map(parent).collect()
    }

    /// The graph of some blocks, which are sorted, without the edges into `headers`.
    fn graph(&self, blocks: &[usize], headers: &[usize]) -> DiGraph<usize, ()> {
        let mut graph = DiGraph::with_capacity(blocks.len(), 2 * blocks.len());
        blocks.iter().for_each(|&block| _ = graph.add_node(block));
        for (from, &block) in blocks.iter().enumerate() {
            let successors =
                self.blocks[block].successors.iter().filter(|it| !headers.contains(it));
            for to in successors.filter_map(|it| blocks.binary_search(it).ok()) {
                graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }
        graph
    }
}

/// To three digits, which keeps the page small.
fn rounded(number: f64) -> f32 {
    let scale = 10f64.powf(2.0 - number.log10().floor());
    if number > 0.0 { ((number * scale).round() / scale).min(f32::MAX.into()) as f32 } else { 0.0 }
}
