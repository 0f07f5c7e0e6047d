//! Scalable vectors as the bytes that they would be in memory.

use super::bytes;
use passes_ir::{Builder, Layout, Type, Value};

/// The size in bytes of a scalable vector for each unit of `vscale`. `None` for any other type, or
/// one that [`convert`] cannot read as another.
pub fn unit_size<'f>(layout: Layout<'f>, ty: Type<'f>) -> Option<u64> {
    let unit = ty.scalable_unit().filter(|&unit| bytes::is_coercible(layout, unit))?;
    Some(layout.store_size(unit))
}

/// Reads a scalable vector as another of the same size.
pub fn convert<'f>(b: &Builder<'_, 'f>, value: Value<'f>, ty: Type<'f>) -> Value<'f> {
    let as_numbers = |ty: Type<'f>| match ty.scalable_lanes() {
        Some((lane, lanes)) if lane.is_pointer() => {
            b.layout.int_of_size(b.layout.store_size(lane)).scalable_vector(lanes)
        }
        _ => ty,
    };
    let recast = |value: Value<'f>, to| match value.ty() == to {
        true => value,
        false => b.pointer_cast(value, to),
    };
    if value.ty() == ty {
        return value;
    }
    recast(b.bitcast(recast(value, as_numbers(value.ty())), as_numbers(ty)), ty)
}

/// A fixed vector that holds the first `size` bytes of a scalable one, which must have so many.
pub fn first_bytes<'f>(b: &Builder<'_, 'f>, value: Value<'f>, size: u64) -> Value<'f> {
    let ty = with_byte_lanes(b.layout, value.ty());
    let (lane, lanes) = ty.scalable_lanes().expect("it is a scalable vector");
    // Back ends cannot extract every shorter vector, so it is made of whole units.
    let units = size.div_ceil(b.layout.store_size(lane.vector(lanes)));
    let (head, start) = (lane.vector(units as u32 * lanes), b.layout.int(64).zero());
    b.call_intrinsic("llvm.vector.extract", head, &[convert(b, value, ty), start]).into()
}

/// The scalable vector that begins with a fixed one. Any further lanes are poison.
pub fn beginning_with<'f>(b: &Builder<'_, 'f>, head: Value<'f>, ty: Type<'f>) -> Value<'f> {
    b.call_intrinsic("llvm.vector.insert", ty, &[ty.poison(), head, b.layout.int(64).zero()]).into()
}

/// The type itself, unless it is a scalable vector whose lanes are packed bit to bit, as those of
/// `<vscale x 16 x i1>` are. For that, the scalable vector of `i8` with the same size.
pub fn with_byte_lanes<'f>(layout: Layout<'f>, ty: Type<'f>) -> Type<'f> {
    match ty.scalable_unit() {
        Some(unit) if !bytes::has_byte_lanes(layout, unit) => {
            layout.int_of_size(1).scalable_vector(layout.store_size(unit) as u32)
        }
        _ => ty,
    }
}
