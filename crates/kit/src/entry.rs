//! What the host calls, through [`plugin!`](crate::plugin): a check while it loads the library, and
//! then the one exported symbol.

use std::sync::OnceLock;

use passes_ir::LLVM_MAJOR;
pub use passes_ir::host::PluginInfo;
use passes_ir::host::{self, PassBuilderRef};

use crate::catalogue::Catalogue;
use crate::flags;
pub use crate::plugin::Plugin;

/// Each plugin is linked with its own copy of this crate.
static LOADED: OnceLock<&'static Plugin> = OnceLock::new();

/// Ends the process if the plugin cannot work in it.
pub fn load(plugin: &'static Plugin) {
    let file = host::library_at((&raw const LOADED).cast()).unwrap_or_default();
    let outcome = check_version(&file).and_then(|()| flags::register(plugin, &file));
    if let Err(problem) = outcome {
        eprintln!("error: {problem}");
        // SAFETY: it only ends the process, without the exit handlers of a host that is half started.
        unsafe { libc::_exit(1) }
    }
    LOADED.get_or_init(|| plugin);
}

fn check_version(file: &str) -> Result<(), String> {
    let host = match host::version_of_host() {
        Some([LLVM_MAJOR, ..]) => return Ok(()),
        Some([major, minor, patch]) => format!("LLVM {major}.{minor}.{patch}"),
        None => match host::library_of_host() {
            Some(library) => format!("an LLVM older than 16, from {library}"),
            None => "no LLVM that it shares with plugins".to_owned(),
        },
    };
    Err(format!(
        "{file} was built for LLVM {LLVM_MAJOR}, but this program has {host}; \
         `passdiff doctor` says what to use"
    ))
}

/// The result of `llvmGetPassPluginInfo`.
pub fn info() -> PluginInfo {
    unsafe extern "C" fn register(builder: PassBuilderRef) {
        if let Some(catalogue) = Catalogue::unless_known(loaded(), builder.addr()) {
            // SAFETY: LLVM calls this with its pass builder.
            unsafe { host::register(builder, catalogue) };
        }
    }
    PluginInfo::new(loaded().name, loaded().version, register)
}

fn loaded() -> &'static Plugin {
    LOADED.get().expect("the loader has run the library's constructors")
}
