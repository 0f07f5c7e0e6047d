//! Edits a function by what is known of it. The solution may be its module's, whose handles are imported.

mod branches;
pub mod constants;
mod refine;
mod result;

use super::network::Part;
use super::solver::{Solution, THRESHOLD_STEPS};
use passes_kit::Log;
use passes_kit::ir::Function;

/// The [choices](constants::choices) must have been made.
pub fn apply<'s>(f: &mut Function<'_>, solution: &Solution<'s>, part: &Part<'s>, log: &Log) {
    let network = &solution.network;
    if f.remarks.are_wanted() {
        let exhausted =
            solution.exhausted.iter().filter(|phi| part.nodes.contains(&(phi.as_u32() as usize)));
        for phi in exhausted.filter_map(|&phi| network.nodes[phi].inst).filter(|it| !it.is_erased())
        {
            f.remarks.missed("Budget", f.import(phi), || {
                format!("a range was still growing after {THRESHOLD_STEPS} steps")
            });
        }
    }
    branches::prune(f, network, part, log);
    constants::substitute(f, network, part, log);
    refine::instructions(f, network, part, log);
    result::describe(f, network, part, log);
}
