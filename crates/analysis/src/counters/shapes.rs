//! Guesses from the shape of the code.

use passes_ir::{BinaryOp, CastKind, Inst, Kind, Phi, Value};

/// The budget: how many instructions may lie between a counter and its next value.
const MAX_STEPS: usize = 8;
/// And between a counter and a value that follows it.
const MAX_DISTANCE: usize = 4;

/// Whether `next` comes from the phi by a few additions, subtractions, casts and `getelementptr`s.
/// `changing` gives the one operand of an instruction that is not loop-invariant, if there is just
/// one.
pub fn steps_from<'f>(
    phi: Phi<'f>,
    mut next: Inst<'f>,
    changing: impl Fn(Inst<'f>) -> Option<Inst<'f>>,
) -> bool {
    for _ in 0..MAX_STEPS {
        match is_step(next).then(|| changing(next)).flatten() {
            Some(before) => next = before,
            None => break,
        }
    }
    next == phi.into()
}

/// Whether a value looks like a counter with a constant step, give or take a few additions and
/// casts. This guess needs no analysis of the loops.
pub fn follows_a_counter(mut value: Value<'_>) -> bool {
    for _ in 0..MAX_DISTANCE {
        let Some(inst) = value.as_inst() else { return false };
        value = match inst.kind() {
            Kind::Phi(phi) => {
                let mut others =
                    phi.operands().filter_map(Value::as_inst).filter(|&next| next != inst);
                return others.any(|next| steps_from(phi, next, only_variable));
            }
            Kind::Cast(cast, _) if is_step(inst) => cast.source(),
            Kind::Binary(BinaryOp::Add | BinaryOp::Sub) => {
                inst.operand(inst.operand(0).is_constant().into())
            }
            _ => return false,
        };
    }
    false
}

fn only_variable(inst: Inst<'_>) -> Option<Inst<'_>> {
    let mut variables = inst.operands().filter(|operand| !operand.is_constant());
    variables.next().filter(|_| variables.next().is_none())?.as_inst()
}

/// Whether it is worth asking ScalarEvolution about a phi of a loop's header: its next value looks
/// like a step of fixed length. `in_loop` gives the instruction of a value that the loop computes.
pub fn may_be_counter<'f>(phi: Phi<'f>, in_loop: impl Fn(Value<'f>) -> Option<Inst<'f>>) -> bool {
    let is_fixed = |value| in_loop(value).is_none();
    let is_fixed_step = |inst: Inst<'f>| match inst.kind() {
        Kind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or) => inst.operands().any(is_fixed),
        Kind::Gep(_) => inst.operands().skip(1).all(is_fixed),
        Kind::ExtractValue(_) => true,
        _ => is_step(inst),
    };
    let steps_on_every_path = |inst: Inst<'f>| match inst.kind() {
        Kind::Phi(_) => inst.operands().all(|value| in_loop(value).is_some_and(is_fixed_step)),
        _ => is_fixed_step(inst),
    };
    (phi.ty().is_int() || phi.ty().is_pointer())
        && phi.operands().filter_map(&in_loop).any(steps_on_every_path)
}

/// Whether ScalarEvolution, and so the loop passes, can follow a counter through the instruction.
pub fn is_linear(inst: Inst<'_>) -> bool {
    is_step(inst) || matches!(inst.kind(), Kind::Binary(BinaryOp::Mul | BinaryOp::ShiftLeft))
}

/// Whether it adds to a counter, or gives it another type.
fn is_step(inst: Inst<'_>) -> bool {
    match inst.kind() {
        Kind::Binary(BinaryOp::Add | BinaryOp::Sub) | Kind::Gep(_) => true,
        Kind::Cast(_, cast) => !cast.converts_float() && cast != CastKind::IntToPointer,
        _ => false,
    }
}
