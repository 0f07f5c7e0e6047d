//! Which pipelines the page shows, and in what form each meets the IR.

use anyhow::{Result, ensure};
use indexmap::IndexSet;

use super::options::Options;
use crate::ir::Module;
use crate::options::DEFAULT_PIPELINE;
use crate::pipeline::Pipeline;
use crate::subject::counterpart;
use crate::tools::{Toolchain, pipelines};

pub struct Plan {
    pub pass: Pipeline,
    pub against: Option<Pipeline>,
    chosen_preparation: Option<Pipeline>,
    /// For a front end's output, unless one is chosen.
    usual_preparation: Option<Pipeline>,
}

pub fn all(tools: &Toolchain, options: &Options) -> Result<Vec<Plan>> {
    let Options { passes, against, prepare, common, .. } = options;
    let listed = &tools.table.passes;
    ensure!(
        !options.each_pass || !listed.is_empty(),
        "--each-pass needs a plugin that lists its passes, as one made with the kit does"
    );
    let texts: IndexSet<_> = if !passes.is_empty() {
        passes.iter().map(String::as_str).collect()
    } else if listed.is_empty()
        || !options.each_pass && pipelines::is_extended(tools, DEFAULT_PIPELINE)?
    {
        [DEFAULT_PIPELINE].into()
    } else {
        listed.iter().map(|pass| pass.name.as_str()).collect()
    };
    let preparation = prepare.as_deref().map(|text| pipelines::named(tools, text)).transpose()?;
    let plan = |text| {
        let pass = pipelines::tested(tools, text, common)?;
        let against = counterpart(tools, &pass, against.as_deref())?;
        let usual_preparation =
            if prepare.is_none() { pipelines::preparation_for(tools, &pass)? } else { None };
        Ok(Plan { pass, against, chosen_preparation: preparation.clone(), usual_preparation })
    };
    texts.into_iter().map(plan).collect()
}

impl Plan {
    /// A front end's output keeps every variable in memory, where most passes find nothing to do.
    /// IR that a person wrote is already in the form that they want to see a pass work on.
    pub fn preparation(&self, module: &Module) -> Option<Pipeline> {
        let is_from_front_end = module.text().contains("\n!llvm.ident = ");
        let usual = self.usual_preparation.as_ref().filter(|_| is_from_front_end);
        self.chosen_preparation.as_ref().or(usual).cloned()
    }

    pub fn sides(&self) -> impl Iterator<Item = &Pipeline> {
        [&self.pass].into_iter().chain(&self.against)
    }
}
