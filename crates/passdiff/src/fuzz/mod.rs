//! `passdiff fuzz`: draws programs, and for each a handful of pipelines, and judges every pair.

mod activity;
mod calls;
mod checks;
mod csmith;
mod dice;
mod formulas;
mod generators;
mod kernels;
mod machines;
mod memory;
mod options;
mod plan;
mod rust;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::fault::{Blame, Failure};
use crate::ir::Module;
use crate::judge::Judge;
use crate::pipeline::Pipeline;
use crate::report::{self, Case, Outcome, Reporter};
use crate::tools::Toolchain;
use crate::{two_files, workers};
use activity::Activity;
use dice::Dice;
use generators::{Generator, Generators};
pub use options::Options;
use options::Shard;
use plan::{Planner, Step};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// Nearly every Csmith program ends at once or never.
const PATIENCE: Duration = Duration::from_secs(1);

/// The subcommand's part of the JSON report.
#[derive(Serialize)]
struct Details {
    seed: u64,
    shard: String,
    #[serde(flatten)]
    activity: Activity,
}

struct Fuzzer<'a> {
    options: &'a Options,
    tools: &'a Toolchain,
    reporter: &'a Reporter<'a>,
    generators: Generators<'a>,
    planner: Planner,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let tools = Toolchain::find(&options.common)?;
    let reporter = Reporter::new("fuzz", &options.common, &tools, &[])?;
    let fuzzer = Fuzzer {
        options,
        tools: &tools,
        reporter: &reporter,
        generators: Generators::find(&tools, &options.generators)?,
        planner: Planner::new(&tools, options)?,
    };
    let programs = options.programs.map_or(u64::MAX, u64::from);
    let Shard { number, count } = options.shard;
    ensure!(number <= programs, "--shard {number}/{count} gets none of {programs} programs");
    let time = options.seconds.or(options.programs.is_none().then_some(DEFAULT_TIME));
    ensure!(time != Some(Duration::ZERO), "--seconds 0 would test nothing");

    for (generator, reason) in &fuzzer.generators.left_out {
        reporter.say(&format!("note: the generator {generator} is left out: {reason}"));
    }

    const STEPS: u64 = 1000;
    let started = Instant::now();
    let share_done = |index: u64| {
        let of_time = time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
        of_time.max(index as f64 / programs as f64)
    };
    let indices = (number - 1..programs).step_by(count).take_while(|&index| {
        reporter.progress.set_position((share_done(index) * STEPS as f64) as u64);
        share_done(index) < 1.0 && reporter.failing_findings() < options.max_findings.get()
    });
    reporter.show_progress(Some(STEPS));
    let done = workers::map(options.jobs, indices, |index| fuzzer.test(index));

    let mut activity = Activity::new(fuzzer.planner.passes());
    let mut cases = Vec::new();
    for (case, of_program) in done {
        cases.push(case);
        activity.absorb(of_program.unwrap_or_default());
    }
    reporter.say(&activity.render(options.seed));
    let coverage = activity.coverage();
    let details = Details { seed: options.seed, shard: format!("{number}/{count}"), activity };
    reporter.finish(&cases, &coverage, details)
}

impl Fuzzer<'_> {
    /// Draws the program of this index, and tests it up to the first fault of the plugin.
    fn test(&self, index: u64) -> (Case, Option<Activity>) {
        let mut dice = Dice::new(self.options.seed, index);
        let generator = self.generators.choose(self.options.seed, index);
        let name = format!("{generator}-{}-{index}", self.options.seed);
        self.reporter.progress.set_message(name.clone());
        Case::attempt(&name, |notes| {
            let program = self.generators.draw(generator, &mut dice)?;
            let file = format!("{name}.{}", program.extension);
            if self.options.keep_programs {
                let path = self.options.common.findings.join("programs").join(&file);
                report::write_new(&path, &program.text)?;
            }
            let mut campaign = Campaign {
                judge: Judge::new(self.tools, PATIENCE.min(self.tools.timeout)),
                prepared: HashMap::new(),
                linked: HashMap::new(),
                activity: Activity::of_program(generator),
                source: &program.module,
                notes,
            };
            for step in self.planner.draw(&mut dice, generator) {
                if let Some(failure) = campaign.take(&step)? {
                    let failure = campaign.judge.assign_blame(failure)?;
                    if is_llvms_right(generator, &failure) {
                        let note = format!("LLVM's own {} changes a report", failure.pipeline);
                        campaign.notes.push(format!("behaviour not judged: {note}"));
                        continue;
                    }
                    self.reporter.record(&name, &failure)?.attach(&file, &program.text)?;
                    if failure.pipeline.loads_plugin {
                        break;
                    }
                }
            }
            Ok(campaign.activity)
        })
    }
}

/// LLVM may optimise an error away before a sanitizer sees it. A plugin must lose no more than it.
fn is_llvms_right(generator: Generator, failure: &Failure) -> bool {
    generator == Generator::Sanitizers
        && failure.fault.kind.is_behavioural()
        && failure.blame() == Blame::Builtin
}

/// The steps on one program.
struct Campaign<'a> {
    judge: Judge<'a>,
    source: &'a Module,
    /// By the passes that prepared it.
    prepared: HashMap<String, Result<Module, Failure>>,
    /// By the module of two files that it was linked from.
    linked: HashMap<Module, Module>,
    activity: Activity,
    notes: &'a mut Vec<String>,
}

impl Campaign<'_> {
    fn take(&mut self, step: &Step) -> Result<Option<Failure>> {
        let mut source = self.source;
        if let Some(passes) = &step.preparation {
            if !self.prepared.contains_key(&passes.text) {
                let prepared = self.prepare(passes)?;
                self.prepared.insert(passes.text.clone(), prepared);
            }
            match &self.prepared[&passes.text] {
                Ok(prepared) => source = prepared,
                Err(failure) => return Ok(Some(failure.clone())),
            }
        }
        if step.is_linked {
            if !self.linked.contains_key(source) {
                self.linked.insert(source.clone(), two_files::link(self.judge.tools, source)?);
            }
            source = &self.linked[source];
        }
        let (source, trial) = self.judge.trial_of_each_file(source, &step.pipeline)?;
        self.activity.note(step, &source, &trial);
        self.notes.extend(trial.note(&source));
        Ok(trial.failure(&source, &step.pipeline))
    }

    fn prepare(&mut self, passes: &Pipeline) -> Result<Result<Module, Failure>> {
        if !two_files::has_second(self.source) {
            return self.judge.prepare(self.source, passes);
        }
        let (source, trial) = self.judge.trial_of_each_file(self.source, passes)?;
        Ok(match trial.failure(&source, passes) {
            Some(failure) => Err(failure),
            None => Ok(trial.result.expect("a trial without a result has a fault")),
        })
    }
}
