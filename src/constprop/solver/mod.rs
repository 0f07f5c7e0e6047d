//! Finds facts that agree with each other: upwards with widening, then downwards.
//!
//! **It ends.** On the way up a fact only grows, except that each may once be `undef` and then
//! become anything else. Only a phi can take growth round a cycle, and such a phi is widened after
//! a few steps, until it fills its type. The way down has a fixed number of sweeps.
//!
//! **It is sound.** When the ascent ends, each instruction's fact either holds of every value that
//! its inputs' facts allow, or is the constant that will replace it. Each step down applies the
//! same rules to such facts, so the descent may stop anywhere.

mod queue;
mod widening;

use std::{fmt, mem};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::evaluate::evaluate;
use super::fact::Fact;
use super::network::{Network, NodeId, Op};
use queue::Queue;
use widening::FREE_STEPS;
pub use widening::THRESHOLD_STEPS;

/// The budget: how many sweeps narrow the widened ranges.
const NARROWING_SWEEPS: usize = 3;
/// The budget: how often any phi is visited on the way up. Past it, the phi is anything until the
/// way down. An exit that many loops share would otherwise be merged anew after each of them.
const MAX_VISITS: u8 = 64;

/// A network whose facts hold in every run.
pub struct Solution<'f> {
    pub network: Network<'f>,
    /// The phis that were still growing when their thresholds ran out.
    pub exhausted: Vec<NodeId>,
}

