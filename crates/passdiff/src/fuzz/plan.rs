//! Chooses the pipelines for one program: each pass alone in each of its modes, a ladder that takes
//! the program through each form, a random order among built-ins, and a whole pipeline. For a
//! program of two files, every other one of these gets them linked, as with LTO.

use anyhow::{Result, ensure};

use super::dice::Dice;
use super::generators::Generator;
use super::options::Options;
use crate::pipeline::{Checks, Pipeline};
use crate::table::Pass;
use crate::tools::{Toolchain, pipelines};

/// The forms, besides the front end's, in which a pass meets a program.
const PREPARATIONS: &[&str] = &[
    "sroa,simplifycfg",
    "function(simplifycfg),cgscc(inline)",
    "function(sroa,early-cse,simplifycfg),cgscc(inline),\
     function(sroa,instcombine<no-verify-fixpoint>,loop(loop-rotate))",
];
/// From the front end's form to SSA, to canonical form, and to inlined code with inferred attributes.
/// The last acts on the flags and attributes that a pass has added, so that a false one shows.
const RUNGS: &[&str] = &[
    "function(sroa)",
    "function(early-cse,simplifycfg,instcombine<no-verify-fixpoint>),cgscc(function-attrs)",
    "cgscc(inline),function(sroa,loop(loop-rotate))",
    "function(instcombine<no-verify-fixpoint>,gvn,dse,simplifycfg)",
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
    has_plugin: bool,
    /// If not, whole pipelines would test nothing but LLVM.
    extends_pipelines: bool,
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
    /// Whether the program's two files are linked between the preparation and the pipeline.
    pub is_linked: bool,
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
        Ok(Self {
            passes,
            has_plugin,
            extends_pipelines: has_plugin
                && pipelines::is_extended(tools, &WHOLE_PIPELINES.join(","))?,
            stirrers: STIRRERS.iter().map(respell).collect(),
        })
    }

    pub fn passes(&self) -> impl Iterator<Item = &str> {
        self.passes.iter().map(|pass| pass.pipeline.text.as_str())
    }

    pub fn draw(&self, dice: &mut Dice, generator: Generator) -> Vec<Step> {
        let any_form = Pipeline::stock(dice.pick(PREPARATIONS));
        let mut steps = Vec::new();
        for Tested { pipeline, preparation, .. } in &self.passes {
            let usual_form = preparation.as_ref().unwrap_or(&any_form);
            let form = dice.pick(&[None, Some(&any_form), Some(usual_form), Some(usual_form)]);
            steps.push(Step {
                preparation: form.cloned(),
                pipeline: pipeline.clone(),
                is_alone: true,
                is_linked: false,
            });
        }
        let mut longer = Vec::new();
        // What the built-ins make of a pass's result may lose a report, by the fault of neither.
        if generator != Generator::Sanitizers {
            for text in [self.ladder(dice), self.random_order(dice)] {
                longer.push(Pipeline { loads_plugin: self.has_plugin, ..Pipeline::stock(&text) });
            }
        }
        if self.extends_pipelines {
            longer.push(Pipeline::with_plugin(dice.pick(WHOLE_PIPELINES)));
        }
        steps.extend(longer.into_iter().map(|pipeline| Step {
            preparation: None,
            pipeline,
            is_alone: false,
            is_linked: false,
        }));
        if generator == Generator::Calls {
            self.link_every_other(dice, &mut steps);
        }
        for step in &mut steps {
            step.pipeline.checks = dice.pick(&[Checks::On, Checks::On, Checks::Off]);
        }
        steps
    }

    /// The whole pipeline, which is the last step, then becomes the two halves of LTO.
    fn link_every_other(&self, dice: &mut Dice, steps: &mut [Step]) {
        for step in steps.iter_mut().skip(dice.below(2)).step_by(2) {
            step.is_linked = true;
        }
        if let Some(whole) = steps.last_mut().filter(|it| it.is_linked && self.extends_pipelines) {
            let level = dice.pick(&["O2", "O2", "O3"]);
            whole.preparation = Some(Pipeline::with_plugin(&format!("lto-pre-link<{level}>")));
            whole.pipeline = Pipeline::with_plugin(&format!("lto<{level}>"));
        }
    }

    /// A pass under test on each rung.
    fn ladder(&self, dice: &mut Dice) -> String {
        let rungs = RUNGS.iter().map(|rung| format!("{},{rung}", self.any_pass(dice)));
        rungs.collect::<Vec<_>>().join(",")
    }

    fn any_pass(&self, dice: &mut Dice) -> &str {
        &self.passes[dice.below(self.passes.len())].nested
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
            order.push(self.any_pass(dice).to_owned());
        }
        order.join(",")
    }
}
