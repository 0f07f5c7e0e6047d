//! What more may be done for a whole expression than for one instruction.
//!
//! Values come up one at a time, operands first. So an expression gets its strategy at the
//! instruction at which it has grown large enough, and hands that on to its users through the phi
//! that replaces it. Each such phi but the last ends up unused.

use passes_kit::analysis::counters;
use passes_kit::ir::BlockId;
use smallvec::{SmallVec, smallvec};

use super::history::History;
use super::ledger::Ledger;
use super::savings::{LEAST_SAVED, cost_of, saved_with};
use crate::gvn::body::{NodeId, Op};
use crate::gvn::known::Known;
use crate::gvn::values::Values;

/// An expression of a counter is carried only if so much of it is beyond the loop passes anyway.
const LEAST_IRREGULAR: usize = 2;
/// The budget: how many nodes of an expression are looked at.
const MAX_NODES: usize = 16;

/// Of two that the parts of an expression call for, the later one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strategy {
    /// A copy on one edge, and no arithmetic carried round a loop.
    Plain,
    /// Copies on several edges, if enough of the paths have the value.
    SeveralCopies,
    /// Phis that carry it from an earlier iteration.
    Carried,
    /// One such phi, and copies on the paths of the last iteration that change what it is made of.
    RarelyChanged,
}

impl Strategy {
    /// How many of a join's edges may lack the value.
    pub fn most_lacking(self) -> usize {
        match self {
            Self::Plain | Self::Carried => 1,
            Self::RarelyChanged => 4,
            Self::SeveralCopies => 16,
        }
    }

    /// Whether it lets arithmetic go round a loop in a phi.
    pub fn carries(self) -> bool {
        self >= Self::Carried
    }

    /// What `-my-stats` calls the replacements that it allows.
    pub fn statistic(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::SeveralCopies => Some("expressions completed"),
            Self::Carried => Some("expressions carried"),
            Self::RarelyChanged => Some("expressions kept until changed"),
        }
    }
}

/// How a phi of a loop's header gets its next value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Recurrence {
    /// It is computed from itself on every trip.
    Counter,
    /// It is what the last trip loaded, or what PRE carries.
    Handed,
    /// Some paths round the loop leave it as it is.
    Occasional,
}

pub fn choose<'f>(
    known: &Known<'_, 'f>,
    ledger: &Ledger<'f>,
    history: &History,
    node: NodeId,
    join: BlockId,
) -> Strategy {
    let (values, f) = (&known.values, known.values.function());
    let strategy = if !f.setting.may_grow() || f.flow.loops().innermost(join).is_none() {
        None
    } else if values.body().has_retreating_edge(join) {
        at_header(known, ledger, history, node, join)
    } else {
        Some(Strategy::SeveralCopies)
    };
    let is_large = || {
        extends_large_one(values, ledger, history, node, join)
            || saved_with(values, ledger, node) >= LEAST_SAVED
    };
    strategy.filter(|_| is_large()).unwrap_or(Strategy::Plain)
}

/// Whether an operand is an expression that was large enough by itself, at the same join.
pub fn extends_large_one<'f>(
    values: &Values<'_, 'f>,
    ledger: &Ledger<'f>,
    history: &History,
    node: NodeId,
    join: BlockId,
) -> bool {
    let mut inputs = values.inputs(node).iter().map(|&input| ledger.survivor(values, input));
    inputs.any(|phi| history.large.contains(phi) && values[phi].block == join)
}

/// The most that the expression's changing ingredients call for.
fn at_header<'f>(
    known: &Known<'_, 'f>,
    ledger: &Ledger<'f>,
    history: &History,
    root: NodeId,
    header: BlockId,
) -> Option<Strategy> {
    let (values, body) = (&known.values, known.values.body());
    let (mut parts, mut strategy): (SmallVec<[_; MAX_NODES]>, _) = (smallvec![root], None);
    let (mut next, mut has_counter) = (0, false);
    while let Some(&node) = parts.get(next) {
        next += 1;
        match values[node].op {
            _ if next == MAX_NODES => return None,
            Op::Phi if values[node].block == header => {
                let recurrence = recurrence(values, ledger, node);
                has_counter |= recurrence == Recurrence::Counter;
                strategy = strategy.max(Some(match recurrence {
                    Recurrence::Counter | Recurrence::Handed => Strategy::Carried,
                    Recurrence::Occasional => Strategy::RarelyChanged,
                }));
            }
            _ if body.is_above(node, header) => {}
            Op::Load(_) if node != root => {
                strategy = strategy.max(Some(for_load(known, history, node, header)?))
            }
            Op::Pure(_) => {
                for part in values.inputs(node).iter().map(|&input| ledger.survivor(values, input))
                {
                    if !body.is_constant(part) && !parts.contains(&part) {
                        parts.push(part);
                    }
                }
            }
            _ => return None,
        }
    }
    let is_irregular = |&part: &NodeId| {
        matches!(values[part].op, Op::Pure(_))
            && !body.is_above(part, header)
            && !counters::is_linear(values[part].inst())
    };
    let irregular =
        || parts.iter().copied().filter(is_irregular).map(|part| cost_of(values, part)).sum();
    strategy.filter(|_| !has_counter || LEAST_IRREGULAR <= irregular())
}

fn recurrence<'f>(values: &Values<'_, 'f>, ledger: &Ledger<'f>, phi: NodeId) -> Recurrence {
    let mut entries = values.live_entries(values[phi].block);
    let Some(latch) = entries.find(|entry| values.body().edges[entry.edge].retreats) else {
        return Recurrence::Counter;
    };
    let next = ledger.current(values.inputs(phi)[latch.slot]);
    let keeps = |&input: &NodeId| ledger.survivor(values, input) == phi;
    match values[next].op {
        Op::Phi if values.inputs(next).iter().take(MAX_NODES).any(keeps) => Recurrence::Occasional,
        Op::Load(_) => Recurrence::Handed,
        _ if values.is_planned(phi) => Recurrence::Handed,
        _ => Recurrence::Counter,
    }
}

/// A load that has stayed in the loop may yet go as a part of an expression.
fn for_load(
    Known { values, memory, .. }: &Known<'_, '_>,
    history: &History,
    load: NodeId,
    header: BlockId,
) -> Option<Strategy> {
    if history.commoned.contains(load) {
        return Some(Strategy::Carried);
    }
    let (visit, top) = (&memory.accesses()[load], values.body().blocks[header].top);
    let is_overwritten = visit.state == top && values.terms().born(visit.address) < top;
    is_overwritten.then_some(Strategy::RarelyChanged)
}
