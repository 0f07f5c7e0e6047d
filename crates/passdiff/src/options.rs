//! The options that several subcommands share. They are a public interface, as `cli.rs` is.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;

pub const DEFAULT_PIPELINE: &str = "default<O2>";
pub const DEFAULT_FINDINGS: &str = "passdiff-findings";
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
pub const DEFAULT_MEMORY: NonZeroU64 = NonZeroU64::new(4096).unwrap();

/// What is tested on the user's files, and how they are built.
#[derive(Args)]
pub struct SubjectOptions {
    /// The pass or pipeline to test, as `opt -passes=` takes it
    #[arg(long, value_name = "PIPELINE", default_value = DEFAULT_PIPELINE)]
    pub pass: String,
    /// Passes to run first [default: on C and C++, what the plugin names for the pass]
    #[arg(long, value_name = "PIPELINE")]
    pub prepare: Option<String>,
    /// More flags for compiling C and C++, such as '-Iinclude -DNDEBUG'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub cflags: Option<Words>,
    /// More flags for linking programs, such as '-lz'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub ldflags: Option<Words>,
    /// Time for alive-tv on each input and side; 0 turns it off
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    pub alive_seconds: Duration,
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct CommonOptions {
    /// The pass plugin to load [default: our libpasses.so]
    #[arg(long, value_name = "FILE")]
    pub plugin: Option<PathBuf>,
    /// Test LLVM alone
    #[arg(long, conflicts_with = "plugin")]
    pub no_plugin: bool,
    /// Time for a program, and for opt on each megabyte of IR [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = positive_seconds)]
    pub timeout: Option<Duration>,
    /// Memory for each child process
    #[arg(long, value_name = "MEGABYTES", default_value_t = DEFAULT_MEMORY)]
    pub memory: NonZeroU64,
    /// The folder in which findings are saved
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FINDINGS)]
    pub findings: PathBuf,
    /// Write the report as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the report as JUnit XML; - is standard output
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Report the faults of LLVM's own passes, but do not fail on them
    #[arg(long)]
    pub allow_builtin_faults: bool,
}

/// Several arguments in one, split as a shell would.
#[derive(Clone, Default)]
pub struct Words(pub Vec<String>);

impl FromStr for Words {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        shlex::split(text).map(Self).ok_or("a quote is not closed")
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    match text.parse() {
        Ok(seconds @ 0.0..=YEAR) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds, such as 60 or 0.5, of up to a year"),
    }
}

fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = Some(seconds(text)?).filter(|time| !time.is_zero());
    time.ok_or("expected more than 0 seconds")
}
