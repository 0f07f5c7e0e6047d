//! Which pipelines the page shows, and in what form each meets the IR.

use anyhow::Result;

use super::Options;
use crate::catalog;
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::subject::counterpart;
use crate::tools::Toolchain;

pub struct Plan {
    pub pass: Pipeline,
    pub against: Option<Pipeline>,
    chosen_preparation: Option<Pipeline>,
}

pub fn all(tools: &Toolchain, options: &Options) -> Result<Vec<Plan>> {
    let Options { passes, against, prepare, common, .. } = options;
    let is_foreign = common.no_plugin || (common.plugin.is_some() && !tools.plugin_is_ours());
    let texts = match passes.is_empty() {
        true if is_foreign => vec!["default<O2>"],
        true => catalog::PASSES.iter().map(catalog::Pass::name).collect(),
        false => passes.iter().map(String::as_str).collect(),
    };
    let preparation = prepare.as_deref().map(|text| tools.named_pipeline(text)).transpose()?;
    let plan = |text| {
        let pass = tools.tested_pipeline(text, common)?;
        let against = counterpart(tools, &pass, against.as_deref())?;
        Ok(Plan { pass, against, chosen_preparation: preparation.clone() })
    };
    texts.into_iter().map(plan).collect()
}

impl Plan {
    /// A front end's output keeps every variable in memory, where most passes find nothing to do.
    /// IR that a person wrote is already in the form that they want to see a pass work on.
    pub fn preparation(&self, module: &Module) -> Option<Pipeline> {
        let is_from_front_end = module.text().contains("\n!llvm.ident = ");
        let pass = catalog::find(&self.pass.text).filter(|_| is_from_front_end);
        self.chosen_preparation.clone().or(pass.map(|pass| Pipeline::stock(pass.preparation)))
    }

    pub fn sides(&self) -> impl Iterator<Item = &Pipeline> {
        [&self.pass].into_iter().chain(&self.against)
    }
}
