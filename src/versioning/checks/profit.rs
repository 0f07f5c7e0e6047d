//! Whether a plan pays, in instructions for each time that its loop is entered.

use super::plan::Plan;
use crate::versioning::nest::predicate::LoopPredicate;
use crate::versioning::nest::recurrence::Step;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::cost::{ASSUMED_INNER_TRIPS, ASSUMED_TRIPS, LEAST_SHARE};
use passes_kit::ir::{Block, Flow};

/// A comparison and its branch.
const CHECK: f64 = 2.0;
/// To count a loop's trips.
const COUNT: f64 = 2.0;
/// To test that there is room for a step, and for one that has a scale.
const STEP: f64 = 4.0;
const SCALED_STEP: f64 = 9.0;
/// How many trips a loop is taken to make if it may leave before its count is reached.
const TRIPS_IF_IT_LEAVES: f64 = 3.0;
/// How many instructions may be copied for each check that a trip does without, and in all.
const MOST_SIZE_PER_CHECK: usize = 80;
const MOST_SIZE: usize = 400;
/// A loop that is entered less often in a call is cold.
const LEAST_FREQUENCY: f64 = 0.01;

/// A plan's gain. `None` if it has none, or if its `rivals`, the plans for loops within it, gain more.
pub fn weigh<'p, 'f: 'p>(
    flow: &Flow<'f>,
    plan: &Plan<'_, 'f>,
    rivals: impl Iterator<Item = &'p (Plan<'p, 'f>, f64)>,
    eagerness: Eagerness,
) -> Option<f64> {
    let (body, parts) = (plan.nest.body, plan.predicates().count());
    if eagerness.is_forced() {
        return Some(parts as f64)
            .filter(|&gain| gain >= rivals.map(|it| it.1).sum::<f64>().max(1.0));
    }
    if body.instructions().count() > MOST_SIZE.min(parts * MOST_SIZE_PER_CHECK)
        || flow.frequency(body.preheader?) < LEAST_FREQUENCY
    {
        return None;
    }
    let saved = plan
        .removals
        .iter()
        .map(|it| CHECK * it.predicates.len() as f64 * runs(flow, plan, it.check.block));
    let price = |step: &Step<'f>| if step.scale.is_some() { SCALED_STEP } else { STEP };
    let steps: f64 = plan.predicates().flat_map(LoopPredicate::steps).map(price).sum();
    let counting =
        if plan.hands_over() { CHECK * trips(plan, body.header) } else { COUNT.min(steps) };
    let cost = |&block: &Block<'f>| block.instructions().count() as f64 * runs(flow, plan, block);
    let (saved, whole): (f64, f64) = (saved.sum(), body.blocks.iter().map(cost).sum());
    let gain = saved - CHECK * parts as f64 - steps - counting;
    let theirs = rivals
        .filter_map(|(inner, gain)| Some(gain * runs(flow, plan, inner.nest.body.preheader?)));
    (gain > 0.0 && saved > whole * LEAST_SHARE && gain >= theirs.sum()).then_some(gain)
}

/// How often a block is taken to run each time that the loop is entered.
fn runs<'f>(flow: &Flow<'f>, plan: &Plan<'_, 'f>, block: Block<'f>) -> f64 {
    let graph = flow.graph();
    let headers = flow
        .loops()
        .nest(graph.id(block))
        .take_while(|&it| plan.nest.body.contains(graph.block(it)));
    let (mut runs, mut within) = (1.0, graph.id(block));
    for header in headers {
        let share = flow.frequency(graph.block(within)) / flow.frequency(graph.block(header));
        runs *= share.min(1.0) * trips(plan, graph.block(header));
        within = flow.dominators().idom(header).expect("a header is not the entry");
    }
    runs
}

fn trips<'f>(plan: &Plan<'_, 'f>, header: Block<'f>) -> f64 {
    match plan.nest.exits.get(&header) {
        Some(exits) if exits.uncounted > 0 && !exits.counts.is_empty() => TRIPS_IF_IT_LEAVES,
        _ if plan.nest.body.depth + plan.nest.body.nesting(header) > 1 => {
            ASSUMED_INNER_TRIPS as f64
        }
        _ => ASSUMED_TRIPS as f64,
    }
}
