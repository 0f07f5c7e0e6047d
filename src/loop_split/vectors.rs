//! Guesses whether the vectoriser will make good code of a loop, or of a part of it.

use rustc_hash::FxHashSet;

use super::survey::{Fold, Survey};
use passes_kit::analysis::cost::{self, CostModel, Vectors};
use passes_kit::analysis::counters;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{BinaryOp, Inst, Kind, Phi, Sign, Value};

/// Whether it is straight code whose addresses move by fixed steps, and whose trips hand each other
/// nothing but sums.
pub fn suit<'f>(costs: CostModel<'f>, body: &Body<'f>, survey: &Survey<'_, 'f>) -> bool {
    let (counters, others): (Vec<_>, Vec<_>) =
        body.header.phis().partition(|&phi| is_counter(body, survey, phi));
    // A branch that goes the same way in every trip can be taken out of the loop.
    let mut changing: FxHashSet<Value<'f>> = body.header.phis().map(Value::from).collect();
    for inst in survey.instructions() {
        if !inst.is_computation() && !inst.is_terminator()
            || survey.needed[&inst].iter().any(|input| changing.contains(input))
        {
            changing.insert(inst.into());
        }
    }
    let leaves = |inst: &Inst<'f>| body.exits_of(inst.block()).next().is_some();
    let branches = survey.instructions().filter(|inst| {
        inst.is_terminator() && (changing.contains(&(*inst).into()) || leaves(inst))
    });
    body.is_innermost
        && costs.vectors() != Vectors::Absent
        && branches.count() == 1
        && survey.instructions().all(|inst| !cost::keeps_loop_scalar(inst))
        && has_regular_addresses(body, survey, &counters)
        && others.into_iter().all(|phi| !is_recurrence(body, survey, phi))
}

/// Whether each trip adds the same to it. A part may have counters that the loop has not.
fn is_counter<'f>(body: &Body<'f>, survey: &Survey<'_, 'f>, phi: Phi<'f>) -> bool {
    let changing = |inst: Inst<'f>| {
        let mut inputs = survey.needed[&inst].iter().filter_map(|&input| body.definition(input));
        inputs.next().filter(|_| inputs.next().is_none())
    };
    changing(phi.into()).is_some_and(|next| counters::steps_from(phi, next, changing))
}

fn has_regular_addresses<'f>(
    body: &Body<'f>,
    survey: &Survey<'_, 'f>,
    counters: &[Phi<'f>],
) -> bool {
    let is_difference = |inst: Inst<'f>| {
        let is_it =
            |&(site, fold): &(Inst<'f>, _)| site == inst && matches!(fold, Fold::Difference(..));
        survey.folding.values.iter().any(is_it) || survey.laps.iter().any(|lap| lap.site == inst)
    };
    let mut regular: FxHashSet<Inst<'f>> = counters.iter().map(|&phi| phi.into()).collect();
    for inst in survey.instructions() {
        use BinaryOp::{And, Or, ShiftRight};
        let is_regular =
            |&value: &Value<'f>| body.definition(value).is_none_or(|it| regular.contains(&it));
        let inputs = &survey.needed[&inst];
        match inst.kind() {
            Kind::Load(_) | Kind::Store(_) if !inputs.last().is_some_and(is_regular) => {
                return false;
            }
            _ if !inputs.iter().all(is_regular) => {}
            // The vectoriser tests at run time that a constant mask does not wrap.
            Kind::Binary(And) if !inputs[1].is_constant() && !is_difference(inst) => {}
            Kind::Binary(And | Or) => _ = regular.insert(inst),
            _ if counters::is_linear(inst) => _ = regular.insert(inst),
            // So an `int` is extended within a counter of 64 bits.
            Kind::Binary(ShiftRight(Sign::Signed)) if inputs[1].as_int() == Some(32) => {
                regular.insert(inst);
            }
            _ if is_difference(inst) => _ = regular.insert(inst),
            _ => {}
        }
    }
    true
}

/// Whether each trip needs what the last one made of the phi. A sum of integers can be reordered,
/// unless the trips store it as it grows.
fn is_recurrence<'f>(body: &Body<'f>, survey: &Survey<'_, 'f>, phi: Phi<'f>) -> bool {
    let mut dependent = FxHashSet::from_iter([Value::from(phi)]);
    let mut is_stored = false;
    for inst in survey
        .instructions()
        .filter(|inst| inst.block() != body.header || !matches!(inst.kind(), Kind::Phi(_)))
    {
        if survey.needed[&inst].iter().any(|input| dependent.contains(input)) {
            dependent.insert(inst.into());
            is_stored |= inst.effects().writes;
        }
    }
    let is_next = |input: &Value<'f>| *input != phi.into() && dependent.contains(input);
    let is_cyclic = survey.needed[&phi.into()].iter().any(is_next);
    is_cyclic && (is_stored || !phi.ty().is_int())
}
