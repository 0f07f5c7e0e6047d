//! The phis and copies that one attempt has planned, taken as a whole.

use super::Planner;
use crate::gvn::body::{NodeId, Op};
use crate::gvn::plan::{Reason, Recipe, Step};

/// The budget: how many of a block's phis are compared with a new one.
const MAX_OLD_PHIS: usize = 32;

pub struct Web {
    /// The distinct values that enter its phis from outside.
    pub sources: Vec<NodeId>,
    pub copies: Vec<Step>,
    /// Whether it carries a changing value round a loop.
    pub is_carried: bool,
}

impl Web {
    /// Whether any of its phis will remain.
    pub fn merges(&self) -> bool {
        self.sources.len() > 1
    }

    pub fn reason(&self) -> Reason {
        match (self.copies.is_empty(), self.merges()) {
            (true, _) => Reason::Merged,
            (false, true) => Reason::Completed,
            (false, false) => Reason::Hoisted,
        }
    }
}

impl Planner<'_, '_, '_> {
    /// `root` is to be replaced by `by`, so it counts as one of the phis.
    pub(super) fn survey(&self, root: NodeId, by: NodeId) -> Web {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let is_copy = |step: &Step| matches!(step.recipe, Recipe::Copy { .. });
        let copies = self.attempt.steps.iter().copied().filter(is_copy).collect();
        let first = self.attempt.steps.first().map(|step| step.node);
        let is_inner = |node| {
            node == root
                || first.is_some_and(|first| node >= first)
                    && matches!(body.nodes[node].op, Op::Phi)
        };
        let (mut sources, mut is_carried) = (Vec::from_iter((!is_inner(by)).then_some(by)), false);
        for phi in self
            .attempt
            .steps
            .iter()
            .filter(|step| matches!(step.recipe, Recipe::Phi))
            .map(|step| step.node)
        {
            let join = body.nodes[phi].block;
            let values = analysis
                .live_incoming(join)
                .map(|(slot, _)| self.current(body.inputs_of(phi)[slot]));
            sources.extend(values.filter(|&value| !is_inner(value)));
            is_carried |= body.has_retreating_edge(join)
                && analysis.terms.born(analysis.term(phi)) == body.blocks[join].top;
        }
        sources.sort_unstable();
        sources.dedup();
        Web { sources, copies, is_carried }
    }

    /// Does without each planned phi that has one value, or that its block has already.
    pub(super) fn share_phis(&mut self) {
        for place in (0..self.attempt.steps.len()).rev() {
            let Step { node: phi, recipe: Recipe::Phi } = self.attempt.steps[place] else {
                continue;
            };
            if let Some(same) = self.same_as_phi(phi) {
                let (old, new) = (&self.analysis.body.nodes[same], &self.analysis.body.nodes[phi]);
                // Only a phi of floats can have flags.
                if old.since == new.since
                    && !(old.value.ty().is_int() || old.value.ty().is_pointer())
                {
                    self.plan.promises.drop_all(old.inst());
                }
                self.replaced[phi] = same.into();
                self.attempt.steps[place].recipe = Recipe::Same(same);
            }
        }
    }

    fn same_as_phi(&self, phi: NodeId) -> Option<NodeId> {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let join = body.nodes[phi].block;
        let entries = |phi| {
            analysis
                .live_incoming(join)
                .map(move |(slot, _)| self.survivor(body.inputs_of(phi)[slot]))
        };
        let first = entries(phi).find(|&value| value != phi)?;
        if !analysis.is_planned(first)
            && analysis.is_there(first, body.before(body.blocks[join].top))
            && entries(phi).all(|value| value == first || value == phi)
        {
            return Some(first);
        }
        let is_equal = |&old: &NodeId| {
            let agree = |(new, its): (NodeId, NodeId)| new == its || (new, its) == (phi, old);
            analysis.leader(old) == old && entries(phi).zip(entries(old)).all(agree)
        };
        body.phis(join).take(MAX_OLD_PHIS).find(is_equal)
    }
}
