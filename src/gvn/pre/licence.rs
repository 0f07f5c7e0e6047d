//! What more may be done for a whole expression than for one instruction.
//!
//! Values come up one at a time, operands first. So an expression earns a licence at the
//! instruction at which it has grown large enough, and hands it on to its users through the phi
//! that replaces it. Each such phi but the last ends up unused.

use smallvec::{SmallVec, smallvec};

use super::Planner;
use crate::gvn::body::{NodeId, Op, Operator};
use passes_kit::ir::{BinaryOp, BlockId, Kind};

/// An expression of fewer instructions is not worth a phi that has a price.
pub const LEAST_SAVED: usize = 3;
/// An expression of a counter is carried only if it has so many instructions that the loop passes
/// could not follow anyway.
const LEAST_IRREGULAR: usize = 2;
/// The budget: how many nodes of an expression are looked at.
const MAX_NODES: usize = 16;

/// Of two that the parts of an expression call for, the later one wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Licence {
    /// A copy on one edge, and no arithmetic carried round a loop.
    #[default]
    Plain,
    /// Copies on several edges, if enough of the paths have the value.
    SeveralCopies,
    /// Phis that carry it from an earlier iteration.
    Carried,
    /// One such phi, and copies on the paths of the last iteration that change what it is made of.
    RarelyChanged,
}

impl Licence {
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

impl Planner<'_, '_, '_> {
    pub(super) fn licence_for(&self, node: NodeId, join: BlockId) -> Licence {
        let is_large = || self.inherits_licence(node, join) || self.saved_with(node) >= LEAST_SAVED;
        let f = self.analysis.f;
        let licence = if !f.setting.may_grow() || f.flow.loops().innermost(join).is_none() {
            None
        } else if self.analysis.body.has_retreating_edge(join) {
            self.licence_at_header(node, join)
        } else {
            Some(Licence::SeveralCopies)
        };
        licence.filter(|_| is_large()).unwrap_or(Licence::Plain)
    }

    pub(super) fn inherits_licence(&self, node: NodeId, join: BlockId) -> bool {
        let body = &self.analysis.body;
        let mut inputs = body.inputs_of(node).iter().map(|&at| self.survivor(at));
        inputs.any(|phi| self.licensed.contains(phi) && body.nodes[phi].block == join)
    }

    /// The most that the expression's changing ingredients call for.
    fn licence_at_header(&self, root: NodeId, header: BlockId) -> Option<Licence> {
        let body = &self.analysis.body;
        let (mut parts, mut licence): (SmallVec<[_; MAX_NODES]>, _) = (smallvec![root], None);
        let (mut next, mut has_counter) = (0, false);
        while let Some(&node) = parts.get(next) {
            next += 1;
            match body.nodes[node].op {
                _ if next == MAX_NODES => return None,
                Op::Phi if body.nodes[node].block == header => {
                    let recurrence = self.recurrence(node);
                    has_counter |= recurrence == Recurrence::Counter;
                    licence = licence.max(Some(match recurrence {
                        Recurrence::Counter | Recurrence::Handed => Licence::Carried,
                        Recurrence::Occasional => Licence::RarelyChanged,
                    }));
                }
                _ if body.is_above(node, header) => {}
                Op::Load(_) if node != root => {
                    licence = licence.max(Some(self.licence_by_load(node, header)?));
                }
                Op::Pure(_) => {
                    for part in body.inputs_of(node).iter().map(|&input| self.survivor(input)) {
                        if !body.is_constant(part) && !parts.contains(&part) {
                            parts.push(part);
                        }
                    }
                }
                _ => return None,
            }
        }
        let irregular = || parts.iter().map(|&part| self.irregularity(part, header)).sum();
        licence.filter(|_| !has_counter || LEAST_IRREGULAR <= irregular())
    }

    fn recurrence(&self, phi: NodeId) -> Recurrence {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let mut entries = analysis.live_incoming(body.nodes[phi].block);
        let Some((slot, _)) = entries.find(|&(_, edge)| body.edges[edge].retreats) else {
            return Recurrence::Counter;
        };
        let next = self.current(body.inputs_of(phi)[slot]);
        let keeps = |&input: &NodeId| self.survivor(input) == phi;
        match body.nodes[next].op {
            Op::Phi if body.inputs_of(next).iter().take(MAX_NODES).any(keeps) => {
                Recurrence::Occasional
            }
            Op::Load(_) => Recurrence::Handed,
            _ if analysis.is_planned(phi) => Recurrence::Handed,
            _ => Recurrence::Counter,
        }
    }

    /// A load that has stayed in the loop may yet go as a part of an expression.
    fn licence_by_load(&self, load: NodeId, header: BlockId) -> Option<Licence> {
        let analysis = &*self.analysis;
        let (visit, top) = (&analysis.memory.visits[load], analysis.body.blocks[header].top);
        if self.lagging.contains(load) {
            Some(Licence::Carried)
        } else {
            let is_overwritten = visit.state == top && analysis.terms.born(visit.address) < top;
            is_overwritten.then_some(Licence::RarelyChanged)
        }
    }

    /// The weight of a part in the loop, unless ScalarEvolution can see through it.
    fn irregularity(&self, part: NodeId, header: BlockId) -> usize {
        use BinaryOp::{Add, Mul, ShiftLeft, Sub};
        let info = &self.analysis.body.nodes[part];
        match info.op {
            Op::Pure(
                Operator::Binary(Add | Sub | Mul | ShiftLeft, _) | Operator::Address { .. },
            ) => 0,
            Op::Pure(_) if matches!(info.value.kind(), Kind::Cast(..)) => 0,
            Op::Pure(_) if !self.analysis.body.is_above(part, header) => self.weight(part),
            _ => 0,
        }
    }
}
