//! Simplifies a form by its terms alone. LLVM's simplifier would draw on flags, which other members
//! of its class may lack.

use passes_kit::ir::{BinaryOp, Kind};
use smallvec::SmallVec;

use crate::gvn::body::{NodeId, Operator, Point};
use crate::gvn::facts::Facts;
use crate::gvn::values::Values;

/// Gives a form its term, unless it comes to a constant or to one of its operands.
pub fn settle_pure(
    values: &mut Values<'_, '_>,
    facts: &Facts<'_>,
    form: NodeId,
    operator: Operator,
    end: Point,
) -> NodeId {
    if let Some(same) = identity(values, form, operator).or_else(|| fold(values, form)) {
        return same;
    }
    let term = values.term_of_pure(form, operator);
    values.set_term(form, term);
    facts.decide_comparison(values, term, end).or(values.terms().everywhere(term)).unwrap_or(form)
}

fn identity(values: &mut Values<'_, '_>, form: NodeId, operator: Operator) -> Option<NodeId> {
    use BinaryOp::*;
    let ty = values[form].value.ty();
    let (op, left, right) = match (operator, values.inputs(form)) {
        (Operator::Select, &[condition, if_true, if_false]) => {
            return Some(if values.int(condition)? != 0 { if_true } else { if_false });
        }
        (Operator::Compare(asked), &[left, right]) if values.term(left) == values.term(right) => {
            let truth = asked.reflexive().decides(asked)?;
            return Some(values.node_of(ty.constant(truth.into())));
        }
        (Operator::Binary(op, _), &[left, right])
            if op.is_commutative() && values.int(left).is_some() =>
        {
            (op, right, left)
        }
        (Operator::Binary(op, _), &[left, right]) => (op, left, right),
        _ => return None,
    };
    match (op, values.int(right)) {
        (Add | Sub | Or | Xor | ShiftLeft | ShiftRight(_), Some(0))
        | (Mul | Divide(_), Some(1))
        | (And, Some(-1)) => Some(left),
        (Mul | And, Some(0)) | (Or, Some(-1)) => Some(right),
        (ShiftLeft | ShiftRight(_), _) if values.int(left) == Some(0) => Some(left),
        (Sub | Xor, _) if values.term(left) == values.term(right) => {
            Some(values.node_of(ty.constant(0)))
        }
        _ => None,
    }
}

/// A folded address would keep its flags, which nothing could take from it later.
fn fold(values: &mut Values<'_, '_>, form: NodeId) -> Option<NodeId> {
    let inputs = values.inputs(form);
    if !inputs.iter().all(|&input| values.body().is_constant(input))
        || matches!(values[form].value.kind(), Kind::Gep(_))
    {
        return None;
    }
    let constants: SmallVec<[_; 4]> = inputs.iter().map(|&input| values[input].value).collect();
    let folded = values.function().target.fold(values[form].inst(), &constants)?;
    Some(values.node_of(folded))
}
