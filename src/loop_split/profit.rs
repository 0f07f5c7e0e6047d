//! The cost model: whether a loop is worth splitting as planned.

use std::ops::RangeInclusive;

use super::claim::Remainder;
use super::conditions::{Conditions, Course};
use super::obstacle::Obstacle;
use super::plan::{Extent, Part, Plan};
use super::prices::Trip;
use super::sites::Sites;
use super::survey::Question;
use super::{exits, marks};
use passes_kit::analysis::cost::CostModel;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{ScalarEvolution, Setting};

/// The instructions that it takes to bound, guard and pace a part.
pub const PART_OVERHEAD: usize = 8;
/// In instructions.
const LARGEST_BODY: usize = 300;
/// The most instructions that splitting one loop may add.
const MOST_GROWTH: usize = 500;
/// No loop is split for fewer trips than the first, or if it takes more than the second to pay.
pub const FEWEST_TRIPS: RangeInclusive<u64> = 16..=128;
/// The instructions that it takes to find the end of a remainder's lap.
const LAP_OVERHEAD: usize = 40;
/// A loop whose header runs less often in a call of its function is cold.
const LEAST_FREQUENCY: f64 = 1.0 / 32.0;
/// A counter or a remainder that comes round sooner may well do so often.
const SHORTEST_LAP: i128 = 256;
/// The share of each trip that a long part must save.
const LEAST_GAIN: f64 = 0.25;
/// A part gives a reason only if it does at least this share of what the heaviest does.
const LEAST_WEIGHT: f64 = 0.5;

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
        exits::check_code(body, sites)
    }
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
                || is_ring && !evolution.max_value(modulus, sign).is_some_and(is_short)
        }
    }
}

/// The fewest trips for which the plan pays.
pub fn weigh<'f>(
    costs: CostModel<'f>,
    body: &Body<'f>,
    plan: &Plan<'_, 'f>,
) -> Result<u64, Obstacle<'f>> {
    if plan.growth() > MOST_GROWTH {
        return Err(Obstacle::TooLarge);
    }
    let parts = plan.parts();
    let long_parts = parts.iter().filter(|part| part.extent == Extent::Many);
    let trips: Vec<_> = long_parts.map(|part| Trip::of(costs, body, plan, part)).collect();

    // A part that does next to nothing saves a large share of that, which is no reason.
    let heaviest = trips.iter().map(|trip| trip.before).fold(0.0, f64::max);
    let saves_much = |trip: &Trip| {
        trip.before >= LEAST_WEIGHT * heaviest && trip.gain() >= LEAST_GAIN * trip.before
    };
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

/// Whether the loop may run long and often enough. Block frequencies are costly, so this is last.
pub fn check_running<'f>(
    evolution: &ScalarEvolution<'_, 'f>,
    body: &Body<'f>,
    fewest_trips: Option<u64>,
) -> Result<(), Obstacle<'f>> {
    let most = evolution.max_exit_count(body.header, None).map(|last| last.saturating_add(1));
    let expected = marks::Profile::of(body).map(|profile| profile.trips());
    if most.into_iter().chain(expected).any(|trips| Some(trips) < fewest_trips) {
        Err(Obstacle::Short)
    } else if evolution.flow().frequency(body.header) < LEAST_FREQUENCY {
        Err(Obstacle::Cold)
    } else {
        Ok(())
    }
}
