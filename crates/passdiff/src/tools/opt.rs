//! Runs pipelines with `opt`, and reads from its ending what went wrong.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGINT, SIGKILL, SIGTERM};

use super::process::{self, Ending, Finished, MEGABYTE};
use super::toolchain::Toolchain;
use crate::fault::{Fault, Kind};
use crate::ir::Module;
use crate::pipeline::{Checks, Pipeline, Stop};
use crate::table::Flags;

/// One run of a pipeline.
pub struct Attempt {
    /// A module that verifies, or what happened instead.
    pub result: Result<Module, Fault>,
    /// Standard error, with statistics and the lines that a [`Stop`] prints.
    pub log: String,
}

pub const VERIFY_INVALIDATION: &str = "-verify-analysis-invalidation";

/// Runs the pipeline with its checks.
pub fn optimise(tools: &Toolchain, module: &Module, pipeline: &Pipeline) -> Result<Attempt> {
    let flags: &[&str] = if pipeline.checks == Checks::On { &[VERIFY_INVALIDATION] } else { &[] };
    optimise_with(tools, module, pipeline, flags)
}

/// Runs the pipeline with no check but the verifier's, and does not look for a fault's cause.
pub fn run_once(tools: &Toolchain, module: &Module, pipeline: &Pipeline) -> Result<Attempt> {
    let finished = run_checked(tools, module, &pipeline.with_checks(Checks::Off), &[])?;
    let fault = diagnose(&finished, &tools.table.flags)?;
    Ok(Attempt::new(finished, fault))
}

/// Runs the pipeline with these flags for opt, and takes its preserved analyses on trust.
pub fn optimise_with(
    tools: &Toolchain,
    module: &Module,
    pipeline: &Pipeline,
    flags: &[&str],
) -> Result<Attempt> {
    let mut finished = run_checked(tools, module, pipeline, flags)?;
    let mut fault = diagnose(&finished, &tools.table.flags)?;
    // Invalid IR from one pass often shows as a crash of the next.
    let has_several = pipeline.is_extensible() || pipeline.passes().count() > 1;
    let may_have_a_cause = |fault: &Fault| matches!(fault.kind, Kind::Crash | Kind::InvalidIr);
    if has_several && fault.as_ref().is_some_and(may_have_a_cause) {
        let strict = run_checked(tools, module, pipeline, &["-verify-each"])?;
        if let Some(cause) =
            diagnose(&strict, &tools.table.flags)?.filter(|cause| cause.kind == Kind::InvalidIr)
        {
            (finished, fault) = (strict, Some(cause));
        }
    }
    Ok(Attempt::new(finished, fault))
}

impl Attempt {
    fn new(finished: Finished, fault: Option<Fault>) -> Self {
        Self {
            result: fault.map_or_else(|| Ok(Module::from_printed(&finished.stdout)), Err),
            log: finished.stderr,
        }
    }
}

fn run_checked(
    tools: &Toolchain,
    module: &Module,
    pipeline: &Pipeline,
    flags: &[&str],
) -> Result<Finished> {
    let mut opt = tools.opt(pipeline)?;
    let names = &tools.table.flags;
    let mut plugin_flags = vec![names.flag("stats")];
    if pipeline.checks == Checks::On {
        plugin_flags.push(names.flag("verify"));
    }
    match pipeline.stop {
        Stop::AtTheEnd => {}
        Stop::AfterPass(count) => _ = opt.arg(format!("-opt-bisect-limit={count}")),
        Stop::AfterRewrite(count) => {
            plugin_flags.push(format!("{}={count}", names.flag("rewrite-limit")))
        }
    }
    opt.env(&names.variable, plugin_flags.join(" ")).arg("-S").args(flags);
    let megabytes = (module.text().len() as f64 / MEGABYTE as f64).max(1.0);
    process::run(&mut opt, module.text(), tools.limits(tools.timeout.mul_f64(megabytes)))
}

/// The time of the passes and of the analyses that they ask for, with every check off.
pub fn time(tools: &Toolchain, module: &Module, pipeline: &Pipeline) -> Result<Duration> {
    let flags = ["-time-passes", "-disable-verify", "-disable-output"];
    let report = tools.run(tools.opt(pipeline)?.args(flags), module.text())?;
    ensure!(report.succeeded(), "cannot time {pipeline}: {}", report.complaint());
    // There is no such section if no pass ran, as in a module without functions.
    let Some((_, section)) = report.stderr.split_once("Pass execution timing report") else {
        return Ok(Duration::ZERO);
    };
    let total = section.split_once(" wall clock)").and_then(|(head, _)| head.rsplit_once('('));
    let (_, seconds) = total.context("opt's timing report has no total")?;
    Ok(Duration::try_from_secs_f64(seconds.parse()?)?)
}

/// Fails where the machine is to blame, not the pipeline.
fn diagnose(finished: &Finished, flags: &Flags) -> Result<Option<Fault>> {
    if finished.succeeded() {
        return Ok(None);
    }
    let complaint = finished.complaint();
    let mishaps = ["IO failure on output stream", "Could not load library"];
    ensure!(
        !matches!(finished.ending, Ending::Killed(SIGKILL | SIGTERM | SIGINT))
            && !mishaps.iter().any(|mishap| complaint.contains(mishap)),
        "opt was stopped from outside: {complaint}"
    );
    let is_chatter = |line: &&str| {
        line.starts_with("BISECT: ")
            || ["stats", "rewrite-limit"].iter().any(|flag| flags.message(flag, line).is_some())
    };
    let log: Vec<_> = finished.stderr.lines().filter(|line| !is_chatter(line)).collect();

    let (kind, summary) = match complaint.strip_prefix("LLVM ERROR: ") {
        _ if finished.ending == Ending::OutOfTime => (Kind::Hang, format!("opt {complaint}")),
        Some(error) if flags.message("verify", error).is_some() => {
            (Kind::InvalidIr, error.to_owned())
        }
        Some(error)
            if error.ends_with(" without invalidating analyses")
                || error.starts_with("CFG unexpectedly changed by ") =>
        {
            (Kind::StaleAnalysis, error.to_owned())
        }
        // The verifier's own words come before its verdict.
        Some(error) if error.starts_with("Broken ") => (Kind::InvalidIr, log[0].to_owned()),
        _ if complaint == finished.ending.to_string() => (Kind::Crash, format!("opt {complaint}")),
        _ => (Kind::Crash, complaint),
    };
    Ok(Some(Fault::new(kind, summary).with_evidence(log.join("\n"))))
}
