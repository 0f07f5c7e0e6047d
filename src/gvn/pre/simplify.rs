//! Simplifies a form by its terms alone. LLVM's simplifier would draw on flags, which other members
//! of its class may lack.

use smallvec::SmallVec;

use super::Planner;
use crate::gvn::body::{NodeId, Operator, Point};
use passes_kit::ir::{BinaryOp, Kind};

impl Planner<'_, '_, '_> {
    /// Gives a form its term, unless it comes to a constant or to one of its operands.
    pub(super) fn settle_pure(&mut self, form: NodeId, operator: Operator, end: Point) -> NodeId {
        if let Some(same) = self.identity(form, operator).or_else(|| self.fold(form)) {
            return same;
        }
        let analysis = &mut *self.analysis;
        let term = analysis.term_of_pure(form, operator);
        analysis.numbers[form].term = term;
        analysis.decide_comparison(term, end).or(analysis.terms.everywhere(term)).unwrap_or(form)
    }

    fn identity(&mut self, form: NodeId, operator: Operator) -> Option<NodeId> {
        use BinaryOp::*;
        let analysis = &mut *self.analysis;
        let (op, left, right) = match (operator, analysis.body.inputs_of(form)) {
            (Operator::Select, &[condition, if_true, if_false]) => {
                return Some(if analysis.int(condition)? != 0 { if_true } else { if_false });
            }
            (Operator::Compare(asked), &[left, right])
                if analysis.term(left) == analysis.term(right) =>
            {
                let truth = asked.reflexive().decides(asked)?;
                return Some(
                    analysis.node_of(analysis.body.nodes[form].value.ty().constant(truth.into())),
                );
            }
            (Operator::Binary(op, _), &[left, right])
                if op.is_commutative() && analysis.int(left).is_some() =>
            {
                (op, right, left)
            }
            (Operator::Binary(op, _), &[left, right]) => (op, left, right),
            _ => return None,
        };
        match (op, analysis.int(right)) {
            (Add | Sub | Or | Xor | ShiftLeft | ShiftRight(_), Some(0))
            | (Mul | Divide(_), Some(1))
            | (And, Some(-1)) => Some(left),
            (Mul | And, Some(0)) | (Or, Some(-1)) => Some(right),
            (ShiftLeft | ShiftRight(_), _) if analysis.int(left) == Some(0) => Some(left),
            (Sub | Xor, _) if analysis.term(left) == analysis.term(right) => {
                Some(analysis.node_of(analysis.body.nodes[form].value.ty().constant(0)))
            }
            _ => None,
        }
    }

    /// A folded address would keep its flags, which nothing could take from it later.
    fn fold(&mut self, form: NodeId) -> Option<NodeId> {
        let body = &self.analysis.body;
        let inputs = body.inputs_of(form);
        if !inputs.iter().all(|&input| body.is_constant(input))
            || matches!(body.nodes[form].value.kind(), Kind::Gep(_))
        {
            return None;
        }
        let constants: SmallVec<[_; 4]> =
            inputs.iter().map(|&input| body.nodes[input].value).collect();
        let folded = self.analysis.f.target.fold(body.nodes[form].inst(), &constants)?;
        Some(self.analysis.node_of(folded))
    }
}
