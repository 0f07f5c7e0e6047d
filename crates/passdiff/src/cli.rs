//! The command line. It is a public interface: add to it, but change nothing that is here or
//! in an `Options`.

use std::path::PathBuf;

use clap::Parser;

use crate::{bisect, compare, flags, fuzz, measure, reduce, tune, view, wrapper};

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
    Compare(compare::Options),
    /// Check passes on generated programs
    Fuzz(fuzz::Options),
    /// Trace a failure to one rewrite, shrink it and write a lit test
    Reduce(reduce::Options),
    /// Build a project with and without the plugin: is it right, and is it faster?
    Measure(measure::Options),
    /// Trace a run of a project that differs to the file, function, pass and rewrite
    Bisect(bisect::Options),
    /// Find the best passes for each hot function of a project, and write a plan
    Tune(tune::Options),
    /// Print the flags that load the plugin, for CFLAGS
    Flags(flags::Options),
    /// Say which compilers here can load the plugin, and what to type
    Doctor,
    /// Write an HTML page that shows what each pass did to each function
    View(view::Options),
    /// What a project's build runs as its compiler. Not part of the public interface.
    #[command(hide = true, name = wrapper::COMMAND)]
    Wrap { folder: PathBuf, compiler: String, arguments: Vec<String> },
    /// The test that `reduce` hands to llvm-reduce. Not part of the public interface.
    #[command(hide = true)]
    JudgeCandidate { brief: PathBuf, candidate: PathBuf },
}
