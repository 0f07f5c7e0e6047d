//! Finds LLVM and the plugin, and runs the tools.
//!
//! Every child runs through `process`, and `toolchain` knows where the tools are. On those stand
//! `pipelines`, which asks opt what it accepts, `opt`, which optimises, `program`, which builds and
//! runs, and `host`, which tries the compilers that may load the plugin.

pub mod host;
pub mod opt;
pub mod pipelines;
pub mod plugin;
pub mod process;
pub mod program;
pub mod rustc;
pub mod scratch;
pub mod symbols;
mod toolchain;
pub mod version;

pub use toolchain::Toolchain;
