//! Builds a module into a native program and runs it.
//!
//! Code is generated at `-O0`, so that what is observed is the IR as it stands, with as little
//! help or harm from the back end as there can be.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::process::{self, Finished, Limits, MEGABYTE};
use super::scratch;
use super::toolchain::Toolchain;
use crate::ir::Module;
use crate::two_files;

const NAME: &str = "program";
const SANITIZER_OPTIONS: &str = "detect_leaks=0:symbolize=0:allocator_may_return_null=1";

pub struct Program {
    folder: TempDir,
}

impl Program {
    /// The program, or the compiler's complaint. `flags` may override `-O0`.
    pub fn build(
        tools: &Toolchain,
        module: &Module,
        flags: &[&str],
    ) -> Result<Result<Self, String>> {
        let folder = scratch::folder()?;
        let mut clang = tools.command("clang");
        if module.needs_cxx_library() {
            clang.arg("--driver-mode=g++");
        }
        if tools.has("ld.lld") {
            clang.arg("-fuse-ld=lld");
        }
        clang.args(["-w", "-O0", "-fno-crash-diagnostics"]).args(flags);
        clang.args(["-xir", "-"]);
        if let Some([_, second]) = two_files::split(module) {
            let path = folder.path().join("second.ll");
            fs::write(&path, second.text())?;
            clang.arg(path);
        }
        clang.arg("-xnone").args(&tools.link_flags).arg("-lm");
        let finished = tools.run(clang.arg("-o").arg(folder.path().join(NAME)), module.text())?;
        Ok(if finished.succeeded() { Ok(Self { folder }) } else { Err(finished.complaint()) })
    }

    /// Runs it in an empty folder, without arguments or input, always under the same name.
    pub fn execute(&self, tools: &Toolchain, time: Duration) -> Result<Finished> {
        self.execute_with(tools, time, SANITIZER_OPTIONS)
    }

    /// The same, with all that a sanitizer has to say kept apart from what the program prints.
    pub fn execute_sanitized(
        &self,
        tools: &Toolchain,
        time: Duration,
    ) -> Result<(Finished, String)> {
        let logs = scratch::folder()?;
        let options = format!("{SANITIZER_OPTIONS}:log_path=\"{}/log\"", logs.path().display());
        let run = self.execute_with(tools, time, &options)?;
        let mut said = String::new();
        for log in fs::read_dir(logs.path())? {
            said += &String::from_utf8_lossy(&fs::read(log?.path())?);
        }
        Ok((run, said))
    }

    fn execute_with(&self, tools: &Toolchain, time: Duration, options: &str) -> Result<Finished> {
        let folder = scratch::folder()?;
        let mut command = Command::new(self.folder.path().join(NAME));
        command.arg0(NAME).current_dir(folder.path());
        command.env("ASAN_OPTIONS", options).env("MSAN_OPTIONS", options);
        let limits = Limits { output: 64 * MEGABYTE, ..tools.limits(time) };
        process::run(&mut command, "", limits)
    }
}

/// Why the module is no program for this machine, if it is none.
pub fn obstacle_to_running(tools: &Toolchain, module: &Module) -> Option<&'static str> {
    let architecture = |triple: &str| triple.split('-').next().map(str::to_owned);
    let is_foreign = |triple| architecture(triple) != architecture(&tools.host_triple);
    if !module.has_main() {
        Some("it has no main")
    } else if module.data_layout() != Some(&tools.host_layout)
        || module.triple().is_some_and(is_foreign)
    {
        Some("its target or data layout is not this machine's")
    } else {
        None
    }
}
