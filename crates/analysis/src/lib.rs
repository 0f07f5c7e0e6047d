//! Analyses and rewriting utilities that passes share. Plugins get this crate as
//! `passes_kit::analysis`.
//!
//! Each question is answered in one place, so that an answer that improves does so for every pass.
//!
//! | Question | Where |
//! |---|---|
//! | What holds on this edge? | [`edges`], [`conditions`] |
//! | Which values can this integer have, and how do these two relate? | [`Range`], [`Outcomes`] |
//! | Is `a + 3 < b` wherever this block runs? | [`relations`], [`arithmetic`] |
//! | Does this phi have just one value? | [`phis`] |
//! | Does it count the trips of a loop? | [`counters`] |
//! | What is done with this pointer? | [`pointers`] |
//! | Has memory been written between here and there? | [`memory`] |
//! | Can this load run early? | [`speculation`] |
//! | Can this instruction go? | [`dead_code`] |
//! | What does it cost? | [`cost`] |
//!
//! [`ssa`] puts a variable into SSA form, and [`bytes`] and [`scalable`] read a value as another type.
//! [`loops`] lists each loop's blocks, [`versioning`] puts a copy of one behind a test, and [`order`]
//! orders blocks for a solver.

#![forbid(unsafe_code)]

pub mod arithmetic;
pub mod bytes;
pub mod conditions;
pub mod cost;
pub mod counters;
pub mod dead_code;
pub mod edges;
pub mod loops;
pub mod memory;
pub mod order;
mod outcomes;
pub mod phis;
pub mod pointers;
mod range;
pub mod relations;
pub mod scalable;
pub mod speculation;
pub mod ssa;
pub mod versioning;

pub use outcomes::Outcomes;
pub use range::{Interval, Range};

#[cfg(test)]
passes_ir::link_llvm!();
