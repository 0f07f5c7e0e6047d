//! Runs pipelines with `opt`, and reads from its ending what went wrong.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use signal_hook::consts::{SIGINT, SIGKILL, SIGTERM};

use super::process::{self, Ending, Finished};
use super::{MEGABYTE, OUR_PLUGIN, Toolchain};
use crate::cli::CommonOptions;
use crate::ir::Module;
use crate::judge::{Fault, Kind};
use crate::pipeline::{Pipeline, Stop};
use crate::table::Flags;

/// One run of a pipeline.
pub struct Attempt {
    /// A module that verifies, or what happened instead.
    pub result: Result<Module, Fault>,
    /// Standard error, with statistics and the lines that a [`Stop`] prints.
    pub log: String,
}

impl Toolchain {
    /// A pipeline that the user wants tested. It gets the plugin wherever that can matter.
    pub fn tested_pipeline(&self, text: &str, options: &CommonOptions) -> Result<Pipeline> {
        let is_extended = Pipeline::stock(text).is_extensible() && !options.no_plugin;
        if is_extended || options.plugin.is_some() {
            self.plugin_pipeline(text)
        } else {
            self.named_pipeline(text)
        }
    }

    /// A pipeline that gets the plugin only if it names one of the plugin's passes.
    pub fn named_pipeline(&self, text: &str) -> Result<Pipeline> {
        ensure!(!text.trim().is_empty(), "a pipeline cannot be empty");
        let stock = Pipeline::stock(text);
        match self.objection_to(&stock)? {
            None => Ok(stock),
            Some(objection) if self.plugin.is_none() => {
                bail!("cannot run '{text}' without a plugin ({objection}); {}", plugin_advice())
            }
            Some(_) => self.plugin_pipeline(text),
        }
    }

    pub fn plugin_pipeline(&self, text: &str) -> Result<Pipeline> {
        ensure!(!text.trim().is_empty(), "a pipeline cannot be empty");
        let pipeline = Pipeline::with_plugin(text);
        match self.objection_to(&pipeline)? {
            None => Ok(pipeline),
            Some(objection) => bail!("cannot run '{text}' with LLVM {}: {objection}", self.version),
        }
    }

    /// The built-in that the plugin's table holds against a pass.
    pub fn builtin_for(&self, pass: &Pipeline) -> Result<Option<Pipeline>> {
        let text = self.table.find(&pass.text).and_then(|row| row.builtin_for(&pass.text));
        let builtin = text.map(|text| self.named_pipeline(text)).transpose();
        builtin.with_context(|| format!("the built-in that the plugin names for {pass}"))
    }

    /// What the plugin's table says to run on a front end's output before a pass.
    pub fn preparation_for(&self, pass: &Pipeline) -> Result<Option<Pipeline>> {
        let text = self.table.find(&pass.text).and_then(|row| row.preparation.as_deref());
        let preparation = text.map(|text| self.named_pipeline(text)).transpose();
        preparation.with_context(|| format!("the preparation that the plugin names for {pass}"))
    }

    /// What is left of a pipeline when the plugin and its passes are taken away.
    pub fn without_plugin(&self, pipeline: &Pipeline) -> Result<Pipeline> {
        let mut plugin_passes = Vec::new();
        for pass in pipeline.passes() {
            if self.objection_to(&Pipeline::stock(pass))?.is_some() {
                plugin_passes.push(pass);
            }
        }
        // A pipeline's first pass decides its nesting, so not every idle pass fits everywhere.
        for idle in ["no-op-function", "verify"] {
            let stock = pipeline.without(&plugin_passes, idle);
            if self.objection_to(&stock)?.is_none() {
                return Ok(stock);
            }
        }
        Ok(pipeline.without(&plugin_passes, "no-op-loop"))
    }

    /// Whether it has function and loop passes only.
    pub fn stays_within_functions(&self, pipeline: &Pipeline) -> Result<bool> {
        let nested = pipeline.with_text(&format!("function({})", pipeline.text));
        Ok(self.objection_to(&nested)?.is_none())
    }

    /// Why opt refuses the pipeline, if it does.
    fn objection_to(&self, pipeline: &Pipeline) -> Result<Option<String>> {
        let finished = self.print_pipeline(pipeline)?;
        Ok((!finished.succeeded()).then(|| finished.complaint()))
    }

