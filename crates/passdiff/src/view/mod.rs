//! `passdiff view`: one HTML page that follows each function through a pipeline, with and without the
//! plugin.
//!
//! 1. `input` makes IR of the file, in which each instruction has its `places` in the `source`.
//! 2. `plan` pairs each pipeline with its other side, and with the passes that prepare its input.
//! 3. `study` runs them under the `recorder`, which is `following` some or all of the functions, with `salvage`
//!    after a crash. `record` reads what it saw.
//! 4. `entry` gathers all that is known of one function: its `versions`, each with its control `flow` and
//!    cost, and a `timeline` of the steps between them. `summary` is its row in the overview.
//! 5. `page` packs the entries with the script that shows them, and `output` says where that goes.
//!
//! The script makes the diffs and lays out the graphs, since a reader looks at few of them.

mod entry;
mod flow;
mod following;
mod functions;
mod input;
pub mod measured;
mod options;
mod output;
mod page;
mod places;
mod plan;
mod record;
mod recorder;
mod salvage;
mod source;
mod study;
mod summary;
mod text;
mod timeline;
mod versions;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::report::{self, Case, Coverage, Extent, Outcome, Reporter, destination};
use crate::tools::Toolchain;
use crate::workers;
use entry::Entry;
use following::Following;
use input::Subject;
use measured::Measured;
pub use options::Options;
use page::{Packed, Page};
use plan::Plan;
use recorder::Recorder;
use source::Sources;
use study::{Laboratory, Study};

/// The subcommand's part of the JSON report.
#[derive(Serialize)]
struct Details {
    page: Option<String>,
}

struct Viewer<'a> {
    options: &'a Options,
    subject: &'a Subject,
    measured: Measured,
    tools: &'a Toolchain,
    reporter: &'a Reporter<'a>,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let subject = Subject::find(options)?;
    let measured = Measured::read(options.measured.as_deref())?;
    let output = output::choose(options)?;
    let tools = Toolchain::find(&options.common)?;
    let plans = plan::all(&tools, options)?;
    let files: Vec<_> = options.inputs().cloned().collect();
    let reporter = Reporter::new("view", &options.common, &tools, &files)?;

    reporter.show_progress(None);
    let viewer =
        Viewer { options, subject: &subject, measured, tools: &tools, reporter: &reporter };
    let (case, written) =
        Case::attempt(&subject.name, |notes| viewer.write(&plans, &output, notes));
    for note in &case.notes {
        reporter.say(&format!("note: {note}"));
    }
    let page = written.map(|()| output.display().to_string());
    if let Some(page) = &page {
        reporter.say(&format!("wrote {page}"));
    }
    let coverage = Coverage {
        behaviour: Extent::None,
        checked: vec!["the IR that each pipeline leaves".to_owned()],
        unchecked: Vec::new(),
        advice: Some("`passdiff compare` runs the program"),
    };
    reporter.finish(&[case], &coverage, Details { page })
}

impl Viewer<'_> {
    fn write(&self, plans: &[Plan], output: &Path, notes: &mut Vec<String>) -> Result<()> {
        let &Self { options, subject, tools, reporter, .. } = self;
        let module = subject.load(tools, options, notes)?;
        let mut functions = functions::chosen(tools, &module, &options.functions)?;
        notes.extend(self.measured.complaint(&functions));
        let following = Following::choose(&module, &functions, plans, options, &self.measured);
        if following.is_by_budget {
            notes.push(
                "the module is large, so the page lists a function's steps without their IR; \
                 --function NAME shows all of one function"
                    .to_owned(),
            );
        }
        let placed = places::in_itself(&module, &following);

        let recorder = Recorder::new(tools, &following)?;
        let laboratory =
            Laboratory { tools, recorder, reporter, name: &subject.name, jobs: options.jobs };
        let experiments = laboratory.run(placed.as_ref().unwrap_or(&module), plans)?;
        let studies: Vec<_> = experiments.iter().map(|it| Study::read(it, &tools.table)).collect();
        functions.extend(functions::created(tools, &functions, &options.functions, &studies)?);

        let allowed =
            subject.is_source().then_some(&options.file).into_iter().chain(&options.sources);
        let sources = Sources::read(allowed, placed.is_some().then_some(&module), &studies)?;
        let packed = workers::try_map(options.jobs, functions.iter(), |function| {
            reporter.progress.set_message(report::printable(&function.title));
            let entry =
                Entry::new(function, following.includes(&function.symbol), &studies, &sources);
            Packed::new(function, &entry, self.measured.of(function))
        })?;
        let page = Page::new(&options.file, &tools.version, &studies, packed);
        destination::write_atomically(output, &page.render()?)
    }
}
