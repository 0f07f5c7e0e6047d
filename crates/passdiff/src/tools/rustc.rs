//! A rustc whose IR our LLVM can read.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::host::Host;
use super::{Toolchain, version};

/// They make rustc leave what it would give its optimiser, as one module.
pub const FRONT_END_ONLY: [&str; 2] = ["-Cno-prepopulate-passes", "-Ccodegen-units=1"];

pub struct Rustc(PathBuf);

impl Rustc {
    pub fn find(tools: &Toolchain) -> Result<Self> {
        let program = which::which("rustc").ok().context("rustc is not on PATH")?;
        let llvm = Host::Rustc.llvm_version(&program, tools).context("rustc does not work")?;
        let ours = version::major_of(&tools.version);
        ensure!(version::major_of(&llvm) == ours, "rustc has LLVM {llvm}, not {ours}");
        Ok(Self(program))
    }

    /// It stays in the working directory, by which rustup chooses it.
    pub fn front_end(&self) -> Command {
        let mut rustc = Command::new(&self.0);
        rustc.args(FRONT_END_ONLY).args(["--emit=llvm-ir", "-Copt-level=2"]);
        rustc
    }
}
