//! Calls that look alike and differ in their effects, among accesses to the globals and locals that
//! they may touch. A function has an attribute such as `pure` only where that is true.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{condition, control_flow, sandwich, several};
use crate::fuzz::dice::Dice;

/// The attribute that each body may have. `$` is the kernel's name, `@` the function's, and `#` the
/// global that the kernel is mostly about.
const BODIES: &[(&str, &str)] = &[
    ("const", "return v * 5 + 1;"),
    ("const", "return $_table[v & 3];"),
    ("pure", "return # + v;"),
    ("pure", "return # ^ $_aliased;"),
    ("pure", "return *cell + v;"),
    ("pure", "return *$_stash;"),
    ("pure", "return v & 3 ? v - 2 * @(v - 1, cell) : *cell;"),
    ("nothrow", "return ++#;"),
    ("nothrow", "# += v + 1; return v;"),
    ("nothrow", "if (v & 1) # = v; return 3;"),
    ("nothrow", "# += v | 1; return 0;"),
    ("nothrow", "static u32 calls = 2; return calls++;"),
    ("nothrow", "u32 old = *cell; *cell = old * 3 + v + 1; return old;"),
    ("nothrow", "$_stash = cell; return v;"),
    ("nothrow", "return *$_stash += v + 1;"),
    ("nothrow", "return printf(\"%u \", v);"),
    ("nothrow", "u32 mine = *cell + v; if (v & 3) return @(v - 1, &mine); return *cell;"),
    ("nothrow", "u32 mine[4] = {v, *cell}; return peek(mine + (v & 1));"),
    ("nothrow", "return sum_of(3, v, *cell, #);"),
];
const GLOBALS: &str = "static u32 $_count = 3, $_aliased = 9, *$_stash;
static const u32 $_table[4] = {5, 0, 0x80000000, 5};
static _Thread_local u32 $_own;
u32 $_total = 1;
";
const PLACES: &[&str] = &["x", "x", "*p", "$_aliased", "$_total"];
const CELLS: &[&str] = &["&x", "&x", "p", "&$_aliased", "&$_total"];

pub fn draw(dice: &mut Dice, name: &str) -> Kernel {
    let functions: Vec<_> = (0..dice.within(4..=6)).map(|number| format!("$_{number}")).collect();
    let mut declarations = GLOBALS.to_owned();
    let global = dice.pick(&["$_count", "$_count", "$_total", "$_total", "$_own"]);
    let mut calls = Vec::new();
    for function in &functions {
        let (attribute, body) = dice.pick(BODIES);
        let linkage = dice.pick(&["OPAQUE", "OPAQUE", "static", "", "__attribute__((weak))"]);
        let attribute = if dice.one_in(2) { attribute } else { "nothrow" };
        declarations += &format!(
            "{linkage} __attribute__(({attribute})) u32 {function}(u32 v, u32 *cell) {{ {} }}\n\
             {linkage} u32 {function}_alone(void) {{ return {function}(1, &$_aliased); }}\n",
            body.replace('@', function).replace('#', global)
        );
        let [value, other] = [(); 2].map(|()| dice.pick(&["a", "b", "1", "2"]));
        calls.push(format!("{function}({value}, {})", dice.pick(CELLS)));
        let alone = format!("{function}_alone()");
        calls.push(if dice.one_in(4) { format!("chosen({other}, &x)") } else { alone });
    }
    let run = |dice: &mut Dice| {
        let place = if dice.one_in(4) { dice.pick(PLACES) } else { global };
        let (call, other) = (dice.pick(&calls), dice.pick(&calls));
        let touch = |dice: &mut Dice| access(dice, place);
        let repeat = |dice: &mut Dice| use_of(dice, &call);
        match dice.below(8) {
            0..=3 => sandwich(dice, &touch, &repeat),
            4 | 5 => sandwich(dice, &repeat, &touch),
            6 => sandwich(dice, &repeat, &|dice| use_of(dice, &other)),
            _ => sandwich(dice, &repeat, &|_| String::new()),
        }
    };
    let mut body = vec![
        "u32 x = c;\n$_stash = &$_aliased;".to_owned(),
        format!("u32 (*chosen)(u32, u32 *) = {} ? $_0 : $_1;", condition(dice)),
    ];
    body.extend(several(dice, 20..=28, run));
    body.extend(control_flow(dice, 1, &run));
    body.push("MIX(x), MIX($_count), MIX($_total), MIX($_own), MIX($_aliased);".to_owned());
    let body = body.iter().map(|line| line.replace('$', name)).collect();
    Kernel {
        declarations: declarations.replace('$', name),
        ..kernel_of_three(dice, body, &["&cells[0]", &format!("&{name}_total")])
    }
}

fn use_of(dice: &mut Dice, call: &str) -> String {
    match dice.below(8) {
        0 | 1 => format!("{call};"),
        2 => format!("MIX({} && {call});", condition(dice)),
        _ => format!("MIX({call});"),
    }
}

fn access(dice: &mut Dice, place: &str) -> String {
    match dice.below(14) {
        0..=5 => format!("MIX({place});"),
        6..=10 => format!("{place} = {};", dice.pick(&["a", "b + 1", "4", "h"])),
        11 => format!("*same(&{place}) += 1;"),
        12 => format!("{{ struct wide w = {{{{a, {place}}}}}; MIX(spoil(w)), MIX(w.word[1]); }}"),
        _ => format!(
            "{{ u32 *block = __builtin_calloc(2, 4); block[a & 1] = {place}; {} \
             MIX(block[0]); __builtin_free(block); }}",
            dice.pick(&["", "poke(block, b);", "block = __builtin_realloc(block, 64);"])
        ),
    }
}
