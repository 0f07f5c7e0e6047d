//! The passes. Each is a folder whose `mod.rs` explains it and defines its [`Pass`].

use std::fmt;

use crate::llvm::Subject;
use crate::support::Log;

pub mod constprop;
pub mod dce;
pub mod gvn;
pub mod loop_split;
pub mod sroa;

/// All that the plugin knows of a pass.
pub struct Pass {
    pub name: &'static str,
    /// The words that may stand between `<` and `>` after its name.
    pub parameters: &'static [&'static str],
    pub place: Place,
    pub run: fn(&mut Subject, &Parameters, &Log<'_>),
}

/// Where a pass stands in default pipelines.
pub enum Place {
    /// Wherever a built-in of one of these classes did.
    InsteadOf(&'static [&'static str]),
    /// At `-O2` and `-O3` only.
    BeforeVectoriser,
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

    /// The value that goes with the last word to be one of `choices`.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let meaning = |word| choices.iter().find(|(known, _)| known == word);
        self.0.iter().rev().find_map(meaning).map(|&(_, value)| value)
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
