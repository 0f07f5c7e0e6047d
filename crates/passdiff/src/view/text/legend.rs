//! Numbers metadata and attribute groups by what they say, so that `!7` and `#2` mean the same
//! before and after a pass. What the pass has made is written as `!new7`.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::ir::{Module, digest};

/// Metadata has cycles, so nodes are compared only this many references deep.
const DEPTH: usize = 4;

/// A reference; or a string, which is matched only to be passed over.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[^"]*"|[#!][0-9]+"#).unwrap());

/// For each meaning in one module, the first reference that has it.
pub struct Legend(HashMap<u64, String>);

/// For each reference of one module, what to write in its place.
pub struct Renumbering<'m>(HashMap<&'m str, String>);

impl Legend {
    pub fn of(module: &Module) -> Self {
        let last_first = meanings(module).into_iter().rev();
        Self(last_first.map(|(reference, meaning)| (meaning, reference.to_owned())).collect())
    }

    pub fn renumbering<'m>(&self, module: &'m Module) -> Renumbering<'m> {
        let renumbered = meanings(module).into_iter().map(|(reference, meaning)| {
            let (sigil, number) = reference.split_at(1);
            let known = self.0.get(&meaning).cloned();
            (reference, known.unwrap_or_else(|| format!("{sigil}new{number}")))
        });
        Renumbering(renumbered.collect())
    }
}

impl Renumbering<'_> {
    pub fn apply(&self, text: &str) -> String {
        let renumber =
            |found: &Captures| self.0.get(&found[0]).map_or(&found[0], |it| it).to_owned();
        REFERENCE.replace_all(text, renumber).into_owned()
    }
}

/// Each reference, with a digest of what it stands for. Debug information is never listed.
fn meanings(module: &Module) -> Vec<(&str, u64)> {
    let definitions: Vec<_> = (module.text().lines())
        .map(|line| line.strip_prefix("attributes ").unwrap_or(line))
        .filter(|line| line.starts_with(['#', '!']))
        .filter_map(|line| line.split_once(" = "))
        .filter(|(_, body)| !body.trim_start_matches("distinct ").starts_with("!DI"))
        .collect();
    let mut meanings = Vec::new();
    for _ in 0..DEPTH {
        let shallower: HashMap<&str, u64> = meanings.into_iter().collect();
        let meaning = |body| {
            digest(&REFERENCE.replace_all(body, |found: &Captures| match &found[0] {
                string if string.starts_with('"') => string.to_owned(),
                reference => shallower.get(reference).unwrap_or(&0).to_string(),
            }))
        };
        meanings =
            definitions.iter().map(|&(reference, body)| (reference, meaning(body))).collect();
    }
    meanings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_follows_its_meaning() {
        let before = Module::from_printed(b"!0 = !{!1}\n!1 = !{i8 1}\n!2 = !{!3}\n!3 = !{i8 2}\n");
        let after = Module::from_printed(b"!0 = !{!1}\n!1 = !{i8 2}\n!2 = !{!3}\n!3 = !{i8 3}\n");
        let renumbering = Legend::of(&before).renumbering(&after);
        assert_eq!(renumbering.apply(r#"%"!0", !a !0, !b !2"#), r#"%"!0", !a !2, !b !new2"#);
    }
}
