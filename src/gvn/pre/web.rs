//! The phis and copies that one attempt has planned, taken as a whole.

use passes_kit::analysis::phis;

use super::ledger::Ledger;
use crate::gvn::body::{NodeId, Op};
use crate::gvn::plan::{Reason, Recipe, Step};
use crate::gvn::values::Values;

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
    /// `root` is to be replaced by `by`, so it counts as one of the phis.
    pub fn of(values: &Values<'_, '_>, ledger: &Ledger<'_>, root: NodeId, by: NodeId) -> Self {
        let (body, steps) = (values.body(), ledger.steps());
        let copies = steps
            .iter()
            .copied()
            .filter(|step| matches!(step.recipe, Recipe::Copy { .. }))
            .collect();
        let is_new = |node| steps.first().is_some_and(|first| node >= first.node);
        let is_inner = |node| node == root || is_new(node) && matches!(values[node].op, Op::Phi);
        let (mut sources, mut is_carried) = (Vec::from_iter((!is_inner(by)).then_some(by)), false);
        for phi in
            steps.iter().filter(|step| matches!(step.recipe, Recipe::Phi)).map(|step| step.node)
        {
            let join = values[phi].block;
            let inputs = values
                .live_entries(join)
                .map(|entry| ledger.current(values.inputs(phi)[entry.slot]));
            sources.extend(inputs.filter(|&input| !is_inner(input)));
            is_carried |=
                body.has_retreating_edge(join) && values.born(phi) == body.blocks[join].top;
        }
        sources.sort_unstable();
        sources.dedup();
        Self { sources, copies, is_carried }
    }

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

/// Does without each of the attempt's phis that has one value, or that its block has already.
pub fn share_phis<'f>(values: &Values<'_, 'f>, ledger: &mut Ledger<'f>) {
    for step in (0..ledger.steps().len()).rev() {
        if let Step { node: phi, recipe: Recipe::Phi } = ledger.steps()[step]
            && let Some(same) = same_as_phi(values, ledger, phi)
        {
            let old = &values[same];
            // Only a phi of floats can have flags.
            if old.since == values[phi].since
                && !(old.value.ty().is_int() || old.value.ty().is_pointer())
            {
                ledger.plan_mut().weakening.drop_all(old.inst());
            }
            ledger.drop_phi(step, same);
        }
    }
}

fn same_as_phi<'f>(values: &Values<'_, 'f>, ledger: &Ledger<'f>, phi: NodeId) -> Option<NodeId> {
    let (body, join) = (values.body(), values[phi].block);
    let inputs = |phi| {
        values
            .live_entries(join)
            .map(move |entry| ledger.survivor(values, values.inputs(phi)[entry.slot]))
    };
    let is_there =
        |&only: &NodeId| !values.is_planned(only) && values.is_there(only, body.top_of(join));
    let is_equal = |&old: &NodeId| {
        let agree = |(new, its): (NodeId, NodeId)| new == its || (new, its) == (phi, old);
        values.leader(old) == old && inputs(phi).zip(inputs(old)).all(agree)
    };
    let only = phis::common(inputs(phi).filter(|&input| input != phi));
    only.filter(is_there).or_else(|| body.phis(join).take(MAX_OLD_PHIS).find(is_equal))
}
