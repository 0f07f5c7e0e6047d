//! Turns the user's files into IR.
//!
//! `search` finds the files behind the paths on the command line, by their `format` or in a
//! `database`. Each `file` becomes a module that is `ready` for passes. `programs` chooses the
//! modules that belong to each `main`.

mod database;
mod file;
mod format;
pub mod programs;
mod ready;
mod search;

pub use file::Input;
pub use format::Format;
pub use ready::KEEPS_OPTNONE;
pub use search::{Project, discover, sole_file};
