//! Computes, in the preheader, the trip at which each part ends.
//!
//! Trips are numbered in a type that holds them all. The loop might never have used a bound that is
//! poison, so each is frozen; a condition on such a bound is poison itself, and any fold of it will
//! do. An input that may be undef is frozen for the whole function, so that the bounds and the
//! parts see one value.

use rustc_hash::FxHashMap;

use super::claim::{Claim, Remainder};
use super::plan::{Content, Extent, Length, Measure, Part, Plan, Stage};
use super::survey::{Fold, Folding, Lap};
use super::trips::{Exit, Trips};
use super::{span, vectors};
use passes_kit::analysis::cost::CostModel;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::BinaryOp::{Divide, Min};
use passes_kit::ir::Sign::Unsigned;
use passes_kit::ir::{
    Builder, Expr, Inst, Layout, PoisonFlags, Predicate, ScalarEvolution, Sign, Type, Value,
};

/// A plan with its bounds computed. It names no expression, and so outlasts edits.
pub struct Schedule<'b, 'f> {
    pub body: &'b Body<'f>,
    pub exit: Option<Exit<'f>>,
    pub pieces: Vec<Piece<'f>>,
    /// Whether this run is long enough for the pieces, unless every run is.
    pub is_long: Option<Value<'f>>,
    /// How the loop as it was is to be marked, where it takes the other runs.
    pub whole_extent: Extent,
    /// The inputs of the bounds that may be undef.
    pub unsettled: Vec<Value<'f>>,
}

pub struct Piece<'f> {
    pub folding: Folding<'f>,
    pub lap_counters: Vec<LapCounter<'f>>,
    pub extent: Extent,
    /// The last piece has none: it runs until the loop ends.
    pub bounds: Option<Bounds<'f>>,
}

/// The counter that stands for a remainder within one lap. Later passes can see that it does not
/// wrap around, as they could not of the old counter less a multiple of the modulus.
#[derive(Clone, Copy)]
pub struct LapCounter<'f> {
    pub site: Inst<'f>,
    pub first: Value<'f>,
    pub step: i64,
    pub flags: PoisonFlags,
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

impl<'f> Schedule<'_, 'f> {
    /// Each value that it will give a use.
    pub fn values_mut(&mut self) -> Vec<&mut Value<'f>> {
        let mut values = Vec::new();
        for Piece { folding, lap_counters, bounds, .. } in &mut self.pieces {
            values.extend(lap_counters.iter_mut().map(|counter| &mut counter.first));
            for (_, fold) in &mut folding.values {
                match fold {
                    Fold::To(value) => values.push(value),
                    Fold::Difference(operands, _) => values.extend(operands),
                }
            }
            if let Some(Bounds {
                pace: Pace::Until { stop: value, .. } | Pace::Countdown(value),
                ..
            }) = bounds
            {
                values.push(value);
            }
        }
        values
    }
}

pub fn schedule<'b, 'e, 'f>(
    evolution: &mut ScalarEvolution<'e, 'f>,
    layout: Layout<'f>,
    costs: CostModel<'f>,
    body: &'b Body<'f>,
    plan: Plan<'e, 'f>,
) -> Schedule<'b, 'f> {
    let ty = layout.int_of_size(trip_bits(evolution, &plan).div_ceil(8).next_power_of_two().into());
    let mut scheduler = Scheduler {
        evolution,
        body,
        trips: plan.trips,

        total: ty.constant(-1),
        frozen: FxHashMap::default(),
        unsettled: Vec::new(),
        multiples: Vec::new(),
        pieces: Vec::new(),
    };
    scheduler.count(plan.fewest_trips);
    scheduler.stages(plan.stages, ty.zero(), None);
    let is_long = plan.fewest_trips.and_then(|trips| scheduler.is_long(trips));
    let Scheduler { pieces, unsettled, multiples, .. } = scheduler;
    // Where there is a modulus, the loop as it was also takes the long runs with a small one.
    let is_short = multiples.is_empty() && !vectors::suit(costs, body, &plan.whole);
    let whole_extent = if is_short { Extent::Few } else { Extent::Many };
    Schedule { body, exit: plan.trips.exit(), pieces, is_long, whole_extent, unsettled }
}

