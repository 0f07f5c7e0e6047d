//! Shrinks a failing module, in rounds, until a round gains nothing.
//!
//! llvm-reduce does the fine work, and asks `passdiff judge-candidate` about each smaller module.
//! It tries every instruction, even those that its last step left dead, and it empties a function
//! by making it a declaration, which no program survives. So the `coarse` cuts come before each of
//! its stages.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::TempDir;

use super::candidate::{BEST, Brief, Guards};
use super::coarse;
use crate::fault::Failure;
use crate::interrupt;
use crate::ir::Module;
use crate::judge::Judge;
use crate::tools::process::{self, Ending};
use crate::tools::{Toolchain, scratch};
use crate::two_files;

/// llvm-reduce's delta passes. Left out are those that only add poison or move code about.
const STAGES: &[&str] = &[
    "strip-debug-info,simplify-conditionals-true,simplify-conditionals-false,invokes",
    "instructions",
    "unreachable-basic-blocks,basic-blocks,simplify-cfg,\
     functions,special-globals,aliases,global-variables",
    "metadata,named-metadata,attributes,instruction-flags,global-values,operand-bundles,volatile",
    "simplify-instructions,operands-zero,operands-one,operands-skip,arguments",
];
/// A last stage, from LLVM 22 on.
const INLINING: &str = "inline-call-sites";
/// opt gets this share of `--timeout` on a candidate.
const HASTE: u32 = 10;
const LEAST_TIME: Duration = Duration::from_millis(200);

struct Shrinker<'t> {
    tools: &'t Toolchain,
    brief: Brief,
    /// Holds the brief and the best module so far.
    folder: TempDir,
    deadline: Instant,
}

/// The smallest failure found before the time is up or Ctrl-C comes.
pub fn shrink(
    judge: &mut Judge,
    failure: &Failure,
    time: Duration,
    notes: &mut Vec<String>,
) -> Result<Failure> {
    let Some(brief) = write_brief(judge, failure)? else {
        notes.push("not shrunk: the program does not run cleanly under the sanitizers".into());
        return Ok(failure.clone());
    };
    let tools = judge.tools;
    let deadline = Instant::now() + time;
    let shrinker = Shrinker { tools, brief, folder: scratch::folder()?, deadline };
    fs::write(shrinker.brief_file(), serde_json::to_vec(&shrinker.brief)?)?;
    fs::write(shrinker.folder.path().join(BEST), failure.module.text())?;

    let ended = shrinker.run_rounds(notes);
    let small = Failure { module: shrinker.best()?, ..failure.clone() };
    if interrupt::requested() {
        return Ok(small);
    }
    ended?;
    // Under the shorter limits, slow may have passed for endless.
    let mut patient = Judge::new(tools, tools.timeout);
    Ok(match patient.seek(&small.fault, &small.module, &small.pipeline)? {
        Some(fault) => Failure { fault, ..small },
        None => {
            notes.push("not shrunk: the smaller module did not fail when tried again".into());
            failure.clone()
        }
    })
}

/// There is none if undefined behaviour could not be kept out.
fn write_brief(judge: &mut Judge, failure: &Failure) -> Result<Option<Brief>> {
    let mut brief = Brief {
        tools: judge.tools.clone(),
        pipeline: failure.pipeline.clone(),
        fault: failure.fault.clone(),
        patience: LEAST_TIME,
        guards: None,
    };
    brief.tools.timeout = LEAST_TIME.max(judge.tools.timeout / HASTE);
    if failure.fault.kind.is_behavioural() {
        if let Ok(reference) = judge.observer.reference(&failure.module)? {
            brief.patience = LEAST_TIME.max(3 * reference.run.elapsed);
        }
        brief.guards = Guards::passed_by(judge, &failure.module)?;
        return Ok(brief.guards.is_some().then_some(brief));
    }
    Ok(Some(brief))
}

impl Shrinker<'_> {
    fn run_rounds(&self, notes: &mut Vec<String>) -> Result<()> {
        let mut size = usize::MAX;
        while self.best()?.text().len() < size {
            size = self.best()?.text().len();
            self.cut_second_file()?;
            for stage in STAGES.iter().chain(self.tools.is_at_least(22).then_some(&INLINING)) {
                coarse::cut(self.tools, self.best()?, |candidate| self.offer(candidate))?;
                notes.extend(self.run_llvm_reduce(stage)?);
                if self.time_left().is_zero() {
                    notes
                        .push("shrinking stopped early: raise --seconds for a smaller test".into());
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// To llvm-reduce, a program's second file is one string.
    fn cut_second_file(&self) -> Result<()> {
        let Some([first, second]) = two_files::split(&self.best()?) else { return Ok(()) };
        coarse::cut(self.tools, second, |candidate| {
            self.offer(&two_files::join(&[first.clone(), candidate.clone()]))
        })
    }

    fn offer(&self, candidate: &Module) -> Result<bool> {
        Ok(!self.time_left().is_zero() && self.brief.offer(self.folder.path(), candidate)?)
    }

    /// Returns llvm-reduce's complaint, if it has one. The other stages may still work.
    fn run_llvm_reduce(&self, delta_passes: &str) -> Result<Option<String>> {
        let [input, output] = ["input.ll", "output.ll"].map(|name| self.folder.path().join(name));
        fs::write(&input, self.best()?.text())?;
        let mut reduce = self.tools.command("llvm-reduce");
        // This path stays good when a rebuild replaces passdiff's file.
        reduce.arg(format!("--test=/proc/{}/exe", std::process::id()));
        reduce.args(["--test-arg", "judge-candidate", "--test-arg"]).arg(self.brief_file());
        reduce.arg(format!("--delta-passes={delta_passes}")).arg("--max-pass-iterations=1");
        if self.tools.is_at_least(21) {
            reduce.arg("--skip-verify-interesting-after-counting-chunks");
        }
        reduce.arg("-o").arg(output).arg(input);

        let mut limits = self.tools.limits(self.time_left());
        // Its children have limits of their own, which must be the first to strike.
        limits.memory = limits.memory.saturating_mul(3);
        let finished = process::run(&mut reduce, "", limits)?;
        let has_failed = !finished.succeeded() && finished.ending != Ending::OutOfTime;
        Ok(has_failed.then(|| format!("llvm-reduce gave up a stage: {}", finished.complaint())))
    }

    fn best(&self) -> Result<Module> {
        Ok(Module::from_printed(&fs::read(self.folder.path().join(BEST))?))
    }

    fn brief_file(&self) -> PathBuf {
        self.folder.path().join("brief.json")
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }
}
