//! llvm-reduce's test: does this smaller module still show the fault, and for the same reason?
//!
//! It runs as a process of its own for each candidate, and so reads all it needs from a brief.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::fault::Fault;
use crate::ir::{self, Module};
use crate::judge::Judge;
use crate::judge::defined::{self, Sanitizer};
use crate::pipeline::Pipeline;
use crate::report::Outcome;
use crate::tools::Toolchain;

/// The last accepted candidate, beside the brief. Unlike llvm-reduce's output, it is never
/// half-written when shrinking is cut short.
pub const BEST: &str = "best.ll";

#[derive(Serialize, Deserialize)]
pub struct Brief {
    pub tools: Toolchain,
    pub pipeline: Pipeline,
    pub fault: Fault,
    /// How long a candidate program may run.
    pub patience: Duration,
    /// Only for a fault that shows when the program runs.
    pub guards: Option<Guards>,
}

/// The checks against undefined behaviour that the original passed, and each candidate must.
#[derive(Serialize, Deserialize)]
pub struct Guards {
    sanitizers: Vec<Sanitizer>,
    /// False where the fault is in LLVM's own `-O2`.
    survives_stock_o2: bool,
    /// How often `undef` and `poison` are written.
    placeholders: usize,
    /// How much LLVM's `lint` pass calls undefined, such as a call of the wrong type.
    lint_complaints: usize,
}

/// llvm-reduce keeps a candidate on exit status 0.
pub fn judge_candidate(brief_file: &Path, candidate: &Path) -> Result<Outcome> {
    let brief: Brief = serde_json::from_slice(&fs::read(brief_file)?)?;
    let module = Module::from_printed(&fs::read(candidate)?);
    let is_accepted = brief.offer(&brief_file.with_file_name(""), &module)?;
    Ok(if is_accepted { Outcome::Agreed } else { Outcome::Findings })
}

impl Brief {
    /// Makes the module the best in `folder`, if it is accepted. Verdicts are remembered there,
    /// since each round proposes again much of what the last one did.
    pub fn offer(&self, folder: &Path, module: &Module) -> Result<bool> {
        let digest = ir::digest(module);
        let [accepted, rejected] =
            ["yes", "no"].map(|word| folder.join(format!("{digest:x}.{word}")));
        if rejected.exists() || !(accepted.exists() || self.accepts(module)?) {
            fs::write(rejected, "")?;
            return Ok(false);
        }
        fs::write(accepted, "")?;
        let draft = folder.join("draft.ll");
        fs::write(&draft, module.text())?;
        fs::rename(draft, folder.join(BEST))?;
        Ok(true)
    }

    /// The cheapest checks come first.
    fn accepts(&self, module: &Module) -> Result<bool> {
        let mut judge = Judge::new(&self.tools, self.patience);
        judge.observer.hurry();
        let Some(guards) = &self.guards else {
            return Ok(judge.seek(&self.fault, module, &self.pipeline)?.is_some());
        };
        Ok(module.has_main()
            && placeholders(module) <= guards.placeholders
            && judge.seek(&self.fault, module, &self.pipeline)?.is_some()
            && lint_complaints(&self.tools, module)? <= guards.lint_complaints
            && runs_cleanly(&mut judge, module, &guards.sanitizers)?
            && (!guards.survives_stock_o2 || survives_stock_o2(&mut judge, module)?))
    }
}

impl Guards {
    /// There are none if the sanitizers cannot vouch for the module.
    pub fn passed_by(judge: &mut Judge, module: &Module) -> Result<Option<Self>> {
        let sanitizers = Sanitizer::applicable_to(module);
        if !runs_cleanly(judge, module, &sanitizers)? {
            return Ok(None);
        }
        Ok(Some(Self {
            sanitizers,
            survives_stock_o2: survives_stock_o2(judge, module)?,
            placeholders: placeholders(module),
            lint_complaints: lint_complaints(judge.tools, module)?,
        }))
    }
}

fn runs_cleanly(judge: &mut Judge, module: &Module, sanitizers: &[Sanitizer]) -> Result<bool> {
    let Ok(expected) = judge.observer.reference(module)? else {
        return Ok(false);
    };
    let time = judge.observer.allowance(&expected).max(judge.tools.timeout);
    for sanitizer in sanitizers {
        if !sanitizer.examine(judge.tools, module, time)?.confirms(&expected.run) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn survives_stock_o2(judge: &mut Judge, module: &Module) -> Result<bool> {
    let Ok(expected) = judge.observer.reference(module)? else {
        return Ok(false);
    };
    let time = judge.observer.allowance(&expected);
    defined::survives_stock_o2(judge.tools, module, &expected.run, time)
}

fn placeholders(module: &Module) -> usize {
    let words = module.text().split([' ', ',', ')', '\n']);
    words.filter(|word| ["undef", "poison"].contains(word)).count()
}

fn lint_complaints(tools: &Toolchain, module: &Module) -> Result<usize> {
    let mut opt = tools.opt(&Pipeline::stock("lint"))?;
    let finished = tools.run(opt.arg("-disable-output"), module.text())?;
    Ok(finished.stderr.lines().filter(|line| line.starts_with("Undefined ")).count())
}
