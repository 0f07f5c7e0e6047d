//! Brings out the count of a loop that hides it, for my-versioning and for LLVM's vectoriser.
//!
//! - `phases`: a flag that flips once makes two loops of one, as in Rust's `chain`.
//! - `steps`: a counter that stands still in its last trip, as in `a..=b`, steps in all the others.
//! - `joined`: an exit on several counters becomes one on the first.
//! - `exact`: an exit on `<` becomes one on `!=`, whose count is a plain difference.

pub mod exact;
pub mod joined;
pub mod phases;
pub mod steps;

use passes_kit::analysis::checks::Check;
use passes_kit::ir::{Block, BlockId, Flow};

/// A loop's exit at its one latch, as a check that passes to the header.
fn latch_exit<'f>(flow: &Flow<'f>, header: BlockId) -> Option<Check<'f>> {
    let (graph, tree) = (flow.graph(), flow.dominators());
    let mut latches =
        graph.predecessors(header).iter().filter(|&&from| tree.dominates(header, from));
    let latch = latches.next().filter(|_| latches.next().is_none())?;
    Check::towards(graph.block(*latch), graph.block(header))
}

fn headers<'f>(flow: &Flow<'f>) -> impl Iterator<Item = (BlockId, Block<'f>)> {
    let headers = flow.graph().post_order().iter().rev().filter(|&&id| flow.loops().is_header(id));
    headers.map(|&id| (id, flow.graph().block(id)))
}
