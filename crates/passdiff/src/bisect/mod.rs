//! `passdiff bisect`: from a run of a project that differs to the rewrite that is to blame.
//!
//! 1. `search` finds the unit, and in it the rewrite, or else the run of a pass.
//! 2. `undefined` asks whether the program is at fault after all.
//! 3. `input` leaves a module for `reduce`.

mod input;
mod options;
mod search;
mod undefined;

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::bisection::Location;
use crate::fault::Fault;
use crate::orders::UnitKind;
use crate::project::{Run, Sides, Site, finding};
use crate::report::{self, Case, Finding, Outcome, Reporter};
use crate::tools::Toolchain;
use input::Harness;
pub use options::Options;
use search::{Culprit, Search};

const INPUT: &str = "input.ll";

/// The subcommand's part of the JSON report.
#[derive(Serialize)]
struct Details {
    bisection: Option<Bisection>,
}

#[derive(Serialize)]
struct Bisection {
    /// The source file, or with LTO perhaps the program.
    file: String,
    #[serde(flatten)]
    location: Location,
    /// Why the program's own undefined behaviour is the likelier cause, if it is.
    undefined_behaviour: Option<String>,
    input: Option<String>,
    steps: u32,
}

struct Bisector<'b> {
    options: &'b Options,
    site: &'b Site<'b>,
    reporter: &'b Reporter<'b>,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let tools = Toolchain::find(&options.common)?;
    tools.require(&["llvm-objcopy", "llvm-link"])?;
    let site = Site::new(&tools, &options.project, &options.common, true)?;
    let reporter = Reporter::new("bisect", &options.common, &tools, &[])?;
    reporter.show_progress(None);

    let (bisector, mut cases) =
        (Bisector { options, site: &site, reporter: &reporter }, Vec::new());
    let (build, bisection) =
        Case::attempt(&options.project.build, |_| bisector.bisect_first(&mut cases));
    cases.extend(build.error.is_some().then_some(build));
    let coverage = site.coverage(cases.iter().filter(|case| case.error.is_none()).count());
    reporter.finish(&cases, &coverage, Details { bisection: bisection.flatten() })
}

impl<'b> Bisector<'b> {
    /// Takes the first run that differs.
    fn bisect_first(&self, cases: &mut Vec<Case>) -> Result<Option<Bisection>> {
        let Self { options, site, reporter } = *self;
        let counting = site.with_plugin.with_flag(site.tools.table.flags.flag("stats"));
        let mut sides = Sides::build(site, counting, reporter)?;
        for command in &options.project.runs {
            let (case, bisection) = Case::attempt(command, |notes| {
                reporter.step(&format!("running {command}"));
                let mut run = Run::new(site, command, &mut sides.stock, &options.common)?;
                let fault = run.check(&mut sides.plugin, &mut sides.stock)?.fault;
                notes.append(&mut run.notes);
                match fault {
                    Some(fault) => self.bisect(&mut run, &fault, &mut sides, notes).map(Some),
                    None => {
                        reporter.say(&format!(
                            "{command} behaves the same, so there is nothing to bisect"
                        ));
                        Ok(None)
                    }
                }
            });
            case.notes.iter().for_each(|note| reporter.say(&format!("note: {note}")));
            // After a search, the plugin's build is no longer what it was.
            let is_over =
                !matches!(bisection, Some(None)) && !sides.plugin.orders.special.is_empty();
            cases.push(case);
            if is_over || matches!(bisection, Some(Some(_))) {
                return Ok(bisection.flatten());
            }
        }
        Ok(None)
    }

    fn bisect(
        &self,
        run: &mut Run<'b>,
        fault: &Fault,
        sides: &mut Sides,
        notes: &mut Vec<String>,
    ) -> Result<Bisection> {
        let Self { options, site, reporter } = *self;
        let mut search = Search { site, reporter, run, build: &mut sides.plugin, steps: 0 };
        let culprit = search.find_unit(&sides.stock)?;
        reporter.say(&format!("file:     {}", culprit.unit.name));
        let (location, steps) = (search.locate(&culprit)?, search.steps);
        reporter.say(&location.to_string());

        let (build, mut finding) =
            (&mut sides.plugin, finding::of_run(site, run.command, fault, &options.common)?);
        let harness =
            Harness::gather(site, build, &culprit.unit, run.command, Path::new(&finding.folder))?;
        let linked = (culprit.unit.kind == UnitKind::LtoLink)
            .then(|| input::linked_bitcode(site, build, &culprit.unit));
        reporter.step("looking for undefined behaviour");
        let front_end_output = site.exchange.0.join(INPUT);
        let undefined_behaviour =
            undefined::evidence(site, run, build, &culprit, &front_end_output)?;
        if let Some(evidence) = &undefined_behaviour {
            reporter.say(&format!(
                "The program's own undefined behaviour is the likelier cause: {evidence}"
            ));
        }

        let module =
            linked.transpose()?.flatten().or_else(|| fs::read_to_string(front_end_output).ok());
        let input = module
            .map(|module| self.leave_input(&mut finding, &module, harness.as_ref(), &culprit))
            .transpose()?;
        if harness.is_none() {
            notes.push("reduce cannot repeat this run, so it needs alive-tv, or a main in its input that shows the fault".to_owned());
        }
        finding.function.clone_from(&location.function);
        reporter.add(
            &finding,
            &format!("file:     {}\n{location}\n\n{}", culprit.unit.name, fault.evidence),
        )?;
        Ok(Bisection { file: culprit.unit.name, location, undefined_behaviour, input, steps })
    }

    /// Returns its path, and has the finding lead on to `reduce`.
    fn leave_input(
        &self,
        finding: &mut Finding,
        module: &str,
        harness: Option<&Harness>,
        culprit: &Culprit,
    ) -> Result<String> {
        finding
            .attach(INPUT, &harness.map_or(module.to_owned(), |harness| harness.around(module)))?;
        let path = Path::new(".").join(&finding.folder).join(INPUT).display().to_string();
        let kind = if culprit.unit.kind == UnitKind::LtoLink { "lto" } else { "default" };
        let mut words =
            vec![path.clone(), "--pass".to_owned(), format!("{kind}<{}>", culprit.unit.level)];
        words.extend(report::common_flags(&self.options.common, true));
        if let Some(harness) = harness.filter(|it| !it.link_flags.is_empty()) {
            words.extend([
                "--ldflags".to_owned(),
                shlex::try_join(harness.link_flags.iter().map(String::as_str))?,
            ]);
        }
        finding.reduce = finding::command_line("reduce", &words)?;
        Ok(path)
    }
}
