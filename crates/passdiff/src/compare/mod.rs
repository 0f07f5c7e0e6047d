//! `passdiff compare`: runs a pipeline and its counterpart on the user's code, checks both, and
//! measures what each leaves and how long it takes.
//!
//! `project` takes each file, and then each linked program, to a `comparer`. That gives `results`,
//! with the `cost` of each function, and `summary` prints them.

mod comparer;
pub mod cost;
mod options;
mod project;
mod results;
mod summary;

use anyhow::Result;
use serde::Serialize;

use crate::report::{Outcome, Reporter};
use crate::subject::{Subject, counterpart};
use crate::{evidence, input};
use comparer::Setting;
pub use options::Options;
use results::Compared;

/// The subcommand's part of the JSON report.
#[derive(Serialize)]
struct Details<'a> {
    pass: String,
    against: Option<String>,
    comparisons: Vec<Compared>,
    notes: &'a [String],
}

pub fn run(options: &Options) -> Result<Outcome> {
    let found = input::discover(&options.paths, &options.common.findings)?;
    let subject = Subject::new(&options.subject, &options.common)?;
    let against = counterpart(&subject.tools, &subject.pipeline, options.against.as_deref())?;
    let inputs = || found.projects.iter().flat_map(|project| &project.files);
    let files: Vec<_> = inputs().map(|input| &input.path).chain(&options.paths).cloned().collect();
    let reporter = Reporter::new("compare", &options.common, &subject.tools, &files)?;
    for note in &found.notes {
        reporter.say(&format!("note: {note}"));
    }

    reporter.show_progress(Some(inputs().count() as u64));
    let setting = Setting { subject: &subject, against: against.as_ref(), reporter: &reporter };
    let (mut cases, mut comparisons, mut units) = (Vec::new(), Vec::new(), Vec::new());
    for done in found.projects.iter().flat_map(|it| project::compare(&setting, it, options.jobs)) {
        cases.push(done.case);
        comparisons.extend(done.compared);
        units.extend(done.evidence);
    }
    reporter.say(&summary::render(&subject, against.as_ref(), &cases, &comparisons));
    let verified = comparisons.iter().filter(|compared| compared.linked.is_none()).count();
    let details = Details {
        pass: subject.pipeline.text.clone(),
        against: against.map(|pipeline| pipeline.text),
        comparisons,
        notes: &found.notes,
    };
    reporter.finish(&cases, &evidence::coverage(verified, &units), details)
}
