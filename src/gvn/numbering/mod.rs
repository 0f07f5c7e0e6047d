//! Gives every node its number, in sweeps over the blocks in order.
//!
//! One sweep is an ordinary, pessimistic value numbering. The optimism lies in what it *assumes* of
//! the edges that close cycles, which it has not seen yet:
//!
//! - an edge is dead until a branch shows otherwise;
//! - a phi keeps the value with which it enters its loop, or else equals the phis that enter like it;
//! - a store that has changed nothing so far changes nothing.
//!
//! At the end of a loop the assumptions are checked. Those that fail are given up for good, and the
//! loop is swept again. There are finitely many to give up, so this ends however the simplifier
//! behaves. When all hold, the numbers are right by induction over the program's steps.

mod phis;
mod values;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::analysis::Analysis;
use super::body::{EdgeId, NodeId, Op};
use passes_kit::Log;
use passes_kit::analysis::edges::Taken;
use passes_kit::ir::BlockId;
use phis::Guesses;
use values::Simplified;

/// The budget: how many times over a nest of loops may be swept before it assumes nothing more.
const MAX_SWEEPS: usize = 12;
/// A nest of fewer instructions may take as long as one of so many.
const SMALL_NEST: usize = 256;

pub fn run(analysis: &mut Analysis<'_, '_>, log: &Log) {
    let mut numbering = Numbering {
        guesses: Guesses::default(),
        simplified: Simplified::new(analysis),
        cycles: cycles_of(analysis),
        analysis,
    };
    numbering.sweep();
    if log.is_verifying() {
        numbering.assert_stable();
    }
}

struct Numbering<'n, 'a, 'f> {
    analysis: &'n mut Analysis<'a, 'f>,
    guesses: Guesses,
    simplified: Simplified,
    /// For each block that an edge retreats to, the position in the order where its cycles end.
    cycles: SecondaryMap<BlockId, Option<usize>>,
}

/// A cycle that the sweep is within.
struct Open {
    header: BlockId,
    first: usize,
    last: usize,
    was_live: bool,
    /// [`super::memory::Memory::revision`] when the sweep entered.
    revision: u32,
}

