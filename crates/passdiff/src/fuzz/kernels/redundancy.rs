//! Partial redundancies: a few expressions recur on some paths and not on others, while their
//! inputs change now and then. Divisions and loads through a pointer that may be null are guarded,
//! so a pass that moves one past its guard makes the program crash.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{condition, control_flow, several};
use crate::fuzz::dice::Dice;

const VARIABLES: &[&str] = &["a", "b", "c", "x", "y"];
const PLACES: &[&str] = &["*p", "*q", "cells[0]", "cells[a & 3]", "out[b & 63]"];

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let pool = several(dice, 2..=5, expression);
    let statement = |dice: &mut Dice| {
        let value = dice.pick(&pool);
        match dice.below(12) {
            0..=3 => format!("MIX({value});"),
            4 | 5 => format!("{} = {value};", dice.pick(&["x", "y"])),
            6 => format!("{} = {};", dice.pick(VARIABLES), dice.pick(VARIABLES)),
            7 => format!("{} += {};", dice.pick(VARIABLES), dice.below(3)),
            8 => format!("{} = {value};", dice.pick(PLACES)),
            9 => format!("poke(&{}, x);", dice.pick(PLACES)),
            10 => format!("x = {};", dice.below(4)),
            _ => format!("y = {} ? {value} : {};", condition(dice), dice.pick(&pool)),
        }
    };
    let mut body = vec!["u32 x = a, y = 0, *maybe = c & 2 ? p : 0;".to_owned()];
    body.extend(control_flow(dice, 3, &statement));
    body.extend(pool.iter().map(|value| format!("MIX({value});")));
    kernel_of_three(dice, body, &["&cells[0]", "&cells[1]", "&out[2]"])
}

fn expression(dice: &mut Dice) -> String {
    let [left, right] = [(); 2].map(|()| dice.pick(VARIABLES));
    let operator = dice.pick(&["+", "-", "*", "&", "|", "^"]);
    let place = dice.pick(PLACES);
    match dice.below(11) {
        0 | 1 => format!("({left} {operator} {right})"),
        2 => format!("(({left} {operator} {right}) * {})", dice.pick(VARIABLES)),
        3 => place.to_owned(),
        4 => format!("({place} {operator} {left})"),
        5 => format!("({right} ? {left} {} {right} : 0)", dice.pick(&["/", "%"])),
        6 => format!("(maybe ? *maybe : {left})"),
        7 => format!("pure({left})"),
        8 => format!("peek(&{place})"),
        9 => format!("(u32)((i16){left} {operator} (i8){right})"),
        _ => format!("(u32)((u8 *)&{place})[{}]", dice.below(4)),
    }
}
