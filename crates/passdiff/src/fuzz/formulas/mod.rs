//! Programs of many small formulas, each evaluated on every pair of its type's edge values.
//!
//! A wrong algebraic rule needs its pattern and an operand on which it fails. So there are some
//! two thousand formulas of one to three levels, whose parts tend to repeat as they do in a rule,
//! and the operands come from a table at run time. The programs are written as IR, since C has no
//! narrow arithmetic and few of the intrinsics. They are in SSA form, and not canonical.
//!
//! A formula is skipped for operands on which a part of it would be undefined, poison or left to
//! the target's choice, and all NaNs count as one.

mod choices;
mod formula;
mod harness;
mod integers;
mod reals;
mod types;

use std::collections::BTreeSet;

use super::dice::Dice;
use formula::Formula;
use types::Type::{self, Double, Float, Integer};

const FUNCTIONS: usize = 100;
const FORMULAS_IN_EACH: usize = 16;

/// The types to draw from, each as often as it is listed.
pub type Domain = &'static [Type];

pub const INTEGERS: Domain = &[
    Integer(8),
    Integer(8),
    Integer(16),
    Integer(16),
    Integer(32),
    Integer(32),
    Integer(32),
    Integer(32),
    Integer(64),
    Integer(64),
    Integer(64),
    Integer(128),
];
pub const REALS: Domain = &[Float, Float, Float, Double, Double, Double, Integer(32), Integer(64)];

pub fn program(dice: &mut Dice, domain: Domain) -> String {
    let mut text = String::new();
    let mut declarations = BTreeSet::new();
    let mut functions = Vec::new();
    for number in 0..FUNCTIONS {
        let (name, ty) = (format!("formulas{number}"), dice.pick(domain));
        text += &format!("define void @{name}({ty} %x, {ty} %y, {ty} %z) {{\nentry:\n");
        for index in 0..FORMULAS_IN_EACH {
            text += &Formula::new(dice, domain, ty, index, &mut declarations).draw();
        }
        text += "  ret void\n}\n\n";
        functions.push((name, ty));
    }
    text += &harness::around(dice, domain, &functions);
    text.extend(declarations);
    text
}
