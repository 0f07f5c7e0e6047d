//! What the host calls: a check while it loads the library, and then the one exported symbol.

use super::catalogue::Catalogue;
use crate::llvm::host::{self, PassBuilderRef};
use crate::llvm::version;

// SAFETY: the loader calls each function in this section, in the order of the sections' numbers. So
// this runs before the bridge's constructors, which would misread another version's classes.
#[unsafe(link_section = ".init_array.00101")]
#[used]
static ON_LOADING: extern "C" fn() = refuse_other_versions;

extern "C" fn refuse_other_versions() {
    let host = match version::of_host() {
        Some([version::MAJOR, ..]) => return,
        Some([major, minor, patch]) => format!("LLVM {major}.{minor}.{patch}"),
        None => match version::library_of_host() {
            Some(library) => format!("an LLVM older than 16, from {library}"),
            None => "no LLVM that it shares with plugins".to_owned(),
        },
    };
    eprintln!(
        "error: libpasses.so was built for LLVM {}, but this program has {host}; \
         `passdiff doctor` says what to use",
        version::MAJOR
    );
    // SAFETY: it only ends the process, without the exit handlers of a host that is half started.
    unsafe { libc::_exit(1) }
}

/// The one registration, whatever the version's entry point.
unsafe extern "C" fn register(builder: PassBuilderRef) {
    // SAFETY: LLVM calls this with its pass builder.
    unsafe { host::register(builder, Catalogue::new()) };
}

/// The crate makes the exported symbol. It can neither name a pass nor preserve single analyses, so
/// its pass builder is handed on.
#[cfg(feature = "llvm18")]
#[llvm_plugin::plugin(name = "passes", version = "0.1.0")]
fn enter(builder: &mut llvm_plugin::PassBuilder) {
    const _: () = assert!(size_of::<llvm_plugin::PassBuilder>() == size_of::<PassBuilderRef>());
    // SAFETY: in the pinned version of the crate, its one field points to LLVM's pass builder.
    unsafe { register(std::mem::transmute_copy(builder)) }
}

// SAFETY: LLVM looks this name up in each plugin by itself, so it clashes with nothing.
#[cfg(not(feature = "llvm18"))]
#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> host::PluginInfo {
    let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes();
    let version = std::ffi::CStr::from_bytes_with_nul(version).expect("a version holds no NUL");
    host::PluginInfo::new(c"passes", version, register)
}
