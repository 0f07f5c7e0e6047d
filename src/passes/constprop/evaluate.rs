//! One node's fact, from its inputs' facts.

use smallvec::SmallVec;

use super::fact::Fact;
use super::network::{Network, Node, NodeId, Op};
use crate::llvm::{BinaryOp, Flags, Function, Inst, Layout, Predicate, Value};
use crate::support::Range;

pub fn evaluate<'f>(f: &Function<'f>, network: &Network<'f>, id: NodeId) -> Fact<'f> {
    let evaluator =
        Evaluator { f, network, node: network.nodes[id], inputs: network.inputs.of(id) };
    evaluator.fact().unwrap_or(Fact::Never)
}

struct Evaluator<'a, 'f> {
    f: &'a Function<'f>,
    network: &'a Network<'f>,
    node: Node<'f>,
    inputs: &'a [NodeId],
}

impl<'a, 'f> Evaluator<'a, 'f> {
    /// `None` is short for [`Fact::Never`], so that `?` passes poison on.
    fn fact(&self) -> Option<Fact<'f>> {
        let (layout, bits) = (self.f.layout, self.node.bits);
        let range = |index| self.input(index).range(bits?);
        let live_if = |is_live| (is_live && !self.input(0).is_never()).then_some(Fact::Any);
        Some(match self.node.op {
            Op::Given => unreachable!("a given fact is not computed"),
            Op::Phi => {
                let entries = self
                    .inputs
                    .chunks(2)
                    .map(|entry| [0, 1].map(|part| &self.network.facts[entry[part]]));
                merge(entries.filter(|[edge, _]| !edge.is_never()).map(|[_, value]| value), layout)
            }
            Op::Narrow(predicate) => self.input(0).narrowed(predicate, self.input(1), bits),
            Op::OneOf => {
                let case = |constant| self.input(0).narrowed(Predicate::Equal, constant, bits);
                self.inputs_from(1).map(case).reduce(|all, case| all.join(&case, layout))?
            }
            Op::NarrowBySum(addend) => {
                let before =
                    range(1)?.binary(BinaryOp::Sub, Flags::default(), Range::single(bits?, addend));
                self.input(0).narrowed(Predicate::Equal, &before.into(), bits)
            }
            Op::Block => self.inputs_from(0).find(|edge| !edge.is_never())?.clone(),
            Op::EdgeIfAmong => {
                live_if(self.inputs_from(2).any(|case| may_equal(self.input(1), case)))?
            }
            Op::EdgeUnlessAmong => live_if(may_differ(self.input(1), self.inputs_from(2)))?,
            Op::EdgeIfAddressOf(block) => {
                let target =
                    self.input(1).address().and_then(|address| address.addressed_block(block));
                live_if(
                    may_differ(self.input(1), [].into_iter())
                        && target.is_none_or(|target| target == block),
                )?
            }
            Op::Freeze => match self.input(0) {
                constant @ Fact::Range(_) if constant.is_constant() => constant.clone(),
                Fact::Constant(constant) if constant.is_well_defined() => Fact::Constant(*constant),
                _ => Fact::Any,
            },
            Op::Select if self.input(0).is_never() => return None,
            Op::Select if let Some(condition) = self.input(0).as_bool() => {
                self.input(if condition { 1 } else { 2 }).clone()
            }
            _ if let Some(constant) = self.folded() => Fact::of_constant(constant),
            Op::Select => merge(self.inputs_from(1), layout),
            Op::Fold => Fact::declared(self.inst().into()),
            Op::Binary(..) if let Some(constant) = self.simplified() => Fact::of_constant(constant),
            Op::Binary(op, flags) if bits.is_some() => {
                range(0)?.binary(op, flags, range(1)?).into()
            }
            Op::Binary(..) => Fact::Any,
            Op::WithOverflow(op, sign) => {
                let (left, right) = (range(0)?, range(1)?);
                Fact::of_fields([
                    left.binary(op, Flags::default(), right).into(),
                    Fact::of_bool(left.overflows(op, sign, right)),
                ])
            }
            Op::Compare(predicate, Some(bits)) => Fact::of_bool(
                self.input(0).range(bits)?.compare(predicate, self.input(1).range(bits)?),
            ),
            Op::Compare(predicate, None) => self.compare_addresses(predicate)?,
            Op::Extend(sign, from) => self.input(0).range(from)?.extend(sign, bits?).into(),
            Op::Truncate(flags, from) => self.input(0).range(from)?.truncate(flags, bits?).into(),
            Op::Abs(flags) => range(0)?.abs(flags).into(),
            Op::LeadingZeros => self.counted(range(0)?)?.leading_zeros().into(),
            Op::TrailingZeros => self.counted(range(0)?)?.trailing_zeros().into(),
            Op::CountOnes => range(0)?.count_ones().into(),
            Op::Step if self.input(0).is_never() => return None,
            Op::Step if self.input(0).is_non_null(layout) => Fact::NonNull,
            Op::Step => Fact::Any,
            Op::GetField(index) => self.input(0).field(index),
            Op::SetField { index, count } => Fact::of_fields((0..count).map(|field| {
                if field == index { self.input(1).clone() } else { self.input(0).field(field) }
            })),
        })
    }

    fn input(&self, index: usize) -> &'a Fact<'f> {
        &self.network.facts[self.inputs[index]]
    }

    fn inputs_from(
        &self,
        first: usize,
    ) -> impl Iterator<Item = &'a Fact<'f>> + Clone + use<'a, 'f> {
        let facts = &self.network.facts;
        self.inputs[first..].iter().map(move |&input| &facts[input])
    }

    fn inst(&self) -> Inst<'f> {
        self.node.inst.expect("only an instruction has operands")
    }

    /// The operands, with a constant in the place of each that is known to be one.
    fn operands(&self) -> SmallVec<[Value<'f>; 4]> {
        let known = |(operand, fact): (Value<'f>, &Fact<'f>)| {
            fact.to_constant(operand.ty()).unwrap_or(operand)
        };
        self.inst().operands().zip(self.inputs_from(0)).map(known).collect()
    }

    fn folded(&self) -> Option<Value<'f>> {
        self.inputs_from(0)
            .all(Fact::is_constant)
            .then(|| self.f.library.fold(self.inst(), &self.operands()))?
    }

    /// One constant may decide the result, as in `x * 0`. Ranges see that by themselves.
    fn simplified(&self) -> Option<Value<'f>> {
        let decides =
            |fact: &Fact<'f>| fact.is_undef() || self.node.bits.is_none() && fact.is_constant();
        let result = self
            .inputs_from(0)
            .take(2)
            .any(decides)
            .then(|| self.f.library.simplify(self.inst(), &self.operands()))?;
        result.filter(|result| result.is_constant())
    }

    /// The operand of `ctlz` or `cttz`, whose second operand may make zero poison.
    fn counted(&self, operand: Range) -> Option<Range> {
        match self.input(1).as_bool() {
            Some(true) => operand.narrowed(Predicate::NotEqual, Range::single(self.node.bits?, 0)),
            _ => Some(operand),
        }
    }

    fn compare_addresses(&self, predicate: Predicate) -> Option<Fact<'f>> {
        let (left, right) = (self.input(0), self.input(1));
        if left.is_never() || right.is_never() {
            return None;
        }
        if let Some((left, right)) = left.address().zip(right.address())
            && let Some(outcome) = self.f.library.fold(self.inst(), &[left, right])
        {
            return Some(Fact::of_constant(outcome));
        }
        let is_null = |fact: &Fact<'f>| fact.address().is_some_and(Value::is_zero);
        let differ =
            is_null(right) && *left == Fact::NonNull || is_null(left) && *right == Fact::NonNull;
        Some(match predicate {
            Predicate::Equal if differ => Fact::of_bool(Some(false)),
            Predicate::NotEqual if differ => Fact::of_bool(Some(true)),
            _ => Fact::Any,
        })
    }
}

