//! What code costs, in plain instructions, and what the vectoriser can take up.

use passes_ir::{BinaryOp, Call, FloatOp, Function, Inst, Kind, Target};

/// The cost of a call, without the work of its callee.
pub const CALL: usize = 4;
/// The cost of a division, a root or a transcendental function.
pub const DIVISION: usize = 8;
/// How many trips a loop is taken to make where nothing tells.
pub const ASSUMED_TRIPS: usize = 8;

const SLOW_INTRINSICS: [&str; 10] =
    ["sqrt", "pow", "powi", "exp", "exp2", "log", "log2", "log10", "sin", "cos"];

/// The costs in one function, on its target.
#[derive(Clone, Copy)]
pub struct CostModel<'f> {
    target: Target<'f>,
}

impl<'f> CostModel<'f> {
    /// No edit of the function outdates it.
    pub fn of(f: &Function<'f>) -> Self {
        Self { target: f.target }
    }

    /// A rough cost of running an instruction once, on any target, where an addition costs 1. A
    /// `getelementptr`, a phi and an unconditional `br` are free, since they seldom become machine
    /// instructions.
    pub fn cost(self, inst: Inst<'f>) -> usize {
        match inst.kind() {
            Kind::Gep(_) | Kind::Phi(_) => 0,
            Kind::Branch(_) if inst.is_jump() => 0,
            Kind::Binary(BinaryOp::Divide(_) | BinaryOp::Remainder(_))
            | Kind::FloatBinary(FloatOp::Divide | FloatOp::Remainder) => DIVISION,
            Kind::Call(call) => of_call(call),
            _ => 1,
        }
    }

    /// Whether the target has vector registers.
    pub fn vectors(self) -> Vectors {
        match self.target.vector_bits() {
            0 => Vectors::Absent,
            1..64 => Vectors::Doubtful,
            _ => Vectors::Present,
        }
    }
}

fn of_call(call: Call<'_>) -> usize {
    let Some(intrinsic) = call.callee().filter(|callee| callee.is_intrinsic()) else { return CALL };
    match intrinsic.name().split('.').nth(1) {
        Some(name) if SLOW_INTRINSICS.contains(&name) => DIVISION,
        _ if keeps_loop_scalar(call.into()) => CALL,
        _ => 1,
    }
}

/// Whether it is likely to keep a loop that holds it from being vectorised: it [may
/// stop](Inst::may_stop) the program, or is a call that writes.
pub fn keeps_loop_scalar(inst: Inst<'_>) -> bool {
    inst.may_stop() || matches!(inst.kind(), Kind::Call(_)) && inst.effects().writes
}

/// Whether the target has vector registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vectors {
    /// It has none.
    Absent,
    /// They are narrow, or the IR names no target.
    Doubtful,
    /// They have at least 64 bits.
    Present,
}
