//! Removes new phis that turn out to merge only one value.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use passes_ir::{Function, Kind, Phi};

use crate::phis::only_value;

/// Replaces each of these phis that has [only one value](only_value) by that, until none is left
/// that has. Returns how many of them remain.
pub fn remove_needless<'f>(f: &mut Function<'f>, phis: Vec<Phi<'f>>) -> usize {
    // Phis were found from the loads upwards, so the last ones feed the first.
    let mut pending = phis.clone();
    let own = LazyCell::new(|| phis.iter().copied().collect::<FxHashSet<_>>());
    while let Some(phi) = pending.pop() {
        if !phi.is_erased()
            && let Some(value) = only_value(&f.flow, phi)
        {
            pending.extend(f.code.uses(phi).filter_map(|at| match at.user.kind() {
                Kind::Phi(user) if user != phi && own.contains(&user) => Some(user),
                _ => None,
            }));
            f.code.replace(phi, value);
        }
    }
    phis.iter().filter(|phi| !phi.is_erased()).count()
}
