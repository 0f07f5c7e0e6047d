//! A plugin: its table of passes, and the state that is its own.

use std::ffi::CStr;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, OnceLock};

use passes_ir::host;

use crate::Pass;
use crate::flags::Flags;
use crate::pass::is_word;

/// Makes the crate, which must be a `cdylib`, a plugin with these [passes](Pass).
///
/// ```ignore
/// passes_kit::plugin! { passes: [Pass::function("same-arms", run)] }
/// ```
///
/// Its flags are named after the package. For `same-arms` they are these, and they may also stand in
/// the environment variable `SAME_ARMS_FLAGS`:
///
/// | Flag | Effect |
/// |---|---|
/// | `-same-arms-passes=PASS,…` or `none` | Which passes take their places in default pipelines |
/// | `-same-arms-skip=PASS,PASS@FUNCTION,…` | Which do not, at all or for one function |
/// | `-same-arms-plan=FILE` | Follows a plan of `passdiff tune` |
/// | `-same-arms-debug=PASS,…` | Prints what they [trace](crate::Log::trace) |
/// | `-same-arms-stats` | Prints what they [count](crate::Log::count) |
/// | `-same-arms-verify` | Checks the IR and the preserved analyses after each pass |
/// | `-same-arms-rewrite-limit=N` | [Permits](crate::Log::permit) only the first N rewrites |
///
/// `flag_prefix: "my",` before `passes` chooses another beginning for the flags.
#[macro_export]
macro_rules! plugin {
    (passes: $passes:expr $(,)?) => {
        $crate::plugin! { flag_prefix: env!("CARGO_PKG_NAME"), passes: $passes }
    };
    (flag_prefix: $prefix:expr, passes: $passes:expr $(,)?) => {
        const _: () = {
            static THE_PLUGIN: $crate::entry::Plugin = $crate::entry::Plugin::new(
                concat!(env!("CARGO_PKG_NAME"), "\0"),
                concat!(env!("CARGO_PKG_VERSION"), "\0"),
                $prefix,
                &$passes,
            );

            // The loader calls the functions in these sections in the order of their numbers. So
            // this comes before the bridge's constructors, which would misread the classes of
            // another version of LLVM.
            #[unsafe(link_section = ".init_array.00101")]
            #[used]
            static ON_LOADING: extern "C" fn() = {
                extern "C" fn on_loading() {
                    $crate::entry::load(&THE_PLUGIN)
                }
                on_loading
            };

            // LLVM looks this name up in each plugin by itself, so it clashes with nothing.
            #[unsafe(no_mangle)]
            extern "C" fn llvmGetPassPluginInfo() -> $crate::entry::PluginInfo {
                $crate::entry::info()
            }
        };
    };
}

/// What [`plugin!`] declares.
pub struct Plugin {
    pub(crate) name: &'static CStr,
    pub(crate) version: &'static CStr,
    pub(crate) flag_prefix: &'static str,
    pub(crate) passes: &'static [Pass],
    /// Those that the host's parser knows, each with the end of its name.
    pub(crate) registered_flags: OnceLock<Vec<(&'static str, host::Flag)>>,
    pub(crate) flags: OnceLock<Flags>,
    /// The rewrites that this process has asked for under a limit.
    pub(crate) rewrites: AtomicU64,
    /// The addresses of the live pass builders that have the plugin's callbacks.
    pub(crate) builders: Mutex<Vec<usize>>,
}

impl Plugin {
    /// The name and the version end in a NUL.
    pub const fn new(
        name: &'static str,
        version: &'static str,
        flag_prefix: &'static str,
        passes: &'static [Pass],
    ) -> Self {
        assert!(is_word(flag_prefix), "a flag holds only letters, digits, '-', '_' and '.'");
        let mut rest = passes;
        while let [pass, others @ ..] = rest {
            assert!(!is_among(pass, others), "two passes of the plugin have one name");
            rest = others;
        }
        Self {
            name: c_text(name),
            version: c_text(version),
            flag_prefix,
            passes,
            registered_flags: OnceLock::new(),
            flags: OnceLock::new(),
            rewrites: AtomicU64::new(0),
            builders: Mutex::new(Vec::new()),
        }
    }

    /// The environment variable that may hold its flags.
    pub(crate) fn flag_variable(&self) -> String {
        self.name.to_string_lossy().to_uppercase().replace('-', "_") + "_FLAGS"
    }

    /// Those that are no printers.
    pub(crate) fn transformations(&self) -> impl Iterator<Item = &'static Pass> + use<> {
        self.passes.iter().filter(|pass| !pass.is_printer)
    }
}

const fn c_text(text: &str) -> &CStr {
    match CStr::from_bytes_with_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("the text needs one NUL, at its end"),
    }
}

const fn is_among(pass: &Pass, mut others: &[Pass]) -> bool {
    while let [other, rest @ ..] = others {
        if other.is_printer == pass.is_printer && other.name.eq_ignore_ascii_case(pass.name) {
            return true;
        }
        others = rest;
    }
    false
}
