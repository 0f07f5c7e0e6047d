//! The one table of passes.

use crate::passes::{self, Pass};

pub const PASSES: &[Pass] = &[
    // In the order in which a default pipeline first meets them.
    passes::sroa::PASS,
    passes::gvn::PASS,
    passes::constprop::PASS,
    passes::dce::PASS,
    passes::loop_split::PASS,
];

pub fn find(name: &str) -> Option<&'static Pass> {
    PASSES.iter().find(|pass| pass.name == name)
}
