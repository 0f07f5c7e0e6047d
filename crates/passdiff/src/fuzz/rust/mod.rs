//! Safe Rust programs whose panics must survive: the same calls panic, at the same places, with
//! the same index and length.

mod kernels;
mod runtime;

use std::path::Path;

use anyhow::{Context, Result};

use crate::tools::Toolchain;
use crate::tools::rustc::Rustc;
pub use kernels::program;

/// Every check is on.
const FLAGS: &[&str] = &[
    "--edition=2021",
    "--crate-type=lib",
    "--crate-name=program",
    "-Coverflow-checks=on",
    "-Cpanic=abort",
];

/// The IR of a whole program.
pub fn compile(tools: &Toolchain, rustc: &Rustc, source: &str, scratch: &Path) -> Result<String> {
    let mut rustc = rustc.front_end();
    rustc.args(FLAGS).arg("--out-dir").arg(scratch).arg("-");
    tools.run(&mut rustc, source)?.into_stdout().context("it does not compile")?;
    Ok(runtime::complete(&std::fs::read_to_string(scratch.join("program.ll"))?))
}
