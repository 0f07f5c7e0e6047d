//! Runs each plan's pipelines on the module. One that fails becomes a finding, and the rest go on.

use std::borrow::Cow;
use std::num::NonZeroUsize;

use anyhow::Result;
use indexmap::IndexSet;

use super::plan::Plan;
use super::record::{History, Record};
use super::recorder::Recorder;
use super::salvage::{Salvaged, salvage};
use crate::fault::{Failure, Fault, Kind};
use crate::ir::Module;
use crate::judge::Judge;
use crate::pipeline::{Checks, Pipeline};
use crate::report::{self, Reporter};
use crate::table::Table;
use crate::tools::{Toolchain, opt};
use crate::workers;

pub struct Laboratory<'a> {
    pub tools: &'a Toolchain,
    pub recorder: Recorder<'a>,
    pub reporter: &'a Reporter<'a>,
    /// The input's.
    pub name: &'a str,
    pub jobs: Option<NonZeroUsize>,
}

/// What came of one plan.
pub struct Experiment {
    /// If it has failed, the module was left unprepared.
    pub preparation: Option<Ending>,
    /// The pipeline, then its other side if it has one.
    runs: Vec<Run>,
}

#[derive(Clone)]
pub struct Ending {
    pub pipeline: Pipeline,
    pub fault: Option<String>,
}

struct Run {
    ending: Ending,
    record: String,
    salvaged: Option<Salvaged>,
}

/// An experiment, with its records read.
pub struct Study<'e> {
    pub preparation: Option<&'e Ending>,
    pub sides: Vec<Side<'e>>,
    pub table: &'e Table,
}

pub struct Side<'e> {
    pub ending: &'e Ending,
    record: Record<'e>,
    salvaged: Option<(Record<'e>, &'e [String])>,
}

/// One function on one side.
#[derive(Clone, Copy)]
pub struct Course<'s> {
    pub record: &'s Record<'s>,
    /// `None` if the function never exists there.
    pub history: Option<&'s History<'s>>,
    pub has_failed: bool,
}

impl Laboratory<'_> {
    pub fn run(&self, module: &Module, plans: &[Plan]) -> Result<Vec<Experiment>> {
        let mut distinct = IndexSet::new();
        let numbers: Vec<_> =
            plans.iter().map(|plan| distinct.insert_full(plan.preparation(module)).0).collect();
        let stages = workers::try_map(self.jobs, distinct.into_iter(), |passes| {
            self.prepare(module, passes)
        })?;

        let staged = || plans.iter().zip(numbers.iter().map(|&number| &stages[number]));
        let sides =
            staged().flat_map(|(plan, (module, _))| plan.sides().map(move |side| (module, side)));
        let mut runs =
            workers::try_map(self.jobs, sides, |(module, side)| self.record(module, side))?
                .into_iter();
        let experiments = staged().map(|(plan, (_, preparation))| Experiment {
            preparation: preparation.clone(),
            runs: runs.by_ref().take(plan.sides().count()).collect(),
        });
        Ok(experiments.collect())
    }

    fn prepare<'m>(
        &self,
        module: &'m Module,
        passes: Option<Pipeline>,
    ) -> Result<(Cow<'m, Module>, Option<Ending>)> {
        let Some(pipeline) = passes else { return Ok((Cow::Borrowed(module), None)) };
        self.announce(&pipeline);
        let (prepared, fault) = match opt::optimise_with(self.tools, module, &pipeline, &[])?.result
        {
            Ok(prepared) => (Cow::Owned(prepared), None),
            Err(fault) => (Cow::Borrowed(module), Some(self.report(module, &pipeline, fault)?)),
        };
        Ok((prepared, Some(Ending { pipeline, fault })))
    }

    fn record(&self, module: &Module, pipeline: &Pipeline) -> Result<Run> {
        self.announce(pipeline);
        // A whole pipeline is shown as users run it.
        let pipeline =
            pipeline.with_checks(if pipeline.is_extensible() { Checks::Off } else { Checks::On });
        let (attempt, record) = self.recorder.run(module, &pipeline)?;
        let has_crashed = attempt.result.as_ref().is_err_and(|fault| fault.kind == Kind::Crash);
        let salvaged = if has_crashed { salvage(&self.recorder, module, &pipeline)? } else { None };
        let fault =
            attempt.result.err().map(|fault| self.report(module, &pipeline, fault)).transpose()?;
        Ok(Run { ending: Ending { pipeline, fault }, record, salvaged })
    }

    fn announce(&self, pipeline: &Pipeline) {
        self.reporter.progress.set_message(report::printable(&pipeline.to_string()));
    }

    /// Records a finding, and returns what the page says of it.
    fn report(&self, module: &Module, pipeline: &Pipeline, fault: Fault) -> Result<String> {
        let failure = Failure { module: module.clone(), pipeline: pipeline.clone(), fault };
        let failure = Judge::new(self.tools, self.tools.timeout).assign_blame(failure)?;
        let finding = self.reporter.record(self.name, &failure)?;
        let folder = finding.folder.rsplit('/').next().unwrap_or_default();
        Ok(format!(
            "{pipeline} failed: {}. passdiff has saved that as the finding {folder}.",
            finding.summary
        ))
    }
}

impl<'e> Study<'e> {
    pub fn read(Experiment { preparation, runs }: &'e Experiment, table: &'e Table) -> Self {
        let read = |Run { ending, record, salvaged }: &'e Run| Side {
            ending,
            record: Record::read(record),
            salvaged: salvaged.as_ref().map(|it| (Record::read(&it.record), &it.lost[..])),
        };
        Self { preparation: preparation.as_ref(), sides: runs.iter().map(read).collect(), table }
    }
}

impl Side<'_> {
    pub fn records(&self) -> impl Iterator<Item = &Record<'_>> {
        [&self.record].into_iter().chain(self.salvaged.as_ref().map(|(record, _)| record))
    }

    /// The symbols of the functions that its passes have made.
    pub fn created(&self) -> impl Iterator<Item = &str> {
        let histories = self.records().flat_map(|record| &record.functions);
        histories.filter(|(_, history)| history.input.is_none()).map(|(&symbol, _)| symbol)
    }

    pub fn course_of(&self, symbol: &str) -> Course<'_> {
        let (record, has_failed) = match &self.salvaged {
            Some((record, lost)) if lost.iter().all(|it| it != symbol) => (record, false),
            _ => (&self.record, self.ending.fault.is_some()),
        };
        Course { record, history: record.functions.get(symbol), has_failed }
    }
}
