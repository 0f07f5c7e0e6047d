//! Loops that read the same array at several nearby offsets: as a window that slides, and as the
//! bytes of one integer. The counter stays between 8 and 47, and no offset is above 8.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{block, several};
use crate::fuzz::dice::Dice;

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let mut body = Vec::new();
    for _ in 0..dice.within(1..=3) {
        let formula =
            dice.pick(&["(X * 77 + 128) >> 3 ^ 5", "(X ^ X >> 5) * 9 & 63", "X / 7", "pure(X)"]);
        let of = |operand: &str| format!("({})", formula.replace('X', operand));
        let statements = several(dice, 1..=3, |dice| {
            let (array, distance) = (dice.pick(&["in", "out"]), dice.within(1..=4));
            let (here, near) = (
                format!("{array}[i]"),
                format!("{array}[i {} {distance}]", dice.pick(&["+", "-"])),
            );
            match dice.below(9) {
                0 | 1 => format!("MIX({} - {});", of(&near), of(&here)),
                2 | 3 => format!("{near} = {here} * 5 + c;"),
                4 => format!("MIX({} ^ {});", of(&format!("(i + {distance})")), of("i")),
                5 => format!("MIX({});\nif (in[i] % 5 == 0) *q += a;", of("*p")),
                6 | 7 => format!("MIX({});", gathered(dice, array)),
                _ => dice.pick(&["*p += i;", "poke(q, i);", "if (h % 31 == 0) break;"]).to_owned(),
            }
        });
        let head = dice.pick(&[
            "for (u64 i = 8; i < 8 + b % 40; i++)",
            "for (u64 i = 8 + b % 40; i != 7; i--)",
            "for (i64 i = 8; i < 8 + b % 40; i += 2)",
        ]);
        body.push(block(head, &statements));
    }
    kernel_of_three(dice, body, &["&cells[0]", "&out[9]", "&in[12]"])
}

/// Bytes in either order, now and then with one out of place.
fn gathered(dice: &mut Dice, array: &str) -> String {
    let (count, is_reversed) = (dice.pick(&[2, 3, 4, 8]), dice.one_in(2));
    let operator = dice.pick(&[" | ", " + ", " ^ "]);
    let piece = |offset: usize| {
        let place = if is_reversed { count - 1 - offset } else { offset };
        let offset = offset + usize::from(dice.one_in(16));
        format!("((u64)((u8 *){array})[i + {offset}] << {})", 8 * place)
    };
    (0..count).map(piece).collect::<Vec<_>>().join(operator)
}
