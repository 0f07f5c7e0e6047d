//! Finds LLVM's tools, and runs them within the limits that the user has set.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::plugin::{self, OUR_PLUGIN};
use super::process::{self, Finished, Limits, MEGABYTE};
use super::version::{self, LLVM_MAJOR};
use crate::ir::Module;
use crate::options::{CommonOptions, DEFAULT_MEMORY, DEFAULT_TIMEOUT};
use crate::pipeline::Pipeline;
use crate::table::{Flags, Table};

/// For the tools that are not under test, and so should never reach it.
const HELPER_TIME: Duration = Duration::from_secs(600);

/// The tools, and the limits under which they run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Toolchain {
    bindir: PathBuf,
    pub version: String,
    pub plugin: Option<PathBuf>,
    pub table: Table,
    pub alive_tv: Option<PathBuf>,
    pub host_triple: String,
    pub host_layout: String,
    pub timeout: Duration,
    pub memory_megabytes: u64,
    pub link_flags: Vec<String>,
}

impl Toolchain {
    pub fn find(options: &CommonOptions) -> Result<Self> {
        let mut tools = Self {
            plugin: plugin::find(options)?,
            alive_tv: which::which("alive-tv").ok(),
            timeout: options.timeout.unwrap_or(DEFAULT_TIMEOUT),
            memory_megabytes: options.memory.get(),
            ..Self::default()
        };
        tools.bindir = tools.find_llvm()?;
        tools.require(&["opt", "clang"])?;
        tools.version = tools.ask(&tools.bindir.join("clang"), "-dumpversion")?;

        let mut clang = tools.command("clang");
        let empty = tools.run(clang.args(["-S", "-emit-llvm", "-xc", "-", "-o-"]), "")?;
        let empty = Module::from_printed(&empty.into_stdout().context("clang does not work")?);
        tools.host_triple = empty.triple().unwrap_or_default().to_owned();
        tools.host_layout = empty.data_layout().unwrap_or_default().to_owned();
        tools.table = tools.ask_for_table()?;
        Ok(tools)
    }

    /// A plugin that is not made with the kit refuses the question. So does one that cannot be
    /// loaded, which is an error only once a pipeline needs it.
    fn ask_for_table(&self) -> Result<Table> {
        if self.plugin.is_none() {
            return Ok(Table::default());
        }
        let mut opt = self.opt(&Pipeline::with_plugin("print<plugin>"))?;
        // A wrong flag in its variable would end opt, and only the answer says which that is.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().ends_with(b"_FLAGS") {
                opt.env_remove(name);
            }
        }
        let answer = self.run(opt.arg("-disable-output"), "")?.into_stdout();
        Ok(Table::parse(&String::from_utf8_lossy(&answer.unwrap_or_default())))
    }

    /// Enough to run programs that are named by their paths.
    pub fn without_llvm() -> Self {
        Self { memory_megabytes: DEFAULT_MEMORY.get(), ..Self::default() }
    }

    pub fn find_llvm(&self) -> Result<PathBuf> {
        if let Some(chosen) = env::var_os("LLVM_CONFIG") {
            let bindir = self.ask(Path::new(&chosen), "--bindir");
            return Ok(bindir.context("LLVM_CONFIG names no working llvm-config")?.into());
        }
        let is_suitable =
            |config: &PathBuf| self.ask(config, "--version").is_ok_and(|it| version::is_ours(&it));
        let on_path = [format!("llvm-config-{LLVM_MAJOR}"), "llvm-config".to_owned()]
            .into_iter()
            .flat_map(|name| which::which_all(name).into_iter().flatten())
            .find(is_suitable);
        match (on_path, option_env!("PASSES_LLVM_BINDIR")) {
            (Some(config), _) => Ok(self.ask(&config, "--bindir")?.into()),
            (None, Some(built_with)) if Path::new(built_with).is_dir() => Ok(built_with.into()),
            _ => bail!(
                "LLVM {LLVM_MAJOR} was not found: install the packages llvm-{LLVM_MAJOR} and \
                 clang-{LLVM_MAJOR}, or set LLVM_CONFIG to its llvm-config"
            ),
        }
    }

    pub fn ask(&self, program: &Path, question: &str) -> Result<String> {
        let answer = self.run(Command::new(program).arg(question), "")?.into_stdout();
        let answer = answer.with_context(|| format!("{} {question}", program.display()))?;
        Ok(String::from_utf8_lossy(&answer).trim().to_owned())
    }

    /// Fails, saying what to install, unless LLVM has all these tools.
    pub fn require(&self, names: &[&str]) -> Result<()> {
        for &name in names {
            let package = if name == "clang" { "clang" } else { "llvm" };
            ensure!(
                self.has(name),
                "there is no {name} in {}: install the package {package}-{LLVM_MAJOR}",
                self.bindir.display()
            );
        }
        Ok(())
    }

    /// Whether the tools are of this major version or a later one.
    pub fn is_at_least(&self, major: u32) -> bool {
        version::major_of(&self.version).parse().is_ok_and(|ours: u32| ours >= major)
    }

    pub fn has(&self, name: &str) -> bool {
        self.bindir.join(name).is_file()
    }

    pub fn plugin_is_ours(&self) -> bool {
        self.plugin.as_ref().is_some_and(|plugin| plugin.ends_with(OUR_PLUGIN))
            && self.table.flags == Flags::default()
    }

    /// One of LLVM's tools. Symbolizing a crash takes seconds, and llvm-reduce provokes hundreds.
    pub fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.bindir.join(name));
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1").env_remove(&self.table.flags.variable);
        command
    }

    pub fn opt(&self, pipeline: &Pipeline) -> Result<Command> {
        let mut opt = self.command("opt");
        if pipeline.loads_plugin {
            let plugin = self.plugin.as_ref();
            let plugin = plugin.with_context(|| format!("no plugin: {}", plugin::advice()))?;
            opt.arg("-load-pass-plugin").arg(plugin);
        }
        opt.arg(format!("-passes={}", pipeline.text));
        Ok(opt)
    }

    /// Runs a tool that is not under test.
    pub fn run(&self, command: &mut Command, stdin: &str) -> Result<Finished> {
        process::run(command, stdin, self.limits(HELPER_TIME.max(self.timeout)))
    }

    /// Runs a tool that reads a module and prints one, and has to succeed.
    pub fn transform(&self, command: &mut Command, module: &Module) -> Result<Module> {
        let finished = self.run(command.args(["-S", "-o", "-", "-"]), module.text())?;
        Ok(Module::from_printed(&finished.into_stdout()?))
    }

    pub fn limits(&self, time: Duration) -> Limits {
        Limits {
            time,
            memory: self.memory_megabytes.saturating_mul(MEGABYTE),
            output: 1024 * MEGABYTE,
        }
    }
}
