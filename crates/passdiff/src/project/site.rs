//! Where the copies of a project are built and run. Each stands at the same path meanwhile, so that
//! paths in programs and in their output are no difference between them.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use tempfile::TempDir;

use super::copy;
use super::options::ProjectOptions;
use crate::options::CommonOptions;
use crate::orders::{Compilers, Exchange, Orders, Setting, Unit, UnitKind};
use crate::tools::process::{self, Finished, Limits};
use crate::tools::{Toolchain, plugin};
use crate::wrapper;

/// A build is not under test, and may run any number of compilers at once.
const BUILD_LIMITS: Limits =
    Limits { time: Duration::from_secs(24 * 3600), memory: u64::MAX, output: 1 << 40 };
const LINES_OF_A_FAILURE: usize = 15;

pub struct Site<'s> {
    pub tools: &'s Toolchain,
    pub options: &'s ProjectOptions,
    pub compilers: Compilers,
    pub exchange: Exchange,
    /// With the plugin, and with the flags that the user has put in its variable.
    pub with_plugin: Setting,
    findings: PathBuf,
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
    is_incremental: bool,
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
        let scratch = TempDir::with_prefix("passdiff").context("cannot make a temporary folder")?;
        let exchange = Exchange(fs::canonicalize(&scratch)?);
        wrapper::install(&exchange, &plugin)?;
        [exchange.objects(), exchange.remarks(), exchange.0.join("tree")]
            .iter()
            .try_for_each(fs::create_dir)?;

        let flags = &tools.table.flags;
        let users = shlex::split(&env::var(&flags.variable).unwrap_or_default());
        let plugin_flags =
            users.with_context(|| format!("{}: a quote is not closed", flags.variable))?;
        let compilers = Compilers {
            clang: tools.command("clang").get_program().into(),
            rustc: which::which(env::var_os("RUSTC").unwrap_or("rustc".into())).ok(),
            plugin,
            flag_variable: flags.variable.clone(),
            flag_prefix: flags.prefix().to_owned(),
            tree: exchange.0.join("tree").join(original.file_name().unwrap_or("project".as_ref())),
            original,
            keeps_objects,
        };
        let findings =
            fs::canonicalize(&common.findings).or_else(|_| path::absolute(&common.findings))?;
        let with_plugin = Setting { loads_plugin: true, plugin_flags, ..Setting::default() };
        Ok(Self { tools, options, compilers, exchange, with_plugin, findings, scratch })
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
        Ok(build)
    }

    /// Builds a new copy by any command, whose compilers may escape the wrappers.
    pub fn build_by(&self, command: &str, orders: Orders) -> Result<Build> {
        let Compilers { original, tree, .. } = &self.compilers;
        let left_out = copy::copy(original, tree, &[&self.findings, &self.exchange.0])?;
        let mut build = Build {
            shelf: self.new_folder()?,
            orders,
            units: IndexMap::new(),
            is_incremental: true,
        };
        fs::rename(tree, build.shelf.path().join("tree"))?;

        let finished = self.within(&mut build, |_| self.run_build(command))?;
        let hint = left_out.first().map(|first| {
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
                    if output.starts_with(&self.compilers.tree) {
                        _ = fs::remove_file(output);
                    }
                }
                let succeeded = self.run_build(&self.options.build)?.succeeded();
                let remade = self.exchange.take_units()?;
                let is_remade =
                    outdated.iter().all(|old| remade.iter().any(|new| new.id == old.id));
                build.units.extend(remade.into_iter().map(|unit| (unit.id.clone(), unit)));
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
        let (shelved, tree) = (build.shelf.path().join("tree"), &self.compilers.tree);
        self.exchange.post(&self.compilers, &build.orders)?;
        fs::rename(&shelved, tree)?;
        let result = work(build);
        fs::rename(tree, &shelved).context("a command has removed the project's folder")?;
        build
            .units
            .extend(self.exchange.take_units()?.into_iter().map(|unit| (unit.id.clone(), unit)));
        result
    }

    fn run_build(&self, command: &str) -> Result<Finished> {
        process::run(self.command("sh")?.args(["-c", command]), "", BUILD_LIMITS)
    }

    /// A program that runs in the copy, and whose children find the wrappers.
    pub fn command(&self, program: impl AsRef<Path>) -> Result<Command> {
        let (wrappers, llvm) = (self.exchange.wrappers(), self.compilers.clang.with_file_name(""));
        let users = env::var_os("PATH").unwrap_or_default();
        let path =
            env::join_paths([wrappers.clone(), llvm].into_iter().chain(env::split_paths(&users)))?;
        let mut command = Command::new(program.as_ref());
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

impl Build {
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
