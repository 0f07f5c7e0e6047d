//! Decides comparisons by what other functions have established: of two arguments, where every caller has
//! made that check, and of a result with an argument, where every `ret` has.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, NodeId, Op};
use passes_kit::analysis::arithmetic::integer_width;
use passes_kit::analysis::calls::Callers;
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::ir::{BinaryOp, Block, Call, CastKind, Inst, Kind, Module, Predicate, Sign, Value};

/// The budget: how many calls and returns one proof may visit.
const MOST_PLACES: usize = 16;

/// That `left + gap` and `right` compare so, where nothing wraps. An equality has no gap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Relation<'m> {
    predicate: Predicate,
    operands: [Value<'m>; 2],
    gap: i64,
}

impl<'m> Relation<'m> {
    /// It looks through extensions and constant terms that cannot wrap.
    fn of(predicate: Predicate, compare: Inst<'m>) -> Option<Self> {
        let [(left, more), (right, less)] =
            [0, 1].map(|at| without_constant(compare.operand(at), predicate.sign()));
        Some(Self { predicate, operands: [left, right], gap: more.checked_sub(less)? })
    }

    fn inverse(self) -> Self {
        Self { predicate: self.predicate.inverse(), ..self }
    }

    fn claim(self) -> Option<Claim<'m>> {
        let rises = matches!(self.predicate, Predicate::Less(_) | Predicate::AtMost(_));
        Some(match Claim::order(self.predicate, self.operands) {
            Some(Claim::AtMost { low, gap, high, sign }) => {
                let gap =
                    if rises { gap.checked_add(self.gap)? } else { gap.checked_sub(self.gap)? };
                Claim::AtMost { low, gap, high, sign }
            }
            _ => Claim::Compares(self.predicate, self.operands),
        })
    }
}

fn without_constant(value: Value<'_>, sign: Option<Sign>) -> (Value<'_>, i64) {
    let (Some(inst), Some(sign)) = (value.as_inst(), sign) else { return (value, 0) };
    let keeps_order = if sign == Sign::Signed {
        inst.flags().no_signed_wrap
    } else {
        inst.flags().no_unsigned_wrap
    };
    match inst.kind() {
        Kind::Cast(cast, CastKind::Extend(own)) if own == sign => (cast.source(), 0),
        Kind::Binary(BinaryOp::Add)
            if keeps_order
                && let Some(term) =
                    inst.operand(1).as_int().filter(|&it| it >= 0 || sign == Sign::Signed) =>
        {
            (inst.operand(0), term)
        }
        _ => (value, 0),
    }
}

pub fn decide<'m>(
    module: &Module<'m>,
    callers: &Callers<'m>,
    network: &Network<'m>,
) -> Vec<(NodeId, Fact<'m>)> {
    let prover = Prover { module, callers, answers: RefCell::default() };
    let decided = |id: NodeId| {
        let (Op::Compare(predicate, _), Some(compare)) =
            (network.nodes[id].op, network.nodes[id].inst)
        else {
            return None;
        };
        if !network.facts[id].is_any()
            || network.inputs.of(id).iter().any(|&it| network.facts[it].is_constant())
        {
            return None;
        }
        integer_width(compare.operand(0).ty(), module.layout)?;
        let relation = Relation::of(predicate, compare)?;
        let outcome = [(true, relation), (false, relation.inverse())]
            .into_iter()
            .find(|it| prover.holds(it.1))?
            .0;
        Some((id, Fact::of_bool(Some(outcome))))
    };
    network.nodes.keys().filter_map(decided).collect()
}

struct Prover<'a, 'm> {
    module: &'a Module<'m>,
    callers: &'a Callers<'m>,
    answers: RefCell<FxHashMap<Relation<'m>, bool>>,
}

impl<'m> Prover<'_, 'm> {
    fn holds(&self, relation: Relation<'m>) -> bool {
        let Some(places) = self.elsewhere(relation) else { return false };
        *self
            .answers
            .borrow_mut()
            .entry(relation)
            .or_insert_with(|| self.hold_all(relation, places))
    }

    /// Each relation is proved where it stands, or else handed on. One that comes round again may be assumed,
    /// by induction on the depth of the calls.
    fn hold_all(&self, first: Relation<'m>, mut pending: Vec<(Block<'m>, Relation<'m>)>) -> bool {
        let mut assumed = vec![first];
        for _ in 0..MOST_PLACES {
            let Some((block, relation)) = pending.pop() else { return true };
            let f = self.module.read(block.function());
            if relation
                .claim()
                .is_some_and(|claim| Relations::new(&f).proves_throughout(block, claim))
            {
                continue;
            }
            if !relation.operands.iter().all(|it| it.is_argument()) {
                return false;
            }
            if !assumed.contains(&relation) {
                assumed.push(relation);
                let Some(more) = self.elsewhere(relation) else { return false };
                pending.extend(more);
            }
        }
        pending.is_empty()
    }

    /// What would have to hold in other functions, and where.
    fn elsewhere(&self, relation: Relation<'m>) -> Option<Vec<(Block<'m>, Relation<'m>)>> {
        let places: Vec<_> = match relation.operands.map(|it| (it.as_argument(), it.kind())) {
            [(Some((function, left)), _), (Some((_, right)), _)] => {
                let is_plain = function.takes_as_passed(left) && function.takes_as_passed(right);
                let sites = self
                    .callers
                    .all_sites(function)
                    .filter(|it| is_plain && it.len() <= MOST_PLACES)?;
                sites
                    .iter()
                    .map(|call| (call.block(), [left, right].map(|at| call.operand(at))))
                    .collect()
            }
            [(_, Kind::Call(call)), _]
                if let Some(places) = self.returns(call, relation.operands[1]) =>
            {
                places
            }
            [_, (_, Kind::Call(call))] => {
                let places = self.returns(call, relation.operands[0])?;
                places
                    .into_iter()
                    .map(|(block, [result, argument])| (block, [argument, result]))
                    .collect()
            }
            _ => return None,
        };
        Some(
            places
                .into_iter()
                .map(|(block, operands)| (block, Relation { operands, ..relation }))
                .collect(),
        )
    }

    /// Each `ret` of a callee, with its value and the argument for which `passed` is passed.
    fn returns(
        &self,
        call: Call<'m>,
        passed: Value<'m>,
    ) -> Option<Vec<(Block<'m>, [Value<'m>; 2])>> {
        let number = call.arguments().position(|it| it == passed)?;
        let callee = call
            .callee()
            .filter(|&it| self.callers.knows(it) && super::ports::returns_plainly(it))?;
        let argument = *self
            .module
            .arguments(callee)
            .get(number)
            .filter(|_| callee.takes_as_passed(number as u32))?;
        let blocks = self.module.blocks(callee).into_iter();
        Some(
            blocks
                .filter_map(|block| Some((block, [block.terminator().returned()?, argument])))
                .collect(),
        )
    }
}
