//! Guesses at when a condition flips or a remainder wraps around. They choose among plans that are
//! all right, so a bad one costs only speed.

use super::claim::Remainder;
use super::conditions::{Course, Timing};
use super::trips::{FEW, Trips};
use passes_kit::analysis::counters::Comparison;
use passes_kit::ir::{Expr, Predicate, Recurrence, ScalarEvolution, Sign};

pub struct Guesser<'a, 'e, 'f> {
    pub evolution: &'a ScalarEvolution<'e, 'f>,
    pub trips: &'a Trips<'e, 'f>,
}

impl<'e> Guesser<'_, 'e, '_> {
    pub fn timing(&self, before: Comparison<'e>, course: Course) -> Timing {
        let Comparison { counter, bound, predicate } = before;
        if let Some(rise) = self.near_start(bound, counter) {
            return Timing::Early(
                before.trips_until(rise) as u64 + u64::from(predicate == Predicate::NotEqual),
            );
        }
        if self.near_end(bound, counter).is_none() {
            return Timing::Unknown;
        }
        if course == Course::Once || predicate.sign() != Some(Sign::Unsigned) {
            return Timing::Late(0);
        }
        // An unsigned comparison flips at zero too.
        let start = self.evolution.constant(counter.start, Sign::Signed);
        match start.filter(|&start| counter.step > 0 && is_near(start, counter)) {
            Some(start) => Timing::Late(((-start).max(0) as u64).div_ceil(counter.step as u64)),
            None => Timing::Unknown,
        }
    }

    /// Whether the loop is too short for the remainder to wrap around more than once.
    pub fn wraps_once(&self, Remainder { counter, modulus, .. }: Remainder<'e>) -> bool {
        let stride = counter.step.abs();
        if let Some(modulus) = self.evolution.constant(modulus, Sign::Unsigned) {
            return self
                .trips
                .most
                .is_some_and(|most| i128::from(most - 1) * i128::from(stride) <= modulus);
        }
        let slack =
            self.trips.count.and_then(|count| self.constant(modulus, count.last_trip, -stride));
        slack.is_some_and(|slack| slack >= 0)
    }

    /// Whether its first lap is short.
    pub fn wraps_early(&self, Remainder { counter, modulus, .. }: Remainder<'e>) -> bool {
        counter.step > 0 && self.near_start(modulus, counter).is_some()
    }

    /// Whether its second lap is short.
    pub fn wraps_late(&self, Remainder { counter, modulus, .. }: Remainder<'e>) -> bool {
        counter.step > 0 && self.near_end(modulus, counter).is_some()
    }

    /// `bound` less the counter's first value, if that is a few steps.
    fn near_start(&self, bound: Expr<'e>, counter: Recurrence<'e>) -> Option<i128> {
        self.constant(bound, counter.start, -1).filter(|&rise| is_near(rise, counter))
    }

    /// `bound` less the counter's last value, if that is a few steps.
    fn near_end(&self, bound: Expr<'e>, counter: Recurrence<'e>) -> Option<i128> {
        let rise = self.evolution.add_scaled(bound, counter.start, -1);
        self.constant(rise, self.trips.count?.last_trip, -counter.step)
            .filter(|&rest| is_near(rest, counter))
    }

    /// `base + factor * scale`, if its low bits are constant. Those are all that is left of two
    /// values that were widened in different ways.
    fn constant(&self, base: Expr<'e>, factor: Expr<'e>, scale: i64) -> Option<i128> {
        let evolution = self.evolution;
        let bits = evolution.bits(base).min(evolution.bits(factor)).min(32);
        let [base, factor] =
            [base, factor].map(|expr| evolution.resize(expr, bits, Sign::Unsigned));
        evolution.constant(evolution.add_scaled(base, factor, scale), Sign::Signed)
    }
}

fn is_near(distance: i128, counter: Recurrence<'_>) -> bool {
    distance.abs() <= i128::from(FEW) * i128::from(counter.step.abs())
}
