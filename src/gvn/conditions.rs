//! What a branch, a switch or an assumption says of the terms in its condition.

use passes_kit::analysis::Outcomes;
use passes_kit::analysis::conditions::{Implication, take_apart};
use passes_kit::analysis::edges::Taken;
use passes_kit::ir::Shape;
use smallvec::{SmallVec, smallvec};

use super::body::{EdgeId, NodeId, Op, Operator};
use super::terms::{Formula, Term};
use super::values::Values;

/// The budget: how many equalities are drawn from one condition, or followed in a row.
pub const MAX_EQUALITIES: usize = 16;

#[derive(Clone, Copy)]
pub enum Fact {
    /// The term equals a constant, or a node that is older than it.
    Equal(Term, NodeId),
    /// The pointer has a constant's address, though perhaps not its object.
    PointsAt(Term, NodeId),
    /// The pair relates in one of these ways.
    Related(Term, Outcomes),
}

pub type FactList = SmallVec<[Fact; 4]>;
type Equalities = SmallVec<[(NodeId, NodeId); 4]>;

/// All that holds when an edge is taken.
pub fn on_edge(values: &mut Values<'_, '_>, edge: EdgeId) -> FactList {
    let edge = &values.body().edges[edge];
    let Taken::IfAmong(_, constants) = &edge.taken else { return FactList::new() };
    let [constant] = constants[..] else { return FactList::new() };
    let condition = values.inputs(values.body().blocks[edge.from].terminator)[0];
    let mut truths = [false, true].map(|truth| values.truth(truth)).into_iter();
    let known = truths.find(|&truth| values[truth].value == constant);
    let constant = known.unwrap_or_else(|| values.node_of(constant));
    if_equal(values, condition, constant)
}

/// All that follows if two nodes are the same value.
pub fn if_equal(values: &mut Values<'_, '_>, left: NodeId, right: NodeId) -> FactList {
    let mut facts = FactList::new();
    let mut pending: Equalities = smallvec![(left, right)];
    for _ in 0..MAX_EQUALITIES {
        let Some((left, right)) = pending.pop() else { break };
        let (younger, older) =
            if age(values, left) > age(values, right) { (left, right) } else { (right, left) };
        let term = values.term(younger);
        if term == values.term(older) || values.is_constant(younger) {
            continue;
        }
        // A comparison is decided by its operands' relation.
        let is_comparison =
            matches!(values.terms().formula(term), Formula::Unary(Operator::Compare(_), _));
        let number = values.int(older);
        if !is_comparison || number.is_none() {
            facts.push(Fact::Equal(term, older));
        }
        if let Some(number) = number {
            draw_on(values, values.proxy(younger), number != 0, &mut facts, &mut pending);
        }
    }
    facts
}

/// Equalities lead from greater to smaller in this order, so no chain of them is endless.
fn age(values: &Values<'_, '_>, node: NodeId) -> (bool, NodeId, Term) {
    (!values.is_constant(node), values.born(node), values.term(node))
}

/// Adds what a condition's being `holds` says of its operands.
fn draw_on(
    values: &mut Values<'_, '_>,
    condition: NodeId,
    holds: bool,
    facts: &mut FactList,
    equalities: &mut Equalities,
) {
    let node = &values[condition];
    if !matches!(node.op, Op::Pure(_)) || !node.value.ty().is_bool() {
        return;
    }
    let operand = |index: u32| values.inputs(condition)[index as usize];
    match take_apart(node.inst(), holds, |index| values.int(operand(index))) {
        Some(Implication::Related(outcomes, _)) => {
            let (left, right) = (operand(0), operand(1));
            let (left_term, right_term) = (values.term(left), values.term(right));
            let (pair, ordered) = values.terms_mut().relation(outcomes, left_term, right_term);
            facts.push(Fact::Related(pair, ordered));
            let target = values.leader(right);
            match outcomes.is_equality() {
                true if are_interchangeable(values, left, right) => equalities.push((left, right)),
                true if values.is_constant(right) && values[target].value.points_to_constant() => {
                    facts.push(Fact::PointsAt(left_term, target));
                }
                _ => {}
            }
        }
        Some(Implication::Both(parts)) => {
            equalities.extend(parts.map(|at| (operand(at), values.truth(holds))))
        }
        Some(Implication::Opposite) => equalities.push((operand(0), values.truth(!holds))),
        Some(Implication::Widened) => {
            let wide = operand(0);
            equalities.push((wide, values.node_of(values[wide].value.ty().constant(holds.into()))));
        }
        _ => {}
    }
}

/// Whether two values that compare equal are the same. Floats may be two zeros, and pointers may
/// belong to different objects.
fn are_interchangeable(values: &Values<'_, '_>, left: NodeId, right: NodeId) -> bool {
    let both = [left, right].map(|node| values[values.leader(node)].value);
    let root = |node| values.terms().root(values.term(node));
    match both[0].ty().shape() {
        Shape::Int { .. } => true,
        Shape::Float => both.iter().any(|value| value.is_normal_float()),
        Shape::Pointer => {
            root(left) == root(right)
                || both.iter().any(|value| value.is_zero())
                    && values.function().target.is_null_invalid(both[0].ty())
        }
        _ => false,
    }
}
