//! Says what a value below a join is called at the end of one of the join's predecessors.
//!
//! The answer is a node that is there already, or a *form*: a node that is nowhere in the function,
//! with a term by which to look for it and operands from which to copy it.

use smallvec::SmallVec;

use super::{Obstacle, Planner, QUESTIONS_PER_EDGE};
use crate::gvn::analysis::Number;
use crate::gvn::body::{EdgeId, NodeId, Op};

/// The budget: how many nodes of one expression are translated.
const MAX_NODES: usize = 16;

/// An edge into a join.
#[derive(Clone, Copy)]
pub struct Entry {
    pub edge: EdgeId,
    /// Its place among the join's edges, and so among a phi's operands.
    pub slot: usize,
}

/// The state of translating one expression along one edge. A shared part is translated once.
struct Translation {
    entry: Entry,
    begun: usize,
    done: SmallVec<[(NodeId, NodeId); MAX_NODES]>,
}

impl Translation {
    fn along(entry: Entry) -> Self {
        Self { entry, begun: 0, done: SmallVec::new() }
    }
}

impl Planner<'_, '_, '_> {
    pub(super) fn translate(&mut self, node: NodeId, entry: Entry) -> Result<NodeId, Obstacle> {
        let asked = self.analysis.memory.questions;
        let there = self.translate_parts(node, &mut Translation::along(entry))?;
        self.spend((self.analysis.memory.questions - asked) / QUESTIONS_PER_EDGE)?;
        let (body, born) =
            (&self.analysis.body, self.analysis.terms.born(self.analysis.term(there)));
        assert!(
            born < self.end_of(entry).node,
            "{} has no meaning before its join",
            body.nodes[there].value
        );
        Ok(there)
    }

    pub(super) fn translate_address(
        &mut self,
        load: NodeId,
        entry: Entry,
    ) -> Result<NodeId, Obstacle> {
        let pointer = self.analysis.body.inputs_of(load)[0];
        self.translate_operand(pointer, &mut Translation::along(entry))
    }

    /// Operands are proxies, not leaders: alias analysis may be shown them.
    fn translate_operand(
        &mut self,
        node: NodeId,
        translation: &mut Translation,
    ) -> Result<NodeId, Obstacle> {
        let (body, Entry { edge, slot }) = (&self.analysis.body, translation.entry);
        let join = body.edges[edge].to;
        let Number { leader, proxy, .. } = self.analysis.numbers[node];
        let current = self.current(leader);
        let is_phi_here = |&node: &NodeId| body.is_phi_of(node, join);
        if let Some(phi) = [proxy, current].into_iter().find(is_phi_here) {
            self.attempt.has_met_leader |= phi != proxy;
            Ok(self.analysis.numbers[body.inputs_of(phi)[slot]].proxy)
        } else if body.is_above(proxy, join) {
            Ok(proxy)
        } else if body.is_above(current, join) && !body.is_address(proxy) {
            self.attempt.has_met_leader = true;
            Ok(current)
        } else {
            let part = self.analysis.unfold(proxy);
            if let Some(&(_, there)) = translation.done.iter().find(|&&(done, _)| done == part) {
                return Ok(there);
            }
            let there = self.translate_parts(part, translation)?;
            translation.done.push((part, there));
            // The leader is what its users will have, so its copies may promise no more.
            if proxy != leader {
                self.plan.promises.reconcile(self.analysis, part, leader);
            }
            Ok(there)
        }
    }

    fn translate_parts(
        &mut self,
        node: NodeId,
        translation: &mut Translation,
    ) -> Result<NodeId, Obstacle> {
        translation.begun += 1;
        let entry = translation.entry;
        let (info, edge) = (self.analysis.body.nodes[node], &self.analysis.body.edges[entry.edge]);
        let end = self.analysis.body.end_of(edge.from);
        let is_movable = match info.op {
            Op::Pure(_) => true,
            Op::Load(_) | Op::Reader(_) => {
                self.analysis.memory.visits[node].state <= self.analysis.body.blocks[edge.to].top
            }
            _ => false,
        };
        if !is_movable || translation.begun > MAX_NODES {
            return Err(Obstacle::Untranslatable);
        }
        let mut operands = SmallVec::<[_; 4]>::new();
        for operand in info.operands() {
            operands.push(self.translate_operand(self.analysis.body.inputs[operand], translation)?);
        }
        if matches!(info.op, Op::Pure(_))
            && self.analysis.is_form(node)
            && *operands == *self.analysis.body.inputs_of(node)
        {
            return Ok(node);
        }
        let term = |&node: &NodeId| self.analysis.term(node);
        let is_unchanged =
            operands.iter().map(term).eq(self.analysis.body.inputs_of(node).iter().map(term));
        let form = self.analysis.add_form(node, &operands);
        Ok(match info.op {
            Op::Pure(_) if is_unchanged => form,
            Op::Pure(operator) => self.settle_pure(form, operator, end),
            _ => self.settle_reading(form, node, entry.edge),
        })
    }
}
