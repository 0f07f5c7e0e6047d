//! What it saves to be rid of a value.

use passes_kit::analysis::cost::CostModel;
use smallvec::{SmallVec, smallvec};

use super::ledger::Ledger;
use crate::gvn::body::{NodeId, Op};
use crate::gvn::values::Values;

/// An expression that costs less is not worth a phi that has a price. The unit is one plain
/// instruction, so a division, a root or a call is enough by itself.
pub const LEAST_SAVED: usize = 3;

/// The budget: how many nodes, and how many operands of each, are looked at.
const MAX_LOOKED_AT: usize = 8;

/// The cost of what goes with a node: itself, and the operands that nothing else uses.
pub fn saved_with<'f>(values: &Values<'_, 'f>, ledger: &Ledger<'f>, root: NodeId) -> usize {
    let may_go = |&input: &NodeId| {
        values[input].block == values[root].block
            && matches!(values[input].op, Op::Pure(_) | Op::Load(_))
            && ledger.survivor(values, input) == input
    };
    let mut saved: SmallVec<[_; 2 * MAX_LOOKED_AT]> = smallvec![root];
    let mut operands = SmallVec::<[_; 2 * MAX_LOOKED_AT]>::new();
    for next in 0..MAX_LOOKED_AT {
        let Some(&node) = saved.get(next) else { break };
        for input in values.inputs(node).iter().copied().take(MAX_LOOKED_AT).filter(may_go) {
            operands.push(input);
            let uses = operands.iter().filter(|&&operand| operand == input).count();
            saved.extend((uses == values[input].uses as usize).then_some(input));
        }
    }
    saved.iter().map(|&node| cost_of(values, node)).sum()
}

/// That of an instruction, or of the one on which a form is modelled.
pub fn cost_of(values: &Values<'_, '_>, node: NodeId) -> usize {
    CostModel::of(values.function()).cost(values[node].inst())
}
