//! Our own generator of C programs, aimed where Csmith is weak.
//!
//! A program is a few kernels, each a function from one of seven families, and a `main` that calls
//! each with several sets of arguments and prints the results. Programs are free of undefined
//! behaviour by construction. Data is unsigned, every object is initialised, and every index is
//! masked or known to be in range; each family's header adds what else it relies on.

mod aliasing;
mod copies;
mod locals;
mod loops;
mod neighbours;
mod recurrences;
mod redundancy;

use std::ops::RangeInclusive;

use super::dice::Dice;

const PRELUDE: &str = include_str!("prelude.h");

/// A function that returns `u64`.
pub struct Kernel {
    /// The types that it needs, if any.
    declarations: String,
    parameters: String,
    body: Vec<String>,
    /// The arguments of each call.
    calls: Vec<Vec<String>>,
}

/// Draws a kernel with the given name.
type Family = fn(&mut Dice, &str) -> Kernel;

pub const EVERY_FAMILY: &[Family] = &[
    loops::draw,
    loops::draw,
    redundancy::draw,
    aliasing::draw,
    copies::draw,
    locals::draw,
    recurrences::draw,
    neighbours::draw,
];
pub const LOOPS: &[Family] = &[loops::draw];

pub fn program(dice: &mut Dice, families: &[Family]) -> String {
    let mut text = PRELUDE.to_owned();
    let mut main = vec!["reset();".to_owned()];
    for number in 0..dice.within(3..=6) {
        let name = format!("kernel{number}");
        let kernel = dice.pick(families)(dice, &name);
        let linkage = dice.pick(&["OPAQUE", "OPAQUE", "static"]);
        let header = format!("{linkage} u64 {name}({})", kernel.parameters);
        text += &format!("\n{}{}\n", kernel.declarations, block(&header, &kernel.body));
        for arguments in kernel.calls {
            main.push(format!("show({number}, {name}({}));", arguments.join(", ")));
        }
    }
    main.push("return 0;".to_owned());
    format!("{text}\n{}\n", block("int main(void)", &main))
}

/// `head { statements }`, indented.
fn block(head: &str, statements: &[String]) -> String {
    let lines = statements.iter().flat_map(|statement| statement.lines());
    let body: String = lines.map(|line| format!("  {line}\n")).collect();
    format!("{head} {{\n{body}}}")
}

/// Some number of what `draw` makes.
fn several<T>(
    dice: &mut Dice,
    count: RangeInclusive<usize>,
    mut draw: impl FnMut(&mut Dice) -> T,
) -> Vec<T> {
    (0..dice.within(count)).map(|_| draw(dice)).collect()
}

/// An argument of type `u32`. It is often small, so that conditions go both ways, and mostly
/// hidden from the optimiser.
fn argument(dice: &mut Dice) -> String {
    let value = match dice.below(4) {
        0 => dice.word(),
        1 => dice.pick(&[0, 0x7f, 0x80, 0xffff, 0x7fff_ffff, 0x8000_0000, u32::MAX]),
        _ => dice.word() % 8,
    };
    if dice.one_in(6) { format!("{value}u") } else { format!("hide({value}u)") }
}

/// A condition on the parameters `a`, `b` and `c`, which most families have.
fn condition(dice: &mut Dice) -> String {
    let [left, right] = [(); 2].map(|()| dice.pick(&["a", "b", "c"]));
    match dice.below(4) {
        0 => format!("{left} {} {right}", dice.pick(&["<", "==", "!=", ">="])),
        1 => format!("{left} {} {}", dice.pick(&["<", "==", "!=", ">"]), dice.below(8)),
        _ => format!("{left} & {}", 1 << dice.below(3)),
    }
}

/// Draws one statement without control flow of its own.
type Simple<'s> = &'s dyn Fn(&mut Dice) -> String;

/// Statements from `simple`, with branches and short loops around them up to `depth` deep.
fn control_flow(dice: &mut Dice, depth: usize, simple: Simple) -> Vec<String> {
    several(dice, 1..=depth + 2, |dice| {
        if depth == 0 || dice.one_in(2) {
            return simple(dice);
        }
        let test = condition(dice);
        let shape = dice.below(8);
        let [first, second] = [(); 2].map(|()| control_flow(dice, depth - 1, simple));
        let counter = format!("n{depth}");
        let repeat = format!("for (u32 {counter} = b & 3; {counter}; {counter}--)");
        match shape {
            0 | 1 => block(&format!("if ({test})"), &first),
            2 | 3 => block(&format!("if ({test})"), &first) + &block(" else", &second),
            4 => block(&repeat, &first),
            5 => {
                let leave =
                    format!("if ({test}) {};", dice.pick(&["break", "continue", "return h"]));
                block(&repeat, &[first, vec![leave], second].concat())
            }
            6 => {
                let end = dice.pick(&["break;", "/* falls through */"]).to_owned();
                let cases = [block("case 0: case 2:", &first), end, block("case 3:", &second)];
                block("switch (c & 3)", &cases)
            }
            // Two ways into one loop make it irreducible.
            _ => {
                let label = format!("inside{}", dice.word());
                let body = [first, vec![format!("{label}:;")], second].concat();
                let start = format!("u32 {counter} = a & 1;\nif ({test}) goto {label};");
                let repeated = block("do", &body) + &format!(" while ({counter}--);");
                block("/* irreducible */", &[start, repeated])
            }
        }
    })
}

/// A kernel over `a`, `b` and `c` and, if `pointers` has any, over `p` and `q` from among them.
fn kernel_of_three(dice: &mut Dice, body: Vec<String>, pointers: &[&str]) -> Kernel {
    let more = if pointers.is_empty() { "" } else { ", u32 *p, u32 *q" };
    Kernel {
        declarations: String::new(),
        parameters: format!("u32 a, u32 b, u32 c{more}"),
        body: [vec!["u64 h = 1;".to_owned()], body, vec!["return h;".to_owned()]].concat(),
        calls: several(dice, 4..=8, |dice| {
            let mut arguments = several(dice, 3..=3, argument);
            if !pointers.is_empty() {
                arguments.extend(several(dice, 2..=2, |dice| dice.pick(pointers).to_owned()));
            }
            arguments
        }),
    }
}
