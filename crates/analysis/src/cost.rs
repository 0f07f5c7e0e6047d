//! What code costs, in plain instructions, and what the vectoriser can take up.

use crate::loops::Body;
use passes_ir::{BinaryOp, Block, Call, FloatOp, Flow, Function, Inst, Kind, Target};

/// The cost of a call, without the work of its callee.
pub const CALL: usize = 4;
/// The cost of a division, a root or a transcendental function.
pub const DIVISION: usize = 8;
/// The cost of a comparison and its branch.
pub const TEST: f64 = 2.0;
/// The cost of a `switch`: a range check, the load of a table's entry, and the jump.
pub const SWITCH: f64 = 5.0;
/// How many instructions may be copied to save all the work of a loop. A share of it buys that share.
const GROWTH_FOR_ALL: f64 = 2000.0;
/// How many trips a loop is taken to make where nothing tells.
pub const ASSUMED_TRIPS: usize = 8;
/// And if it is within another, and so entered often.
pub const ASSUMED_INNER_TRIPS: usize = 6;
/// A gain of a smaller share of a loop's work is easily lost again in register allocation.
pub const LEAST_SHARE: f64 = 0.04;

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

    /// The cost of all of a block's instructions.
    pub fn of_block(self, block: Block<'f>) -> usize {
        block.instructions().map(|inst| self.cost(inst)).sum()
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

/// How often a block of a loop is taken to run in each trip. LLVM's frequencies give each loop within
/// it some thirty trips, where most make a few.
pub fn runs_per_trip<'f>(flow: &Flow<'f>, body: &Body<'f>, block: Block<'f>) -> f64 {
    let graph = flow.graph();
    let (mut runs, mut within) = (1.0, block);
    for header in flow.loops().nest(graph.id(block)) {
        let trips = flow.frequency(graph.block(header));
        runs *= if trips > 0.0 { (flow.frequency(within) / trips).min(1.0) } else { 0.0 };
        if graph.block(header) == body.header {
            break;
        }
        within = graph.block(flow.dominators().idom(header).expect("a header is not the entry"));
        runs *= (trips / flow.frequency(within)).min(ASSUMED_INNER_TRIPS as f64);
    }
    runs
}

/// How often a block is taken to run in one call of its function. Without a profile, each loop around it makes
/// [`ASSUMED_TRIPS`] where LLVM assumes 32.
pub fn runs_per_call<'f>(f: &Function<'f>, block: Block<'f>) -> f64 {
    let depth = f.flow.loops().nest(f.flow.graph().id(block)).take(8).count();
    let share =
        if f.as_global().entry_count().is_some() { 1.0 } else { ASSUMED_TRIPS as f64 / 32.0 };
    f.flow.frequency(block) * share.powi(depth as i32)
}

/// Whether so many more instructions are a fair price for saving this share of a loop's work.
pub fn growth_pays(instructions: usize, share: f64) -> bool {
    instructions as f64 <= share * GROWTH_FOR_ALL
}

/// The cost of one trip of a loop, with the loops within it.
pub fn work_per_trip<'f>(f: &Function<'f>, body: &Body<'f>) -> f64 {
    body.blocks
        .iter()
        .map(|&block| CostModel::of(f).of_block(block) as f64 * runs_per_trip(&f.flow, body, block))
        .sum()
}

fn of_call(call: Call<'_>) -> usize {
    let Some(intrinsic) = call.callee().filter(|callee| callee.is_intrinsic()) else { return CALL };
    match intrinsic.name().split('.').nth(1) {
        Some(name) if SLOW_INTRINSICS.contains(&name) => DIVISION,
        _ if keeps_loop_scalar(call.into()) => CALL,
        _ => 1,
    }
}

/// Whether it calls anything but an intrinsic.
pub fn is_real_call(inst: Inst<'_>) -> bool {
    matches!(inst.kind(), Kind::Call(call) if !call.callee().is_some_and(|it| it.is_intrinsic()))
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
