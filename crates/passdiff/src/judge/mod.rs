//! Decides whether a pipeline did wrong on a module, and whose fault that is.
//!
//! A wrong verdict costs more than a missing one. So a program that behaves differently is a
//! fault only if it behaves the same each time and no sanitizer sees undefined behaviour in the
//! source. Otherwise it is reported as not judged, with the reason.

mod analyses;
mod behaviour;
pub mod defined;
mod difference;
mod poison;
pub mod probes;
pub mod refinement;
mod separate;

use std::time::Duration;

use anyhow::Result;

use crate::fault::{Failure, Fault, Kind};
use crate::ir::Module;
use crate::pipeline::{Checks, Pipeline};
use crate::table::Statistic;
use crate::tools::opt::{self, Attempt};
use crate::tools::{Toolchain, pipelines};
pub use behaviour::{Comparison, Observer};
use refinement::Refinement;

/// Judges pipelines on one input. It remembers how each module behaved, and builds none twice.
pub struct Judge<'t> {
    pub tools: &'t Toolchain,
    pub observer: Observer<'t>,
}

/// What came of one pipeline on one module.
pub struct Trial {
    /// The optimised module, if there is one that verifies.
    pub result: Option<Module>,
    pub comparison: Comparison,
    /// What the plugin's passes counted.
    pub statistics: Vec<Statistic>,
    checks: Checks,
}

impl<'t> Judge<'t> {
    /// `patience` is how long an unoptimised program may take before it is given up.
    pub fn new(tools: &'t Toolchain, patience: Duration) -> Self {
        let observer = Observer::new(tools, patience);
        Self { tools, observer }
    }

    /// Tries the pipeline with its checks and, if that shows no fault, as users run it.
    pub fn trial(&mut self, source: &Module, pipeline: &Pipeline) -> Result<Trial> {
        let checked = self.single_trial(source, &pipeline.with_checks(Checks::On))?;
        if !pipeline.loads_plugin || checked.is_faulty() {
            return Ok(checked);
        }
        let unchecked = self.single_trial(source, &pipeline.with_checks(Checks::Off))?;
        Ok(if unchecked.is_faulty() { unchecked } else { checked })
    }

    /// Runs the pipeline, verifies the result and compares its behaviour with the source's.
    pub fn single_trial(&mut self, source: &Module, pipeline: &Pipeline) -> Result<Trial> {
        let attempt = self.optimise(source, pipeline)?;
        let (comparison, result) = match attempt.result {
            Ok(result) => (self.observer.compare_and_confirm(source, &result)?, Some(result)),
            Err(fault) => (Comparison::Faulty(fault), None),
        };
        Ok(Trial {
            result,
            comparison,
            statistics: self.tools.table.flags.statistics(&attempt.log),
            checks: pipeline.checks,
        })
    }

    fn optimise(&self, source: &Module, pipeline: &Pipeline) -> Result<Attempt> {
        let mut attempt = opt::optimise(self.tools, source, pipeline)?;
        if let (Ok(result), Checks::On) = (&attempt.result, pipeline.checks)
            && let Some(fault) = analyses::find_stale(self.tools, source, pipeline, result)?
        {
            attempt.result = Err(fault);
        }
        Ok(attempt)
    }

    /// Runs passes that only set the stage. They are judged too, so that what behaves as the
    /// prepared module does also behaves as the source.
    pub fn prepare(
        &mut self,
        source: &Module,
        passes: &Pipeline,
    ) -> Result<Result<Module, Failure>> {
        let trial = self.trial(source, passes)?;
        Ok(match trial.failure(source, passes) {
            Some(failure) => Err(failure),
            None => Ok(trial.result.expect("a trial without a result has a fault")),
        })
    }

    /// Looks for a fault like a known one, by the cheapest check that would show it. The source
    /// is taken to be a defined program.
    pub fn seek(
        &mut self,
        known: &Fault,
        source: &Module,
        pipeline: &Pipeline,
    ) -> Result<Option<Fault>> {
        let found = match known.kind {
            Kind::Crash | Kind::Hang | Kind::InvalidIr => {
                opt::optimise(self.tools, source, pipeline)?.result.err()
            }
            Kind::StaleAnalysis => self.optimise(source, pipeline)?.result.err(),
            Kind::Unbuildable | Kind::WrongResult | Kind::ProgramHang => {
                match opt::optimise(self.tools, source, pipeline)?.result {
                    Ok(result) if result != *source => {
                        self.observer.compare(source, &result)?.into_fault()
                    }
                    _ => None,
                }
            }
            Kind::NotRefined => {
                let function = known.function.as_deref().unwrap_or_default();
                match refinement::check(self.tools, source, function, pipeline)? {
                    Refinement::Refuted(failure) => Some(failure.fault),
                    Refinement::Proved | Refinement::Undecided => None,
                }
            }
        };
        Ok(found.filter(|fault| fault.resembles(known)))
    }

    /// Takes the plugin out of the failure if LLVM fails in the very same way without it.
    pub fn assign_blame(&mut self, mut failure: Failure) -> Result<Failure> {
        if failure.pipeline.loads_plugin {
            let stock = pipelines::without_plugin(self.tools, &failure.pipeline)?;
            let alone = self.seek(&failure.fault, &failure.module, &stock)?;
            if let Some(fault) = alone.filter(|fault| fault.summary == failure.fault.summary) {
                (failure.pipeline, failure.fault) = (stock, fault);
            }
        }
        Ok(failure)
    }
}

/// Whether opt with every check, clang and a run of the program may all miss the fault.
pub fn only_passdiff_sees(Failure { module, pipeline, fault }: &Failure) -> bool {
    fault.kind == Kind::StaleAnalysis
        || pipeline.checks == Checks::Off
        || (fault.kind.is_behavioural() && probes::are_wanted_by(module))
}

impl Trial {
    fn is_faulty(&self) -> bool {
        matches!(self.comparison, Comparison::Faulty(_))
    }

    /// Whether a module pass of the plugin says that it changed something.
    pub fn module_pass_fired(&self) -> bool {
        self.statistics.iter().any(Statistic::counts_changed_modules)
    }

    /// Why the behaviour was not judged, unless the source is plainly no program.
    pub fn note(&self, source: &Module) -> Option<String> {
        match &self.comparison {
            Comparison::NotJudged(why) if source.has_main() => {
                Some(format!("behaviour not judged: {why}"))
            }
            _ => None,
        }
    }

    pub fn failure(&self, source: &Module, pipeline: &Pipeline) -> Option<Failure> {
        self.comparison.clone().into_fault().map(|fault| Failure {
            module: source.clone(),
            pipeline: pipeline.with_checks(self.checks),
            fault,
        })
    }
}
