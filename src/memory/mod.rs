//! Keeps memory in registers, and drops the stores that nobody reads.
//!
//! 1. `loops` keeps fields in registers throughout a loop, and brings memory up to date on its rare paths.
//! 2. `sink` delays the writes to a local until something may read them.
//!
//! Neither copies code: a loop whose fields may overlap its other accesses is for my-versioning.
//! Memory is up to date wherever anything could see it, and no path gains a store to memory that another
//! thread might own. `force` sets the cost model aside.
//!
//! Requires nothing. Keeps the dominator trees.

mod loops;
mod sink;

use passes_kit::analysis::Eagerness;
use passes_kit::analysis::places::may_move_accesses;
use passes_kit::ir::Subject;
use passes_kit::{Level, Log, Parameters, Pass, Place};

pub const PASS: Pass = Pass::function("my-memory", run)
    .parameters(&[Eagerness::PARAMETER])
    .places(&[Place::VectorizerStart])
    .levels(&[Level::O2, Level::O3])
    .compare_with("loop-mssa(licm),dse")
    .preparation("sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate)");

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    let eagerness = Eagerness::forced_if(parameters.has(Eagerness::PARAMETER));
    subject.edit(|f| {
        if !may_move_accesses(f) {
            return;
        }
        loops::run(f, eagerness, log);
        sink::run(f, eagerness, log);
    });
}
