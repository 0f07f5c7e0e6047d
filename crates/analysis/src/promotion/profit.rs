//! What a plan gains, in instructions for each trip.

use rustc_hash::FxHashSet;

use super::plan::{Promotion, Source, WriteBack};
use super::survey::{Field, Survey};
use crate::Eagerness;
use crate::cost::{
    ASSUMED_TRIPS, CostModel, LEAST_SHARE, Vectors, is_real_call, keeps_loop_scalar, work_per_trip,
};
use crate::points::Point;
use passes_ir::{Access, Inst};

/// How often the loop is entered or left, for each trip.
const ENTRIES: f64 = 1.0 / ASSUMED_TRIPS as f64;
/// A field that saves less is not worth a register.
pub const LEAST_GAIN: f64 = 0.2;
/// How many instructions may be added to the code for each that a trip saves.
const GROWTH_PER_GAIN: f64 = 12.0;
/// The test of a flag, and its branch.
const FLAG_TEST: f64 = 2.0;
/// What is added at an observer weighs so much more than what is saved, in case the guess is wrong.
const OBSERVER_WEIGHT: f64 = 1.5;
/// But a call in no more than this share of the trips is made less often than LLVM guesses.
const RARE_CALL_SHARE: f64 = 0.7;
const RARE_CALL_WEIGHT: f64 = 0.5;
/// An inner loop must save a greater share of its work, since the loop around it has to free registers
/// each time.
const LEAST_SHARE_IF_INNER: f64 = 0.07;

/// A plan that pays.
pub struct Weighed<'f> {
    /// The plan.
    pub promotion: Promotion<'f>,
    /// How many instructions it saves in each trip.
    pub gain: f64,
}

/// What the plans for one loop must gain together.
pub fn least_total<'f>(Survey { f, body, .. }: &Survey<'_, 'f>) -> f64 {
    work_per_trip(f, body) * if body.depth == 1 { LEAST_SHARE } else { LEAST_SHARE_IF_INNER }
}

/// How many of the field's accesses each trip makes.
pub fn traffic<'f>(survey: &Survey<'_, 'f>, field: &Field<'f>) -> f64 {
    runs(survey, field.accesses.iter())
}

/// Leaves the stores where they are unless it pays to sink them. `None` if nothing pays.
pub fn weigh<'f>(
    survey: &Survey<'_, 'f>,
    mut plan: Promotion<'f>,
    eagerness: Eagerness,
) -> Option<Weighed<'f>> {
    let is_forced = eagerness.is_forced();
    let of_stores = gain_of_stores(survey, &plan).filter(|&gain| is_forced || gain > 0.0);
    if of_stores.is_none() {
        plan.keep_stores();
    }
    let loads = plan.field.accesses.iter().filter(|access| !access.is_store());
    let is_loaded = plan.entries.iter().any(|(_, fill)| matches!(fill, Source::Load(_)));
    let reloads: f64 = plan.reloads.iter().map(|&(point, _)| runs_at_observer(survey, point)).sum();
    let of_loads = runs(survey, loads.clone()) - reloads - if is_loaded { ENTRIES } else { 0.0 };
    let gain = of_loads + of_stores.unwrap_or(0.0);
    let growth = plan.reloads.len() as f64 - loads.clone().count() as f64;
    let pays = gain >= LEAST_GAIN && growth <= gain * GROWTH_PER_GAIN;
    let is_taken = if is_forced { plan.sinks_stores() || loads.count() > 0 } else { pays };
    is_taken.then_some(Weighed { promotion: plan, gain })
}

/// What sinking the stores saves in each trip, or zero if the code would grow too much. `None` if they
/// cannot sink.
fn gain_of_stores<'f>(survey: &Survey<'_, 'f>, plan: &Promotion<'f>) -> Option<f64> {
    let write_backs = plan.write_backs.as_ref()?;
    let stores = plan.field.accesses.iter().filter(|access| access.is_store());
    let size = |it: &WriteBack<'f>| if it.is_conditional { 1.0 + FLAG_TEST } else { 1.0 };
    let at_exits = write_backs.iter().filter(|it| it.is_at_exit).map(size).fold(0.0, f64::max);
    let within = write_backs
        .iter()
        .filter(|it| !it.is_at_exit)
        .map(|it| size(it) * runs_at_observer(survey, it.point));
    let mut gain = runs(survey, stores.clone()) - within.sum::<f64>();
    if !vectorises_without_stores(survey, plan) {
        let mut blocks = FxHashSet::default();
        let setting_flag =
            stores.clone().filter(|store| plan.needs_flag() && blocks.insert(store.block()));
        gain -= at_exits * ENTRIES + runs(survey, setting_flag);
    }
    let growth = write_backs.iter().map(size).sum::<f64>() - stores.count() as f64;
    Some(if growth <= gain * GROWTH_PER_GAIN { gain } else { 0.0 })
}

fn runs<'a, 'f: 'a>(
    survey: &Survey<'_, 'f>,
    accesses: impl Iterator<Item = &'a Access<'f>>,
) -> f64 {
    accesses.map(|access| survey.share(access.block())).sum()
}

fn runs_at_observer<'f>(survey: &Survey<'_, 'f>, point: Point<'f>) -> f64 {
    let share = survey.share(point.inst().block());
    share
        * if is_real_call(point.inst()) && share < RARE_CALL_SHARE {
            RARE_CALL_WEIGHT
        } else {
            OBSERVER_WEIGHT
        }
}

fn vectorises_without_stores<'f>(survey: &Survey<'_, 'f>, plan: &Promotion<'f>) -> bool {
    let Survey { f, body, nodes, .. } = survey;
    let own: FxHashSet<Inst<'f>> = plan.field.accesses.iter().map(|&it| it.into()).collect();
    let is_own = |inst| own.contains(&inst);
    let mut effects = nodes.iter().flat_map(|node| &node.effects).map(|effect| effect.inst);
    body.is_innermost
        && plan.observers.is_empty()
        && CostModel::of(f).vectors() == Vectors::Present
        && nodes.iter().all(|node| node.exits.is_empty() || node.block == body.latch)
        && effects.all(|inst| is_own(inst) || !keeps_loop_scalar(inst) && !inst.effects().writes)
}
