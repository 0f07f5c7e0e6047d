//! Whether a load can run for an alternative that may not be chosen.

use std::iter;

use passes_kit::ir::{Access, Inst, Layout, Load, Value};

/// The budget: how many instructions may lie between an access and a load that it vouches for.
const MAX_DISTANCE: usize = 64;

/// Whether a load like this one, from `base + offset`, could not trap just before `point`.
pub fn can_speculate<'f>(
    load: Load<'f>,
    base: Value<'f>,
    offset: u64,
    point: Inst<'f>,
    layout: Layout<'f>,
) -> bool {
    let (align, size) = (load.address().align, load.bytes_touched(layout));
    let covers = |access: Access<'f>| {
        access.pointer() == base
            && access.address().align.at(offset) >= align
            && size.is_some_and(|size| {
                Some(size.saturating_add(offset)) <= access.bytes_touched(layout)
            })
    };
    load.is_simple()
        && (load.is_speculatable() && load.is_dereferenceable(base, offset, point)
            || recent_accesses(point).any(covers))
}

/// Those after which nothing has freed memory, or let another thread do so.
fn recent_accesses(point: Inst<'_>) -> impl Iterator<Item = Access<'_>> {
    let is_harmless = |inst: &Inst<'_>| match inst.as_access() {
        Some(access) => access.is_simple(),
        None => !inst.effects().writes || inst.as_marker().is_some(),
    };
    iter::successors(point.previous(), |inst| inst.previous())
        .take(MAX_DISTANCE)
        .take_while(is_harmless)
        .filter_map(Inst::as_access)
}

/// A load just like this one, from `pointer`, since which nothing has been written. Whatever lets
/// another thread in counts as a write.
pub fn earlier_load<'f>(load: Load<'f>, pointer: Value<'f>, point: Inst<'f>) -> Option<Load<'f>> {
    iter::successors(point.previous(), |inst| inst.previous())
        .take(MAX_DISTANCE)
        .take_while(|inst| !inst.effects().writes)
        .filter_map(|inst| inst.as_access()?.as_load())
        .find(|other| other.pointer() == pointer && other.ty() == load.ty())
        .filter(|other| load.is_simple() && other.has_same_annotations(load.into()))
}
