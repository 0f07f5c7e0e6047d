//! Numbers one instruction other than a phi.

use cranelift_entity::SecondaryMap;
use passes_kit::ir::Kind;
use smallvec::SmallVec;

use crate::gvn::body::{Body, NodeId, Op, Operator};
use crate::gvn::conditions;
use crate::gvn::known::Known;
use crate::gvn::memory::Content;
use crate::gvn::tables::grown;
use crate::gvn::terms::{Formula, Term};
use crate::gvn::twins::are_identical;
use crate::gvn::values::{Number, Values};

pub fn number(known: &mut Known<'_, '_>, simplifier: &mut Simplifier, node: NodeId) -> Number {
    let Known { values, facts, memory } = known;
    let point = values.body().before(node);
    for (slot, operand) in values[node].operands().enumerate() {
        values.set_input(node, slot, facts.resolve(values, values.body().written[operand], point));
    }
    if may_simplify(values, node)
        && let Some(same) = simplifier.simplify(values, node)
    {
        return values.number(facts.resolve(values, same, point));
    }
    match values[node].op {
        Op::Pure(operator) => {
            let term = values.term_of_pure(node, operator);
            return match facts.decide_comparison(values, term, point) {
                Some(truth) => values.number(truth),
                None => join_class(known, node, term),
            };
        }
        Op::Load(_) | Op::Reader(_) => {
            let term = match memory.visit_reader(values, facts, node) {
                (_, Content::Value(same)) => {
                    return values.number(facts.resolve(values, same, point));
                }
                (_, Content::Repeats(earlier)) => values.term(earlier),
                (term, _) => term,
            };
            return join_class(known, node, term);
        }
        Op::Freeze => return number_freeze(values, node),
        Op::Store(_) => memory.visit_store(values, facts, node),
        Op::OrderedLoad(_) => memory.visit_ordered_load(values, node),
        Op::Assume => {
            let (condition, truth) = (values.inputs(node)[0], values.truth(true));
            facts.establish(conditions::if_equal(values, condition, truth), point);
        }
        _ => {}
    }
    values.as_leaf(node)
}

fn may_simplify(values: &Values<'_, '_>, node: NodeId) -> bool {
    match values[node].op {
        // The terms know all that matters of an address, unless it is a constant.
        Op::Pure(Operator::Address { .. }) => values.is_constant(values.inputs(node)[0]),
        Op::Pure(_) | Op::Freeze | Op::Reader(_) => true,
        Op::Load(_) => reads_table(values, node),
        _ => false,
    }
}

/// Whether a load is from a global at a variable index. All its elements may be one constant.
fn reads_table(values: &Values<'_, '_>, load: NodeId) -> bool {
    let (terms, address) = (values.terms(), values.term(values.inputs(load)[0]));
    let root = terms.root(address);
    root != terms.split(address).0
        && terms.everywhere(root).is_some_and(|root| values.body().is_constant(root))
}

/// Two freezes of one value are equal only once one has replaced the other. So each is a leaf, and
/// the formula serves just to find an earlier one.
fn number_freeze(values: &mut Values<'_, '_>, node: NodeId) -> Number {
    let (point, frozen) = (values.body().before(node), values.term(values.inputs(node)[0]));
    let key = values.terms_mut().intern(Formula::Freeze(frozen));
    if let Some(earlier) = values.available(key, point) {
        return Number { proxy: node, ..values.number(earlier) };
    }
    values.provide(key, point, node);
    values.as_leaf(node)
}

fn join_class(Known { values, facts, .. }: &mut Known<'_, '_>, node: NodeId, term: Term) -> Number {
    let point = values.body().before(node);
    if let Some(same) = facts.equal_to(values, term, point) {
        return values.number(same);
    }
    let Some(leader) = values.available(term, point) else {
        values.provide(term, point, node);
        return Number { term, leader: node, proxy: node };
    };
    Number { term, leader, proxy: if are_identical(values, leader, node) { leader } else { node } }
}

/// LLVM's simplifier, with its last answer for each node and the operands that it was shown.
pub struct Simplifier {
    answers: SecondaryMap<NodeId, Option<Option<NodeId>>>,
    shown: Vec<NodeId>,
}

impl Simplifier {
    pub fn new(body: &Body<'_>) -> Self {
        Self { answers: SecondaryMap::with_capacity(body.nodes.len()), shown: body.written.clone() }
    }

    /// An existing value that may take the node's place. The node's own flags may be used, since it
    /// then leaves its class.
    fn simplify(&mut self, values: &mut Values<'_, '_>, node: NodeId) -> Option<NodeId> {
        // Congruent operands are shown as one value, if poison in either would spoil the result.
        let is_strict = || match values[node].op {
            Op::Pure(Operator::Binary(..) | Operator::Compare(_)) => true,
            _ => matches!(values[node].value.kind(), Kind::FloatBinary(_)),
        };
        let inputs = match values.inputs(node) {
            &[left, right] if values.leader(left) == values.leader(right) && is_strict() => {
                &[left, left]
            }
            inputs => inputs,
        };
        let proxies: SmallVec<[_; 4]> = inputs.iter().map(|&input| values.proxy(input)).collect();
        let shown = &mut self.shown[values[node].operands()];
        let answer = match self.answers[node] {
            Some(answer) if *shown == *proxies => answer,
            _ => {
                shown.copy_from_slice(&proxies);
                let operands = || {
                    proxies.iter().map(|&proxy| values[proxy].value).collect::<SmallVec<[_; 4]>>()
                };
                let operands = (*proxies != *values.body().written_of(node)).then(operands);
                let value =
                    values.function().flow.simplify(values[node].inst(), operands.as_deref());
                *grown(&mut self.answers, node).insert(value.map(|value| values.node_of(value)))
            }
        };
        answer.filter(|&same| {
            proxies.contains(&same) || values.dominates(same, values.body().before(node))
        })
    }
}
