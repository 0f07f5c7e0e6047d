//! Where the copies of a project are built and run. Each stands at the same path meanwhile, so that
//! paths in programs and in their output are no difference between them.

use std::cell::RefCell;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{self, Path};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};
use tempfile::TempDir;

use super::copy::{Copier, LeftOut};
use super::options::ProjectOptions;
use crate::options::CommonOptions;
use crate::orders::{Compilers, Exchange, Orders, Setting, Unit, UnitKind};
use crate::report::Coverage;
use crate::tools::process::{self, Finished, Limits};
use crate::tools::{Toolchain, plugin, scratch};
use crate::wrapper;

/// A build is not under test, and may run any number of compilers at once.
const BUILD_LIMITS: Limits =
    Limits { time: Duration::from_secs(24 * 3600), memory: u64::MAX, output: 1 << 40 };
const SHELVED: &str = "site";
const LINES_OF_A_FAILURE: usize = 15;

pub struct Site<'s> {
    pub tools: &'s Toolchain,
    pub options: &'s ProjectOptions,
    pub compilers: Compilers,
    pub exchange: Exchange,
    /// With the plugin, and with the flags that the user has put in its variable.
    pub with_plugin: Setting,
    copier: Copier,
    /// The time that every build takes for the present.
    epoch: OsString,
    /// What could not be compared, for the closing line.
    gaps: RefCell<IndexSet<String>>,
    scratch: TempDir,
}

/// One built copy of the project.
pub struct Build {
    /// Where it lies while another stands at the site.
    shelf: TempDir,
    pub orders: Orders,
    /// By their ids, in the order in which they first ended.
    pub units: IndexMap<String, Unit>,
    /// Whether the build command can bring a used copy up to date.
    pub is_incremental: bool,
    /// How many compilations it has had.
    pub compilations: usize,
}

impl<'s> Site<'s> {
    /// `keeps_objects` says whether builds will be [changed](Self::rebuild).
    pub fn new(
        tools: &'s Toolchain,
        options: &'s ProjectOptions,
        common: &CommonOptions,
        keeps_objects: bool,
    ) -> Result<Self> {
        ensure!(!common.no_plugin, "--no-plugin leaves nothing to compare");
        let plugin =
            tools.plugin.clone().with_context(|| format!("no plugin: {}", plugin::advice()))?;
        ensure!(options.folder.is_dir(), "{} is not a folder", options.folder.display());
        let original = fs::canonicalize(&options.folder)?;
        let scratch = scratch::folder()?;
        let exchange = Exchange(fs::canonicalize(&scratch)?);
        wrapper::install(&exchange, &plugin)?;
        [exchange.objects(), exchange.remarks()].iter().try_for_each(fs::create_dir)?;

        let flags = &tools.table.flags;
        let users = shlex::split(&env::var(&flags.variable).unwrap_or_default());
        let users = users.with_context(|| format!("{}: a quote is not closed", flags.variable))?;
        let plugin_flags = users.into_iter().map(with_absolute_plan).collect();
        let compilers = Compilers {
            clang: tools.command("clang").get_program().into(),
            rustc: which::which(env::var_os("RUSTC").unwrap_or("rustc".into())).ok(),
            plugin,
            flag_variable: flags.variable.clone(),
            flag_prefix: flags.prefix().to_owned(),
            tree: exchange.site().join(original.file_name().unwrap_or("project".as_ref())),
            original,
            keeps_objects,
        };
        let findings =
            fs::canonicalize(&common.findings).or_else(|_| path::absolute(&common.findings))?;
        let with_plugin = Setting { loads_plugin: true, plugin_flags, ..Setting::default() };
        let given = path::absolute(&options.folder)?;
        let copier = Copier::new(
            &compilers.original,
            &given,
            &compilers.tree,
            [findings, exchange.0.clone()],
        )?;
        let now = UNIX_EPOCH.elapsed()?.as_secs().to_string();
        let epoch = env::var_os("SOURCE_DATE_EPOCH").unwrap_or(now.into());
        Ok(Self {
            tools,
            options,
            compilers,
            exchange,
            with_plugin,
            copier,
            epoch,
            gaps: RefCell::default(),
            scratch,
        })
    }

    pub fn note_gap(&self, what: String) {
        self.gaps.borrow_mut().insert(what);
    }

    /// What it says if so many runs were compared.
    pub fn coverage(&self, runs: usize) -> Coverage {
        Coverage::of_runs(runs, self.gaps.borrow().iter().cloned().collect())
    }

    /// A folder that lasts as long as the site.
    pub fn new_folder(&self) -> Result<TempDir> {
        Ok(TempDir::new_in(&self.scratch)?)
    }

