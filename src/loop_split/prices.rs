//! What one trip costs, before and after a split.

use super::plan::{Part, Plan};
use super::survey::Survey;
use super::vectors;
use passes_kit::analysis::cost::{self, CostModel};
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Inst, Kind};

/// How many trips a vector loop is taken to make at once, and as many are left over after it.
/// So code that suits the vectoriser is priced at a quarter.
const LANES: f64 = 4.0;
/// The instructions that it takes to enter and leave a vector loop.
const VECTOR_OVERHEAD: f64 = 12.0;
/// The price, in a vector loop, of comparing wide lanes and narrowing the outcome.
const WIDE_TEST: usize = 8;

/// What one trip of a long part costs, in instructions.
pub struct Trip {
    pub before: f64,
    after: f64,
    /// What the part costs once, for being a vector loop.
    pub setup: f64,
}

impl Trip {
    pub fn of<'f>(
        costs: CostModel<'f>,
        body: &Body<'f>,
        plan: &Plan<'_, 'f>,
        part: &Part<'_, 'f>,
    ) -> Self {
        let lanes = |survey| if vectors::suit(costs, body, survey) { LANES } else { 1.0 };
        let (whole_lanes, lanes) = (lanes(&plan.whole), lanes(&part.survey));
        // The blocks that the part does without did not run in these trips before either.
        let [old, new] = [&*plan.whole, &part.survey]
            .map(|it| work(costs, body, &part.survey.folding.blocks, it));
        let tests = if whole_lanes > 1.0 { wide_tests(plan, part) } else { 0.0 };
        let setup = if lanes > 1.0 { VECTOR_OVERHEAD + LANES * new } else { 0.0 };
        // A check that never fails costs a scalar loop little.
        let drops_check = part.survey.exits.len() < plan.whole.exits.len();
        let before = if drops_check && lanes == 1.0 { new } else { (old + tests) / whole_lanes };
        Self { before, after: new / lanes, setup }
    }

    pub fn gain(&self) -> f64 {
        self.before - self.after
    }
}

/// What it costs a vector loop to compare counters of 64 bits, where the part does not.
fn wide_tests<'f>(plan: &Plan<'_, 'f>, part: &Part<'_, 'f>) -> f64 {
    let is_wide = |inst: Inst<'f>| {
        matches!(inst.kind(), Kind::IntCompare(_)) && inst.operand(0).ty().int_bits() == Some(64)
    };
    let gone = plan.whole.instructions().filter(|inst| !part.survey.needed.contains_key(inst));
    (WIDE_TEST * gone.filter(|&inst| is_wide(inst)).count()) as f64
}

/// What one trip through these blocks costs, if it runs what `survey` needs.
fn work<'f>(
    costs: CostModel<'f>,
    body: &Body<'f>,
    blocks: &[Block<'f>],
    survey: &Survey<'_, 'f>,
) -> f64 {
    let run = blocks.iter().flat_map(|block| block.instructions());
    let needed = run.filter(|inst| survey.needed.contains_key(inst));
    let cost = |inst: Inst<'f>| {
        price(costs, inst, survey) * cost::ASSUMED_TRIPS.pow(body.nesting(inst.block()) as u32)
    };
    needed.map(cost).sum::<usize>() as f64
}

/// A lap's remainder becomes a counter, and later passes widen a counter rather than cast it.
fn price<'f>(costs: CostModel<'f>, inst: Inst<'f>, survey: &Survey<'_, 'f>) -> usize {
    let is_free = matches!(inst.kind(), Kind::Cast(_, cast) if !cast.converts_float())
        || survey.laps.iter().any(|lap| lap.site == inst);
    if is_free { 0 } else { costs.cost(inst) }
}
