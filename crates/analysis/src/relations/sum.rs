//! Linear expressions over the integers, which do not wrap.

use std::ops::{Add, Mul, Sub};

use smallvec::{SmallVec, smallvec};

/// An unknown integer, by its index in a [`super::system::System`].
pub type Unknown = usize;

/// A constant plus multiples of unknowns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    /// In the order of the unknowns. No factor is zero.
    pub terms: SmallVec<[(Unknown, i64); 4]>,
    pub constant: i128,
    /// A number in it grew too large. Nothing is then known of it.
    pub has_overflowed: bool,
}

impl Sum {
    pub fn of(unknown: Unknown) -> Self {
        Self { terms: smallvec![(unknown, 1)], ..Self::default() }
    }

    pub fn overflowed() -> Self {
        Self { has_overflowed: true, ..Self::default() }
    }

    pub fn factor(&self, unknown: Unknown) -> i64 {
        self.terms.iter().find(|term| term.0 == unknown).map_or(0, |term| term.1)
    }

    /// `self * own + other * theirs`.
    pub fn combine(&self, own: i64, other: &Self, theirs: i64) -> Self {
        let exact = || {
            let mut terms = SmallVec::new();
            let (mut left, mut right) = (&self.terms[..], &other.terms[..]);
            while let Some(unknown) = left.first().into_iter().chain(right.first()).min() {
                let unknown = unknown.0;
                let take = |list: &mut &[(Unknown, i64)], scale: i64| match list.split_first() {
                    Some((&(first, factor), rest)) if first == unknown => {
                        *list = rest;
                        factor.checked_mul(scale)
                    }
                    _ => Some(0),
                };
                match take(&mut left, own)?.checked_add(take(&mut right, theirs)?)? {
                    0 => {}
                    i64::MIN => return None,
                    factor => terms.push((unknown, factor)),
                }
            }
            let constant =
                times(self.constant, own)?.checked_add(times(other.constant, theirs)?)?;
            let has_overflowed =
                self.has_overflowed || other.has_overflowed || constant == i128::MIN;
            Some(Self { terms, constant, has_overflowed })
        };
        exact().unwrap_or_else(Self::overflowed)
    }

    /// Its value, given the value of each unknown with its factor.
    pub fn evaluate(&self, value: impl Fn(Unknown, i64) -> i128) -> Option<i128> {
        let add = |total: i128, &(unknown, factor): &(Unknown, i64)| {
            total.checked_add(times(value(unknown, factor), factor)?)
        };
        self.terms.iter().try_fold(self.constant, add).filter(|_| !self.has_overflowed)
    }

    /// The same inequality `self >= 0`, with the smallest factors. Rounding the constant down is
    /// where integers give more than fractions would.
    pub fn tightened(mut self) -> Self {
        let divisor = self.terms.iter().fold(0, |so_far, term| gcd(so_far, term.1.abs()));
        if divisor > 1 {
            self.terms.iter_mut().for_each(|term| term.1 /= divisor);
            self.constant = self.constant.div_euclid(divisor.into());
        }
        self
    }
}

/// Most factors are 1 or -1, and a checked product of this width is slow.
fn times(value: i128, factor: i64) -> Option<i128> {
    match factor {
        1 => Some(value),
        -1 => value.checked_neg(),
        _ => value.checked_mul(factor.into()),
    }
}

/// Of numbers that are not negative.
pub fn gcd(mut one: i64, mut other: i64) -> i64 {
    while other > 1 {
        (one, other) = (other, one % other);
    }
    if other == 1 { 1 } else { one }
}

impl From<i128> for Sum {
    fn from(constant: i128) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<&Sum> for Sum {
    fn from(sum: &Sum) -> Self {
        sum.clone()
    }
}

impl<Other: Into<Sum>> Add<Other> for Sum {
    type Output = Sum;
    fn add(self, other: Other) -> Sum {
        self.combine(1, &other.into(), 1)
    }
}

impl<Other: Into<Sum>> Sub<Other> for Sum {
    type Output = Sum;
    fn sub(self, other: Other) -> Sum {
        self.combine(1, &other.into(), -1)
    }
}

impl Mul<i64> for Sum {
    type Output = Sum;
    fn mul(self, factor: i64) -> Sum {
        self.combine(factor, &Sum::default(), 0)
    }
}