    /// Builds a new copy.
    pub fn build(&self, orders: Orders) -> Result<Build> {
        let build = self.build_by(&self.options.build, orders)?;
        ensure!(
            build.units.values().any(|unit| matches!(unit.kind, UnitKind::File | UnitKind::Crate)),
            "the build compiled nothing through passdiff's wrappers. It must call its compiler as $CC, \
             $CXX, cc, c++, gcc, g++, clang, clang++ or rustc, and not by an absolute path"
        );
        if let Some(object) = build.foreign_objects(&self.compilers.tree).next() {
            let object = self.compilers.shown(&object);
            self.note_gap(format!(
                "objects such as {object}, which are no C, C++ or Rust that the wrappers compiled"
            ));
        }
        Ok(build)
    }

    /// Builds a new copy by any command, whose compilers may escape the wrappers.
    pub fn build_by(&self, command: &str, orders: Orders) -> Result<Build> {
        let (mut build, mut finished, left_out) = self.try_build(command, orders.clone(), false)?;
        if let Some(first) = left_out.code.first().filter(|_| !finished.succeeded()) {
            (build, finished, _) = self.try_build(command, orders, true)?;
            self.note_gap(format!(
                "compiled files that the project came with, such as {}",
                first.display()
            ));
        }
        let hint = left_out.configuration.first().map(|first| {
            format!("\nThe copy lacks {}, which an earlier build has left: --build must make all of it anew.", first.display())
        });
        if !finished.succeeded() {
            let side = if build.orders.special.is_empty() && !build.orders.usual.loads_plugin {
                "without"
            } else {
                "with"
            };
            bail!(
                "{side} the plugin, the build {}:\n{}{}",
                finished.ending,
                last_words(&finished),
                hint.unwrap_or_default()
            );
        }
        Ok(build)
    }

    /// Compiled files that the project came with join it before the build if it `needs_code`, and
    /// otherwise afterwards, as data for the runs.
    fn try_build(
        &self,
        command: &str,
        orders: Orders,
        needs_code: bool,
    ) -> Result<(Build, Finished, LeftOut)> {
        let shelf = self.new_folder()?;
        fs::create_dir(shelf.path().join(SHELVED))?;
        let mut build =
            Build { shelf, orders, units: IndexMap::new(), is_incremental: true, compilations: 0 };
        let (finished, left_out) = self.within(&mut build, |_| {
            let left_out = self.copier.copy_sources()?;
            self.copier.copy_code(if needs_code { &left_out.code } else { &[] })?;
            let finished = self.run_build(command)?;
            self.copier.copy_code(&left_out.code)?;
            Ok((finished, left_out))
        })?;
        Ok((build, finished, left_out))
    }

    /// Makes a build what other orders would have made it. It removes the outputs of the units that
    /// are to change, and leaves the rest to the build command. A command that does not then remake
    /// them gets a new copy each time, in which the wrappers still spare what has not changed.
    pub fn rebuild(&self, build: &mut Build, orders: Orders) -> Result<()> {
        let is_outdated = |unit: &&Unit| {
            unit.kind != UnitKind::Link && build.orders.of(&unit.id) != orders.of(&unit.id)
        };
        let outdated: Vec<_> = build.units.values().filter(is_outdated).cloned().collect();
        if outdated.is_empty() {
            build.orders = orders;
            return Ok(());
        }
        if build.is_incremental {
            build.orders = orders.clone();
            let is_remade = self.within(build, |build| {
                // A Makefile may not know that a program depends on a library.
                let links = build
                    .units
                    .values()
                    .filter(|unit| matches!(unit.kind, UnitKind::Link | UnitKind::LtoLink));
                for output in outdated.iter().chain(links).flat_map(|unit| &unit.outputs) {
                    if output.starts_with(self.exchange.site()) {
                        _ = fs::remove_file(output);
                    }
                }
                let succeeded = self.run_build(&self.options.build)?.succeeded();
                let remade = self.exchange.take_units()?;
                let is_remade =
                    outdated.iter().all(|old| remade.iter().any(|new| new.id == old.id));
                build.add(remade);
                Ok(succeeded && is_remade)
            })?;
            if is_remade {
                return Ok(());
            }
        }
        *build = Build { is_incremental: false, ..self.build(orders)? };
        Ok(())
    }

