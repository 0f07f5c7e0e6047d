//! Merges a register's phis with those that held the field before.
//!
//! Redundancy elimination has often carried a field round the loop already, and loaded it again after
//! each observer. Those phis would take a second register.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ssa::remove_needless;
use passes_ir::{Function, Kind, Phi};

/// The budget: how many pairs of phis one comparison may take to be equal.
const MOST_PAIRS: usize = 32;
/// The budget: with how many phis of its block a new one is compared.
const MOST_NEIGHBOURS: usize = 32;

pub fn merge<'f>(f: &mut Function<'f>, new: Vec<Phi<'f>>) {
    let mut seen = FxHashSet::default();
    let blocks = new.iter().filter(|phi| !phi.is_erased()).map(|phi| phi.block());
    let neighbours = blocks.filter(|&block| seen.insert(block)).flat_map(|block| block.phis());
    remove_needless(f, neighbours.collect());
    for phi in new {
        if phi.is_erased() {
            continue;
        }
        let mut others = phi.block().phis().take(MOST_NEIGHBOURS).filter(|&other| other != phi);
        if let Some(twin) = others.find(|&other| can_replace(phi, other)) {
            f.code.replace(phi, twin);
        }
    }
}

/// Whether `other` can stand for `one`. By induction, it can if its entries can, given that the
/// phis met on the way could.
fn can_replace<'f>(one: Phi<'f>, other: Phi<'f>) -> bool {
    let mut pairs = vec![(one, other)];
    for at in 0..MOST_PAIRS {
        let Some(&(one, other)) = pairs.get(at) else { return true };
        if one.ty() != other.ty() || !one.has_same_annotations(other.into()) {
            return false;
        }
        let entries: FxHashMap<_, _> = other.incoming().into_iter().collect();
        for (from, value) in one.incoming() {
            let theirs = entries[&from];
            match (value.kind(), theirs.kind()) {
                _ if value == theirs || value.is_poison() => {}
                (Kind::Phi(one), Kind::Phi(other)) if one.block() == other.block() => {
                    pairs.extend(Some((one, other)).filter(|pair| !pairs.contains(pair)));
                }
                _ => return false,
            }
        }
    }
    false
}
