//! Turns a branch into a jump where an earlier branch has tested the same condition.
#![forbid(unsafe_code)]

mod analysis;

use analysis::DecidedBranches;
use passes_kit::ir::Subject;
use passes_kit::{Log, Parameters, Pass};

passes_kit::plugin! {
    passes: [
        Pass::function("repeated-tests", run).compare_with("jump-threading").preparation("sroa"),
        Pass::function_printer::<DecidedBranches>(),
    ]
}

fn run(subject: &mut Subject, _: &Parameters, log: &Log) {
    subject.edit(|f| {
        // The analysis borrows the function, so its result is copied before the first edit.
        let edges = f.analysis::<DecidedBranches>().edges(f);
        let mut has_folded = false;
        for (block, target) in edges {
            if log.permit("branches folded", || format!("{block} always goes to {target}")) {
                f.remarks.applied("Folded", block.terminator(), || "tested before".to_owned());
                f.set_jump(block, target);
                has_folded = true;
            }
        }
        if has_folded {
            log.count("blocks erased", f.erase_unreachable_blocks());
        }
    });
}
