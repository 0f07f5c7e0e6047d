//! Reads, writes and copies of memory, before and after it is handed to another thread and back.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{block, condition, several};
use crate::fuzz::dice::Dice;

const HAND_OVERS: &[&str] = &[
    "BY_ORDER(&partners_turn, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);",
    "BY_ORDER(&partners_turn, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE);",
    "BY_FENCES();",
    "BY_UPDATES();",
    "by_call();",
    "by_joining();",
];

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let parcel = dice.pick(&["shared", "shared", "mine"]);
    let places = several(dice, 1..=3, |dice| {
        dice.pick(&[
            "word".to_owned(),
            format!("{parcel}.slot[1]"),
            format!("{parcel}.slot[a & 7]"),
        ])
    });
    let access = |dice: &mut Dice| {
        let place = dice.pick(&places);
        match dice.below(8) {
            0..=2 => format!("MIX({place});"),
            3 | 4 => format!("{place} = {};", dice.pick(&["a", "b", "5"])),
            5 => format!("copy = {parcel};"),
            6 => format!("{parcel} = copy;"),
            _ => format!("MIX(copy.slot[{}]);", dice.pick(&["2", "b & 7"])),
        }
    };
    let mut body =
        vec![format!("struct parcel mine = {{{{a, b, c}}}}, copy = shared;\nlent = &{parcel};")];
    for _ in 0..dice.within(1..=3) {
        let mut round = several(dice, 1..=3, access);
        round.push(if dice.one_in(3) {
            snapshot(dice, parcel)
        } else {
            dice.pick(HAND_OVERS).into()
        });
        round.extend(several(dice, 1..=3, access));
        body.push(match dice.below(4) {
            0 => block("for (u32 i = 0; i <= (c & 1); i++)", &round),
            1 => block(&format!("if ({})", condition(dice)), &round),
            _ => round.join("\n"),
        });
    }
    body.push("MIX(word), MIX(digest(lent, sizeof *lent));\nlent = &shared;".to_owned());
    let mut kernel = kernel_of_three(dice, body, &[]);
    // On a busy machine, each hand-over may wait for a time slice.
    kernel.calls.truncate(2);
    kernel
}

/// A private copy that outlives a hand-over. LLVM infers that `by_argument` touches only its
/// argument, and itself moves accesses to the original across it, so calls of the C library keep
/// those away.
fn snapshot(dice: &mut Dice, parcel: &str) -> String {
    let hand_over =
        if dice.one_in(2) { "by_argument(&partners_turn);" } else { dice.pick(HAND_OVERS) };
    let copy = format!("struct parcel before = {parcel};");
    let lines = ["usleep(0);", &copy, hand_over, "MIX(before.slot[c & 7]);", "usleep(0);"];
    block("/* snapshot */", &lines.map(str::to_owned))
}
