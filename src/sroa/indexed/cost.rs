//! Whether selects are better than the array in memory.

use super::cases::Indexed;
use crate::sroa::uses::Uses;
use passes_kit::ir::{BinaryOp, Function, Inst, Kind, Value};

/// How many trips a loop is taken to make, and how many loops around an access are counted.
const TRIPS: f64 = 8.0;
const MAX_DEPTH: usize = 8;
/// How many selects may be made for each access that goes. Each comes with a comparison.
const SELECTS_PER_ACCESS: f64 = 0.75;
/// The budget: how many instructions may lie between a counter and an index.
const MAX_STEPS: usize = 4;

pub fn pays<'f>(f: &Function<'f>, uses: &Uses<'f>, all: &[Indexed<'f>]) -> bool {
    if all.iter().any(|indexed| follows_a_counter(indexed.index)) {
        return false;
    }
    // A choice of two always pays, for it may let a loop be vectorised.
    let may_grow = f.setting.may_grow();
    if may_grow && all.iter().all(|indexed| indexed.cases.len() <= 2) {
        return true;
    }
    let runs = |inst: Inst<'f>| {
        let depth = f.flow.loops().nest(f.flow.graph().id(inst.block())).take(MAX_DEPTH).count();
        if may_grow { TRIPS.powi(depth as i32) } else { 1.0 }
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

/// A loop over the array is better unrolled, which makes its index constant.
fn follows_a_counter(mut index: Value<'_>) -> bool {
    let is_step = |value: Value<'_>| {
        matches!(value.kind(), Kind::Binary(BinaryOp::Add | BinaryOp::Sub))
            && value.as_inst().is_some_and(|step| step.operand(1).is_constant())
    };
    for _ in 0..MAX_STEPS {
        let Some(inst) = index.as_inst() else { return false };
        index = match inst.kind() {
            Kind::Phi(phi) => {
                return phi.operands().any(|next| {
                    is_step(next) && next.as_inst().is_some_and(|step| step.operand(0) == index)
                });
            }
            Kind::Cast(cast, _) => cast.source(),
            Kind::Binary(BinaryOp::Add | BinaryOp::Sub) => {
                inst.operand(inst.operand(0).is_constant().into())
            }
            _ => return false,
        };
    }
    false
}
