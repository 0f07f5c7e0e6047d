//! The pipeline under test, its other side, and an input made ready for both.

use std::time::Duration;

use anyhow::Result;

use crate::fault::Failure;
use crate::input::Input;
use crate::ir::Module;
use crate::judge::Judge;
use crate::options::{CommonOptions, SubjectOptions};
use crate::pipeline::Pipeline;
use crate::tools::{Toolchain, pipelines};

pub struct Subject {
    pub tools: Toolchain,
    pub pipeline: Pipeline,
    /// The time for alive-tv on one module, if it is to be asked at all.
    pub alive_time: Option<Duration>,
    chosen_preparation: Option<Pipeline>,
    /// For C and C++, unless one is chosen.
    usual_preparation: Option<Pipeline>,
    compile_flags: Vec<String>,
}

pub enum Readiness {
    /// The module on which the pipeline is to run.
    Ready(Module),
    PreparationFailed(Failure),
}

impl Subject {
    pub fn new(options: &SubjectOptions, common: &CommonOptions) -> Result<Self> {
        let mut tools = Toolchain::find(common)?;
        tools.link_flags = options.ldflags.clone().unwrap_or_default().0;
        let wants_alive = tools.alive_tv.is_some() && !options.alive_seconds.is_zero();
        if wants_alive {
            tools.require(&["llvm-extract"])?;
        }
        let preparation = options.prepare.as_deref().map(|text| pipelines::named(&tools, text));
        let pipeline = pipelines::tested(&tools, &options.pass, common)?;
        let usual = preparation.is_none().then(|| pipelines::preparation_for(&tools, &pipeline));
        Ok(Self {
            pipeline,
            alive_time: wants_alive.then_some(options.alive_seconds),
            chosen_preparation: preparation.transpose()?,
            usual_preparation: usual.transpose()?.flatten(),
            compile_flags: options.cflags.clone().unwrap_or_default().0,
            tools,
        })
    }

    pub fn load(&self, input: &Input, notes: &mut Vec<String>) -> Result<Module> {
        let loaded = input.load(&self.tools, &self.compile_flags)?;
        if loaded.had_optnone {
            notes.push("optnone was removed, or no pass would have run".to_owned());
        }
        Ok(loaded.module)
    }

    /// `origin` is the module's file, or for a linked program the one that has its `main`.
    pub fn prepare(&self, module: Module, origin: &Input, judge: &mut Judge) -> Result<Readiness> {
        let usual = self.usual_preparation.as_ref().filter(|_| origin.is_source());
        let prepared = match self.chosen_preparation.as_ref().or(usual) {
            Some(preparation) => judge.prepare(&module, preparation)?,
            None => Ok(module),
        };
        Ok(prepared.map_or_else(Readiness::PreparationFailed, Readiness::Ready))
    }
}

/// The other side, unless the user has `chosen` one. A pass without a built-in has none, and is
/// held against its source alone.
pub fn counterpart(
    tools: &Toolchain,
    pipeline: &Pipeline,
    chosen: Option<&str>,
) -> Result<Option<Pipeline>> {
    if let Some(chosen) = chosen {
        return pipelines::named(tools, chosen).map(Some);
    }
    if let Some(builtin) = pipelines::builtin_for(tools, pipeline)? {
        return Ok(Some(builtin));
    }
    let is_extended = pipeline.loads_plugin && pipeline.is_extensible();
    is_extended.then(|| pipelines::without_plugin(tools, pipeline)).transpose()
}
