//! Looks for undefined behaviour in a module by running it under sanitizers.
//!
//! A program with undefined behaviour may do anything once optimised, so it proves nothing against
//! a pass. That matters for the user's programs, and most of all for llvm-reduce, whose quickest
//! way to a small "wrong result" is to delete the store that initialises a variable.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGILL, SIGTRAP};

use super::difference::difference;
use super::{poison, probes};
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::tools::Toolchain;
use crate::tools::process::{Ending, Finished};
use crate::two_files;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Sanitizer {
    /// Sees accesses out of bounds or out of an object's lifetime.
    Address,
    /// Sees uses of uninitialised memory, of `undef` and of poison.
    Memory,
}

pub struct Examination {
    /// The undefined behaviour that was seen.
    pub report: Option<String>,
    run: Option<Finished>,
}

impl Sanitizer {
    /// MemorySanitizer raises false alarms about whatever the C++ library has initialised. None
    /// applies to a program whose reports are its behaviour.
    pub fn applicable_to(module: &Module) -> Vec<Self> {
        if probes::wants_sanitizer(module) {
            Vec::new()
        } else if module.needs_cxx_library() {
            vec![Self::Address]
        } else {
            vec![Self::Memory, Self::Address]
        }
    }

    pub fn examine(
        self,
        tools: &Toolchain,
        module: &Module,
        time: Duration,
    ) -> Result<Examination> {
        let name = match self {
            Self::Address => "address",
            Self::Memory => "memory",
        };
        let marked = two_files::map(module, |file| {
            let mut opt = tools.opt(&Pipeline::stock("forceattrs"))?;
            opt.arg(format!("-force-attribute=sanitize_{name}"));
            tools.transform(&mut opt, &poison::make_visible(file))
        })?;
        let program = match probes::build(tools, &marked, &[&format!("-fsanitize={name}")])? {
            Ok(program) => program,
            Err(complaint) if complaint.contains("libclang_rt") => return Err(missing(tools)),
            Err(_) => return Ok(Examination { report: None, run: None }),
        };
        let (run, said) = program.execute_sanitized(tools, time)?;
        let mut lines = said.lines();
        if let Some(failure) = lines.clone().find(|line| line.contains("FATAL: ")) {
            bail!("the {name} sanitizer does not work on this machine: {failure}");
        }
        let summary = lines.find_map(|line| line.strip_prefix("SUMMARY: "));
        let report = match (summary, run.ending) {
            // The words after the tool's name and the error's are an address.
            (Some(summary), _) => Some(summary.split(' ').take(2).collect::<Vec<_>>().join(" ")),
            (None, Ending::Killed(SIGILL | SIGTRAP)) => Some("it reaches `unreachable`".into()),
            (None, _) => None,
        };
        Ok(Examination { report, run: Some(run) })
    }
}

impl Examination {
    /// Whether the sanitized program ran to its end and behaved as expected.
    pub fn confirms(&self, expected: &Finished) -> bool {
        self.run.as_ref().is_some_and(|run| difference(expected, run).is_none())
    }
}

/// Whether LLVM's own `-O2` leaves the behaviour as it is. That exposes violated flags and attributes that no
/// sanitizer checks, such as those of attributes and metadata.
pub fn survives_stock_o2(
    tools: &Toolchain,
    module: &Module,
    expected: &Finished,
    time: Duration,
) -> Result<bool> {
    Ok(match probes::build(tools, module, &["-O2"])? {
        Ok(program) => difference(expected, &program.execute(tools, time)?).is_none(),
        Err(_) => false,
    })
}

fn missing(tools: &Toolchain) -> anyhow::Error {
    let major = tools.version.split('.').next().unwrap_or_default();
    anyhow!(
        "the optimised program behaves differently, and telling a miscompile from undefined \
         behaviour takes the sanitizers: install the package libclang-rt-{major}-dev"
    )
}
