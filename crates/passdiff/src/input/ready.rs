//! Brings an input's unoptimised IR to a form that passes will work on.

use anyhow::Result;

use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::tools::Toolchain;

/// A module keeps `optnone` if the name of one of its functions begins so.
pub const KEEPS_OPTNONE: &str = "passdiff_optnone";

pub struct Loaded {
    pub module: Module,
    /// Whether `optnone` was removed, which would have made every pass skip those functions.
    pub had_optnone: bool,
}

/// Names every function, removes `optnone`, and gives a module without a target this machine's:
/// passes would otherwise compute offsets for one layout, and the program run with another.
pub fn make_ready(tools: &Toolchain, module: Module) -> Result<Loaded> {
    let mut opt = tools.opt(&Pipeline::stock("name-anon-globals,forceattrs"))?;
    let had_optnone =
        module.has_optnone() && !module.functions().any(|it| it.name.starts_with(KEEPS_OPTNONE));
    if had_optnone {
        opt.arg("-force-remove-attribute=optnone");
    }
    if module.triple().is_none() && module.data_layout().is_none() && suits_host(tools, &module)? {
        opt.arg(format!("-mtriple={}", tools.host_triple));
    } else if !had_optnone && !module.has_unnamed_globals() {
        return Ok(Loaded { module, had_optnone });
    }
    Ok(Loaded { module: tools.transform(&mut opt, &module)?, had_optnone })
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
