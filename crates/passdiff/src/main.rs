//! `passdiff`: differential testing for LLVM passes. `docs/passdiff.md` is the manual.
//!
//! Imports go one way, and no file imports its own `mod.rs`. Each subcommand has a module of its name,
//! with its options, and `cli` gathers those. They stand on five others:
//!
//! - `tools` runs LLVM's tools as processes, within limits;
//! - `input` turns the user's files into IR;
//! - `judge` decides whether a pipeline did wrong, and whose fault that is;
//! - `project` builds and runs a whole project, whose compilers are then `wrapper`;
//! - `report` keeps the findings and tells people and CI about them.
//!
//! Below those are the types that all share: `ir`, `pipeline`, `fault`, `table`, `orders`,
//! `remark_record` and `options`.

mod bisect;
mod bisection;
mod cli;
mod compare;
mod doctor;
mod evidence;
mod fault;
mod flags;
mod fuzz;
mod input;
mod interrupt;
mod ir;
mod judge;
mod measure;
mod options;
mod orders;
mod pipeline;
mod project;
mod reduce;
mod report;
mod subject;
mod table;
mod tools;
mod tune;
mod two_files;
mod view;
mod workers;
mod wrapper;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use cli::{Cli, Subcommand};
use report::Outcome;

fn main() -> ExitCode {
    let outcome = match run(Cli::parse()) {
        Ok(outcome) => outcome,
        Err(_) if interrupt::requested() => Outcome::Interrupted,
        Err(error) => {
            eprintln!("passdiff: {}", report::printable(&format!("{error:#}")));
            Outcome::Error
        }
    };
    outcome.into()
}

fn run(cli: Cli) -> Result<Outcome> {
    // A wrapper ends on a signal as its compiler does.
    if !matches!(cli.subcommand, Subcommand::Wrap { .. }) {
        interrupt::listen()?;
    }
    match cli.subcommand {
        Subcommand::Wrap { folder, compiler, arguments } => {
            wrapper::run(&folder, &compiler, &arguments)
        }
        Subcommand::Measure(options) => measure::run(&options),
        Subcommand::Bisect(options) => bisect::run(&options),
        Subcommand::Tune(options) => tune::run(&options),
        Subcommand::Compare(options) => compare::run(&options),
        Subcommand::Fuzz(options) => fuzz::run(&options),
        Subcommand::Reduce(options) => reduce::run(&options),
        Subcommand::Flags(options) => flags::run(&options),
        Subcommand::Doctor => doctor::run(),
        Subcommand::View(options) => view::run(&options),
        Subcommand::JudgeCandidate { brief, candidate } => {
            reduce::judge_candidate(&brief, &candidate)
        }
    }
}
