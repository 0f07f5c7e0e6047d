//! What is known of terms below the branches and assumptions that have been passed.

use std::iter;

use passes_kit::analysis::Outcomes;
use passes_kit::ir::Dominators;

use super::body::{EdgeId, NodeId, Operator, Point};
use super::conditions::{Fact, FactList, MAX_EQUALITIES};
use super::scoped::Scoped;
use super::terms::{Formula, Term};
use super::values::Values;

pub struct Facts<'a> {
    equal: Scoped<'a, NodeId>,
    addresses: Scoped<'a, NodeId>,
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

    /// The constant whose address a pointer has at `point`.
    pub fn address_of(&self, pointer: Term, point: Point) -> Option<NodeId> {
        self.addresses.get(pointer, point)
    }

    /// The oldest node that a term is known to equal at `point`, if there is any.
    #[inline(always)]
    pub fn equal_to(&self, values: &Values<'_, '_>, term: Term, point: Point) -> Option<NodeId> {
        self.oldest_equal(values, self.equal.get(term, point)?, point)
    }

    #[inline(never)]
    fn oldest_equal(&self, values: &Values<'_, '_>, first: NodeId, point: Point) -> Option<NodeId> {
        let older = |&node: &NodeId| self.equal.get(values.term(node), point);
        iter::successors(Some(first), older).take(MAX_EQUALITIES).last()
    }

    /// What may stand for a node at `point`: a constant, an older node, or else itself.
    #[inline]
    pub fn resolve(&self, values: &Values<'_, '_>, node: NodeId, point: Point) -> NodeId {
        let term = values.term(node);
        let equal = self.equal_to(values, term, point);
        equal.or_else(|| self.decide_comparison(values, term, point)).unwrap_or(node)
    }

    /// As [`Self::resolve`], on an edge of which `more` hold besides.
    pub fn resolve_on(
        &self,
        values: &Values<'_, '_>,
        node: NodeId,
        edge: EdgeId,
        more: &[Fact],
    ) -> NodeId {
        let node = self.resolve(values, node, values.body().start_of(edge));
        let term = values.term(node);
        let equal = more.iter().find_map(|&fact| match (fact, values.terms().formula(term)) {
            (Fact::Equal(known, older), _) if known == term => Some(older),
            (Fact::Related(pair, known), Formula::Unary(Operator::Compare(asked), own))
                if pair == own =>
            {
                Some(values.truth(known.decides(asked)?))
            }
            _ => None,
        });
        equal.unwrap_or(node)
    }

    /// The constant that a comparison comes to at `point`, by what is known of its operands there.
    #[inline]
    pub fn decide_comparison(
        &self,
        values: &Values<'_, '_>,
        comparison: Term,
        point: Point,
    ) -> Option<NodeId> {
        let Formula::Unary(Operator::Compare(asked), pair) = values.terms().formula(comparison)
        else {
            return None;
        };
        Some(values.truth(self.related.get(pair, point)?.decides(asked)?))
    }
}
