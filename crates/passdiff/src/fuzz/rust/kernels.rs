//! Functions over two slices and two numbers, whose checks fail for some of them. Many guards are
//! off by one, or test the wrong slice, so that a check is nearly redundant.

use crate::fuzz::dice::Dice;

const PRELUDE: &str = include_str!("prelude.rs.in");

pub fn program(dice: &mut Dice) -> String {
    let mut text = PRELUDE.to_owned();
    let mut main = String::new();
    for number in 0..dice.within(6..=9) {
        text += &format!(
            "\nfn kernel{number}(a: usize, b: usize, s: &mut [u32], t: &[u32]) -> u32 {{\n    \
             let mut h = 1u32;\n"
        );
        for _ in 0..dice.within(1..=3) {
            text += &format!("    {}\n", statement(dice));
        }
        text += "    h\n}\n";
        main += &format!("    sweep({number}, kernel{number});\n");
    }
    format!("{text}\n#[no_mangle]\npub extern \"C\" fn main() -> i32 {{\n{main}    0\n}}\n")
}

fn statement(dice: &mut Dice) -> String {
    match dice.below(8) {
        0..=3 => counted_loop(dice),
        4 | 5 => {
            let variable = dice.pick(&["a", "b"]);
            guarded(dice, variable)
        }
        6 => arithmetic(dice),
        _ => dice
            .pick(&[
                "h ^= t[a..b].len() as u32;",
                "h ^= t[a..][0];",
                "s[..b & 7].copy_from_slice(&t[..a & 7]);",
                "h ^= *t.get(a).unwrap();",
                "assert!(a <= s.len());",
                "h ^= [h, 4, a as u32, 9][b];",
            ])
            .to_owned(),
    }
}

fn counted_loop(dice: &mut Dice) -> String {
    let start = dice.pick(&["0", "0", "1", "(a & 15)"]);
    let end = dice.pick(&["s.len()", "t.len()", "(b & 15)", "b.min(s.len())", "(t.len() - 1)"]);
    let body: Vec<_> = (0..dice.within(1..=2)).map(|_| guarded(dice, "i")).collect();
    let body = body.join(" ");
    match dice.below(6) {
        0 | 1 => format!("for i in {start}..{end} {{ {body} }}"),
        2 => format!("for i in {start}..={end} {{ {body} }}"),
        3 => format!("for i in ({start}..{end}).rev() {{ {body} }}"),
        _ => {
            let (order, step) = (dice.pick(&["<", "<", "<="]), dice.within(1..=3));
            format!("let mut i = {start}; while i {order} {end} {{ {body} i += {step}; }}")
        }
    }
}

/// An access near `variable`, perhaps behind a test.
fn guarded(dice: &mut Dice, variable: &str) -> String {
    let offsets = ["", "", "", " + 1", " - 1", " * 2", " / 2", " + a", " & 7", " % b"];
    let [index, other] = [(); 2].map(|()| format!("{variable}{}", dice.pick(&offsets)));
    let access = match dice.below(6) {
        0 | 1 => format!("h = h.wrapping_mul(3) ^ {}[{index}];", dice.pick(&["s", "t"])),
        2 => format!("s[{index}] = t[{other}];"),
        3 => format!("s[{index}] += h;"),
        4 => format!("h ^= s[t[{index}] as usize];"),
        _ => format!("passdiff_note(h as u64); h += t[{index}];"),
    };
    if dice.one_in(2) {
        return access;
    }
    let (order, bound) =
        (dice.pick(&["<", "<", "<=", "!="]), dice.pick(&["s.len()", "t.len()", "b"]));
    format!("if ({}) {order} {bound} {{ {access} }}", dice.pick(&[variable, &index]))
}

/// Overflow, division by zero and shifts that are too long all panic.
fn arithmetic(dice: &mut Dice) -> String {
    let ty = dice.pick(&["u8", "i8", "i16", "u32", "i32", "u64", "i64"]);
    let operator = dice.pick(&["+", "-", "*", "/", "%", "<<"]);
    let result = format!("((a as {ty}) {operator} (b as {ty}))");
    // A check must stay even if its result is unused.
    if dice.one_in(3) { format!("let _ = {result};") } else { format!("h ^= {result} as u32;") }
}
