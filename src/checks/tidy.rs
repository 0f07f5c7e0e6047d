//! Clears up after an edit.

use passes_kit::analysis::dead_code::erase_unused;
use passes_kit::analysis::ssa::remove_needless;
use passes_kit::ir::{Function, Inst, Kind, Value};

/// Erases the unreachable blocks. Of the `leftovers`, it erases those that are unused, and replaces the
/// phis that have only one value.
pub fn tidy<'f>(f: &mut Function<'f>, leftovers: impl IntoIterator<Item = Value<'f>>) {
    f.erase_unreachable_blocks();
    let leftovers: Vec<_> =
        leftovers.into_iter().filter(|it| !it.is_erased()).filter_map(Value::as_inst).collect();
    let as_phi = |inst: &Inst<'f>| if let Kind::Phi(phi) = inst.kind() { Some(phi) } else { None };
    remove_needless(f, leftovers.iter().filter_map(as_phi).collect());
    erase_unused(f, leftovers, |_| true);
}
