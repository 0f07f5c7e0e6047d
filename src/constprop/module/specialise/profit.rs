//! Which candidates pay for their copies, and in what order.

use rustc_hash::FxHashMap;

use super::estimate::{Estimate, Estimator, LEAST_SHARE_SAVED};
use super::{Candidate, Variant};
use passes_kit::Log;
use passes_kit::analysis::cost::{growth_pays, runs_per_call};
use passes_kit::ir::{AttributeSite, Block, Call, FunctionRef, Module};

/// The inliner takes a function of no more instructions, and then sees the constants by itself.
const INLINED_SIZE: usize = 40;

pub fn will_be_inlined<'m>(module: &Module<'m>, function: FunctionRef<'m>) -> bool {
    let has = |name| function.has_attribute(AttributeSite::Function, name);
    let is_small = || {
        module
            .blocks(function)
            .into_iter()
            .flat_map(Block::instructions)
            .nth(INLINED_SIZE)
            .is_none()
    };
    has("alwaysinline") || !has("noinline") && is_small()
}

/// Those that pay, with the most saving for each instruction first.
pub fn rank<'m>(
    module: &Module<'m>,
    estimator: &mut Estimator<'_, 'm>,
    mut candidates: Vec<Candidate<'m>>,
    log: &Log,
) -> Vec<Candidate<'m>> {
    if estimator.eagerness.is_forced() {
        candidates.retain(|it| estimator.of(module, &it.variant).saved > 0.0);
        return candidates;
    }
    let mut call_counts = CallCounts::default();
    let worth = |candidate: Candidate<'m>| {
        let per_call = saving_per_instruction(module, estimator, &candidate.variant, log)?;
        let runs: f64 = candidate.calls.iter().map(|&call| call_counts.of(module, call)).sum();
        (runs > 0.0).then_some((runs * per_call, candidate))
    };
    let mut ranked: Vec<_> = candidates.into_iter().filter_map(worth).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked.into_iter().map(|(_, candidate)| candidate).collect()
}

/// Whether a variant that a copy calls saves something, which that copy has counted on.
pub fn is_part_of_a_gain<'m>(
    module: &Module<'m>,
    estimator: &mut Estimator<'_, 'm>,
    variant: &Variant<'m>,
) -> bool {
    let estimate = estimator.of(module, variant);
    estimate.is_worth_a_copy() || estimator.eagerness.is_forced() && estimate.saved > 0.0
}

/// `None` unless the variant pays.
fn saving_per_instruction<'m>(
    module: &Module<'m>,
    estimator: &mut Estimator<'_, 'm>,
    variant: &Variant<'m>,
    log: &Log,
) -> Option<f64> {
    let arguments = module.arguments(variant.function);
    let bounds = variant
        .bindings(&arguments)
        .map(|(argument, it)| estimator.bounds.of(module, argument, it));
    if bounds.map(|it| it.share).sum::<f64>() < LEAST_SHARE_SAVED {
        return None;
    }
    let Estimate { work, saved_in_loops, size, .. } = estimator.of(module, variant);
    let share = if work > 0.0 { (saved_in_loops / work).min(1.0) } else { 0.0 };
    log.trace(|| {
        format!(
            "{} with {variant}: {size} instructions save {:.0}%",
            **variant.function,
            100.0 * share
        )
    });
    (share >= LEAST_SHARE_SAVED && growth_pays(size, share)).then(|| saved_in_loops / size as f64)
}

/// How often each block runs: in all if there is a profile, and otherwise in one call of its function.
#[derive(Default)]
struct CallCounts<'m>(FxHashMap<Block<'m>, f64>);

impl<'m> CallCounts<'m> {
    fn of(&mut self, module: &Module<'m>, call: Call<'m>) -> f64 {
        if !self.0.contains_key(&call.block()) {
            let f = module.read(call.block().function());
            let calls = if f.setting.may_grow() {
                f.as_global().entry_count().unwrap_or(1) as f64
            } else {
                0.0
            };
            self.0.extend(f.flow.blocks().map(|block| (block, calls * runs_per_call(&f, block))));
        }
        self.0[&call.block()]
    }
}
