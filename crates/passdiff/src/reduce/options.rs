//! The command line of `passdiff reduce`. It is a public interface, as the rest in `cli.rs` is.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::options::{CommonOptions, SubjectOptions, seconds};

#[derive(Args)]
pub struct Options {
    /// The file of C, C++, IR or bitcode on which the pipeline fails
    pub file: PathBuf,
    /// Take the file's flags from this compile_commands.json, or from the one in this folder
    #[arg(long, short = 'p', value_name = "PATH")]
    pub database: Option<PathBuf>,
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
