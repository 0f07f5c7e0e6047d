//! The metadata and the branch weights of a loop and of its parts.

use super::plan::Extent;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::versioning::is_left_alone;
use passes_kit::ir::{Block, Code, Inst, LoopHint};

/// Link-time optimisation runs the pass twice, and this keeps it from splitting a part again.
const PART: LoopHint = LoopHint::new("my-loop-split.part", None);
/// It spoke of the whole loop.
const TRIP_COUNT: &str = "llvm.loop.estimated_trip_count";
/// Weights for a branch whose condition seldom holds, and for one whose condition mostly does.
pub const SELDOM: [u32; 2] = [1, 127];
pub const MOSTLY: [u32; 2] = [127, 1];

pub fn is_part(body: &Body<'_>) -> bool {
    body.latch.terminator().has_loop_hint(PART.name)
}

/// Whether the loop has been vectorised, or is to be transformed only as its pragmas say.
pub fn is_spoken_for(body: &Body<'_>) -> bool {
    body.latch.terminator().has_loop_hint("llvm.loop.isvectorized") || is_left_alone(body)
}

/// Gives a part the loop's hints. A short one is neither vectorised nor unrolled, whatever they
/// say.
pub fn mark<'f>(code: &mut Code<'f>, latch: Inst<'f>, body: &Body<'f>, extent: Extent) {
    let model = body.latch.terminator();
    if extent == Extent::Many {
        return code.set_loop_hints(latch, model, &[TRIP_COUNT], &[PART]);
    }
    let dropped = [
        TRIP_COUNT,
        "llvm.loop.vectorize.",
        "llvm.loop.interleave.",
        "llvm.loop.unroll",
        "llvm.loop.distribute.",
    ];
    let added = [
        PART,
        LoopHint::new("llvm.loop.vectorize.width", Some(1)),
        LoopHint::new("llvm.loop.interleave.count", Some(1)),
        LoopHint::new("llvm.loop.unroll.disable", None),
    ];
    code.set_loop_hints(latch, model, &dropped, &added);
}

/// The weights of a branch that decides in each trip whether the loop goes on.
#[derive(Clone, Copy)]
pub struct Profile<'f> {
    pub block: Block<'f>,
    pub stay: u32,
    pub leave: u32,
}

impl<'f> Profile<'f> {
    pub fn of(body: &Body<'f>) -> Option<Self> {
        let block = [body.latch, body.header]
            .into_iter()
            .find(|&block| body.exits_of(block).count() == 1)?;
        let [first, second] = block.terminator().branch_weights()?;
        let (stay, leave) =
            if body.contains(block.successors()[0]) { (first, second) } else { (second, first) };
        (leave > 0).then_some(Self { block, stay, leave })
    }

    pub fn trips(self) -> u64 {
        1 + u64::from(self.stay / self.leave)
    }

    /// A short part is taken to make two trips, and the long parts to share the loop's.
    pub fn of_part(self, extent: Extent, long_parts: usize) -> Self {
        let share = (u64::from(self.stay) + u64::from(self.leave)) / long_parts.max(1) as u64;
        let stay = match extent {
            Extent::Many => share.saturating_sub(self.leave.into()) as u32,
            Extent::Few | Extent::Spare | Extent::One => self.leave.min(self.stay),
        };
        Self { stay, ..self }
    }
}
