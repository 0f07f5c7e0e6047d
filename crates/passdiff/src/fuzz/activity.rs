//! Counts what a fuzzing run really did. A pass that never changed anything was not tested.

use std::collections::BTreeMap;

use serde::Serialize;

use super::generators::Generator;
use super::plan::Step;
use crate::ir::Module;
use crate::judge::{Comparison, Trial};
use crate::report::{Coverage, count};
use crate::table::Statistic;

#[derive(Default, Serialize)]
pub struct Activity {
    /// By generator.
    programs: BTreeMap<String, usize>,
    trials: usize,
    /// The trials whose result was also run, and compared with the source.
    trials_run: usize,
    /// Each pass under test, run alone.
    passes: BTreeMap<String, Firing>,
    /// By pass, the random orders and whole pipelines in which it said that it changed something.
    changed_in_pipelines: BTreeMap<String, usize>,
    /// The sums of the plugin's statistics, by "PASS: WHAT".
    statistics: BTreeMap<String, usize>,
}

#[derive(Default, Serialize)]
struct Firing {
    trials: usize,
    changed: usize,
}

impl Activity {
    pub fn new<'p>(passes: impl Iterator<Item = &'p str>) -> Self {
        Self {
            passes: passes.map(|pass| (pass.to_owned(), Firing::default())).collect(),
            ..Self::default()
        }
    }

    pub fn of_program(generator: Generator) -> Self {
        Self { programs: [(generator.to_string(), 1)].into(), ..Self::default() }
    }

    pub fn note(&mut self, step: &Step, source: &Module, trial: &Trial) {
        self.trials += 1;
        let was_run =
            trial.result.is_some() && !matches!(trial.comparison, Comparison::NotJudged(_));
        self.trials_run += usize::from(was_run);
        if step.is_alone {
            let firing = self.passes.entry(step.pipeline.text.clone()).or_default();
            let is_idle = |result| {
                source.functions_changed_in(result).is_empty() && !trial.module_pass_fired()
            };
            firing.trials += 1;
            firing.changed += usize::from(!trial.result.as_ref().is_some_and(is_idle));
        }
        for statistic @ Statistic { pass, what, count } in &trial.statistics {
            *self.statistics.entry(format!("{pass}: {what}")).or_default() += count;
            if statistic.counts_changes() && !step.is_alone {
                *self.changed_in_pipelines.entry(pass.clone()).or_default() += 1;
            }
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.trials += other.trials;
        self.trials_run += other.trials_run;
        for (pass, firing) in other.passes {
            let total = self.passes.entry(pass).or_default();
            total.trials += firing.trials;
            total.changed += firing.changed;
        }
        for (totals, counts) in [
            (&mut self.programs, other.programs),
            (&mut self.changed_in_pipelines, other.changed_in_pipelines),
            (&mut self.statistics, other.statistics),
        ] {
            for (key, number) in counts {
                *totals.entry(key).or_default() += number;
            }
        }
    }

    pub fn coverage(&self) -> Coverage {
        Coverage::of_trials(self.trials, self.trials_run)
    }

    pub fn render(&self, seed: u64) -> String {
        let mut lines = Vec::new();
        for (pass, &Firing { trials, changed }) in &self.passes {
            let mut line = format!("{pass} changed {changed} of {}", count(trials, "program"));
            let in_pipelines = self.changed_in_pipelines.get(pass);
            if let Some(&times) = in_pipelines {
                line += &format!(" alone, and fired in {}", count(times, "longer pipeline"));
            }
            lines.push(line);
            if changed == 0 && in_pipelines.is_none() {
                lines.push(format!("warning: {pass} never changed anything, so it was not tested"));
            }
        }
        let shares =
            self.programs.iter().map(|(generator, number)| format!("{number} {generator}"));
        lines.push(format!(
            "seed {seed}: {} ({}), {}, {} of them with a run of the program",
            count(self.programs.values().sum(), "program"),
            shares.collect::<Vec<_>>().join(", "),
            count(self.trials, "trial"),
            self.trials_run,
        ));
        lines.join("\n")
    }
}
