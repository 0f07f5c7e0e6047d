//! Optimisation passes for LLVM's new pass manager. `docs/architecture.md` is the map.
//!
//! Imports go one way: `plugin` → `passes` → `support` → `llvm`. The Rust modules are internal;
//! `llvm` is public only so that the compile-time tests can try to break its promise.

#[doc(hidden)]
#[allow(unsafe_code)]
pub mod llvm;
#[forbid(unsafe_code)]
mod passes;
mod plugin;
#[forbid(unsafe_code)]
mod support;
