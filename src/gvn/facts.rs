//! What branches, switches and assumptions say of the values in their conditions.
//!
//! To branch on poison or `undef` is undefined, so what a condition says really holds. It holds
//! only below its edge.

use std::iter;

use smallvec::{SmallVec, smallvec};

use super::analysis::Analysis;
use super::body::{EdgeId, NodeId, Op, Operator, Point};
use super::scoped::Scoped;
use super::terms::{Formula, Term};
use passes_kit::analysis::Outcomes;
use passes_kit::analysis::edges::Taken;
use passes_kit::ir::{BinaryOp, CastKind, Dominators, Kind, Shape};

/// The budget: how many equalities are drawn from one condition, or followed in a row.
const MAX_EQUALITIES: usize = 16;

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

pub struct Facts<'a> {
    equal: Scoped<'a, NodeId>,
    pub addresses: Scoped<'a, NodeId>,
    related: Scoped<'a, Outcomes>,
}

impl<'a> Facts<'a> {
    pub fn new(tree: &'a Dominators) -> Self {
        let related = Scoped::new(tree, tree.preorder().len() - 1);
        Self { equal: Scoped::new(tree, 0), addresses: Scoped::new(tree, 0), related }
    }

    /// Makes the facts hold after `point`.
    pub fn establish(&mut self, facts: FactList, point: Point) {
        for fact in facts {
            match fact {
                Fact::Equal(term, node) => self.equal.insert(term, point, node),
                Fact::PointsAt(term, constant) => self.addresses.insert(term, point, constant),
                Fact::Related(pair, outcomes) => {
                    let known =
                        self.related.get(pair, point).map_or(outcomes, |old| old & outcomes);
                    self.related.insert(pair, point, known);
                }
            }
        }
    }

    pub fn rewind(&mut self, node: NodeId) {
        self.equal.rewind(node);
        self.addresses.rewind(node);
        self.related.rewind(node);
    }
}

impl Analysis<'_, '_> {
    /// The oldest node that a term is known to equal at `point`, if there is any.
    #[inline(always)]
    pub fn equal_to(&self, term: Term, point: Point) -> Option<NodeId> {
        self.oldest_equal(self.facts.equal.get(term, point)?, point)
    }

    #[inline(never)]
    fn oldest_equal(&self, first: NodeId, point: Point) -> Option<NodeId> {
        iter::successors(Some(first), |&node| self.facts.equal.get(self.term(node), point))
            .take(MAX_EQUALITIES)
            .last()
    }

    #[inline]
    pub fn resolve(&self, node: NodeId, point: Point) -> NodeId {
        let term = self.term(node);
        self.equal_to(term, point).or_else(|| self.decide_comparison(term, point)).unwrap_or(node)
    }

    /// As [`Self::resolve`], on an edge of which `facts` hold besides.
    pub fn resolve_on(&self, node: NodeId, edge: EdgeId, facts: &[Fact]) -> NodeId {
        let node = self.resolve(node, self.body.end_of(self.body.edges[edge].from));
        let equal =
            facts.iter().find_map(|&fact| match (fact, self.terms.formula(self.term(node))) {
                (Fact::Equal(term, older), _) if term == self.term(node) => Some(older),
                (Fact::Related(pair, known), Formula::Unary(Operator::Compare(asked), own))
                    if pair == own =>
                {
                    Some(self.truths[usize::from(known.decides(asked)?)])
                }
                _ => None,
            });
        equal.unwrap_or(node)
    }

    /// The constant that a comparison comes to at `point`, by what is known of its operands there.
    #[inline]
    pub fn decide_comparison(&self, comparison: Term, point: Point) -> Option<NodeId> {
        let Formula::Unary(Operator::Compare(asked), pair) = self.terms.formula(comparison) else {
            return None;
        };
        let truth = self.facts.related.get(pair, point)?.decides(asked)?;
        Some(self.truths[usize::from(truth)])
    }

    pub fn facts_on(&mut self, edge: EdgeId) -> FactList {
        let edge = &self.body.edges[edge];
        let Taken::IfAmong(_, constants) = &edge.taken else { return FactList::new() };
        let [constant] = constants[..] else { return FactList::new() };
        let condition = self.body.inputs_of(self.body.blocks[edge.from].terminator)[0];
        let known = self.truths.into_iter().find(|&truth| self.body.nodes[truth].value == constant);
        let constant = known.unwrap_or_else(|| self.node_of(constant));
        self.facts_from(condition, constant)
    }

