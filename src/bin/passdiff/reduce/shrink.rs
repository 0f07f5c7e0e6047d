//! Drives llvm-reduce, which asks `passdiff judge-candidate` about each smaller module.

use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, ensure};

use super::candidate::{BEST, Brief, Guards};
use crate::interrupt;
use crate::ir::Module;
use crate::judge::{Failure, Judge};
use crate::tools::process::{self, Ending};

/// llvm-reduce's ways to shrink, the coarsest first. Left out are those that only add poison or
/// change signatures, and those for features that a test is no worse for keeping.
const DELTA_PASSES: &[&str] = &[
    "strip-debug-info",
    "ir-passes",
    "functions",
    "function-bodies",
    "special-globals",
    "aliases",
    "simplify-conditionals-true",
    "simplify-conditionals-false",
    "invokes",
    "unreachable-basic-blocks",
    "basic-blocks",
    "simplify-cfg",
    "global-variables",
    "metadata",
    "named-metadata",
    "attributes",
    "instruction-flags",
    "instructions",
    "simplify-instructions",
    "operands-zero",
    "operands-one",
    "operands-skip",
    "arguments",
    "global-values",
    "operand-bundles",
    "volatile",
    "inline-call-sites",
];
/// One step that often removes most of a module.
const SWEEP: &str = "globaldce,strip-dead-prototypes";
/// Candidates get this share of `--timeout`, since many of them never end.
const HASTE: u32 = 10;
const LEAST_TIME: Duration = Duration::from_millis(200);

/// The smallest failure found before the time is up or Ctrl-C comes.
pub fn shrink(
    judge: &mut Judge,
    failure: &Failure,
    time: Duration,
    notes: &mut Vec<String>,
) -> Result<Failure> {
    let mut tools = judge.tools.clone();
    tools.timeout = LEAST_TIME.max(tools.timeout / HASTE);
    let mut guards = None;
    if failure.fault.kind.is_behavioural() {
        guards = Guards::passed_by(judge, &failure.module)?;
        let (Some(_), Ok(reference)) = (&guards, judge.observer.reference(&failure.module)?) else {
            notes.push("not shrunk: the program does not run cleanly under the sanitizers".into());
            return Ok(failure.clone());
        };
        tools.timeout = tools.timeout.max(3 * reference.run.elapsed);
    }
    let brief =
        Brief { tools, pipeline: failure.pipeline.clone(), fault: failure.fault.clone(), guards };
    let best = run_llvm_reduce(judge, &brief, &failure.module, time, notes)?;
    let small =
        Failure { module: best.unwrap_or_else(|| failure.module.clone()), ..failure.clone() };
    if interrupt::requested() {
        return Ok(small);
    }
    // Under the shorter limit, slow may have passed for endless.
    Ok(match judge.seek(&small.fault, &small.module, &small.pipeline)? {
        Some(fault) => Failure { fault, ..small },
        None => {
            notes.push("not shrunk: the smaller module did not fail when tried again".into());
            failure.clone()
        }
    })
}

fn run_llvm_reduce(
    judge: &Judge,
    brief: &Brief,
    module: &Module,
    time: Duration,
    notes: &mut Vec<String>,
) -> Result<Option<Module>> {
    let folder = tempfile::tempdir()?;
    let file = |name| folder.path().join(name);
    fs::write(file("brief.json"), serde_json::to_vec(brief)?)?;
    fs::write(file("input.ll"), module.text())?;

    let mut reduce = judge.tools.command("llvm-reduce");
    reduce.arg("--test").arg(env::current_exe()?);
    reduce.args(["--test-arg", "judge-candidate", "--test-arg"]).arg(file("brief.json"));
    reduce.arg(format!("--delta-passes={}", DELTA_PASSES.join(",")));
    reduce.arg(format!("--ir-passes={SWEEP}"));
    reduce.arg("--skip-verify-interesting-after-counting-chunks");
    reduce.arg("-o").arg(file("output.ll")).arg(file("input.ll"));
    let mut limits = judge.tools.limits(time);
    // Its children have limits of their own, which must be the first to strike.
    limits.memory = limits.memory.saturating_mul(3);

    match process::run(&mut reduce, "", limits) {
        Ok(finished) if finished.succeeded() => {}
        Ok(finished) if finished.ending == Ending::OutOfTime => {
            notes.push("shrinking stopped early: raise --seconds for a smaller test".into());
        }
        Ok(finished) => notes.push(format!("llvm-reduce stopped early: {}", finished.complaint())),
        Err(error) => ensure!(interrupt::requested(), error),
    }
    Ok(fs::read(file(BEST)).ok().map(|best| Module::from_printed(&best)))
}
