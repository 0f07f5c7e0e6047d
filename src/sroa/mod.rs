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
//! - `uses` follows the alloca's address, and lists each use as a *slice*: the bytes that it
//!   touches.
//! - `aggregates`, `scalable`, `choices` and `indexed` rewrite the uses that hide which bytes those
//!   are: loads and stores of whole structs or of scalable vectors, accesses through a select or phi
//!   of pointers, and variable indices into small arrays.
//! - `partitions` cuts the bytes wherever a slice begins or ends, unless that would cut through an
//!   access that must stay whole. Allocas that are copied to each other share their cuts.
//! - `storage` gives each partition a register type that meets its `demands`, or leaves it in
//!   memory.
//! - `rewrite` makes a new alloca, a *slot*, for each partition, and moves the accesses there.
//!
//! Poison stays in its bytes. An integer access is cut along with them, unless it is stored and read
//! whole. Only then, or where a float, pointer or vector holds narrower accesses together, are they
//! merged within one value, and frozen. Bytes that `pass_through` from one copy to another do not
//! become a number.
//!
//! An alloca whose address goes only to readers cannot be cut, but its loads can still take their
//! values from its stores (`forward`), or from the memory of which it is a copy (`original`). One
//! whose address escapes waits until the instruction that leaks it is erased, as happens when it
//! was stored to a local that is then promoted (`agenda`).
//!
//! Requires the dominator tree, if any variable spans blocks. Keeps the dominator trees, and the
//! whole graph unless a choice of pointers needs a branch, which `preserve-cfg`, `optsize` and
//! MemorySanitizer forbid.

mod agenda;
mod aggregates;
mod choices;
mod demands;
mod forward;
mod indexed;
mod indirect;
mod obstacle;
mod original;
mod partitions;
mod pass_through;
mod promote;
mod report;
mod rewrite;
mod scalable;
mod span;
mod specialise;
mod storage;
mod transfer;
mod uses;

use agenda::Agenda;
use choices::Branching;
use obstacle::{Obstacle, Reason};
use passes_kit::Log;
use passes_kit::ir::{Alloca, Function, Subject};
use passes_kit::{Mode, Parameters, Pass, Place};
use uses::Uses;

pub const PASS: Pass = Pass::function("my-sroa", run)
    .parameters(&[PRESERVE_CFG])
    .places(&[Place::InsteadOf("SROAPass")])
    .compare_with("sroa")
    .preparation("simplifycfg")
    .modes(&[Mode::new(PRESERVE_CFG).compare_with("sroa<preserve-cfg>")]);

const PRESERVE_CFG: &str = "preserve-cfg";

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    subject.edit(|f| {
        // A new branch freezes its condition, and repeats an access.
        let may_branch =
            !parameters.has(PRESERVE_CFG) && f.setting.may_hide_undefined() && f.setting.may_grow();
        let branching = if may_branch { Branching::Allowed } else { Branching::Forbidden };
        let mut agenda = Agenda::new(f);
        while let Some(allocas) = agenda.next_round(&f.code) {
            let rest = promote::scalars(f, allocas, log);
            let found = find_uses(f, rest, branching, &mut agenda, log);
            let (exclusive, shared): (_, Vec<_>) = found.into_iter().partition(Uses::is_exclusive);

            let plan = partitions::plan(exclusive);
            let storage = storage::choose(f, &plan);
            let slots = rewrite::split(f, &plan, &storage, &mut agenda, log);
            promote::slots(f, slots, &mut agenda, log);
            if f.setting.may_reshape_accesses() {
                original::read_through(f, &shared, log);
            }
            forward::loads(f, shared, &mut agenda, log);
        }
        agenda.report(f);
    });
}

/// The uses of each alloca that nothing holds back.
fn find_uses<'f>(
    f: &mut Function<'f>,
    allocas: Vec<Alloca<'f>>,
    branching: Branching,
    agenda: &mut Agenda<'f>,
    log: &Log,
) -> Vec<Uses<'f>> {
    let erased_before = f.code.erased().len();
    // Last first: a new branch moves the rest of its block, which is then short.
    let mut outcomes: Vec<_> =
        allocas.iter().rev().map(|&alloca| expose(f, alloca, branching, log)).collect();
    outcomes.reverse();
    // These come after all the new branches, each of which would outdate the loops that they weigh by.
    for (&alloca, outcome) in allocas.iter().zip(&outcomes) {
        if outcome.as_ref().is_ok_and(|uses| uses.unbounded().next().is_some())
            && let Ok(uses) = Uses::of(f, alloca)
        {
            indexed::unfold(f, &uses, log);
        }
    }
    // Allocas share users, so an edit for one may have outdated what was found for another.
    if f.code.erased().len() > erased_before {
        outcomes = allocas.iter().map(|&alloca| Uses::of(f, alloca)).collect();
    }
    let mut found = Vec::new();
    for (alloca, outcome) in allocas.into_iter().zip(outcomes) {
        match outcome.and_then(|uses| uses.with_known_writers(f.setting, log)) {
            Ok(uses) => found.push(uses),
            Err(obstacle) => agenda.hold(alloca, obstacle, log),
        }
    }
    found
}

/// An alloca's uses, after rewriting those that hide which bytes they touch.
fn expose<'f>(
    f: &mut Function<'f>,
    alloca: Alloca<'f>,
    branching: Branching,
    log: &Log,
) -> Result<Uses<'f>, Obstacle<'f>> {
    loop {
        let uses = match Uses::of(f, alloca) {
            Err(Obstacle { reason: Reason::Size, .. }) if scalable::fix(f, alloca, log) => continue,
            uses => uses?,
        };
        let changed = choices::fold_decided(f, &uses, log)
            || aggregates::expand(f, &uses, log)
            || choices::unfold(f, &uses, branching, log);
        if !changed {
            return Ok(uses);
        }
    }
}
