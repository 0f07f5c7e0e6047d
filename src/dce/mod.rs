//! Dead code elimination.
//!
//! Everything is dead until it is shown to matter. The roots are the instructions with an effect,
//! the returns, and the branches that close a cycle, since running for ever is an effect too. From
//! them liveness flows along three kinds of dependence:
//!
//! - **Data.** A live instruction needs its operands. A cycle of phis that feeds only itself is
//!   never reached, and goes.
//! - **Memory.** A write to a buffer whose every use is in sight is no root. It is live once any
//!   read of that buffer is, so a buffer that only feeds itself goes too.
//! - **Control.** A branch is live if it decides which live block runs next.
//!
//! ```text
//!        a                  a
//!       / \                 |         Nothing in b or c is live, so whichever way a goes,
//!      b   c       =>       b         d is the next block to do anything. The branch becomes
//!       \ /                 |         a jump, and its condition is no longer needed.
//!        d                  d
//! ```
//!
//! `trivial` does less, and needs no graph: it deletes unused instructions, then their operands.
//!
//! Requires nothing. Keeps the dominator trees, and the whole graph unless a branch dies.

mod buffers;
mod control;
mod liveness;
mod removal;
mod trivial;

use liveness::Liveness;
use passes_kit::Log;
use passes_kit::ir::{Function, Inst, Remarks, Subject};
use passes_kit::{Mode, Parameters, Pass, Place};

pub const PASS: Pass = Pass::function("my-dce", run)
    .parameters(&[TRIVIAL])
    .places(&[Place::InsteadOf("ADCEPass")])
    .compare_with("adce")
    .preparation("sroa")
    .modes(&[Mode::new(TRIVIAL).compare_with("dce")]);

const TRIVIAL: &str = "trivial";

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    if parameters.has(TRIVIAL) {
        subject.edit(|f| trivial::run(f, log));
    } else {
        subject.edit(|f| remove_dead_code(f, log));
    }
}

fn remove_dead_code(f: &mut Function<'_>, log: &Log) {
    let mut liveness = Liveness::from_roots(f);
    let mut jumps = control::solve(f, &mut liveness);

    // What the rewrite limit spares becomes a root, so that all it needs is spared with it.
    let mut is_settled = true;
    for inst in liveness.dead() {
        if !permit(inst, f.remarks, log) {
            liveness.keep(inst);
            is_settled = false;
        }
    }
    if !is_settled {
        jumps = control::solve(f, &mut liveness);
    }

    let (dead, buffers) = (liveness.dead(), liveness.unread_buffers());
    if !dead.is_empty() {
        removal::abandon(f, &buffers, log);
    }
    removal::remove(f, &dead, &jumps, log);
}

fn permit<'f>(inst: Inst<'f>, remarks: Remarks<'f>, log: &Log) -> bool {
    let describe = || format!("remove {inst}");
    if inst.is_terminator() {
        return log.permit("branches removed", describe);
    }
    let is_permitted = log.permit("instructions removed", describe);
    if is_permitted {
        remarks.applied("Removed", inst, || format!("removed a dead {}", inst.opcode()));
    }
    is_permitted
}