    /// The pipeline with `default<O2>` and its like spelled out.
    pub fn expand(&self, pipeline: &Pipeline) -> Result<Pipeline> {
        let printed = self.print_pipeline(pipeline)?.stdout;
        Ok(pipeline.with_text(String::from_utf8_lossy(&printed).trim()))
    }

    fn print_pipeline(&self, pipeline: &Pipeline) -> Result<Finished> {
        let flags = ["-print-pipeline-passes", "-disable-pipeline-verification", "-disable-output"];
        self.run(self.opt(pipeline)?.args(flags), "")
    }

    /// Runs the pipeline with every check on.
    pub fn optimise(&self, module: &Module, pipeline: &Pipeline) -> Result<Attempt> {
        self.optimise_with(module, pipeline, &[])
    }

    /// The same, with more flags for opt.
    pub fn optimise_with(
        &self,
        module: &Module,
        pipeline: &Pipeline,
        flags: &[&str],
    ) -> Result<Attempt> {
        let mut finished = self.run_checked(module, pipeline, flags)?;
        let mut fault = diagnose(&finished, &self.table.flags)?;
        // Invalid IR from one pass often shows as a crash of the next.
        let has_several = pipeline.is_extensible() || pipeline.passes().count() > 1;
        if has_several && fault.as_ref().is_some_and(|fault| fault.kind != Kind::Hang) {
            let strict = self.run_checked(module, pipeline, &["-verify-each"])?;
            if let Some(cause) =
                diagnose(&strict, &self.table.flags)?.filter(|cause| cause.kind == Kind::InvalidIr)
            {
                (finished, fault) = (strict, Some(cause));
            }
        }
        Ok(Attempt {
            result: fault.map_or_else(|| Ok(Module::from_printed(&finished.stdout)), Err),
            log: finished.stderr,
        })
    }

    fn run_checked(
        &self,
        module: &Module,
        pipeline: &Pipeline,
        flags: &[&str],
    ) -> Result<Finished> {
        let mut opt = self.opt(pipeline)?;
        let names = &self.table.flags;
        let mut plugin_flags = vec![names.flag("verify"), names.flag("stats")];
        match pipeline.stop {
            Stop::AtTheEnd => {}
            Stop::AfterPass(count) => _ = opt.arg(format!("-opt-bisect-limit={count}")),
            Stop::AfterRewrite(count) => {
                plugin_flags.push(format!("{}={count}", names.flag("rewrite-limit")))
            }
        }
        opt.env(&names.variable, plugin_flags.join(" ")).arg("-S").args(flags);
        let megabytes = (module.text().len() as f64 / MEGABYTE as f64).max(1.0);
        process::run(&mut opt, module.text(), self.limits(self.timeout.mul_f64(megabytes)))
    }

    /// The time of the passes and of the analyses that they ask for, with every check off.
    pub fn time(&self, module: &Module, pipeline: &Pipeline) -> Result<Duration> {
        let flags = ["-time-passes", "-disable-verify", "-disable-output"];
        let report = self.run(self.opt(pipeline)?.args(flags), module.text())?;
        ensure!(report.succeeded(), "cannot time {pipeline}: {}", report.complaint());
        // There is no such section if no pass ran, as in a module without functions.
        let Some((_, section)) = report.stderr.split_once("Pass execution timing report") else {
            return Ok(Duration::ZERO);
        };
        let total = section.split_once(" wall clock)").and_then(|(head, _)| head.rsplit_once('('));
        let (_, seconds) = total.context("opt's timing report has no total")?;
        Ok(Duration::try_from_secs_f64(seconds.parse()?)?)
    }

    pub fn opt(&self, pipeline: &Pipeline) -> Result<Command> {
        let mut opt = self.command("opt");
        if pipeline.loads_plugin {
            let plugin = self.plugin.as_ref();
            let plugin = plugin.with_context(|| format!("no plugin: {}", plugin_advice()))?;
            opt.arg("-load-pass-plugin").arg(plugin);
        }
        opt.arg(format!("-passes={}", pipeline.text));
        Ok(opt)
    }
}

fn plugin_advice() -> String {
    format!("`cargo build --release` puts {OUR_PLUGIN} beside passdiff, and --plugin names another")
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
        // The verifier's own words come before its verdict.
        Some(error) if error.starts_with("Broken ") => (Kind::InvalidIr, log[0].to_owned()),
        _ if complaint == finished.ending.to_string() => (Kind::Crash, format!("opt {complaint}")),
        _ => (Kind::Crash, complaint),
    };
    Ok(Some(Fault::new(kind, summary).with_evidence(log.join("\n"))))
}
