//! What a family draws: one function, and the calls of it.

use super::snippets::{argument, several};
use crate::fuzz::dice::Dice;

/// A function that returns `u64`.
pub struct Kernel {
    /// The types that it needs, if any.
    pub declarations: String,
    pub parameters: String,
    pub body: Vec<String>,
    /// The arguments of each call.
    pub calls: Vec<Vec<String>>,
}

/// A kernel over `a`, `b` and `c` and, if `pointers` has any, over `p` and `q` from among them.
pub fn kernel_of_three(dice: &mut Dice, body: Vec<String>, pointers: &[&str]) -> Kernel {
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
