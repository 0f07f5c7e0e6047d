//! Finds loops as Steensgaard does, so that a threaded state machine is one too: a loop is a strongly
//! connected component, its headers are the blocks at which it is entered, and its inner loops are the
//! components that are left without the edges into those.

use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use serde::Serialize;

use super::Flow;

/// Its lists of blocks are sorted.
#[derive(Serialize)]
pub struct Loop {
    pub headers: Vec<usize>,
    pub latches: Vec<usize>,
    pub blocks: Vec<usize>,
    /// 1 for an outermost loop.
    depth: usize,
    /// The position of the loop around it.
    #[serde(skip)]
    pub parent: Option<usize>,
    /// In an order in which each can run only after those before it, within one trip.
    #[serde(skip)]
    pub parts: Vec<Part>,
    /// Whether it is one state of the threaded machine around it.
    #[serde(skip)]
    pub is_a_state: bool,
}

#[derive(Clone, Copy)]
pub enum Part {
    Block(usize),
    Loop(usize),
}

impl Loop {
    pub fn contains(&self, block: usize) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }
}

/// The first stands for the whole function, whose `blocks` are those that the entry reaches.
pub fn find(flow: &Flow, blocks: Vec<usize>) -> Vec<Loop> {
    let headers = Vec::from_iter(blocks.first().copied());
    let mut loops = vec![Loop {
        headers,
        latches: Vec::new(),
        blocks,
        depth: 0,
        parent: None,
        parts: Vec::new(),
        is_a_state: false,
    }];
    let mut next = 0;
    while let Some(outer) = loops.get(next) {
        let (graph, depth) = (flow.graph(&outer.blocks, &outer.headers), outer.depth + 1);
        for mut nodes in kosaraju_scc(&graph).into_iter().rev() {
            let part = if nodes.len() == 1 && !graph.contains_edge(nodes[0], nodes[0]) {
                Part::Block(graph[nodes[0]])
            } else {
                nodes.sort();
                let is_entered = |&node: &_| {
                    graph
                        .neighbors_directed(node, Incoming)
                        .any(|from| nodes.binary_search(&from).is_err())
                };
                let headers: Vec<_> =
                    nodes.iter().copied().filter(is_entered).map(|it| graph[it]).collect();
                let blocks: Vec<_> = nodes.iter().map(|&it| graph[it]).collect();
                let leads_back =
                    |&it: &usize| flow.blocks[it].successors.iter().any(|to| headers.contains(to));
                let latches = blocks.iter().copied().filter(leads_back).collect();
                loops.push(Loop {
                    headers,
                    latches,
                    blocks,
                    depth,
                    parent: Some(next),
                    parts: Vec::new(),
                    is_a_state: false,
                });
                Part::Loop(loops.len() - 1)
            };
            loops[next].parts.push(part);
        }
        next += 1;
    }
    loops
}
