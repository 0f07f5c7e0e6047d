//! A static estimate of what a function costs: its instructions, each weighted by LLVM's guess at
//! how often its block runs for one call. Work that moves off a path or out of a loop so counts.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Side;
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::tools::Toolchain;

/// Costs closer than this share are equal: block frequencies are only guesses.
const TOLERANCE: f64 = 0.02;
const MEMORY_WEIGHT: f64 = 3.0;

/// Each function's cost, in the module's order.
pub type Costs = Vec<(String, f64)>;

/// A cost is absent where a side failed, or deleted the function.
#[derive(Serialize)]
pub struct FunctionCosts {
    pub name: String,
    pub source: f64,
    pub pass: Option<f64>,
    pub against: Option<f64>,
    pub cheaper: Option<Cheaper>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cheaper {
    Pass,
    /// The other side or, if there is none, the source.
    Against,
    Neither,
}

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

fn weight(instruction: &str) -> f64 {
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

/// A row for each function that either side changed.
pub fn tabulate(source: &Costs, pass: &Side, against: Option<&Side>) -> Vec<FunctionCosts> {
    let by_name = |side: &Side| -> HashMap<_, _> { side.costs.iter().flatten().cloned().collect() };
    let (ours, theirs) = (by_name(pass), against.map(by_name));
    let sides = [Some(pass), against].into_iter().flatten();
    let changed: HashSet<_> = sides.flat_map(|side| &side.changed).collect();

    let rows = source.iter().filter(|(name, _)| changed.contains(name));
    rows.map(|&(ref name, source)| {
        let pass = ours.get(name).copied();
        let against = theirs.as_ref().and_then(|theirs| theirs.get(name).copied());
        let mark = if theirs.is_some() { against } else { Some(source) };
        FunctionCosts {
            name: name.clone(),
            source,
            pass,
            against,
            cheaper: pass.zip(mark).map(|(pass, mark)| cheaper(pass, mark)),
        }
    })
    .collect()
}

fn cheaper(pass: f64, against: f64) -> Cheaper {
    if (pass - against).abs() <= TOLERANCE * pass.max(against) {
        Cheaper::Neither
    } else if pass < against {
        Cheaper::Pass
    } else {
        Cheaper::Against
    }
}
