//! The cost model: whether a loop is worth splitting as planned.

use std::ops::RangeInclusive;

use super::body::{Body, is_failure};
use super::claim::Remainder;
use super::conditions::{Conditions, Course};
use super::obstacle::Obstacle;
use super::plan::{Extent, Part, Plan};
use super::sites::Sites;
use super::survey::{Question, Survey};
use super::trips::{FEW, Trips};
use super::{marks, vectors};
use crate::llvm::{BinaryOp, Block, Evolution, Inst, Kind, Setting, Sign};

/// The instructions that it takes to bound, guard and pace a part.
pub const PART_OVERHEAD: usize = 8;
/// In instructions.
const LARGEST_BODY: usize = 300;
/// The most instructions that splitting one loop may add.
const MOST_GROWTH: usize = 400;
/// No loop is split for fewer trips than the first, or if it takes more than the second to pay.
const FEWEST_TRIPS: RangeInclusive<u64> = 16..=128;
/// The instructions that it takes to find the end of a remainder's lap.
const LAP_OVERHEAD: usize = 40;
/// A loop whose header runs less often in a call of its function is cold.
const LEAST_FREQUENCY: f64 = 1.0 / 32.0;
/// A counter or a remainder that comes round sooner may well do so often.
const SHORTEST_LAP: i128 = 256;
/// The share of each trip that a long part must save.
const LEAST_GAIN: f64 = 0.25;
/// How many trips an inner loop is taken to make.
const INNER_TRIPS: usize = 8;
/// How many trips a vector loop is taken to make at once, and as many are left over after it.
const LANES: f64 = 4.0;
/// The instructions that it takes to enter and leave a vector loop.
const VECTOR_OVERHEAD: f64 = 12.0;
/// The price, in a vector loop, of comparing wide lanes and narrowing the outcome.
const WIDE_TEST: usize = 8;
/// The price of a division.
const DIVISION: usize = 8;

pub fn check_size<'f>(body: &Body<'f>) -> Result<(), Obstacle<'f>> {
    body.instructions().nth(LARGEST_BODY).map_or(Ok(()), |_| Err(Obstacle::TooLarge))
}

/// What can be told without a plan.
pub fn check_candidate<'f>(
    setting: Setting,
    body: &Body<'f>,
    sites: &Sites<'f>,
) -> Result<(), Obstacle<'f>> {
    if !setting.may_grow() {
        Err(Obstacle::OptimisedForSize)
    } else if marks::is_spoken_for(body) {
        Err(Obstacle::Hinted)
    } else {
        sites.main_exit.ok_or(Obstacle::NoCount)?;
        let is_on_data = |block| !sites.counted_exits.contains(&block);
        if other_exits(body, sites).any(is_on_data) { Err(Obstacle::LeavesEarly) } else { Ok(()) }
    }
}

/// The count must say how long the loop runs, so any other exit must be taken near its end.
pub fn check_count<'e, 'f>(
    evolution: &Evolution<'e, 'f>,
    body: &Body<'f>,
    sites: &Sites<'f>,
    trips: &Trips<'e, 'f>,
) -> Result<(), Obstacle<'f>> {
    let last = trips.count.ok_or(Obstacle::NoCount)?.last_trip;
    let lead = |block| {
        let own = evolution.last_trip(body.header, Some(block))?;
        let own = evolution.resize(own, evolution.bits(last), Sign::Unsigned);
        evolution.constant(evolution.add_scaled(last, own, -1), Sign::Signed)
    };
    let is_late = |block| lead(block).is_some_and(|trips| trips <= FEW.into());
    other_exits(body, sites).all(is_late).then_some(()).ok_or(Obstacle::LeavesEarly)
}

/// The blocks, besides the main exit, that leave the loop though nothing has gone wrong.
fn other_exits<'f>(body: &Body<'f>, sites: &Sites<'f>) -> impl Iterator<Item = Block<'f>> {
    let leaves = |&block: &Block<'f>| {
        Some(block) != sites.main_exit && !body.exits_of(block).all(is_failure)
    };
    body.blocks.iter().copied().filter(leaves)
}

/// A plan follows a condition through one lap, and leaves any others to the loop as it was.
pub fn is_worth_asking<'e>(conditions: &Conditions<'_, 'e, '_>, question: Question<'e>) -> bool {
    let evolution = conditions.evolution;
    match question {
        Question::Whether(condition) => {
            condition.course != Course::Unproved || evolution.bits(condition.before.bound) >= 32
        }
        Question::WhichLap(remainder) => {
            let Remainder { counter, modulus, sign, .. } = remainder;
            let is_short = |modulus| modulus < SHORTEST_LAP * i128::from(counter.step.abs());
            // A ring is entered anywhere, and gone round once. A counter from zero goes round often.
            let is_ring = evolution.constant(counter.start, sign).is_none();
            conditions.guesser().wraps_once(remainder)
                || is_ring && !evolution.greatest(modulus, sign).is_some_and(is_short)
        }
    }
}

