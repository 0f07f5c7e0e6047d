//! What each integer operation makes of ranges.
//!
//! A result holds every value that the operation can give. Cases that are poison or undefined give
//! no value, so they are left out.

use super::{Interval, Range};
use Sign::{Signed, Unsigned};
use passes_ir::{BinaryOp, PoisonFlags, Sign};

impl Range {
    /// The results of `self op other` with these flags. Operands for which it is poison or
    /// undefined behaviour, such as a divisor of zero, add nothing, and `None` means that all are
    /// such.
    pub fn binary(self, op: BinaryOp, flags: PoisonFlags, other: Self) -> Option<Self> {
        let bits = self.bits;
        let between = |low, high| Some(Self::wrapping(bits, Interval { low, high }));
        match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::ShiftLeft => {
                let wrapped = self.wrapping_result(op, other)?;
                flags.no_wrap_signs().try_fold(wrapped, |result, sign| {
                    result.intersect(Self::fitting(bits, sign, self.exact(op, sign, other)?)?)
                })
            }
            BinaryOp::Divide(sign) => {
                let quotients = |divisors| {
                    Self::fitting(bits, sign, corners(self.interval(sign), divisors, |a, b| a / b))
                };
                other.divisors(sign).filter_map(quotients).reduce(Self::union)
            }
            BinaryOp::Remainder(sign) => {
                let largest = other
                    .divisors(sign)
                    .map(|divisors| divisors.high.max(-divisors.low) - 1)
                    .max()?;
                let Interval { low, high } = self.interval(sign);
                if self.is_below_divisor(sign, other) {
                    return Some(self);
                }
                between(low.clamp(-largest, 0), high.clamp(0, largest))
            }
            BinaryOp::ShiftRight(sign) => Some(Self::wrapping(
                bits,
                corners(self.interval(sign), other.shift_amounts()?, |a, b| a >> b),
            )),
            BinaryOp::Min(sign) => {
                self.union(other).intersect(self.by_corners(sign, other, i128::min))
            }
            BinaryOp::Max(sign) => {
                self.union(other).intersect(self.by_corners(sign, other, i128::max))
            }
            BinaryOp::SaturatingAdd(sign) => Some(self.by_corners(sign, other, |a, b| a + b)),
            BinaryOp::SaturatingSub(sign) => Some(self.by_corners(sign, other, |a, b| a - b)),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => Some(self.bitwise(op, other)),
        }
    }

    /// Whether `self op other` overflows, read with a sign. `None` if that depends on the values,
    /// or every shift amount is too large.
    ///
    /// # Panics
    /// Unless `op` is an addition, a subtraction, a multiplication or a left shift.
    pub fn overflows(self, op: BinaryOp, sign: Sign, other: Self) -> Option<bool> {
        let exact = self.exact(op, sign, other)?;
        match exact.intersect(Interval::of_type(self.bits, sign)) {
            None => Some(true),
            Some(fitting) => (fitting == exact).then_some(false),
        }
    }

    /// Whether each value is smaller in magnitude than every divisor, and so is its own remainder.
    /// It is false if a divisor may be zero or negative.
    pub fn is_below_divisor(self, sign: Sign, divisor: Self) -> bool {
        let Interval { low, high } = self.interval(sign);
        high.max(-low) < divisor.interval(sign).low
    }

    /// Whether `and` with any of the masks changes no value.
    pub fn is_within_mask(self, masks: Self) -> bool {
        self.bit_bounds().1 & !masks.bit_bounds().0 == 0
    }

    /// The results of `sext` or `zext` to `bits`, which must be at least the range's width.
    pub fn extend(self, sign: Sign, bits: u32) -> Self {
        Self::wrapping(bits, self.interval(sign))
    }

    /// The results of `trunc` to `bits`, which must be at most the range's width. `None` if the
    /// flags `nuw` and `nsw` make every result poison.
    pub fn truncate(self, flags: PoisonFlags, bits: u32) -> Option<Self> {
        flags
            .no_wrap_signs()
            .try_fold(Self::arc(bits, self.first, self.steps.into()), |result, sign| {
                result.intersect(Self::fitting(bits, sign, self.interval(sign))?)
            })
    }

    /// Whether each value, read with a sign, survives truncation to so many bits.
    pub fn fits(self, sign: Sign, bits: u32) -> bool {
        let numbers = self.interval(sign);
        numbers.intersect(Interval::of_type(bits, sign)) == Some(numbers)
    }

    /// The results of `llvm.abs`. With `no_signed_wrap`, the most negative value gives poison
    /// rather than itself, and `None` means that it is the only value.
    pub fn abs(self, flags: PoisonFlags) -> Option<Self> {
        let Interval { low, high } = self.interval(Signed);
        let sizes = Interval { low: low.max(-high).max(0), high: high.max(-low) };
        Self::fitting(self.bits, if flags.no_signed_wrap { Signed } else { Unsigned }, sizes)
    }

    /// The results of `llvm.ctlz`, where zero gives the width.
    pub fn leading_zeros(self) -> Self {
        let zeros = |value: i128| i128::from(self.bits + value.leading_zeros() - i128::BITS);
        let Interval { low, high } = self.interval(Unsigned);
        Self::wrapping(self.bits, Interval { low: zeros(high), high: zeros(low) })
    }

    /// The results of `llvm.cttz`, where zero gives the width. It bounds them only from above.
    pub fn trailing_zeros(self) -> Self {
        let most = if self.contains(0) { self.bits } else { self.interval(Unsigned).high.ilog2() };
        Self::from_to(self.bits, 0, most.into())
    }

    /// The results of `llvm.ctpop`.
    pub fn count_ones(self) -> Self {
        let (surely, maybe) = self.bit_bounds();
        let least = surely.count_ones().max((!self.contains(0)).into());
        Self::from_to(self.bits, least.into(), maybe.count_ones().into())
    }

    /// The results in unbounded numbers.
    fn exact(self, op: BinaryOp, sign: Sign, other: Self) -> Option<Interval> {
        let (left, right) = (self.interval(sign), other.interval(sign));
        Some(match op {
            BinaryOp::Add => corners(left, right, |a, b| a + b),
            BinaryOp::Sub => corners(left, right, |a, b| a - b),
            BinaryOp::Mul => corners(left, right, i128::saturating_mul),
            BinaryOp::ShiftLeft => corners(left, other.shift_amounts()?, |a, b| a << b),
            _ => unreachable!("{op:?} does not overflow"),
        })
    }

    fn wrapping_result(self, op: BinaryOp, other: Self) -> Option<Self> {
        let steps = u128::from(self.steps) + u128::from(other.steps);
        let read_as = |sign| Some(Self::wrapping(self.bits, self.exact(op, sign, other)?));
        match op {
            BinaryOp::Add => {
                Some(Self::arc(self.bits, self.first.wrapping_add(other.first), steps))
            }
            BinaryOp::Sub => {
                Some(Self::arc(self.bits, self.first.wrapping_sub(other.last()), steps))
            }
            _ => read_as(Unsigned)?.intersect(read_as(Signed)?),
        }
    }

    /// The bits that every value has, and those that some value may have.
    fn bit_bounds(self) -> (u64, u64) {
        let Interval { low, high } = self.interval(Unsigned);
        let varying = u64::MAX.unbounded_shr(((low ^ high) as u64).leading_zeros());
        (low as u64 & !varying, high as u64 | varying)
    }

    /// The results of an operation that is monotonic in each operand, and stops at the type's ends.
    fn by_corners(self, sign: Sign, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        let all = Interval::of_type(self.bits, sign);
        let saturated = |a, b| op(a, b).clamp(all.low, all.high);
        Self::wrapping(self.bits, corners(self.interval(sign), other.interval(sign), saturated))
    }

    fn shift_amounts(self) -> Option<Interval> {
        self.interval(Unsigned).intersect(Interval { low: 0, high: i128::from(self.bits) - 1 })
    }

    /// The negative values, then the positive ones.
    fn divisors(self, sign: Sign) -> impl Iterator<Item = Interval> {
        let halves = [Interval { low: i128::MIN, high: -1 }, Interval { low: 1, high: i128::MAX }];
        halves.into_iter().filter_map(move |half| half.intersect(self.interval(sign)))
    }
}

/// An operation that is monotonic in each operand has its extremes at the corners.
fn corners(left: Interval, right: Interval, op: impl Fn(i128, i128) -> i128) -> Interval {
    let [a, b, c, d] = [
        op(left.low, right.low),
        op(left.low, right.high),
        op(left.high, right.low),
        op(left.high, right.high),
    ];
    Interval { low: a.min(b).min(c).min(d), high: a.max(b).max(c).max(d) }
}
