//! Which functions are *followed*: their IR is recorded after every pass, and not only at a pipeline's end.

use std::collections::{BTreeSet, HashSet};

use super::functions::Function;
use super::measured::Measured;
use super::options::Options;
use super::plan::Plan;
use crate::ir::Module;
use crate::pipeline::Pipeline;

/// The most instructions of a module whose functions are all followed through a ready-made pipeline, which
/// prints each instruction some fifty times.
const MOST_INSTRUCTIONS: usize = 40_000;

pub struct Following {
    /// Their symbols. A function that a pass makes is always followed.
    pub exceptions: BTreeSet<String>,
    /// Whether it is the module's size that leaves them out, and not the user.
    pub is_by_budget: bool,
}

impl Following {
    pub fn choose(
        module: &Module,
        shown: &[Function],
        plans: &[Plan],
        options: &Options,
        measured: &Measured,
    ) -> Self {
        let is_by_budget = options.functions.is_empty()
            && plans.iter().flat_map(Plan::sides).any(Pipeline::is_extensible)
            && module.text().matches("\n  ").count() > MOST_INSTRUCTIONS;
        let followed: HashSet<_> = match is_by_budget {
            true => measured.most_changed(shown).into_iter().collect(),
            false => shown.iter().map(|it| it.symbol.as_str()).collect(),
        };
        let exceptions = module.functions().map(|it| it.symbol).filter(|it| !followed.contains(it));
        Self { exceptions: exceptions.map(String::from).collect(), is_by_budget }
    }

    pub fn includes(&self, symbol: &str) -> bool {
        !self.exceptions.contains(symbol)
    }
}
