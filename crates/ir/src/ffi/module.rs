//! Modules, globals and attributes.

use super::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawAttribute {
    /// Zero for a string attribute.
    pub kind: u32,
    pub key: Text,
}

// module.cpp
unsafe extern "C" {
    pub fn passes_module(run: ModuleRunRef) -> LLVMModuleRef;
    pub fn passes_close_module(run: ModuleRunRef);
    pub fn passes_invalidate_module(run: ModuleRunRef);
    pub fn passes_invalidate_function(run: ModuleRunRef, function: LLVMValueRef);
    /// The run ends with the module's.
    pub fn passes_begin_reading(run: ModuleRunRef, function: LLVMValueRef) -> RunRef;
    pub fn passes_begin_run(run: ModuleRunRef, function: LLVMValueRef) -> RunRef;
    pub fn passes_end_run(run: RunRef, most: Change);
    pub fn passes_has_exact_definition(global: LLVMValueRef) -> bool;
    pub fn passes_is_address_taken(function: LLVMValueRef) -> bool;
    pub fn passes_find_global(module: LLVMModuleRef, name: Text) -> LLVMValueRef;
    pub fn passes_add_function(
        module: LLVMModuleRef,
        name: Text,
        signature: LLVMTypeRef,
        has_body: bool,
    ) -> LLVMValueRef;
    pub fn passes_clone_function(original: LLVMValueRef, name: Text) -> LLVMValueRef;
    pub fn passes_add_variable(
        module: LLVMModuleRef,
        name: Text,
        initializer: LLVMValueRef,
        is_constant: bool,
    ) -> LLVMValueRef;
    pub fn passes_add_structor(function: LLVMValueRef, priority: u16, is_destructor: bool);
    pub fn passes_has_attribute(
        function_or_call: LLVMValueRef,
        index: u32,
        wanted: RawAttribute,
    ) -> bool;
    /// Whether it takes neither a number, a type nor a range.
    pub fn passes_is_plain_attribute(kind: u32) -> bool;
}

// boundaries.cpp
unsafe extern "C" {
    pub fn passes_argument_number(argument: LLVMValueRef) -> u32;
    pub fn passes_takes_as_passed(function: LLVMValueRef, parameter: u32) -> bool;
    pub fn passes_is_thread_dependent(constant: LLVMValueRef) -> bool;
    pub fn passes_known_alignment(pointer: LLVMValueRef, layout: LLVMTargetDataRef) -> u64;
    pub fn passes_entry_count(function: LLVMValueRef, count: *mut u64) -> bool;
    pub fn passes_allow_global_accesses(function_or_call: LLVMValueRef);
    pub fn passes_allow_poison_result(function_or_call: LLVMValueRef);
    pub fn passes_forbid_debugger_calls(function: LLVMValueRef);
    pub fn passes_make_read_only(variable: LLVMValueRef);
}
