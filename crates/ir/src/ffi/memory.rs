//! Sizes and accesses, and the edits that keep the control flow.

use super::*;

// memory.cpp
unsafe extern "C" {
    /// An `LLVMTypeKind`.
    pub fn passes_type_kind(ty: LLVMTypeRef) -> u32;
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
    pub fn passes_is_null_invalid(function: LLVMValueRef, pointer_type: LLVMTypeRef) -> bool;
    pub fn passes_describe_access(access: LLVMValueRef) -> RawAccess;
    pub fn passes_is_dereferenceable(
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
    pub fn passes_drop_ub_implying(inst: LLVMValueRef);
    /// Null if there is no place for a `freeze` that all the uses would come after.
    pub fn passes_freeze_everywhere(value: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_inherit_access_tags(part: LLVMValueRef, whole: LLVMValueRef, offset: u64);
    pub fn passes_can_set_operand(inst: LLVMValueRef, operand: u32) -> bool;
    pub fn passes_set_operand(run: RunRef, inst: LLVMValueRef, operand: u32, value: LLVMValueRef);
    pub fn passes_add_phi(block: LLVMBasicBlockRef, ty: LLVMTypeRef) -> LLVMValueRef;
    /// This and the next return false, and do nothing, if the blocks are not the phi's.
    pub fn passes_set_incoming(
        phi: LLVMValueRef,
        from: LLVMBasicBlockRef,
        value: LLVMValueRef,
    ) -> bool;
    pub fn passes_set_entries(phi: LLVMValueRef, entries: *const RawEntry, count: usize) -> bool;
    pub fn passes_add_copy(
        run: RunRef,
        model: LLVMValueRef,
        operands: *const LLVMValueRef,
        before: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn passes_move_before(run: RunRef, inst: LLVMValueRef, before: LLVMValueRef);
    pub fn passes_keep_memory(run: RunRef);
    pub fn passes_outdate_memory(run: RunRef);
}
