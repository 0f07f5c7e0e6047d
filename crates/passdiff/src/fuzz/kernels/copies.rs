//! Unions and partial copies: one stretch of bytes is written and read under several types, and
//! pieces of it are copied, moved and filled at any offset.
//!
//! Every member of the union covers all its bytes and has no padding, so no byte is ever
//! unspecified. Floats are written from integers, and read back only as bits. The one struct with
//! padding is used by its fields and as a whole, never by its bytes.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{block, control_flow, several};
use crate::fuzz::dice::Dice;

const OBJECTS: &[&str] = &["u", "v", "nest.inner"];
const PADDED_FIELDS: &[&str] = &["tag", "wide", "narrow", "low", "high"];

pub fn draw(dice: &mut Dice, name: &str) -> Kernel {
    let size = dice.pick(&[8, 16, 16, 32]);
    let (members, mut views) = members(dice, size);
    views = several(dice, 3..=8, |dice| dice.pick(&views));
    let statement = |dice: &mut Dice| {
        let [one, other] = [(); 2].map(|()| dice.pick(OBJECTS));
        let [view, second] = [(); 2].map(|()| dice.pick(&views));
        let value = dice.pick(&["a", "b", "c", "h", "h >> 9", "0x8182838485868788u"]);
        let any_length = dice.within(1..=size);
        let length = dice.pick(&[1, 2, 4, 8, any_length, any_length]);
        let [to, from] = [(); 2].map(|()| dice.within(0..=size - length));
        let (to, from) = (format!("(u8 *)&{one} + {to}"), format!("(u8 *)&{other} + {from}"));
        let field = dice.pick(PADDED_FIELDS);
        match dice.below(18) {
            0..=2 => format!("{one}.{view} = {value};"),
            3..=5 => format!("MIX({one}.{view});"),
            6 => format!("{one}.{view} = {other}.{second} + 1u;"),
            7 => format!("{one} = {other};"),
            8 | 9 if one != other => format!("__builtin_memcpy({to}, {from}, {length});"),
            8..=10 => format!("__builtin_memmove({to}, {from}, {length});"),
            11 => format!("__builtin_memset({to}, (u8)({value}), {length});"),
            12 => format!("{one}.floats[{}] = (u16)({value});", dice.below(size / 4)),
            13 => format!("__builtin_memcpy({to}, (u8 *)in + {}, {length});", dice.below(9)),
            14 => format!("__builtin_memcpy((u8 *)out + {}, {from}, {length});", dice.below(9)),
            15 => format!("padded.{field} = {value};\ncopy = padded;"),
            16 => format!("MIX(copy.{field});"),
            _ => dice.pick(&[
                format!("{one} = {name}_pass({other});"),
                format!("MIX({one}.bytes[a & {}]);", size - 1),
                format!("__builtin_memmove({to}, {from}, b % {});", length + 1),
                format!("MIX(digest({from}, {length}));"),
            ]),
        }
    };
    let mut body = vec![
        format!("union {name} u = {{{{1, 2, 3}}}}, v;"),
        "__builtin_memset(&v, (u8)a, sizeof v);".to_owned(),
        format!("struct {{ u32 before; union {name} inner; }} nest = {{b, u}};"),
        "struct { u8 tag; u64 wide; u16 narrow; u32 low : 3, high : 11; }".to_owned(),
        "    padded = {a, b, c, a, b}, copy = padded;".to_owned(),
    ];
    body.extend(control_flow(dice, 2, &statement));
    body.extend(several(dice, 2..=6, statement));
    for object in OBJECTS {
        body.extend(several(dice, 1..=3, |dice| format!("MIX({object}.{});", dice.pick(&views))));
    }
    body.push("MIX(nest.before);".to_owned());
    let pass =
        format!("static union {name} {name}_pass(union {name} w) {{ w.bytes[1]++; return w; }}");
    Kernel {
        declarations: format!("{};\n{pass}\n", block(&format!("union {name}"), &members)),
        ..kernel_of_three(dice, body, &[])
    }
}

/// The members of a union of `size` bytes, and the ways to name an unsigned integer in it.
fn members(dice: &mut Dice, size: usize) -> (Vec<String>, Vec<String>) {
    let mut members = vec![format!("u8 bytes[{size}];"), format!("float floats[{}];", size / 4)];
    let mut views = vec![format!("bytes[{}]", dice.below(size))];
    for width in [2, 4, 8] {
        let (bits, count) = (8 * width, size / width);
        members.push(format!("u{bits} of{bits}[{count}];"));
        views.extend(several(dice, 1..=2, |dice| format!("of{bits}[{}]", dice.below(count))));
    }
    if size >= 16 && dice.one_in(2) {
        members.push(format!("lanes vectors[{}];", size / 16));
        let lane =
            |dice: &mut Dice| format!("vectors[{}][{}]", dice.below(size / 16), dice.below(4));
        views.extend(several(dice, 2..=4, lane));
    }
    let (mut fields, mut offset) = (String::new(), 0);
    while offset < size {
        let width = dice.pick(&[1, 2, 4, 8]);
        if offset + width <= size {
            fields += &format!("u{} at{offset}; ", 8 * width);
            views.push(format!("fields.at{offset}"));
            offset += width;
        }
    }
    members.push(format!("struct __attribute__((packed)) {{ {fields}}} fields;"));
    // A union has the IR type of its most aligned member, and the first one among equals.
    let rest = members.len() - 1;
    members[1..].rotate_left(dice.below(rest));
    (members, views)
}
