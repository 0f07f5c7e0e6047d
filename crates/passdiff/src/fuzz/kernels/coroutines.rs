//! A coroutine whose parameters, locals and copies live across suspensions, and a caller that
//! changes the originals and the stack in between, and may destroy it early.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{block, condition, control_flow, several};
use crate::fuzz::dice::Dice;

const PLACES: &[&str] = &[
    "x",
    "*r",
    "row[1]",
    "row[a & 3]",
    "*p",
    "cells[0]",
    "copy[b & 7]",
    "packet.bytes[3]",
    "packet.bytes[c & 31]",
];

pub fn draw(dice: &mut Dice, name: &str) -> Kernel {
    let packet = dice.pick(&["Bytes", "OverReals", "OverFields"]);
    let linkage = dice.pick(&["OPAQUE", "static"]);
    let header =
        format!("{linkage} Task {name}_task(u32 a, u32 b, u32 c, u32 *p, {packet} packet)");
    let declarations = block(&header, &coroutine(dice)) + "\n";
    let between = [
        "MIX(task.value()), MIX(scrub(step)), MIX(*p);",
        "*q += step + 1, out[b & 7] ^= 9, packet.bytes[c & 31]++;",
        "__builtin_coro_resume(task.frame);",
    ];
    let most = dice.pick(&["99", "99", "(c & 3)"]);
    let steps =
        format!("for (u32 step = 0; step < {most} && !__builtin_coro_done(task.frame); step++)");
    let body = vec![
        format!("{packet} packet;\n__builtin_memcpy(&packet, in + (a & 7), sizeof packet);"),
        format!("Task task = {name}_task(a, b, c, p, packet);"),
        block(&steps, &between.map(str::to_owned)),
        "MIX(task.value());\n__builtin_coro_destroy(task.frame);".to_owned(),
    ];
    Kernel { declarations, ..kernel_of_three(dice, body, &["&cells[0]", "&cells[1]"]) }
}

fn coroutine(dice: &mut Dice) -> Vec<String> {
    let places = several(dice, 2..=4, |dice| dice.pick(PLACES));
    let statement = |dice: &mut Dice| {
        let place = dice.pick(&places);
        match dice.below(12) {
            0..=3 => format!("MIX({place});"),
            4 | 5 => format!("{place} = {};", dice.pick(&["a", "b + x", "h"])),
            6 | 7 => "co_yield h;".to_owned(),
            8 => format!("co_await Pause{{({}) != 0}};", condition(dice)),
            9 => format!("r = {} ? &x : row + 1;", condition(dice)),
            10 => "{ Guard guard{x}; co_yield x++; }".to_owned(),
            _ => "MIX(check_apart(a + x));".to_owned(),
        }
    };
    let run = |dice: &mut Dice| several(dice, 1..=4, statement).join("\n");
    let mut body = vec![
        "u64 h = 1;\nu32 x = a, row[4] = {a, b, c}, *r = &x, copy[8];".to_owned(),
        "__builtin_memcpy(copy, out, sizeof copy);".to_owned(),
        run(dice),
        "co_yield h;".to_owned(),
    ];
    body.extend(control_flow(dice, 1, &run));
    body.extend(places.iter().map(|place| format!("MIX({place});")));
    body.push("for (u32 i = c & 1; i < 32; i++) MIX(packet.bytes[i]);\nreturn h;".to_owned());
    body.iter().map(|line| line.replace("return h", "co_return h")).collect()
}
