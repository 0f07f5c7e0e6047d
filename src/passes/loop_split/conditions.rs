//! How, and about when, a comparison of a counter flips.
//!
//! A [`Course`], [`Timing::At`] and [`Timing::LastTrip`] are proved. The other timings are guesses,
//! which choose among plans that are all right.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use super::body::Body;
use super::claim::{Comparison, Remainder};
use super::trips::{Exit, FEW, Trips};
use crate::llvm::{Evolution, Expr, Predicate, Recurrence, Sign, Value};

/// A comparison and its opposite.
#[derive(Clone, Copy)]
pub struct Condition<'e> {
    /// Of the two, the one that holds until the counter comes to the bound.
    pub before: Comparison<'e>,
    pub course: Course,
    pub timing: Timing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Course {
    /// It flips at most once, at the bound.
    Once,
    /// The counter enters [`Condition::window`] at most once, and leaves it at most once.
    Window,
    /// The counter may wrap around any number of times.
    Unproved,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// The first trip in which `before` is false.
    At(u64),
    /// An equality that holds in the last trip alone.
    LastTrip,
    /// It has flipped after so many trips, which are few.
    Early(u64),
    /// `before` holds, except in the last few trips and so many at the start.
    Late(u64),
    Unknown,
}

impl<'e> Condition<'e> {
    pub fn is_equality(&self) -> bool {
        self.before.predicate == Predicate::NotEqual
    }

    /// Of the two, the one that holds of the bound alone, or of what lies below it.
    pub fn window(&self) -> Comparison<'e> {
        if self.is_equality() || self.before.counter.step < 0 {
            self.before.opposite()
        } else {
            self.before
        }
    }

    /// The trips whose outcome is known to differ from that of the one before.
    pub fn flips(&self) -> Range<u64> {
        match self.timing {
            Timing::At(trip) => trip..trip + 1 + u64::from(self.is_equality()),
            _ => 0..0,
        }
    }

    /// What is known to hold in all of these trips.
    pub fn throughout(&self, trips: &Range<u64>) -> Option<Comparison<'e>> {
        let Timing::At(flip) = self.timing else { return None };
        if self.flips().any(|trip| trips.start < trip && trip < trips.end) {
            return None;
        }
        let has_flipped =
            if self.is_equality() { trips.start == flip } else { trips.start >= flip };
        Some(if has_flipped { self.before.opposite() } else { self.before })
    }

    /// For one that flips near an end of the loop, what is likely to hold in between.
    pub fn steady(&self) -> Option<Comparison<'e>> {
        match self.timing {
            Timing::Early(_) if !self.is_equality() => Some(self.before.opposite()),
            Timing::Early(_) | Timing::Late(_) | Timing::LastTrip => Some(self.before),
            Timing::At(_) | Timing::Unknown => None,
        }
    }

    /// The few trips at the start of the loop that it takes to settle.
    pub fn lead(&self) -> u64 {
        match self.timing {
            Timing::At(_) => self.flips().last().filter(|&trip| trip <= FEW).unwrap_or(0),
            Timing::Early(trips) | Timing::Late(trips) => trips,
            Timing::LastTrip | Timing::Unknown => 0,
        }
    }
}

