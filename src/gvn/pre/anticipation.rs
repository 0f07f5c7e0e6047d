//! Whether the program, once at a join, is sure to get to a point below it.

use smallvec::{SmallVec, smallvec};

use crate::gvn::body::Point;
use crate::gvn::values::Values;
use passes_kit::ir::BlockId;

/// The budget: how many blocks may lie between the two.
const MAX_BLOCKS: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Anticipation {
    /// Some path leads elsewhere, and a copy would make it longer.
    None,
    /// Every path leads there, but a call or a loop on the way may never finish.
    UnlessStopped,
    Certain,
}

pub fn anticipation(values: &Values<'_, '_>, join: BlockId, point: Point) -> Anticipation {
    let body = values.body();
    let between = body.blocks[join].top..=body.blocks[point.block].top;
    let mut may_stop = body.may_stop_before(point);
    let mut blocks: SmallVec<[_; 16]> = smallvec![join];
    for next in 0..MAX_BLOCKS {
        let Some(&block) = blocks.get(next) else {
            return if may_stop { Anticipation::UnlessStopped } else { Anticipation::Certain };
        };
        if block == point.block {
            continue;
        }
        may_stop |= body.blocks[block].may_stop;
        let mut edges = body.outgoing(block).filter(|&edge| values.is_edge_live(edge)).peekable();
        if edges.peek().is_none() {
            return Anticipation::None;
        }
        for edge in edges.map(|edge| &body.edges[edge]) {
            if edge.to == join
                || !between.contains(&body.blocks[edge.to].top)
                || blocks.len() == MAX_BLOCKS
            {
                return Anticipation::None;
            }
            may_stop |= edge.retreats;
            if !blocks.contains(&edge.to) {
                blocks.push(edge.to);
            }
        }
    }
    Anticipation::None
}
