//! The cost model: whether a loop is worth splitting as planned.

use super::body::Body;

use super::conditions::{Conditions, Course};
use super::marks;
use super::obstacle::Obstacle;
use super::plan::{Extent, Part, Plan};
use super::sites::Sites;
use super::survey::{Question, Survey};
use crate::llvm::{BinaryOp, Evolution, Inst, Kind, Setting, Sign};

/// The instructions that it takes to bound, guard and pace a part.
pub const PART_OVERHEAD: usize = 8;
/// In instructions.
const LARGEST_BODY: usize = 300;
/// The most instructions that splitting one loop may add.
const MOST_GROWTH: usize = 400;
/// A shorter loop does not win back the work of its bounds.
const FEWEST_TRIPS: u64 = 16;
/// A loop whose header runs less often in a call of its function is cold.
const LEAST_FREQUENCY: f64 = 1.0 / 32.0;
/// A counter or a remainder that comes round sooner may well do so often.
const SHORTEST_LAP: i128 = 256;
/// The long parts must save one in so many instructions.
const LEAST_GAIN: usize = 12;
/// Or one in so many, if they can then be vectorised.
const LEAST_GAIN_WITH_VECTORS: usize = 50;
/// How many trips an inner loop is taken to make.
const INNER_TRIPS: usize = 8;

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
        sites.main_exit.map(|_| ()).ok_or(Obstacle::NoCount)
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
            let is_short =
                |modulus| modulus < SHORTEST_LAP * i128::from(remainder.counter.step.abs());
            conditions.guesser().wraps_once(remainder)
                || !evolution.constant(remainder.modulus, Sign::Unsigned).is_some_and(is_short)
        }
    }
}

pub fn weigh<'f>(body: &Body<'f>, plan: &Plan<'_, 'f>) -> Result<(), Obstacle<'f>> {
    if plan.growth() > MOST_GROWTH {
        return Err(Obstacle::TooLarge);
    }
    let (mut before, mut after, mut may_vectorise) = (0, 0, false);
    for part in plan.parts().into_iter().filter(|part| part.extent == Extent::Many) {
        // The blocks that the part does without did not run in these trips before either.
        let run = || part.survey.folding.blocks.iter().flat_map(|block| block.instructions());
        let work = |survey: &Survey<'_, 'f>| -> usize {
            let needed = run().filter(|inst| survey.needed.contains(inst));
            needed
                .map(|inst| {
                    price(inst, survey) * INNER_TRIPS.pow(body.nesting(inst.block()) as u32)
                })
                .sum()
        };
        before += work(&plan.whole);
        // Without a count, a part keeps the loop's exit beside its own.
        after += work(&part.survey) + if plan.trips.count.is_some() { 0 } else { 2 };
        may_vectorise |= plan.trips.count.is_some() && suits_vectors(body, part);
    }
    let least = if may_vectorise { LEAST_GAIN_WITH_VECTORS } else { LEAST_GAIN };
    let gain = before.saturating_sub(after);
    if gain > 0 && gain * least >= before { Ok(()) } else { Err(Obstacle::LittleGain) }
}

/// Whether the loop runs long and often enough. Block frequencies are costly, so this comes last.
pub fn check_running<'f>(
    evolution: &Evolution<'_, 'f>,
    body: &Body<'f>,
) -> Result<(), Obstacle<'f>> {
    let most = evolution.last_trip_at_most(body.header, None).map(|last| last.saturating_add(1));
    let expected = marks::Profile::of(body).map(|profile| profile.trips());
    if most.into_iter().chain(expected).any(|trips| trips < FEWEST_TRIPS) {
        Err(Obstacle::Short)
    } else if evolution.flow().frequency(body.header) < LEAST_FREQUENCY {
        Err(Obstacle::Cold)
    } else {
        Ok(())
    }
}

fn price<'f>(inst: Inst<'f>, survey: &Survey<'_, 'f>) -> usize {
    match inst.kind() {
        _ if survey.laps.iter().any(|lap| lap.site == inst) => 0,
        Kind::Phi(_) | Kind::Cast(..) | Kind::Gep(_) => 0,
        Kind::Branch(_) if inst.is_jump() => 0,
        Kind::Binary(BinaryOp::Divide(_) | BinaryOp::Remainder(_)) => 8,
        Kind::Call(_) if is_opaque(inst) => 4,
        _ => 1,
    }
}

/// Whether nothing plainly stands in the vectoriser's way.
fn suits_vectors<'f>(body: &Body<'f>, part: &Part<'_, 'f>) -> bool {
    let Survey { needed, exits, .. } = &part.survey;
    body.is_innermost && exits.len() == 1 && !needed.iter().any(|&inst| is_opaque(inst))
}

fn is_opaque(inst: Inst<'_>) -> bool {
    inst.may_stop() || matches!(inst.kind(), Kind::Call(_)) && inst.effects().writes
}
