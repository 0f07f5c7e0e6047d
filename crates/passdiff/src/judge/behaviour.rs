//! Compares what two modules do as programs: what they print, and how they end.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;
use regex::Regex;

use super::defined::Sanitizer;
use super::difference::difference;
use super::probes;
use crate::fault::{Fault, Kind};
use crate::ir::{self, Module};
use crate::tools::Toolchain;
use crate::tools::process::{Ending, Finished};
use crate::tools::program::{self, Program};

/// An optimised program hangs only once it has also taken this many times as long as its source.
const SLOWDOWN: u32 = 10;
/// How often both programs run again before a difference between them is believed.
const REPEATS: usize = 3;

#[derive(Clone)]
pub enum Comparison {
    Same,
    Faulty(Fault),
    NotJudged(String),
}

pub struct Observer<'t> {
    tools: &'t Toolchain,
    patience: Duration,
    least_allowance: Duration,
    /// By the module's digest. An error is the compiler's complaint.
    seen: HashMap<u64, Result<Rc<Observation>, String>>,
}

pub struct Observation {
    program: Program,
    pub run: Finished,
}

impl Comparison {
    pub fn into_fault(self) -> Option<Fault> {
        match self {
            Self::Faulty(fault) => Some(fault),
            Self::Same | Self::NotJudged(_) => None,
        }
    }
}

impl<'t> Observer<'t> {
    pub fn new(tools: &'t Toolchain, patience: Duration) -> Self {
        Self { tools, patience, least_allowance: tools.timeout, seen: HashMap::new() }
    }

    /// The behaviour to hold others against, or why the module offers none.
    pub fn reference(&mut self, source: &Module) -> Result<Result<Rc<Observation>, String>> {
        if let Some(obstacle) = program::obstacle_to_running(self.tools, source) {
            return Ok(Err(obstacle.to_owned()));
        }
        Ok(match self.observe(source, self.patience)? {
            Ok(seen) if matches!(seen.run.ending, Ending::Exited(_)) => Ok(seen),
            Ok(seen) => Err(format!("the unoptimised program {}", seen.run.ending)),
            Err(complaint) => Err(format!("it does not build on its own: {complaint}")),
        })
    }

    pub fn compare(&mut self, source: &Module, result: &Module) -> Result<Comparison> {
        let expected = match self.reference(source)? {
            Ok(expected) => expected,
            Err(reason) => return Ok(Comparison::NotJudged(reason)),
        };
        let fault = match self.observe(result, self.allowance(&expected))? {
            Ok(actual) => difference(&expected.run, &actual.run),
            Err(complaint) => Some(Fault::new(Kind::Unbuildable, complaint)),
        };
        Ok(fault.map_or(Comparison::Same, Comparison::Faulty))
    }

    pub fn compare_and_confirm(&mut self, source: &Module, result: &Module) -> Result<Comparison> {
        let comparison = self.compare(source, result)?;
        if matches!(&comparison, Comparison::Faulty(fault) if fault.kind.is_behavioural())
            && let Some(doubt) = self.doubt(source, result)?
        {
            return Ok(Comparison::NotJudged(doubt));
        }
        Ok(comparison)
    }

    /// A reason not to hold it against the pipeline that the two programs differ.
    fn doubt(&mut self, source: &Module, result: &Module) -> Result<Option<String>> {
        let (Ok(expected), Ok(actual)) =
            (self.reference(source)?, self.observe(result, self.patience)?)
        else {
            return Ok(None);
        };
        let time = self.allowance(&expected);
        for _ in 0..REPEATS {
            let agrees = |seen: &Observation| -> Result<bool> {
                let again = seen.program.execute(self.tools, time)?;
                Ok(difference(&expected.run, &again).is_none())
            };
            if !agrees(&expected)? {
                return Ok(Some("the unoptimised program differs from run to run".into()));
            }
            if actual.run.ending != Ending::OutOfTime && agrees(&actual)? {
                return Ok(Some("the optimised program differs only in some runs".into()));
            }
        }
        if actual.run.ending == expected.run.ending && permits_other_rounding(source) {
            return Ok(Some("its output differs, as its fast-math flags allow".into()));
        }
        for sanitizer in Sanitizer::applicable_to(source) {
            if let Some(report) = sanitizer.examine(self.tools, source, time)?.report {
                return Ok(Some(format!("it has undefined behaviour: {report}")));
            }
        }
        Ok(None)
    }

    /// Stops waiting out the whole time limit. That is for a fault that is established already.
    pub fn hurry(&mut self) {
        self.least_allowance = Duration::from_millis(200);
    }

    /// How long another build of the program may take.
    pub fn allowance(&self, expected: &Observation) -> Duration {
        self.least_allowance.max(SLOWDOWN * expected.run.elapsed)
    }

    fn observe(
        &mut self,
        module: &Module,
        time: Duration,
    ) -> Result<Result<Rc<Observation>, String>> {
        let digest = ir::digest(module);
        if let Some(seen) = self.seen.get(&digest) {
            return Ok(seen.clone());
        }
        let seen = match probes::build(self.tools, module, &[])? {
            Ok(program) => {
                let run = program.execute(self.tools, time)?;
                Ok(Rc::new(Observation { program, run }))
            }
            Err(complaint) => Err(complaint),
        };
        self.seen.insert(digest, seen.clone());
        Ok(seen)
    }
}

fn permits_other_rounding(module: &Module) -> bool {
    static FAST_MATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^  .*( (fast|reassoc|contract|arcp|afn|nsz) |@llvm\.fmuladd)").unwrap()
    });
    FAST_MATH.is_match(module.text())
}
