//! Ranges of integers of up to 64 bits.
//!
//! An integer has no sign of its own, so a range is an arc on the circle of its type's values. One
//! arc can be `-3..=3`, `100..=200`, or everything but 7. An operation that has a sign reads the
//! arc as an [`Interval`] of ordinary numbers, works on that, and wraps the result round again.
//!
//! A range is never empty. Where no value is possible, the answer is `None`.

mod arithmetic;
mod bitwise;
#[cfg(test)]
mod tests;

use std::fmt;

use passes_ir::{Predicate, Sign, Type};

/// A set of consecutive integers of up to 64 bits, which may wrap around, like LLVM's
/// `ConstantRange`.
///
/// An integer has no sign of its own, so a range is an arc on the circle of its type's values. One
/// arc can be `-3..=3`, `100..=200`, or everything but 7. The result of an operation holds every
/// value that it can give, and perhaps more.
///
/// A range is never empty: where no value is possible, the answer is `None`. Two ranges in one
/// operation must have the same width, which is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    bits: u32,
    first: u64,
    /// How many values follow the first.
    steps: u64,
}

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The least number.
    pub low: i128,
    /// The greatest number.
    pub high: i128,
}

impl Interval {
    /// All the numbers that an integer of so many bits holds, read with a sign. `bits` must be from
    /// 1 to 126.
    fn of_type(bits: u32, sign: Sign) -> Self {
        let low = if sign == Sign::Signed { -(1 << (bits - 1)) } else { 0 };
        Self { low, high: low + (1 << bits) - 1 }
    }

    /// The numbers that are in both. `None` if there are none.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }
}

impl Range {
    /// The width of the widest integer that has ranges.
    pub const MAX_BITS: u32 = 64;

    /// The width of an integer, or of a vector's lanes, if ranges cover it.
    pub fn bits_of(ty: Type<'_>) -> Option<u32> {
        ty.int_bits().filter(|&bits| bits <= Self::MAX_BITS)
    }

    /// Every value of an integer of so many bits.
    ///
    /// # Panics
    /// Unless `bits` is from 1 to [`Self::MAX_BITS`]. So does every method that makes a range of a
    /// given width.
    pub fn full(bits: u32) -> Self {
        assert!((1..=Self::MAX_BITS).contains(&bits), "there is no range of {bits} bits");
        Self { bits, first: 0, steps: u64::MAX >> (64 - bits) }
    }

    /// The range of one value, which is `value` truncated to so many bits.
    pub fn single(bits: u32, value: i64) -> Self {
        Self::arc(bits, value as u64, 0)
    }

    /// The values from `first` upwards to `last`, both included. If `last` is below `first`, the
    /// range wraps around through zero.
    pub fn from_to(bits: u32, first: u64, last: u64) -> Self {
        Self::arc(bits, first, (last.wrapping_sub(first) & Self::full(bits).steps).into())
    }

    fn arc(bits: u32, first: u64, steps: u128) -> Self {
        let full = Self::full(bits);
        if steps >= full.steps.into() {
            full
        } else {
            Self { bits, first: first & full.steps, steps: steps as u64 }
        }
    }

    /// The low bits of these numbers. A bound that has saturated stands for any larger one.
    fn wrapping(bits: u32, numbers: Interval) -> Self {
        let steps =
            if numbers.high == i128::MAX { u128::MAX } else { numbers.high.abs_diff(numbers.low) };
        Self::arc(bits, numbers.low as u64, steps)
    }

    /// Those of the numbers that the type holds.
    fn fitting(bits: u32, sign: Sign, numbers: Interval) -> Option<Self> {
        Some(Self::wrapping(bits, numbers.intersect(Interval::of_type(bits, sign))?))
    }

    /// The width, the first value and the last, as [`Self::from_to`] takes them.
    pub fn ends(self) -> (u32, u64, u64) {
        (self.bits, self.first, self.last())
    }

    /// How many values it holds, from 1 to 2⁶⁴.
    pub fn count(self) -> u128 {
        u128::from(self.steps) + 1
    }

    /// Whether it holds every value of its width, and so says nothing.
    pub fn is_full(self) -> bool {
        self.steps == self.mask()
    }

    /// The value, read as signed, if there is only one.
    pub fn as_single(self) -> Option<i64> {
        (self.steps == 0).then(|| self.interval(Sign::Signed).low as i64)
    }

    /// Whether every value is at least zero, read as signed.
    pub fn is_non_negative(self) -> bool {
        self.interval(Sign::Signed).low >= 0
    }

    /// The least interval that holds the values, read with a sign.
    pub fn interval(self, sign: Sign) -> Interval {
        let all = Interval::of_type(self.bits, sign);
        let low = all.low + i128::from(self.distance(all.low as u64, self.first));
        let high = low + i128::from(self.steps);
        if high > all.high { all } else { Interval { low, high } }
    }

