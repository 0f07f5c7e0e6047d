//! What several passes share.

pub mod bytes;
mod log;
pub mod removable;
pub mod ssa;

pub use log::{Log, LogSettings, Stats};
