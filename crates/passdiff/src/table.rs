//! What a plugin says of itself when opt runs `print<plugin>`: its passes, and the names of its
//! flags. `docs/passdiff.md` has the format.

use serde::{Deserialize, Serialize};

use crate::pipeline;

/// The default stands for a plugin that has no table.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Table {
    pub flags: Flags,
    /// Its transformations. Printers are left out.
    pub passes: Vec<Pass>,
}

/// How a plugin is told to verify, to count and to stop rewriting.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    /// Each flag begins with it, and so does each message that a flag brings about.
    prefix: String,
    /// The environment variable from which the plugin reads them.
    pub variable: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pass {
    pub name: String,
    pub is_for_modules: bool,
    /// Passes that bring front-end output to the form in which the pass meets it.
    pub preparation: Option<String>,
    /// The pass without parameters, then with each set of them that is to be tested.
    modes: Vec<Mode>,
}

/// A way to run a pass, and the built-in pipeline that does the same job.
#[derive(Clone, Serialize, Deserialize)]
struct Mode {
    pipeline: String,
    builtin: Option<String>,
}

/// A figure from a line `PREFIX-stats: PASS: WHAT: COUNT`.
pub struct Statistic {
    pub pass: String,
    pub what: String,
    pub count: usize,
}

impl Table {
    /// Lines with an unknown key are ignored.
    pub fn parse(text: &str) -> Self {
        let mut table = Self::default();
        for (key, value) in text.lines().filter_map(|line| line.split_once(' ')) {
            match (key, table.passes.last_mut()) {
                ("flag-prefix", _) => table.flags.prefix = value.to_owned(),
                ("flag-variable", _) => table.flags.variable = value.to_owned(),
                ("function-pass" | "module-pass", _) => {
                    table.passes.push(Pass::new(value, key == "module-pass"))
                }
                ("preparation", Some(pass)) => pass.preparation = Some(value.to_owned()),
                ("mode", Some(pass)) => pass.modes.push(Mode::parse(value)),
                _ => {}
            }
        }
        table
    }

    /// The row for a pipeline that is just one of the passes, with or without parameters.
    pub fn find(&self, pipeline: &str) -> Option<&Pass> {
        let name = pipeline::name_of(pipeline);
        let is_single = !pipeline.contains(',');
        self.passes.iter().find(|pass| is_single && pass.name == name)
    }
}

/// Those of `libpasses.so`. The manual invites a plugin without a table to read them too, and in
/// the environment they are harmless to one that does not.
impl Default for Flags {
    fn default() -> Self {
        Self { prefix: "my".to_owned(), variable: "PASSES_FLAGS".to_owned() }
    }
}

impl Flags {
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// Such as `-my-verify`, for `verify`.
    pub fn flag(&self, ending: &str) -> String {
        format!("-{}-{ending}", self.prefix)
    }

    /// The rest of a line that begins such as `my-verify: `, for `verify`.
    pub fn message<'l>(&self, ending: &str, line: &'l str) -> Option<&'l str> {
        line.strip_prefix(&self.prefix)?.strip_prefix('-')?.strip_prefix(ending)?.strip_prefix(": ")
    }

    /// The figures in opt's standard error.
    pub fn statistics(&self, log: &str) -> Vec<Statistic> {
        let read = |line| {
            let (pass, figure) = self.message("stats", line)?.split_once(": ")?;
            let (what, count) = figure.rsplit_once(": ")?;
            let count = count.parse().ok()?;
            Some(Statistic { pass: pass.to_owned(), what: what.to_owned(), count })
        };
        log.lines().filter_map(read).collect()
    }
}

impl Pass {
    fn new(name: &str, is_for_modules: bool) -> Self {
        Self { name: name.to_owned(), is_for_modules, preparation: None, modes: Vec::new() }
    }

    /// How a pipeline names each of its modes.
    pub fn modes(&self) -> impl Iterator<Item = &str> {
        let with_parameters = self.modes.iter().skip(1).map(|mode| mode.pipeline.as_str());
        [self.name.as_str()].into_iter().chain(with_parameters)
    }

    /// The built-in that stands against the pass, written with these parameters.
    pub fn builtin_for(&self, pipeline: &str) -> Option<&str> {
        let exact = self.modes.iter().find(|mode| mode.pipeline == pipeline);
        exact.or(self.modes.first())?.builtin.as_deref()
    }
}

impl Mode {
    fn parse(text: &str) -> Self {
        let mut words = text.splitn(2, ' ').map(str::to_owned);
        Self { pipeline: words.next().unwrap_or_default(), builtin: words.next() }
    }
}

impl Statistic {
    /// Whether it counts the runs in which the pass changed something.
    pub fn counts_changes(&self) -> bool {
        self.what == "functions changed" || self.counts_changed_modules()
    }

    /// A module pass may change a module and yet none of the functions that were there.
    pub fn counts_changed_modules(&self) -> bool {
        self.what == "modules changed"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "plugin theirs
flag-prefix th
flag-variable THEIRS_FLAGS
a-later-key with its value
function-pass tidy
preparation sroa,simplifycfg
mode tidy adce
mode tidy<fast> dce
printer print<liveness>
module-pass merge
mode merge
";

    #[test]
    fn printers_and_unknown_keys_are_left_out() {
        let table = Table::parse(TEXT);
        let modes: Vec<_> = table.passes.iter().flat_map(Pass::modes).collect();
        assert_eq!(modes, ["tidy", "tidy<fast>", "merge"]);
        assert!(table.find("tidy<fast>,merge").is_none());
    }

    #[test]
    fn a_builtin_and_a_preparation_are_optional() {
        let table = Table::parse(TEXT);
        let row = |pipeline| {
            let pass = table.find(pipeline).unwrap();
            (pass.builtin_for(pipeline), pass.preparation.as_deref())
        };
        assert_eq!(row("tidy<fast>"), (Some("dce"), Some("sroa,simplifycfg")));
        assert_eq!(row("tidy<unlisted>"), (Some("adce"), Some("sroa,simplifycfg")));
        assert_eq!(row("merge"), (None, None));
    }

    #[test]
    fn only_the_plugins_own_statistics_are_read() {
        let log = "my-stats: tidy: rewrites: 1\nth-stats: tidy: kept: loads: 2\n";
        let statistics = Table::parse(TEXT).flags.statistics(log);
        let read: Vec<_> = statistics.iter().map(|it| (&*it.pass, &*it.what, it.count)).collect();
        assert_eq!(read, [("tidy", "kept: loads", 2)]);
    }
}
