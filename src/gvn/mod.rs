//! Global value numbering with partial redundancy elimination.
//!
//! Two values are *congruent* if they are the same formula of the same things. One that a congruent
//! value dominates is redundant. One that has congruent values on only some of the paths to it is
//! partly so: a copy on the other path makes it redundant too.
//!
//! ```text
//!      a = x * y     b = x * z                 a = x * y     b = x * z
//!              \     /                                 \     /
//!           w = phi(y, z)            ==>            c = phi(a, b)
//!           c = x * w
//! ```
//!
//! Nothing is edited until everything is decided:
//!
//! 1. `body` reads the function into arrays.
//! 2. `numbering` gives each instruction its value number, a *term* (`terms`). Round loops it is
//!    optimistic, and gives up for good each assumption that fails, so it ends. It draws on what
//!    `conditions` say, and on what loads find in `memory`. Its result is what is `known`: the
//!    `values`, the `facts`, and the accesses.
//! 3. `full` plans to replace each value by its *leader*, a congruent value that dominates it, and to
//!    remove dead code and *silent* stores, which write what is there already.
//! 4. `pre` takes each value that is left back through the joins above it. It phi-translates the
//!    operands, the address and the memory into each predecessor, and plans phis and copies. A
//!    loop-invariant value is the case in which the loop's own edge has it. This is no part of the
//!    fixed point, so it cannot keep that from ending.
//! 5. `gather` plans one wide load for each integer that is put together from narrow ones.
//! 6. `edit` carries the `plan` out. First each survivor loses the flags and metadata that the
//!    values it stands in for lacked (`weakening`).
//!
//! If PRE turns a value into a constant, all this is done once more, since branches may hang on it.
//!
//! | Word | Meaning |
//! |---|---|
//! | term | A value number, kept as the formula itself, without flags |
//! | born | Where the last operand of a term is defined: the highest place at which it could be computed |
//! | provider | A value that computes its term, and so makes it available wherever it dominates |
//! | form | A value after phi translation into a predecessor. It is not in the function. |
//! | state | A version of memory, as in MemorySSA: on entry, after a write, or where paths meet |
//! | proxy | What LLVM's simplifier may be shown of a value. `add nsw x, 1` can lead `add x, 1`, but is no proxy for it. |
//!
//! The numbering is Simpson's, over a reverse post-order, with its assumptions made explicit. The
//! translation is that of VanDrunen and Hosking's GVN-PRE, but on demand and without sets.
//!
//! Requires the dominator tree, the loops and alias analysis. It removes no edge: a branch that it
//! decides is left on a constant. So it keeps them all, and an earlier pass's MemorySSA too, except
//! where loads are gathered, or redone as frozen bytes.

mod body;
mod conditions;
mod edit;
mod facts;
mod full;
mod gather;
mod known;
mod memory;
mod numbering;
mod plan;
mod pre;
mod scoped;
mod tables;
mod terms;
mod twins;
mod values;
mod weakening;

use passes_kit::ir::{Function, Subject};
use passes_kit::{Log, Mode, Parameters, Pass, Place};

pub const PASS: Pass = Pass::function("my-newgvn-pre", run)
    .parameters(&[NO_PRE, NO_LOAD_PRE])
    .places(&[Place::InsteadOf("GVNPass"), Place::InsteadOf("NewGVNPass")])
    .compare_with("gvn")
    .preparation("sroa,simplifycfg,loop(loop-rotate)")
    .modes(&[Mode::new("no-pre;no-load-pre").compare_with("gvn<no-pre;no-load-pre>")]);

const NO_PRE: &str = "no-pre";
const NO_LOAD_PRE: &str = "no-load-pre";

/// The budget: how many times the function is numbered. It is numbered again only if PRE has found a
/// constant.
const MAX_ROUNDS: usize = 2;

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    let copies =
        pre::Copies { of_scalars: !parameters.has(NO_PRE), of_loads: !parameters.has(NO_LOAD_PRE) };
    for _ in 0..MAX_ROUNDS {
        if !subject.edit(|f| round(f, copies, log)) {
            break;
        }
    }
}

/// Returns whether another round may find more.
fn round(f: &mut Function<'_>, copies: pre::Copies, log: &Log) -> bool {
    let may_reshape_accesses = f.setting.may_reshape_accesses();
    let copies = pre::Copies { of_loads: copies.of_loads && may_reshape_accesses, ..copies };
    let (plan, (body, live_edges)) = {
        let mut known = numbering::run(f, body::read(f), log);
        let live = known.values.live_instructions();
        let plan = full::plan(&mut known, &live);
        let mut plan = pre::extend(plan, &mut known, &live, copies, log);
        if may_reshape_accesses {
            let gathered = gather::plan(&mut known.values, known.memory.accesses(), &live, &plan);
            plan.replacements.extend(gathered);
        }
        (plan, known.values.into_body())
    };
    edit::apply(f, &body, &live_edges, &plan, log) && plan.reveals_constants
}
