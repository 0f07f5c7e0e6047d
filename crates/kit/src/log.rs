//! A pass's account of itself: its trace, its statistics, and the count of single rewrites by which
//! a miscompile is bisected.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use crate::plugin::Plugin;

pub(crate) struct LogSettings {
    pub plugin: &'static Plugin,
    pub pass: &'static str,
    pub trace: bool,
    pub verify: bool,
    pub stats: Option<Arc<Stats>>,
    pub rewrite_limit: Option<u64>,
}

impl LogSettings {
    pub fn count(&self, what: &'static str, amount: usize) {
        if let Some(stats) = &self.stats
            && amount > 0
        {
            let mut counts = stats.counts.lock().unwrap_or_else(PoisonError::into_inner);
            *counts.entry((self.pass, what)).or_default() += amount;
        }
    }
}

/// The log of one run of a pass. The plugin's [flags](crate::plugin) say what is printed, and a text
/// is made only if someone will read it.
pub struct Log {
    settings: Arc<LogSettings>,
    /// What the pass runs on.
    unit: String,
}

impl Log {
    pub(crate) fn new(settings: Arc<LogSettings>, unit: impl FnOnce() -> String) -> Self {
        let prints = settings.trace || settings.rewrite_limit.is_some();
        Self { settings, unit: if prints { unit() } else { String::new() } }
    }

    pub(crate) fn plugin(&self) -> &'static Plugin {
        self.settings.plugin
    }

    /// Whether the pass should check its own work, under the flag `-…-verify`.
    pub fn is_verifying(&self) -> bool {
        self.settings.verify
    }

    /// Prints the text, which may have several lines, under the flag `-…-debug`.
    pub fn trace(&self, text: impl FnOnce() -> String) {
        if self.settings.trace {
            let line = |line| format!("{}: {}: {line}\n", self.settings.pass, self.unit);
            print(&text().lines().map(line).collect::<String>());
        }
    }

    /// Adds to a figure that the flag `-…-stats` prints.
    pub fn count(&self, what: &'static str, amount: usize) {
        self.settings.count(what, amount);
    }

    /// Asks whether a single rewrite may be made. If so, it is traced with the text of `describe`,
    /// and counted under `what`.
    ///
    /// The flag `-…-rewrite-limit` refuses all from some rewrite on, which is how a miscompile is
    /// bisected. The program must be right whichever are refused.
    #[must_use]
    pub fn permit(&self, what: &'static str, describe: impl Fn() -> String) -> bool {
        let LogSettings { plugin, pass, rewrite_limit, .. } = *self.settings;
        if let Some(limit) = rewrite_limit {
            let number = plugin.rewrites.fetch_add(1, Ordering::Relaxed) + 1;
            if number > limit {
                return false;
            }
            if number == limit {
                let (prefix, unit, rewrite) = (plugin.flag_prefix, &self.unit, describe());
                print(&format!(
                    "{prefix}-rewrite-limit: rewrite {limit} is the last: {pass} in {unit}: {rewrite}\n"
                ));
            }
        }
        self.trace(describe);
        self.count(what, 1);
        self.count("rewrites", 1);
        true
    }
}

/// Figures by pass and subject. They print when dropped, which is when their pipeline is: some
/// hosts never run exit handlers.
pub(crate) struct Stats {
    flag_prefix: &'static str,
    counts: Mutex<BTreeMap<(&'static str, &'static str), usize>>,
}

impl Stats {
    pub fn new(flag_prefix: &'static str) -> Self {
        Self { flag_prefix, counts: Mutex::default() }
    }
}

impl Drop for Stats {
    fn drop(&mut self) {
        let (prefix, counts) =
            (self.flag_prefix, self.counts.get_mut().unwrap_or_else(PoisonError::into_inner));
        let line = |((pass, what), count)| format!("{prefix}-stats: {pass}: {what}: {count}\n");
        print(&counts.iter().map(|(&key, &count)| line((key, count))).collect::<String>());
    }
}

/// One write keeps threads apart. A closed standard error is no reason to stop compiling.
pub(crate) fn print(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}
