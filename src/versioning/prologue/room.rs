//! Tests that a moving value stays within bounds in all trips.
//!
//! A value has *room* in each direction: how far it may move from its first value before it wraps
//! around or gets to its bound. Each step uses up its share of that, for all the trips of its loop.
//! Room is unsigned, and a share is taken from it only after a test that it fits.

use rustc_hash::FxHashMap;

use self::Direction::{Down, Up};
use super::Prologue;
use crate::versioning::nest::exits::CountedExit;
use crate::versioning::nest::predicate::{CounterTest, LoopPredicate};
use crate::versioning::nest::recurrence::{NoWrap, Step};
use passes_kit::analysis::arithmetic::type_range;
use passes_kit::ir::Sign::{Signed, Unsigned};
use passes_kit::ir::{BinaryOp, Block, Predicate, Sign, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

impl Direction {
    fn of(factor: i64) -> Self {
        assert!(factor != 0, "a step moves");
        if factor > 0 { Up } else { Down }
    }
}

/// Adds such tests to a prologue.
pub struct RoomTests<'a, 'f> {
    pub prologue: Prologue<'a, 'f>,
    /// The type of trips and of room.
    wide: Type<'f>,
    /// For each count, by its part's condition, the number of the trip in which it ends its loop.
    last_trips: FxHashMap<Value<'f>, Value<'f>>,
    tested_no_wraps: Vec<(NoWrap<'f>, Vec<Block<'f>>)>,
    /// The last trip that the fast copy of a loop without a count may make.
    pub limit: Option<Value<'f>>,
}

impl<'a, 'f> RoomTests<'a, 'f> {
    pub fn new(prologue: Prologue<'a, 'f>) -> Self {
        let (wide, (last_trips, tested_no_wraps, limit)) =
            (prologue.f.layout.int(64), Default::default());
        Self { prologue, wide, last_trips, tested_no_wraps, limit }
    }

    /// `exits_before` are those that each trip passes before it comes to the condition.
    pub fn require_in_all_trips(
        &mut self,
        hoisted: &LoopPredicate<'f>,
        exits_before: &[Block<'f>],
    ) {
        self.require_no_wraps(&hoisted.no_wraps, exits_before);
        if let Some(test) = &hoisted.test {
            self.require_room(&test.steps, exits_before, |tests, direction| {
                tests.room(test, direction)
            });
        }
    }

    pub fn require_no_wraps(&mut self, no_wraps: &[NoWrap<'f>], exits_before: &[Block<'f>]) {
        for no_wrap in no_wraps {
            let key = (no_wrap.clone(), exits_before.to_vec());
            if !self.tested_no_wraps.contains(&key) {
                self.tested_no_wraps.push(key);
                self.require_room(&no_wrap.steps, exits_before, |tests, direction| {
                    tests.room_in_type(no_wrap.value, no_wrap.sign, direction)
                });
            }
        }
    }

    /// `room` computes how far the value may move in a direction.
    pub fn require_room(
        &mut self,
        steps: &[Step<'f>],
        exits_before: &[Block<'f>],
        room: impl Fn(&mut Self, Direction) -> Value<'f>,
    ) {
        let nest = self.prologue.nest;
        for direction in [Up, Down] {
            let mut steps: Vec<_> =
                steps.iter().filter(|step| Direction::of(step.factor) == direction).collect();
            // A loop without a count gets what the others leave.
            steps.sort_by_key(|step| nest.counts(step.header).is_empty());
            let Some((last, others)) = steps.split_last() else { continue };
            let mut left = room(self, direction);
            for step in others {
                let used = self
                    .require_step(left, step, exits_before)
                    .expect("one loop at most has no count");
                let b = self.prologue.builder();
                left = b.sub(left, b.mul(used, self.wide.constant(step.factor.abs())));
            }
            self.require_step(left, last, exits_before);
        }
    }

    /// Tests that there is room for a step in all trips, and returns how many times its factor that takes.
    /// For a loop without a count it lowers [`Self::limit`] instead, and returns `None`.
    fn require_step(
        &mut self,
        room: Value<'f>,
        step: &Step<'f>,
        exits_before: &[Block<'f>],
    ) -> Option<Value<'f>> {
        let wide = self.wide;
        let fitting = self.divide(room, step.factor.abs());
        let Some(trips) = self.last_trip(step.header, exits_before) else {
            let b = self.prologue.builder();
            self.limit = Some(
                self.limit.map_or(fitting, |it| b.binary(BinaryOp::Min(Unsigned), it, fitting)),
            );
            return None;
        };
        let scale = step.scale.map(|scale| self.scale(scale, 0));
        let b = self.prologue.builder();
        let double = |value| b.resize(value, b.layout.int(128), Unsigned);
        let (needed, fitting) = match scale {
            Some(scale) => (b.mul(double(trips), double(scale)), double(fitting)),
            None => (trips, fitting),
        };
        let (fits, needed) = (
            b.compare(Predicate::AtMost(Unsigned), needed, fitting),
            b.resize(needed, wide, Unsigned),
        );
        self.prologue.require(fits);
        Some(needed)
    }

    /// The last trip of a loop that gets past these exits, or zero if none does.
    pub fn last_trip(
        &mut self,
        header: Block<'f>,
        exits_before: &[Block<'f>],
    ) -> Option<Value<'f>> {
        let mut least = None;
        for count in self.prologue.nest.counts(header) {
            let (trip, one) = (self.count(count), self.wide.constant(1));
            let b = self.prologue.builder();
            let trip = match exits_before.contains(&count.exiting) {
                true => b.binary(BinaryOp::SaturatingSub(Unsigned), trip, one),
                false => trip,
            };
            least =
                Some(least.map_or(trip, |other| b.binary(BinaryOp::Min(Unsigned), other, trip)));
        }
        least
    }

    fn count(&mut self, count: &CountedExit<'f>) -> Value<'f> {
        let (test, condition) = (count.test(), count.stays.part.condition);
        if let Some(&known) = self.last_trips.get(&condition) {
            return known;
        }
        let trip = match test.predicate.sign() {
            Some(sign) => self.trips_to_pass(test, sign),
            None => self.trips_to_meet(test),
        };
        self.last_trips.insert(condition, trip);
        self.require_no_wraps(&count.stays.no_wraps, &[]);
        trip
    }

    fn trips_to_meet(&mut self, test: &CounterTest<'f>) -> Value<'f> {
        let (factor, wide) = (test.steps[0].factor, self.wide);
        let [counter, bound] = [test.counter, test.bound].map(|it| self.prologue.first_number(it));
        let b = self.prologue.builder();
        let distance = b.resize(
            if factor > 0 { b.sub(bound, counter) } else { b.sub(counter, bound) },
            wide,
            Unsigned,
        );
        let trips = self.divide(distance, factor.abs());
        let b = self.prologue.builder();
        let meets =
            b.compare(Predicate::Equal, b.mul(trips, wide.constant(factor.abs())), distance);
        self.prologue.require(meets);
        trips
    }

    fn trips_to_pass(&mut self, test: &CounterTest<'f>, sign: Sign) -> Value<'f> {
        let ([step], wide) =
            (<[_; 1]>::try_from(&test.steps[..]).expect("it is a count"), self.wide);
        let stride =
            step.scale.map_or(wide.constant(step.factor.abs()), |scale| self.scale(scale, 1));
        // The step that passes the bound must not wrap around.
        let is_strict = matches!(test.predicate, Predicate::Less(_) | Predicate::Greater(_));
        let beyond = self.room_in_type(test.bound, sign, Direction::of(step.factor));
        let b = self.prologue.builder();
        let fits = b.compare(
            Predicate::AtMost(Unsigned),
            b.sub(stride, wide.constant(is_strict.into())),
            beyond,
        );
        self.prologue.require(fits);

        let room = self.room(test, Direction::of(step.factor));
        let [counter, bound] = [test.counter, test.bound].map(|it| self.prologue.first_number(it));
        let b = self.prologue.builder();
        let trips = b.add(b.binary(BinaryOp::Divide(Unsigned), room, stride), wide.constant(1));
        b.select(b.compare(test.predicate, counter, bound), [trips, wide.zero()], None)
    }

    /// The result means nothing unless the comparison holds in the first trip.
    fn room(&mut self, test: &CounterTest<'f>, direction: Direction) -> Value<'f> {
        let margin = match (test.predicate, direction) {
            (Predicate::Less(_), Up) | (Predicate::Greater(_), Down) | (Predicate::NotEqual, _) => {
                1
            }
            (Predicate::AtMost(_), Up) | (Predicate::AtLeast(_), Down) => 0,
            (away, _) => {
                return self.room_in_type(
                    test.counter,
                    away.sign().expect("it is no equality"),
                    direction,
                );
            }
        };
        let [counter, bound] = [test.counter, test.bound].map(|it| self.prologue.first_number(it));
        let b = self.prologue.builder();
        let distance = if direction == Up { b.sub(bound, counter) } else { b.sub(counter, bound) };
        b.resize(b.sub(distance, counter.ty().constant(margin)), self.wide, Unsigned)
    }

    fn room_in_type(&mut self, value: Value<'f>, sign: Sign, direction: Direction) -> Value<'f> {
        let number = self.prologue.first_number(value);
        let [least, greatest] = type_range(number.ty().int_bits().expect("it is an integer"), sign)
            .map(|end| number.ty().constant(end as i64));
        let b = self.prologue.builder();
        b.resize(
            if direction == Up { b.sub(greatest, number) } else { b.sub(number, least) },
            self.wide,
            Unsigned,
        )
    }

    /// A step's scale, after a test that it is at least so much.
    fn scale(&mut self, scale: Value<'f>, least: i64) -> Value<'f> {
        let (number, wide) = (self.prologue.first_number(scale), self.wide);
        let b = self.prologue.builder();
        let number = b.resize(number, wide, Signed);
        let is_forward = b.compare(Predicate::AtLeast(Signed), number, wide.constant(least));
        self.prologue.require(is_forward);
        number
    }

    fn divide(&mut self, number: Value<'f>, divisor: i64) -> Value<'f> {
        let divisor = self.wide.constant(divisor);
        self.prologue.builder().binary(BinaryOp::Divide(Unsigned), number, divisor)
    }
}
