//! Scalar replacement of aggregates: moves local memory into SSA values.
//!
//! An alloca that is only ever loaded and stored whole, as one type, is *promoted* (`promote`).
//! Any other is first cut into allocas that can be:
//!
//! ```text
//!   bytes        0       4       8               16
//!   slices       |--- store i64 -|
//!                |- i32 -|- f32 -|
//!                |------------- memcpy ----------|
//!   partitions   |  i32  | float |  (memory)     |
//! ```
//!
//! - `slices` follows the alloca's address, and lists each use with the bytes that it touches.
//! - `aggregates` and `choices` rewrite the uses that hide which bytes those are: loads and stores
//!   of whole structs, and accesses through a select or phi of pointers.
//! - `partitions` cuts the bytes wherever a slice begins or ends, unless that would cut through an
//!   access that must stay whole. Allocas that are copied to each other share their cuts.
//! - `storage` gives each partition the type of a register, or leaves it in memory.
//! - `rewrite` makes a new alloca, a `slot`, for each partition, and moves the accesses there.
//!
//! An integer access is cut along with the bytes, so each piece of it is poison exactly when its
//! bytes would be. Only where a float, pointer or vector holds narrower accesses together are they
//! merged within one value.
//!
//! An alloca whose address goes only to readers cannot be cut, but its loads can still take their
//! values from its stores (`forward`). One whose address escapes waits until the instruction that
//! leaks it is erased, as happens when it was stored to a local that is then promoted (`agenda`).
//!
//! Requires the dominator tree, if any variable spans blocks. Keeps the dominator trees, and the
//! whole graph unless a choice of pointers needs a branch, which `preserve-cfg` forbids.

mod agenda;
mod aggregates;
mod choices;
mod forward;
mod indirect;
mod partitions;
mod promote;
mod report;
mod rewrite;
mod slices;
mod slot;
mod span;
mod storage;
mod transfer;

use super::{Parameters, Pass};
use crate::llvm::{Alloca, Function, Subject};
use crate::support::Log;
use agenda::Agenda;
use choices::Branching;
use slices::{Obstacle, Slices};

pub const PASS: Pass =
    Pass { name: "my-sroa", parameters: &[PRESERVE_CFG], replaces: &["SROAPass"], run };

const PRESERVE_CFG: &str = "preserve-cfg";

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log<'_>) {
    let branching =
        if parameters.has(PRESERVE_CFG) { Branching::Forbidden } else { Branching::Allowed };
    subject.edit(|f| {
        let mut agenda = Agenda::new(f);
        while let Some(allocas) = agenda.next_round(&f.code) {
            let rest = promote::scalars(f, allocas, log);
            let sliced = slice_all(f, rest, branching, &mut agenda, log);
            let (exclusive, shared): (Vec<_>, Vec<_>) =
                sliced.into_iter().partition(Slices::is_exclusive);

            let mut plan = partitions::plan(exclusive);
            storage::choose(f.layout, &mut plan);
            let slots = rewrite::split(f, plan, &mut agenda, log);
            agenda.revisit(promote::slots(f, slots, log));
            forward::loads(f, shared, &mut agenda, log);
        }
        agenda.report(f);
    });
}

/// The slices of each alloca that has any, after rewriting the uses that hide them.
fn slice_all<'f>(
    f: &mut Function<'f>,
    allocas: Vec<Alloca<'f>>,
    branching: Branching,
    agenda: &mut Agenda<'f>,
    log: &Log<'_>,
) -> Vec<Slices<'f>> {
    let erased_before = f.code.erased().len();
    let mut expose = |alloca| loop {
        let slices = Slices::of(f, alloca)?;
        let changed = choices::fold_decided(f, &slices, log)
            || aggregates::expand(f, &slices, log)
            || choices::unfold(f, &slices, branching, log);
        if !changed {
            return Ok::<_, Obstacle<'f>>(slices);
        }
    };
    let mut outcomes: Vec<_> = allocas.iter().map(|&alloca| expose(alloca)).collect();
    // Allocas share uses, so an edit for one may have outdated the slices of another.
    if f.code.erased().len() > erased_before {
        outcomes = allocas.iter().map(|&alloca| Slices::of(f, alloca)).collect();
    }
    let settle = |(alloca, outcome): (_, Result<Slices<'f>, _>)| {
        outcome
            .and_then(Slices::with_known_writers)
            .map_err(|obstacle| agenda.hold(alloca, obstacle, log))
            .ok()
    };
    allocas.into_iter().zip(outcomes).filter_map(settle).collect()
}
