//! Loops in which one trip computes what the next needs, among stores that may spoil it. The
//! counter stays below 40, and every other index is masked.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{block, several};
use crate::fuzz::dice::Dice;

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let formula = dice.pick(&[
        "(X * 77 + 128) >> 3",
        "(X ^ X >> 5) * c & 63",
        "(X % 6 + 10) << (X / 6 & 7)",
        "1000 / (X | 1) + b ^ 9",
    ]);
    let of = |operand: &str| format!("({})", formula.replace('X', operand));
    let mut body = vec![
        "u32 best = 0, setting = a;".to_owned(),
        "for (u32 i = 0; i < 40; i++) out[i] = in[i] & 63;".to_owned(),
    ];
    for _ in 0..dice.within(1..=2) {
        let array = dice.pick(&["in", "out"]);
        let statements = several(dice, 1..=3, |dice| match dice.below(9) {
            0 | 1 => {
                format!("MIX({} - {});", of(&format!("{array}[i + 1]")), of(&format!("{array}[i]")))
            }
            2 | 3 => {
                format!("MIX({});\nif (in[i] % 7 == 0) setting = {array}[i + 2];", of("setting"))
            }
            4 => format!("if ({array}[i] < {array}[best]) best = i;"),
            5 => "if (in[out[i] & 63] > in[out[best] & 63]) best = i;".to_owned(),
            6 => {
                let value = of("in[i]");
                let arms = [
                    format!("case 0: case 4: MIX({value}); break;"),
                    format!("case 1: case 5: cells[1] += {value}; break;"),
                    "case 2: *p += 1; break;".to_owned(),
                    "case 3: h >>= 1; break;".to_owned(),
                    format!("default: setting ^= {value};"),
                ];
                format!("{}\nMIX({value});", block("switch (in[i] >> 3 & 7)", &arms))
            }
            _ => dice
                .pick(&[
                    "*p += i;",
                    "out[i + 1] ^= 1;",
                    "out[best] += 3;",
                    "poke(q, i);",
                    "if (h % 31 == 0) break;",
                ])
                .to_owned(),
        });
        body.push(block("for (u64 i = 0; i < b % 40; i++)", &statements));
    }
    body.push("MIX(best), MIX(setting);".to_owned());
    kernel_of_three(dice, body, &["&cells[0]", "&out[2]", "&in[3]"])
}
