//! The control flow of one listing: its blocks, their dominators and its natural loops.

use std::collections::{BTreeSet, HashMap};

use petgraph::Direction::Incoming;
use petgraph::algo::dominators::{self, Dominators};
use petgraph::graph::{DiGraph, NodeIndex};

use super::text::Line;

/// The first is the entry. There are none if the function does not exist.
pub struct Flow<'l> {
    pub blocks: Vec<Block<'l>>,
}

pub struct Block<'l> {
    pub name: &'l str,
    instructions: &'l [Line],
    pub successors: Vec<&'l str>,
}

/// What dominance says about a [`Flow`]. Blocks are given by their positions in it.
#[derive(Default)]
pub struct Dominance {
    /// Each block that the entry reaches, with its immediate dominator.
    pub tree: Vec<(usize, Option<usize>)>,
    /// Each comes after the loops around it.
    pub loops: Vec<Loop>,
}

pub struct Loop {
    pub header: usize,
    pub latches: BTreeSet<usize>,
    pub blocks: BTreeSet<usize>,
    /// 1 for an outermost loop.
    pub depth: usize,
}

impl<'l> Flow<'l> {
    pub fn of(listing: &'l [Line]) -> Self {
        let blocks = listing.chunk_by(|_, next| next.is_instruction()).filter_map(|lines| {
            let (label, instructions) = lines.split_first()?;
            let successors = instructions.last()?.targets();
            // Only an entry block that a pass has made and left unnamed has no label.
            Some(Block { name: label.label().unwrap_or("(entry)"), instructions, successors })
        });
        Self { blocks: blocks.collect() }
    }

    pub fn has_the_shape_of(&self, other: &Self) -> bool {
        let outline = |block: &'_ Block<'l>| (block.name, block.successors.clone());
        self.blocks.iter().map(outline).eq(other.blocks.iter().map(outline))
    }

    /// The blocks that `earlier` has too, but with other instructions.
    pub fn blocks_changed_since(&self, earlier: &Flow) -> Vec<&'l str> {
        let earlier: HashMap<_, _> = earlier.blocks.iter().map(|it| (it.name, it)).collect();
        let differs = |block: &&Block| {
            earlier.get(block.name).is_some_and(|earlier| earlier.texts().ne(block.texts()))
        };
        self.blocks.iter().filter(differs).map(|block| block.name).collect()
    }

    pub fn dominance(&self) -> Dominance {
        if self.blocks.is_empty() {
            return Dominance::default();
        }
        let graph = self.graph();
        let dominators = dominators::simple_fast(&graph, NodeIndex::new(0));
        let reached = || graph.node_indices().filter(|&it| dominators.dominators(it).is_some());
        let parent = |block| dominators.immediate_dominator(block).map(NodeIndex::index);
        let loops = reached().filter_map(|header| natural_loop(&graph, &dominators, header));
        Dominance {
            tree: reached().map(|block| (block.index(), parent(block))).collect(),
            loops: nest(loops.collect()),
        }
    }

    fn graph(&self) -> DiGraph<(), ()> {
        let mut graph = DiGraph::new();
        let nodes: HashMap<_, _> =
            self.blocks.iter().map(|it| (it.name, graph.add_node(()))).collect();
        for block in &self.blocks {
            for &successor in block.successors.iter().filter_map(|name| nodes.get(name)) {
                graph.add_edge(nodes[block.name], successor, ());
            }
        }
        graph
    }
}

impl Block<'_> {
    fn texts(&self) -> impl Iterator<Item = &String> {
        self.instructions.iter().map(|line| &line.text)
    }

    /// Whether its first successor is taken on true, and its second on false.
    pub fn tests_a_condition(&self) -> bool {
        self.texts().last().is_some_and(|terminator| terminator.starts_with("  br i1 "))
    }
}

/// The blocks that `header` dominates and that lead back to it, if there are any.
fn natural_loop(
    graph: &DiGraph<(), ()>,
    dominators: &Dominators<NodeIndex>,
    header: NodeIndex,
) -> Option<Loop> {
    let is_below = |&block: &NodeIndex| {
        dominators.dominators(block).is_some_and(|mut above| above.any(|it| it == header))
    };
    let mut pending: Vec<_> = graph.neighbors_directed(header, Incoming).filter(is_below).collect();
    let latches: BTreeSet<_> = pending.iter().map(|latch| latch.index()).collect();
    let mut blocks = BTreeSet::from([header.index()]);
    while let Some(block) = pending.pop() {
        if dominators.dominators(block).is_some() && blocks.insert(block.index()) {
            pending.extend(graph.neighbors_directed(block, Incoming));
        }
    }
    (!latches.is_empty()).then_some(Loop { header: header.index(), latches, blocks, depth: 0 })
}

/// Sorts the loops as a table of contents would, and gives each its depth.
fn nest(loops: Vec<Loop>) -> Vec<Loop> {
    let path_to = |inner: &Loop| -> Vec<_> {
        let mut around: Vec<_> =
            loops.iter().filter(|it| it.blocks.contains(&inner.header)).collect();
        around.sort_by_key(|outer| outer.blocks.len());
        around.iter().rev().map(|outer| outer.header).collect()
    };
    let paths: Vec<_> = loops.iter().map(path_to).collect();
    let mut nested: Vec<_> = paths.into_iter().zip(loops).collect();
    nested.sort_by(|(a, _), (b, _)| a.cmp(b));
    nested.into_iter().map(|(path, found)| Loop { depth: path.len(), ..found }).collect()
}
