//! Threads state machines: where one trip of a loop decides the next state, it goes straight to that
//! state's code.
//!
//! ```text
//!   loop:  state = phi [A, entry], [B, a], [A, b]        loop.A:  c = *p++; goto a
//!          c = *p++                                      a:       ...; goto loop.B
//!          switch state: A -> a, B -> b           =>     loop.B:  c = *p++; goto b
//!   a, b:  ...; goto loop                                b:       ...; goto loop.A
//! ```
//!
//! 1. `machine` finds the values that carry a loop's state, and the branches that test them.
//! 2. `product` runs the loop on what is known of those values. Each block gets a *version* for each set of
//!    constants with which it can be entered, and that a test further on may want. Knowledge comes from a
//!    phi's constant entry, from the edge of a test, and from a `select` of constants, which becomes a
//!    branch.
//! 3. `profit` weighs the tests that go against the code that is copied.
//! 4. `edit` makes a copy for each further version, and leads each edge to the right one.
//!
//! It is right because a path through the versions is a path through the blocks, with the same instructions
//! in the same order. Only the branches whose outcome is known are left out.
//!
//! The result is often irreducible, so it runs after the other passes on loops. `force` sets the cost model
//! aside.
//!
//! Requires the loops. Keeps the dominator trees.

mod edit;
mod machine;
mod product;
mod profit;

use rustc_hash::FxHashSet;

use machine::Machine;
use passes_kit::analysis::Eagerness;
use passes_kit::ir::{Function, Subject};
use passes_kit::{Level, Log, Parameters, Pass, Place};
use product::Product;

pub const PASS: Pass = Pass::function("my-threading", run)
    .parameters(&[Eagerness::PARAMETER])
    .places(&[Place::VectorizerStart])
    .levels(&[Level::O2, Level::O3])
    .compare_with("dfa-jump-threading")
    .preparation("sroa,instcombine<no-verify-fixpoint>,simplifycfg");

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    let eagerness = Eagerness::forced_if(parameters.has(Eagerness::PARAMETER));
    subject.edit(|f| {
        // A block that two funclets could reach would belong to neither.
        if eagerness.may_copy(f) && f.setting.may_move_calls() {
            let plans = choose(f, eagerness, log);
            edit::apply(f, &plans);
        }
    });
}

/// The machines to thread. No two share a block, or an edge between them.
fn choose<'f>(
    f: &Function<'f>,
    eagerness: Eagerness,
    log: &Log,
) -> Vec<(Machine<'f>, Product<'f>)> {
    let (mut plans, mut taken) = (Vec::new(), FxHashSet::default());
    for machine in Machine::all(f) {
        if machine.body.blocks.iter().chain(&machine.entrances).any(|block| taken.contains(block)) {
            continue;
        }
        let test = machine.tests[0];
        let missed = |why: &str| {
            f.remarks
                .missed("NotThreaded", test, || format!("did not thread a state machine: {why}"))
        };
        let Some(product) = Product::of(f, &machine) else {
            missed("it has too many states");
            continue;
        };
        let estimate = profit::estimate(f, &machine, &product);
        log.trace(|| format!("the machine at {}: {estimate}", machine.body.header));
        if !estimate.decides_a_test() {
            continue;
        }
        if !eagerness.is_forced() && !estimate.pays() {
            missed(&estimate.to_string());
        } else if log.permit("machines threaded", || {
            format!("thread the machine at {}", machine.body.header)
        }) {
            f.remarks.applied("Threaded", test, || format!("threaded a state machine: {estimate}"));
            taken.extend(machine.body.blocks.iter().chain(&machine.entrances).copied());
            plans.push((machine, product));
        }
    }
    plans
}
