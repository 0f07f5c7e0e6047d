//! Merging and moving instructions: operations, aliases and what the target affords.

use super::*;

// operations.cpp
unsafe extern "C" {
    pub fn passes_operation(inst: LLVMValueRef) -> RawOperation;
    pub fn passes_is_speculatable(inst: LLVMValueRef) -> bool;
    pub fn passes_promises_the_same(inst: LLVMValueRef, twin: LLVMValueRef) -> bool;
    pub fn passes_intersect_promises(survivor: LLVMValueRef, twin: LLVMValueRef) -> bool;
    pub fn passes_drop_promises(inst: LLVMValueRef);
    pub fn passes_build_copy(
        model: LLVMValueRef,
        operands: *const LLVMValueRef,
        before: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn passes_move_before(inst: LLVMValueRef, before: LLVMValueRef);
    pub fn passes_has_same_access_groups(inst: LLVMValueRef, other: LLVMValueRef) -> bool;
    pub fn passes_drop_access_groups(inst: LLVMValueRef);
    pub fn passes_inherit_access_groups(inst: LLVMValueRef, model: LLVMValueRef);
}

// aliases.cpp
unsafe extern "C" {
    pub fn passes_open_aliases(run: RunRef) -> AliasesRef;
    pub fn passes_close_aliases(aliases: AliasesRef);
    pub fn passes_may_write(aliases: AliasesRef, writer: LLVMValueRef, query: RawQuery) -> bool;
    pub fn passes_may_synchronise(aliases: AliasesRef, inst: LLVMValueRef) -> bool;
    pub fn passes_is_beyond_threads(aliases: AliasesRef, at: LLVMValueRef, query: RawQuery)
    -> bool;
    pub fn passes_types_differ(
        aliases: AliasesRef,
        tag: *const c_void,
        other: *const c_void,
    ) -> bool;
    pub fn passes_writes_anywhere(call: LLVMValueRef) -> bool;
    pub fn passes_is_aliased_argument(value: LLVMValueRef) -> bool;
    pub fn passes_has_scopes(inst: LLVMValueRef) -> bool;
    pub fn passes_has_same_tags(access: LLVMValueRef, other: LLVMValueRef) -> bool;
    pub fn passes_keep_memory(run: RunRef);
    /// `reader` stands just before a terminator.
    pub fn passes_add_memory_use(run: RunRef, reader: LLVMValueRef);
    pub fn passes_outdate_memory(run: RunRef);
}

// target.cpp
unsafe extern "C" {
    pub fn passes_is_slow(inst: LLVMValueRef) -> bool;
    pub fn passes_has_fast_load(run: RunRef, bits: u32, from: RawAddress) -> bool;
    pub fn passes_register_count(run: RunRef, ty: LLVMTypeRef) -> u32;
    pub fn passes_vector_bits(run: RunRef) -> u64;
}
