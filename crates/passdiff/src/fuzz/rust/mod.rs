//! Safe Rust programs whose panics must survive: the same calls panic, at the same places, with
//! the same index and length.

mod kernels;
mod runtime;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::tools::host::Host;
use crate::tools::{Toolchain, version};
pub use kernels::program;

/// What rustc gives its optimiser, with every check on.
const FLAGS: &[&str] = &[
    "--edition=2021",
    "--crate-type=lib",
    "--crate-name=program",
    "--emit=llvm-ir",
    "-Copt-level=2",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Coverflow-checks=on",
    "-Cpanic=abort",
];

pub struct Rustc(PathBuf);

impl Rustc {
    pub fn find(tools: &Toolchain) -> Result<Self> {
        let program = which::which("rustc").ok().context("rustc is not on PATH")?;
        let llvm = Host::Rustc.llvm_version(&program, tools).context("rustc does not work")?;
        let ours = version::major_of(&tools.version);
        ensure!(version::major_of(&llvm) == ours, "rustc has LLVM {llvm}, not {ours}");
        Ok(Self(program))
    }

    /// The IR of a whole program. rustc stays in the working directory, by which rustup chooses it.
    pub fn compile(&self, tools: &Toolchain, source: &str, scratch: &Path) -> Result<String> {
        let mut rustc = Command::new(&self.0);
        rustc.args(FLAGS).arg("--out-dir").arg(scratch).arg("-");
        tools.run(&mut rustc, source)?.into_stdout().context("it does not compile")?;
        Ok(runtime::complete(&std::fs::read_to_string(scratch.join("program.ll"))?))
    }
}
