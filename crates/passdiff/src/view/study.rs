//! Runs each plan's pipelines on the module. One that fails becomes a finding, and the rest go on.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Context, Result};
use indexmap::IndexSet;

use super::plan::Plan;
use super::remarks::{self, Remarks};
use super::salvage::{Salvaged, salvage};
use super::text::{self, Legend, Listings, places};
use crate::fault::{Failure, Kind};
use crate::input::Input;
use crate::ir::Module;
use crate::judge::Judge;
use crate::pipeline::Pipeline;
use crate::report::{self, Finding, Reporter};
use crate::tools::{Toolchain, opt};
use crate::workers;

/// What came of one plan.
pub struct Study {
    pub stage: Arc<Stage>,
    /// The pass, then its other side if it has one.
    pub runs: Vec<Run>,
}

/// The module as a pass meets it.
pub struct Stage {
    pub preparation: Option<Pipeline>,
    /// How the preparation failed. The module is then unprepared.
    pub fault: Option<String>,
    /// Their places are in the source.
    pub listings: Listings,
    module: Module,
    legend: Legend,
}

pub struct Run {
    pub pipeline: Pipeline,
    pub fault: Option<String>,
    /// What it left. After a crash, that may still be most of the functions.
    pub result: Option<Optimised>,
}

pub struct Optimised {
    /// Their places are in the stage's listings.
    pub listings: Listings,
    pub remarks: Remarks,
    /// The symbols of the functions on which it crashed.
    pub lost: Vec<String>,
}

pub struct Laboratory<'a> {
    pub tools: &'a Toolchain,
    pub reporter: &'a Reporter<'a>,
    pub input: &'a Input,
    pub jobs: Option<NonZeroUsize>,
}

impl Laboratory<'_> {
    pub fn study(&self, module: &Module, plans: &[Plan]) -> Result<Vec<Study>> {
        let stages = self.stages(module, plans)?;
        let staged = || plans.iter().zip(&stages);
        let sides = staged().flat_map(|(plan, stage)| plan.sides().map(move |side| (stage, side)));
        let runs = workers::try_map(self.jobs, sides, |(stage, side)| self.run(stage, side))?;
        let mut runs = runs.into_iter();
        let studies = staged().map(|(plan, stage)| Study {
            stage: Arc::clone(stage),
            runs: runs.by_ref().take(plan.sides().count()).collect(),
        });
        Ok(studies.collect())
    }

    /// A stage for each plan. Plans with the same preparation share theirs.
    fn stages(&self, module: &Module, plans: &[Plan]) -> Result<Vec<Arc<Stage>>> {
        let mut distinct = IndexSet::new();
        let numbers = plans.iter().map(|plan| distinct.insert_full(plan.preparation(module)).0);
        let numbers: Vec<_> = numbers.collect();
        let stages = workers::try_map(self.jobs, distinct.into_iter(), |preparation| {
            self.stage(module, preparation).map(Arc::new)
        })?;
        Ok(numbers.into_iter().map(|number| Arc::clone(&stages[number])).collect())
    }

    fn stage(&self, module: &Module, preparation: Option<Pipeline>) -> Result<Stage> {
        let (mut prepared, mut fault) = (None, None);
        if let Some(passes) = &preparation {
            match self.optimise(module, passes, &[])? {
                Ok(module) => prepared = Some(module),
                Err(finding) => fault = Some(describe(&finding)),
            }
        }
        let named = text::name_numbered_values(prepared.as_ref().unwrap_or(module));
        let bare = places::strip(self.tools, &named)?;
        let legend = Legend::of(&bare);
        let mut listings = text::listings(&bare, &legend);
        text::copy_places(&named, &mut listings);
        Ok(Stage { preparation, fault, listings, module: places::point_at_listings(&bare), legend })
    }

    fn run(&self, stage: &Stage, pipeline: &Pipeline) -> Result<Run> {
        let record = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
        let flag = format!("-pass-remarks-output={}", record.path().display());
        let (salvaged, fault) = match self.optimise(&stage.module, pipeline, &[&flag])? {
            Ok(module) => (Some(Salvaged { module, lost: Vec::new() }), None),
            Err(finding) if finding.kind == Kind::Crash.to_string() => {
                (salvage(self.tools, &stage.module, pipeline, &[&flag])?, Some(describe(&finding)))
            }
            Err(finding) => (None, Some(describe(&finding))),
        };
        let read = |Salvaged { module, lost }| -> Result<_> {
            let remarks = remarks::read(record.path(), &stage.listings)
                .with_context(|| format!("cannot read the remarks of {pipeline}"))?;
            Ok(Optimised { listings: text::listings(&module, &stage.legend), remarks, lost })
        };
        Ok(Run { pipeline: pipeline.clone(), fault, result: salvaged.map(read).transpose()? })
    }

    /// The optimised module, or the finding that was recorded in its place.
    fn optimise(
        &self,
        module: &Module,
        pipeline: &Pipeline,
        flags: &[&str],
    ) -> Result<Result<Module, Finding>> {
        self.reporter.progress.set_message(report::printable(&pipeline.to_string()));
        let fault = match opt::optimise_with(self.tools, module, pipeline, flags)?.result {
            Ok(optimised) => return Ok(Ok(optimised)),
            Err(fault) => fault,
        };
        let failure = Failure { module: module.clone(), pipeline: pipeline.clone(), fault };
        let failure = Judge::new(self.tools, self.tools.timeout).assign_blame(failure)?;
        self.reporter.record(&self.input.name, &failure).map(Err)
    }
}

impl Run {
    /// `None` if the pipeline failed on this function.
    pub fn result_for(&self, symbol: &str) -> Option<&Optimised> {
        self.result.as_ref().filter(|result| result.lost.iter().all(|lost| lost != symbol))
    }
}

fn describe(finding: &Finding) -> String {
    format!("{}: {}. See {}.", finding.headline(), finding.summary, finding.folder)
}