    /// Does some work while the build stands at the site. That may compile too, as a test suite does.
    pub fn within<T>(
        &self,
        build: &mut Build,
        work: impl FnOnce(&mut Build) -> Result<T>,
    ) -> Result<T> {
        let (shelved, site) = (build.shelf.path().join(SHELVED), self.exchange.site());
        self.exchange.post(&self.compilers, &build.orders)?;
        fs::rename(&shelved, &site)?;
        let result = work(build);
        fs::rename(&site, &shelved).context("a command has removed the project's folder")?;
        build.add(self.exchange.take_units()?);
        result
    }

    fn run_build(&self, command: &str) -> Result<Finished> {
        process::run(self.command("sh")?.args(self.script(command)), "", BUILD_LIMITS)
    }

    /// The arguments of `sh` for one of the user's commands.
    pub fn script(&self, command: &str) -> [OsString; 2] {
        ["-c".into(), OsString::from_vec(self.copier.relocate(command.as_bytes()))]
    }

    /// A program that runs in the copy, and whose children find the wrappers.
    pub fn command(&self, program: impl AsRef<Path>) -> Result<Command> {
        let (wrappers, llvm) = (self.exchange.wrappers(), self.compilers.clang.with_file_name(""));
        let relocate = |value: OsString| OsString::from_vec(self.copier.relocate(value.as_bytes()));
        let users = relocate(env::var_os("PATH").unwrap_or_default());
        let path =
            env::join_paths([wrappers.clone(), llvm].into_iter().chain(env::split_paths(&users)))?;
        let mut command = Command::new(program.as_ref());
        command.envs(env::vars_os().map(|(name, value)| (name, relocate(value))));
        command.env("SOURCE_DATE_EPOCH", &self.epoch);
        command
            .current_dir(&self.compilers.tree)
            .env("PWD", &self.compilers.tree)
            .env("PATH", path);
        command.env("CC", "clang").env("CXX", "clang++").env("RUSTC", wrappers.join("rustc"));
        // A cache would give one side's code to the other.
        command.env("CCACHE_DISABLE", "1").env("RUSTC_WRAPPER", "").env("CARGO_INCREMENTAL", "0");
        for elsewhere in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
            command.env_remove(elsewhere);
        }
        // Rust's tests then report in one order, and the sanitizers only what can change behaviour.
        command.env("RUST_TEST_THREADS", "1").env("ASAN_OPTIONS", "detect_leaks=0");
        command.env_remove(&self.compilers.flag_variable);
        Ok(command)
    }
}

/// The compilers run in other folders than passdiff.
fn with_absolute_plan(flag: String) -> String {
    match flag.split_once("-plan=").map(|(prefix, file)| (prefix, path::absolute(file))) {
        Some((prefix, Ok(file))) => format!("{prefix}-plan={}", file.display()),
        _ => flag,
    }
}

impl Build {
    fn add(&mut self, units: Vec<Unit>) {
        self.compilations += units.len();
        self.units.extend(units.into_iter().map(|unit| (unit.id.clone(), unit)));
    }

    /// The objects of the project that a link step was given, and that no unit has made.
    fn foreign_objects(&self, tree: &Path) -> impl Iterator<Item = path::PathBuf> {
        let own: IndexSet<_> =
            self.units.values().filter_map(|unit| unit.product.file_name()).collect();
        let links = self.units.values().filter(|unit| {
            matches!(unit.kind, UnitKind::Link | UnitKind::LtoLink) && !unit.is_for_rustc()
        });
        let inputs = links.flat_map(|link| {
            link.arguments.iter().filter(|it| it.ends_with(".o")).map(|it| link.directory.join(it))
        });
        inputs.filter(move |object| {
            object.starts_with(tree) && object.file_name().is_some_and(|it| !own.contains(it))
        })
    }

    /// Those in which passes run.
    pub fn optimised_units(&self) -> impl Iterator<Item = &Unit> {
        self.units.values().filter(|unit| unit.kind != UnitKind::Link)
    }
}

/// The end of what a command has printed. Ninja passes its compilers' errors to standard output.
pub fn last_words(finished: &Finished) -> String {
    let stdout = String::from_utf8_lossy(&finished.stdout);
    let tells = |text: &str| text.contains("error") || text.contains("ERROR");
    let text = if finished.stderr.is_empty() || !tells(&finished.stderr) && tells(&stdout) {
        &*stdout
    } else {
        &finished.stderr
    };
    let lines: Vec<_> = text.lines().collect();
    let end = lines.len().saturating_sub(LINES_OF_A_FAILURE);
    let first = lines
        .iter()
        .position(|line| line.contains("error:") || line.contains("ERROR"))
        .unwrap_or(end)
        .min(end);
    lines[first..]
        .iter()
        .take(LINES_OF_A_FAILURE)
        .map(|line| format!("  {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}
