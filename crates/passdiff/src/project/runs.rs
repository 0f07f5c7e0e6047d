//! Runs the user's commands on builds, and tells whether two runs behave the same.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use regex::bytes::Regex;

use super::site::{Build, Site, last_words};
use super::watch::Watch;
use crate::fault::{Fault, Kind};
use crate::ir;
use crate::options::CommonOptions;
use crate::tools::process::{self, Ending, Finished};

/// For a run without the plugin, unless `--timeout` is given.
const STOCK_TIME: Duration = Duration::from_secs(3600);
/// How often a run must have agreed with itself before a difference is held against the plugin.
const CONFIRMATIONS: usize = 4;
const MOST_SHOWN: usize = 120;

/// One `--run`, and what it does without the plugin.
pub struct Run<'r> {
    site: &'r Site<'r>,
    pub command: &'r str,
    expected: Finished,
    /// How often it has behaved so.
    agreements: usize,
    durations: Durations,
    pub notes: Vec<String>,
}

/// What is known of the numbers in its output that look like durations.
#[derive(Clone, Copy, PartialEq)]
enum Durations {
    Unknown,
    Vary,
    /// They are results like any other.
    Steady,
}

struct Execution {
    finished: Finished,
    cpu_seconds: f64,
    /// Unless it was watched, this is taken for granted.
    uses_build: bool,
}

/// How a run has gone.
pub struct Observed {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// How it differs from the run without the plugin.
    pub fault: Option<Fault>,
    pub stderr: String,
    /// A digest of all that it has printed, if that differs from the first run's.
    other_output: Option<u64>,
}

impl<'r> Run<'r> {
    /// Fails if the command cannot be run to its end.
    pub fn new(
        site: &'r Site<'r>,
        command: &'r str,
        stock: &mut Build,
        common: &CommonOptions,
    ) -> Result<Self> {
        let Execution { finished: expected, uses_build, .. } =
            execute(site, command, stock, common.timeout.unwrap_or(STOCK_TIME), true)?;
        // A shell says so of a command that it cannot start, or that a signal has ended.
        let has_run = matches!(expected.ending, Ending::Exited(0..126 | 160..));
        ensure!(
            has_run,
            "even without the plugin, it {}:\n{}",
            expected.ending,
            last_words(&expected)
        );
        ensure!(
            uses_build,
            "it runs none of the code that the build has made in the copy. It {}:
{}",
            expected.ending,
            last_words(&expected)
        );
        if !expected.succeeded() {
            site.note_gap(format!(
                "what `{command}` does where it succeeds, since it {} even without the plugin",
                expected.ending
            ));
        }
        let notes = Vec::from_iter(
            (!expected.succeeded())
                .then(|| format!("without the plugin it fails: {}", expected.complaint())),
        );
        Ok(Self { site, command, expected, agreements: 1, durations: Durations::Unknown, notes })
    }

    pub fn expected_ending(&self) -> Ending {
        self.expected.ending
    }

    /// The time that it gets, where it runs so many times more slowly.
    pub fn allowance(&self, slowdown: u32) -> Duration {
        (self.expected.elapsed * 10 * slowdown).max(self.site.tools.timeout * slowdown)
    }

    /// Runs it without the plugin again.
    pub fn repeat(&mut self, stock: &mut Build) -> Result<Observed> {
        let observed = self.observe(stock)?;
        if let Some(fault) = &observed.fault {
            let advice =
                if self.site.options.status_only { "" } else { "; --status-only compares less" };
            bail!(
                "it differs from itself without the plugin: {}{advice}",
                fault.summary.replace("; without the plugin,", "; before,")
            );
        }
        if observed.other_output.is_some() {
            self.give_up_durations();
        }
        self.agreements += 1;
        Ok(observed)
    }

    /// Runs it on a build. A difference is returned only once the run has proved steady.
    pub fn check(&mut self, build: &mut Build, stock: &mut Build) -> Result<Observed> {
        let mut observed = self.observe(build)?;
        if observed.fault.is_none()
            && observed.other_output.is_some()
            && self.durations == Durations::Unknown
        {
            self.judge_durations(observed.other_output, build, stock)?;
            observed = self.observe(build)?;
        }
        while observed.fault.is_some() && self.agreements < CONFIRMATIONS {
            self.repeat(stock)?;
        }
        Ok(observed)
    }

    /// They are steady if each side prints its own again and again.
    fn judge_durations(
        &mut self,
        first: Option<u64>,
        build: &mut Build,
        stock: &mut Build,
    ) -> Result<()> {
        for _ in 0..CONFIRMATIONS {
            self.repeat(stock)?;
            if self.durations == Durations::Vary || self.observe(build)?.other_output != first {
                self.give_up_durations();
                return Ok(());
            }
        }
        self.durations = Durations::Steady;
        Ok(())
    }

    fn give_up_durations(&mut self) {
        self.durations = Durations::Vary;
        self.notes.push("durations in its output vary, and are not compared".to_owned());
    }

