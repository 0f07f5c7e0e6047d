//! `passdiff compare`: runs a pipeline and its counterpart on the user's code, checks both, and
//! measures what each leaves and how long it takes.

mod cost;
mod options;
mod results;
mod summary;

use anyhow::Result;
use serde::Serialize;

use crate::fault::Failure;
use crate::input::{self, Input};
use crate::ir::Module;
use crate::judge::refinement;
use crate::judge::{Comparison, Judge};
use crate::pipeline::Pipeline;
use crate::report::{self, Case, Outcome, Reporter};
use crate::subject::{Readiness, Subject, counterpart};
use crate::tools::opt;
use crate::workers;
pub use options::Options;
use results::{Compared, Side};

/// The subcommand's part of the JSON report.
#[derive(Serialize)]
struct Details {
    pass: String,
    against: Option<String>,
    comparisons: Vec<Compared>,
}

/// The work on one input.
struct Comparer<'a> {
    subject: &'a Subject,
    reporter: &'a Reporter<'a>,
    input: &'a Input,
    judge: Judge<'a>,
    notes: &'a mut Vec<String>,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let inputs = input::discover(&options.paths, &options.common.findings)?;
    let subject = Subject::new(&options.subject, &options.common)?;
    let against = counterpart(&subject.tools, &subject.pipeline, options.against.as_deref())?;
    let units = inputs.iter().flat_map(|input| &input.units);
    let files: Vec<_> = units.map(|unit| &unit.path).chain(&options.paths).cloned().collect();
    let reporter = Reporter::new("compare", &options.common, &subject.tools, &files)?;

    reporter.show_progress(Some(inputs.len() as u64));
    let done = workers::map(options.jobs, inputs.iter(), |input| {
        reporter.progress.set_message(report::printable(&input.name));
        let done = Case::attempt(&input.name, |notes| {
            let mut comparer = Comparer {
                subject: &subject,
                reporter: &reporter,
                input,
                judge: Judge::new(&subject.tools, subject.tools.timeout),
                notes,
            };
            comparer.compare(against.as_ref())
        });
        reporter.progress.inc(1);
        done
    });
    let (cases, comparisons): (Vec<_>, Vec<_>) = done.into_iter().unzip();
    let comparisons: Vec<_> = comparisons.into_iter().flatten().flatten().collect();
    reporter.say(&summary::render(&subject, against.as_ref(), &cases, &comparisons));
    let details = Details {
        pass: subject.pipeline.text.clone(),
        against: against.map(|pipeline| pipeline.text),
        comparisons,
    };
    reporter.finish(&cases, details)
}

impl Comparer<'_> {
    fn compare(&mut self, against: Option<&Pipeline>) -> Result<Option<Compared>> {
        let source = match self.subject.load(self.input, &mut self.judge, self.notes)? {
            Readiness::Ready(source) => source,
            Readiness::PreparationFailed(failure) => return self.record(failure).map(|()| None),
            Readiness::DoesNotLink => return Ok(None),
        };
        let pass = self.examine(&source, &self.subject.pipeline)?;
        let against = against.map(|pipeline| self.examine(&source, pipeline)).transpose()?;
        let functions = match pass.costs {
            Some(_) => {
                results::tabulate(&cost::of(self.judge.tools, &source)?, &pass, against.as_ref())
            }
            None => Vec::new(),
        };
        Ok(Some(Compared { input: self.input.name.clone(), pass, against, functions }))
    }

    fn examine(&mut self, source: &Module, pipeline: &Pipeline) -> Result<Side> {
        let tools = self.judge.tools;
        let trial = self.judge.trial(source, pipeline)?;
        if let Some(failure) = trial.failure(source, pipeline) {
            self.record(failure)?;
        }
        self.notes.extend(trial.note(source));
        let Some(result) = &trial.result else {
            return Ok(Side::default());
        };
        let mut side = Side {
            verifies: true,
            behaves_the_same: match trial.comparison {
                Comparison::Same => Some(true),
                Comparison::Faulty(_) => Some(false),
                Comparison::NotJudged(_) => None,
            },
            module_pass_fired: trial.module_pass_fired(),
            ..Side::default()
        };
        // The functions of a linked program are measured with their own files.
        if self.input.is_linked() {
            return Ok(side);
        }
        let is_known_wrong = side.behaves_the_same == Some(false);
        if let Some(time) = self.subject.alive_time.filter(|_| !is_known_wrong) {
            let (tally, failures) =
                refinement::check_changed(tools, source, result, pipeline, time)?;
            side.refinement = Some(tally);
            failures.into_iter().try_for_each(|failure| self.record(failure))?;
        }
        side.changed = source.functions_changed_in(result);
        side.functions_changed = side.changed.len();
        side.seconds = Some(opt::time(tools, source, pipeline)?.as_secs_f64());
        side.costs = Some(cost::of(tools, result)?);
        Ok(side)
    }

    fn record(&mut self, failure: Failure) -> Result<()> {
        let failure = self.judge.assign_blame(failure)?;
        self.reporter.record(&self.input.name, &failure).map(drop)
    }
}
