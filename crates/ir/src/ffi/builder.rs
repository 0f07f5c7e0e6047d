//! New instructions.

use super::*;

// builder.cpp
unsafe extern "C" {
    /// Frees an instruction that was just built, if a constant or one of its operands will do.
    pub fn passes_tidy(built: LLVMValueRef) -> LLVMValueRef;
    /// In the address space of the alloca `like`, unless that is null.
    pub fn passes_build_alloca(
        builder: LLVMBuilderRef,
        ty: LLVMTypeRef,
        align: u64,
        like: LLVMValueRef,
    ) -> LLVMValueRef;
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
    pub fn passes_build_select(
        builder: LLVMBuilderRef,
        model: LLVMValueRef,
        condition: LLVMValueRef,
        if_true: LLVMValueRef,
        if_false: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn passes_build_marker_like(
        builder: LLVMBuilderRef,
        marker: LLVMValueRef,
        alloca: LLVMValueRef,
    );
    /// False if a call there might be in any of several funclets.
    pub fn passes_is_funclet_known(run: RunRef, builder: LLVMBuilderRef) -> bool;
    /// Null if an intrinsic needs a constant that it is not given.
    pub fn passes_build_call(
        run: RunRef,
        builder: LLVMBuilderRef,
        callee: LLVMValueRef,
        arguments: *const LLVMValueRef,
        count: usize,
    ) -> LLVMValueRef;
    /// Null if the intrinsic has no such signature.
    pub fn passes_declare_intrinsic(
        module: LLVMModuleRef,
        id: u32,
        signature: LLVMTypeRef,
    ) -> LLVMValueRef;
    pub fn passes_build_binary_intrinsic(
        builder: LLVMBuilderRef,
        id: u32,
        left: LLVMValueRef,
        right: LLVMValueRef,
    ) -> LLVMValueRef;
}
