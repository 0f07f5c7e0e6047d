//! Bisects a failure: with `-opt-bisect-limit` to one run of one pass on one function, and with
//! the plugin's rewrite limit to one rewrite.

use anyhow::Result;

use crate::bisection::{EVERY_PASS, Location, PassRun, Rewrite, first_failing};
use crate::fault::{Failure, Kind};
use crate::judge::Judge;
use crate::pipeline::{self, Pipeline, Stop};
use crate::tools::{opt, pipelines};

/// Returns the failure as one of the guilty pass alone, on the module that it was given, wherever
/// the fault also shows that way. It may not: it can depend on analyses that others left cached.
pub fn locate(judge: &mut Judge, mut failure: Failure) -> Result<(Failure, Location)> {
    let mut location = Location::default();
    if let Some((number, run)) = find_pass_run(judge, &failure)? {
        location.pass = Some(run.name.clone());
        location.function = run.function;
        if let Some(alone) = isolate(judge, &failure, number, &run.name)? {
            location.pass = Some(alone.pipeline.text.clone());
            failure = alone;
        }
    }
    location.rewrite = find_rewrite(judge, &failure)?;
    if let Some(rewrite) = &location.rewrite {
        // `-opt-bisect-limit` neither names nor stops a required pass.
        location.pass.get_or_insert_with(|| rewrite.pass.clone());
        location.function = location.function.or(rewrite.function.clone());
    }
    location.function = location.function.or(failure.fault.function.clone());
    Ok((failure, location))
}

fn find_pass_run(judge: &mut Judge, failure: &Failure) -> Result<Option<(u32, PassRun)>> {
    let log = log_of(judge, failure, Stop::AfterPass(EVERY_PASS))?;
    let mut runs: Vec<_> = log.lines().filter_map(PassRun::parse).collect();
    let last = runs.len() as u32;
    let mut fails_after = |count| fails(judge, failure, Stop::AfterPass(count));
    // A pass that crashes or hangs is nearly always the last one that started.
    let stops_opt = matches!(failure.fault.kind, Kind::Crash | Kind::Hang);
    let number = if last == 0 || fails_after(0)? {
        return Ok(None);
    } else if stops_opt && !fails_after(last - 1)? {
        last
    } else {
        first_failing(0, last, fails_after)?
    };
    Ok(Some((number, runs.swap_remove(number as usize - 1))))
}

fn isolate(judge: &mut Judge, failure: &Failure, run: u32, name: &str) -> Result<Option<Failure>> {
    let Failure { module, pipeline, fault } = failure;
    let before = pipeline.stopping(Stop::AfterPass(run - 1));
    let Ok(module) = opt::optimise(judge.tools, module, &before)?.result else {
        return Ok(None);
    };
    // Bisection names a pass without its parameters, and by its class if it has told LLVM no name.
    let expanded = pipelines::expand(judge.tools, pipeline)?;
    let named = expanded.passes().filter(|pass| pipeline::name_of(pass) == name);
    let mut written: Vec<_> = pipeline.passes().collect();
    written.sort_by_key(|pass| pipeline::name_of(pass) != name);
    let mut spellings: Vec<Pipeline> = Vec::new();
    for pass in written.into_iter().chain(named).map(|pass| pipeline.with_text(pass)) {
        if !pass.is_extensible() && !spellings.contains(&pass) {
            spellings.push(pass);
        }
    }
    for pipeline in spellings {
        if let Some(fault) = judge.seek(fault, &module, &pipeline)? {
            return Ok(Some(Failure { module, pipeline, fault }));
        }
    }
    Ok(None)
}

/// Finds nothing if the pass does not honour the limit, or fails before its first rewrite.
pub fn find_rewrite(judge: &mut Judge, failure: &Failure) -> Result<Option<Rewrite>> {
    if !failure.pipeline.loads_plugin || fails(judge, failure, Stop::AfterRewrite(0))? {
        return Ok(None);
    }
    let (mut good, mut bad) = (0, 1);
    while !fails(judge, failure, Stop::AfterRewrite(bad))? {
        if last_rewrite(judge, failure, bad)?.is_none() {
            return Ok(None);
        }
        (good, bad) = (bad, 2 * bad);
    }
    let number =
        first_failing(good, bad, |limit| fails(judge, failure, Stop::AfterRewrite(limit)))?;
    last_rewrite(judge, failure, number)
}

fn last_rewrite(judge: &Judge, failure: &Failure, number: u32) -> Result<Option<Rewrite>> {
    let log = log_of(judge, failure, Stop::AfterRewrite(number))?;
    Ok(Rewrite::last_in(&log, &judge.tools.table.flags))
}

fn fails(judge: &mut Judge, failure: &Failure, stop: Stop) -> Result<bool> {
    let shortened = failure.pipeline.stopping(stop);
    Ok(judge.seek(&failure.fault, &failure.module, &shortened)?.is_some())
}

fn log_of(judge: &Judge, failure: &Failure, stop: Stop) -> Result<String> {
    Ok(opt::optimise(judge.tools, &failure.module, &failure.pipeline.stopping(stop))?.log)
}
