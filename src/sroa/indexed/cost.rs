//! Whether selects are better than the array in memory.

use super::cases::Indexed;
use crate::sroa::uses::Uses;
use passes_kit::analysis::{cost, counters};
use passes_kit::ir::{Function, Inst};

/// How many loops around an access are counted.
const MAX_DEPTH: usize = 8;
/// How many selects may be made for each access that goes. Each comes with a comparison. Both
/// selects and accesses count [`cost::ASSUMED_TRIPS`] times for each loop around them.
const SELECTS_PER_ACCESS: f64 = 0.75;

pub fn pays<'f>(f: &Function<'f>, uses: &Uses<'f>, all: &[Indexed<'f>]) -> bool {
    // A loop over the array is better unrolled, which makes its index constant.
    if all.iter().any(|indexed| counters::follows_a_counter(indexed.index)) {
        return false;
    }
    // A choice of two always pays, for it may let a loop be vectorised.
    let may_grow = f.setting.may_grow();
    if may_grow && all.iter().all(|indexed| indexed.cases.len() <= 2) {
        return true;
    }
    let runs = |inst: Inst<'f>| {
        let depth = f.flow.loops().nest(f.flow.graph().id(inst.block())).take(MAX_DEPTH).count();
        if may_grow { (cost::ASSUMED_TRIPS as f64).powi(depth as i32) } else { 1.0 }
    };
    let accesses = all.iter().map(|indexed| indexed.access.into());
    let saved: f64 =
        uses.slices.iter().map(|slice| slice.role.user()).chain(accesses).map(runs).sum();
    let selects = |indexed: &Indexed<'f>| {
        let each_time = indexed.cases.len() - usize::from(!indexed.access.is_store());
        each_time as f64 * runs(indexed.access.into())
    };
    all.iter().map(selects).sum::<f64>() <= SELECTS_PER_ACCESS * saved
}
