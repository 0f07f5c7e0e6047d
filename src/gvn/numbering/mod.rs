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

mod instructions;
mod phis;

use cranelift_entity::{EntityRef, SecondaryMap};
use passes_kit::Log;
use passes_kit::analysis::edges::Taken;
use passes_kit::ir::{BlockId, Function, Value};

use super::body::{Body, EdgeId, NodeId, Op};
use super::conditions;
use super::facts::Facts;
use super::known::Known;
use super::memory::Memory;
use super::values::Values;
use instructions::Simplifier;
use phis::Guesses;

/// The budget: how many times over a nest of loops may be swept before it assumes nothing more.
const MAX_SWEEPS: usize = 12;
/// A nest of fewer instructions may take as long as one of so many.
const SMALL_NEST: usize = 256;

pub fn run<'a, 'f>(f: &'a Function<'f>, body: Body<'f>, log: &Log) -> Known<'a, 'f> {
    let values = Values::new(f, body);
    let mut sweeper = Sweeper {
        guesses: Guesses::default(),
        simplifier: Simplifier::new(values.body()),
        cycles: cycles_of(values.body()),
        known: Known { facts: Facts::new(values.tree()), memory: Memory::new(&values), values },
    };
    sweeper.sweep();
    if log.is_verifying() {
        sweeper.assert_stable();
    }
    log.trace(|| sweeper.known.values.to_string());
    sweeper.known
}

struct Sweeper<'a, 'f> {
    known: Known<'a, 'f>,
    guesses: Guesses,
    simplifier: Simplifier,
    /// For each block that an edge retreats to, the position in the order where its cycles end.
    cycles: SecondaryMap<BlockId, Option<usize>>,
}

/// A cycle that the sweep is within.
struct Open {
    header: BlockId,
    first: usize,
    last: usize,
    was_live: bool,
    /// That of the assumptions about memory, when the sweep entered.
    revision: u32,
}

