//! Sparse conditional propagation of constants and ranges.
//!
//! The solver starts by believing that no edge is ever taken and that no instruction ever has a
//! value, and gives way only as far as the code forces it to. So it finds what no single sweep of
//! folding could, such as a constant that keeps dead the one branch that would change it.
//!
//! - `fact` is what can be known of a value: a constant, a range, not null, or its fields' facts.
//! - `network` has a node for each instruction, block and edge. `wiring` builds it, and adds a node
//!   for each value that a branch or an assumption narrows, which the uses below it read instead.
//! - `evaluate` computes one node's fact from its inputs', and `solver` repeats that until nothing
//!   changes.
//! - `rewrite` then edits the function.
//! - `module` does the same for all of a module's functions at once, as `my-ipconstprop`.
//!
//! Round a cycle a range could grow one value at a time. After a few steps it is *widened* to the
//! next constant that the code compares it with; once all is stable, a few more sweeps *narrow* it
//! again:
//!
//! ```text
//!   level = phi [0, entry], [next, loop]        0, 0..=31, 0..=59, 0..=255: stable
//!   next  = (7 * level + byte) / 8              0..=255
//!   out   = min(max(next, 0), 255)              is `next`
//! ```
//!
//! A fact says what a value is *unless it is poison*. That is enough to replace the value, and to
//! add a flag to its user, but says nothing of its `freeze`. `undef` may be taken for a constant
//! only by an instruction that is then replaced by that constant; otherwise it is any value at all.
//!
//! `fold-only` does less: it folds the instructions whose operands are all constants.
//!
//! Requires the dominator tree. Keeps the dominator trees, and the whole graph unless an edge dies.

mod evaluate;
mod fact;
mod fold_only;
pub mod module;
mod network;
mod outcomes;
mod rewrite;
mod solver;
mod wiring;

use passes_kit::Log;
use passes_kit::ir::{Function, Subject};
use passes_kit::{Parameters, Pass, Place};

pub const PASS: Pass = Pass::function("my-constprop", run)
    .parameters(&[FOLD_ONLY])
    .places(&[Place::InsteadOf("SCCPPass")])
    .compare_with("sccp")
    .preparation("sroa");

const FOLD_ONLY: &str = "fold-only";

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    if parameters.has(FOLD_ONLY) {
        subject.edit(|f| fold_only::run(f, log));
    } else {
        subject.edit(|f| propagate(f, log));
    }
}

fn propagate(f: &mut Function<'_>, log: &Log) {
    let solution = solver::solve(wiring::build(f));
    log.trace(|| solution.to_string());

    let (network, part) = (&solution.network, &solution.network.parts[0]);
    if let Some(chosen) = rewrite::constants::choices(network, log) {
        rewrite::constants::make_choices(f, network, part, &chosen);
        rewrite::apply(f, &solution, part, log);
    }
}
