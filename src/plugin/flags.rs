//! The `-my-*` flags. They come from `PASSES_FLAGS` and then from the host's command line, and a
//! later one overrides an earlier one.

use std::env;
use std::sync::OnceLock;

use super::table::{self, PASSES};
use crate::llvm::host;

const VARIABLE: &str = "PASSES_FLAGS";

#[derive(Debug, PartialEq, Eq)]
pub struct Flags {
    /// The passes that enter default pipelines.
    pub passes: Vec<&'static str>,
    /// The passes that trace their decisions.
    pub debug: Vec<&'static str>,
    pub stats: bool,
    pub verify: bool,
    pub rewrite_limit: Option<u64>,
}

impl Default for Flags {
    fn default() -> Self {
        let passes = PASSES.iter().map(|pass| pass.name).collect();
        Self { passes, debug: Vec::new(), stats: false, verify: false, rewrite_limit: None }
    }
}

impl Flags {
    /// The flags of this process. A wrong one ends it.
    pub fn get() -> &'static Self {
        static FLAGS: OnceLock<Result<Flags, String>> = OnceLock::new();
        FLAGS.get_or_init(Self::read).as_ref().unwrap_or_else(|problem| host::fatal_error(problem))
    }

    fn read() -> Result<Self, String> {
        let mut flags = Self::default();
        for word in env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().split_whitespace() {
            flags.apply(word).map_err(|problem| format!("{VARIABLE}: {problem}"))?;
        }
        for word in host::command_line() {
            flags.apply(&word)?;
        }
        Ok(flags)
    }

    fn apply(&mut self, word: &str) -> Result<(), String> {
        let (flag, value) = word.split_once('=').unwrap_or((word, ""));
        // LLVM takes one dash or two.
        let flag = flag.strip_prefix('-').filter(|rest| rest.starts_with('-')).unwrap_or(flag);
        match (flag, value) {
            ("-my-passes", "none") => self.passes.clear(),
            ("-my-passes", names) => self.passes = pass_list(flag, names)?,
            ("-my-debug", names) => self.debug = pass_list(flag, names)?,
            ("-my-stats", "") => self.stats = true,
            ("-my-verify", "") => self.verify = true,
            ("-my-rewrite-limit", count) => {
                let limit =
                    count.parse().map_err(|_| format!("{flag} takes a count, not '{count}'"));
                self.rewrite_limit = Some(limit?);
            }
            _ => {
                return Err(format!(
                    "unknown flag '{word}'; the flags are -my-passes=PASS,..., -my-debug=PASS,..., \
                     -my-stats, -my-verify and -my-rewrite-limit=N"
                ));
            }
        }
        Ok(())
    }
}

fn pass_list(flag: &str, names: &str) -> Result<Vec<&'static str>, String> {
    let unknown = |name| {
        let known = Flags::default().passes.join(", ");
        format!("{flag}: unknown pass '{name}'; the passes are {known}")
    };
    names.split(',').map(|name| Ok(table::find(name).ok_or_else(|| unknown(name))?.name)).collect()
}
