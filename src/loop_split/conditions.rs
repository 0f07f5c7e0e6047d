//! How a comparison of a counter flips. All that is worked out here is proved.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::claim::Remainder;
use super::guesses::Guesser;
use super::trips::{Exit, FEW, Trips};
use passes_kit::analysis::counters::{self, Comparison};
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Predicate, Recurrence, ScalarEvolution, Sign, Value};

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
    /// A guess: it has flipped after so many trips, which are few.
    Early(u64),
    /// A guess: `before` holds, except in the last few trips and so many at the start.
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
            self.before.inverse()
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
        Some(if has_flipped { self.before.inverse() } else { self.before })
    }

    /// For one that flips near an end of the loop, what is likely to hold in between.
    pub fn steady(&self) -> Option<Comparison<'e>> {
        match self.timing {
            Timing::Early(_) if !self.is_equality() => Some(self.before.inverse()),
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

/// A comparison as a site makes it, and the condition of which it is one side.
#[derive(Clone, Copy)]
pub struct Reading<'e> {
    pub asked: Comparison<'e>,
    pub condition: Condition<'e>,
}

/// The conditions of one loop, each worked out when it is first met.
pub struct Conditions<'a, 'e, 'f> {
    pub evolution: &'a ScalarEvolution<'e, 'f>,
    pub body: &'a Body<'f>,
    pub trips: &'a Trips<'e, 'f>,
    known: FxHashMap<(Predicate, [Value<'f>; 2]), Option<Reading<'e>>>,
    remainders: FxHashMap<(Option<Sign>, [Value<'f>; 2]), Option<Remainder<'e>>>,
}

impl<'a, 'e, 'f> Conditions<'a, 'e, 'f> {
    pub fn new(
        evolution: &'a ScalarEvolution<'e, 'f>,
        body: &'a Body<'f>,
        trips: &'a Trips<'e, 'f>,
    ) -> Self {
        Self {
            evolution,
            body,
            trips,
            known: FxHashMap::default(),
            remainders: FxHashMap::default(),
        }
    }

    /// A comparison of two values, if it is one of a counter.
    pub fn learn(&mut self, predicate: Predicate, operands: [Value<'f>; 2]) -> Option<Reading<'e>> {
        if let Some(&known) = self.known.get(&(predicate, operands)) {
            return known;
        }
        let comparison = Comparison::read(self.evolution, self.body.header, predicate, operands);
        let learnt = comparison.map(|asked| Reading { asked, condition: self.condition(asked) });
        self.known.insert((predicate, operands), learnt);
        learnt
    }

    /// A remainder of two values, if it is one of a counter. Without a sign it is their `and`.
    pub fn learn_remainder(
        &mut self,
        sign: Option<Sign>,
        operands: [Value<'f>; 2],
    ) -> Option<Remainder<'e>> {
        let (evolution, header) = (self.evolution, self.body.header);
        *self.remainders.entry((sign, operands)).or_insert_with(|| match sign {
            Some(sign) => Remainder::read(evolution, header, sign, operands),
            None => Remainder::read_mask(evolution, header, operands),
        })
    }

    pub fn guesser(&self) -> Guesser<'a, 'e, 'f> {
        Guesser { evolution: self.evolution, trips: self.trips }
    }

    fn condition(&self, comparison: Comparison<'e>) -> Condition<'e> {
        let before = if comparison.ends_at_bound() { comparison } else { comparison.inverse() };
        let course = self.course(before);
        let timing = self
            .proved_timing(before, course)
            .unwrap_or_else(|| self.guesser().timing(before, course));
        Condition { before, course, timing }
    }

    fn course(&self, Comparison { counter, predicate, bound }: Comparison<'e>) -> Course {
        let bound_is_non_negative = || {
            self.evolution.is_non_negative(self.evolution.with_loop_guards(bound, self.body.header))
        };
        match predicate.sign() {
            None if self.no_self_wrap(counter) => Course::Window,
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

    fn never_wraps(&self, counter: Recurrence<'e>, sign: Sign) -> bool {
        counters::never_wraps(self.evolution, self.body.header, counter, sign)
    }

    fn no_self_wrap(&self, counter: Recurrence<'e>) -> bool {
        counter.no_self_wrap
            || self.cannot_repeat(counter)
            || [Sign::Signed, Sign::Unsigned]
                .into_iter()
                .any(|sign| self.never_wraps(counter, sign))
    }

    /// Whether the main exit leaves it too few trips to come round.
    fn cannot_repeat(&self, counter: Recurrence<'e>) -> bool {
        let travel = |trips| u128::from(trips) * u128::from(counter.step.unsigned_abs());
        self.trips.most.is_some_and(|trips| travel(trips) <= 1 << self.evolution.bits(counter.expr))
    }

    fn proved_timing(&self, before: Comparison<'e>, course: Course) -> Option<Timing> {
        let (evolution, Comparison { counter, bound, .. }) = (self.evolution, before);
        let stride = i128::from(counter.step.abs());
        let flip = match (course, before.predicate.sign()) {
            (Course::Once, Some(sign)) => {
                let rise =
                    evolution.constant(bound, sign)? - evolution.constant(counter.start, sign)?;
                before.trips_until(rise)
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
        self.trips.count.filter(|count| count.exit == Exit::Latch && count.correction.is_none()).is_some_and(|count| {
            let last_trip =
                evolution.resize(count.last_trip, evolution.bits(bound), Sign::Unsigned);
            let miss = evolution.add_scaled(
                evolution.add_scaled(counter.start, last_trip, counter.step),
                bound,
                -1,
            );
            evolution.constant(evolution.with_loop_guards(miss, self.body.header), Sign::Signed) == Some(0)
                // With another exit, `no_self_wrap` holds only until that one is taken.
                && self.cannot_repeat(counter)
        })
    }
}
