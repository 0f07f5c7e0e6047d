//! One node's fact, from its inputs' facts.

use smallvec::SmallVec;

use super::fact::Fact;
use super::network::{Network, Node, NodeId, Op};
use passes_kit::analysis::Range;
use passes_kit::ir::{BinaryOp, Inst, PoisonFlags, Predicate, Target, Value};

pub fn evaluate<'f>(network: &Network<'f>, id: NodeId) -> Fact<'f> {
    let evaluator =
        Evaluator { id, network, node: network.nodes[id], inputs: network.inputs.of(id) };
    evaluator.fact().unwrap_or(Fact::Never)
}

struct Evaluator<'a, 'f> {
    id: NodeId,
    network: &'a Network<'f>,
    node: Node<'f>,
    inputs: &'a [NodeId],
}

impl<'a, 'f> Evaluator<'a, 'f> {
    /// Here and in [`Self::computed`], `None` is short for [`Fact::Never`], so that `?` passes
    /// poison on.
    fn fact(&self) -> Option<Fact<'f>> {
        let (layout, bits) = (self.network.layout, self.node.bits);
        let edge_if = |is_taken| (is_taken && !self.input(0).is_never()).then_some(Fact::Any);
        match self.node.op {
            Op::Block => self.inputs_from(0).find(|edge| !edge.is_never()).cloned(),
            Op::EdgeIfAmong => {
                edge_if(self.inputs_from(2).any(|case| self.input(1).may_equal(case)))
            }
            Op::EdgeUnlessAmong => edge_if(self.input(1).may_differ(self.inputs_from(2))),
            Op::EdgeIfAddressOf(block) => {
                let target = self
                    .input(1)
                    .equal_constant()
                    .and_then(|address| address.addressed_block(block));
                edge_if(self.input(1).is_defined() && target.is_none_or(|target| target == block))
            }

            Op::Narrow(predicate) => Some(self.input(0).narrowed(predicate, self.input(1), bits)),
            Op::Receive => {
                Some(self.loaded().unwrap_or_else(|| {
                    self.input(0).narrowed(Predicate::Equal, self.input(1), bits)
                }))
            }
            Op::OneOf => {
                let case = |constant| self.input(0).narrowed(Predicate::Equal, constant, bits);
                self.inputs_from(1).map(case).reduce(|all, case| all.join(&case, layout))
            }
            Op::NarrowBySum(addend) => {
                let before = self.range(1)?.binary(
                    BinaryOp::Sub,
                    PoisonFlags::default(),
                    Range::single(self.bits(), addend),
                );
                Some(self.input(0).narrowed(Predicate::Equal, &before.into(), bits))
            }

            _ => self
                .passed_on()
                .or_else(|| self.folded().map(Fact::of_constant))
                .or_else(|| self.computed()),
        }
    }

    /// The fact of an instruction that only hands its inputs on, and `None` for any other.
    fn passed_on(&self) -> Option<Fact<'f>> {
        Some(match self.node.op {
            Op::Phi => {
                let entries = self.inputs.chunks(2).filter(|entry| self.network.is_live(entry[0]));
                Fact::merge(entries.map(|entry| &self.network.facts[entry[1]]), self.network.layout)
            }
            Op::Select if self.input(0).is_never() => Fact::Never,
            Op::Select => self.input(if self.input(0).as_bool()? { 1 } else { 2 }).clone(),
            Op::Freeze => match self.input(0) {
                constant @ Fact::Range(_) if constant.is_constant() => constant.clone(),
                Fact::Constant(constant) if constant.is_well_defined() => Fact::Constant(*constant),
                _ => Fact::Any,
            },
            Op::GetField(index) => self.input(0).field(index),
            Op::SetField { index, count } => {
                let field = |field| {
                    if field == index { self.input(1).clone() } else { self.input(0).field(field) }
                };
                Fact::of_fields((0..count).map(field))
            }
            _ => return None,
        })
    }

    /// The fact of an instruction whose operands are not all constants.
    fn computed(&self) -> Option<Fact<'f>> {
        let (layout, bits) = (self.network.layout, self.node.bits);
        let range = |index| self.range(index);
        Some(match self.node.op {
            Op::Select => Fact::merge(self.inputs_from(1), layout),
            Op::Fold => Fact::declared(self.inst().into()),
            Op::Binary(..) | Op::FloatBinary if let Some(constant) = self.simplified() => {
                Fact::of_constant(constant)
            }
            Op::Binary(op, flags) if bits.is_some() => {
                range(0)?.binary(op, flags, range(1)?).into()
            }
            Op::Binary(..) | Op::FloatBinary => Fact::Any,
            Op::WithOverflow(op, sign) => {
                let (left, right) = (range(0)?, range(1)?);
                Fact::of_fields([
                    left.binary(op, PoisonFlags::default(), right).into(),
                    Fact::of_bool(left.overflows(op, sign, right)),
                ])
            }
            Op::Compare(predicate, Some(bits)) => Fact::of_bool(
                self.input(0).range(bits)?.compare(predicate, self.input(1).range(bits)?),
            ),
            Op::Compare(predicate, None) => self.compare_without_ranges(predicate)?,
            Op::Extend(sign, from) => self.input(0).range(from)?.extend(sign, self.bits()).into(),
            Op::Truncate(flags, from) => {
                self.input(0).range(from)?.truncate(flags, self.bits()).into()
            }
            Op::Abs(flags) => range(0)?.abs(flags).into(),
            Op::LeadingZeros => self.counted(range(0)?)?.leading_zeros().into(),
            Op::TrailingZeros => self.counted(range(0)?)?.trailing_zeros().into(),
            Op::CountOnes => range(0)?.count_ones().into(),
            Op::NonNullGep if self.input(0).is_never() => return None,
            Op::NonNullGep if self.input(0).is_non_null(layout) => Fact::NonNull,
            Op::NonNullGep => Fact::Any,
            _ => unreachable!("it is not computed from operands"),
        })
    }

    fn bits(&self) -> u32 {
        self.node.bits.expect("the node has a range")
    }

    /// The range of an input that is as wide as the node.
    fn range(&self, index: usize) -> Option<Range> {
        self.input(index).range(self.bits())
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

    fn target(&self) -> Target<'f> {
        self.network.part_of(self.id).target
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
            .then(|| self.target().fold(self.inst(), &self.operands()))?
    }

    /// What a load finds in a constant. Its port may also cover the pointers of calls that are never made.
    fn loaded(&self) -> Option<Fact<'f>> {
        let Fact::Constant(address) = self.inputs_from(2).next()? else { return None };
        self.target().fold(self.inst(), &[*address]).map(Fact::of_constant)
    }

    /// One constant may decide the result, as in `x * 0` or `x + NaN`. Ranges see that by
    /// themselves.
    fn simplified(&self) -> Option<Value<'f>> {
        let decides =
            |fact: &Fact<'f>| fact.is_undef() || self.node.bits.is_none() && fact.is_constant();
        let result = self
            .inputs_from(0)
            .take(2)
            .any(decides)
            .then(|| self.target().simplify(self.inst(), &self.operands()))?;
        result.filter(|result| result.is_constant())
    }

    /// The operand of `ctlz` or `cttz`, whose second operand may make zero poison.
    fn counted(&self, operand: Range) -> Option<Range> {
        match self.input(1).as_bool() {
            Some(true) => operand.narrowed(Predicate::NotEqual, Range::single(self.bits(), 0)),
            _ => Some(operand),
        }
    }

    fn compare_without_ranges(&self, predicate: Predicate) -> Option<Fact<'f>> {
        let (left, right) = (self.input(0), self.input(1));
        if left.is_never() || right.is_never() {
            return None;
        }
        if let Some((left, right)) = left.equal_constant().zip(right.equal_constant())
            && let Some(outcome) = self.target().fold(self.inst(), &[left, right])
        {
            return Some(Fact::of_constant(outcome));
        }
        let is_null = |fact: &Fact<'f>| fact.equal_constant().is_some_and(Value::is_zero);
        let differ =
            is_null(right) && *left == Fact::NonNull || is_null(left) && *right == Fact::NonNull;
        Some(match predicate {
            Predicate::Equal if differ => Fact::of_bool(Some(false)),
            Predicate::NotEqual if differ => Fact::of_bool(Some(true)),
            _ => Fact::Any,
        })
    }
}
