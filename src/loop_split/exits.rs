//! Turns down a loop that may leave early, since its count does not say how long it runs.

use std::iter;

use super::obstacle::Obstacle;
use super::sites::Sites;
use super::trips::{FEW, Trips};
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Kind, ScalarEvolution, Sign};

/// The budget: how many blocks may lie between an exit and its trap.
const MOST_STEPS_TO_TRAP: usize = 4;

/// No exit may hang on data.
pub fn check_code<'f>(body: &Body<'f>, sites: &Sites<'f>) -> Result<(), Obstacle<'f>> {
    sites.main_exit.ok_or(Obstacle::NoCount)?;
    let is_counted = |block| sites.counted_exits.contains(&block);
    other_exits(body, sites).all(is_counted).then_some(()).ok_or(Obstacle::LeavesEarly)
}

/// One that hangs on a counter must be taken within a few trips of the end.
pub fn check_count<'e, 'f>(
    evolution: &ScalarEvolution<'e, 'f>,
    body: &Body<'f>,
    sites: &Sites<'f>,
    trips: &Trips<'e, 'f>,
) -> Result<(), Obstacle<'f>> {
    let last = trips.count.ok_or(Obstacle::NoCount)?.last_trip;
    let lead = |block| {
        let own = evolution.exit_count(body.header, Some(block))?;
        let own = evolution.resize(own, evolution.bits(last), Sign::Unsigned);
        evolution.constant(evolution.add_scaled(last, own, -1), Sign::Signed)
    };
    let is_late = |block| lead(block).is_some_and(|trips| trips <= FEW.into());
    other_exits(body, sites).all(is_late).then_some(()).ok_or(Obstacle::LeavesEarly)
}

/// The blocks, besides the main exit, that leave the loop though nothing has gone wrong.
fn other_exits<'f>(body: &Body<'f>, sites: &Sites<'f>) -> impl Iterator<Item = Block<'f>> {
    let leaves = |&block: &Block<'f>| {
        Some(block) != sites.main_exit && !body.exits_of(block).all(is_failure)
    };
    body.blocks.iter().copied().filter(leaves)
}

/// Whether an exit is taken only when something has gone wrong: by an exception, or towards a trap.
fn is_failure(exit: Block<'_>) -> bool {
    let way = iter::successors(Some(exit), |block| {
        block
            .successors()
            .first()
            .copied()
            .filter(|_| block.terminator().branch_condition().is_none())
    });
    let mut ends = way.take(MOST_STEPS_TO_TRAP).map(Block::terminator);
    exit.instructions().any(|inst| inst.effects().is_terminator_or_pad && !inst.is_terminator())
        || ends.any(|end| matches!(end.kind(), Kind::Unreachable))
}
