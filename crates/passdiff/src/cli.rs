//! The command line. It is a public interface: add to it, but change nothing that is here.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::{Args, Parser};

use crate::fuzz::{Generator, Shard};

const DEFAULT_PIPELINE: &str = "default<O2>";
pub const DEFAULT_FINDINGS: &str = "passdiff-findings";
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
pub const DEFAULT_MEMORY: NonZeroU64 = NonZeroU64::new(4096).unwrap();

/// Differential testing for LLVM passes
#[derive(Parser)]
#[command(
    name = "passdiff",
    version,
    after_help = "Exit status: 0 all agree, 1 a finding, 2 wrong use or a missing tool, \
                  130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub subcommand: Subcommand,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Check a pass on your own code, beside its built-in
    Compare(CompareOptions),
    /// Check passes on generated programs
    Fuzz(FuzzOptions),
    /// Trace a failure to one rewrite, shrink it and write a lit test
    Reduce(ReduceOptions),
    /// Print the flags that load the plugin, for CFLAGS
    Flags(FlagsOptions),
    /// Say which compilers here can load the plugin, and what to type
    Doctor,
    /// Write an HTML page that shows what each pass did to each function
    View(crate::view::Options),
    /// The test that `reduce` hands to llvm-reduce. Not part of the public interface.
    #[command(hide = true)]
    JudgeCandidate { brief: PathBuf, candidate: PathBuf },
}

#[derive(Args)]
pub struct CompareOptions {
    /// C, C++, .ll and .bc files, compile_commands.json, or folders of them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The other side [default: the pass's built-in, or the pipeline without the plugin]
    #[arg(long, value_name = "PIPELINE")]
    pub against: Option<String>,
    /// Inputs to work on at once [default: one per processor]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub subject: SubjectOptions,
    #[command(flatten)]
    pub common: CommonOptions,
}

#[derive(Args)]
pub struct FuzzOptions {
    /// A pass or pipeline to test; may be repeated [default: all of the plugin's]
    #[arg(long = "pass", value_name = "PIPELINE")]
    pub passes: Vec<String>,
    /// Start no program after this long [default: 60, unless --programs is given]
    #[arg(long, value_parser = seconds)]
    pub seconds: Option<Duration>,
    /// Stop after this many programs, counted over all shards
    #[arg(long, value_name = "N")]
    pub programs: Option<NonZeroU64>,
    /// The same seed draws the same programs and pipelines
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Take only the I-th of every N programs, with I from 1 to N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Where programs come from
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "kernels,csmith,stress"
    )]
    pub generators: Vec<Generator>,
    /// Start no program after this many findings
    #[arg(long, value_name = "N", default_value = "10")]
    pub max_findings: NonZeroUsize,
    /// Save every program under DIR/programs, not only those that fail
    #[arg(long)]
    pub keep_programs: bool,
    /// Programs to work on at once [default: one per processor]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub common: CommonOptions,
}

#[derive(Args)]
pub struct ReduceOptions {
    /// The C, C++, .ll or .bc file on which the pipeline fails
    pub file: PathBuf,
    /// Where to write the lit test; it must not exist [default: in the finding's folder]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Stop shrinking after this long, and keep the smallest module so far
    #[arg(long, value_parser = seconds, default_value = "600")]
    pub seconds: Duration,
    #[command(flatten)]
    pub subject: SubjectOptions,
    #[command(flatten)]
    pub common: CommonOptions,
}

#[derive(Args)]
pub struct FlagsOptions {
    /// For LDFLAGS, with link-time optimisation
    #[arg(long)]
    pub link: bool,
    /// For RUSTFLAGS
    #[arg(long, conflicts_with = "link")]
    pub rustc: bool,
}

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

fn seconds(text: &str) -> Result<Duration, &'static str> {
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