/// What holds of a phi or a select of these. `undef` may be taken for their one constant, because
/// that constant then replaces the instruction. It is within no other fact.
fn merge<'a, 'f: 'a>(facts: impl Iterator<Item = &'a Fact<'f>>, layout: Layout<'f>) -> Fact<'f> {
    let (mut merged, mut undef) = (Fact::Never, None);
    for fact in facts {
        match fact {
            Fact::Any => return Fact::Any,
            _ if fact.is_undef() => undef = Some(fact),
            _ => merged = merged.join(fact, layout),
        }
    }
    match (undef, merged) {
        (None, merged) => merged,
        (Some(undef), Fact::Never) => undef.clone(),
        (Some(_), merged @ Fact::Range(_)) if merged.is_constant() => merged,
        (Some(_), Fact::Constant(constant)) if constant.is_never_poison() => {
            Fact::Constant(constant)
        }
        _ => Fact::Any,
    }
}

/// Whether a branch's condition may be this constant. To branch on `undef` or poison is undefined.
pub fn may_equal<'f>(condition: &Fact<'f>, case: &Fact<'f>) -> bool {
    match (condition, case) {
        _ if condition.is_never() || condition.is_undef() => false,
        (Fact::Range(range), Fact::Range(case)) => range.intersect(*case).is_some(),
        (Fact::Constant(constant), _) if constant.is_plain_int() => condition == case,
        _ => true,
    }
}

/// Whether a branch's condition may be other than all of these distinct constants.
pub fn may_differ<'a, 'f: 'a>(
    condition: &Fact<'f>,
    cases: impl Iterator<Item = &'a Fact<'f>>,
) -> bool {
    let possible = match condition {
        _ if condition.is_never() || condition.is_undef() => return false,
        Fact::Range(range) => range.count(),
        Fact::Constant(constant) if constant.is_plain_int() => 1,
        _ => return true,
    };
    (cases.filter(|case| may_equal(condition, case)).count() as u128) < possible
}
