//! Tests once what the program would otherwise test, or allow for, many times. A fast copy of the code
//! runs if the tests pass, and the code as it was runs if not.
//!
//! 1. `overlaps` tests that a loop's stores miss the fields that it lives on. Its fast copy keeps those
//!    in registers.
//! 2. `checks` tests that no trip will fail a loop's safety checks. Its fast copy has none. If the loop has
//!    been copied for its fields, these tests join the same chain.
//! 3. `merge` gives one test to the checks of one index in straight code.
//! 4. `unswitch` gives a loop a version for each outcome of a condition that it cannot change.
//!
//! The first two read a loop through `nest`, and build their tests with `prologue`.
//!
//! It runs after all inlining, so its copies keep nothing from being inlined, and before the
//! vectoriser. `force` sets the cost model aside.
//!
//! Makes its own loop-simplify and LCSSA form. Keeps the dominator trees.

mod checks;
mod merge;
mod nest;
mod overlaps;
mod prologue;
mod unswitch;

use rustc_hash::FxHashMap;

use passes_kit::analysis::Eagerness;
use passes_kit::analysis::checks::find as find_checks;
use passes_kit::analysis::versioning::Versions;
use passes_kit::ir::{Block, Subject};
use passes_kit::{Level, Log, Parameters, Pass, Place};

pub const PASS: Pass = Pass::function("my-versioning", run)
    .parameters(&[Eagerness::PARAMETER])
    .places(&[Place::VectorizerStart])
    .levels(&[Level::O2, Level::O3])
    .compare_with("irce,loop(loop-versioning-licm)")
    .preparation("sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate)");

/// The loops whose chain of tests is still open, by the headers of their fast copies.
type FastCopies<'f> = FxHashMap<Block<'f>, Versions<'f>>;

/// What a first look finds. Normal form disturbs later passes, so only a function with work to do gets it.
struct Candidates {
    has_checks: bool,
    has_checks_in_loops: bool,
    has_overlaps: bool,
}

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    let eagerness = Eagerness::forced_if(parameters.has(Eagerness::PARAMETER));
    let Candidates { has_checks, has_checks_in_loops, has_overlaps } = subject.edit(|f| {
        let checks = find_checks(&f.flow);
        Candidates {
            has_checks: !checks.is_empty(),
            has_checks_in_loops: checks::has_candidates(f, &checks),
            has_overlaps: overlaps::has_candidates(f, eagerness),
        }
    });
    if has_overlaps || has_checks_in_loops {
        subject.simplify_loops();
        subject.edit(|f| {
            let copies = has_overlaps.then(|| overlaps::run(f, eagerness, log));
            checks::run(f, copies.unwrap_or_default(), eagerness, log);
        });
    }
    if has_checks {
        subject.edit(|f| merge::run(f, &find_checks(&f.flow), eagerness, log));
    }
    if subject.edit(|f| unswitch::has_candidates(f, eagerness)) {
        subject.simplify_loops();
        subject.edit(|f| unswitch::run(f, eagerness, log));
    }
}
