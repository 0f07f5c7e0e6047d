//! `passdiff tune`: finds which passes suit each hot function of a project, and writes a `plan`.
//!
//! The `search` starts from the plugin or from LLVM alone, whichever does better in its `trial`. Of all
//! the plans that were built in full, the result is the best that slows no run down. LLVM alone is
//! always among them.

mod options;
mod plan;
mod search;
mod trial;

use std::path;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use crate::project::{Profile, Run, Sides, Site, finding, profile};
use crate::report::{self, Case, Outcome, Reporter, change, count, destination};
use crate::tools::{Toolchain, symbols};
pub use options::Options;
use plan::{Change, Line, Plan};
use search::Scored;
use trial::{Difference, Score, Trials};

/// The subcommand's part of the JSON report.
#[derive(Default, Serialize)]
struct Details {
    plan: Option<String>,
    runs: Vec<Ratios>,
    checks: Vec<Ratios>,
}

/// A run's instructions, over those without the plugin.
#[derive(Serialize)]
struct Ratios {
    command: String,
    /// A check is not counted without the plan.
    default: Option<f64>,
    tuned: f64,
}

struct Tuner<'t> {
    options: &'t Options,
    site: &'t Site<'t>,
    reporter: &'t Reporter<'t>,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let output = &options.output;
    ensure!(!output.exists(), "--output: {} exists, and is never overwritten", output.display());
    destination::check(output, [].into_iter())?;
    let tools = Toolchain::find(&options.common)?;
    tools.require(&["llvm-nm", "llvm-cxxfilt"])?;
    profile::find_valgrind()?;
    let site = Site::new(&tools, &options.project, &options.common, true)?;
    ensure!(
        !tools.table.passes.is_empty(),
        "this plugin lists no passes, so it can follow no plan; one made with the kit can"
    );
    let reporter = Reporter::new("tune", &options.common, &tools, &[])?;
    reporter.show_progress(None);

    let (tuner, mut details) =
        (Tuner { options, site: &site, reporter: &reporter }, Details::default());
    let (case, _) = Case::attempt(&options.project.build, |notes| tuner.tune(&mut details, notes));
    case.notes.iter().for_each(|note| reporter.say(&format!("note: {note}")));
    let coverage = site.coverage(details.runs.len() + details.checks.len());
    reporter.finish(&[case], &coverage, details)
}

impl<'t> Tuner<'t> {
    fn tune(&self, details: &mut Details, notes: &mut Vec<String>) -> Result<()> {
        let Self { options, site, reporter } = *self;
        let usual = Plan::all(Line::usual(&site.tools.table));
        let mut sides = Sides::build(site, trial::setting(site, &usual)?, reporter)?;
        let runs = self.begin(&options.project.runs, &mut sides, notes)?;
        let checks = self.begin(&options.checks, &mut sides, notes)?;

        reporter.step("counting instructions");
        let (mut trials, score) = Trials::new(site, runs, sides)?;
        let stock = Scored { plan: Plan::all(usual.others.changed(&Change::All)), score };
        let default = match trials.count()? {
            Ok(score) => Scored { plan: usual, score },
            Err(difference) => return self.report(&usual, &difference),
        };
        let found = match search::improve(
            site,
            &mut trials,
            [&stock, &default],
            options.tries,
            reporter,
        )? {
            Ok(found) => found,
            Err((plan, difference)) => return self.report(&plan, &difference),
        };
        let harmless = [&stock, &default]
            .into_iter()
            .chain(&found)
            .filter(|it| it.score.runs.iter().all(|&ratio| ratio <= 1.0));
        let best =
            harmless.min_by(|a, b| a.score.mean().total_cmp(&b.score.mean())).unwrap_or(&stock);
        for (command, (&default, &tuned)) in
            options.project.runs.iter().zip(default.score.runs.iter().zip(&best.score.runs))
        {
            reporter.say(&format!(
                "{command}: instructions {} with the plan, {} without",
                change(1.0, tuned),
                change(1.0, default)
            ));
            details.runs.push(Ratios { command: command.clone(), default: Some(default), tuned });
        }

        for mut run in checks {
            reporter.step(&format!("checking {}", run.command));
            trials.build(&best.plan)?;
            let Sides { stock, plugin } = &mut trials.sides;
            if let Some(fault) = run.check(plugin, stock)?.fault {
                return self
                    .report(&best.plan, &Difference { command: run.command.to_owned(), fault });
            }
            let tuned = Profile::take(site, &run, plugin)?.total() as f64
                / Profile::take(site, &run, stock)?.total() as f64;
            reporter.say(&format!(
                "{}, on which it was not tuned: instructions {} with the plan",
                run.command,
                change(1.0, tuned)
            ));
            details.checks.push(Ratios { command: run.command.to_owned(), default: None, tuned });
        }
        details.plan = Some(self.write(best, &stock.score)?);
        Ok(())
    }

