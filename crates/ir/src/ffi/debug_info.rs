//! Debug records.

use super::*;

// debug_info.cpp
unsafe extern "C" {
    pub fn passes_salvage(inst: LLVMValueRef);
    pub fn passes_source_name(local: LLVMValueRef) -> Text;
    /// The file, and a line that is zero if there is none.
    pub fn passes_source_location(inst: LLVMValueRef, line: *mut u32) -> Text;
    pub fn passes_describe_part(
        whole: LLVMValueRef,
        part: LLVMValueRef,
        offset: u64,
        size: u64,
        padding: u64,
    );
    pub fn passes_withdraw_distant_records(
        run: RunRef,
        blocks: *const LLVMBasicBlockRef,
        count: usize,
    );
    pub fn passes_withdraw_records(block: LLVMBasicBlockRef, join: LLVMBasicBlockRef);
    pub fn passes_describe_partial_write(
        whole: LLVMValueRef,
        part: LLVMValueRef,
        offset: u64,
        size: u64,
    );
    pub fn passes_describe_promotion(
        alloca: LLVMValueRef,
        definitions: *const LLVMValueRef,
        count: usize,
    );
    pub fn passes_forget_records(alloca_or_write: LLVMValueRef);
    pub fn passes_forget_contents(allocas: *const LLVMValueRef, count: usize);
    pub fn passes_is_described(alloca: LLVMValueRef) -> bool;
}
