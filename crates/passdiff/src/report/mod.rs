//! Tells people and CI what was found: as text while the run lasts, as JSON and JUnit at its end.

pub mod destination;
mod finding;
mod junit;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::cli::CommonOptions;
use crate::interrupt;
use crate::judge::{Blame, Failure};
use crate::tools::Toolchain;
pub use finding::{Finding, write_new};

/// Raised only if a field goes or changes its meaning, not when one is added.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Agreed = 0,
    Findings = 1,
    Error = 2,
    Interrupted = 130,
}

/// One input or generated program.
#[derive(Serialize)]
pub struct Case {
    pub name: String,
    pub seconds: f64,
    /// What could not be checked, and why.
    pub notes: Vec<String>,
    /// Why it could not be tested at all.
    pub error: Option<String>,
}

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
    #[serde(flatten)]
    details: Details,
}

impl Case {
    /// Does the work of a case, which may add notes. If it fails, only this case fails.
    pub fn attempt<T>(
        name: &str,
        work: impl FnOnce(&mut Vec<String>) -> Result<T>,
    ) -> (Self, Option<T>) {
        let started = Instant::now();
        let mut notes = Vec::new();
        let result = work(&mut notes);
        let mut seen = HashSet::new();
        notes.retain(|note| seen.insert(note.clone()));
        let case = Self {
            name: name.to_owned(),
            seconds: started.elapsed().as_secs_f64(),
            notes,
            error: result.as_ref().err().map(|error| format!("{error:#}")),
        };
        (case, result.ok())
    }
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

    fn findings(&self) -> MutexGuard<'_, Vec<Finding>> {
        self.findings.lock().expect("no worker panics")
    }

    fn fails_the_run(&self, finding: &Finding) -> bool {
        finding.blame == Blame::Plugin || !self.options.allow_builtin_faults
    }

    pub fn failing_findings(&self) -> usize {
        self.findings().iter().filter(|finding| self.fails_the_run(finding)).count()
    }

    /// Writes the reports and the closing line. `details` adds the subcommand's fields to the JSON.
    pub fn finish(&self, cases: &[Case], details: impl Serialize) -> Result<Outcome> {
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
        self.say(&closing_line(outcome, &findings, errors));

        if let Some(path) = &self.options.json {
            let json = Json {
                format_version: FORMAT_VERSION,
                command: self.command,
                outcome,
                llvm: &self.tools.version,
                plugin: self.tools.plugin.as_ref().map(|path| path.display().to_string()),
                findings: &findings,
                cases,
                details,
            };
            destination::write(path, &(serde_json::to_string_pretty(&json)? + "\n"))?;
        }
        if let Some(path) = &self.options.junit {
            destination::write(path, &junit::render(self, cases, &findings)?)?;
        }
        Ok(outcome)
    }
}

fn closing_line(outcome: Outcome, findings: &[Finding], errors: usize) -> String {
    let builtin = findings.iter().filter(|finding| finding.blame == Blame::Builtin).count();
    let mut line = match findings.len() {
        0 => "no findings".to_owned(),
        all => {
            format!("{}: {} in the plugin, {builtin} in LLVM", count(all, "finding"), all - builtin)
        }
    };
    if errors > 0 {
        line += &format!("; {} could not be tested", count(errors, "input"));
    }
    if matches!(outcome, Outcome::Interrupted) {
        line += "; interrupted";
    }
    line
}

/// "1 input", "2 inputs".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Spells out the characters by which a name could steer a terminal or break an XML file.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\n' => shown.push('\n'),
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(character.escape_default());
            }
            _ => shown.push(character),
        }
    }
    shown
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}
