//! `passdiff reduce`: from a failing input to a small lit test.
//!
//! 1. `locate` bisects to the run of a pass that goes wrong, and to its single rewrite.
//! 2. `shrink` has llvm-reduce and `coarse` cut the module down while `candidate` keeps the
//!    fault in it and undefined behaviour out of it.
//! 3. `lit` writes the test.

mod candidate;
mod coarse;
mod lit;
mod locate;
mod options;
mod shrink;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use crate::bisection::Location;
use crate::evidence::{self, Evidence};
use crate::fault::Failure;
use crate::input::{self, Input};
use crate::interrupt;
use crate::judge::{Judge, refinement};
use crate::report::{self, Case, Finding, Outcome, Reporter};
use crate::subject::{Readiness, Subject};
pub use candidate::judge_candidate;
pub use options::Options;

/// The subcommand's part of the JSON report.
#[derive(Serialize)]
struct Details {
    reduction: Option<Reduction>,
}

#[derive(Serialize)]
struct Reduction {
    #[serde(flatten)]
    location: Location,
    test: String,
    lines_before: usize,
    lines_after: usize,
}

pub fn run(options: &Options) -> Result<Outcome> {
    let input = input::sole_file(&options.file, options.database.as_deref())?;
    if let Some(output) = options.output.as_ref().filter(|output| output.exists()) {
        bail!("--output: {} exists, and is never overwritten", output.display());
    }
    let subject = Subject::new(&options.subject, &options.common)?;
    subject.tools.require(&["llvm-reduce"])?;
    let files: Vec<_> = options.database.iter().chain([&options.file]).cloned().collect();
    let reporter = Reporter::new("reduce", &options.common, &subject.tools, &files)?;
    reporter.show_progress(None);

    let mut evidence = Evidence::Verified;
    let (case, reduction) = Case::attempt(&input.name, |notes| {
        let mut judge = Judge::new(&subject.tools, subject.tools.timeout);
        let failure;
        (failure, evidence) = find_failure(&subject, &input, &mut judge, notes)?;
        let Some(failure) = failure else {
            notes
                .push(format!("{} does not fail, so there is nothing to reduce", subject.pipeline));
            return Ok(None);
        };
        let failure = judge.assign_blame(failure)?;
        let finding = reporter.record(&input.name, &failure)?;
        reduce(options, &reporter, &mut judge, failure, &finding, notes).map(Some)
    });
    for note in &case.notes {
        reporter.say(&format!("note: {note}"));
    }
    let reduction = reduction.flatten();
    reporter.finish(&[case], &evidence::coverage(1, &[evidence]), Details { reduction })
}

fn find_failure(
    subject: &Subject,
    input: &Input,
    judge: &mut Judge,
    notes: &mut Vec<String>,
) -> Result<(Option<Failure>, Evidence)> {
    let source = match subject.prepare(subject.load(input, notes)?, input, judge)? {
        Readiness::Ready(source) => source,
        Readiness::PreparationFailed(failure) => return Ok((Some(failure), Evidence::Failed)),
    };
    let pipeline = &subject.pipeline;
    let trial = judge.trial(&source, pipeline)?;
    let evidence = Evidence::of(&trial, &source, judge, notes)?;
    match (trial.failure(&source, pipeline), &trial.result, subject.alive_time) {
        (None, Some(result), Some(time)) => {
            let (tally, failures) =
                refinement::check_changed(judge.tools, &source, result, pipeline, time)?;
            Ok((failures.into_iter().next(), evidence.with_proofs(&tally)))
        }
        (failure, ..) => Ok((failure, evidence)),
    }
}

fn reduce(
    options: &Options,
    reporter: &Reporter,
    judge: &mut Judge,
    failure: Failure,
    finding: &Finding,
    notes: &mut Vec<String>,
) -> Result<Reduction> {
    let lines_before = failure.module.text().lines().count();
    judge.observer.hurry();
    reporter.progress.set_message("bisecting");
    let (failure, location) = locate::locate(judge, failure)?;
    reporter.say(&location.to_string());

    reporter.progress.set_message("shrinking");
    let small = shrink::shrink(judge, &failure, options.seconds, notes)?;
    // Shrinking renumbers the rewrites. After Ctrl-C no tool runs, but the test is written.
    let rewrite = match location.rewrite {
        Some(_) => locate::find_rewrite(judge, &small)
            .or_else(|error| if interrupt::requested() { Ok(None) } else { Err(error) })?,
        None => None,
    };
    let test = lit::render(judge.tools, &small, rewrite.as_ref());
    let path = save(&test.text, options.output.as_deref(), finding)?;
    reporter.say(&format!(
        "wrote {}: {} of IR, from {lines_before}",
        path.display(),
        report::count(test.lines_of_ir, "line")
    ));
    Ok(Reduction {
        location,
        test: path.display().to_string(),
        lines_before,
        lines_after: test.lines_of_ir,
    })
}

/// Writes the test to the first of its possible places that is free.
fn save(test: &str, chosen: Option<&Path>, finding: &Finding) -> Result<PathBuf> {
    let numbered = (2..).map(|number| format!("test-{number}.ll"));
    let names = ["test.ll".to_owned()].into_iter().chain(numbered);
    let in_folder = names.map(|name| Path::new(&finding.folder).join(name));
    for path in chosen.map(Path::to_owned).into_iter().chain(in_folder) {
        if report::write_new(&path, test)? {
            return Ok(path);
        }
    }
    unreachable!("the names never run out")
}