/// The fewest trips for which the plan pays.
pub fn weigh<'f>(body: &Body<'f>, plan: &Plan<'_, 'f>) -> Result<u64, Obstacle<'f>> {
    if plan.growth() > MOST_GROWTH {
        return Err(Obstacle::TooLarge);
    }
    let parts = plan.parts();
    let whole_lanes = lanes(body, &plan.whole);
    let long_parts = parts.iter().filter(|part| part.extent == Extent::Many);
    let trips: Vec<_> = long_parts.map(|part| Trip::of(body, plan, part, whole_lanes)).collect();

    // A part that does next to nothing saves a large share of that, which is no reason.
    let heaviest = trips.iter().map(|trip| trip.before).fold(0.0, f64::max);
    let saves_much =
        |trip: &Trip| 2.0 * trip.before >= heaviest && trip.gain() >= LEAST_GAIN * trip.before;
    let frees_inner_loop = |part: &&Part<'_, 'f>| {
        part.survey.folding.jumps.iter().any(|&(block, _)| body.nesting(block) > 0)
    };
    let has_reason = trips.iter().any(saves_much) || parts.iter().any(frees_inner_loop);

    let bounds = parts
        .iter()
        .filter(|part| part.extent != Extent::Spare)
        .map(|part| PART_OVERHEAD + if part.survey.laps.is_empty() { 0 } else { LAP_OVERHEAD });
    let setup = bounds.sum::<usize>() as f64 + trips.iter().map(|trip| trip.setup).sum::<f64>();
    let gain = trips.iter().map(Trip::gain).sum::<f64>() / trips.len() as f64;
    let fewest = ((setup / gain).ceil() as u64).max(*FEWEST_TRIPS.start());
    let pays = has_reason && gain > 0.0 && FEWEST_TRIPS.contains(&fewest);
    pays.then_some(fewest).ok_or(Obstacle::LittleGain)
}

/// What one trip of a long part costs, in instructions.
struct Trip {
    before: f64,
    after: f64,
    /// What the part costs once, for being a vector loop.
    setup: f64,
}

impl Trip {
    fn of<'f>(body: &Body<'f>, plan: &Plan<'_, 'f>, part: &Part<'_, 'f>, whole_lanes: f64) -> Self {
        // The blocks that the part does without did not run in these trips before either.
        let [old, new] = [&*plan.whole, &part.survey].map(|it| work(body, &part.survey, it));
        let tests = if whole_lanes > 1.0 { wide_tests(plan, part) } else { 0.0 };
        let lanes = lanes(body, &part.survey);
        let setup = if lanes > 1.0 { VECTOR_OVERHEAD + LANES * new } else { 0.0 };
        // A check that never fails costs a scalar loop little.
        let drops_check = part.survey.exits.len() < plan.whole.exits.len();
        let before = if drops_check && lanes == 1.0 { new } else { (old + tests) / whole_lanes };
        Self { before, after: new / lanes, setup }
    }

    fn gain(&self) -> f64 {
        self.before - self.after
    }
}

fn lanes<'f>(body: &Body<'f>, survey: &Survey<'_, 'f>) -> f64 {
    if vectors::suit(body, survey) { LANES } else { 1.0 }
}

/// Whether the loop may run long and often enough. Block frequencies are costly, so this is last.
pub fn check_running<'f>(
    evolution: &Evolution<'_, 'f>,
    body: &Body<'f>,
    fewest_trips: u64,
) -> Result<(), Obstacle<'f>> {
    let most = evolution.last_trip_at_most(body.header, None).map(|last| last.saturating_add(1));
    let expected = marks::Profile::of(body).map(|profile| profile.trips());
    if most.into_iter().chain(expected).any(|trips| trips < fewest_trips) {
        Err(Obstacle::Short)
    } else if evolution.flow().frequency(body.header) < LEAST_FREQUENCY {
        Err(Obstacle::Cold)
    } else {
        Ok(())
    }
}

/// What it costs a vector loop to compare counters of 64 bits, where the part does not.
fn wide_tests<'f>(plan: &Plan<'_, 'f>, part: &Part<'_, 'f>) -> f64 {
    let is_wide = |inst: Inst<'f>| {
        matches!(inst.kind(), Kind::Compare(_)) && inst.operand(0).ty().int_bits() == Some(64)
    };
    let gone = plan.whole.instructions().filter(|inst| !part.survey.needed.contains_key(inst));
    (WIDE_TEST * gone.filter(|&inst| is_wide(inst)).count()) as f64
}

/// What one trip through the blocks of `part` costs, if it runs what `survey` needs.
fn work<'f>(body: &Body<'f>, part: &Survey<'_, 'f>, survey: &Survey<'_, 'f>) -> f64 {
    let run = part.folding.blocks.iter().flat_map(|block| block.instructions());
    let needed = run.filter(|inst| survey.needed.contains_key(inst));
    let cost =
        |inst: Inst<'f>| price(inst, survey) * INNER_TRIPS.pow(body.nesting(inst.block()) as u32);
    needed.map(cost).sum::<usize>() as f64
}

fn price<'f>(inst: Inst<'f>, survey: &Survey<'_, 'f>) -> usize {
    match inst.kind() {
        _ if survey.laps.iter().any(|lap| lap.site == inst) => 0,
        Kind::Phi(_) | Kind::Cast(..) | Kind::Gep(_) => 0,
        Kind::Branch(_) if inst.is_jump() => 0,
        Kind::Binary(BinaryOp::Divide(_) | BinaryOp::Remainder(_)) => DIVISION,
        Kind::Call(_) if vectors::is_opaque(inst) => 4,
        _ => 1,
    }
}
