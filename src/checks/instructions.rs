//! Two questions that several phases ask of an instruction.

use passes_kit::ir::{Inst, Kind};

/// Whether it calls anything but an intrinsic.
pub fn is_real_call(inst: Inst<'_>) -> bool {
    matches!(inst.kind(), Kind::Call(call) if !call.callee().is_some_and(|it| it.is_intrinsic()))
}

/// Whether it computes an integer or an address that is the same whenever its operands are. That is
/// not so of a `freeze`, nor of floating point.
pub fn is_repeatable(inst: Inst<'_>) -> bool {
    match inst.kind() {
        Kind::Call(call) => call.binary_op().is_some() || call.checked_op().is_some(),
        Kind::Cast(_, cast) => !cast.converts_float(),
        Kind::Binary(_) | Kind::ExtractValue(_) | Kind::Gep(_) | Kind::IntCompare(_) => true,
        Kind::Select(_) => inst.ty().is_int() || inst.ty().is_pointer(),
        _ => false,
    }
}
