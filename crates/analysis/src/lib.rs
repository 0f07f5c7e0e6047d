//! Analyses and rewriting utilities that passes share. Plugins get this crate as
//! `passes_kit::analysis`.
//!
//! Each question is answered in one place, so that an answer that improves does so for every pass.

#![forbid(unsafe_code)]

pub mod bytes;
pub mod dead_code;
pub mod edges;
mod outcomes;
mod range;
pub mod scalable;
pub mod ssa;

pub use outcomes::Outcomes;
pub use range::{Interval, Range};

#[cfg(test)]
passes_ir::link_llvm!();
