//! Builds a plan's tests, and takes its checks out of the fast copy.

use super::plan::Plan;
use crate::versioning::prologue::{Prologue, RoomTests};
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::versioning::Versions;
use passes_kit::ir::{Function, MetadataKind, Value};

/// Adds to `versions`, if the plan is for a fast copy. Returns what is left to tidy.
pub fn apply<'f>(
    f: &mut Function<'f>,
    plan: &Plan<'_, 'f>,
    versions: Option<Versions<'f>>,
) -> Vec<Value<'f>> {
    let body = plan.nest.body;
    let versions = versions.unwrap_or_else(|| Versions::new(f, body));
    let mut tests = RoomTests::new(Prologue::new(f, &plan.nest, &plan.early_loads, versions));
    for removal in &plan.removals {
        for hoisted in &removal.predicates {
            tests.prologue.require_at_first(hoisted.part);
            tests.require_in_all_trips(hoisted, &removal.exits_before);
        }
    }
    let Prologue { f: function, versions, .. } = &mut tests.prologue;
    let mut leftovers = Vec::new();
    for removal in &plan.removals {
        let copy = |block| versions.fast.block(block);
        let check = Check::towards(copy(removal.check.block), copy(removal.check.pass))
            .expect("it is a copy");
        let parts = removal
            .predicates
            .iter()
            .map(|it| Literal { condition: versions.fast.value(it.part.condition), ..it.part });
        leftovers.push(check.condition());
        check.drop_parts(function, &parts.collect::<Vec<_>>());
    }
    let (limit, versions) = (tests.limit, tests.prologue.finish());
    if plan.fallback_aborts {
        let back = f.split_edge(body.latch, body.header);
        f.set_unreachable(back);
        f.code.drop_metadata(body.latch.terminator(), MetadataKind::Loop);
    }
    let phis = body.blocks.iter().flat_map(|&block| versions.fast.block(block).phis());
    leftovers.extend(phis.map(Value::from));
    if let Some(limit) = limit {
        versions.hand_over_after(f, limit);
    }
    leftovers
}
