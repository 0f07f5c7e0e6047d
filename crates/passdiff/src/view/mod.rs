//! `passdiff view`: one HTML page that shows what each pass did to each function.
//!
//! 1. `plan` pairs each pass with its built-in and with the passes that prepare its input.
//! 2. `study` runs them, with `salvage` after a crash. `text` makes the IR before and after
//!    comparable, line by line, and `remarks` finds the line of each remark.
//! 3. `entry` gathers what is known of one function: its `diff`, the `shape` of its control `flow`
//!    as `graphviz` lays it out, and its `source`.
//! 4. `page` packs the entries with the script that shows them, and `output` says where that goes.

mod diff;
mod entry;
mod flow;
mod functions;
mod graphviz;
mod options;
mod output;
mod page;
mod plan;
mod remarks;
mod salvage;
mod shape;
mod source;
mod study;
mod text;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::input::{self, Input};
use crate::ir::Module;
use crate::report::{self, Case, Coverage, Extent, Outcome, Reporter, destination};
use crate::tools::Toolchain;
use crate::workers;
use entry::Entry;
use functions::Function;
use graphviz::Graphviz;
pub use options::Options;
use page::{Packed, Page};
use plan::Plan;
use source::Source;
use study::{Laboratory, Study};

/// Starting `dot` takes longer than most layouts, so each run gets the graphs of this many.
const FUNCTIONS_AT_ONCE: usize = 32;

/// The subcommand's part of the JSON report.
#[derive(Serialize)]
struct Details {
    page: Option<String>,
}

struct Viewer<'a> {
    options: &'a Options,
    input: &'a Input,
    tools: &'a Toolchain,
    graphviz: Graphviz<'a>,
    reporter: &'a Reporter<'a>,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let input = input::sole_file(&options.file, options.database.as_deref())?;
    let output = output::choose(options)?;
    let tools = Toolchain::find(&options.common)?;
    let graphviz = Graphviz::find(&tools, options)?;
    let plans = plan::all(&tools, options)?;
    let files: Vec<_> = options.database.iter().chain([&options.file]).cloned().collect();
    let reporter = Reporter::new("view", &options.common, &tools, &files)?;

    reporter.show_progress(None);
    let viewer = Viewer { options, input: &input, tools: &tools, graphviz, reporter: &reporter };
    let (case, written) = Case::attempt(&input.name, |notes| viewer.write(&plans, &output, notes));
    for note in &case.notes {
        reporter.say(&format!("note: {note}"));
    }
    let page = written.map(|()| output.display().to_string());
    if let Some(page) = &page {
        reporter.say(&format!("wrote {page}"));
    }
    let coverage = Coverage {
        behaviour: Extent::None,
        checked: vec!["the IR that each pass leaves".to_owned()],
        unchecked: Vec::new(),
        advice: Some("`passdiff compare` runs the program"),
    };
    reporter.finish(&[case], &coverage, Details { page })
}

impl Viewer<'_> {
    fn write(&self, plans: &[Plan], output: &Path, notes: &mut Vec<String>) -> Result<()> {
        let &Self { options, input, tools, reporter, .. } = self;
        let module = self.load(notes)?;
        let mut functions = functions::chosen(tools, &module, &options.functions)?;

        let laboratory = Laboratory { tools, reporter, input, jobs: options.jobs };
        let studies = laboratory.study(&module, plans)?;
        if options.functions.is_empty() {
            functions.extend(functions::created(tools, &functions, &studies)?);
        }

        let packed = self.pack(&functions, &studies)?;
        let incomplete = packed.iter().filter(|function| function.lacks_graphs).count();
        if incomplete > 0 {
            let which = report::count(incomplete, "function");
            notes.push(format!("some graphs of {which} are left out; the page says why"));
        }
        let page = Page::new(&input.name, &tools.version, &studies, packed);
        destination::write_atomically(output, &page.render()?)
    }

    fn load(&self, notes: &mut Vec<String>) -> Result<Module> {
        let mut flags = vec!["-gline-tables-only".to_owned()];
        flags.extend(self.options.cflags.clone().unwrap_or_default().0);
        let loaded = self.input.load(self.tools, &flags)?;
        if loaded.had_optnone {
            notes.push("optnone was removed, or no pass would have run".to_owned());
        }
        Ok(loaded.module)
    }

    fn pack(&self, functions: &[Function], studies: &[Study]) -> Result<Vec<Packed>> {
        let source = Source::read(self.input)?;
        let batches = functions.chunks(FUNCTIONS_AT_ONCE);
        let packed = workers::try_map(self.options.jobs, batches, |batch| -> Result<Vec<_>> {
            self.reporter.progress.set_message(report::printable(&batch[0].title));
            let entries = batch.iter().map(|function| Entry::new(function, studies, &source));
            let mut entries: Vec<_> = entries.collect();
            self.graphviz.lay_out(entries.iter_mut().flat_map(Entry::figures).collect())?;
            entries.iter().map(Packed::new).collect()
        })?;
        Ok(packed.into_iter().flatten().collect())
    }
}
