//! Finds facts that agree with each other: upwards with widening, then downwards.
//!
//! On the way up a fact only ever grows, and only a phi can take growth round a cycle. Such a phi
//! has a bounded number of steps, so the ascent ends. Each step down applies a sound rule to sound
//! facts, so the descent may stop anywhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::{fmt, mem};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::evaluate::evaluate;
use super::fact::Fact;
use super::network::{Network, NodeId, Op};
use crate::llvm::{BinaryOp, Function};

/// The budgets of a phi on a cycle: how often it grows freely, and how often in all before only the
/// ends of its type stop it.
const FREE_STEPS: u32 = 3;
const THRESHOLD_STEPS: u32 = 10;
/// The budget: how many nodes downstream of a phi are searched for its thresholds.
const MAX_NEIGHBOURS: usize = 32;
/// The budget: how many sweeps narrow the widened ranges.
const NARROWING_SWEEPS: usize = 3;
/// Where sums of bytes and of halfwords tend to stop.
const COMMON_THRESHOLDS: [i64; 4] = [-0x8000, -0x80, 0xff, 0xffff];

/// A network whose facts hold in every run of the function.
pub struct Solution<'f>(pub Network<'f>);

pub fn solve<'f>(f: &Function<'f>, network: Network<'f>) -> Solution<'f> {
    let mut solver = Solver {
        f,
        queue: Queue::default(),
        steps: FxHashMap::default(),
        widened: Vec::new(),
        network,
    };
    // The first sweep visits every node, so only those behind it need to be queued.
    for node in solver.network.nodes.keys() {
        if !matches!(solver.network.nodes[node].op, Op::Given) && solver.raise(node) {
            let behind = solver.network.users.of(node).iter().filter(|&&user| user <= node);
            behind.for_each(|&user| solver.queue.push(user, node));
        }
    }
    solver.sweep(usize::MAX, Solver::raise);

    for phi in mem::take(&mut solver.widened) {
        solver.queue.push(phi, phi);
    }
    solver.sweep(NARROWING_SWEEPS, Solver::lower);
    Solution(solver.network)
}

struct Solver<'a, 'f> {
    f: &'a Function<'f>,
    network: Network<'f>,
    queue: Queue,
    /// How often each phi on a cycle has grown.
    steps: FxHashMap<NodeId, u32>,
    widened: Vec<NodeId>,
}