    /// Runs it on a build.
    pub fn observe(&mut self, build: &mut Build) -> Result<Observed> {
        let Execution { finished: actual, cpu_seconds, .. } =
            execute(self.site, self.command, build, self.allowance(1), false)?;
        let fault = self.difference(&actual).map(|(kind, summary)| {
            let evidence = format!(
                "With the plugin:\n{}\nWithout:\n{}",
                transcript(&actual),
                transcript(&self.expected)
            );
            Fault::new(kind, summary).with_evidence(evidence)
        });
        let wall_seconds = actual.elapsed.as_secs_f64();
        let (output, expected) = ((&actual.stdout, &actual.stderr), &self.expected);
        let is_other =
            !self.site.options.status_only && output != (&expected.stdout, &expected.stderr);
        let other_output = is_other.then(|| ir::digest(&output));
        Ok(Observed { cpu_seconds, wall_seconds, fault, stderr: actual.stderr, other_output })
    }

    fn difference(&self, actual: &Finished) -> Option<(Kind, String)> {
        let expected = &self.expected;
        if actual.ending != expected.ending {
            let kind = if actual.ending == Ending::OutOfTime {
                Kind::ProgramHang
            } else {
                Kind::WrongResult
            };
            return Some((
                kind,
                format!("it {}; without the plugin, it {}", actual.ending, expected.ending),
            ));
        }
        let streams = [
            ("output", &actual.stdout[..], &expected.stdout[..]),
            ("standard error", actual.stderr.as_bytes(), expected.stderr.as_bytes()),
        ];
        for (name, actual, expected) in streams {
            if self.site.options.status_only || actual == expected {
                continue;
            }
            let Some((number, [ours, theirs])) = first_difference(actual, expected, self.durations)
            else {
                continue;
            };
            return Some((
                Kind::WrongResult,
                format!(
                    "line {number} of its {name} is {ours}; without the plugin, it is {theirs}"
                ),
            ));
        }
        None
    }
}

/// A command that compiles, as `make check` does at first, is run again, since it then prints less.
fn execute(
    site: &Site,
    command: &str,
    build: &mut Build,
    time: Duration,
    is_watched: bool,
) -> Result<Execution> {
    let once = |build: &mut Build| {
        site.within(build, |_| {
            let watch = is_watched.then(|| Watch::new(&site.exchange.site())).transpose()?;
            let started = process::cpu_time_of_children();
            let finished = process::run(
                site.command("sh")?.args(site.script(command)),
                "",
                site.tools.limits(time),
            )?;
            let cpu_seconds = (process::cpu_time_of_children() - started).as_secs_f64();
            Ok(Execution {
                finished,
                cpu_seconds,
                uses_build: watch.is_none_or(Watch::has_seen_use),
            })
        })
    };
    let before = build.compilations;
    let first = once(build)?;
    if build.compilations == before {
        Ok(first)
    } else {
        Ok(Execution { uses_build: true, ..once(build)? })
    }
}

/// The number of the first line that differs, in more than a duration unless those are steady, and that line of each side.
fn first_difference(
    actual: &[u8],
    expected: &[u8],
    durations: Durations,
) -> Option<(usize, [String; 2])> {
    /// As test suites print them: `0.02 sec`, `1.5s`, `(12 ms)`.
    static DURATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r" *[0-9]+(\.[0-9]+ ?(s|secs?|seconds|ms)| ?ms)(?-u:\b)").unwrap()
    });
    let [mut ours, mut theirs] = [actual, expected].map(|text| text.split(|&byte| byte == b'\n'));
    let timeless =
        |line: Option<&[u8]>| line.map(|line| DURATION.replace_all(line, &b""[..]).into_owned());
    let show = |line: Option<&[u8]>| match line {
        Some(line) => format!("{:?}", String::from_utf8_lossy(&line[..line.len().min(MOST_SHOWN)])),
        None => "missing".to_owned(),
    };
    let pairs = (1..).map(|number| (number, [ours.next(), theirs.next()]));
    let mut pairs = pairs.take_while(|(_, lines)| lines.iter().any(Option::is_some));
    let (number, lines) = pairs.find(|(_, [ours, theirs])| {
        ours != theirs && (durations == Durations::Steady || timeless(*ours) != timeless(*theirs))
    })?;
    Some((number, lines.map(show)))
}

fn transcript(run: &Finished) -> String {
    format!(
        "it {}\n--- output\n{}\n--- standard error\n{}",
        run.ending,
        String::from_utf8_lossy(&run.stdout),
        run.stderr
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_no_difference() {
        assert_eq!(
            first_difference(
                b"Passed    9.99 sec\nok (3 ms)",
                b"Passed   10.01 sec\nok (12 ms)",
                Durations::Vary
            ),
            None
        );
        let found = first_difference(b"in 0.1s\n1.5 sheep", b"in 0.2s\n2.5 sheep", Durations::Vary);
        assert_eq!(found, Some((2, ["\"1.5 sheep\"".to_owned(), "\"2.5 sheep\"".to_owned()])));
        assert_eq!(first_difference(b"a", b"a\n", Durations::Vary).unwrap().1[0], "missing");
    }
}
