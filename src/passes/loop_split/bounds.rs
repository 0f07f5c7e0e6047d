//! Computes, in the preheader, the trip at which each part ends.
//!
//! Nothing here overflows or traps. The distance from a counter to the end of a claim is exact in
//! the counter's own type, and trips are numbered in a type that holds them all. The loop might
//! never have used a bound that is poison, so each is frozen; a condition on such a bound is poison
//! itself, and any fold of it will do.

use rustc_hash::FxHashMap;

use super::body::Body;
use super::claim::{Claim, Comparison, Remainder};
use super::plan::{Content, Extent, Length, Measure, Part, Plan, Stage};
use super::survey::{Fold, Folding};
use super::trips::{Exit, Trips};
use crate::llvm::{
    Calculator, Code, Evolution, Expr, Flags, Inst, Layout, Predicate, Recurrence, Sign, Type,
    Value,
};

/// A plan with its bounds computed. It names no expression, and so outlasts edits.
pub struct Schedule<'b, 'f> {
    pub body: &'b Body<'f>,
    pub exit: Option<Exit<'f>>,
    pub pieces: Vec<Piece<'f>>,
    /// Values that may be undef, on whose being the same at each use a fold relies.
    pub unsettled: Vec<Value<'f>>,
}

pub struct Piece<'f> {
    pub folding: Folding<'f>,
    pub extent: Extent,
    /// The last piece has none: it runs until the loop ends.
    pub bounds: Option<Bounds<'f>>,
}

#[derive(Clone, Copy)]
pub struct Bounds<'f> {
    pub is_empty: Value<'f>,
    pub pace: Pace<'f>,
    /// Whether it makes the loop's last trip, if the exit is at the latch.
    pub ends_loop: Option<Value<'f>>,
}

/// How a part knows its last trip.
#[derive(Clone, Copy)]
pub enum Pace<'f> {
    /// One of the loop's values comes to `stop`.
    Until { pacer: Value<'f>, stop: Value<'f> },
    /// It counts so many down.
    Countdown(Value<'f>),
}

pub fn schedule<'b, 'e, 'f>(
    evolution: &Evolution<'e, 'f>,
    code: &mut Code<'f>,
    layout: Layout<'f>,
    body: &'b Body<'f>,
    plan: Plan<'e, 'f>,
) -> Schedule<'b, 'f> {
    let trusts_operands = plan.parts().iter().any(|part| part.survey.trusts_operands);
    let ty = layout.int(trip_bits(evolution, &plan).div_ceil(8).next_power_of_two().into());
    let mut scheduler = Scheduler {
        evolution,
        code,
        body,
        trips: plan.trips,
        end: body.preheader.expect("it was planned").terminator(),
        total: ty.constant(-1),
        frozen: FxHashMap::default(),
        unsettled: Vec::new(),
        multiples: Vec::new(),
        pieces: Vec::new(),
    };
    scheduler.count();
    scheduler.stages(plan.stages, ty.zero(), None);
    let Scheduler { pieces, mut unsettled, .. } = scheduler;
    unsettled.retain(|_| trusts_operands);
    Schedule { body, exit: plan.trips.exit(), pieces, unsettled }
}

/// A width that holds every counter, and the number of trips too.
fn trip_bits<'e>(evolution: &Evolution<'e, '_>, plan: &Plan<'e, '_>) -> u32 {
    let mut expressions = Vec::from_iter(plan.trips.count.map(|count| count.last_trip));
    let mut pending = Vec::from_iter(&plan.stages);
    while let Some(Stage { length, content }) = pending.pop() {
        match length {
            Length::While(claims) => {
                expressions.extend(claims.iter().map(|claim| claim.counter().expr))
            }
            Length::Half(Measure::While(comparison)) => expressions.push(comparison.bound),
            Length::Half(Measure::UpTo(last)) => expressions.push(*last),
            Length::Half(Measure::Count) | Length::Until(_) | Length::Rest => {}
        }
        if let Content::Stages(inner) = content {
            pending.extend(inner);
        }
    }
    let widest = expressions.into_iter().map(|expr| evolution.bits(expr)).max().unwrap_or(1);
    let most =
        plan.trips.count.map_or(plan.trips.most, |count| Some(count.most?.max(plan.trips.most?)));
    match most {
        None => (2 * widest).max(64),
        Some(most) => widest.min(64).max(most.ilog2() + 1),
    }
}

struct Scheduler<'a, 'e, 'f> {
    evolution: &'a Evolution<'e, 'f>,
    code: &'a mut Code<'f>,
    body: &'a Body<'f>,
    trips: Trips<'e, 'f>,
    /// The preheader's terminator.
    end: Inst<'f>,
    /// The number of whole trips, or without a count the greatest number there is.
    total: Value<'f>,
    frozen: FxHashMap<Expr<'e>, Value<'f>>,
    unsettled: Vec<Value<'f>>,
    /// For each remainder, what is to be taken from its counter in the latest lap.
    multiples: Vec<(Remainder<'e>, Value<'f>)>,
    pieces: Vec<Piece<'f>>,
}