pub fn solve(network: Network<'_>) -> Solution<'_> {
    let mut solver = Solver::new(Solution { network, exhausted: Vec::new() });
    solver.ascend();
    solver.descend();
    solver.finish()
}

impl<'f> Solution<'f> {
    /// Takes in facts that were found by other means, and draws the conclusions.
    pub fn sharpened(self, facts: Vec<(NodeId, Fact<'f>)>) -> Self {
        let mut solver = Solver::new(self);
        for (node, fact) in facts {
            solver.network.facts[node] = fact;
            solver.network.users.of(node).iter().for_each(|&user| solver.queue.push(user));
        }
        solver.descend();
        solver.finish()
    }
}

struct Solver<'f> {
    network: Network<'f>,
    exhausted: Vec<NodeId>,
    queue: Queue,
    /// How often each phi on a cycle has grown.
    steps: FxHashMap<NodeId, u32>,
    visits: SecondaryMap<NodeId, u8>,
    widened: Vec<NodeId>,
}

impl<'f> Solver<'f> {
    fn new(Solution { network, exhausted }: Solution<'f>) -> Self {
        let (steps, visits, widened) = Default::default();
        let queue = Queue::new(network.nodes.len());
        Self { network, exhausted, queue, steps, visits, widened }
    }

    fn finish(self) -> Solution<'f> {
        Solution { network: self.network, exhausted: self.exhausted }
    }

    fn ascend(&mut self) {
        // The first sweep visits every node, so only those behind it need to be queued.
        for node in self.network.nodes.keys() {
            if !matches!(self.network.nodes[node].op, Op::Given) && self.raise(node) {
                let behind = self.network.users.of(node).iter().filter(|&&user| user <= node);
                behind.for_each(|&user| self.queue.push(user));
            }
        }
        while self.sweep(Self::raise_again) {}
    }

    fn descend(&mut self) {
        for phi in mem::take(&mut self.widened) {
            self.queue.push(phi);
        }
        for _ in 0..NARROWING_SWEEPS {
            self.sweep(Self::lower);
        }
    }

    /// `update` says whether a node's fact changed. Returns whether there was any node to visit.
    fn sweep(&mut self, update: fn(&mut Self, NodeId) -> bool) -> bool {
        let has_work = self.queue.start_sweep();
        while let Some(node) = self.queue.pop() {
            if update(self, node) {
                self.network.users.of(node).iter().for_each(|&user| self.queue.push(user));
            }
        }
        has_work
    }

    /// After the first sweep, a block may come alive late, and a phi may be visited without end.
    fn raise_again(&mut self, node: NodeId) -> bool {
        let op = self.network.nodes[node].op;
        if matches!(op, Op::Phi) && !self.network.facts[node].is_any() {
            self.visits[node] += 1;
            if self.visits[node] > MAX_VISITS {
                self.network.facts[node] = Fact::Any;
                self.widened.push(node);
                return true;
            }
        }
        let has_changed = self.raise(node);
        if has_changed && matches!(op, Op::Block) {
            self.network.instructions(node).for_each(|inst| self.queue.push(inst));
        }
        has_changed
    }

    fn raise(&mut self, node: NodeId) -> bool {
        let old = &self.network.facts[node];
        // Until its block is live, an input without a value would be mistaken for poison.
        let is_dead = self.network.nodes[node]
            .block
            .expand()
            .is_some_and(|block| !self.network.is_live(block));
        if old.is_any() || is_dead {
            return false;
        }
        let grown = self.grown(node, old, evaluate(&self.network, node));
        if grown == *old {
            return false;
        }
        // A constant can follow another only as `undef` or poison fields fill in, which soon ends.
        let may_go_on = !old.is_never() && !grown.is_constant() && self.is_on_cycle(node);
        self.network.facts[node] = if may_go_on { self.step(node, grown) } else { grown };
        true
    }

    /// What a node's fact becomes when its inputs now give `fresh`.
    fn grown(&self, node: NodeId, old: &Fact<'f>, fresh: Fact<'f>) -> Fact<'f> {
        if old.is_never() || old.is_undef() && !fresh.is_never() {
            return fresh;
        }
        let joined = old.join(&fresh, self.network.layout);
        // The folder may have picked this constant from several, as for `and undef, 5`. Unless it
        // replaces the instruction, the others can still happen.
        let is_lost_choice = fresh.is_constant()
            && !fresh.is_never()
            && joined != fresh
            && self.network.nodes[node].inst.is_some();
        if is_lost_choice { Fact::Any } else { joined }
    }

    fn is_on_cycle(&self, node: NodeId) -> bool {
        matches!(self.network.nodes[node].op, Op::Phi)
            && self.network.inputs.of(node).iter().any(|&input| input >= node)
    }

    /// Counts one step of a phi on a cycle, and widens it if it has had enough.
    fn step(&mut self, phi: NodeId, grown: Fact<'f>) -> Fact<'f> {
        let steps = *self.steps.entry(phi).and_modify(|steps| *steps += 1).or_insert(1);
        if steps <= FREE_STEPS {
            return grown;
        }
        self.exhausted.extend((steps == THRESHOLD_STEPS + 1).then_some(phi));
        self.widened.push(phi);
        widening::widen(&self.network, phi, grown, steps)
    }

    fn lower(&mut self, node: NodeId) -> bool {
        let old = &self.network.facts[node];
        let lowered = better(old, evaluate(&self.network, node));
        let has_changed = lowered != *old;
        self.network.facts[node] = lowered;
        has_changed
    }
}

/// Of two facts that both hold, the one that says more. A constant is never taken back.
fn better<'f>(old: &Fact<'f>, fresh: Fact<'f>) -> Fact<'f> {
    match (old, &fresh) {
        (Fact::Any, _) => fresh,
        (Fact::Range(old), Fact::Range(range)) if range.count() < old.count() => fresh,
        (Fact::Fields(old), Fact::Fields(fields)) => Fact::of_fields(
            old.iter().zip(fields.iter()).map(|(old, field)| better(old, field.clone())),
        ),
        _ => old.clone(),
    }
}

/// Each instruction of which something is known.
impl fmt::Display for Solution<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (node, fact) in self.network.nodes.values().zip(self.network.facts.values()) {
            if let Some(inst) = node.inst.filter(|_| !fact.is_any()) {
                writeln!(out, "{} is {fact}", *inst)?;
            }
        }
        Ok(())
    }
}
