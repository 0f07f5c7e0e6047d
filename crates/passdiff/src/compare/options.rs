//! The command line of `passdiff compare`. It is a public interface, as the rest in `cli.rs` is.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::options::{CommonOptions, SubjectOptions};

#[derive(Args)]
pub struct Options {
    /// Files of C, C++, IR or bitcode, compile_commands.json, or folders of them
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
