//! Removes the safety checks that cannot fail: those of Rust, of hardened C and C++, and of `assert`.
//!
//! A *check* is a branch of which one side soon ends the program or throws. A program that fails one
//! still fails at that very check, with the same values and after the same effects, since a check is
//! only ever left out where it would have passed.
//!
//! 1. `counts` brings out the count of a loop that hides it. That leaves parts of the loop's exit
//!    without purpose, which it has `prove` remove.
//! 2. `prove` removes the checks that cannot fail, by the relations between values.
//! 3. `counts::joined` gives one exit to a loop with several counters. It waits for the proofs, which
//!    draw on each counter's bound.
//! 4. `counts::exact` turns a loop's `<` into `!=`. It comes last, since `!=` tells the prover less.
//!
//! It runs after all inlining, so its copies keep nothing from being inlined. my-versioning follows it,
//! and takes on the checks that are left. `force` sets the cost model aside.
//!
//! Makes its own loop-simplify and LCSSA form. Keeps the dominator trees.

mod counts;
mod prove;

use counts::{exact, joined, phases, steps};
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::checks;
use passes_kit::ir::Subject;
use passes_kit::{Level, Log, Parameters, Pass, Place};

pub const PASS: Pass = Pass::function("my-checks", run)
    .parameters(&[Eagerness::PARAMETER])
    .places(&[Place::VectorizerStart])
    .levels(&[Level::O2, Level::O3])
    .compare_with("constraint-elimination")
    .preparation("sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate)");

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    let eagerness = Eagerness::forced_if(parameters.has(Eagerness::PARAMETER));
    // MemorySanitizer reports a check of an uninitialised value, even one that cannot fail.
    if !subject.edit(|f| f.setting.may_hide_undefined()) {
        return;
    }
    if subject.edit(|f| eagerness.may_copy(f) && phases::has_candidates(f)) {
        subject.simplify_loops();
        subject.edit(|f| phases::run(f, eagerness, log));
    }
    let has_joined_exits = subject.edit(|f| {
        steps::run(f, log);
        let mut checks = checks::find(&f.flow);
        let has_joined_exits = joined::has_candidates(f);
        if !checks.is_empty() {
            checks.extend(checks::find_soft(&f.flow, &checks));
        }
        prove::run(f, &checks, log);
        has_joined_exits
    });
    if has_joined_exits {
        subject.simplify_loops();
        subject.edit(|f| joined::run(f, log));
    }
    subject.edit(|f| exact::run(f, log));
}