impl<'f> Solver<'_, 'f> {
    fn sweep(&mut self, most: usize, update: fn(&mut Self, NodeId) -> bool) {
        for _ in 0..most {
            if !self.queue.start_sweep() {
                return;
            }
            while let Some(node) = self.queue.pop() {
                if update(self, node) {
                    self.network
                        .users
                        .of(node)
                        .iter()
                        .for_each(|&user| self.queue.push(user, node));
                }
            }
        }
    }

    /// Returns whether the fact changed.
    fn raise(&mut self, node: NodeId) -> bool {
        let old = &self.network.facts[node];
        if old.is_any() {
            return false;
        }
        let fresh = evaluate(self.f, &self.network, node);
        let new = match &fresh {
            Fact::Never => return false,
            // `undef` may yet turn out to be whatever comes next.
            _ if old.is_never() || old.is_undef() => fresh,
            // A constant may rest on a choice for `undef`, which is made only if the constant is used.
            _ if fresh.is_constant() && self.network.nodes[node].inst.is_some() => {
                if old.join(&fresh, self.f.layout) == fresh { fresh } else { Fact::Any }
            }
            _ => old.join(&fresh, self.f.layout),
        };
        if new == *old {
            return false;
        }
        self.network.facts[node] =
            if !old.is_never() && self.is_on_cycle(node) { self.widen(node, new) } else { new };
        true
    }

    /// Returns whether the fact changed.
    fn lower(&mut self, node: NodeId) -> bool {
        let fresh = evaluate(self.f, &self.network, node);
        let is_better = match (&self.network.facts[node], &fresh) {
            (Fact::Any, fresh) => !fresh.is_any(),
            (Fact::Range(old), Fact::Range(fresh)) => fresh.count() < old.count(),
            (Fact::Fields(old), Fact::Fields(fresh)) => old != fresh,
            _ => false,
        };
        if is_better {
            self.network.facts[node] = fresh;
        }
        is_better
    }

    fn is_on_cycle(&self, node: NodeId) -> bool {
        matches!(self.network.nodes[node].op, Op::Phi)
            && self.network.inputs.of(node).iter().any(|&input| input >= node)
    }

    fn widen(&mut self, phi: NodeId, grown: Fact<'f>) -> Fact<'f> {
        let steps = *self.steps.entry(phi).and_modify(|steps| *steps += 1).or_insert(1);
        if steps <= FREE_STEPS || grown.is_constant() {
            return grown;
        }
        self.widened.push(phi);
        match (&self.network.facts[phi], grown) {
            (Fact::Range(old), Fact::Range(grown)) if steps <= THRESHOLD_STEPS => {
                grown.widened(*old, &self.thresholds(phi)).into()
            }
            (Fact::Range(old), Fact::Range(grown)) => grown.widened(*old, &[]).into(),
            _ => Fact::Any,
        }
    }

    /// The constants with which values near the phi are compared or bounded, and their neighbours.
    fn thresholds(&self, phi: NodeId) -> SmallVec<[i64; 16]> {
        let network = &self.network;
        let mut thresholds = SmallVec::from_slice(&COMMON_THRESHOLDS);
        let mut near = SmallVec::<[_; MAX_NEIGHBOURS]>::from_slice(&[phi]);
        let mut next = 0;
        while let Some(&node) = near.get(next) {
            next += 1;
            let bound = || match network.facts[*network.inputs.of(node).get(1)?] {
                Fact::Range(range) => range.as_single(),
                _ => None,
            };
            match network.nodes[node].op {
                Op::Compare(..) => thresholds.extend(
                    bound()
                        .into_iter()
                        .flat_map(|bound| [bound.wrapping_sub(1), bound, bound.wrapping_add(1)]),
                ),
                Op::Binary(
                    BinaryOp::Min(_) | BinaryOp::Max(_) | BinaryOp::And | BinaryOp::Remainder(_),
                    _,
                ) => thresholds.extend(bound()),
                _ => {}
            }
            for &user in network.users.of(node).iter().take(MAX_NEIGHBOURS) {
                if near.len() < MAX_NEIGHBOURS
                    && network.nodes[user].bits.is_some()
                    && !near.contains(&user)
                {
                    near.push(user);
                }
            }
        }
        thresholds
    }
}

/// The nodes to visit, in order. One that lies behind the present node waits for the next sweep.
#[derive(Default)]
struct Queue {
    this_sweep: BinaryHeap<Reverse<NodeId>>,
    next_sweep: Vec<Reverse<NodeId>>,
    is_queued: SecondaryMap<NodeId, bool>,
}

impl Queue {
    fn push(&mut self, node: NodeId, present: NodeId) {
        match mem::replace(&mut self.is_queued[node], true) {
            true => {}
            false if node > present => self.this_sweep.push(Reverse(node)),
            false => self.next_sweep.push(Reverse(node)),
        }
    }

    fn pop(&mut self) -> Option<NodeId> {
        let Reverse(node) = self.this_sweep.pop()?;
        self.is_queued[node] = false;
        Some(node)
    }

    /// Returns whether there is anything to visit.
    fn start_sweep(&mut self) -> bool {
        self.this_sweep.extend(self.next_sweep.drain(..));
        !self.this_sweep.is_empty()
    }
}

/// Each instruction of which something is known.
impl fmt::Display for Solution<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (node, fact) in
            self.0.nodes.values().zip(self.0.facts.values()).filter(|(_, fact)| !fact.is_any())
        {
            if let Some(inst) = node.inst {
                writeln!(out, "{} is {fact}", *inst)?;
            }
        }
        Ok(())
    }
}
