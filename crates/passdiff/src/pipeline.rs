//! A pipeline as `opt -passes=` takes it, with what else decides what it does.

use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pipeline {
    pub text: String,
    pub loads_plugin: bool,
    pub checks: Checks,
    #[serde(skip)]
    pub stop: Stop,
}

/// What is verified while a pipeline runs. Its result always is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Checks {
    /// The plugin's own verification, and the analyses that each pass claims to preserve.
    #[default]
    On,
    /// As users run it. Checks compute analyses beforehand, so a pass may take another path.
    Off,
}

/// How much of a pipeline runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Stop {
    #[default]
    AtTheEnd,
    /// After this many runs of a pass, as `-opt-bisect-limit` counts them.
    AfterPass(u32),
    /// After this many single rewrites, as the plugin's rewrite limit counts them.
    AfterRewrite(u32),
}

/// A name with its parameters and, if it is an adaptor such as `function(`, its parenthesis.
static ELEMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[^,()]+\(?").unwrap());

impl Pipeline {
    pub fn stock(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            loads_plugin: false,
            checks: Checks::On,
            stop: Stop::AtTheEnd,
        }
    }

    pub fn with_plugin(text: &str) -> Self {
        Self { loads_plugin: true, ..Self::stock(text) }
    }

    /// Other passes, with the plugin loaded or not as it is here.
    pub fn with_text(&self, text: &str) -> Self {
        Self { text: text.to_owned(), ..self.clone() }
    }

    pub fn stopping(&self, stop: Stop) -> Self {
        Self { stop, ..self.clone() }
    }

    pub fn with_checks(&self, checks: Checks) -> Self {
        Self { checks, ..self.clone() }
    }

    /// The passes, with their parameters and without the adaptors around them.
    pub fn passes(&self) -> impl Iterator<Item = &str> {
        let elements = ELEMENT.find_iter(&self.text).map(|found| found.as_str());
        elements.filter(|element| !element.ends_with('('))
    }

    /// Whether it holds one of LLVM's ready-made pipelines, which a plugin may alter.
    pub fn is_extensible(&self) -> bool {
        let kinds = ["default", "lto", "lto-pre-link", "thinlto", "thinlto-pre-link"];
        self.passes().any(|pass| kinds.contains(&name_of(pass)))
    }

    /// The same pipeline without the plugin, and with `stand_in` for each of `plugin_passes`.
    pub fn without(&self, plugin_passes: &[&str], stand_in: &str) -> Self {
        Self::stock(&ELEMENT.replace_all(&self.text, |element: &Captures| {
            let is_dropped = plugin_passes.contains(&&element[0]);
            if is_dropped { stand_in } else { &element[0] }.to_owned()
        }))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.loads_plugin && self.is_extensible() {
            write!(out, "{} with the plugin", self.text)
        } else {
            out.write_str(&self.text)
        }
    }
}

/// A pass's name without its parameters.
pub fn name_of(pass: &str) -> &str {
    pass.split_once('<').map_or(pass, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NESTED: &str = "function<eager-inv>(mine<a;b=c>,loop(licm)),globaldce";

    #[test]
    fn adaptors_are_not_passes() {
        let pipeline = Pipeline::stock(NESTED);
        let passes: Vec<_> = pipeline.passes().collect();
        assert_eq!(passes, ["mine<a;b=c>", "licm", "globaldce"]);
    }

    #[test]
    fn dropping_a_pass_keeps_the_nesting() {
        assert_eq!(
            Pipeline::with_plugin(NESTED).without(&["mine<a;b=c>"], "verify"),
            Pipeline::stock("function<eager-inv>(verify,loop(licm)),globaldce")
        );
    }
}
