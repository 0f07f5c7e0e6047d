//! The host: its pass builder, its command line and its errors.

use super::*;

/// LLVM's `PassBuilder`.
pub type PassBuilderRef = *mut c_void;
/// A `cl::list<std::string>`, which lives as long as the process.
pub type FlagRef = *const c_void;

/// The optimisation level of a default pipeline.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// `-O0`.
    O0,
    /// `-O1`.
    O1,
    /// `-O2`.
    O2,
    /// `-O3`.
    O3,
    /// `-Os`.
    Os,
    /// `-Oz`.
    Oz,
}

/// Why the host asks for passes: they are named, may replace a built-in, or join at an extension
/// point.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// A textual pipeline, such as that of `-passes=`, names the pass.
    Named,
    /// A default pipeline holds a built-in that the pass may replace.
    InsteadOf,
    /// The extension point `PipelineStart`.
    Start,
    /// The extension point `Peephole`.
    Peephole,
    /// The extension point `ScalarOptimizerLate`.
    ScalarLate,
    /// The extension point `VectorizerStart`.
    VectorizerStart,
    /// The extension points `OptimizerLast` and `FullLinkTimeOptimizationLast`.
    End,
}

#[repr(C)]
pub struct RawRequest {
    pub point: Point,
    pub level: Level,
    pub takes_module_passes: bool,
    pub spelling: Text,
}

/// A pass with its parameters. The receiver owns `state` until it calls `release`.
#[repr(C)]
pub struct RawPass {
    pub state: *mut c_void,
    pub name: Text,
    /// The name with its parameters, as a pipeline would spell it.
    pub spelling: Text,
    pub is_for_modules: bool,
    pub is_required: bool,
    pub skips: unsafe extern "C" fn(state: *mut c_void, unit: Text) -> bool,
    /// `run` is a [`ModuleRunRef`] or a [`RunRef`].
    pub run: unsafe extern "C" fn(state: *mut c_void, run: *mut c_void) -> Change,
    pub release: unsafe extern "C" fn(state: *mut c_void),
}

/// The passes on offer to one `PassBuilder`. The receiver owns `state` until it calls `release`.
#[repr(C)]
pub struct RawCatalogue {
    pub state: *mut c_void,
    /// Calls [`passes_choose`] with `list`, for each pass that answers the request.
    pub choose: unsafe extern "C" fn(state: *mut c_void, request: RawRequest, list: *mut c_void),
    pub release: unsafe extern "C" fn(state: *mut c_void),
}

/// LLVM's `PassPluginLibraryInfo`.
#[repr(C)]
pub struct PluginInfo {
    /// The `LLVM_PLUGIN_API_VERSION` for which the plugin was built.
    pub api_version: u32,
    /// The plugin's name, as a C string that lasts.
    pub name: *const c_char,
    /// The plugin's own version, as a C string that lasts.
    pub version: *const c_char,
    /// What the host calls with each pass builder, for the plugin to offer its passes.
    pub register_callbacks: unsafe extern "C" fn(builder: PassBuilderRef),
    /// LLVM 22's `PreCodeGenCallback`, which is left null.
    #[cfg(since_llvm22)]
    pub before_code_generation: *const c_void,
}

// pipeline.cpp
unsafe extern "C" {
    pub fn passes_plugin_api_version() -> u32;
    pub fn passes_register_name(builder: PassBuilderRef, name: Text);
    pub fn passes_register_catalogue(builder: PassBuilderRef, catalogue: RawCatalogue);
    pub fn passes_choose(list: *mut c_void, pass: RawPass);
    pub fn passes_fatal_error(message: Text) -> !;
}

// flags.cpp
unsafe extern "C" {
    /// Null, or an address in the library that has registered the flag.
    pub fn passes_find_flag(name: Text) -> *const c_void;
    /// The texts must last. Without a `value_name` it takes no value.
    pub fn passes_add_flag(name: Text, value_name: Text, help: Text) -> FlagRef;
    pub fn passes_flag_values(flag: FlagRef, buffer: *mut Text, capacity: usize) -> usize;
}

// standalone.cpp
unsafe extern "C" {
    /// With a null `function` it runs a module pass.
    pub fn passes_run_standalone(module: LLVMModuleRef, function: LLVMValueRef, pass: RawPass);
}