    /// Whether it holds `value`, truncated to the range's width.
    pub fn contains(self, value: i64) -> bool {
        self.distance(self.first, value as u64) <= self.steps
    }

    /// The shortest arc that holds both.
    pub fn union(self, other: Self) -> Self {
        let from = |one: Self, two: Self| {
            let reach = u128::from(one.distance(one.first, two.first)) + u128::from(two.steps);
            Self::arc(one.bits, one.first, reach.max(one.steps.into()))
        };
        let (this_way, that_way) = (from(self, other), from(other, self));
        std::cmp::min_by_key(this_way, that_way, |arc| (arc.steps, arc.first))
    }

    /// The shortest arc that holds what both do. `None` if they share no value. If they overlap at
    /// both their ends, it also holds values that only one of them has.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let from = |inner: Self, outer: Self| {
            let room = outer.steps.checked_sub(outer.distance(outer.first, inner.first))?;
            Some(Self { steps: inner.steps.min(room), ..inner })
        };
        match (from(self, other), from(other, self)) {
            (Some(one), Some(two)) => Some(one.union(two)),
            (one, two) => one.or(two),
        }
    }

    /// The values `x` for which `x predicate y` holds for some `y` of this range. `None` if there
    /// are none.
    fn satisfying(self, predicate: Predicate) -> Option<Self> {
        let between = |sign, low, high| Self::fitting(self.bits, sign, Interval { low, high });
        match predicate {
            Predicate::Equal => Some(self),
            Predicate::NotEqual if self.steps > 0 => Some(Self::full(self.bits)),
            Predicate::NotEqual => Some(Self::from_to(
                self.bits,
                self.first.wrapping_add(1),
                self.first.wrapping_sub(1),
            )),
            Predicate::Less(sign) => between(sign, i128::MIN, self.interval(sign).high - 1),
            Predicate::AtMost(sign) => between(sign, i128::MIN, self.interval(sign).high),
            Predicate::Greater(sign) => between(sign, self.interval(sign).low + 1, i128::MAX),
            Predicate::AtLeast(sign) => between(sign, self.interval(sign).low, i128::MAX),
        }
    }

    /// This range, narrowed to the values `x` for which `x predicate y` holds for some `y` of
    /// `other`. `None` if there are none.
    pub fn narrowed(self, predicate: Predicate, other: Self) -> Option<Self> {
        self.intersect(other.satisfying(predicate)?)
    }

    /// The outcome of a comparison, if all values agree on it.
    pub fn compare(self, predicate: Predicate, other: Self) -> Option<bool> {
        let may_hold = self.narrowed(predicate, other).is_some();
        let may_fail = self.narrowed(predicate.inverse(), other).is_some();
        (may_hold != may_fail).then_some(may_hold)
    }

    /// Widening, by which a solver reaches a fixed point: moves each end that differs from that of
    /// `before` outwards to the nearest threshold. The ends of the signed and the unsigned values
    /// always count as thresholds, so repeated widening soon fills the type.
    pub fn widened(self, before: Self, thresholds: &[i64]) -> Self {
        let sign_bit = 1u64 << (self.bits - 1);
        let stops = |limits: [u64; 2]| thresholds.iter().map(|&stop| stop as u64).chain(limits);
        let down = stops([0, sign_bit]).map(|stop| self.distance(stop, self.first)).min();
        let up = stops([u64::MAX, sign_bit - 1]).map(|stop| self.distance(self.last(), stop)).min();
        let down = down.filter(|_| self.first != before.first).unwrap_or(0);
        let up = up.filter(|_| self.last() != before.last()).unwrap_or(0);
        let steps = [down, self.steps, up].into_iter().map(u128::from).sum();
        Self::arc(self.bits, self.first.wrapping_sub(down), steps)
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    fn last(self) -> u64 {
        self.first.wrapping_add(self.steps) & self.mask()
    }

    /// How many steps upwards lead from one value to the other.
    fn distance(self, from: u64, to: u64) -> u64 {
        to.wrapping_sub(from) & self.mask()
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_exact = |numbers: &Interval| numbers.high - numbers.low == self.steps.into();
        match [Sign::Unsigned, Sign::Signed]
            .map(|sign| self.interval(sign))
            .into_iter()
            .find(is_exact)
        {
            Some(Interval { low, high }) if low == high => write!(out, "{low}"),
            Some(Interval { low, high }) => write!(out, "{low}..={high}"),
            None => {
                write!(out, "not {}", Self::from_to(self.bits, self.last() + 1, self.first - 1))
            }
        }
    }
}
