//! One file, and how it becomes IR.

use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};

use super::format::Format;
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::tools::Toolchain;

/// `-O0` would mark every function `optnone`, and leave out lifetimes and aliasing metadata.
/// Without contraction, floating-point results do not depend on what is folded.
const FRONT_END_ONLY: &[&str] = &[
    "-O2",
    "-Xclang",
    "-disable-llvm-passes",
    "-ffp-contract=off",
    "-fno-discard-value-names",
    "-fno-crash-diagnostics",
    "-w",
    "-S",
    "-emit-llvm",
];

/// A file, and how it is compiled.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Unit {
    pub path: PathBuf,
    pub flags: Vec<String>,
    /// Where relative paths in the flags start, if not in the working directory.
    pub directory: Option<PathBuf>,
}

impl Unit {
    pub fn to_ir(&self, tools: &Toolchain, more_flags: &[String]) -> Result<Module> {
        // An absolute path cannot be taken for a flag or a response file.
        let path = path::absolute(&self.path)?;
        ensure!(path.is_file(), "there is no file {}", path.display());
        let printed = if Format::of(&path) == Some(Format::Source) {
            let mut clang = tools.command("clang");
            if let Some(directory) = &self.directory {
                clang.current_dir(directory);
            }
            clang.args(&self.flags).args(more_flags).args(FRONT_END_ONLY);
            clang.args(["-o", "-"]).arg(path);
            tools.run(&mut clang, "")?.into_stdout().context("it does not compile")?
        } else {
            let mut opt = tools.opt(&Pipeline::stock("verify"))?;
            let finished = tools.run(opt.arg("-S").arg(path), "")?;
            let objection = finished.stderr.lines().next().unwrap_or_default();
            ensure!(finished.succeeded(), "it is not valid IR: {objection} ({})", finished.ending);
            finished.stdout
        };
        Ok(Module::from_printed(&printed))
    }
}
