//! Values as the bytes that they would be in memory: converting, cutting and joining them.
//!
//! Each function gives what a store followed by a load would give, in either byte order. An
//! integer is poison as a whole, where memory is poison byte by byte, so [`insert`] freezes both
//! sides when it merges integers. Vectors keep their lanes apart by themselves.

use passes_ir::{BinaryOp, Builder, Layout, Shape, Sign, Type, Value};

/// Whether values of the type can be taken apart into bytes and made from them.
pub fn is_coercible<'f>(layout: Layout<'f>, ty: Type<'f>) -> bool {
    match ty.shape() {
        Shape::Int { .. } | Shape::Float => true,
        Shape::Pointer => layout.is_integral(ty) && fills_its_bytes(layout, ty),
        Shape::Vector { lane, .. } => is_coercible(layout, lane) && fills_its_bytes(layout, ty),
        _ => false,
    }
}

/// Whether a load and a store of the type carry every bit that they touch. `i1` does not.
pub fn fills_its_bytes<'f>(layout: Layout<'f>, ty: Type<'f>) -> bool {
    layout.bits(ty).is_multiple_of(8)
}

/// Whether it is a vector whose lanes begin at bytes. Narrower ones are packed bit to bit.
pub fn has_byte_lanes<'f>(layout: Layout<'f>, ty: Type<'f>) -> bool {
    ty.is_vector() && fills_its_bytes(layout, ty.scalar())
}

/// Reads a value's bytes as another [coercible](is_coercible) type of the same size.
pub fn convert<'f>(b: &Builder<'_, 'f>, value: Value<'f>, ty: Type<'f>) -> Value<'f> {
    if value.ty() == ty {
        return value;
    }
    // A pointer that stays one keeps its origin.
    if value.ty().scalar() == ty {
        return b.extract_lane(value, 0);
    }
    if value.ty() == ty.scalar() {
        return b.insert_lane(ty.poison(), 0, value);
    }
    let recast = |value: Value<'f>, to: Type<'f>| match (value.ty(), to) {
        (from, to) if from == to => value,
        (from, to) if from.is_int() && to.is_int() => b.resize(value, to, Sign::Unsigned),
        _ => b.pointer_cast(value, to),
    };
    let numbers = recast(value, as_numbers(b.layout, value.ty()));
    recast(b.bitcast(numbers, as_numbers(b.layout, ty)), ty)
}

/// The nearest type that `bitcast` takes: with integers for pointers, and with whole bytes.
fn as_numbers<'f>(layout: Layout<'f>, ty: Type<'f>) -> Type<'f> {
    match ty.shape() {
        Shape::Int { .. } | Shape::Pointer => layout.int_of_size(layout.store_size(ty)),
        Shape::Vector { lane, lanes } if lane.is_pointer() => {
            as_numbers(layout, lane).vector(lanes)
        }
        _ => ty,
    }
}

/// The type in which `size` bytes of `whole`, from `offset` on, are best held: `whole` itself, one
/// or several of its lanes, or else an integer.
pub fn part_type<'f>(layout: Layout<'f>, whole: Type<'f>, offset: u64, size: u64) -> Type<'f> {
    if size == layout.store_size(whole) {
        return whole;
    }
    match Lanes::of(layout, whole, offset, size) {
        Some(Lanes { count: 1, .. }) => whole.scalar(),
        Some(Lanes { count, .. }) => whole.scalar().vector(count),
        None => layout.int_of_size(size),
    }
}

/// Reads a `ty` from the bytes of `whole` at `offset`. Both types must be
/// [coercible](is_coercible), and the bytes must lie within `whole`, which is not checked.
pub fn extract<'f>(b: &Builder<'_, 'f>, whole: Value<'f>, offset: u64, ty: Type<'f>) -> Value<'f> {
    let layout = b.layout;
    let (size, whole_size) = (layout.store_size(ty), layout.store_size(whole.ty()));
    let part = match Lanes::of(layout, whole.ty(), offset, size) {
        _ if size == whole_size => whole,
        Some(Lanes { first, count: 1, .. }) => b.extract_lane(whole, first),
        Some(Lanes { first, count, .. }) => {
            b.shuffle([whole, whole.ty().poison()], (first..first + count).map(Some))
        }
        None => {
            let int = hold(b, whole, layout.int_of_size(whole_size));
            let low = shifted(
                b,
                BinaryOp::ShiftRight(Sign::Unsigned),
                int,
                shift(layout, whole_size, offset, size),
            );
            b.resize(low, layout.int_of_size(size), Sign::Unsigned)
        }
    };
    convert(b, part, ty)
}

