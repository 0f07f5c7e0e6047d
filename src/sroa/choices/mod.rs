//! Pushes an access through a choice of pointers into the alternatives.
//!
//! ```text
//!   p = select c, a, b                x = load a
//!   v = load p               =>       y = load b
//!                                     v = select c, x, y
//! ```
//!
//! Both loads now run, so both must be safe. If one is not, or for a store, the select becomes a
//! branch. A load through a phi moves to the ends of the predecessors, provided that nothing is
//! written on the way. An index that is a choice of constants is a choice of pointers too.

mod emit;
mod plan;

use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::Uses;
use passes_kit::Log;
use passes_kit::analysis::{dead_code, phis};
use passes_kit::ir::{Function, Inst, Kind, Value};

/// The budget: how many more selects of values may be made than there were pointers, besides one
/// for each access. Past it, the accesses are not unfolded.
const MAX_REPEATED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branching {
    Allowed,
    Forbidden,
}

/// Replaces the choices that have only one outcome. Returns whether there were any.
pub fn fold_decided<'f>(f: &mut Function<'f>, uses: &Uses<'f>, log: &Log) -> bool {
    let mut changed = false;
    let mut seen = FxHashSet::default();
    for choice in uses.indirect_pointers().filter(|&choice| seen.insert(choice)) {
        if !choice.is_erased()
            && let Some(outcome) = only_outcome(choice)
            && log.permit("pointer choices folded", || format!("fold {choice}"))
        {
            f.code.replace(choice, outcome);
            changed = true;
        }
    }
    changed
}

fn only_outcome(choice: Inst<'_>) -> Option<Value<'_>> {
    match choice.kind() {
        Kind::Select(select) => match (select.condition().as_int(), select.arms()) {
            (Some(0), [_, if_false]) => Some(if_false),
            (Some(_), [if_true, _]) => Some(if_true),
            (None, [if_true, if_false]) => (if_true == if_false).then_some(if_true),
        },
        Kind::Phi(phi) => {
            // Most phis differ at once, and a wide one is looked at for each of its allocas.
            let operands = (0..phi.operand_count()).map(|index| phi.operand(index));
            phis::common(operands.filter(|&value| value != phi.into()))
        }
        _ => None,
    }
}

/// Returns whether it changed anything. It unfolds all the accesses behind a choice or none, since
/// one that stays keeps the bytes in memory anyway.
pub fn unfold<'f>(f: &mut Function<'f>, uses: &Uses<'f>, branching: Branching, log: &Log) -> bool {
    if uses.indirect.is_empty() || uses.onlooker.is_some() {
        return false;
    }
    let pointers: FxHashSet<_> = uses.indirect_pointers().collect();
    // Many entries of one phi lead to the same accesses, so each is planned once.
    let mut planned = FxHashMap::default();
    let mut accesses = Vec::new();
    for indirect in &uses.indirect {
        let has_plan = |&access| {
            planned
                .entry(access)
                .or_insert_with(|| plan::alternatives(f.layout, access, &pointers, branching))
                .is_some()
        };
        // A store is the likelier to fail, and the quicker.
        let stores = indirect.accesses.iter().filter(|access| access.is_store());
        if indirect.readers.is_empty() && stores.chain(&indirect.accesses).all(has_plan) {
            accesses.extend_from_slice(&indirect.accesses);
        } else if indirect.reach.is_none() {
            // The alloca will not be cut, so there is nothing to gain.
            return false;
        }
    }
    let mut plans: Vec<_> = accesses
        .into_iter()
        .filter_map(|access| Some((access, planned.remove(&access)??)))
        .collect();
    // Each load along a chain of choices would otherwise repeat all of the chain before it.
    let repeated: usize = plans.iter().map(|(_, plan)| plan.further_selects()).sum();
    if repeated > pointers.len() + if f.setting.may_grow() { MAX_REPEATED } else { 0 } {
        return false;
    }
    plans.retain(|(access, _)| {
        log.permit("pointer choices unfolded", || format!("unfold {}", **access))
    });

    // One access may give another its pointer or its condition, so none goes until all are built.
    // Loads come first, so that stores can be specialised by them.
    plans.sort_by_key(|(access, _)| access.is_store());
    let mut loaded = emit::Loaded::default();
    let values: Vec<_> = plans
        .iter()
        .map(|(access, alternatives)| emit::before(f, *access, alternatives, &mut loaded))
        .collect();
    for (&(access, _), value) in plans.iter().zip(values) {
        match value {
            Some(value) => f.code.replace(access, value),
            None => f.code.erase_described(access),
        }
    }
    if !plans.is_empty() {
        dead_code::erase_unused(f, uses.indirect_pointers().collect(), |inst| {
            pointers.contains(&inst)
        });
    }
    !plans.is_empty()
}
