//! The options of `passdiff tune`. They are a public interface, as `cli.rs` is.

use std::path::PathBuf;

use clap::Args;

use crate::options::CommonOptions;
use crate::project::ProjectOptions;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub project: ProjectOptions,
    /// A run on which the plan is checked but not tuned; may be repeated
    #[arg(long = "check", value_name = "COMMAND")]
    pub checks: Vec<String>,
    /// The most settings to try. Each compiles the files with hot functions again
    #[arg(long, value_name = "N", default_value_t = 16)]
    pub tries: usize,
    /// Where the plan goes; it must not exist
    #[arg(short, long, value_name = "FILE", default_value = "passes.plan")]
    pub output: PathBuf,
    #[command(flatten)]
    pub common: CommonOptions,
}
