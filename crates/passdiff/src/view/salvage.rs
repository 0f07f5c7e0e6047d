//! Gets the other functions through a pipeline that crashes on a few.

use std::collections::HashMap;

use anyhow::Result;

use super::recorder::Recorder;
use crate::fault::Kind;
use crate::ir::{Function, Module};
use crate::pipeline::{Pipeline, Stop};
use crate::tools::pipelines;

/// Each costs one more run of opt on the whole module.
const MOST_LOST: usize = 8;
/// A limit that is never reached, but has opt name each pass and function as it starts on them.
const NARRATED: Stop = Stop::AfterPass(i32::MAX as u32 - 1);

pub struct Salvaged {
    pub record: String,
    /// The symbols of the functions on which the pipeline crashes. The record is of stubs in their places.
    pub lost: Vec<String>,
}

/// Gives nothing if a crash cannot be traced to a function, or if stubs could mislead the pipeline
/// about the functions that call them.
pub fn salvage(
    recorder: &Recorder,
    module: &Module,
    pipeline: &Pipeline,
) -> Result<Option<Salvaged>> {
    if !pipelines::stays_within_functions(recorder.tools, pipeline)? {
        return Ok(None);
    }
    let symbols: HashMap<_, _> = module.functions().map(|it| (it.name, it.symbol)).collect();
    let mut lost: Vec<String> = Vec::new();
    while lost.len() <= MOST_LOST {
        let stubbed = module.with_functions(|function| {
            let is_lost = lost.iter().any(|symbol| symbol == function.symbol);
            if is_lost { stub(function) } else { function.text.to_owned() }
        });
        let (attempt, record) = recorder.run(&stubbed, &pipeline.stopping(NARRATED))?;
        let last_started = (attempt.log.lines().rev())
            .find_map(|line| symbols.get(line.strip_prefix("BISECT: ")?.split_once(" on ")?.1));
        match (attempt.result, last_started) {
            (Ok(_), _) => return Ok(Some(Salvaged { record, lost })),
            (Err(fault), Some(&symbol)) if fault.kind == Kind::Crash => lost.push(symbol.into()),
            _ => break,
        }
    }
    Ok(None)
}

fn stub(function: &Function) -> String {
    format!("{}\n  unreachable\n}}", function.text.lines().next().unwrap_or_default())
}
