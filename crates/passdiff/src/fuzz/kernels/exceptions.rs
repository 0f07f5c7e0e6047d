//! Calls that may throw, between stores that handlers and destructors read, and before operations
//! that are defined only if they did not.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{block, condition, control_flow, several};
use crate::fuzz::dice::Dice;

const PLACES: &[&str] = &["x", "x", "y", "row[1]", "row[a & 3]", "*p", "cells[0]"];
const HANDLERS: &[&str] = &["const Fault &", "const Fault &", "Worse", "u32", "...", "..."];

pub fn draw(dice: &mut Dice, name: &str) -> Kernel {
    let mut inner = vec![
        "u64 h = 1;\nu32 x = a, y = 0, row[4] = {a, b, c}, *maybe = c & 2 ? p : nullptr;"
            .to_owned(),
    ];
    inner.extend(several(dice, 2..=3, |dice| scope(dice, 2)));
    inner.push("return MIX(x), MIX(y), MIX(row[b & 3]);".to_owned());
    let linkage = dice.pick(&["OPAQUE", "static"]);
    let header = format!("{linkage} u64 {name}_inner(u32 a, u32 b, u32 c, u32 *p)");
    let call = format!("MIX({name}_inner(a, b, c, p));");
    let body = vec![block("try", &[call]) + &block(" catch (...)", &["MIX(*q);".to_owned()])];
    Kernel {
        declarations: block(&header, &inner) + "\n",
        ..kernel_of_three(dice, body, &["&cells[0]", "&cells[1]"])
    }
}

/// A `try` block, or one with a destructor.
fn scope(dice: &mut Dice, depth: usize) -> String {
    let mut body = control_flow(dice, 1, &|dice| {
        if depth > 1 && dice.one_in(4) {
            return scope(dice, depth - 1);
        }
        several(dice, 1..=4, statement).join("\n")
    });
    if dice.one_in(2) {
        body.insert(0, format!("Guard guard{{{}}};", dice.pick(PLACES)));
    }
    if dice.one_in(5) {
        return block("/* unwound */", &body);
    }
    let mut handler = several(dice, 1..=2, |dice| format!("MIX({});", dice.pick(PLACES)));
    handler.push(dice.pick(&["", "", "y++;", "if (b & 1) throw;", "x = check(c);"]).to_owned());
    block("try", &body) + &block(&format!(" catch ({})", dice.pick(HANDLERS)), &handler)
}

fn statement(dice: &mut Dice) -> String {
    let (place, value) = (dice.pick(PLACES), dice.pick(&["a", "b", "c", "a + b", "x", "7"]));
    let check = dice.pick(&["check", "check_apart"]);
    match dice.below(12) {
        0..=3 => format!("{place} = {value};"),
        4 | 5 => format!("MIX({place});"),
        6 => format!("{check}({value});"),
        7 | 8 => format!("{place} = {check}({value});"),
        9 => format!("if ({}) throw Fault{{x}};", condition(dice)),
        10 => "require(b != 0);\nMIX(a / b);".to_owned(),
        _ => "require(maybe);\nMIX(*maybe);".to_owned(),
    }
}
