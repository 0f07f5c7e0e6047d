//! Sizes and accesses, and the edits that keep the control flow.

use super::*;

// memory.cpp
unsafe extern "C" {
    pub fn passes_has_fixed_size(ty: LLVMTypeRef) -> bool;
    pub fn passes_is_legal_integer(layout: LLVMTargetDataRef, bits: u64) -> bool;
    pub fn passes_is_integral(layout: LLVMTargetDataRef, pointer_type: LLVMTypeRef) -> bool;
    pub fn passes_index_bits(layout: LLVMTargetDataRef, pointer_type: LLVMTypeRef) -> u32;
    pub fn passes_is_static_alloca(alloca: LLVMValueRef) -> bool;
    pub fn passes_alloca_size(alloca: LLVMValueRef, size: *mut u64) -> bool;
    pub fn passes_alignment(alloca_or_access: LLVMValueRef) -> u64;
    pub fn passes_bulk_alignment(bulk: LLVMValueRef, operand: u32) -> u64;
    pub fn passes_is_volatile(inst: LLVMValueRef) -> bool;
    pub fn passes_gep_offset(gep: LLVMValueRef, offset: *mut GepOffset) -> bool;
    /// Writes a stride for each index, unless it returns false.
    pub fn passes_gep_strides(gep: LLVMValueRef, strides: *mut i64, fields: *mut i64) -> bool;
    pub fn passes_keeps_non_null(gep: LLVMValueRef) -> bool;
    pub fn passes_promises_non_null(load: LLVMValueRef) -> bool;
    pub fn passes_is_null_invalid(function: LLVMValueRef, pointer_type: LLVMTypeRef) -> bool;
    pub fn passes_access_traits(access: LLVMValueRef) -> RawTraits;

    pub fn passes_is_readable(
        run: RunRef,
        load: LLVMValueRef,
        base: LLVMValueRef,
        offset: u64,
        before: LLVMValueRef,
    ) -> bool;
}

// edits.cpp
unsafe extern "C" {
    pub fn passes_erase(run: RunRef, inst: LLVMValueRef);
    pub fn passes_drop_bundle_operand(assume: LLVMValueRef, operand: u32);
    pub fn passes_make_speculative(inst: LLVMValueRef);
    /// Null if there is no place for a `freeze` that all the uses would come after.
    pub fn passes_freeze_everywhere(value: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_inherit_access_tags(part: LLVMValueRef, whole: LLVMValueRef, offset: u64);
    pub fn passes_build_phi(block: LLVMBasicBlockRef, ty: LLVMTypeRef, edges: u32) -> LLVMValueRef;
    pub fn passes_build_alloca(like: LLVMValueRef, ty: LLVMTypeRef, align: u64) -> LLVMValueRef;
    pub fn passes_build_load(
        builder: LLVMBuilderRef,
        ty: LLVMTypeRef,
        from: RawAddress,
    ) -> LLVMValueRef;
    pub fn passes_build_store(
        builder: LLVMBuilderRef,
        value: LLVMValueRef,
        to: RawAddress,
    ) -> LLVMValueRef;
    pub fn passes_build_access_like(
        builder: LLVMBuilderRef,
        access: LLVMValueRef,
        pointer: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn passes_build_fill_like(
        builder: LLVMBuilderRef,
        fill: LLVMValueRef,
        to: RawAddress,
        size: u64,
    ) -> LLVMValueRef;
    pub fn passes_build_copy_like(
        builder: LLVMBuilderRef,
        copy: LLVMValueRef,
        to: RawAddress,
        from: RawAddress,
        size: u64,
    ) -> LLVMValueRef;
    pub fn passes_build_call_like(
        builder: LLVMBuilderRef,
        call: LLVMValueRef,
        argument: LLVMValueRef,
    );
    pub fn passes_build_select_like(
        builder: LLVMBuilderRef,
        model: LLVMValueRef,
        condition: LLVMValueRef,
        if_true: LLVMValueRef,
        if_false: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn passes_build_assume(run: RunRef, builder: LLVMBuilderRef, condition: LLVMValueRef);
}
