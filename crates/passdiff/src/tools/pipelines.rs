//! Turns text into pipelines that opt accepts, with the plugin loaded where they need it.

use anyhow::{Context, Result, bail, ensure};

use super::plugin;
use super::process::Finished;
use super::toolchain::Toolchain;
use crate::options::CommonOptions;
use crate::pipeline::Pipeline;

/// A pipeline that the user wants tested. It gets the plugin wherever that can matter.
pub fn tested(tools: &Toolchain, text: &str, options: &CommonOptions) -> Result<Pipeline> {
    let is_extended = Pipeline::stock(text).is_extensible() && !options.no_plugin;
    if is_extended || options.plugin.is_some() {
        with_plugin(tools, text)
    } else {
        named(tools, text)
    }
}

/// A pipeline that gets the plugin only if it names one of the plugin's passes.
pub fn named(tools: &Toolchain, text: &str) -> Result<Pipeline> {
    ensure!(!text.trim().is_empty(), "a pipeline cannot be empty");
    let stock = Pipeline::stock(text);
    match objection_to(tools, &stock)? {
        None => Ok(stock),
        Some(objection) if tools.plugin.is_none() => {
            bail!("cannot run '{text}' without a plugin ({objection}); {}", plugin::advice())
        }
        Some(_) => with_plugin(tools, text),
    }
}

fn with_plugin(tools: &Toolchain, text: &str) -> Result<Pipeline> {
    ensure!(!text.trim().is_empty(), "a pipeline cannot be empty");
    let pipeline = Pipeline::with_plugin(text);
    match objection_to(tools, &pipeline)? {
        None => Ok(pipeline),
        Some(objection) => bail!("cannot run '{text}' with LLVM {}: {objection}", tools.version),
    }
}

/// The built-in that the plugin's table holds against a pass.
pub fn builtin_for(tools: &Toolchain, pass: &Pipeline) -> Result<Option<Pipeline>> {
    let text = tools.table.find(&pass.text).and_then(|row| row.builtin_for(&pass.text));
    let builtin = text.map(|text| named(tools, text)).transpose();
    builtin.with_context(|| format!("the built-in that the plugin names for {pass}"))
}

/// What the plugin's table says to run on a front end's output before a pass.
pub fn preparation_for(tools: &Toolchain, pass: &Pipeline) -> Result<Option<Pipeline>> {
    let text = tools.table.find(&pass.text).and_then(|row| row.preparation.as_deref());
    let preparation = text.map(|text| named(tools, text)).transpose();
    preparation.with_context(|| format!("the preparation that the plugin names for {pass}"))
}

/// What is left of a pipeline when the plugin and its passes are taken away.
pub fn without_plugin(tools: &Toolchain, pipeline: &Pipeline) -> Result<Pipeline> {
    let mut plugin_passes = Vec::new();
    for pass in pipeline.passes() {
        if objection_to(tools, &Pipeline::stock(pass))?.is_some() {
            plugin_passes.push(pass);
        }
    }
    // A pipeline's first pass decides its nesting, so not every idle pass fits everywhere.
    for idle in ["no-op-function", "verify"] {
        let stock = pipeline.without(&plugin_passes, idle);
        if objection_to(tools, &stock)?.is_none() {
            return Ok(stock);
        }
    }
    Ok(pipeline.without(&plugin_passes, "no-op-loop"))
}

/// Whether the plugin adds to these ready-made pipelines of LLVM's, or changes them.
pub fn is_extended(tools: &Toolchain, text: &str) -> Result<bool> {
    let stock = expand(tools, &Pipeline::stock(text))?;
    Ok(expand(tools, &Pipeline::with_plugin(text))?.text != stock.text)
}

/// Whether it has function and loop passes only.
pub fn stays_within_functions(tools: &Toolchain, pipeline: &Pipeline) -> Result<bool> {
    let nested = pipeline.with_text(&format!("function({})", pipeline.text));
    Ok(objection_to(tools, &nested)?.is_none())
}

pub fn is_accepted(tools: &Toolchain, pipeline: &Pipeline) -> Result<bool> {
    Ok(objection_to(tools, pipeline)?.is_none())
}

/// Why opt refuses the pipeline, if it does.
fn objection_to(tools: &Toolchain, pipeline: &Pipeline) -> Result<Option<String>> {
    let finished = print(tools, pipeline)?;
    Ok((!finished.succeeded()).then(|| finished.complaint()))
}

/// The pipeline with `default<O2>` and its like spelled out.
pub fn expand(tools: &Toolchain, pipeline: &Pipeline) -> Result<Pipeline> {
    let printed = print(tools, pipeline)?.stdout;
    Ok(pipeline.with_text(String::from_utf8_lossy(&printed).trim()))
}

fn print(tools: &Toolchain, pipeline: &Pipeline) -> Result<Finished> {
    let flags = ["-print-pipeline-passes", "-disable-pipeline-verification", "-disable-output"];
    tools.run(tools.opt(pipeline)?.args(flags), "")
}