    /// All that follows if two nodes are the same value.
    pub fn facts_from(&mut self, left: NodeId, right: NodeId) -> FactList {
        let mut facts = FactList::new();
        let mut pending: SmallVec<[_; 4]> = smallvec![(left, right)];
        for _ in 0..MAX_EQUALITIES {
            let Some((left, right)) = pending.pop() else { break };
            let (younger, older) =
                if self.age(left) > self.age(right) { (left, right) } else { (right, left) };
            if self.term(younger) == self.term(older) || self.body.is_constant(self.leader(younger))
            {
                continue;
            }
            // A comparison is decided by its operands' relation.
            if !matches!(
                self.terms.formula(self.term(younger)),
                Formula::Unary(Operator::Compare(_), _)
            ) || self.int(older).is_none()
            {
                facts.push(Fact::Equal(self.term(younger), older));
            }
            if self.int(older).is_some() {
                self.take_apart(
                    self.numbers[younger].proxy,
                    self.leader(older),
                    &mut facts,
                    &mut pending,
                );
            }
        }
        facts
    }

    /// Equalities lead from greater to smaller in this order, so no chain of them is endless.
    fn age(&self, node: NodeId) -> (bool, NodeId, Term) {
        (
            !self.body.is_constant(self.leader(node)),
            self.terms.born(self.term(node)),
            self.term(node),
        )
    }

    /// Finds what a condition's being `truth` says of its operands.
    fn take_apart(
        &mut self,
        condition: NodeId,
        truth: NodeId,
        facts: &mut FactList,
        equalities: &mut SmallVec<[(NodeId, NodeId); 4]>,
    ) {
        let (node, holds) = (self.body.nodes[condition], self.body.int(truth) != Some(0));
        let (Op::Pure(operator), true) = (node.op, node.value.ty().is_bool()) else { return };
        let operands = SmallVec::<[_; 3]>::from_slice(self.body.inputs_of(condition));
        let is = |operand, truth: bool| self.int(operand).is_some_and(|int| (int != 0) == truth);
        match (operator, &operands[..]) {
            (Operator::Compare(outcomes), &[left, right]) => {
                let outcomes = if holds { outcomes } else { outcomes.inverse() };
                let (pair, ordered) =
                    self.terms.relation(outcomes, self.term(left), self.term(right));
                facts.push(Fact::Related(pair, ordered));
                if outcomes.is_equality() && self.are_interchangeable(left, right) {
                    equalities.push((left, right));
                } else if outcomes.is_equality()
                    && self.body.nodes[self.leader(right)].value.points_to_constant()
                    && self.body.is_constant(self.leader(right))
                {
                    facts.push(Fact::PointsAt(self.term(left), self.leader(right)));
                }
            }
            (Operator::Binary(BinaryOp::And, _), &[left, right]) if holds => {
                equalities.extend([(left, truth), (right, truth)])
            }
            (Operator::Binary(BinaryOp::Or, _), &[left, right]) if !holds => {
                equalities.extend([(left, truth), (right, truth)])
            }
            (Operator::Select, &[left, right, other]) if holds && is(other, false) => {
                equalities.extend([(left, truth), (right, truth)])
            }
            (Operator::Select, &[left, other, right]) if !holds && is(other, true) => {
                equalities.extend([(left, truth), (right, truth)])
            }
            (Operator::Binary(BinaryOp::Xor, _), &[negated, ones]) if is(ones, true) => {
                equalities.push((negated, self.truths[usize::from(!holds)]));
            }
            (Operator::Other { .. }, &[wide]) => {
                if let Kind::Cast(cast, CastKind::Truncate) = node.value.kind()
                    && cast.flags().no_unsigned_wrap
                {
                    equalities
                        .push((wide, self.node_of(cast.source().ty().constant(holds.into()))));
                }
            }
            _ => {}
        }
    }

    /// Whether two values that compare equal are the same. Floats may be two zeros, and pointers
    /// may belong to different objects.
    fn are_interchangeable(&self, left: NodeId, right: NodeId) -> bool {
        let values = [left, right].map(|node| self.body.nodes[self.leader(node)].value);
        match values[0].ty().shape() {
            Shape::Int { .. } => true,
            Shape::Float => values.iter().any(|value| value.is_normal_float()),
            Shape::Pointer => {
                self.terms.root(self.term(left)) == self.terms.root(self.term(right))
                    || values.iter().any(|value| value.is_zero())
                        && self.f.target.is_null_invalid(values[0].ty())
            }
            _ => false,
        }
    }
}
