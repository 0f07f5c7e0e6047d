//! Decides comparisons by what other functions have established: of two arguments, where every caller has
//! made that check, and of a result with an argument, where every `ret` has.

use rustc_hash::FxHashMap;

use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, NodeId, Op};
use passes_kit::analysis::arithmetic::integer_width;
use passes_kit::analysis::calls::{Callers, Readings};
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::ir::{
    AttributeSite, BinaryOp, Block, Call, CastKind, FunctionRef, Inst, Kind, Module, Predicate,
    Sign, Value,
};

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
    match inst.kind() {
        Kind::Cast(cast, CastKind::Extend(own)) if own == sign => (cast.source(), 0),
        Kind::Binary(BinaryOp::Add)
            if inst.flags().has_no_wrap(sign)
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
    let readings = Readings::new(module, callers);
    let mut prover = Prover {
        module,
        callers,
        readings: &readings,
        provers: FxHashMap::default(),
        returns: FxHashMap::default(),
        answers: FxHashMap::default(),
    };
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

/// A block, and what has to hold in it.
type Obligation<'m> = (Block<'m>, Relation<'m>);

struct Prover<'a, 'm> {
    module: &'a Module<'m>,
    callers: &'a Callers<'m>,
    readings: &'a Readings<'a, 'm>,
    provers: FxHashMap<FunctionRef<'m>, Relations<'a, 'm>>,
    /// Each function's `ret`s.
    returns: FxHashMap<FunctionRef<'m>, Vec<Inst<'m>>>,
    answers: FxHashMap<Relation<'m>, bool>,
}

impl<'m> Prover<'_, 'm> {
    fn holds(&mut self, relation: Relation<'m>) -> bool {
        let Some(places) = self.elsewhere(relation) else { return false };
        let answer =
            self.answers.get(&relation).copied().unwrap_or_else(|| self.hold_all(relation, places));
        self.answers.insert(relation, answer);
        answer
    }

    /// Each relation is proved where it stands, or else handed on. One that comes round again may be assumed,
    /// by induction on the depth of the calls.
    fn hold_all(&mut self, first: Relation<'m>, mut pending: Vec<Obligation<'m>>) -> bool {
        let mut assumed = vec![first];
        for _ in 0..MOST_PLACES {
            let Some((block, relation)) = pending.pop() else { return true };
            let (function, readings) = (block.function(), self.readings);
            let prover = self
                .provers
                .entry(function)
                .or_insert_with(|| Relations::new(readings.of(function)));
            if relation.claim().is_some_and(|claim| prover.proves_throughout(block, claim)) {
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
    fn elsewhere(&mut self, relation: Relation<'m>) -> Option<Vec<Obligation<'m>>> {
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
            [(_, Kind::Call(call)), _] if call.arguments().any(|it| it == relation.operands[1]) => {
                self.returns(call, relation.operands[1])?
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
        &mut self,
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
        // The callee's attributes may make poison of a value that the caller can still compare.
        let declared = argument.attributes();
        if (declared.range.is_some() || declared.is_non_null)
            && !callee.has_attribute(AttributeSite::Parameter(number as u32), "noundef")
        {
            return None;
        }
        let ends = || self.module.blocks(callee).into_iter().map(Block::terminator);
        let returns = self
            .returns
            .entry(callee)
            .or_insert_with(|| ends().filter(|it| it.returned().is_some()).collect());
        (returns.len() <= MOST_PLACES)
            .then(|| returns.iter().map(|it| (it.block(), [it.operand(0), argument])).collect())
    }
}
