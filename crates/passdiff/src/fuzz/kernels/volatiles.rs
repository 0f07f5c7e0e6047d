//! Volatile accesses that would be redundant, dead or invariant if they were plain. The program's
//! hook sees how many there are, and in which order the loads and the stores come.

use super::kernel::{Kernel, kernel_of_three};
use super::snippets::{control_flow, several};
use crate::fuzz::dice::Dice;

const PLACES: &[&str] =
    &["port", "port", "*(volatile u32 *)p", "*(volatile u8 *)q", "mine", "device.status", "*p"];

pub fn draw(dice: &mut Dice, _name: &str) -> Kernel {
    let places = several(dice, 1..=3, |dice| dice.pick(PLACES));
    let statement = |dice: &mut Dice| {
        let [one, other] = [(); 2].map(|()| dice.pick(&places));
        match dice.below(8) {
            0 | 1 => format!("MIX({one});"),
            2 => format!("(void){one};"),
            3 | 4 => format!("{one} = {};", dice.pick(&["a", "0", "1"])),
            5 => format!("{one} = {other};"),
            6 => format!("MIX({one} {} {other});", dice.pick(&["-", "^", "==", "* 0 +"])),
            _ => format!("MIX(a & 1 ? {one} : b);"),
        }
    };
    let run = |dice: &mut Dice| several(dice, 1..=4, statement).join("\n");
    let mut body = vec![
        "volatile u32 mine = a;".to_owned(),
        "struct { u32 data; volatile u32 status; } device;".to_owned(),
        "device.status = device.data = b;".to_owned(),
    ];
    body.extend(control_flow(dice, 2, &run));
    kernel_of_three(dice, body, &["&cells[0]", "&cells[1]"])
}
