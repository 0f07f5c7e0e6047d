//! Counts the instructions of a run, function by function, with valgrind.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::runs::Run;
use super::site::{Build, Site};
use crate::orders::Compilers;
use crate::tools::process;

/// About how many times more slowly a program runs under valgrind, or starts.
const SLOWDOWN: u32 = 30;

/// By symbol. A function's count lacks its callees', and has that of the code inlined into it.
#[derive(Clone, Default)]
pub struct Profile(pub BTreeMap<String, Count>);

#[derive(Clone, Default)]
pub struct Count {
    pub instructions: u64,
    /// Its hottest line, by preference in the project's own files.
    pub line: Option<Line>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    is_own: bool,
    instructions: u64,
    pub file: String,
    pub number: u32,
}

pub fn find_valgrind() -> Result<PathBuf> {
    which::which("valgrind")
        .ok()
        .context("counting instructions needs valgrind: install the package valgrind")
}

impl Profile {
    /// It counts the processes that run the project's code, and not the shell or a test's driver.
    pub fn take(site: &Site, run: &Run, build: &mut Build) -> Result<Self> {
        let folder = site.new_folder()?;
        let place = folder.path().display().to_string().replace('%', "%%");
        // To run the shell under valgrind too takes a third of a second, which one program can do without.
        let program = run.command.split(' ').next().unwrap_or_default();
        let is_one_program = program.contains('/')
            && !program.contains('=')
            && !run.command.contains(['|', '&', ';', '(', '`', '\n']);
        let mut valgrind =
            site.command(if is_one_program { "sh".into() } else { find_valgrind()? })?;
        if is_one_program {
            valgrind
                .args(site.script(&format!(r#"exec "$0" "$@" {}"#, run.command)))
                .arg(find_valgrind()?);
        }
        valgrind.args([
            "--tool=cachegrind",
            "--cache-sim=no",
            "--demangle=no",
            "--trace-children=yes",
        ]);
        valgrind.arg(format!("--trace-children-skip={}/*", site.exchange.wrappers().display()));
        valgrind.args([
            format!("--cachegrind-out-file={place}/%p.counts"),
            format!("--log-file={place}/%p.log"),
        ]);
        if !is_one_program {
            valgrind.arg("sh").args(site.script(run.command));
        }
        let limits = site.tools.limits(run.allowance(SLOWDOWN));
        let finished = site.within(build, |_| process::run(&mut valgrind, "", limits))?;
        ensure!(
            finished.ending == run.expected_ending(),
            "under valgrind it {}, so its instructions cannot be counted: {}",
            finished.ending,
            finished.complaint()
        );

        let mut processes = Vec::new();
        for file in fs::read_dir(&folder)? {
            let file = file?.path();
            if file.extension().is_some_and(|it| it == "counts") {
                processes.push(String::from_utf8_lossy(&fs::read(file)?).into_owned());
            }
        }
        // Code is known by its lines. If it has been stripped of them, a program is by its path.
        let site_path = site.exchange.site();
        let has_own_lines = |line: &str| {
            line.strip_prefix("fl=").is_some_and(|it| Path::new(it).starts_with(&site_path))
        };
        let has_own_path = |line: &str| {
            let program = line.strip_prefix("cmd: ").unwrap_or_default();
            Path::new(program).starts_with(&site_path)
                || program
                    .split(' ')
                    .next()
                    .is_some_and(|it| it.contains('/') && !it.starts_with('/'))
        };
        let are_lines_kept = processes.iter().any(|counts| counts.lines().any(has_own_lines));
        let is_own =
            |line: &str| if are_lines_kept { has_own_lines(line) } else { has_own_path(line) };
        let mut profile = Self::default();
        for counts in processes.iter().filter(|counts| counts.lines().any(is_own)) {
            profile.add(counts, &site.compilers);
        }
        ensure!(profile.total() > 0, "it runs none of the code that the build has made");
        Ok(profile)
    }

    /// Adds the counts of one process.
    fn add(&mut self, counts: &str, compilers: &Compilers) {
        let is_own = |path: &str| Path::new(path).starts_with(&compilers.tree);
        let (mut file, mut function) = ("", "");
        for line in counts.lines() {
            if let Some(name) = line.strip_prefix("fl=") {
                file = name;
            } else if let Some(symbol) = line.strip_prefix("fn=") {
                // ThinLTO appends a number to the name of a local function.
                function = symbol.split(".llvm.").next().unwrap_or(symbol);
            } else if let Some((number, instructions)) = line.split_once(' ')
                && let (Ok(number), Ok(instructions)) =
                    (number.parse(), instructions.trim().parse())
            {
                let count = self.0.entry(function.to_owned()).or_default();
                count.instructions += instructions;
                let rank = (is_own(file), instructions);
                if number > 0
                    && count.line.as_ref().is_none_or(|it| (it.is_own, it.instructions) < rank)
                {
                    let file = compilers.shown(file.as_ref());
                    count.line = Some(Line { is_own: rank.0, instructions, file, number });
                }
            }
        }
    }

    pub fn total(&self) -> u64 {
        self.0.values().map(|count| count.instructions).sum()
    }

    pub fn of(&self, symbol: &str) -> u64 {
        self.0.get(symbol).map_or(0, |count| count.instructions)
    }

    /// All the runs together.
    pub fn sum<'p>(profiles: impl IntoIterator<Item = &'p Self>) -> Self {
        let mut sum = Self::default();
        for (symbol, count) in profiles.into_iter().flat_map(|profile| &profile.0) {
            let entry = sum.0.entry(symbol.clone()).or_default();
            entry.instructions += count.instructions;
            entry.line = entry.line.take().max(count.line.clone());
        }
        sum
    }
}
