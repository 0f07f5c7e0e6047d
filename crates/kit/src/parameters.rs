//! The parameters of one instance of a pass.

use std::fmt;
use std::str::FromStr;

use passes_ir::host;

use crate::Pass;

/// What stood between `<` and `>` after the pass's name. Each is one that the pass
/// [declares](Pass::parameters).
pub struct Parameters {
    pass: &'static str,
    words: Vec<String>,
}

impl Parameters {
    /// Those of the words that the pass declares, and then the others.
    pub(crate) fn read<'w>(pass: &Pass, words: &'w str) -> (Self, Vec<&'w str>) {
        let is_declared = |word: &&str| {
            let fits = |&it: &&str| it == *word || it.ends_with('=') && word.starts_with(it);
            pass.parameters.iter().any(fits)
        };
        let (known, unknown): (Vec<_>, _) =
            words.split(';').filter(|word| !word.is_empty()).partition(is_declared);
        (Self { pass: pass.name, words: known.into_iter().map(String::from).collect() }, unknown)
    }

    /// These, and then some that the pass is known to declare.
    pub(crate) fn and(&self, words: &str) -> Self {
        let words = self.words.iter().cloned().chain(words.split(';').map(String::from));
        Self { pass: self.pass, words: words.collect() }
    }

    /// Whether the word was given.
    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|given| given == word)
    }

    /// For parameters that exclude each other: the value that `choices` pairs with the last of them
    /// that was given. `None` if none was.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let meaning = |word: &String| choices.iter().find(|(known, _)| known == word);
        self.words.iter().rev().find_map(meaning).map(|&(_, value)| value)
    }

    /// The value of the last `name=value`, where `name` is given without its `=`. `None` if there
    /// is none. One that does not parse ends the compilation with an error.
    pub fn value<T: FromStr<Err: fmt::Display>>(&self, name: &str) -> Option<T> {
        let text =
            self.words.iter().rev().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))?;
        Some(text.parse().unwrap_or_else(|why| {
            host::fatal_error(&format!("{}: {name} cannot be '{text}': {why}", self.pass))
        }))
    }
}

/// As a pipeline spells them: `<one;two>`, or nothing.
impl fmt::Display for Parameters {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.words.is_empty() { Ok(()) } else { write!(out, "<{}>", self.words.join(";")) }
    }
}

/// Splits `name<one;two>` into the name and the parameters.
pub(crate) fn split_spelling(spelling: &str) -> Option<(&str, &str)> {
    match spelling.split_once('<') {
        Some((name, rest)) => Some((name, rest.strip_suffix('>')?)),
        None => Some((spelling, "")),
    }
}
