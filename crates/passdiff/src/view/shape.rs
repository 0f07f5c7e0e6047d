//! The graphs of one listing, marked with how they differ from those of an earlier one.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::flow::{Flow, Loop};
use super::graphviz::{Figure, Figures};

#[derive(Serialize)]
pub struct Shape<'l> {
    /// With the blocks and edges that are gone.
    flow: Graph<'l>,
    dominators: Graph<'l>,
    loops: Vec<NamedLoop<'l>>,
}

#[derive(Serialize)]
struct Graph<'l> {
    nodes: Vec<(&'l str, Mark)>,
    /// The positions of its ends in `nodes`, its mark, and its label.
    edges: Vec<(usize, usize, Mark, &'static str)>,
    /// The position of its figure among the function's.
    figure: usize,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Mark {
    Kept,
    Added,
    Removed,
}

#[derive(Serialize)]
struct NamedLoop<'l> {
    header: &'l str,
    latches: Vec<&'l str>,
    blocks: Vec<&'l str>,
    depth: usize,
    mark: Mark,
}

/// A graph by the names of its blocks. Each edge has a label, which may be empty.
struct Outline<'l> {
    nodes: IndexSet<&'l str>,
    edges: IndexMap<(&'l str, &'l str), &'static str>,
}

impl<'l> Shape<'l> {
    pub fn new(flow: &Flow<'l>, earlier: &Flow<'l>, figures: &mut Figures) -> Self {
        let (dominance, earlier_dominance) = (flow.dominance(), earlier.dominance());
        let tree = Outline::of_tree(flow, &dominance.tree);
        let earlier_tree = Outline::of_tree(earlier, &earlier_dominance.tree);
        let (paths, earlier_paths) = (Outline::of_flow(flow), Outline::of_flow(earlier));

        let earlier_headers: HashSet<_> =
            earlier_dominance.loops.iter().map(|it| earlier.blocks[it.header].name).collect();
        let name = |&block: &usize| flow.blocks[block].name;
        let named = |Loop { header, latches, blocks, depth }: &Loop| NamedLoop {
            header: name(header),
            latches: latches.iter().map(name).collect(),
            blocks: blocks.iter().map(name).collect(),
            depth: *depth,
            mark: Mark::of(earlier_headers.contains(name(header)), true),
        };
        Self {
            flow: earlier_paths.union(&paths).marked(&earlier_paths, &paths, figures),
            dominators: tree.marked(&earlier_tree, &tree, figures),
            loops: dominance.loops.iter().map(named).collect(),
        }
    }
}

impl Mark {
    fn of(was_there: bool, is_there: bool) -> Self {
        match (was_there, is_there) {
            (true, true) => Self::Kept,
            (true, false) => Self::Removed,
            (false, _) => Self::Added,
        }
    }
}

impl<'l> Outline<'l> {
    fn of_flow(flow: &Flow<'l>) -> Self {
        let mut edges = IndexMap::new();
        for block in &flow.blocks {
            let has_two_ways =
                block.tests_a_condition() && block.successors[0] != block.successors[1];
            let mut labels = ["T", "F"].into_iter().filter(|_| has_two_ways);
            for &successor in &block.successors {
                edges.insert((block.name, successor), labels.next().unwrap_or_default());
            }
        }
        Self { nodes: flow.blocks.iter().map(|block| block.name).collect(), edges }
    }

    fn of_tree(flow: &Flow<'l>, tree: &[(usize, Option<usize>)]) -> Self {
        let name = |block: usize| flow.blocks[block].name;
        let edges =
            tree.iter().filter_map(|&(block, parent)| Some(((name(parent?), name(block)), "")));
        Self { nodes: tree.iter().map(|&(block, _)| name(block)).collect(), edges: edges.collect() }
    }

    fn union(&self, later: &Self) -> Self {
        Self {
            nodes: &self.nodes | &later.nodes,
            edges: self.edges.iter().chain(&later.edges).map(|(&ends, &it)| (ends, it)).collect(),
        }
    }

    /// This graph, with each part marked by which of two others have it.
    fn marked(&self, earlier: &Self, later: &Self, figures: &mut Figures) -> Graph<'l> {
        let positions: HashMap<_, _> = self.nodes.iter().copied().zip(0..).collect();
        let nodes = (self.nodes.iter()).map(|&name| {
            (name, Mark::of(earlier.nodes.contains(name), later.nodes.contains(name)))
        });
        let edges = self.edges.iter().map(|(ends, &label)| {
            let mark = Mark::of(earlier.edges.contains_key(ends), later.edges.contains_key(ends));
            (positions[ends.0], positions[ends.1], mark, label)
        });
        let edges: Vec<_> = edges.collect();
        let figure = Figure::new(self.nodes.iter().copied(), edges.iter().map(|it| (it.0, it.1)));
        Graph { nodes: nodes.collect(), edges, figure: figures.add(figure) }
    }
}
