//! Pointers that may or may not be equal: parameters, globals, locals, fields and elements, chosen
//! among as the kernel runs. Each points to a `u32` that lives as long as the kernel does.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{condition, control_flow, several};
use crate::fuzz::dice::Dice;

const OBJECTS: &[&str] = &[
    "x",
    "y",
    "pair.first",
    "pair.second",
    "row[0]",
    "row[2]",
    "row[a & 3]",
    "cells[1]",
    "*p",
    "*q",
];
const POINTERS: &[&str] = &["r", "s"];

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    // With few objects in play the pointers often meet, and the other locals stay promotable.
    let objects = several(dice, 2..=4, |dice| dice.pick(OBJECTS));
    let statement = |dice: &mut Dice| {
        let [one, other] = [(); 2].map(|()| dice.pick(&objects));
        let [pointer, second] = [(); 2].map(|()| dice.pick(POINTERS));
        match dice.below(16) {
            0 => format!("{pointer} = &{one};"),
            1 | 2 => format!("{pointer} = {} ? &{one} : &{other};", condition(dice)),
            3 | 4 => format!("*{pointer} = {one} + {};", dice.below(9)),
            5 => format!("*{pointer} += *{second} ^ b;"),
            6 | 7 => format!("MIX(*{pointer});"),
            8 => format!("{one} = {other} * 3 + c;"),
            9 => format!("MIX({});", dice.pick(OBJECTS)),
            10 => format!("((u8 *){pointer})[{}] = (u8)a;", dice.below(4)),
            11 => format!("MIX(*({} ? &{one} : &{other}));", condition(dice)),
            12 => format!("if ({pointer} == &{one}) *{pointer} += 5;"),
            13 => "{ u32 *kept = r; r = s; s = kept; }".to_owned(),
            14 => format!("{{ u32 **either = {} ? &r : &s; **either ^= a; }}", condition(dice)),
            _ => dice.pick(&[format!("MIX(peek({pointer}));"), format!("poke(&{one}, b);")]),
        }
    };
    let mut body = vec![
        "u32 x = a, y = b, row[4] = {c, 1, a, 2};".to_owned(),
        "struct { u32 first, second; } pair = {b, c};".to_owned(),
        format!("u32 *r = &{}, *s = &{};", objects[0], objects[1]),
    ];
    body.extend(control_flow(dice, 2, &statement));
    body.extend(control_flow(dice, 2, &statement));
    body.extend(objects.iter().chain(&["*r", "*s"]).map(|object| format!("MIX({object});")));
    kernel_of_three(dice, body, &["&cells[0]", "&cells[1]", "&cells[1]"])
}
