//! A pass's account of itself: its trace, its statistics, and the count of single rewrites by which
//! a miscompile is bisected. A text is made only if someone will read it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// The rewrites that this process has asked for under a limit.
static REWRITES: AtomicU64 = AtomicU64::new(0);

pub struct LogSettings {
    pub pass: &'static str,
    pub trace: bool,
    pub verify: bool,
    pub stats: Option<Arc<Stats>>,
    pub rewrite_limit: Option<u64>,
}

/// The log of one run on one function.
pub struct Log<'s> {
    settings: &'s LogSettings,
    function: String,
}

impl<'s> Log<'s> {
    pub fn new(settings: &'s LogSettings, function: impl FnOnce() -> String) -> Self {
        let prints = settings.trace || settings.rewrite_limit.is_some();
        Self { settings, function: if prints { function() } else { String::new() } }
    }

    /// Whether a pass should check its own work, under `-my-verify`.
    pub fn is_verifying(&self) -> bool {
        self.settings.verify
    }

    /// Prints the text, which may have several lines, under `-my-debug`.
    pub fn trace(&self, text: impl FnOnce() -> String) {
        if self.settings.trace {
            let (pass, function) = (self.settings.pass, &self.function);
            print(
                &text()
                    .lines()
                    .map(|line| format!("{pass}: @{function}: {line}\n"))
                    .collect::<String>(),
            );
        }
    }

    /// Adds to a figure of `-my-stats`.
    pub fn count(&self, what: &'static str, amount: usize) {
        if let Some(stats) = &self.settings.stats
            && amount > 0
        {
            let mut counts = stats.0.lock().unwrap_or_else(PoisonError::into_inner);
            *counts.entry((self.settings.pass, what)).or_default() += amount;
        }
    }

    /// Asks leave for a single rewrite, which is then traced and counted under `what`. The program
    /// must be right however many of a pass's rewrites are refused.
    #[must_use]
    pub fn permit(&self, what: &'static str, describe: impl Fn() -> String) -> bool {
        if let Some(limit) = self.settings.rewrite_limit {
            let number = REWRITES.fetch_add(1, Ordering::Relaxed) + 1;
            if number > limit {
                return false;
            }
            if number == limit {
                let (pass, function, rewrite) = (self.settings.pass, &self.function, describe());
                print(&format!(
                    "my-rewrite-limit: rewrite {limit} is the last: {pass} in @{function}: {rewrite}\n"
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
#[derive(Default)]
pub struct Stats(Mutex<BTreeMap<(&'static str, &'static str), usize>>);

impl Drop for Stats {
    fn drop(&mut self) {
        let counts = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        let lines = counts
            .iter()
            .map(|((pass, what), count)| format!("my-stats: {pass}: {what}: {count}\n"));
        print(&lines.collect::<String>());
    }
}

/// One write keeps threads apart. A closed standard error is no reason to stop compiling.
fn print(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}
