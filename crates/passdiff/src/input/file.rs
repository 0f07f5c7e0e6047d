//! One file, and how it becomes IR.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::format::{self, Format};
use super::ready::{self, Loaded};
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
pub struct Input {
    pub name: String,
    pub path: PathBuf,
    format: Format,
    flags: Vec<String>,
    /// Where relative paths in the flags start, if not in the working directory.
    directory: Option<PathBuf>,
}

impl Input {
    pub(super) fn new(path: PathBuf, format: Format) -> Self {
        Self { name: path.display().to_string(), path, format, flags: Vec::new(), directory: None }
    }

    pub(super) fn with_flags(self, flags: Vec<String>, directory: PathBuf) -> Self {
        Self { flags, directory: Some(directory), ..self }
    }

    /// A file in a temporary folder, whose name is to stay out of the module.
    pub fn file_in(folder: &Path, name: &Path) -> Self {
        let flags = vec![format!("-ffile-prefix-map={}=.", folder.display())];
        let format = Format::of(name).unwrap_or(Format::Source);
        Self::new(folder.join(name), format).with_flags(flags, folder.to_owned())
    }

    pub fn is_source(&self) -> bool {
        self.format == Format::Source
    }

    pub fn load(&self, tools: &Toolchain, more_flags: &[String]) -> Result<Loaded> {
        // An absolute path cannot be taken for a flag or a response file.
        let path = path::absolute(&self.path)?;
        ensure!(path.is_file(), "there is no file {}", path.display());
        let printed = match self.is_source() {
            true => self.compile(tools, &path, more_flags)?,
            false => read_ir(tools, &path)?,
        };
        ready::make_ready(tools, Module::from_printed(&printed))
    }

    /// A source as clang leaves it, for one that is known to be ready.
    pub fn compile_only(&self, tools: &Toolchain, more_flags: &[String]) -> Result<Module> {
        Ok(Module::from_printed(&self.compile(tools, &path::absolute(&self.path)?, more_flags)?))
    }

    fn compile(&self, tools: &Toolchain, path: &Path, more_flags: &[String]) -> Result<Vec<u8>> {
        let mut clang = tools.command("clang");
        if let Some(directory) = &self.directory {
            ensure!(directory.is_dir(), "there is no folder {}", directory.display());
            clang.current_dir(directory);
        }
        clang.args(format::language_flag(path)).args(&self.flags).args(more_flags);
        clang.args(FRONT_END_ONLY).args(["-o", "-"]).arg(path);
        tools.run(&mut clang, "")?.into_stdout().context("it does not compile")
    }
}

fn read_ir(tools: &Toolchain, path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut opt = tools.opt(&Pipeline::stock("verify"))?;
    // opt knows no byte order mark. Without one it gets the file, whose strings may hold any bytes.
    let finished = match Encoding::for_bom(&bytes) {
        Some((encoding, _)) => tools.run(opt.arg("-S"), &encoding.decode(&bytes).0)?,
        None => tools.run(opt.arg("-S").arg(path), "")?,
    };
    let objection = finished.stderr.lines().next().unwrap_or_default();
    ensure!(finished.succeeded(), "it is not valid IR: {objection} ({})", finished.ending);
    Ok(finished.stdout)
}
