//! What more may be done for a whole expression than for one instruction.
//!
//! Values come up one at a time, operands first. So an expression earns a licence at the
//! instruction at which it has grown large enough, and hands it on to its users through the phi
//! that replaces it. Each such phi but the last ends up unused.

use smallvec::{SmallVec, smallvec};

use super::Planner;
use crate::llvm::BlockId;
use crate::passes::gvn::body::{NodeId, Op};

/// An expression of fewer instructions is not worth a phi that has a price.
const LEAST_SAVED: usize = 3;
/// The budget: how many nodes of an expression are looked at.
const MAX_NODES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Licence {
    /// A copy on one edge, and no arithmetic carried round a loop.
    Plain,
    /// Copies on several edges, if those are the less frequent.
    SeveralCopies,
    /// A phi that carries it from the last iteration, which loaded all that it is made of.
    Carried,
    /// That, or copies on the paths of the last iteration that change what it is made of.
    RarelyChanged,
}

impl Licence {
    /// How many of a join's edges may lack the value.
    pub fn most_lacking(self) -> usize {
        match self {
            Self::Plain | Self::Carried => 1,
            Self::SeveralCopies | Self::RarelyChanged => 4,
        }
    }
}

impl Planner<'_, '_, '_> {
    pub(super) fn licence_for(&self, node: NodeId, join: BlockId) -> Licence {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let is_licensed = |&input: &NodeId| {
            let phi = self.current(analysis.leader(input));
            self.licensed.contains(phi) && body.nodes[phi].block == join
        };
        let is_large =
            || body.inputs_of(node).iter().any(is_licensed) || self.saved_with(node) >= LEAST_SAVED;
        if analysis.f.flow.loops().innermost(join).is_none() {
            Licence::Plain
        } else if body.has_retreating_edge(join) {
            self.licence_at_header(node, join).filter(|_| is_large()).unwrap_or(Licence::Plain)
        } else if is_large() {
            Licence::SeveralCopies
        } else {
            Licence::Plain
        }
    }

    /// Arithmetic on a counter stays where the loop passes can see it.
    fn licence_at_header(&self, root: NodeId, header: BlockId) -> Option<Licence> {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let (mut parts, mut licence): (SmallVec<[_; MAX_NODES]>, _) = (smallvec![root], None);
        for next in 0..MAX_NODES {
            let Some(&part) = parts.get(next) else { return licence };
            let node = self.current(analysis.leader(part));
            match body.nodes[node].op {
                Op::Phi if body.nodes[node].block == header => {
                    licence = licence.max(Some(self.licence_by_phi(node)?))
                }
                _ if body.is_above(node, header) => {}
                Op::Pure(_) => parts.extend_from_slice(body.inputs_of(node)),
                _ => return None,
            }
        }
        None
    }

    fn licence_by_phi(&self, phi: NodeId) -> Option<Licence> {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let (slot, _) = analysis
            .live_incoming(body.nodes[phi].block)
            .find(|&(_, edge)| body.edges[edge].retreats)?;
        let next = self.current(body.inputs_of(phi)[slot]);
        let keeps = |&input: &NodeId| self.current(analysis.leader(input)) == phi;
        match body.nodes[next].op {
            Op::Phi if body.inputs_of(next).iter().take(MAX_NODES).any(keeps) => {
                Some(Licence::RarelyChanged)
            }
            Op::Load(_) => Some(Licence::Carried),
            _ => analysis.is_planned(phi).then_some(Licence::Carried),
        }
    }
}
