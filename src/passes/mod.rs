//! The passes. Each is a folder whose `mod.rs` explains it and defines its [`Pass`].

use std::fmt;

use crate::llvm::Subject;
use crate::support::Log;

pub mod constprop;
pub mod dce;
pub mod gvn;
pub mod sroa;

/// All that the plugin knows of a pass.
pub struct Pass {
    pub name: &'static str,
    /// The words that may stand between `<` and `>` after its name.
    pub parameters: &'static [&'static str],
    /// The classes of the built-ins whose place it takes in default pipelines.
    pub replaces: &'static [&'static str],
    pub run: fn(&mut Subject, &Parameters, &Log<'_>),
}

impl Pass {
    pub fn parameter(&self, word: &str) -> Option<&'static str> {
        self.parameters.iter().copied().find(|&known| known == word)
    }
}

/// The parameters that one instance of a pass was given.
#[derive(Default)]
pub struct Parameters(Vec<&'static str>);

impl Parameters {
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }
}

impl FromIterator<&'static str> for Parameters {
    fn from_iter<I: IntoIterator<Item = &'static str>>(words: I) -> Self {
        Self(words.into_iter().collect())
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { Ok(()) } else { write!(out, "<{}>", self.0.join(";")) }
    }
}
