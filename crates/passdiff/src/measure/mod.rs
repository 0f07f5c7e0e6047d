//! `passdiff measure`: whether a project behaves the same with the plugin, and what it gains.
//!
//! After the `builds`, each run is compared and timed in rounds (`timing`), and then counted under
//! valgrind. The `functions` whose counts differ most are listed with their `remarks`. `views` leads
//! from those to the viewer. Any `rivals` take part in the same rounds.

mod builds;
mod functions;
mod options;
mod remarks;
mod rivals;
mod timing;
mod views;

use anyhow::{Context, Result, ensure};
use indexmap::IndexSet;
use serde::Serialize;

use crate::orders::{Orders, Setting};
use crate::project::{Profile, Run, Sides, Site, finding, profile};
use crate::report::{Case, Outcome, Reporter, change};
use crate::tools::Toolchain;
use builds::{Costs, Pair};
use functions::Function;
pub use options::Options;
use rivals::{Figures, Rival};
use timing::{Samples, Timing};

/// The subcommand's part of the JSON report.
#[derive(Default, Serialize)]
struct Details {
    build: Option<Costs>,
    against: Vec<Rival>,
    runs: Vec<Measurement>,
    functions: Vec<Function>,
}

#[derive(Default, Serialize)]
struct Measurement {
    command: String,
    behaves_the_same: bool,
    instructions: Option<Pair<u64>>,
    cpu_seconds: Option<Timing>,
    wall_seconds: Option<Pair<Vec<f64>>>,
    /// In the order of the rivals.
    against: Vec<Figures>,
}

/// A run that behaves the same on both sides, with its counts.
struct Counted<'r> {
    run: Run<'r>,
    profiles: Pair<Profile>,
}

#[derive(Clone, Copy)]
struct Measurer<'m> {
    options: &'m Options,
    site: &'m Site<'m>,
    reporter: &'m Reporter<'m>,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let tools = Toolchain::find(&options.common)?;
    tools.require(&["llvm-size", "llvm-cxxfilt", "llvm-nm"])?;
    if !options.no_valgrind {
        profile::find_valgrind()?;
    }
    ensure!(
        !options.blame || !tools.table.passes.is_empty(),
        "--blame needs a plugin that lists its passes, as one made with the kit does"
    );
    let site = Site::new(&tools, &options.project, &options.common, false)?;
    let reporter = Reporter::new("measure", &options.common, &tools, &[])?;
    reporter.show_progress(None);

    let (measurer, mut cases, mut details) =
        (Measurer { options, site: &site, reporter: &reporter }, Vec::new(), Details::default());
    let (build, _) =
        Case::attempt(&options.project.build, |_| measurer.measure_all(&mut cases, &mut details));
    cases.extend(build.error.is_some().then_some(build));
    reporter.finish(
        &cases,
        &site.coverage(cases.iter().filter(|case| case.error.is_none()).count()),
        details,
    )
}

impl<'m> Measurer<'m> {
    fn measure_all(&self, cases: &mut Vec<Case>, details: &mut Details) -> Result<()> {
        let Self { options, site, reporter } = *self;
        let names: Vec<_> = site.tools.table.passes.iter().map(|pass| pass.name.as_str()).collect();
        let remarks = (!names.is_empty() && !options.no_valgrind).then(|| names.join("|"));
        let mut sides =
            Sides::build(site, Setting { remarks, ..site.with_plugin.clone() }, reporter)?;
        reporter.say(&details.build.insert(Costs::of(site, &mut sides)?).to_string());
        for command in &options.against {
            details.against.push(Rival::build(site, command, &mut sides.stock, reporter)?);
        }

        let mut counted = Vec::new();
        for command in &options.project.runs {
            let (case, run) = Case::attempt(command, |notes| {
                self.measure(command, &mut sides, &mut details.against, &mut details.runs, notes)
            });
            case.notes.iter().for_each(|note| reporter.say(&format!("  note: {note}")));
            cases.push(case);
            counted.extend(run.flatten());
        }
        if counted.is_empty() {
            return Ok(());
        }
        let stock = Profile::sum(counted.iter().map(|it| &it.profiles.stock));
        let plugin = Profile::sum(counted.iter().map(|it| &it.profiles.plugin));
        let counts = functions::all_counts(&stock, &plugin);
        details.functions = functions::most_changed(site, &counts, &stock, &plugin)?;
        if options.blame {
            self.blame(&mut details.functions, &counted)?;
        }
        if !options.no_view {
            reporter.step("saving the IR of the functions that changed most");
            views::offer(
                site,
                &mut sides.plugin,
                &mut details.functions,
                &counts,
                &options.common,
            )?;
        }
        if !details.functions.is_empty() {
            reporter.say("the functions that changed most, as a share of all instructions");
        }
        details.functions.iter().for_each(|function| reporter.say(&function.to_string()));
        let commands: IndexSet<_> = details.functions.iter().flat_map(|it| &it.view).collect();
        if !commands.is_empty() {
            reporter.say("to follow them through the pipeline, pass by pass");
        }
        commands.iter().for_each(|command| reporter.say(&format!("  {command}")));
        Ok(())
    }