/// `whole`, with `part` written over its bytes at `offset`. Both types must be
/// [coercible](is_coercible), and the bytes must lie within `whole`, which is not checked.
pub fn insert<'f>(
    b: &Builder<'_, 'f>,
    whole: Value<'f>,
    offset: u64,
    part: Value<'f>,
) -> Value<'f> {
    let (layout, ty) = (b.layout, whole.ty());
    let (size, whole_size) = (layout.store_size(part.ty()), layout.store_size(ty));
    let as_part = || hold(b, part, part_type(layout, ty, offset, size));
    match Lanes::of(layout, ty, offset, size) {
        _ if size == whole_size => as_part(),
        Some(Lanes { first, count: 1, .. }) => b.insert_lane(whole, first, as_part()),
        Some(Lanes { first, count, total }) => {
            let part = as_part();
            let in_part = |lane: u32| lane.checked_sub(first).filter(|&lane| lane < count);
            let widened = b.shuffle([part, part.ty().poison()], (0..total).map(in_part));
            let picks = (0..total).map(|lane| Some(in_part(lane).map_or(lane, |_| total + lane)));
            b.shuffle([whole, widened], picks)
        }
        None => {
            let int = layout.int_of_size(whole_size);
            let hole = place(b, layout.int_of_size(size).constant(-1), offset, int);
            let kept = b.and(
                convert(b, without_poison(b, whole), int),
                b.binary(BinaryOp::Xor, hole, int.constant(-1)),
            );
            convert(b, b.or(kept, place(b, without_poison(b, part), offset, int)), ty)
        }
    }
}

/// The integer whose bytes are these parts at these offsets, and zero elsewhere. As with a load,
/// it is poison if any part is.
pub fn join<'f>(b: &Builder<'_, 'f>, int: Type<'f>, parts: &[(u64, Value<'f>)]) -> Value<'f> {
    let placed = parts.iter().map(|&(offset, part)| place(b, part, offset, int));
    placed.reduce(|all, part| b.or(all, part)).unwrap_or(int.zero())
}

/// The value whose every byte is `byte`, as `memset` leaves it.
pub fn splat<'f>(b: &Builder<'_, 'f>, byte: Value<'f>, ty: Type<'f>) -> Value<'f> {
    if let Shape::Vector { lane, lanes } = ty.shape()
        && has_byte_lanes(b.layout, ty)
    {
        let first = b.insert_lane(ty.poison(), 0, splat(b, byte, lane));
        return b.shuffle([first, ty.poison()], (0..lanes).map(|_| Some(0)));
    }
    let size = b.layout.store_size(ty);
    let int = b.layout.int_of_size(size);
    if size == 1 {
        return convert(b, byte, ty);
    }
    // 0x0101…01, in as many doublings as it takes.
    let mut ones = int.constant(1);
    for bytes in (0..).map(|step| 1 << step).take_while(|&bytes| bytes < size) {
        ones = b.or(ones, shift_left(b, ones, 8 * bytes));
    }
    convert(b, b.mul(b.resize(byte, int, Sign::Unsigned), ones), ty)
}

/// As [`convert`], for a value that is only to be kept in `ty` and read back later. If lanes of a
/// vector would merge, it is frozen first, so that a poison lane does not spoil the others.
pub fn hold<'f>(b: &Builder<'_, 'f>, value: Value<'f>, ty: Type<'f>) -> Value<'f> {
    let lane_bits = |ty: Type<'f>| b.layout.bits(ty.scalar());
    let lanes_merge =
        value.ty().is_vector() && !lane_bits(value.ty()).is_multiple_of(lane_bits(ty));
    convert(b, if lanes_merge { without_poison(b, value) } else { value }, ty)
}

fn without_poison<'f>(b: &Builder<'_, 'f>, value: Value<'f>) -> Value<'f> {
    if value.is_never_poison() { value } else { b.freeze(value) }
}