impl Numbering<'_, '_, '_> {
    /// Returns how many times a cycle had to be repeated.
    fn sweep(&mut self) -> usize {
        let mut open: Vec<Open> = Vec::new();
        let (mut position, mut repeats) = (0, 0);
        // The first position that has not been visited yet, and the visits since the last nest began.
        let (mut frontier, mut visits) = (0, 0);
        while let Some(&block) = self.analysis.body.order.get(position) {
            if open.is_empty() && position == frontier {
                visits = 0;
            }
            let is_live = self.analysis.is_live(block);
            if let Some(last) = self.cycles[block] {
                let revision = self.analysis.memory.enter_cycle(block);
                open.push(Open {
                    header: block,
                    first: position,
                    last,
                    was_live: is_live,
                    revision,
                });
            }
            if is_live {
                self.visit(block);
            }
            visits += self.analysis.body.instructions(block).len();
            position += 1;
            frontier = frontier.max(position);
            while let Some(mut cycle) = open.pop_if(|cycle| cycle.last < position) {
                if !self.assumptions_hold(&cycle) {
                    if self.is_over_budget(open.first().unwrap_or(&cycle), visits) {
                        // The cycles around it rest on the same guesses, so all begin again.
                        cycle = open.drain(..).next().unwrap_or(cycle);
                        self.give_up(&cycle);
                    }
                    self.rewind(self.analysis.body.blocks[cycle.header].top);
                    (position, repeats) = (cycle.first, repeats + 1);
                }
            }
        }
        repeats
    }

    /// Sweeps once more, from the assumptions that are left.
    fn assert_stable(&mut self) {
        let result = |analysis: &Analysis<'_, '_>, node| {
            (analysis.numbers[node], analysis.memory.visits[node].content)
        };
        let nodes: Vec<_> = self.analysis.live_instructions().collect();
        let revision = self.analysis.memory.revision;
        let settled: Vec<_> = nodes.iter().map(|&node| result(self.analysis, node)).collect();
        self.rewind(NodeId::ENTRY);
        assert!(
            self.sweep() == 0 && self.analysis.memory.revision == revision,
            "the numbering rests on an assumption that does not hold"
        );
        for (node, settled) in nodes.into_iter().zip(settled) {
            let value = self.analysis.body.nodes[node].value;
            assert!(result(self.analysis, node) == settled, "the number of {value} is not stable");
        }
    }

    fn visit(&mut self, block: BlockId) {
        if let Some(edge) = self.only_way_in(block) {
            let facts = self.analysis.facts_on(edge);
            let top = self.analysis.body.before(self.analysis.body.blocks[block].top);
            self.analysis.facts.establish(facts, top);
        }
        self.number_phis(block);
        for node in self.analysis.body.instructions(block) {
            if !matches!(self.analysis.body.nodes[node].op, Op::Phi) {
                self.analysis.numbers[node] = self.number(node);
            }
        }
        self.enliven_edges(block);
    }

    /// The one edge that every path into the block has taken, if there is one.
    fn only_way_in(&self, block: BlockId) -> Option<EdgeId> {
        let Analysis { body, tree, live_edges, .. } = &*self.analysis;
        let mut ways = body.blocks[block].incoming.iter().filter(|&&id| {
            let edge = &body.edges[id];
            if edge.retreats { !tree.dominates(block, edge.from) } else { live_edges.contains(id) }
        });
        ways.next().copied().filter(|&edge| !body.edges[edge].retreats && ways.next().is_none())
    }

    fn enliven_edges(&mut self, block: BlockId) {
        let analysis = &mut *self.analysis;
        let chosen = analysis.chosen_case(block);
        for edge in analysis.body.outgoing(block) {
            let is_taken = match (&analysis.body.edges[edge].taken, chosen) {
                (Taken::IfAmong(_, cases), Some(case)) => cases.contains(&case),
                (Taken::UnlessAmong(_, cases), Some(case)) => !cases.contains(&case),
                _ => true,
            };
            if is_taken && analysis.live_edges.insert(edge) {
                analysis.memory.revise();
            }
        }
    }

    fn assumptions_hold(&mut self, cycle: &Open) -> bool {
        if !cycle.was_live {
            return !self.analysis.is_live(cycle.header);
        }
        // The phis are checked in any case, so that one repeat corrects all that it can.
        self.check_phis(cycle.header)
            && self.analysis.memory.was_right(cycle.header, cycle.revision)
    }

    fn is_over_budget(&self, outermost: &Open, visits: usize) -> bool {
        let body = &self.analysis.body;
        let end = body.blocks[body.order[outermost.last]].terminator;
        let size = end.index() - body.blocks[outermost.header].top.index();
        visits > MAX_SWEEPS * size.max(SMALL_NEST)
            && !self.analysis.memory.is_closed(outermost.header)
    }

    /// Stops assuming anything of a nest of cycles.
    fn give_up(&mut self, outermost: &Open) {
        let body = &self.analysis.body;
        let blocks = &body.order[outermost.first..=outermost.last];
        let top = body.blocks[outermost.header].top;
        self.analysis.f.remarks.missed("Budget", body.nodes[top].inst(), || {
            "a loop took too many sweeps to settle; nothing is assumed of it".to_owned()
        });
        for &header in blocks.iter().filter(|&&block| self.cycles[block].is_some()) {
            self.analysis.memory.close(header);
            body.phis(header).for_each(|phi| self.guesses.give_up(phi));
        }
    }

    fn rewind(&mut self, node: NodeId) {
        self.analysis.providers.rewind(node);
        self.analysis.facts.rewind(node);
        self.analysis.memory.rewind(node);
    }
}

/// The ranges nest: one that would end within a later one is stretched to that one's end.
fn cycles_of(analysis: &Analysis<'_, '_>) -> SecondaryMap<BlockId, Option<usize>> {
    let body = &analysis.body;
    if !body.edges.values().any(|edge| edge.retreats) {
        return SecondaryMap::new();
    }
    let mut positions = SecondaryMap::new();
    let mut cycles = SecondaryMap::new();
    // The ranges seen so far that lie in no other, the earliest on top.
    let mut later: Vec<(usize, usize)> = Vec::new();
    for (position, &block) in body.order.iter().enumerate().rev() {
        positions[block] = position;
        let edges = body.blocks[block].incoming.iter().map(|&edge| &body.edges[edge]);
        if let Some(mut last) =
            edges.filter(|edge| edge.retreats).map(|edge| positions[edge.from]).max()
        {
            while let Some((_, end)) = later.pop_if(|&mut (start, _)| start <= last) {
                last = last.max(end);
            }
            later.push((position, last));
            cycles[block] = Some(last);
        }
    }
    cycles
}
