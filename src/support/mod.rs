//! What several passes share.

pub mod bytes;
pub mod edges;
mod log;
mod range;
pub mod removable;
pub mod scalable;
pub mod ssa;
mod tables;

pub use log::{Log, LogSettings, Stats};
pub use range::Range;
pub use tables::grown;
