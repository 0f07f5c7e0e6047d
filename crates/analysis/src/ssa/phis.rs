//! Removes new phis that turn out to merge only one value.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use passes_ir::{Flow, Function, Kind, Phi, Value};

/// Returns how many of `phis` remain.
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

/// `phi(x, x)` is `x`. `phi(undef, x)` is `x` only if `x` is there on the other edge too, and is
/// not poison, which is worse than `undef`.
fn only_value<'f>(flow: &Flow<'f>, phi: Phi<'f>) -> Option<Value<'f>> {
    let (mut only, mut has_undef, mut has_poison) = (None, false, false);
    for value in phi.operands().filter(|&value| value != phi.into()) {
        match only {
            _ if value.is_poison() => has_poison = true,
            _ if value.is_undef_or_poison() => has_undef = true,
            Some(other) if other != value => return None,
            _ => only = Some(value),
        }
    }
    let Some(value) = only else { return Some(phi.ty().undef()) };
    // An `invoke` has its value on only one of its edges.
    let is_available = || {
        value.as_inst().is_none_or(|inst| {
            inst.block() != phi.block() && !inst.is_terminator() && flow.dominates(inst, phi.into())
        })
    };
    let is_sound =
        !(has_undef || has_poison) || is_available() && (!has_undef || value.is_never_poison());
    is_sound.then_some(value)
}
