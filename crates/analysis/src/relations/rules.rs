//! What each instruction says of its result, and each condition of its operands.
//!
//! A rule may take for granted that its value is not poison. It names an operand only where that
//! could not be poison either, so the arms of a `select` are named within a choice.

use super::case::{Alternative, Case, Premise, Time, at_most, below, equal};
use super::sum::Sum;
use crate::arithmetic::{Affine, constant_value, type_range};
use crate::conditions::{Implication, take_apart};
use passes_ir::Sign::{Signed, Unsigned};
use passes_ir::{BinaryOp, CastKind, Inst, Intrinsic, Kind, Predicate, Sign, Value};

/// A larger factor, as in a hash, tells nothing and would only overflow.
const GREATEST_FACTOR: i128 = 1 << 40;

pub fn opposite(sign: Sign) -> Sign {
    if sign == Signed { Unsigned } else { Signed }
}

/// Values.
impl<'f> Case<'_, 'f> {
    pub fn define(&mut self, value: Value<'f>, bits: u32, sign: Sign, time: Time) -> Sum {
        let known = match Affine::of(value, self.relations.layout) {
            Some(affine) => Some(self.affine(value, &affine, bits, sign, time)),
            None => value.as_inst().and_then(|inst| self.operation(inst, bits, sign, time)),
        };
        match known {
            Some((sum, own)) if own == sign => sum,
            Some((sum, _)) => self.wrapped(sum, bits, sign),
            None => self.system.add_unknown(declared_limits(value, bits, sign)),
        }
    }

    /// The number of so many bits that differs from `exact` by a multiple of their modulus.
    pub fn wrapped(&mut self, exact: Sum, bits: u32, sign: Sign) -> Sum {
        let ([least, greatest], [low, high]) = (type_range(bits, sign), self.system.range(&exact));
        if least <= low && high <= greatest {
            return exact;
        }
        let (result, modulus) = (self.system.add_unknown([least, greatest]), 1i128 << bits);
        let alternatives = [
            Some(equal(&result, &exact)),
            (high > greatest).then(|| equal(result.clone() + modulus, &exact)),
            (low < least).then(|| equal(result.clone() - modulus, &exact)),
            (high > greatest + modulus)
                .then(|| vec![at_most(result.clone() + 2 * modulus, &exact)]),
            (low < least - modulus).then(|| vec![at_most(&exact, result.clone() - 2 * modulus)]),
        ];
        if !exact.has_overflowed {
            self.suppose_all((low >= least).then(|| at_most(&result, &exact)));
            self.suppose_all((high <= greatest).then(|| at_most(&exact, &result)));
            self.suppose_one_of(alternatives.into_iter().flatten());
        }
        result
    }

    /// A sum that a flag keeps within limits.
    fn bounded(&mut self, sum: Sum, [least, greatest]: [i128; 2]) -> Sum {
        self.suppose_all([at_most(least, &sum), at_most(&sum, greatest)]);
        sum
    }

    /// This and the next three give a number, and the sign with which the value stands for it.
    fn affine(
        &mut self,
        value: Value<'f>,
        affine: &Affine<'f>,
        bits: u32,
        sign: Sign,
        time: Time,
    ) -> (Sum, Sign) {
        let is_address = value.ty().is_pointer();
        if let Some(own) = [sign, opposite(sign)].into_iter().find(|&it| affine.is_exact(it)) {
            let sum = self.add_up(affine, time, |_| own);
            // With both flags, neither an offset nor a multiple can be negative.
            if own == Unsigned && affine.flags.no_signed_wrap {
                let greatest = type_range(bits, Signed)[1];
                match affine.terms[..] {
                    [(base, _), ..] if is_address => {
                        let base = self.term(base, Unsigned, time);
                        self.suppose(at_most(sum.clone() - base, greatest));
                    }
                    [(_, 2..)] => self.suppose(at_most(&sum, greatest)),
                    _ => {}
                }
            }
            return (self.bounded(sum, type_range(bits, own)), own);
        }
        if is_address && affine.flags.no_signed_wrap {
            let sum =
                self.add_up(affine, time, |it| if it.ty().is_int() { Signed } else { Unsigned });
            return (self.bounded(sum, type_range(bits, Unsigned)), Unsigned);
        }
        let sum = self.add_up(affine, time, |term| match term.ty().is_pointer() {
            true => Unsigned,
            false if term.is_constant() => Signed,
            false => sign,
        });
        (self.wrapped(sum, bits, sign), sign)
    }

    fn operation(
        &mut self,
        inst: Inst<'f>,
        bits: u32,
        sign: Sign,
        time: Time,
    ) -> Option<(Sum, Sign)> {
        match inst.kind() {
            Kind::Binary(op) => self.binary(inst, op, bits, time),
            Kind::Call(call) if let Some(op) = call.binary_op() => {
                self.binary(inst, op, bits, time)
            }
            Kind::Call(call)
                if matches!(
                    call.intrinsic(),
                    Intrinsic::LeadingZeros | Intrinsic::TrailingZeros | Intrinsic::CountOnes
                ) =>
            {
                let is_zero_poison = call.intrinsic() != Intrinsic::CountOnes
                    && call.operand(1).as_int() == Some(-1);
                let most = bits - u32::from(is_zero_poison);
                Some((self.system.add_unknown([0, most.into()]), Unsigned))
            }
            Kind::Cast(cast, CastKind::Extend(own)) => {
                let source = self.term(cast.source(), own, time);
                let from = cast.source().ty().int_bits()?;
                self.suppose_all(
                    inst.flags()
                        .non_negative
                        .then(|| at_most(&source, type_range(from, Signed)[1])),
                );
                // A wider number that is not negative reads the same with either sign.
                Some((source, if own == Unsigned { sign } else { Signed }))
            }
            Kind::Cast(cast, CastKind::Truncate) => {
                let flags = inst.flags();
                let exact = [sign, opposite(sign)].into_iter().find(|&own| flags.has_no_wrap(own));
                let source = self.term(cast.source(), exact.unwrap_or(sign), time);
                Some(match exact {
                    Some(own) => (self.bounded(source, type_range(bits, own)), own),
                    None => (self.wrapped(source, bits, sign), sign),
                })
            }
            Kind::Select(select) => {
                let result = self.system.add_unknown(type_range(bits, sign));
                let arm = |(arm, holds)| {
                    let chosen = Premise::Holds(select.condition(), holds, time);
                    vec![chosen, Premise::Is(arm, sign, time, result.clone())]
                };
                self.suppose_one_of(select.arms().into_iter().zip([true, false]).map(arm));
                Some((result, sign))
            }
            Kind::IntCompare(_) => {
                let result = self.system.add_unknown([0, 1]);
                self.suppose_one_of([true, false].map(|holds| {
                    let mut premises = equal(&result, i128::from(holds));
                    premises.push(Premise::Holds(inst.into(), holds, time));
                    premises
                }));
                Some((result, Unsigned))
            }
            _ => None,
        }
    }

    fn binary(
        &mut self,
        inst: Inst<'f>,
        op: BinaryOp,
        bits: u32,
        time: Time,
    ) -> Option<(Sum, Sign)> {
        use BinaryOp::*;
        let sign = match op {
            And | Or | Xor => Unsigned,
            Divide(sign) | Remainder(sign) | ShiftRight(sign) | Min(sign) | Max(sign) => sign,
            SaturatingAdd(Unsigned) | SaturatingSub(Unsigned) => Unsigned,
            Mul => return self.product(inst, bits, time),
            _ => return None,
        };
        let [left, right] = [0, 1].map(|at| self.term(inst.operand(at), sign, time));
        let number = constant_value(inst.operand(1), sign);
        let divisor = match op {
            ShiftRight(_) => number.filter(|by| (0..bits.into()).contains(by)).map(|by| 1 << by),
            And => number.map(|mask| mask + 1).filter(|modulus| modulus.count_ones() == 1),
            _ => number,
        };
        let divisor = divisor.filter(|it| (1..1 << 62).contains(it)).map(|it| it as i64);
        let greatest = type_range(bits, sign)[1];
        let result = match (op, divisor) {
            (ShiftRight(_) | Divide(_), Some(divisor)) if inst.is_exact() => {
                let quotient = self.quotient(&left, divisor, bits, sign);
                self.suppose(at_most(left, quotient.clone() * divisor));
                quotient
            }
            (ShiftRight(_) | Divide(Unsigned), Some(divisor)) => {
                self.quotient(&left, divisor, bits, sign)
            }
            (Remainder(Unsigned) | And, Some(divisor)) => {
                let result = self.system.add_unknown([0, i128::from(divisor) - 1]);
                // Few proofs need more than that a remainder is no larger.
                self.suppose(at_most(&result, &left));
                let wraps = vec![at_most(result.clone() + i128::from(divisor), &left)];
                self.suppose_one_of([equal(&result, left), wraps]);
                result
            }
            (And, None) if let Some(unit) = number.and_then(|mask| alignment(mask, bits)) => {
                self.quotient(&left, unit, bits, sign) * unit
            }
            (Min(_), _) => self.least_of(left, right),
            (Max(_), _) => self.least_of(left * -1, right * -1) * -1,
            (SaturatingAdd(_), _) => self.least_of(left + right, greatest.into()),
            (SaturatingSub(_), _) => self.least_of(right - left, 0.into()) * -1,
            _ => self.estimate(op, [left, right], bits, sign),
        };
        Some((result, sign))
    }

    /// A product of two variables lies between the products of their bounds.
    fn product(&mut self, inst: Inst<'f>, bits: u32, time: Time) -> Option<(Sum, Sign)> {
        let sign = inst.flags().no_wrap_signs().next()?;
        let factors = [0, 1].map(|at| self.term(inst.operand(at), sign, time));
        let [[low, high], [other_low, other_high]] =
            factors.each_ref().map(|it| self.system.range(it));
        let [least, greatest] = type_range(bits, sign);
        let result = self.system.add_unknown([least, greatest]);
        if low >= 0 && other_low >= 0 {
            self.suppose_all([
                at_most(low.saturating_mul(other_low).min(greatest), &result),
                at_most(&result, high.saturating_mul(other_high).min(greatest)),
            ]);
        }
        Some((result, sign))
    }

    /// Bounds on an operation that has no exact form.
    fn estimate(&mut self, op: BinaryOp, [left, right]: [Sum; 2], bits: u32, sign: Sign) -> Sum {
        use BinaryOp::*;
        let result = self.system.add_unknown(type_range(bits, sign));
        let up_to = |bound: &Sum| at_most(&result, bound);
        let premises = match op {
            And => vec![up_to(&left), up_to(&right)],
            Or => vec![
                at_most(&left, &result),
                at_most(&right, &result),
                up_to(&(left.clone() + &right)),
            ],
            Xor => vec![up_to(&(left.clone() + &right))],
            Divide(Unsigned) | ShiftRight(Unsigned) => vec![up_to(&left)],
            Remainder(Unsigned) => vec![up_to(&left), below(&result, &right)],
            // These are told only of operands that are not negative.
            _ => {
                let mut natural = vec![at_most(0, &result), up_to(&left)];
                match op {
                    Remainder(_) => natural.push(below(&result, &right)),
                    Divide(_)
                        if let (true, Ok(by @ 1..)) = (
                            right.terms.is_empty() && !right.has_overflowed,
                            i64::try_from(right.constant),
                        ) =>
                    {
                        natural.push(at_most(result.clone() * by, &left));
                        natural.push(below(&left, (result.clone() + 1) * by));
                    }
                    _ => {}
                }
                self.suppose_one_of([natural, vec![below(&left, 0)], vec![below(&right, 0)]]);
                Vec::new()
            }
        };
        self.suppose_all(premises);
        // No bit is set above the highest that an operand can have.
        if let Or | Xor = op {
            let highest = self.system.range(&left)[1].max(self.system.range(&right)[1]).max(0);
            self.suppose(at_most(&result, i128::MAX >> (highest.leading_zeros() - 1)));
        }
        result
    }

    /// Rounded down.
    fn quotient(&mut self, dividend: &Sum, divisor: i64, bits: u32, sign: Sign) -> Sum {
        let ([least, greatest], [low, high]) =
            (type_range(bits, sign), self.system.range(dividend));
        let range = [low.clamp(least, greatest), high.clamp(least, greatest)];
        let quotient = self.system.add_unknown(range.map(|end| end.div_euclid(divisor.into())));
        let multiple = quotient.clone() * divisor;
        self.suppose_all([
            at_most(&multiple, dividend),
            below(dividend, multiple + i128::from(divisor)),
        ]);
        quotient
    }

    fn least_of(&mut self, one: Sum, other: Sum) -> Sum {
        let [[low, high], [other_low, other_high]] = [&one, &other].map(|it| self.system.range(it));
        let range = [low.min(other_low), high.min(other_high)];
        let result = self.system.add_unknown(range.map(|end| end.clamp(-1 << 65, 1 << 65)));
        self.suppose_all([at_most(&result, &one), at_most(&result, &other)]);
        self.suppose_one_of([one, other].map(|it| vec![at_most(it, &result)]));
        result
    }

    fn add_up(&mut self, affine: &Affine<'f>, time: Time, sign: impl Fn(Value<'f>) -> Sign) -> Sum {
        let mut sum = Sum::from(i128::from(affine.offset));
        for &(term, factor) in &affine.terms {
            if i128::from(factor) > GREATEST_FACTOR {
                return Sum::overflowed();
            }
            sum = sum.combine(1, &self.term(term, sign(term), time), factor);
        }
        sum
    }
}