/// A width that holds every counter, and the number of trips too.
fn trip_bits<'e>(evolution: &ScalarEvolution<'e, '_>, plan: &Plan<'e, '_>) -> u32 {
    let mut expressions = Vec::from_iter(plan.trips.count.map(|count| count.last_trip));
    expressions.extend(plan.trips.count.and_then(|count| Some(count.correction?.bound)));
    let mut pending = Vec::from_iter(&plan.stages);
    while let Some(Stage { length, content }) = pending.pop() {
        match length {
            Length::While(claims) => {
                expressions.extend(claims.iter().map(|claim| claim.counter().expr))
            }
            Length::Half(Measure::While(comparison)) => expressions.push(comparison.bound),
            Length::Half(Measure::UpTo(last)) => expressions.push(*last),
            Length::Half(Measure::Count) | Length::AllButLast | Length::Until(_) | Length::Rest => {
            }
        }
        if let Content::Stages(inner) = content {
            pending.extend(inner);
        }
    }
    let widest = expressions.into_iter().map(|expr| evolution.bits(expr)).max().unwrap_or(1);
    match plan.trips.most {
        // A count that wraps around to zero is taken for a short one.
        None if plan.fewest_trips.is_some() => widest.max(64),
        None => (2 * widest).max(64),
        Some(most) => widest.min(64).max(most.ilog2() + 1),
    }
}

struct Scheduler<'a, 'e, 'f> {
    evolution: &'a mut ScalarEvolution<'e, 'f>,
    body: &'a Body<'f>,
    trips: Trips<'e, 'f>,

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
    fn count(&mut self, fewest_trips: Option<u64>) {
        let Some(count) = self.trips.count else { return };
        let ty = self.ty();
        let last_trip = match count.correction {
            Some(goes_on) => self.span(Claim::Holds(goes_on), ty.zero()),
            None => self.expand(count.last_trip),
        };
        let b = self.builder();
        let total = b.add(
            b.resize(last_trip, ty, Unsigned),
            ty.constant((count.exit == Exit::Latch).into()),
        );
        let frozen = b.freeze(total);
        // If the count is poison, the first trip must still be made by the right part.
        self.total = if frozen != total && fewest_trips.is_none() && count.exit == Exit::Latch {
            greater(&b, frozen, ty.constant(1))
        } else {
            frozen
        };
    }

    /// A lap is as good as the loop's end: after two of them nothing more is gained.
    fn is_long(&mut self, fewest_trips: u64) -> Option<Value<'f>> {
        let (ty, total) = (self.ty(), self.total);
        let fewest = ty.constant(fewest_trips as i64);
        let mut remainders: Vec<_> = self.multiples.iter().map(|&(it, _)| it).collect();
        remainders.dedup();
        // One of the differences is negative if their union is, which is quicker than their least.
        let mut signs = self.builder().sub(total, fewest);
        for Remainder { counter, modulus, .. } in remainders {
            let (modulus, step) = (self.frozen(modulus), ty.constant(counter.step.abs()));
            let b = self.builder();
            signs = b.or(
                signs,
                b.sub(b.binary(Divide(Unsigned), b.resize(modulus, ty, Unsigned), step), fewest),
            );
        }
        let is_long = match self.multiples.is_empty() {
            true => self.builder().compare(Predicate::AtLeast(Unsigned), total, fewest),
            false => self.builder().compare(Predicate::AtLeast(Sign::Signed), signs, ty.zero()),
        };
        (!is_long.is_int_constant() || is_long.is_zero()).then_some(is_long)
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
            Length::Until(trip) => return Some(self.clamp(ty.constant(*trip as i64), from, limit)),
            Length::AllButLast => {
                let total = self.total;
                let last_trip = self.builder().sub(total, ty.constant(1));
                return Some(self.clamp(last_trip, from, limit));
            }
            Length::While(claims) => claims.iter().map(|&claim| self.span(claim, from)).collect(),
            Length::Half(measure) => {
                let whole = self.measure(*measure);
                vec![self.builder().binary(Divide(Unsigned), whole, ty.constant(2))]
            }
        };
        let b = self.builder();
        let trips = wanted
            .into_iter()
            .fold(b.sub(limit, from), |least, span| b.binary(Min(Unsigned), least, span));
        Some(b.add(from, trips))
    }

    fn clamp(&mut self, trip: Value<'f>, from: Value<'f>, limit: Value<'f>) -> Value<'f> {
        let b = self.builder();
        b.binary(Min(Unsigned), greater(&b, trip, from), limit)
    }

    fn measure(&mut self, measure: Measure<'e>) -> Value<'f> {
        let ty = self.ty();
        match measure {
            Measure::Count => self.total,
            Measure::While(comparison) => self.span(Claim::Holds(comparison), ty.zero()),
            Measure::UpTo(last_trip) => {
                let last_trip = self.frozen(last_trip);
                let b = self.builder();
                b.add(b.resize(last_trip, ty, Unsigned), ty.constant(1))
            }
        }
    }

    fn part(
        &mut self,
        Part { survey, extent, .. }: Part<'e, 'f>,
        from: Value<'f>,
        to: Option<Value<'f>>,
    ) {
        let lap_counters = survey.laps.into_iter().map(|lap| self.lap_counter(lap, from)).collect();
        let bounds = to.map(|to| {
            let (pace, total) = (self.pace(from, to), self.total);
            let exits_at_latch = self.trips.exit() == Some(Exit::Latch);
            let b = self.builder();
            let ends_loop = exits_at_latch.then(|| b.compare(Predicate::Equal, to, total));
            Bounds { is_empty: b.compare(Predicate::Equal, from, to), pace, ends_loop }
        });
        self.pieces.push(Piece { folding: survey.folding, lap_counters, extent, bounds });
    }

    fn lap_counter(
        &mut self,
        Lap { site, remainder }: Lap<'e, 'f>,
        from: Value<'f>,
    ) -> LapCounter<'f> {
        let Remainder { counter, sign, .. } = remainder;
        let latest = self.multiples.iter().rfind(|(known, _)| *known == remainder);
        let (multiple, start) = (latest.expect("it is claimed").1, self.frozen(counter.start));
        let b = self.builder();
        let first = b.sub(advance(&b, start, counter.step, from), multiple);
        let flags = PoisonFlags::no_wrap_if(|asked| asked == Unsigned || sign == Sign::Signed);
        LapCounter { site, first, step: counter.step, flags }
    }

    fn pace(&mut self, from: Value<'f>, to: Value<'f>) -> Pace<'f> {
        let Some((pacer, counter)) = self.trips.count.and_then(|count| count.pacer) else {
            return Pace::Countdown(self.builder().sub(to, from));
        };
        // The loop branches on the pacer, so this is not poison where it is used.
        let before_start = self.evolution.offset(counter.start, -counter.step);
        let before_start = self.expand(before_start);
        Pace::Until { pacer, stop: advance(&self.builder(), before_start, counter.step, to) }
    }
}

