//! Chooses the pipelines for one program: each pass alone in each of its modes, a random order of
//! them among built-ins, and a whole pipeline.

use anyhow::{Result, ensure};

use super::dice::Dice;
use super::options::Options;
use crate::pipeline::Pipeline;
use crate::table::Pass;
use crate::tools::{Toolchain, pipelines};

/// The forms, besides the front end's, in which a pass meets a program.
const PREPARATIONS: &[&str] = &[
    "sroa,simplifycfg",
    "function(simplifycfg),cgscc(inline)",
    "function(sroa,early-cse,simplifycfg),cgscc(inline),\
     function(sroa,instcombine<no-verify-fixpoint>,loop(loop-rotate))",
];
/// Function passes that leave shapes which no front end makes.
const STIRRERS: &[&str] = &[
    "break-crit-edges",
    "early-cse<memssa>",
    "instcombine<no-verify-fixpoint>",
    "jump-threading",
    "lcssa",
    "loop(loop-rotate)",
    "loop-mssa(licm)",
    "loop-unroll<O2>",
    "lower-switch",
    "mem2reg",
    "memcpyopt",
    "reassociate",
    "reg2mem",
    "simplifycfg",
    "sink",
];
const WHOLE_PIPELINES: &[&str] = &[
    "default<O1>",
    "default<O2>",
    "default<O2>",
    "default<O2>",
    "default<O3>",
    "default<Os>",
    "default<Oz>",
    "lto-pre-link<O2>,lto<O2>",
    "thinlto-pre-link<O2>,thinlto<O2>",
];

pub struct Planner {
    passes: Vec<Tested>,
    /// Without a plugin, whole pipelines would not run the passes under test.
    has_plugin: bool,
    stirrers: Vec<&'static str>,
}

struct Tested {
    pipeline: Pipeline,
    /// The pass as it is written in a module's pipeline.
    nested: String,
    preparation: Option<Pipeline>,
}

pub struct Step {
    pub preparation: Option<Pipeline>,
    pub pipeline: Pipeline,
    /// Whether the pipeline is one of the passes under test, and nothing else.
    pub is_alone: bool,
}

impl Planner {
    pub fn new(tools: &Toolchain, options: &Options) -> Result<Self> {
        ensure!(
            !(options.passes.is_empty() && options.common.no_plugin),
            "there is nothing to test without a plugin: name a pass with --pass"
        );
        let mut texts: Vec<&str> = Vec::new();
        if options.passes.is_empty() && tools.table.passes.is_empty() {
            texts.push("default<O2>");
        } else if options.passes.is_empty() {
            texts.extend(tools.table.passes.iter().flat_map(Pass::modes));
        }
        for text in &options.passes {
            match tools.table.find(text).filter(|pass| pass.name == *text) {
                Some(pass) => texts.extend(pass.modes()),
                None => texts.push(text),
            }
        }
        let mut passes = Vec::new();
        for text in texts {
            let pipeline = pipelines::tested(tools, text, &options.common)?;
            let nested = if pipelines::stays_within_functions(tools, &pipeline)? {
                format!("function({text})")
            } else {
                text.to_owned()
            };
            let preparation = pipelines::preparation_for(tools, &pipeline)?;
            passes.push(Tested { pipeline, nested, preparation });
        }
        let has_plugin = passes.iter().any(|pass| pass.pipeline.loads_plugin);
        let respell = |&stirrer| match stirrer {
            "lower-switch" if !tools.is_at_least(19) => "lowerswitch",
            _ => stirrer,
        };
        Ok(Self { passes, has_plugin, stirrers: STIRRERS.iter().map(respell).collect() })
    }

    pub fn passes(&self) -> impl Iterator<Item = &str> {
        self.passes.iter().map(|pass| pass.pipeline.text.as_str())
    }

    pub fn draw(&self, dice: &mut Dice) -> Vec<Step> {
        let any_form = Pipeline::stock(dice.pick(PREPARATIONS));
        let mut steps = Vec::new();
        for Tested { pipeline, preparation, .. } in &self.passes {
            let usual_form = preparation.as_ref().unwrap_or(&any_form);
            let form = dice.pick(&[None, Some(&any_form), Some(usual_form), Some(usual_form)]);
            steps.push(Step {
                preparation: form.cloned(),
                pipeline: pipeline.clone(),
                is_alone: true,
            });
        }
        let mut mixed = vec![Pipeline {
            loads_plugin: self.has_plugin,
            ..Pipeline::stock(&self.random_order(dice))
        }];
        if self.has_plugin {
            mixed.push(Pipeline::with_plugin(dice.pick(WHOLE_PIPELINES)));
        }
        steps.extend(mixed.into_iter().map(|pipeline| Step {
            preparation: None,
            pipeline,
            is_alone: false,
        }));
        steps
    }

    fn random_order(&self, dice: &mut Dice) -> String {
        let mut order = Vec::new();
        for _ in 0..dice.within(2..=5) {
            for _ in 0..dice.below(3) {
                order.push(if dice.one_in(8) {
                    "cgscc(inline)".to_owned()
                } else {
                    format!("function({})", dice.pick(&self.stirrers))
                });
            }
            order.push(self.passes[dice.below(self.passes.len())].nested.clone());
        }
        order.join(",")
    }
}
