//! What several passes share.

pub mod bytes;
pub mod edges;
mod log;
mod range;
pub mod removable;
pub mod ssa;

pub use log::{Log, LogSettings, Stats};
pub use range::Range;