/// The values.
impl<'e, 'f> Scheduler<'_, 'e, 'f> {
    /// For how many trips a claim holds, from this one on.
    fn span(&mut self, claim: Claim<'e>, from: Value<'f>) -> Value<'f> {
        let (ty, counter) = (self.ty(), claim.counter());
        let start = self.frozen(counter.start);
        let now = advance(&self.builder(), start, counter.step, from);
        match claim {
            Claim::Holds(comparison) => {
                let bound = self.frozen(comparison.bound);
                span::of_comparison(&self.builder(), comparison, [now, bound], ty)
            }
            Claim::OneLap(remainder) => {
                let modulus = self.frozen(remainder.modulus);
                let lap = span::of_lap(&self.builder(), remainder, [now, modulus], ty);
                self.multiples.push((remainder, lap.multiple));
                lap.trips
            }
        }
    }

    fn expand(&mut self, expr: Expr<'e>) -> Value<'f> {
        self.unsettled.extend(self.evolution.maybe_undef_inputs(expr));
        self.evolution.expand(expr, self.body.header)
    }

    /// An expression's value, frozen once for all its uses.
    fn frozen(&mut self, expr: Expr<'e>) -> Value<'f> {
        if let Some(&known) = self.frozen.get(&expr) {
            return known;
        }
        let value = self.expand(expr);
        let frozen = self.builder().freeze(value);
        self.frozen.insert(expr, frozen);
        frozen
    }

    /// The type in which trips are numbered.
    fn ty(&self) -> Type<'f> {
        self.total.ty()
    }

    fn builder(&mut self) -> Builder<'_, 'f> {
        self.evolution.at_end_of(self.body.preheader.expect("it was planned")).simplifying()
    }
}

fn advance<'f>(b: &Builder<'_, 'f>, start: Value<'f>, step: i64, trips: Value<'f>) -> Value<'f> {
    let travel = b.mul(b.resize(trips, start.ty(), Unsigned), start.ty().constant(step.abs()));
    if step > 0 { b.add(start, travel) } else { b.sub(start, travel) }
}

fn greater<'f>(b: &Builder<'_, 'f>, left: Value<'f>, right: Value<'f>) -> Value<'f> {
    b.select(b.compare(Predicate::Less(Unsigned), left, right), [right, left], None)
}
