//! Where `vscale` is known, turns the loads and stores of scalable vectors into fixed ones.
//!
//! That is how a vector of a set length, as under `arm_sve_vector_bits`, is passed to a function.

use passes_kit::Log;
use passes_kit::analysis::pointers::PointerUse;
use passes_kit::analysis::scalable;
use passes_kit::ir::MetadataKind;
use passes_kit::ir::{Access, Alloca, Function, Inst};

/// The budget: an access of more bytes stays.
const MAX_SIZE: u64 = 1 << 13;

/// Returns whether it changed anything.
pub fn fix<'f>(f: &mut Function<'f>, alloca: Alloca<'f>, log: &Log) -> bool {
    if f.setting.vscale().is_none() || alloca.size().is_none() {
        return false;
    }
    let (mut pointers, mut accesses) = (vec![Inst::from(alloca)], Vec::new());
    while let Some(pointer) = pointers.pop() {
        for at in f.code.uses(pointer) {
            match PointerUse::of(at) {
                PointerUse::Offset(_) => pointers.push(at.user),
                PointerUse::Access(access) => accesses.push(access),
                _ => {}
            }
        }
    }
    accesses.into_iter().filter(|&access| fix_length(f, access, log)).count() > 0
}

/// Returns whether it replaced the access.
fn fix_length<'f>(f: &mut Function<'f>, access: Access<'f>, log: &Log) -> bool {
    let (layout, ty) = (f.layout, access.value_type());
    let size = f.setting.vscale().zip(scalable::unit_size(layout, ty));
    let Some(size @ ..=MAX_SIZE) = size.map(|(vscale, unit)| u64::from(vscale) * unit) else {
        return false;
    };
    let held = scalable::with_byte_lanes(layout, ty);
    // One lane of a predicate that is poison would spoil the others in its byte.
    let is_exact = held == ty || !access.is_store() || f.setting.may_hide_undefined();
    let describe = || format!("fix the length of {}", *access);
    if !(access.is_simple() && is_exact && log.permit("scalable accesses fixed", describe)) {
        return false;
    }
    let b = f.code.before(access);
    if let Some(store) = access.as_store() {
        let value = if held == ty { store.value() } else { b.freeze(store.value()) };
        let fixed = b.store(scalable::first_bytes(&b, value, size), access.address());
        f.code.copy_metadata(fixed, store, MetadataKind::AccessGroups);
        f.code.describe_partial_write(store.into(), fixed.into(), 0, size);
        f.code.erase_described(store);
    } else {
        let (lane, _) = held.scalable_lanes().expect("it is a scalable vector");
        let fixed = b.load(lane.vector((size / layout.store_size(lane)) as u32), access.address());
        let value = scalable::convert(&b, scalable::beginning_with(&b, fixed.into(), held), ty);
        f.code.copy_metadata(fixed, access, MetadataKind::AccessGroups);
        f.code.replace(access, value);
    }
    true
}
