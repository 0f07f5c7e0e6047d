//! What a load finds in a constant that has been put into memory.
//!
//! LLVM's folder reads padding and `undef` as zero. That is right if its answer replaces the load, but as
//! one of a cell's values it would give a range that the real bytes need not keep to.

use passes_kit::ir::{Layout, Load, Value};

/// `None` unless the load gets just that.
pub fn of_constant<'m>(
    load: Load<'m>,
    whole: Value<'m>,
    start: u64,
    layout: Layout<'m>,
) -> Option<Value<'m>> {
    let folded = load.fold_part(whole, start)?;
    let (mut at, end) = (start, start.checked_add(layout.store_size(load.ty()))?);
    while at < end && !folded.is_undef_or_poison() {
        let (mut part, mut within) = (whole, at);
        while part.ty().is_aggregate() && part != folded {
            let index = layout.member_at(part.ty(), within)?;
            within -= layout.member_offset(part.ty(), index);
            part = part.constant_member(index.try_into().ok()?)?;
        }
        let size = layout.store_size(part.ty());
        let is_all_of_it = part == folded && at == start && within == 0;
        let is_plain = layout.bits(part.ty()) == 8 * size
            && !part.ty().is_aggregate()
            && part.is_well_defined();
        (is_all_of_it || is_plain && within < size).then_some(())?;
        at += size - within;
    }
    Some(folded)
}

/// The same, for the constant variable from which a copy is made.
pub fn behind_pointer<'m>(
    load: Load<'m>,
    pointer: Value<'m>,
    start: u64,
    layout: Layout<'m>,
) -> Option<Value<'m>> {
    let (base, offset) = pointer.as_offset(layout).unwrap_or((pointer, 0));
    let is_known = load.fold_from(pointer, start.try_into().ok()?).is_some();
    let whole = base.as_variable().filter(|_| is_known)?.initializer()?;
    of_constant(load, whole, start.checked_add_signed(offset)?, layout)
}