    fn begin(
        &self,
        commands: &'t [String],
        sides: &mut Sides,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Run<'t>>> {
        let begin = |command: &'t String| {
            let mut steady = || {
                let mut run = Run::new(self.site, command, &mut sides.stock, &self.options.common)?;
                run.repeat(&mut sides.stock).map(|_| run)
            };
            let run = steady().map_err(|error| error.context(command.clone()))?;
            notes.extend(run.notes.iter().map(|note| format!("{command}: {note}")));
            Ok(run)
        };
        commands.iter().map(begin).collect()
    }

    /// No setting may change behaviour, so that is a finding, and no plan is written.
    fn report(&self, plan: &Plan, Difference { command, fault }: &Difference) -> Result<()> {
        const FILE: &str = "passes.plan";
        let mut finding = finding::of_run(self.site, command, fault, &self.options.common)?;
        let flags = self.flags_for(&path::Path::new(&finding.folder).join(FILE))?;
        finding.attach(FILE, &plan.text(|_| None))?;
        let users = finding::assignment(self.site, &self.site.with_plugin.plugin_flags)?;
        for command in [&mut finding.repeat, &mut finding.reduce] {
            *command = format!("{flags} {}", command.trim_start_matches(&users).trim_start());
        }
        self.reporter.add(&finding, &fault.evidence)
    }

    /// The assignment that has the plugin follow a plan, with the flags that it was tuned under.
    fn flags_for(&self, plan: &path::Path) -> Result<String> {
        let flag = format!(
            "{}={}",
            self.site.tools.table.flags.flag("plan"),
            path::absolute(plan)?.display()
        );
        finding::assignment(self.site, &self.site.with_plugin.with_flag(flag).plugin_flags)
    }

    /// Returns its path.
    fn write(&self, best: &Scored, stock: &Score) -> Result<String> {
        let (functions, output) = (&best.plan.functions, &self.options.output);
        let names = symbols::demangle(
            self.site.tools,
            &Vec::from_iter(functions.keys().map(String::as_str)),
        )?;
        let comment = |symbol: &str| {
            let name = names.get(symbol).map_or(symbol, String::as_str);
            Some(format!(
                "{name}: {:+.2}% of all instructions",
                100.0 * (best.score.of(symbol) - stock.of(symbol))
            ))
        };
        let runs: String = self
            .options
            .project
            .runs
            .iter()
            .map(|run| format!("#   {}\n", run.replace('\n', " ")))
            .collect();
        let header = format!(
            "# By passdiff tune. Instructions change by {} against LLVM alone, in:\n{runs}",
            change(1.0, best.score.mean())
        );
        if !report::write_new(output, &(header + &best.plan.text(comment)))? {
            bail!(
                "{} has appeared meanwhile, and is never overwritten. The plan is:\n{}",
                output.display(),
                best.plan.text(|_| None)
            );
        }
        let flags = self.flags_for(output)?;
        self.reporter.say(&format!(
            "wrote {}, for {}. Build with {flags}",
            output.display(),
            count(functions.len(), "function")
        ));
        Ok(output.display().to_string())
    }
}
