//! The least and the greatest result of `and`, `or` and `xor`.

use smallvec::SmallVec;

use super::{Interval, Range};
use passes_ir::{BinaryOp, Sign};

/// Unsigned numbers from `low` to `high`, both included.
#[derive(Clone, Copy)]
struct Run {
    low: u64,
    high: u64,
}

impl Range {
    pub(super) fn bitwise(self, op: BinaryOp, other: Self) -> Self {
        let bits = self.bits;
        let pairs = self.runs().flat_map(|left| other.runs().map(move |right| (left, right)));
        let results = pairs.map(|(left, right)| {
            let Run { low, high } = match op {
                BinaryOp::And => left.and(right),
                BinaryOp::Or => left.or(right),
                _ => left.xor(right),
            };
            Self::from_to(bits, low, high)
        });
        let results: SmallVec<[_; 4]> = results.collect();
        // Several arcs may be joined round either side of the circle.
        let hull = |sign| {
            let intervals = results.iter().map(|result| result.interval(sign));
            let (lows, highs) = (intervals.clone().map(|it| it.low), intervals.map(|it| it.high));
            Some(Self::wrapping(bits, Interval { low: lows.min()?, high: highs.max()? }))
        };
        let joined = results.iter().copied().reduce(Self::union);
        let candidates = [hull(Sign::Unsigned), hull(Sign::Signed), joined].into_iter().flatten();
        candidates.min_by_key(|range| range.steps).expect("a range is never empty")
    }

    /// The values on either side of the point at which the arc passes through zero.
    fn runs(self) -> impl Iterator<Item = Run> {
        let (low, high) = (self.first, self.last());
        let runs = match low <= high {
            true => [Some(Run { low, high }), None],
            false => [Some(Run { low: 0, high }), Some(Run { low, high: self.mask() })],
        };
        runs.into_iter().flatten()
    }
}

impl Run {
    fn not(self) -> Self {
        Self { low: !self.high, high: !self.low }
    }

    fn and(self, other: Self) -> Self {
        self.not().or(other.not()).not()
    }

    fn or(self, other: Self) -> Self {
        Self { low: self.least_or(other), high: self.greatest_or(other) }
    }

    /// Each bit of the result comes from one side alone.
    fn xor(self, other: Self) -> Self {
        let (left, right) = (self.and(other.not()), other.and(self.not()));
        Self { low: left.low | right.low, high: left.greatest_or(right) }
    }

    /// The bits in which its numbers may differ.
    fn varying(self) -> u64 {
        u64::MAX.unbounded_shr((self.low ^ self.high).leading_zeros())
    }

    /// Where both ends have a bit, one of them can give it up for all the bits below.
    fn greatest_or(self, other: Self) -> u64 {
        let spare = self.high & other.high & (self.varying() | other.varying());
        self.high | other.high | u64::MAX.unbounded_shr(spare.leading_zeros())
    }

    /// Where one end has a bit anyway, the other can take it too, and drop all its bits below.
    fn least_or(self, other: Self) -> u64 {
        let raising = |one: Self, two: Self| {
            let free = !one.low & two.low & one.varying();
            one.low & !u64::MAX.unbounded_shr(free.leading_zeros()) | two.low
        };
        raising(self, other).min(raising(other, self))
    }
}
