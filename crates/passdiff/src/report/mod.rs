//! Tells people and CI what was found: as text while the run lasts, as JSON and JUnit at its end.

mod case;
mod closing;
pub mod destination;
mod finding;
mod junit;
mod outcome;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::fault::Failure;
use crate::interrupt;
use crate::options::CommonOptions;
use crate::tools::Toolchain;
pub use case::Case;
pub use closing::{Coverage, Extent};
pub use finding::{Finding, common_flags, write_new};
pub use outcome::Outcome;
pub use text::{change, count, grouped, printable};

/// Raised only if a field goes or changes its meaning, not when one is added.
const FORMAT_VERSION: u32 = 1;

/// Collects the findings of one run, from any thread.
pub struct Reporter<'a> {
    command: &'static str,
    options: &'a CommonOptions,
    tools: &'a Toolchain,
    findings: Mutex<Vec<Finding>>,
    /// Drawn on a terminal only.
    pub progress: ProgressBar,
}

#[derive(Serialize)]
struct Json<'a, Details> {
    format_version: u32,
    command: &'a str,
    outcome: Outcome,
    llvm: &'a str,
    plugin: Option<String>,
    findings: &'a [Finding],
    cases: &'a [Case],
    coverage: &'a Coverage,
    #[serde(flatten)]
    details: Details,
}

impl<'a> Reporter<'a> {
    /// Fails now, not after hours of work, if a report has nowhere to go.
    pub fn new(
        command: &'static str,
        options: &'a CommonOptions,
        tools: &'a Toolchain,
        inputs: &[PathBuf],
    ) -> Result<Self> {
        destination::check_all(options, inputs)?;
        Ok(Self {
            command,
            options,
            tools,
            findings: Mutex::default(),
            progress: ProgressBar::no_length(),
        })
    }

    /// Draws a bar of `steps` steps, or a spinner if their number is unknown.
    pub fn show_progress(&self, steps: Option<u64>) {
        let template = match steps {
            Some(_) => "{elapsed_precise} [{bar:30}] {percent:>3}% {wide_msg}",
            None => "{elapsed_precise} {spinner} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        self.progress.set_style(style.progress_chars("=> "));
        self.progress.set_length(steps.unwrap_or_default());
        self.progress.enable_steady_tick(Duration::from_millis(200));
    }

    /// Prints on standard output, unless a report is to go there.
    pub fn say(&self, text: &str) {
        let is_taken = self.destinations().any(destination::is_stdout);
        let text = printable(text);
        // A reader who has left, as `head` does, is no reason to lose the findings.
        let _ = self.progress.suspend(|| {
            if is_taken {
                writeln!(io::stderr(), "{text}")
            } else {
                writeln!(io::stdout(), "{text}")
            }
        });
    }

    fn destinations(&self) -> impl Iterator<Item = &Path> {
        [&self.options.json, &self.options.junit].into_iter().filter_map(Option::as_deref)
    }

    /// Saves and prints a failure at once, unless it is known already.
    pub fn record(&self, input: &str, failure: &Failure) -> Result<Finding> {
        let finding = Finding::new(input, failure, self.options, self.tools);
        let mut findings = self.findings();
        if !findings.iter().any(|known| known.input == input && known.folder == finding.folder) {
            findings.push(finding.clone());
            self.say(&finding.to_string());
            finding.save(failure)?;
        }
        Ok(finding)
    }

    /// Saves and prints a finding that is about no one module.
    pub fn add(&self, finding: &Finding, evidence: &str) -> Result<()> {
        self.findings().push(finding.clone());
        self.say(&finding.to_string());
        finding.attach("finding.txt", &format!("{finding}\n\n{evidence}\n"))
    }

    /// Says what is going on: in the progress line, or without a terminal on standard error.
    pub fn step(&self, text: &str) {
        match self.progress.is_hidden() {
            true => _ = writeln!(io::stderr(), "passdiff: {}", printable(text)),
            false => self.progress.set_message(printable(text)),
        }
    }

    fn findings(&self) -> MutexGuard<'_, Vec<Finding>> {
        self.findings.lock().expect("no worker panics")
    }

    pub fn failing_findings(&self) -> usize {
        self.findings().iter().filter(|finding| finding.fails_the_run(self.options)).count()
    }

    /// Writes the reports and the closing line. `details` adds the subcommand's fields to the JSON.
    pub fn finish(
        &self,
        cases: &[Case],
        coverage: &Coverage,
        details: impl Serialize,
    ) -> Result<Outcome> {
        self.progress.finish_and_clear();
        let mut errors = 0;
        for case in cases {
            if let Some(error) = &case.error {
                eprintln!("passdiff: {}", printable(&format!("{}: {error}", case.name)));
                errors += 1;
            }
        }
        let outcome = if interrupt::requested() {
            Outcome::Interrupted
        } else if self.failing_findings() > 0 {
            Outcome::Findings
        } else if errors > 0 {
            Outcome::Error
        } else {
            Outcome::Agreed
        };
        let mut findings = self.findings();
        findings.sort_by(|a, b| a.input.cmp(&b.input));
        let is_tested = errors < cases.len();
        let coverage = if is_tested { coverage } else { &Coverage::default() };
        self.say(&closing::line(outcome, &findings, errors, coverage));

        if let Some(path) = &self.options.json {
            let json = Json {
                format_version: FORMAT_VERSION,
                command: self.command,
                outcome,
                llvm: &self.tools.version,
                plugin: self.tools.plugin.as_ref().map(|path| path.display().to_string()),
                findings: &findings,
                cases,
                coverage,
                details,
            };
            destination::write(path, &(serde_json::to_string_pretty(&json)? + "\n"))?;
        }
        if let Some(path) = &self.options.junit {
            destination::write(
                path,
                &junit::render(self.command, self.options, cases, &findings)?,
            )?;
        }
        Ok(outcome)
    }
}
