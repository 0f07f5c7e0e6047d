//! What is known of each bit of an integer of up to 64 bits.

use crate::Range;
use passes_ir::{BinaryOp, Sign};

/// The bits that are zero in every value, and those that are one. Above the type's width all are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    zeros: u64,
    ones: u64,
}

impl KnownBits {
    /// What holds before any value has arrived.
    pub const NEVER: Self = Self { zeros: !0, ones: !0 };

    /// Those of a range: the bits above the highest in which the ends differ.
    pub fn of_range(range: Range) -> Self {
        let interval = range.interval(Sign::Unsigned);
        let (low, high) = (interval.low as u64, interval.high as u64);
        let known = !u64::MAX.checked_shr((low ^ high).leading_zeros()).unwrap_or(0);
        Self { zeros: !low & known, ones: low & known }
    }

    /// What holds of a value of which either holds.
    pub fn join(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    /// How many of the lowest bits are known.
    fn known_run(self) -> u32 {
        (self.zeros | self.ones).trailing_ones()
    }

    fn of_lowest(count: u32, value: u64) -> Self {
        let known = low_mask(count);
        Self { zeros: !value & known, ones: value & known }
    }

    /// The value, if there is just one.
    pub fn as_constant(self) -> Option<u64> {
        (self.zeros ^ self.ones == !0).then_some(self.ones)
    }

    /// After a `sext` from so many bits. The result is to be [cut](Self::within) to its width.
    pub fn sign_extended(self, from: u32) -> Self {
        if self == Self::NEVER { self } else { Self { zeros: self.zeros & low_mask(from), ..self } }
    }

    /// Cut to the width of a range that the value is in, and with what that adds.
    pub fn within(self, range: Range) -> Self {
        if self == Self::NEVER {
            return self;
        }
        let (more, open, mask) =
            (Self::of_range(range), !(self.zeros | self.ones), low_mask(range.ends().0));
        Self {
            zeros: self.zeros | more.zeros & open | !mask,
            ones: (self.ones | more.ones & open) & mask,
        }
    }

    /// The bits of a result, which is to be [cut](Self::within) to its width. `None` if they are not followed
    /// through this operation.
    pub fn binary(self, op: BinaryOp, other: Self) -> Option<Self> {
        if self == Self::NEVER || other == Self::NEVER {
            return Some(Self::NEVER);
        }
        let run = self.known_run().min(other.known_run());
        let amount = (other.known_run() == 64 && other.ones < 64).then_some(other.ones as u32);
        Some(match op {
            BinaryOp::And => Self { zeros: self.zeros | other.zeros, ones: self.ones & other.ones },
            BinaryOp::Or => Self { zeros: self.zeros & other.zeros, ones: self.ones | other.ones },
            BinaryOp::Xor => {
                let known = (self.zeros | self.ones) & (other.zeros | other.ones);
                Self {
                    zeros: !(self.ones ^ other.ones) & known,
                    ones: (self.ones ^ other.ones) & known,
                }
            }
            BinaryOp::Add => Self::of_lowest(run, self.ones.wrapping_add(other.ones)),
            BinaryOp::Sub => Self::of_lowest(run, self.ones.wrapping_sub(other.ones)),
            BinaryOp::Mul => {
                Self::of_lowest(self.zeros.trailing_ones() + other.zeros.trailing_ones(), 0)
            }
            BinaryOp::ShiftLeft => Self {
                zeros: self.zeros << amount? | low_mask(amount?),
                ones: self.ones << amount?,
            },
            BinaryOp::ShiftRight(Sign::Unsigned) => {
                Self { zeros: self.zeros >> amount?, ones: self.ones >> amount? }
            }
            BinaryOp::Remainder(sign)
                if other.known_run() == 64 && other.ones.is_power_of_two() =>
            {
                let rest = Self {
                    zeros: self.zeros | !(other.ones - 1),
                    ones: self.ones & (other.ones - 1),
                };
                (sign == Sign::Unsigned || rest.zeros == !0).then_some(rest)?
            }
            _ => return None,
        })
    }
}

fn low_mask(count: u32) -> u64 {
    !u64::MAX.checked_shl(count).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BITS: u32 = 4;

    /// Each way to know some of the bits, with the values that it allows.
    fn all() -> Vec<(KnownBits, Vec<u64>)> {
        let pairs = (0..16).flat_map(|zeros| (0..16).map(move |ones| (zeros, ones)));
        let known = pairs
            .filter(|(zeros, ones)| zeros & ones == 0)
            .map(|(zeros, ones)| KnownBits { zeros: zeros | !15, ones });
        known.map(|it| (it, (0..16).filter(|&value| allows(it, value)).collect())).collect()
    }

    fn allows(known: KnownBits, value: u64) -> bool {
        value & known.zeros == 0 && !value & known.ones == 0
    }

    fn signed(value: u64) -> i64 {
        (value as i64) << 60 >> 60
    }

    #[test]
    fn each_result_has_the_bits_that_are_claimed() {
        type Run = fn(u64, u64) -> Option<u64>;
        let operations: [(BinaryOp, Run); 10] = [
            (BinaryOp::And, |a, b| Some(a & b)),
            (BinaryOp::Or, |a, b| Some(a | b)),
            (BinaryOp::Xor, |a, b| Some(a ^ b)),
            (BinaryOp::Add, |a, b| Some(a + b)),
            (BinaryOp::Sub, |a, b| Some(a.wrapping_sub(b))),
            (BinaryOp::Mul, |a, b| Some(a * b)),
            (BinaryOp::ShiftLeft, |a, b| (b < 4).then(|| a << b)),
            (BinaryOp::ShiftRight(Sign::Unsigned), |a, b| (b < 4).then(|| a >> b)),
            (BinaryOp::Remainder(Sign::Unsigned), |a, b| a.checked_rem(b)),
            (BinaryOp::Remainder(Sign::Signed), |a, b| {
                Some(signed(a).checked_rem(signed(b))? as u64)
            }),
        ];
        let all = all();
        for (op, run) in operations {
            for ((left, lefts), (right, rights)) in
                all.iter().flat_map(|left| all.iter().map(move |right| (left, right)))
            {
                let Some(known) = left.binary(op, *right).map(|it| it.within(Range::full(BITS)))
                else {
                    continue;
                };
                let mut results =
                    lefts.iter().flat_map(|&a| rights.iter().filter_map(move |&b| run(a, b)));
                assert!(results.all(|it| allows(known, it & 15)), "{left:?} {op:?} {right:?}");
            }
        }
    }

    #[test]
    fn ranges_and_extensions_keep_every_value() {
        for (first, last) in (0..16).flat_map(|first| (0..16).map(move |last| (first, last))) {
            let range = Range::from_to(BITS, first, last);
            assert!(
                (0..16)
                    .all(|it| !range.contains(it as i64) || allows(KnownBits::of_range(range), it))
            );
        }
        for (known, values) in all() {
            let wide = known.sign_extended(BITS).within(Range::full(8));
            assert!(values.iter().all(|&it| allows(wide, signed(it) as u64 & 255)));
        }
    }
}