/// The conditions of one loop, each worked out when it is first met.
pub struct Conditions<'a, 'e, 'f> {
    pub evolution: &'a Evolution<'e, 'f>,
    pub body: &'a Body<'f>,
    pub trips: &'a Trips<'e, 'f>,
    known: FxHashMap<(Predicate, [Value<'f>; 2]), Option<(Comparison<'e>, Condition<'e>)>>,
}

impl<'a, 'e, 'f> Conditions<'a, 'e, 'f> {
    pub fn new(
        evolution: &'a Evolution<'e, 'f>,
        body: &'a Body<'f>,
        trips: &'a Trips<'e, 'f>,
    ) -> Self {
        Self { evolution, body, trips, known: FxHashMap::default() }
    }

    /// A comparison of two values, if it is one of a counter, with its condition.
    pub fn learn(
        &mut self,
        predicate: Predicate,
        operands: [Value<'f>; 2],
    ) -> Option<(Comparison<'e>, Condition<'e>)> {
        if let Some(&known) = self.known.get(&(predicate, operands)) {
            return known;
        }
        let comparison = Comparison::read(self.evolution, self.body.header, predicate, operands);
        let learnt = comparison.map(|comparison| (comparison, self.condition(comparison)));
        self.known.insert((predicate, operands), learnt);
        learnt
    }

    /// Whether the loop seems too short for the remainder to wrap around more than once.
    pub fn seems_to_wrap_once(&self, Remainder { counter, modulus, .. }: Remainder<'e>) -> bool {
        let stride = counter.step.unsigned_abs();
        if let Some(modulus) = self.evolution.constant(modulus, Sign::Unsigned) {
            return self
                .trips
                .most
                .is_some_and(|most| i128::from(most - 1) * i128::from(stride) <= modulus);
        }
        let slack = |last_trip| self.guess_constant(modulus, last_trip, -(stride as i64));
        self.trips.count.and_then(|count| slack(count.last_trip)).is_some_and(|slack| slack >= 0)
    }

    /// Whether the remainder seems to wrap around in the first few trips, and whether in the last.
    pub fn seems_to_wrap_at_ends(
        &self,
        Remainder { counter, modulus, .. }: Remainder<'e>,
    ) -> [bool; 2] {
        let is_near = |distance: Option<i128>| {
            counter.step > 0 && distance.is_some_and(|distance| near(counter).contains(&distance))
        };
        let way = self.evolution.add_scaled(modulus, counter.start, -1);
        [
            is_near(self.guess_constant(modulus, counter.start, -1)),
            is_near(self.left_over(way, counter)),
        ]
    }

    fn condition(&self, comparison: Comparison<'e>) -> Condition<'e> {
        let before = if comparison.ends_at_bound() { comparison } else { comparison.opposite() };
        let course = self.course(before);
        let timing =
            self.proved_timing(before, course).unwrap_or_else(|| self.guess_timing(before, course));
        Condition { before, course, timing }
    }

    fn course(&self, Comparison { counter, predicate, bound }: Comparison<'e>) -> Course {
        let bound_is_non_negative =
            || self.evolution.is_non_negative(self.evolution.on_entry(bound, self.body.header));
        match predicate.sign() {
            None if self.stays_within_one_lap(counter) => Course::Window,
            Some(sign) if self.never_wraps(counter, sign) => Course::Once,
            // `0 <= i && i < n`, as one unsigned comparison.
            Some(Sign::Unsigned)
                if self.never_wraps(counter, Sign::Signed) && bound_is_non_negative() =>
            {
                Course::Window
            }
            _ => Course::Unproved,
        }
    }

    /// It does not if, with more bits, it still takes the same steps.
    fn never_wraps(&self, counter: Recurrence<'e>, sign: Sign) -> bool {
        let wide = self.evolution.resize(counter.expr, 2 * self.evolution.bits(counter.expr), sign);
        self.evolution
            .recurrence(wide, self.body.header)
            .is_some_and(|wide| wide.step == counter.step)
    }

    fn stays_within_one_lap(&self, counter: Recurrence<'e>) -> bool {
        counter.stays_within_one_lap
            || self.fit_one_lap(self.trips.most, counter)
            || [Sign::Signed, Sign::Unsigned]
                .into_iter()
                .any(|sign| self.never_wraps(counter, sign))
    }

    fn fit_one_lap(&self, trips: Option<u64>, counter: Recurrence<'e>) -> bool {
        let travel = |trips| u128::from(trips) * u128::from(counter.step.unsigned_abs());
        trips.is_some_and(|trips| travel(trips) <= 1 << self.evolution.bits(counter.expr))
    }

    fn proved_timing(&self, before: Comparison<'e>, course: Course) -> Option<Timing> {
        let (evolution, Comparison { counter, bound, .. }) = (self.evolution, before);
        let stride = i128::from(counter.step.abs());
        let flip = match (course, before.predicate.sign()) {
            (Course::Once, Some(sign)) => {
                let rise =
                    evolution.constant(bound, sign)? - evolution.constant(counter.start, sign)?;
                trips_to_cover(rise * i128::from(counter.step.signum()), before)
            }
            (Course::Window, None) => {
                let [low, high] =
                    if counter.step > 0 { [counter.start, bound] } else { [bound, counter.start] };
                match evolution.constant(evolution.add_scaled(high, low, -1), Sign::Unsigned) {
                    Some(distance) => (distance % stride == 0).then_some(distance / stride)?,
                    None => return self.meets_in_last_trip(before).then_some(Timing::LastTrip),
                }
            }
            _ => return None,
        };
        (flip < 1 << 62).then_some(Timing::At(flip as u64))
    }

    fn meets_in_last_trip(&self, Comparison { counter, bound, .. }: Comparison<'e>) -> bool {
        let evolution = self.evolution;
        self.trips.count.filter(|count| count.exit == Exit::Latch).is_some_and(|count| {
            let last_trip =
                evolution.resize(count.last_trip, evolution.bits(bound), Sign::Unsigned);
            let miss = evolution.add_scaled(
                evolution.add_scaled(counter.start, last_trip, counter.step),
                bound,
                -1,
            );
            evolution.constant(evolution.on_entry(miss, self.body.header), Sign::Signed) == Some(0)
                // With another exit, the counter is known to keep within a lap only until that.
                && self.fit_one_lap(count.most, counter)
        })
    }

    fn guess_timing(&self, before: Comparison<'e>, course: Course) -> Timing {
        let Comparison { counter, bound, predicate } = before;
        let near = near(counter);
        let way = self.evolution.add_scaled(bound, counter.start, -1);
        if let Some(rise) =
            self.guess_constant(bound, counter.start, -1).filter(|rise| near.contains(rise))
        {
            let trips = trips_to_cover(rise * i128::from(counter.step.signum()), before);
            return Timing::Early(trips as u64 + u64::from(predicate == Predicate::NotEqual));
        }
        if !self.left_over(way, counter).is_some_and(|left_over| near.contains(&left_over)) {
            return Timing::Unknown;
        }
        if course == Course::Once || predicate.sign() != Some(Sign::Unsigned) {
            return Timing::Late(0);
        }
        // An unsigned comparison flips at zero too.
        let start = self.evolution.constant(counter.start, Sign::Signed);
        match start.filter(|start| counter.step > 0 && near.contains(start)) {
            Some(start) => Timing::Late(((-start).max(0) as u64).div_ceil(counter.step as u64)),
            None => Timing::Unknown,
        }
    }

    /// How much of `way` the counter seems not to have gone in the last trip.
    fn left_over(&self, way: Expr<'e>, counter: Recurrence<'e>) -> Option<i128> {
        self.guess_constant(way, self.trips.count?.last_trip, -counter.step)
    }

    /// `base + factor * scale`, if its low bits are constant. Those are all that is left of two
    /// values that were widened in different ways.
    fn guess_constant(&self, base: Expr<'e>, factor: Expr<'e>, scale: i64) -> Option<i128> {
        let evolution = self.evolution;
        let bits = evolution.bits(base).min(evolution.bits(factor)).min(32);
        let [base, factor] =
            [base, factor].map(|expr| evolution.resize(expr, bits, Sign::Unsigned));
        evolution.constant(evolution.add_scaled(base, factor, scale), Sign::Signed)
    }
}

/// The distances that the counter covers in a few trips, either way.
fn near(counter: Recurrence<'_>) -> RangeInclusive<i128> {
    let most = i128::from(FEW) * i128::from(counter.step.abs());
    -most..=most
}

/// For how many trips `before` holds if the bound lies so far ahead.
fn trips_to_cover(distance: i128, before: Comparison<'_>) -> i128 {
    let stride = i128::from(before.counter.step.abs());
    ((distance + i128::from(before.is_inclusive())).max(0) + stride - 1) / stride
}
