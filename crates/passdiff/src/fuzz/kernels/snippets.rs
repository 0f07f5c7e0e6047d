//! Pieces of C from which the families put their kernels together.

use std::ops::RangeInclusive;

use crate::fuzz::dice::Dice;

/// `head { statements }`, indented.
pub fn block(head: &str, statements: &[String]) -> String {
    let lines = statements.iter().flat_map(|statement| statement.lines());
    let body: String = lines.map(|line| format!("  {line}\n")).collect();
    format!("{head} {{\n{body}}}")
}

/// Some number of what `draw` makes.
pub fn several<T>(
    dice: &mut Dice,
    count: RangeInclusive<usize>,
    mut draw: impl FnMut(&mut Dice) -> T,
) -> Vec<T> {
    (0..dice.within(count)).map(|_| draw(dice)).collect()
}

/// An argument of type `u32`. It is often small, so that conditions go both ways, and mostly
/// hidden from the optimiser.
pub fn argument(dice: &mut Dice) -> String {
    let value = match dice.below(4) {
        0 => dice.word(),
        1 => dice.pick(&[0, 0x7f, 0x80, 0xffff, 0x7fff_ffff, 0x8000_0000, u32::MAX]),
        _ => dice.word() % 8,
    };
    if dice.one_in(6) { format!("{value}u") } else { format!("hide({value}u)") }
}

/// A condition on the parameters `a`, `b` and `c`, which most families have.
pub fn condition(dice: &mut Dice) -> String {
    let [left, right] = [(); 2].map(|()| dice.pick(&["a", "b", "c"]));
    match dice.below(4) {
        0 => format!("{left} {} {right}", dice.pick(&["<", "==", "!=", ">="])),
        1 => format!("{left} {} {}", dice.pick(&["<", "==", "!=", ">"]), dice.below(8)),
        _ => format!("{left} & {}", 1 << dice.below(3)),
    }
}

/// Draws one statement without control flow of its own.
pub type Simple<'s> = &'s dyn Fn(&mut Dice) -> String;

/// The shape that rules about memory look for: two statements from `outer`, which concern one
/// place, and between them one from `inner` that may interfere.
pub fn sandwich(dice: &mut Dice, outer: Simple, inner: Simple) -> String {
    let (first, middle, last) = (outer(dice), inner(dice), outer(dice));
    let test = condition(dice);
    match dice.below(10) {
        0 => format!("if ({test}) {{ {first} }} {middle} {last}"),
        1 => format!("{first} if ({test}) {{ {middle} }} {last}"),
        2 => format!("{first} {middle} if ({test}) {{ {last} }}"),
        3 => format!("for (u32 n = c & 3; n; n--) {{ {first} {middle} }} {last}"),
        _ => format!("{first} {middle} {last}"),
    }
}

/// Statements from `simple`, with branches and short loops around them up to `depth` deep.
pub fn control_flow(dice: &mut Dice, depth: usize, simple: Simple) -> Vec<String> {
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
