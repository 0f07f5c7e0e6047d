//! Which instructions may go once nothing uses their value, and a worklist that takes them.

use crate::ssa::remove_needless;
use passes_ir::{
    Call, Code, Effects, Function, Inst, Intrinsic, Kind, LifetimeMarker, Shape, Target, Value,
};

/// Whether the instruction may be erased once nothing uses its value. Besides those without
/// effects, that is true of an allocation, `free(null)`, `assume(true)` and the like.
pub fn is_removable<'f>(inst: Inst<'f>, target: Target<'f>) -> bool {
    let effects = inst.effects();
    if !(effects.writes
        || effects.unwinds
        || effects.may_not_return
        || effects.is_terminator_or_pad)
    {
        return true;
    }
    match inst.kind() {
        _ if effects.is_terminator_or_pad => false,
        // An ordered load counts as a write, but no store to a constant exists to be ordered with.
        Kind::Load(load) => !load.is_volatile() && load.pointer().points_to_constant(),
        Kind::Call(call) => is_idle(call, effects, target),
        _ => false,
    }
}

/// Whether a call that is declared to have effects has none that count.
fn is_idle<'f>(call: Call<'f>, effects: Effects, target: Target<'f>) -> bool {
    let holds = || call.operand(0).as_int().is_some_and(|condition| condition != 0);
    match call.intrinsic() {
        // These claim to write only so that they stay in order.
        Intrinsic::AllowCheck | Intrinsic::InvariantBarrier | Intrinsic::StackSave => true,
        Intrinsic::RelaxedFloat => true,
        Intrinsic::Assume => holds() && !call.has_bundles(),
        Intrinsic::Guard => holds(),
        Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {
            call.as_marker().is_some_and(|marker| marker.pointer().is_undef_or_poison())
        }

        Intrinsic::Other => call.is_external() && is_idle_library_call(call, effects, target),
        _ => false,
    }
}

/// The library's description is costly to set up, so each question has a cheap test in front.
fn is_idle_library_call<'f>(call: Call<'f>, effects: Effects, target: Target<'f>) -> bool {
    let is_nothing = |value: Value<'f>| value.is_zero() || value.is_undef_or_poison();
    match call.ty().shape() {
        Shape::Pointer => target.is_removable_allocation(call),
        _ if effects.may_not_return => false,
        Shape::Float => target.is_silent_math(call),
        _ => call.operands().any(is_nothing) && target.freed_pointer(call).is_some_and(is_nothing),
    }
}

/// Erases each candidate that is unused and [removable](is_removable), and then the operands that
/// this leaves so. `permit` is asked before each, and spares it by returning false. Debug info is
/// salvaged.
pub fn erase_unused<'f>(
    f: &mut Function<'f>,
    mut candidates: Vec<Inst<'f>>,
    mut permit: impl FnMut(Inst<'f>) -> bool,
) {
    while let Some(inst) = candidates.pop() {
        if inst.is_erased()
            || f.code.is_used(inst)
            || !is_removable(inst, f.target)
            || !permit(inst)
        {
            continue;
        }
        candidates.extend(inst.operands().filter_map(|operand| operand.as_inst()));
        f.code.erase_salvaging(inst);
    }
}

/// The lifetime markers of an alloca. `None` if it has any other use.
pub fn lone_markers<'f>(code: &Code<'f>, alloca: Inst<'f>) -> Option<Vec<LifetimeMarker<'f>>> {
    code.uses(alloca).map(|at| at.user.as_marker()).collect()
}

/// Clears up after an edit: it erases the unreachable blocks. Of the `leftovers`, it erases those that
/// are unused, and replaces the phis that have only one value.
pub fn tidy<'f>(f: &mut Function<'f>, leftovers: impl IntoIterator<Item = Value<'f>>) {
    f.erase_unreachable_blocks();
    let leftovers: Vec<_> =
        leftovers.into_iter().filter(|it| !it.is_erased()).filter_map(Value::as_inst).collect();
    let as_phi = |inst: &Inst<'f>| if let Kind::Phi(phi) = inst.kind() { Some(phi) } else { None };
    remove_needless(f, leftovers.iter().filter_map(as_phi).collect());
    erase_unused(f, leftovers, |_| true);
}
