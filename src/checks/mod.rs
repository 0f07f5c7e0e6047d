//! Removes safety checks: those of Rust, of hardened C and C++, and of `assert`.
//!
//! A *check* is a branch of which one side soon ends the program or throws (`check`). A program that
//! fails one still fails at that very check, with the same values and after the same effects, since
//! a check is only ever left out where it would have passed.
//!
//! 1. `counts` brings out the count of a loop that hides it. That leaves parts of the loop's exit
//!    without purpose, which it has `prove` remove.
//! 2. `prove` removes the checks that cannot fail, by the relations between values.
//! 3. `counts::joined` gives one exit to a loop with several counters. It waits for the proofs, which
//!    draw on each counter's bound.
//! 4. `hoist` tests before a loop that no trip will fail its checks, and then runs a copy without them.
//! 5. `merge` gives one test to the checks of one index in straight code.
//!
//! It runs after all inlining, so its copies keep nothing from being inlined, and before the
//! vectoriser. `force` sets the cost model aside.
//!
//! Makes its own loop-simplify and LCSSA form. Keeps the dominator trees.

mod check;
mod counts;
mod hoist;
mod instructions;
mod merge;
mod prove;
mod tidy;

use counts::{joined, phases, steps};
use passes_kit::Log;
use passes_kit::ir::{Function, Subject};
use passes_kit::{Level, Parameters, Pass, Place};

pub const PASS: Pass = Pass::function("my-checks", run)
    .parameters(&[FORCE])
    .places(&[Place::VectorizerStart])
    .levels(&[Level::O2, Level::O3])
    .compare_with("constraint-elimination,irce")
    .preparation("sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate)");

const FORCE: &str = "force";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    WhereItPays,
    Force,
}

impl Mode {
    /// Whether code may be copied. A sanitizer is to see each access and condition as it is.
    fn may_copy(self, f: &Function<'_>) -> bool {
        (self == Mode::Force || f.setting.may_grow()) && f.setting.may_reshape_accesses()
    }
}

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    let mode = if parameters.has(FORCE) { Mode::Force } else { Mode::WhereItPays };
    // MemorySanitizer reports a check of an uninitialised value, even one that cannot fail.
    if !subject.edit(|f| f.setting.may_hide_undefined()) {
        return;
    }
    if subject.edit(|f| mode.may_copy(f) && phases::has_candidates(f)) {
        subject.simplify_loops();
        subject.edit(|f| phases::run(f, mode, log));
    }
    let (has_checks, has_loop_work) = subject.edit(|f| {
        steps::run(f, log);
        let mut checks = check::find(&f.flow);
        let has_checks = !checks.is_empty();
        let has_loop_work = hoist::has_candidates(f, &checks) || joined::has_candidates(f);
        if has_checks {
            checks.extend(check::find_soft(&f.flow, &checks));
        }
        prove::run(f, &checks, log);
        (has_checks, has_loop_work)
    });
    if has_loop_work {
        subject.simplify_loops();
        subject.edit(|f| {
            joined::run(f, log);
            hoist::run(f, &check::find(&f.flow), mode, log);
        });
    }
    if has_checks {
        subject.edit(|f| merge::run(f, &check::find(&f.flow), mode, log));
    }
}
