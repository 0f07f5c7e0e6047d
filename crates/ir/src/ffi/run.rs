//! One run of a pass.

use super::*;

// setting.cpp
unsafe extern "C" {
    pub fn passes_setting(function: LLVMValueRef) -> RawSetting;
}

// run.cpp
unsafe extern "C" {
    pub fn passes_function(run: RunRef) -> LLVMValueRef;
    pub fn passes_close_scope(run: RunRef, is_edited: bool);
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
    pub fn passes_verify_module(run: ModuleRunRef) -> *mut c_char;
}

/// A request for the result of a plugin's own analysis.
#[repr(C)]
pub struct RawAnalysis {
    /// Eight bytes that stand for the analysis. They and the name must last.
    pub key: *mut c_void,
    pub name: Text,
    pub reads_only_control_flow: bool,
    /// Whether a result that the manager has must go first.
    pub is_stale: bool,
    /// It gives null on failure.
    pub compute: unsafe extern "C" fn(context: *mut c_void) -> *mut c_void,
    pub context: *mut c_void,
    pub release: unsafe extern "C" fn(result: *mut c_void),
}

// analyses.cpp. Both give null if `compute` has failed, or is running already.
unsafe extern "C" {
    pub fn passes_function_analysis(run: RunRef, request: RawAnalysis) -> *mut c_void;
    pub fn passes_module_analysis(run: ModuleRunRef, request: RawAnalysis) -> *mut c_void;
}
