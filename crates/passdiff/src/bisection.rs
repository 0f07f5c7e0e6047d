//! What `reduce` and `bisect` share: the search, and what a compiler prints of where it has stopped.

use std::fmt;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde::Serialize;

use crate::table::Flags;

/// The largest limit that `-opt-bisect-limit` does not take for "none", and so keep silent.
pub const EVERY_PASS: u32 = i32::MAX as u32 - 1;

/// Each part is absent if it could not be found.
#[derive(Default, Serialize)]
pub struct Location {
    pub pass: Option<String>,
    pub function: Option<String>,
    pub rewrite: Option<Rewrite>,
}

#[derive(Serialize)]
pub struct Rewrite {
    pub number: u32,
    pub description: String,
    #[serde(skip)]
    pub pass: String,
    /// A module pass names none.
    #[serde(skip)]
    pub function: Option<String>,
}

/// One run of a pass, from a line of `-opt-bisect-limit`.
pub struct PassRun {
    pub name: String,
    pub function: Option<String>,
}

/// A count that fails while the one before it does not, given that `bad` fails and `good` does not.
pub fn first_failing(
    mut good: u32,
    mut bad: u32,
    mut fails: impl FnMut(u32) -> Result<bool>,
) -> Result<u32> {
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        *(if fails(middle)? { &mut bad } else { &mut good }) = middle;
    }
    Ok(bad)
}

impl PassRun {
    pub fn parse(line: &str) -> Option<Self> {
        let (_, run) = line.strip_prefix("BISECT: running pass (")?.split_once(") ")?;
        let (name, unit) = run.split_once(" on ")?;
        let function = match unit.split_once(" in function ") {
            Some((_loop, function)) => Some(function),
            None => Some(unit).filter(|unit| *unit != "[module]" && !unit.starts_with('(')),
        };
        Some(Self { name: name.to_owned(), function: function.map(str::to_owned) })
    }
}

impl Rewrite {
    /// The one at which the plugin's rewrite limit has stopped it.
    pub fn last_in(log: &str, flags: &Flags) -> Option<Self> {
        static LAST: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^rewrite ([0-9]+) is the last: ((\S+) in (?:@(.*?)|the module): .*)")
                .unwrap()
        });
        let line =
            log.lines().find_map(|line| LAST.captures(flags.message("rewrite-limit", line)?))?;
        Some(Self {
            number: line[1].parse().ok()?,
            description: line[2].to_owned(),
            pass: line[3].to_owned(),
            function: line.get(4).map(|name| name.as_str().to_owned()),
        })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let function = self.function.as_ref().map(|name| format!("@{name}"));
        let rewrite = self.rewrite.as_ref().map(Rewrite::to_string);
        let [pass, function, rewrite] =
            [&self.pass, &function, &rewrite].map(|part| part.as_deref().unwrap_or("not found"));
        write!(out, "pass:     {pass}\nfunction: {function}\nrewrite:  {rewrite}")
    }
}

impl fmt::Display for Rewrite {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "number {}, {}", self.number, self.description)
    }
}