impl<'f> Sweeper<'_, 'f> {
    fn body(&self) -> &Body<'f> {
        self.known.values.body()
    }

    /// Returns how many times a cycle had to be repeated.
    fn sweep(&mut self) -> usize {
        let mut open: Vec<Open> = Vec::new();
        let (mut position, mut repeats) = (0, 0);
        // The first position that has not been visited yet, and the visits since the last nest began.
        let (mut frontier, mut visits) = (0, 0);
        while let Some(&block) = self.body().order.get(position) {
            if open.is_empty() && position == frontier {
                visits = 0;
            }
            let is_live = self.known.values.is_live(block);
            if let Some(last) = self.cycles[block] {
                let revision = self.known.memory.assumptions_mut().enter_cycle(block);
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
            visits += self.body().instructions(block).len();
            position += 1;
            frontier = frontier.max(position);
            while let Some(mut cycle) = open.pop_if(|cycle| cycle.last < position) {
                if !self.assumptions_hold(&cycle) {
                    if self.is_over_budget(open.first().unwrap_or(&cycle), visits) {
                        // The cycles around it rest on the same guesses, so all begin again.
                        cycle = open.drain(..).next().unwrap_or(cycle);
                        self.give_up(&cycle);
                    }
                    self.rewind(self.body().blocks[cycle.header].top);
                    (position, repeats) = (cycle.first, repeats + 1);
                }
            }
        }
        repeats
    }

    /// Sweeps once more, from the assumptions that are left.
    fn assert_stable(&mut self) {
        let result = |known: &Known<'_, '_>, node| {
            (known.values.number(node), known.memory.accesses()[node].content)
        };
        let nodes = self.known.values.live_instructions();
        let revision = self.known.memory.assumptions().revision();
        let settled: Vec<_> = nodes.iter().map(|&node| result(&self.known, node)).collect();
        self.rewind(NodeId::ENTRY);
        assert!(
            self.sweep() == 0 && self.known.memory.assumptions().revision() == revision,
            "the numbering rests on an assumption that does not hold"
        );
        for (node, settled) in nodes.into_iter().zip(settled) {
            let value = self.known.values[node].value;
            assert!(result(&self.known, node) == settled, "the number of {value} is not stable");
        }
    }

    fn visit(&mut self, block: BlockId) {
        let Known { values, facts, .. } = &mut self.known;
        if let Some(edge) = only_way_in(values, block) {
            facts.establish(conditions::on_edge(values, edge), values.body().top_of(block));
        }
        self.guesses.number_phis(values, facts, block);
        for node in self.body().instructions(block) {
            if !matches!(self.known.values[node].op, Op::Phi) {
                let number = instructions::number(&mut self.known, &mut self.simplifier, node);
                self.known.values.set_number(node, number);
            }
        }
        self.enliven_edges(block);
    }

    fn enliven_edges(&mut self, block: BlockId) {
        let Known { values, memory, .. } = &mut self.known;
        let chosen = chosen_case(values, block);
        for edge in values.body().outgoing(block) {
            let is_taken = match (&values.body().edges[edge].taken, chosen) {
                (Taken::IfAmong(_, cases), Some(case)) => cases.contains(&case),
                (Taken::UnlessAmong(_, cases), Some(case)) => !cases.contains(&case),
                _ => true,
            };
            if is_taken && values.enliven(edge) {
                memory.assumptions_mut().revise();
            }
        }
    }

    fn assumptions_hold(&mut self, cycle: &Open) -> bool {
        let Known { values, facts, memory } = &mut self.known;
        if !cycle.was_live {
            return !values.is_live(cycle.header);
        }
        // The phis are checked in any case, so that one repeat corrects all that it can.
        self.guesses.check(values, facts, cycle.header)
            && memory.assumptions().held_round(cycle.header, cycle.revision)
    }

    fn is_over_budget(&self, outermost: &Open, visits: usize) -> bool {
        let body = self.body();
        let end = body.blocks[body.order[outermost.last]].terminator;
        let size = end.index() - body.blocks[outermost.header].top.index();
        visits > MAX_SWEEPS * size.max(SMALL_NEST)
            && !self.known.memory.assumptions().is_closed(outermost.header)
    }

    /// Stops assuming anything of a nest of cycles.
    fn give_up(&mut self, outermost: &Open) {
        let Known { values, memory, .. } = &mut self.known;
        let body = values.body();
        let top = body.blocks[outermost.header].top;
        values.function().remarks.missed("Budget", values[top].inst(), || {
            "a loop took too many sweeps to settle; nothing is assumed of it".to_owned()
        });
        let blocks = &body.order[outermost.first..=outermost.last];
        for &header in blocks.iter().filter(|&&block| self.cycles[block].is_some()) {
            memory.assumptions_mut().close(header);
            body.phis(header).for_each(|phi| self.guesses.give_up(phi));
        }
    }

    fn rewind(&mut self, node: NodeId) {
        self.known.values.rewind(node);
        self.known.facts.rewind(node);
        self.known.memory.rewind(node);
    }
}

/// The one edge that every path into the block has taken, if there is one.
fn only_way_in(values: &Values<'_, '_>, block: BlockId) -> Option<EdgeId> {
    let body = values.body();
    let mut ways = body.blocks[block].incoming.iter().filter(|&&id| {
        let edge = &body.edges[id];
        if edge.retreats {
            !values.tree().dominates(block, edge.from)
        } else {
            values.is_edge_live(id)
        }
    });
    ways.next().copied().filter(|&edge| !body.edges[edge].retreats && ways.next().is_none())
}

/// The constant that a block's branch or switch chooses by.
fn chosen_case<'f>(values: &Values<'_, 'f>, block: BlockId) -> Option<Value<'f>> {
    let &condition = values.inputs(values.body().blocks[block].terminator).first()?;
    let value = values[values.leader(condition)].value;
    (values.is_constant(condition) && value.is_int_constant()).then_some(value)
}

/// The ranges nest: one that would end within a later one is stretched to that one's end.
fn cycles_of(body: &Body<'_>) -> SecondaryMap<BlockId, Option<usize>> {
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
