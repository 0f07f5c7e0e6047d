//! Congruent nodes that are also built alike.

use smallvec::SmallVec;

use super::body::{NodeId, Op, Operator};
use super::values::Values;

/// Whether two congruent nodes are one operation on congruent operands.
pub fn are_twins(values: &Values<'_, '_>, one: NodeId, other: NodeId) -> bool {
    let (first, second) = (&values[one], &values[other]);
    let is_same_operation = match (first.op, second.op) {
        (Op::Load(_), Op::Load(_)) => return true,
        (Op::Pure(Operator::Address { .. }), Op::Pure(Operator::Address { .. })) => {
            first.inst().operation() == second.inst().operation()
        }
        (Op::Pure(Operator::Compare(_)), Op::Pure(Operator::Compare(_))) => true,
        (Op::Pure(left), Op::Pure(right)) | (Op::Reader(left), Op::Reader(right)) => left == right,
        _ => false,
    };
    // Checked arithmetic shares its operator's term, but not its operands.
    is_same_operation
        && first.operands().len() == second.operands().len()
        && paired_inputs(values, one, other)
            .all(|(left, right)| values.term(left) == values.term(right))
}

/// Whether two congruent nodes have the same annotations, and so do their operands at any depth.
pub fn are_identical(values: &Values<'_, '_>, one: NodeId, other: NodeId) -> bool {
    let proxies = |node| values.inputs(node).iter().map(|&input| values.proxy(input));
    let are_loads = values.body().is_load(one) && values.body().is_load(other);
    (are_loads || are_twins(values, one, other) && proxies(one).eq(proxies(other)))
        && values[one].inst().has_same_annotations(values[other].inst())
}

/// The leaders of two nodes' inputs, side by side. The first two may have changed places.
pub fn paired_inputs(
    values: &Values<'_, '_>,
    one: NodeId,
    other: NodeId,
) -> impl Iterator<Item = (NodeId, NodeId)> {
    let (left, mut right) =
        (values.inputs(one), SmallVec::<[_; 4]>::from_slice(values.inputs(other)));
    if right.len() > 1 && values.term(left[0]) != values.term(right[0]) {
        right.swap(0, 1);
    }
    left.iter().zip(right).map(|(&left, right)| (values.leader(left), values.leader(right)))
}
