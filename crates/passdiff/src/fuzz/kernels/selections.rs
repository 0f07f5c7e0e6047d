//! Choices among values: switches with gaps and defaults, variables that trade places in a loop,
//! and the lanes of vectors.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{block, condition, control_flow, several};
use crate::fuzz::dice::Dice;

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let statement = |dice: &mut Dice| {
        let [one, other] = [(); 2].map(|()| dice.pick(&["v", "w"]));
        let lane = dice.pick(&["0", "1", "2", "3", "a & 3"]);
        match dice.below(10) {
            0 | 1 => switch(dice),
            2 => "for (u32 i = a & 3; i; i--) { u32 old = x; x = y; y = old; }".to_owned(),
            3 => format!("x = {} ? y : {};", condition(dice), dice.below(3)),
            4 | 5 => format!("{one} = __builtin_shufflevector({other}, w, {});", mask(dice)),
            6 => format!("{one}[{lane}] = x;"),
            7 => format!("MIX({one}[{lane}]);"),
            8 => {
                let lanes = several(dice, 4..=4, |dice| dice.pick(&["1", "1", "2", "4", "7"]));
                let operator = dice.pick(&["+", "*", "/", "%", "<<", ">>", "&"]);
                format!("{one} = {other} {operator} (lanes){{{}}};", lanes.join(", "))
            }
            _ => format!("{one} += (lanes)(v {} w);", dice.pick(&["<", "==", ">="])),
        }
    };
    let run = |dice: &mut Dice| several(dice, 1..=3, statement).join("\n");
    let mut body =
        vec!["u32 x = a, y = ~b;\nlanes v = {a, b, c, 9}, w = {1, c, ~a, b};".to_owned()];
    body.extend(control_flow(dice, 2, &run));
    body.push("MIX(x), MIX(y);\nfor (u32 i = 0; i < 4; i++) MIX(v[i]), MIX(w[i]);".to_owned());
    kernel_of_three(dice, body, &[])
}

fn mask(dice: &mut Dice) -> String {
    let any = several(dice, 4..=4, |dice| dice.below(8).to_string()).join(", ");
    dice.pick(&[&any, &any, "3, 2, 1, 0", "0, 0, 0, 0", "0, 5, 2, 7", "1, 2, 3, 4"]).to_owned()
}

fn switch(dice: &mut Dice) -> String {
    let (first, stride) = (dice.pick(&[0, 0, 1, -2]), dice.pick(&[1, 1, 2]));
    let mut labels: Vec<_> = (0..dice.within(1..=5) as i32)
        .map(|case| format!("case {}", first + case * stride))
        .collect();
    if !dice.one_in(4) {
        labels.insert(dice.below(labels.len() + 1), "default".to_owned());
    }
    let arm = |label: &String| {
        let value = dice.pick(&["1", "1", "2", "-5", "x + 1", "y"]);
        format!("{label}: x = {value};{}", dice.pick(&[" break;", " break;", " break;", ""]))
    };
    let arms: Vec<_> = labels.iter().map(arm).collect();
    let subject = dice.pick(&["(i32)a", "(i8)b", "(i32)(c & 3)", "(i32)(a - b)"]);
    block(&format!("switch ({subject})"), &arms) + "\nMIX(x);"
}
