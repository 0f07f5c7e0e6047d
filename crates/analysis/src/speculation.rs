//! Whether a load can run where the program might not have made it.
//!
//! It can if its address is declared to be dereferenceable, or if an access has just been made there
//! and nothing has freed the memory since. A pass that knows more of addresses than their identity
//! puts that together from [`covers`] and [`may_free`].

use std::iter;

use crate::memory::only_pretends_to_write;
use crate::places::Place;
use passes_ir::{Access, AttributeSite, Function, Inst, Intrinsic, Kind, Layout, Load, Value};

/// The budget: how many instructions may lie between an access and a load that it shows to be safe.
pub(crate) const MAX_DISTANCE: usize = 64;

/// Whether a load of this size and alignment, from `offset` bytes after `base`, is known not to
/// trap just before `point`. It is false for a volatile or atomic load.
pub fn is_safe_to_load<'f>(
    load: Load<'f>,
    base: Value<'f>,
    offset: u64,
    point: Inst<'f>,
    layout: Layout<'f>,
) -> bool {
    let earlier = iter::successors(point.previous(), |inst| inst.previous()).take(MAX_DISTANCE);
    let mut recent = earlier.take_while(|&inst| !may_free(inst)).filter_map(Inst::as_access);
    load.is_simple()
        && (load.is_speculatable() && load.is_dereferenceable(base, offset, point)
            || recent
                .any(|access| access.pointer() == base && covers(access, load, offset, layout)))
}

/// Whether the size and the alignment of an access show that `load` would be safe `offset` bytes
/// after its address. Their pointers are not looked at.
pub fn covers<'f>(access: Access<'f>, load: Load<'f>, offset: u64, layout: Layout<'f>) -> bool {
    let end = load.bytes_touched(layout).map(|size| size.saturating_add(offset));
    access.address().align.at(offset) >= load.address().align
        && end.is_some_and(|end| Some(end) <= access.bytes_touched(layout))
}

/// Whether an instruction is an access that would be undefined unless a place existed. One whose address
/// is reached by `inbounds` steps proves that for all the bytes from its base on, since they are in one
/// object.
pub fn proves_dereferenceable<'f>(inst: Inst<'f>, place: Place<'f>, layout: Layout<'f>) -> bool {
    let Some((access, mut proved)) = Place::of_simple_access(inst, layout) else { return false };
    let mut pointer = access.pointer();
    while let Kind::Gep(gep) = pointer.kind()
        && pointer != proved.base
        && gep.is_inbounds()
    {
        pointer = gep.base();
    }
    if pointer == proved.base {
        proved.start = proved.start.min(0);
    }
    proved.covers(place)
}

/// Whether a pointer that is declared to be dereferenceable stays so after a call that [may
/// free](may_free). LLVM takes that for granted, but clang declares it of every `this` and reference, and
/// C++ may delete those.
pub fn outlives_calls<'f>(f: &Function<'f>, pointer: Value<'f>) -> bool {
    let object = pointer.underlying_object();
    match (object.kind(), f.arguments().into_iter().zip(0..).find(|it| it.0 == object)) {
        (Kind::Alloca(local), _) => local.is_static(),
        (_, Some((_, number))) => ["noalias", "byval"]
            .into_iter()
            .any(|name| f.as_global().has_attribute(AttributeSite::Parameter(number), name)),
        _ => object.as_global().is_some(),
    }
}

/// Whether it may free memory, or let another thread do so. A local whose life has ended can still be
/// loaded from.
pub fn may_free(inst: Inst<'_>) -> bool {
    match inst.kind() {
        Kind::Load(load) => !load.is_simple(),
        Kind::Store(store) => !store.is_simple(),
        Kind::Call(call) => match call.intrinsic() {
            Intrinsic::MemCopy | Intrinsic::MemSet => call.is_volatile(),
            Intrinsic::Assume => false,
            _ => {
                inst.effects().writes && inst.as_marker().is_none() && !only_pretends_to_write(inst)
            }
        },
        _ => inst.effects().writes,
    }
}

/// Whether it computes an integer or an address that is the same whenever its operands are. That is
/// not so of a `freeze`, nor of floating point.
pub fn is_repeatable(inst: Inst<'_>) -> bool {
    match inst.kind() {
        Kind::Call(call) => call.binary_op().is_some() || call.checked_op().is_some(),
        Kind::Cast(_, cast) => !cast.converts_float(),
        Kind::Binary(_) | Kind::ExtractValue(_) | Kind::Gep(_) | Kind::IntCompare(_) => true,
        Kind::Select(_) => inst.ty().is_int() || inst.ty().is_pointer(),
        _ => false,
    }
}