/// The stages.
impl<'e, 'f> Scheduler<'_, 'e, 'f> {
    fn count(&mut self) {
        let Some(count) = self.trips.count else { return };
        let (ty, last_trip) =
            (self.ty(), self.evolution.expand(self.code, count.last_trip, self.body.header));
        let c = self.calculator();
        let total = c.add(c.resize(last_trip, ty), ty.constant((count.exit == Exit::Latch).into()));
        let frozen = c.freeze(total);
        // If the count is poison, the first trip must still be made by the right part.
        self.total = if frozen != total && count.exit == Exit::Latch {
            c.max(frozen, ty.constant(1))
        } else {
            frozen
        };
    }

    /// The stages share the trips from `from` up to `until`, or to the loop's end.
    fn stages(
        &mut self,
        stages: Vec<Stage<'e, 'f>>,
        mut from: Value<'f>,
        until: Option<Value<'f>>,
    ) {
        for Stage { length, content } in stages {
            let to = self.end_of(&length, from, until.unwrap_or(self.total)).or(until);
            match content {
                Content::Stages(inner) => self.stages(inner, from, to),
                Content::Part(part) => self.part(*part, from, to),
            }
            from = to.unwrap_or(from);
        }
    }

    fn end_of(
        &mut self,
        length: &Length<'e>,
        from: Value<'f>,
        limit: Value<'f>,
    ) -> Option<Value<'f>> {
        let ty = self.ty();
        let wanted = match length {
            Length::Rest => return None,
            Length::Until(trip) => {
                let c = self.calculator();
                return Some(c.min(c.max(ty.constant(*trip as i64), from), limit));
            }
            Length::While(claims) => claims.iter().map(|&claim| self.span(claim, from)).collect(),
            Length::Half(measure) => {
                let whole = self.measure(*measure);
                vec![self.calculator().divide(whole, ty.constant(2))]
            }
        };
        let c = self.calculator();
        let trips = wanted.into_iter().fold(c.sub(limit, from), |least, span| c.min(least, span));
        Some(c.add(from, trips))
    }

    fn measure(&mut self, measure: Measure<'e>) -> Value<'f> {
        let ty = self.ty();
        match measure {
            Measure::Count => self.total,
            Measure::While(comparison) => self.span(Claim::Holds(comparison), ty.zero()),
            Measure::UpTo(last_trip) => {
                let last_trip = self.value(last_trip);
                let c = self.calculator();
                c.add(c.resize(last_trip, ty), ty.constant(1))
            }
        }
    }

    fn part(
        &mut self,
        Part { survey, extent, .. }: Part<'e, 'f>,
        from: Value<'f>,
        to: Option<Value<'f>>,
    ) {
        let mut folding = survey.folding;
        for (site, counter, remainder) in survey.laps {
            let latest = self.multiples.iter().rfind(|(known, _)| *known == remainder);
            let flags =
                Flags::no_wrap_if(|sign| sign == Sign::Unsigned || remainder.sign == Sign::Signed);
            folding
                .values
                .push((site, Fold::Difference([counter, latest.expect("it is claimed").1], flags)));
        }
        let bounds = to.map(|to| {
            let (pace, total) = (self.pace(from, to), self.total);
            let exits_at_latch = self.trips.exit() == Some(Exit::Latch);
            let c = self.calculator();
            let ends_loop = exits_at_latch.then(|| c.compare(Predicate::Equal, to, total));
            Bounds { is_empty: c.compare(Predicate::Equal, from, to), pace, ends_loop }
        });
        self.pieces.push(Piece { folding, extent, bounds });
    }

    fn pace(&mut self, from: Value<'f>, to: Value<'f>) -> Pace<'f> {
        let Some((pacer, counter)) = self.trips.count.and_then(|count| count.pacer) else {
            return Pace::Countdown(self.calculator().sub(to, from));
        };
        // Not frozen, so that ScalarEvolution can count the part.
        let before_start = self.evolution.offset(counter.start, -counter.step);
        let before_start = self.evolution.expand(self.code, before_start, self.body.header);
        Pace::Until { pacer, stop: advance(&self.calculator(), before_start, counter.step, to) }
    }
}

