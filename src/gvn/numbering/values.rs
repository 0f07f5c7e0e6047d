//! Numbers one instruction other than a phi.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::Numbering;
use crate::gvn::analysis::{Analysis, Number};
use crate::gvn::body::{NodeId, Op, Operator};
use crate::gvn::memory::Content;
use crate::gvn::tables::grown;
use crate::gvn::terms::{Formula, Term};
use passes_kit::ir::Kind;

/// The simplifier's last answer for each node, and the operands that it was shown.
pub struct Simplified {
    answers: SecondaryMap<NodeId, Option<Option<NodeId>>>,
    shown: Vec<NodeId>,
}

impl Simplified {
    pub fn new(analysis: &Analysis<'_, '_>) -> Self {
        Self {
            answers: SecondaryMap::with_capacity(analysis.body.nodes.len()),
            shown: analysis.body.written.clone(),
        }
    }
}

impl<'f> Numbering<'_, '_, 'f> {
    pub(super) fn number(&mut self, node: NodeId) -> Number {
        let analysis = &mut *self.analysis;
        let point = analysis.body.before(node);
        for operand in analysis.body.nodes[node].operands() {
            analysis.body.inputs[operand] = analysis.resolve(analysis.body.written[operand], point);
        }
        match analysis.body.nodes[node].op {
            Op::Pure(operator) => self.number_pure(node, operator),
            Op::Freeze => self.number_freeze(node),
            Op::Load(_) | Op::Reader(_) => self.number_reading(node),
            Op::Store(_) => {
                analysis.judge_store(node);
                analysis.as_leaf(node)
            }
            Op::OrderedLoad(_) => {
                analysis.record_ordered_load(node);
                analysis.as_leaf(node)
            }
            Op::Assume => {
                let condition = analysis.body.inputs_of(node)[0];
                let facts = analysis.facts_from(condition, analysis.truths[1]);
                analysis.facts.establish(facts, point);
                analysis.as_leaf(node)
            }
            _ => analysis.as_leaf(node),
        }
    }

    fn number_pure(&mut self, node: NodeId, operator: Operator) -> Number {
        // The terms know all that matters of an address, unless it is a constant.
        let base = self.analysis.leader(self.analysis.body.inputs_of(node)[0]);
        let may_simplify =
            !matches!(operator, Operator::Address { .. }) || self.analysis.body.is_constant(base);
        if may_simplify && let Some(same) = self.simplify(node) {
            return self.same_as(same, node);
        }
        let analysis = &mut *self.analysis;
        let term = analysis.term_of_pure(node, operator);
        match analysis.decide_comparison(term, analysis.body.before(node)) {
            Some(truth) => analysis.numbers[truth],
            None => self.join_class(node, term),
        }
    }

    /// Two freezes of one value are equal only once one has replaced the other. So each is a leaf,
    /// and the formula serves just to find an earlier one.
    fn number_freeze(&mut self, node: NodeId) -> Number {
        if let Some(same) = self.simplify(node) {
            return self.same_as(same, node);
        }
        let analysis = &mut *self.analysis;
        let point = analysis.body.before(node);
        let key =
            analysis.terms.intern(Formula::Freeze(analysis.term(analysis.body.inputs_of(node)[0])));
        if let Some(earlier) = analysis.providers.get(key, point) {
            return Number { proxy: node, ..analysis.numbers[earlier] };
        }
        analysis.providers.insert(key, point, node);
        analysis.as_leaf(node)
    }

    fn number_reading(&mut self, node: NodeId) -> Number {
        let may_be_constant = matches!(self.analysis.body.nodes[node].op, Op::Reader(_))
            || self.analysis.reads_table(node);
        if may_be_constant && let Some(same) = self.simplify(node) {
            return self.same_as(same, node);
        }
        match self.analysis.read_in_place(node) {
            (_, Content::Value(same)) => self.same_as(same, node),
            (_, Content::Repeats(earlier)) => self.join_class(node, self.analysis.term(earlier)),
            (term, _) => self.join_class(node, term),
        }
    }

    /// The number of a node that is exactly `same`, which dominates it.
    fn same_as(&self, same: NodeId, node: NodeId) -> Number {
        self.analysis.numbers[self.analysis.resolve(same, self.analysis.body.before(node))]
    }

    fn join_class(&mut self, node: NodeId, term: Term) -> Number {
        let analysis = &mut *self.analysis;
        let point = analysis.body.before(node);
        if let Some(same) = analysis.equal_to(term, point) {
            return analysis.numbers[same];
        }
        let Some(leader) = analysis.available(term, point) else {
            analysis.providers.insert(term, point, node);
            return Number { term, leader: node, proxy: node };
        };
        let is_faithful = analysis.is_just_like(leader, node);
        Number { term, leader, proxy: if is_faithful { leader } else { node } }
    }

    /// Asks LLVM for an existing value that may take the node's place. Its own flags may be used,
    /// since it then leaves its class.
    fn simplify(&mut self, node: NodeId) -> Option<NodeId> {
        let (analysis, cache) = (&mut *self.analysis, &mut self.simplified);
        let inputs = analysis.body.inputs_of(node);
        // Congruent operands are shown as one value, if poison in either would spoil the result.
        let is_strict = || match analysis.body.nodes[node].op {
            Op::Pure(Operator::Binary(..) | Operator::Compare(_)) => true,
            _ => matches!(analysis.body.nodes[node].value.kind(), Kind::FloatBinary(_)),
        };
        let inputs = match *inputs {
            [left, right] if analysis.leader(left) == analysis.leader(right) && is_strict() => {
                &[left, left]
            }
            _ => inputs,
        };
        let proxies: SmallVec<[_; 4]> =
            inputs.iter().map(|&input| analysis.numbers[input].proxy).collect();
        let shown = &mut cache.shown[analysis.body.nodes[node].operands()];
        let answer = match cache.answers[node] {
            Some(answer) if *shown == *proxies => answer,
            _ => {
                shown.copy_from_slice(&proxies);
                let (body, info) = (&analysis.body, &analysis.body.nodes[node]);
                let values = || {
                    proxies
                        .iter()
                        .map(|&proxy| body.nodes[proxy].value)
                        .collect::<SmallVec<[_; 4]>>()
                };
                let values = (*proxies != body.written[info.operands()]).then(values);
                let value = analysis.f.flow.simplify(info.inst(), values.as_deref());
                *grown(&mut cache.answers, node).insert(value.map(|value| analysis.node_of(value)))
            }
        };
        answer.filter(|&same| {
            proxies.contains(&same) || analysis.dominates(same, analysis.body.before(node))
        })
    }
}

impl Analysis<'_, '_> {
    /// Whether two congruent nodes make the same promises, and so do their operands at any depth.
    fn is_just_like(&self, leader: NodeId, node: NodeId) -> bool {
        let proxies =
            |node| self.body.inputs_of(node).iter().map(|&input| self.numbers[input].proxy);
        let (first, second) = (&self.body.nodes[leader], &self.body.nodes[node]);
        match (first.op, second.op) {
            (Op::Load(_), Op::Load(_)) => first.inst().has_same_annotations(second.inst()),
            _ => {
                self.are_twins(leader, node)
                    && proxies(leader).eq(proxies(node))
                    && first.inst().has_same_annotations(second.inst())
            }
        }
    }
}
