//! Optimisation passes for LLVM's new pass manager. `docs/architecture.md` is the map.
//!
//! Imports go one way: `plugin` → `passes` → `support` → `llvm`. The Rust modules are internal;
//! `llvm` is public only so that the compile-time tests can try to break its promise.

#[cfg(feature = "llvm18")]
extern crate inkwell_for_18 as inkwell;
#[cfg(feature = "llvm18")]
extern crate llvm_sys_18 as llvm_sys;
#[cfg(feature = "llvm19")]
extern crate llvm_sys_19 as llvm_sys;
#[cfg(feature = "llvm20")]
extern crate llvm_sys_20 as llvm_sys;
#[cfg(feature = "llvm21")]
extern crate llvm_sys_21 as llvm_sys;
#[cfg(feature = "llvm22")]
extern crate llvm_sys_22 as llvm_sys;

#[doc(hidden)]
#[allow(unsafe_code)]
pub mod llvm;
#[forbid(unsafe_code)]
mod passes;
mod plugin;
#[forbid(unsafe_code)]
mod support;