/// For how many trips a claim holds.
impl<'e, 'f> Scheduler<'_, 'e, 'f> {
    fn span(&mut self, claim: Claim<'e>, from: Value<'f>) -> Value<'f> {
        let (ty, counter) = (self.ty(), claim.counter());
        let start = self.value(counter.start);
        let now = advance(&self.calculator(), start, counter.step, from);
        let (holds, reach) = match claim {
            Claim::Holds(comparison) => self.reach_of_comparison(comparison, now),
            Claim::OneLap(remainder) => self.reach_of_lap(remainder, now),
        };
        let c = self.calculator();
        let stride = now.ty().constant(counter.step.abs());
        let trips = match reach {
            Reach::Before(distance) if counter.step.abs() == 1 => c.resize(distance, ty),
            Reach::Before(distance) => {
                trips_through(&c, c.sub(distance, now.ty().constant(1)), stride, ty)
            }
            Reach::Through(distance) => trips_through(&c, distance, stride, ty),
        };
        c.select(holds, trips, ty.zero())
    }

    fn reach_of_comparison(
        &mut self,
        comparison: Comparison<'e>,
        now: Value<'f>,
    ) -> (Value<'f>, Reach<'f>) {
        let Comparison { counter, predicate, .. } = comparison;
        let bound = self.value(comparison.bound);
        let c = self.calculator();
        let reach = match (comparison.ends_at_bound(), predicate.sign()) {
            (true, _) if comparison.is_inclusive() => {
                Reach::Through(distance(&c, counter, now, bound))
            }
            (true, _) => Reach::Before(distance(&c, counter, now, bound)),
            (false, Some(sign)) => {
                Reach::Through(distance(&c, counter, now, end_of_type(now.ty(), sign, counter)))
            }
            (false, None) => Reach::Through(now.ty().zero()),
        };
        (c.compare(predicate, now, bound), reach)
    }

    /// A signed remainder is followed only while nothing is negative.
    fn reach_of_lap(&mut self, remainder: Remainder<'e>, now: Value<'f>) -> (Value<'f>, Reach<'f>) {
        let Remainder { counter, sign, .. } = remainder;
        let (modulus, zero, one) =
            (self.value(remainder.modulus), now.ty().zero(), now.ty().constant(1));
        let c = self.calculator();
        let is_positive = c.compare(Predicate::Greater(sign), modulus, zero);
        let holds = c.and(is_positive, c.compare(Predicate::AtLeast(sign), now, zero));
        let place = c.remainder(now, c.select(is_positive, modulus, one));
        let reach = if counter.step > 0 {
            let to_end_of_type = c.sub(end_of_type(now.ty(), sign, counter), now);
            c.min(c.sub(c.sub(modulus, one), place), to_end_of_type)
        } else {
            place
        };
        let multiple = c.sub(now, place);
        self.multiples.push((remainder, multiple));
        (holds, Reach::Through(reach))
    }

    /// An expression's value, frozen once for all its uses.
    fn value(&mut self, expr: Expr<'e>) -> Value<'f> {
        if let Some(&known) = self.frozen.get(&expr) {
            return known;
        }
        self.unsettled.extend(self.evolution.unsettled_inputs(expr));
        let value = self.evolution.expand(self.code, expr, self.body.header);
        let frozen = self.calculator().freeze(value);
        self.frozen.insert(expr, frozen);
        frozen
    }

    /// The type in which trips are numbered.
    fn ty(&self) -> Type<'f> {
        self.total.ty()
    }

    fn calculator(&mut self) -> Calculator<'_, 'f> {
        self.code.before(self.end).calculator()
    }
}

/// How far a counter can move with a claim still true.
enum Reach<'f> {
    /// Less than this, which is not zero.
    Before(Value<'f>),
    Through(Value<'f>),
}

fn advance<'f>(c: &Calculator<'_, 'f>, start: Value<'f>, step: i64, trips: Value<'f>) -> Value<'f> {
    let travel = c.mul(c.resize(trips, start.ty()), start.ty().constant(step.abs()));
    if step > 0 { c.add(start, travel) } else { c.sub(start, travel) }
}

/// In the counter's direction.
fn distance<'f>(
    c: &Calculator<'_, 'f>,
    counter: Recurrence<'_>,
    from: Value<'f>,
    to: Value<'f>,
) -> Value<'f> {
    if counter.step > 0 { c.sub(to, from) } else { c.sub(from, to) }
}

/// The last value before the counter wraps around.
fn end_of_type<'f>(ty: Type<'f>, sign: Sign, counter: Recurrence<'_>) -> Value<'f> {
    let least = match sign {
        Sign::Unsigned => 0,
        Sign::Signed => -1 << (ty.int_bits().expect("a counter is an integer") - 1),
    };
    ty.constant(if counter.step > 0 { !least } else { least })
}

/// `distance / stride + 1`. Should that not fit, no loop gets so far and one less does as well.
fn trips_through<'f>(
    c: &Calculator<'_, 'f>,
    distance: Value<'f>,
    stride: Value<'f>,
    ty: Type<'f>,
) -> Value<'f> {
    let steps = c.resize(c.divide(distance, stride), ty);
    c.add(c.min(steps, ty.constant(-2)), ty.constant(1))
}
