//! Loads, stores, atomics and memory intrinsics of several widths, on places that may overlap.
//!
//! Every pointer has two elements before it and twelve after it. The last of each array stays zero,
//! and so ends any string. The `loose` types may alias anything, and need no alignment.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{argument, sandwich, several};
use crate::fuzz::dice::Dice;

const POINTERS: &[&str] = &["p", "p", "p", "q", "q", "q", "r", "(out + 8)", "(local + 2)"];

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let mut body = vec![
        "u32 local[16] = {1, 2, a, b, c, 3, 4, 5, 6}, spare[8] = {~c, b, a, ~a, 9}, kept = 1;"
            .into(),
        "u32 *r = c & 1 ? local + 2 + (c >> 1 & 1) : q;\nout[63] = 0;".to_owned(),
    ];
    for _ in 0..dice.within(24..=32) {
        body.push(if dice.one_in(8) { on_pointers(dice) } else { accesses(dice) });
        // Before later stores cover it up.
        body.push("MIX(inspect(local, spare, kept));".to_owned());
    }
    let mut kernel = kernel_of_three(dice, body, &[]);
    kernel.parameters += ", u32 *p, u32 *q, u32 *maybe";
    let call = |(p, q, maybe)| {
        let pointers = [format!("out + {p}"), format!("out + {q}"), str::to_owned(maybe)];
        [several(dice, 3..=3, argument), pointers.to_vec()].concat()
    };
    let pointers = [(8, 8, "0"), (8, 8, "in"), (8, 9, "0"), (9, 8, "out + 8"), (8, 10, "0")];
    kernel.calls = pointers.map(call).to_vec();
    kernel
}

/// Two accesses at one address, mostly of one width, around something else.
fn accesses(dice: &mut Dice) -> String {
    let start = address(dice);
    let usual = view(dice, &start);
    let outer = |dice: &mut Dice| match dice.below(12) {
        0 => bulk(dice, &start),
        1 | 2 => {
            let place = view(dice, &start);
            access(dice, &place)
        }
        _ => access(dice, &usual),
    };
    let inner = |dice: &mut Dice| {
        let (other, cell) = (address(dice), dice.pick(POINTERS));
        match dice.below(14) {
            0 => String::new(),
            1..=3 => bulk(dice, &other),
            4 => dice.pick(&[format!("poke({cell}, b);"), format!("MIX(peek({cell}));")]),
            5 | 6 => atomic(dice, cell),
            _ => {
                let place = view(dice, &other);
                access(dice, &place)
            }
        }
    };
    match dice.below(10) {
        0 => format!("kept = {usual}; {} {usual} = kept;", inner(dice)),
        // What a copy holds must not follow its original.
        1 => format!("__builtin_memcpy(spare, {start}, 16); {} MIX(spare[b & 1]);", inner(dice)),
        _ => sandwich(dice, &outer, &inner),
    }
}

/// An expression of type `u8 *`.
fn address(dice: &mut Dice) -> String {
    let pointer = dice.pick(POINTERS);
    match dice.below(8) {
        0 => format!("(u8 *)({pointer} + {})", dice.pick(&["1", "-1", "(a & 1)", "-(i32)(b & 1)"])),
        1 => format!("(u8 *){pointer} + {}", dice.within(1..=3)),
        _ => format!("(u8 *){pointer}"),
    }
}

fn view(dice: &mut Dice, address: &str) -> String {
    let others = ["u8", "i8", "loose_u16", "loose_i16", "loose_u64"];
    let word = if address.contains('+') { "loose_u32" } else { dice.pick(&["u32", "loose_u32"]) };
    let ty = if dice.one_in(2) { word } else { dice.pick(&others) };
    format!("*({ty} *)({address})")
}

fn access(dice: &mut Dice, place: &str) -> String {
    let value = dice.pick(&["a", "~b", "h", "h", "0", "7", "0x81828384"]);
    if dice.one_in(2) { format!("MIX({place});") } else { format!("{place} = {value};") }
}

fn atomic(dice: &mut Dice, cell: &str) -> String {
    let order = dice.pick(&["__ATOMIC_RELAXED", "__ATOMIC_SEQ_CST"]);
    match dice.below(4) {
        0 => format!("__atomic_store_n({cell}, ~a, {order});"),
        1 => format!("MIX(__sync_val_compare_and_swap({cell}, kept, b));"),
        _ => {
            let update = dice.pick(&["fetch_add", "fetch_or", "exchange_n"]);
            let call =
                format!("__atomic_{update}({cell}, {}, {order})", dice.pick(&["5", "a", "0"]));
            dice.pick(&[format!("{call};"), format!("MIX({call});")])
        }
    }
}

/// An operation on up to 32 bytes at `to`, or on the string there.
fn bulk(dice: &mut Dice, to: &str) -> String {
    let from = address(dice);
    let size = dice.pick(&["0", "1", "2", "3", "4", "4", "8", "12", "16", "24", "32", "b & 31"]);
    let byte = dice.pick(&["0", "0", "0xff", "0x5a", "a"]);
    match dice.below(13) {
        0..=2 => format!("__builtin_memset({to}, {byte}, {size});"),
        3..=5 => format!("__builtin_memmove({to}, {from}, {size});"),
        6 | 7 => format!("__builtin_memcpy({to}, {}, {size});", dice.pick(&["in", "spare"])),
        8 => format!("__builtin_memcpy(spare, {to}, {size});"),
        9 => format!("MIX(__builtin_memcmp({to}, {from}, {size}) {} 0);", dice.pick(&["<", "=="])),
        10 => format!("for (u32 i = 0; i < ({size}); i++) ({to})[i] = ({from})[i];"),
        11 => "for (u32 i = 0; i < (a & 7); i++) p[i] += *q;".to_owned(),
        _ => {
            let length = format!("MIX(__builtin_strlen((char *)({to})));");
            format!("{length} *({}) = {byte}; {length}", dice.pick(&[to, &from]))
        }
    }
}

/// `p` and `q` point into one array, and `maybe` may be null.
fn on_pointers(dice: &mut Dice) -> String {
    let [one, other] = [(); 2].map(|()| dice.pick(POINTERS));
    let equality = dice.pick(&["==", "!="]);
    match dice.below(6) {
        0 => format!("MIX({one} {equality} {other});"),
        1 => format!("MIX(p {equality} q), MIX(p + 1 {equality} q);"),
        2 => format!("MIX(p {} q);", dice.pick(&["-", "<", "<=", ">", ">="])),
        3 => format!("MIX(maybe {equality} 0);"),
        4 => "MIX(maybe ? *maybe : a);".to_owned(),
        _ => "if (maybe == 0) kept++; else *maybe += 1;".to_owned(),
    }
}