/// Moves a part to its bits within a wider integer.
fn place<'f>(b: &Builder<'_, 'f>, part: Value<'f>, offset: u64, int: Type<'f>) -> Value<'f> {
    let (layout, size) = (b.layout, b.layout.store_size(part.ty()));
    let bits = b.resize(convert(b, part, layout.int_of_size(size)), int, Sign::Unsigned);
    shift_left(b, bits, shift(layout, layout.store_size(int), offset, size))
}

/// A `shl` by a constant number of bits. For zero it builds nothing, and returns `int`.
pub fn shift_left<'f>(b: &Builder<'_, 'f>, int: Value<'f>, bits: u64) -> Value<'f> {
    shifted(b, BinaryOp::ShiftLeft, int, bits)
}

fn shifted<'f>(b: &Builder<'_, 'f>, op: BinaryOp, int: Value<'f>, bits: u64) -> Value<'f> {
    if bits == 0 { int } else { b.binary(op, int, int.ty().constant(bits as i64)) }
}

/// How many bits of an integer are less significant than its bytes at `offset`.
fn shift(layout: Layout<'_>, whole_size: u64, offset: u64, size: u64) -> u64 {
    8 * if layout.is_big_endian() { whole_size - size - offset } else { offset }
}

/// A range of bytes that is exactly some lanes of a vector.
struct Lanes {
    first: u32,
    count: u32,
    total: u32,
}

impl Lanes {
    fn of<'f>(layout: Layout<'f>, whole: Type<'f>, offset: u64, size: u64) -> Option<Self> {
        let Shape::Vector { lane, lanes: total } = whole.shape() else { return None };
        let width = layout.store_size(lane);
        (has_byte_lanes(layout, whole)
            && offset.is_multiple_of(width)
            && size.is_multiple_of(width))
        .then(|| Self { first: (offset / width) as u32, count: (size / width) as u32, total })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use passes_ir::testing::edit;

    /// Runs `check` in both byte orders, with a way to make the integer that has certain bytes.
    fn in_both_orders(check: impl for<'f> Fn(&Builder<'_, 'f>, &dyn Fn(&[u8]) -> Value<'f>)) {
        for order in ["e", "E"] {
            edit(
                &format!("target datalayout = \"{order}\"\ndefine void @f() {{ ret void }}"),
                |f| {
                    let layout = f.layout;
                    let int = |bytes: &[u8]| {
                        let push = |high: i64, &low: &u8| high << 8 | i64::from(low);
                        let value = if order == "E" {
                            bytes.iter().fold(0, push)
                        } else {
                            bytes.iter().rfold(0, push)
                        };
                        layout.int_of_size(bytes.len() as u64).constant(value)
                    };
                    check(&f.code.before(f.flow.entry().terminator()), &int);
                },
            );
        }
    }

    #[test]
    fn every_range_is_cut_and_replaced_as_in_memory() {
        in_both_orders(|b, int| {
            let (old, new) =
                ([1, 2, 3, 0x84, 5, 6, 0xf7], [0x91, 0x92, 0x93, 0x14, 0x95, 0x96, 0x17]);
            for (start, end) in
                (0..7).flat_map(|start| (start + 1..=7).map(move |end| (start, end)))
            {
                let (part, offset) = (int(&new[start..end]), start as u64);
                assert_eq!(extract(b, int(&new), offset, part.ty()), part);
                let merged = [&old[..start], &new[start..end], &old[end..]].concat();
                assert_eq!(insert(b, int(&old), offset, part), int(&merged));
            }
        });
    }

    #[test]
    fn parts_join_and_bytes_repeat_as_in_memory() {
        in_both_orders(|b, int| {
            let parts = [(0, int(&[0x81])), (1, int(&[2, 0x83, 4])), (5, int(&[6]))];
            assert_eq!(join(b, b.layout.int_of_size(6), &parts), int(&[0x81, 2, 0x83, 4, 0, 6]));
            for size in 1..=8 {
                assert_eq!(
                    splat(b, int(&[0xa7]), b.layout.int_of_size(size)),
                    int(&vec![0xa7; size as usize])
                );
            }
        });
    }
}
