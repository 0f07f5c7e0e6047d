//! What can go wrong with a pipeline, and whose fault it can be. The names are public.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ir::Module;
use crate::pipeline::Pipeline;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// opt died, reported an error, or exceeded its memory or output.
    Crash,
    /// opt exceeded its time.
    Hang,
    /// The verifier or the plugin's own verification objected.
    InvalidIr,
    /// A pass claims to preserve an analysis that it has outdated.
    StaleAnalysis,
    /// The result verifies, but no longer compiles and links.
    Unbuildable,
    /// The program prints or returns something else.
    WrongResult,
    /// The program no longer ends.
    ProgramHang,
    /// alive-tv has a counterexample.
    NotRefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blame {
    /// The fault needs the plugin.
    Plugin,
    /// LLVM shows the same fault on its own.
    Builtin,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub kind: Kind,
    /// One line, the same each time that the fault is repeated.
    pub summary: String,
    pub function: Option<String>,
    /// What the tools said, at length.
    #[serde(skip)]
    pub evidence: String,
}

/// A fault with all that it takes to repeat it.
#[derive(Clone)]
pub struct Failure {
    pub module: Module,
    pub pipeline: Pipeline,
    pub fault: Fault,
}

impl Kind {
    /// Whether the fault shows only when the program runs, and so depends on its being defined.
    pub fn is_behavioural(self) -> bool {
        matches!(self, Self::WrongResult | Self::ProgramHang)
    }
}

impl Fault {
    pub fn new(kind: Kind, summary: String) -> Self {
        const MOST_CHARACTERS: usize = 400;
        Self {
            kind,
            summary: summary.chars().take(MOST_CHARACTERS).collect(),
            function: None,
            evidence: String::new(),
        }
    }

    pub fn with_evidence(self, evidence: String) -> Self {
        Self { evidence, ..self }
    }

    /// Whether this may be `other` again, in a smaller module or a shorter pipeline. A message
    /// is compared up to the first thing in it that may come from the module.
    pub fn resembles(&self, other: &Fault) -> bool {
        fn gist(fault: &Fault) -> Option<&str> {
            let mut parts = fault.summary.split(|c: char| "@%".contains(c) || c.is_ascii_digit());
            parts.next().filter(|_| matches!(fault.kind, Kind::Crash | Kind::InvalidIr))
        }
        self.kind == other.kind && gist(self) == gist(other)
    }
}

impl Failure {
    pub fn blame(&self) -> Blame {
        if self.pipeline.loads_plugin { Blame::Plugin } else { Blame::Builtin }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}