/// Conditions.
impl<'f> Case<'_, 'f> {
    pub fn suppose_condition(&mut self, condition: Value<'f>, holds: bool, time: Time) {
        let part = |value, holds| Premise::Holds(value, holds, time);
        let Some(inst) = condition.as_inst().filter(|_| self.may_read_condition()) else {
            return self.suppose_bit(condition, holds, time);
        };
        let apart = |holds| take_apart(inst, holds, |at| inst.operand(at).as_int());
        match (apart(holds), apart(!holds)) {
            (Some(Implication::Related(_, Some(predicate))), _) => {
                self.suppose_comparison(predicate, [inst.operand(0), inst.operand(1)], time);
            }
            (Some(Implication::Both(parts)), _) => {
                self.suppose_all(parts.map(|at| part(inst.operand(at), holds)));
            }
            (Some(Implication::Opposite), _) => self.suppose(part(inst.operand(0), !holds)),
            (_, Some(Implication::Both(parts))) => {
                let [first, second] = parts.map(|at| inst.operand(at));
                self.suppose_one_of([
                    vec![part(first, holds)],
                    vec![part(first, !holds), part(second, holds)],
                ]);
            }
            _ if let Kind::ExtractValue(extract) = inst.kind()
                && extract.path()[..] == [1]
                && let Some((affine, sign)) = Affine::of_checked(inst.operand(0))
                && let Some(bits) = affine.terms[0].0.ty().int_bits() =>
            {
                let ([least, greatest], sum) =
                    (type_range(bits, sign), self.add_up(&affine, time, |_| sign));
                match holds {
                    true => {
                        self.suppose_one_of([vec![below(greatest, &sum)], vec![below(&sum, least)]])
                    }
                    false => drop(self.bounded(sum, [least, greatest])),
                }
            }
            _ => self.suppose_bit(condition, holds, time),
        }
    }

    fn suppose_bit(&mut self, condition: Value<'f>, holds: bool, time: Time) {
        self.suppose(Premise::Is(condition, Unsigned, time, i128::from(holds).into()));
    }

    pub fn suppose_comparison(
        &mut self,
        predicate: Predicate,
        operands: [Value<'f>; 2],
        time: Time,
    ) {
        let familiar =
            || self.terms.iter().find(|term| operands.contains(&term.value)).map(|it| it.sign);
        let sign = predicate.sign().or_else(familiar).unwrap_or(Unsigned);
        let [left, right] = operands.map(|operand| self.term(operand, sign, time));
        let premises: Alternative<'f> = match predicate {
            Predicate::Less(_) => vec![below(left, right)],
            Predicate::AtMost(_) => vec![at_most(left, right)],
            Predicate::Greater(_) => vec![below(right, left)],
            Predicate::AtLeast(_) => vec![at_most(right, left)],
            Predicate::Equal => equal(left, right),
            Predicate::NotEqual => {
                return self.suppose_one_of([vec![below(&left, &right)], vec![below(right, left)]]);
            }
        };
        self.suppose_all(premises);
    }
}

/// The power of two to a multiple of which a mask rounds down.
fn alignment(mask: i128, bits: u32) -> Option<i64> {
    let unit = (1 << bits) - mask;
    (unit.count_ones() == 1 && unit <= GREATEST_FACTOR).then_some(unit as i64)
}

/// Those of its type, or of its `range`.
fn declared_limits(value: Value<'_>, bits: u32, sign: Sign) -> [i128; 2] {
    let [least, greatest] = type_range(bits, sign);
    let read = |end: u64| i128::from(end) - if i128::from(end) > greatest { 1 << bits } else { 0 };
    let declared = value.attributes();
    match declared.range {
        Some((_, first, last)) if read(first) <= read(last) => [read(first), read(last)],
        _ if declared.is_non_null && sign == Unsigned => [1, greatest],
        _ => [least, greatest],
    }
}
