//! One run of a pass, and the host around it.

use super::*;

// setting.cpp
unsafe extern "C" {
    pub fn passes_setting(function: LLVMValueRef) -> RawSetting;
}

// run.cpp
unsafe extern "C" {
    pub fn passes_function(run: RunRef) -> LLVMValueRef;
    pub fn passes_close_scope(run: RunRef);
    pub fn passes_set_tree_updates(run: RunRef, updates: TreeUpdates);
    pub fn passes_wants_remarks(run: RunRef) -> bool;
    pub fn passes_remark(
        run: RunRef,
        kind: RemarkKind,
        name: Text,
        at: LLVMValueRef,
        message: Text,
    );
}

// verify.cpp
unsafe extern "C" {
    pub fn passes_begin_verification(run: RunRef);
    /// Returns null if all is well.
    pub fn passes_verify(run: RunRef, claim: Change) -> *mut c_char;
}

// pipeline.cpp, flags.cpp and standalone.cpp
unsafe extern "C" {
    pub fn passes_plugin_api_version() -> u32;
    pub fn passes_register_name(builder: PassBuilderRef, name: Text);
    pub fn passes_register_catalogue(builder: PassBuilderRef, catalogue: RawCatalogue);
    pub fn passes_fatal_error(message: Text) -> !;
    /// Our flags from the host's command line, one to a line.
    pub fn passes_command_line() -> *mut c_char;
    #[allow(dead_code, reason = "only the unit tests run without a host")]
    pub fn passes_run_standalone(function: LLVMValueRef, pass: RawPass);
}
