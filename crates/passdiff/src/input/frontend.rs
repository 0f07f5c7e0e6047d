//! Turns an input into unoptimised IR that passes will work on.

use std::ffi::OsString;
use std::fs;
use std::path;

use anyhow::{Context, Result, ensure};

use super::{Format, Input, Unit};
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

pub struct Loaded {
    pub module: Module,
    /// Whether `optnone` was removed, which would have made every pass skip those functions.
    pub had_optnone: bool,
}

impl Input {
    /// Gives nothing for files that do not link into one module, as those of several programs.
    pub fn load(&self, tools: &Toolchain, more_flags: &[String]) -> Result<Option<Loaded>> {
        let modules = self.units.iter().map(|unit| unit.to_ir(tools, more_flags));
        let mut modules = modules.collect::<Result<Vec<_>>>()?;
        let module = if self.is_linked() { link(tools, &modules)? } else { modules.pop() };
        module.map(|module| make_ready(tools, module)).transpose()
    }
}

impl Unit {
    fn to_ir(&self, tools: &Toolchain, more_flags: &[String]) -> Result<Module> {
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

fn link(tools: &Toolchain, modules: &[Module]) -> Result<Option<Module>> {
    tools.require(&["llvm-link"])?;
    let folder = tempfile::tempdir()?;
    let mut arguments = vec![OsString::from("-S")];
    for (number, module) in modules.iter().enumerate() {
        let file = folder.path().join(format!("{number}.ll"));
        fs::write(&file, module.text())?;
        arguments.push(file.into());
    }
    let linked = tools.run(tools.command("llvm-link").args(arguments), "")?;
    Ok(linked.succeeded().then(|| Module::from_printed(&linked.stdout)))
}

/// Names every function, removes `optnone`, and gives a module without a target this machine's:
/// passes would otherwise compute offsets for one layout, and the program run with another.
fn make_ready(tools: &Toolchain, module: Module) -> Result<Loaded> {
    let mut opt = tools.opt(&Pipeline::stock("name-anon-globals,forceattrs"))?;
    opt.arg("-force-remove-attribute=optnone");
    if module.triple().is_none() && module.data_layout().is_none() && suits_host(tools, &module)? {
        opt.arg(format!("-mtriple={}", tools.host_triple));
    }
    Ok(Loaded { module: tools.transform(&mut opt, &module)?, had_optnone: module.has_optnone() })
}

/// Functions may name a processor of another architecture. Under this machine's triple, LLVM then
/// aborts in any pass that asks about the target, as `early-cse` does.
fn suits_host(tools: &Toolchain, module: &Module) -> Result<bool> {
    if !module.names_processor() {
        return Ok(true);
    }
    let mut opt = tools.opt(&Pipeline::stock("early-cse"))?;
    opt.arg(format!("-mtriple={}", tools.host_triple)).args(["-disable-output", "-"]);
    Ok(tools.run(&mut opt, module.text())?.succeeded())
}
