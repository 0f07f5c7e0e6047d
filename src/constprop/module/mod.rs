//! Propagation of constants and ranges over a whole module.
//!
//! All the functions make one network, so the solver is as optimistic across calls as it is round loops: a
//! function is not called, and a variable keeps its first value, until the code shows otherwise.
//!
//! 1. `cells` finds the fields in memory whose every write is known.
//! 2. `ports` wires the functions together. A *port* is a phi whose entries lie in other functions: an
//!    argument, a result, or such a field.
//! 3. Once the solver has finished, `bits` and `relations` decide further tests, by what a range cannot
//!    say.
//! 4. `edit` rewrites each function as `my-constprop` would, and then what passes between them.
//! 5. `specialise` copies a function for the constants that only some of its callers pass.
//!
//! ```text
//!   f(3, n); f(3, 8)        with 0 <= n < 100
//!   static f(a, b)          a is 3, and b is 0..=99
//! ```
//!
//! `force` sets the cost model of specialisation aside, and `no-func-spec` leaves it out.
//!
//! Requires the dominator trees. Keeps the analyses of the functions that do not change.

mod bits;
mod cells;
mod edit;
mod ports;
mod relations;
mod specialise;

use super::solver;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::calls::Callers;
use passes_kit::ir::Module;
use passes_kit::{Log, Mode, Parameters, Pass, Place};

pub const PASS: Pass = Pass::module("my-ipconstprop", run)
    .parameters(&[Eagerness::PARAMETER, NO_SPECIALISE])
    .modes(&[Mode::new(Eagerness::PARAMETER)])
    .places(&[Place::InsteadOf("IPSCCPPass")])
    .compare_with("ipsccp")
    .preparation("function(sroa,early-cse,simplifycfg)");

const NO_SPECIALISE: &str = "no-func-spec";

fn run(module: &mut Module<'_>, parameters: &Parameters, log: &Log) {
    let callers = Callers::of(module);
    let cells = cells::find(module, &callers);
    let (network, ports) = ports::wire(module, &callers, &cells);
    let solution = solver::solve(network);

    let masks = bits::decide(&solution.network);
    let comparisons = relations::decide(module, &callers, &solution.network);
    log.count("masks decided by known bits", masks.len());
    log.count("comparisons decided by relations", comparisons.len());
    let solution = solution.sharpened([masks, comparisons].concat());
    log.trace(|| solution.to_string());

    edit::apply(module, &callers, &solution, &ports, log);
    if !parameters.has(NO_SPECIALISE) {
        specialise::run(module, Eagerness::forced_if(parameters.has(Eagerness::PARAMETER)), log);
    }
}
