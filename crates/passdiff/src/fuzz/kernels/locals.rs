//! Local arrays at variable indices: short ones, one beside other fields, a copy of a global, and
//! one that may never be looked at. Every index is masked or reduced to its array's length.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{condition, control_flow};
use crate::fuzz::dice::Dice;

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let length = dice.within(2..=4);
    let statement = |dice: &mut Dice| {
        let value = dice.pick(&["a", "b", "c", "(u32)h", "record.before"]);
        let index =
            dice.pick(&[format!("{value} % {length}"), format!("{value} & 1"), "a < b".to_owned()]);
        match dice.below(14) {
            0 | 1 => format!("MIX(few[{index}]);"),
            2 => format!("few[{index}] = {value};"),
            3 => format!("few[{index}] += {value} ^ 3;"),
            4 => format!("few[{}] ^= few[few[0] & 1];", dice.below(length)),
            5 => format!("record.row[{value} & 7] += record.after++;"),
            6 => format!("MIX(record.row[{value} & 7] + record.before--);"),
            7 | 8 => format!("MIX(copy[{value} & 15]);"),
            9 => dice.pick(&[
                format!("out[{value} & 15] += 1;"),
                "*p += 1;".to_owned(),
                "poke(q, b);".to_owned(),
            ]),
            10 | 11 => format!("tally[{value} & 31] += tally[b & 31] + 1;"),
            _ => format!(
                "{{ u32 *chosen = {} ? &left : &right; *chosen = *chosen * 3 + {value}; }}",
                condition(dice)
            ),
        }
    };
    let mut body = vec![
        format!("u32 few[{length}] = {{a, b}}, tally[32] = {{0}}, copy[16], left = a, right = c;"),
        "struct { u32 before, row[8], after; } record = {b, {1, c}, a};".to_owned(),
        format!("__builtin_memcpy(copy, {}, sizeof copy);", dice.pick(&["in", "out", "out + 8"])),
    ];
    body.extend(control_flow(dice, 2, &statement));
    body.extend(control_flow(dice, 2, &statement));
    body.push("MIX(few[0]), MIX(few[1]), MIX(record.after), MIX(left), MIX(right);".to_owned());
    if dice.one_in(3) {
        body.push("MIX(tally[c & 31]);".to_owned());
    }
    kernel_of_three(dice, body, &["&cells[0]", "&out[9]", "&in[3]"])
}
