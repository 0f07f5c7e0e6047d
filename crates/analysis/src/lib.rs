//! Analyses and rewriting utilities that passes share. Plugins get this crate as
//! `passes_kit::analysis`.
//!
//! Each question is answered in one place, so that an answer that improves does so for every pass.
//!
//! | Question | Where |
//! |---|---|
//! | What holds on this edge? | [`edges`], [`conditions`] |
//! | Which values can this integer have, and how do these two relate? | [`Range`], [`KnownBits`], [`Outcomes`] |
//! | Is `a + 3 < b` wherever this block runs? | [`relations`], [`arithmetic`] |
//! | Does this phi have just one value? | [`phis`] |
//! | Does it count the trips of a loop? | [`counters`] |
//! | Is this branch a safety check? | [`checks`] |
//! | Who calls this function, and is that all? | [`calls`] |
//! | What is done with this pointer? | [`pointers`] |
//! | Do these bytes overlap those, do they exist, and will they be read? | [`places`] |
//! | Has memory been written between here and there? | [`memory`] |
//! | Can this load run early? | [`speculation`] |
//! | Can this instruction go? | [`dead_code`] |
//! | What does it cost, and is there a register for it? | [`cost`], [`pressure`] |
//!
//! [`ssa`] puts a variable into SSA form, and [`bytes`] and [`scalable`] read a value as another type.
//! [`loops`] lists each loop's blocks, [`versioning`] puts a copy of one behind a test, and
//! [`promotion`] keeps its fields in registers. [`points`] says where code is to be added, and [`order`]
//! orders blocks for a solver.

#![forbid(unsafe_code)]

pub mod arithmetic;
pub mod bytes;
pub mod calls;
pub mod checks;
pub mod conditions;
pub mod cost;
pub mod counters;
pub mod dead_code;
mod eagerness;
pub mod edges;
mod known_bits;
pub mod loops;
pub mod memory;
pub mod order;
mod outcomes;
pub mod phis;
pub mod places;
pub mod pointers;
pub mod points;
pub mod pressure;
pub mod promotion;
mod range;
pub mod relations;
pub mod scalable;
pub mod speculation;
pub mod ssa;
pub mod versioning;

pub use eagerness::Eagerness;
pub use known_bits::KnownBits;
pub use outcomes::Outcomes;
pub use range::{Interval, Range};

#[cfg(test)]
passes_ir::link_llvm!();
