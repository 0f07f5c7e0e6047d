//! Asks alive-tv whether a pipeline's result refines its source, one function at a time.
//!
//! alive-tv knows neither what other functions do nor type-based aliasing, and would call a
//! transformation wrong that relied on either. So the function is taken out of its module, loses
//! its type-based metadata, and goes through the pipeline again on its own.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use regex::Regex;
use serde::Serialize;

use crate::fault::{Failure, Fault, Kind};
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::tools::{Toolchain, opt, pipelines, process, scratch};

const QUERY_MILLISECONDS: u32 = 2000;
const FUNCTION_TIME: Duration = Duration::from_secs(10);
/// alive-tv follows a loop for this many iterations only.
const UNROLL: u32 = 2;

pub enum Refinement {
    Proved,
    Refuted(Failure),
    /// alive-tv ran out of time, or met something that it does not model.
    Undecided,
}

/// How many changed functions came to each end.
#[derive(Default, Serialize)]
pub struct Tally {
    pub proved: usize,
    pub refuted: usize,
    pub undecided: usize,
    /// The time was up before their turn.
    pub unchecked: usize,
}

/// Checks the functions that `result` has changed, smallest first, until the time is up.
pub fn check_changed(
    tools: &Toolchain,
    source: &Module,
    result: &Module,
    pipeline: &Pipeline,
    time: Duration,
) -> Result<(Tally, Vec<Failure>)> {
    let changed = source.functions_changed_in(result);
    let mut functions: Vec<_> = source.functions().filter(|f| changed.contains(&f.name)).collect();
    functions.sort_by_key(|function| function.text.len());

    let deadline = Instant::now() + time;
    let (mut tally, mut failures) = (Tally::default(), Vec::new());
    for function in functions {
        if Instant::now() >= deadline {
            tally.unchecked += 1;
            continue;
        }
        match check(tools, source, &function.name, pipeline)? {
            Refinement::Proved => tally.proved += 1,
            Refinement::Undecided => tally.undecided += 1,
            Refinement::Refuted(failure) => failures.push(failure),
        }
    }
    tally.refuted = failures.len();
    Ok((tally, failures))
}

pub fn check(
    tools: &Toolchain,
    source: &Module,
    function: &str,
    pipeline: &Pipeline,
) -> Result<Refinement> {
    if !source.functions().any(|defined| defined.name == function) {
        return Ok(Refinement::Undecided);
    }
    let Some(alone) = isolate(tools, source, function)? else {
        return Ok(Refinement::Undecided);
    };
    let verdict = verify(tools, &alone, function, pipeline)?;
    let is_false_alarm = matches!(verdict, Refinement::Refuted(_))
        && !can_follow(tools, &alone, function, pipeline)?;
    Ok(if is_false_alarm { Refinement::Undecided } else { verdict })
}

/// Whether alive-tv follows this function and pipeline well enough for a counterexample to count.
fn can_follow(
    tools: &Toolchain,
    alone: &Module,
    function: &str,
    pipeline: &Pipeline,
) -> Result<bool> {
    // Unrolling a nest, alive-tv can give a phi the value from the wrong edge. It then refutes even
    // `lcssa`, which only adds phis that copy a value.
    let copies_only = Pipeline::stock("lcssa");
    if matches!(verify(tools, alone, function, &copies_only)?, Refinement::Refuted(_)) {
        return Ok(false);
    }
    if pipelines::stays_within_functions(tools, pipeline)? {
        return Ok(true);
    }
    // Passes over the whole module infer facts that alive-tv may not see.
    let stock = pipelines::without_plugin(tools, pipeline)?;
    Ok(matches!(verify(tools, alone, function, &stock)?, Refinement::Proved))
}

fn isolate(tools: &Toolchain, source: &Module, function: &str) -> Result<Option<Module>> {
    static TYPE_BASED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r", !tbaa(\.struct)? ![0-9]+").unwrap());
    let mut extract = tools.command("llvm-extract");
    extract.args(["-S", "--keep-const-init", &format!("--func={function}")]);
    let extracted = tools.run(&mut extract, &TYPE_BASED.replace_all(source.text(), ""))?;
    Ok(extracted.succeeded().then(|| Module::from_printed(&extracted.stdout)))
}

fn verify(
    tools: &Toolchain,
    source: &Module,
    function: &str,
    pipeline: &Pipeline,
) -> Result<Refinement> {
    let (Some(alive_tv), Ok(result)) =
        (&tools.alive_tv, opt::optimise(tools, source, pipeline)?.result)
    else {
        return Ok(Refinement::Undecided);
    };
    let folder = scratch::folder()?;
    fs::write(folder.path().join("source.ll"), source.text())?;
    fs::write(folder.path().join("result.ll"), result.text())?;
    let mut command = Command::new(alive_tv);
    command.current_dir(folder.path()).args(flags()).args(["source.ll", "result.ll"]);
    let finished = process::run(&mut command, "", tools.limits(FUNCTION_TIME))?;

    let said = String::from_utf8_lossy(&finished.stdout);
    Ok(if said.contains("\n  1 incorrect transformations") {
        let error = said.lines().find_map(|line| line.strip_prefix("ERROR: "));
        let summary = format!("alive-tv: {}", error.unwrap_or("there is a counterexample"));
        Refinement::Refuted(Failure {
            module: source.clone(),
            pipeline: pipeline.clone(),
            fault: Fault {
                function: Some(function.to_owned()),
                ..Fault::new(Kind::NotRefined, summary).with_evidence(said.into_owned())
            },
        })
    } else if said.contains("\n  1 correct transformations") {
        Refinement::Proved
    } else {
        Refinement::Undecided
    })
}

pub fn flags() -> [String; 3] {
    [
        format!("--smt-to={QUERY_MILLISECONDS}"),
        format!("--src-unroll={UNROLL}"),
        format!("--tgt-unroll={UNROLL}"),
    ]
}
