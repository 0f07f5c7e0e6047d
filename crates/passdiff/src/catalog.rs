//! The one table of our plugin's passes. A new pass is a new row.

/// One of our passes.
pub struct Pass {
    /// The pass as it is by default, then each mode that its parameters force.
    pub modes: &'static [Mode],
    /// Built-in passes that bring front-end output to the form in which the pass meets it.
    pub preparation: &'static str,
}

/// A way to run a pass, and the built-in pipeline that does the same job.
pub struct Mode {
    pub pipeline: &'static str,
    pub builtin: &'static str,
}

pub const PASSES: &[Pass] = &[
    Pass {
        modes: &[mode("my-sroa", "sroa"), mode("my-sroa<preserve-cfg>", "sroa<preserve-cfg>")],
        preparation: "simplifycfg",
    },
    Pass { modes: &[mode("my-dce", "adce"), mode("my-dce<trivial>", "dce")], preparation: "sroa" },
    Pass {
        modes: &[mode("my-constprop", "sccp"), mode("my-constprop<fold-only>", "sccp")],
        preparation: "sroa",
    },
    Pass {
        modes: &[
            mode("my-newgvn-pre", "gvn"),
            mode("my-newgvn-pre<no-pre;no-load-pre>", "gvn<no-pre;no-load-pre>"),
        ],
        preparation: "sroa,simplifycfg,loop(loop-rotate)",
    },
    Pass {
        modes: &[
            mode("my-loop-split", "loop(loop-bound-split)"),
            mode("my-loop-split<force>", "loop(loop-bound-split)"),
            mode("my-loop-split<half>", "loop(loop-bound-split)"),
        ],
        preparation: "sroa,instcombine<no-verify-fixpoint>,simplifycfg",
    },
];

const fn mode(pipeline: &'static str, builtin: &'static str) -> Mode {
    Mode { pipeline, builtin }
}

impl Pass {
    pub fn name(&self) -> &'static str {
        self.modes[0].pipeline
    }

    /// The built-in that stands against the pass, written with these parameters.
    pub fn builtin_for(&self, pipeline: &str) -> &'static str {
        let exact = self.modes.iter().find(|mode| mode.pipeline == pipeline);
        exact.unwrap_or(&self.modes[0]).builtin
    }
}

/// The row for a pipeline that is just one of our passes, with or without parameters.
pub fn find(pipeline: &str) -> Option<&'static Pass> {
    let name = crate::pipeline::name_of(pipeline);
    let is_single = !pipeline.contains(',');
    PASSES.iter().find(|pass| is_single && pass.name() == name)
}
