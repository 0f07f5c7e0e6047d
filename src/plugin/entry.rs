//! The one symbol that the library exports.

use std::ffi::CStr;

use super::catalogue::Catalogue;
use crate::llvm::host::{self, PassBuilderRef, PluginInfo};

const VERSION: &CStr =
    match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
        Ok(version) => version,
        Err(_) => panic!("a version holds no NUL"),
    };

// SAFETY: LLVM looks this name up in each plugin by itself, so it clashes with nothing.
#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    PluginInfo::new(c"passes", VERSION, register)
}

unsafe extern "C" fn register(builder: PassBuilderRef) {
    // SAFETY: LLVM calls this with its pass builder.
    unsafe { host::register(builder, Catalogue::new()) };
}
