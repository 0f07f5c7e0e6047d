//! Where in the source code an instruction comes from.

use std::fmt;

use super::{Block, Inst, ffi};

/// A line of the source code. It is shown as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLocation {
    /// The path, as the compiler was given it.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
}

impl Inst<'_> {
    /// `None` without debug information, and for code that belongs to no one line. An alloca has the
    /// line of its variable, and inlined code that of the callee.
    pub fn source_location(self) -> Option<SourceLocation> {
        let mut line = 0;
        // SAFETY: it is a live instruction, and the text is its context's.
        let file =
            unsafe { ffi::passes_source_location(self.raw(), &mut line).to_str().into_owned() };
        (line > 0).then_some(SourceLocation { file, line })
    }
}

impl Block<'_> {
    /// That of its first instruction that has one.
    pub fn source_location(self) -> Option<SourceLocation> {
        self.instructions().find_map(Inst::source_location)
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}
