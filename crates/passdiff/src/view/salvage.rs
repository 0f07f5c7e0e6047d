//! Gets the other functions through a pipeline that crashes on a few.

use std::collections::HashMap;

use anyhow::Result;

use crate::fault::Kind;
use crate::ir::{Function, Module};
use crate::pipeline::{Pipeline, Stop};
use crate::tools::{Toolchain, opt, pipelines};

/// Each costs one more run of opt on the whole module.
const MOST_LOST: usize = 8;
/// A limit that is never reached, but has opt name each pass and function as it starts on them.
const NARRATED: Stop = Stop::AfterPass(i32::MAX as u32 - 1);

pub struct Salvaged {
    pub module: Module,
    /// The symbols of the functions on which the pipeline crashes. They are stubs in `module`.
    pub lost: Vec<String>,
}

/// Gives nothing if a crash cannot be traced to a function, or if stubs could mislead the pipeline
/// about the functions that call them.
pub fn salvage(
    tools: &Toolchain,
    module: &Module,
    pipeline: &Pipeline,
    flags: &[&str],
) -> Result<Option<Salvaged>> {
    if !pipelines::stays_within_functions(tools, pipeline)? {
        return Ok(None);
    }
    let symbols: HashMap<_, _> = module.functions().map(|it| (it.name, it.symbol)).collect();
    let mut lost: Vec<String> = Vec::new();
    while lost.len() <= MOST_LOST {
        let stubbed = module.with_functions(|function| {
            let is_lost = lost.iter().any(|symbol| symbol == function.symbol);
            if is_lost { stub(function) } else { function.text.to_owned() }
        });
        let attempt = opt::optimise_with(tools, &stubbed, &pipeline.stopping(NARRATED), flags)?;
        let last_started = (attempt.log.lines().rev())
            .find_map(|line| symbols.get(line.strip_prefix("BISECT: ")?.split_once(" on ")?.1));
        match (attempt.result, last_started) {
            (Ok(module), _) => return Ok(Some(Salvaged { module, lost })),
            (Err(fault), Some(&symbol)) if fault.kind == Kind::Crash => lost.push(symbol.into()),
            _ => break,
        }
    }
    Ok(None)
}

fn stub(function: &Function) -> String {
    format!("{}\n  unreachable\n}}", function.text.lines().next().unwrap_or_default())
}
