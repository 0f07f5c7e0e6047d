//! Locals that are written on all paths and read on a few.

use crate::fuzz::dice::Dice;
use crate::fuzz::kernels::snippets::block;

const WRITES: &[&str] = &[
    "word = x;",
    "word = h + 1;",
    "memset(&r, x, sizeof r);",
    "r = (struct report){0};",
    "r.word[0] = h;",
    "r.word[9] = i;",
    "r.word[x % 10] = 5;",
    "memset(r.word + 2, 1, 12);",
];
const READS: &[&str] = &[
    "look(&word, 4);",
    "look(&r, sizeof r);",
    "h += sum_up(r.word);",
    "h += r.word[x % 10];",
    "kept = &word;",
    "kept = r.word;",
    "peek();",
    "h += *(volatile u32 *)&word;",
    "{ kept = &word; fail(h); }",
    "{ look(&r, sizeof r); fail(i); }",
];

pub fn kernel(dice: &mut Dice) -> Vec<String> {
    let mut lines = vec!["u32 word = n;".to_owned(), "struct report r = {0};".to_owned()];
    lines.extend(statements(dice, 2));
    let body = [vec!["x = data[i];".to_owned()], statements(dice, 2)].concat();
    lines.push(block("for (; i < n; i++)", &body));
    lines.extend(statements(dice, 1));
    lines
}

fn statements(dice: &mut Dice, depth: usize) -> Vec<String> {
    let statement = |dice: &mut Dice| match dice.below(if depth > 0 { 6 } else { 4 }) {
        0 | 1 => dice.pick(WRITES).to_owned(),
        2 | 3 => format!("if ((x + h) % {} == 0) {}", dice.within(2..=9), dice.pick(READS)),
        4 => block(&format!("if (x & {})", dice.within(1..=7)), &statements(dice, depth - 1)),
        _ => format!(
            "{} {}",
            block("if (h++ & 1)", &statements(dice, depth - 1)),
            block("else", &statements(dice, depth - 1))
        ),
    };
    (0..dice.within(1..=3)).map(|_| statement(dice)).collect()
}
