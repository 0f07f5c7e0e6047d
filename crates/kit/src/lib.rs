//! Write a plugin for LLVM's new pass manager in safe Rust.
//!
//! A plugin is a `cdylib` with this one dependency, and one call of [`plugin!`]:
//!
//! ```ignore
//! use passes_kit::ir::{Block, Subject};
//! use passes_kit::{Log, Parameters, Pass};
//!
//! passes_kit::plugin! { passes: [Pass::function("count-instructions", count)] }
//!
//! fn count(subject: &mut Subject, _: &Parameters, log: &Log) {
//!     let count = subject.edit(|f| f.flow.blocks().flat_map(Block::instructions).count());
//!     log.count("instructions", count);
//! }
//! ```
//!
//! - [`Pass`] names a pass, and says where it stands in default pipelines.
//! - [`Log`] gives it traces, statistics and bisection.
//! - [`ir`] is the IR with LLVM's analyses, and [`analysis`] has further ones.
//!
//! The plugin is built for the LLVM of `LLVM_CONFIG`, or else for the newest supported version. One of
//! the features `llvm18` to `llvm22` pins it.

#![deny(unsafe_code)]

mod catalogue;
mod driver;
#[allow(unsafe_code)]
#[doc(hidden)]
pub mod entry;
mod flags;
mod log;
mod parameters;
mod pass;
mod plan;
mod plugin;
mod table;

pub use log::Log;
pub use parameters::Parameters;
pub use pass::{Mode, Pass, Place};
pub use passes_analysis as analysis;
pub use passes_ir as ir;
pub use passes_ir::host::Level;

#[cfg(test)]
passes_ir::link_llvm!();