    fn measure(
        &self,
        command: &'m str,
        sides: &mut Sides,
        rivals: &mut [Rival],
        results: &mut Vec<Measurement>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Counted<'m>>> {
        let (Self { options, site, reporter }, Sides { stock, plugin }) = (*self, sides);
        reporter.step(&format!("running {command}"));
        let mut run = Run::new(site, command, stock, &options.common)?;
        let mut result = Measurement { command: command.to_owned(), ..Measurement::default() };
        let mut times = Pair { stock: Samples::default(), plugin: Samples::default() };
        let mut against: Vec<_> = rivals.iter().map(|_| Figures::default()).collect();
        for round in 0..options.rounds {
            // The sides take turns to go first.
            if round % 2 == 1 {
                times.stock.add(&run.repeat(stock)?);
            }
            let observed = run.check(plugin, stock)?;
            if let Some(fault) = observed.fault {
                reporter.step("building without the plugin again, to confirm a difference");
                let confirmed = run.repeat(&mut site.build(Orders::default())?);
                confirmed.context("after a second build, which may hold a date or the like")?;
                results.push(result);
                notes.append(&mut run.notes);
                reporter.add(
                    &finding::of_run(site, command, &fault, &options.common)?,
                    &fault.evidence,
                )?;
                return Ok(None);
            }
            times.plugin.add(&observed);
            if round % 2 == 0 {
                times.stock.add(&run.repeat(stock)?);
            }
            for (rival, figures) in rivals.iter_mut().zip(&mut against) {
                rival.time(&mut run, stock, figures)?;
            }
        }
        notes.append(&mut run.notes);
        let timing = Timing::of(times.stock.cpu_seconds.clone(), times.plugin.cpu_seconds);
        reporter.say(&format!("{command}\n  behaviour     the same\n  CPU time      {timing}"));
        (result.behaves_the_same, result.cpu_seconds) = (true, Some(timing));
        result.wall_seconds = Some(Pair {
            stock: times.stock.wall_seconds.clone(),
            plugin: times.plugin.wall_seconds,
        });
        result.against = against;
        let result = results.push_mut(result);

        let mut counted = None;
        if !options.no_valgrind {
            reporter.step(&format!("counting the instructions of {command}"));
            let profiles = Pair {
                stock: Profile::take(site, &run, stock)?,
                plugin: Profile::take(site, &run, plugin)?,
            };
            let instructions =
                Pair { stock: profiles.stock.total(), plugin: profiles.plugin.total() };
            reporter.say(&format!("  instructions  {instructions}"));
            result.instructions = Some(instructions);
            self.hold_to_limit(command, instructions)?;
            for (rival, figures) in rivals.iter_mut().zip(&mut result.against) {
                rival.count(site, &run, figures)?;
            }
            counted = Some(Counted { run, profiles });
        }
        let instructions = result.instructions.map(|it| it.stock);
        for (rival, figures) in rivals.iter().zip(&result.against) {
            reporter.say(&rival.describe(figures, &times.stock, instructions));
        }
        Ok(counted)
    }

    fn hold_to_limit(&self, command: &str, instructions: Pair<u64>) -> Result<()> {
        let (stock, plugin) = (instructions.stock as f64, instructions.plugin as f64);
        let Some(limit) =
            self.options.max_slowdown.filter(|limit| plugin > stock * (1.0 + limit / 100.0))
        else {
            return Ok(());
        };
        let summary = format!(
            "its instructions change by {}, and the limit is {limit:+}%",
            change(stock, plugin)
        );
        let finding =
            finding::of_slowdown(self.site, command, &summary, limit, &self.options.common)?;
        self.reporter.add(&finding, &instructions.to_string())
    }

    /// Builds without each pass in turn. A loss is the fault of the pass whose absence leaves least of
    /// it, if that is under half.
    fn blame(&self, functions: &mut [Function], counted: &[Counted]) -> Result<()> {
        let site = self.site;
        let mut losses: Vec<_> = functions
            .iter_mut()
            .filter(|it| it.plugin > it.stock)
            .map(|it| (it.stock.midpoint(it.plugin), it))
            .collect();
        if losses.is_empty() {
            return Ok(());
        }
        for pass in &site.tools.table.passes {
            self.reporter.step(&format!("building and counting without {}", pass.name));
            let skip = format!("{}={}", site.tools.table.flags.flag("skip"), pass.name);
            let mut build = site.build(Orders::all(site.with_plugin.with_flag(skip)))?;
            let profiles: Vec<_> = counted
                .iter()
                .map(|it| Profile::take(site, &it.run, &mut build))
                .collect::<Result<_>>()?;
            let without = Profile::sum(&profiles);
            for (least, function) in &mut losses {
                if without.of(&function.symbol) < *least {
                    (*least, function.blame) =
                        (without.of(&function.symbol), Some(pass.name.clone()));
                }
            }
        }
        Ok(())
    }
}
