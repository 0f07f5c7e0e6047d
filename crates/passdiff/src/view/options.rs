//! The command line of `passdiff view`. It is a public interface, as the rest in `cli.rs` is.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::options::{CommonOptions, Words};

#[derive(Args)]
pub struct Options {
    /// A file of C, C++, Rust, IR or bitcode
    pub file: PathBuf,
    /// Take the file's flags from this compile_commands.json, or from the one in this folder
    #[arg(long, short = 'p', value_name = "PATH")]
    pub database: Option<PathBuf>,
    /// Where to write the page [default: NAME.passdiff.html, in the working directory]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// A pass or pipeline to show; may be repeated [default: default<O2>]
    #[arg(long = "pass", value_name = "PIPELINE")]
    pub passes: Vec<String>,
    /// Show each pass of the plugin by itself, beside its built-in
    #[arg(long, conflicts_with = "passes")]
    pub each_pass: bool,
    /// The other side [default: the pass's built-in, or the pipeline without the plugin]
    #[arg(long, value_name = "PIPELINE")]
    pub against: Option<String>,
    /// Passes to run first [default: on clang's output, what the plugin names for each pass]
    #[arg(long, value_name = "PIPELINE")]
    pub prepare: Option<String>,
    /// More flags for compiling C and C++, such as '-Iinclude -DNDEBUG'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub cflags: Option<Words>,
    /// More flags for compiling Rust, such as '--edition 2021 --cfg test'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub rustflags: Option<Words>,
    /// Let the page quote this file, or those in this folder, besides FILE; may be repeated
    #[arg(long = "source", value_name = "PATH")]
    pub sources: Vec<PathBuf>,
    /// Sort the functions by their change in this JSON report of `passdiff measure`
    #[arg(long, value_name = "FILE")]
    pub measured: Option<PathBuf>,
    /// Show only this function, with all its steps however large; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    pub functions: Vec<String>,
    /// Tools to run at once [default: one per processor]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub common: CommonOptions,
}

impl Options {
    /// The files that nothing may overwrite.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.file].into_iter().chain(&self.database).chain(&self.measured).chain(&self.sources)
    }
}
