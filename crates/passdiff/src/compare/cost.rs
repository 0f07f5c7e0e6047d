//! A static estimate of what a function costs: its instructions, each weighted by LLVM's guess at
//! how often its block runs for one call. Work that moves off a path or out of a loop so counts.

use anyhow::{Result, ensure};

use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::tools::Toolchain;

const MEMORY_WEIGHT: f64 = 3.0;

/// Each function's cost, in the module's order.
pub type Costs = Vec<(String, f64)>;

pub fn of(tools: &Toolchain, module: &Module) -> Result<Costs> {
    let mut opt = tools.opt(&Pipeline::stock("print<block-freq>"))?;
    let report = tools.run(opt.arg("-disable-output"), module.text())?;
    ensure!(report.succeeded(), "no block frequencies: {}", report.complaint());
    // The report has a line for each block, in the module's order.
    let mut frequencies = report.stderr.lines().filter_map(|line| {
        let (_, figures) = line.rsplit_once(": float = ")?;
        figures.split_once(", int = ")?.0.parse::<f64>().ok()
    });
    let costs = module.functions().map(|function| {
        let blocks = function.blocks().into_iter().zip(&mut frequencies);
        let weighted =
            blocks.map(|(block, runs)| runs * block.into_iter().map(weight).sum::<f64>());
        (function.name, weighted.sum())
    });
    Ok(costs.collect())
}

/// Of an instruction without the name of its result.
pub fn weight(instruction: &str) -> f64 {
    let calls = |intrinsics: &[&str]| {
        let callee = instruction.split_once("@llvm.").map_or("", |(_, callee)| callee);
        intrinsics.iter().any(|name| callee.starts_with(name))
    };
    match instruction.split(' ').next().unwrap_or_default() {
        "phi" | "bitcast" | "freeze" | "unreachable" => 0.0,
        "load" | "store" | "alloca" => MEMORY_WEIGHT,
        _ if instruction.starts_with("br label") => 0.0,
        _ if calls(&["lifetime", "assume", "dbg", "experimental.noalias"]) => 0.0,
        _ if calls(&["mem"]) => MEMORY_WEIGHT,
        _ => 1.0,
    }
}
