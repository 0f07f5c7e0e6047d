//! Shapes a finished function for the back end.
//!
//! The passes before it bring code to a canonical form, in which each value is computed once, as early and
//! as narrow as it can be. The back end selects instructions block by block, and spills what has no
//! register, so that form is not always the fastest.
//!
//! 1. `widen` keeps an integer that is extended at each use in a wide phi instead.
//! 2. `rematerialise` computes a cheap value where a loop uses it, if that is seldom or costs nothing.
//!
//! It runs last, since `instcombine` would undo the first and `licm` the second. `force` sets the
//! cost model aside.
//!
//! Requires the loops. Keeps the whole graph.

mod frequencies;
mod rematerialise;
mod widen;

use frequencies::Frequencies;
use passes_kit::analysis::Eagerness;
use passes_kit::ir::Subject;
use passes_kit::{Level, Log, Parameters, Pass, Place};

pub const PASS: Pass = Pass::function("my-lowering", run)
    .parameters(&[Eagerness::PARAMETER])
    .places(&[Place::End])
    .levels(&[Level::O2, Level::O3])
    .compare_with("sink")
    .preparation("sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm)");

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    let eagerness = Eagerness::forced_if(parameters.has(Eagerness::PARAMETER));
    subject.edit(|f| {
        if !f.flow.loops().exist() || !eagerness.may_copy(f) {
            return;
        }
        let frequencies = Frequencies::default();
        widen::run(f, &frequencies, eagerness, log);
        rematerialise::run(f, &frequencies, eagerness, log);
    });
}
