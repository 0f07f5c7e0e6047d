//! Merging and moving instructions: operations, metadata, aliases and what the target affords.

use super::*;

/// A kind of metadata on instructions, or several that belong together.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MetadataKind {
    /// `!llvm.access.group`, and the older `!llvm.mem.parallel_loop_access`: the iterations of some
    /// loops do not depend on each other through the access. It may be copied only to an access in
    /// the same iteration of each loop.
    AccessGroups,
    /// `!tbaa` and `!tbaa.struct`: as which types the memory is accessed.
    AccessTypes,
    /// `!alias.scope` and `!noalias`.
    AliasScopes,
    /// `!llvm.loop`, on the terminator of a latch.
    Loop,
    /// `!nonnull`.
    NonNull,
    /// `!noundef`.
    NoUndef,
    /// `!unpredictable`, on a select that is not to become a branch.
    Unpredictable,
}

/// Whether two locations overlap: LLVM's `AliasResult`.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aliasing {
    /// They share no byte.
    No,
    /// Nothing is known.
    May,
    /// They share some bytes, but begin at different addresses.
    Partial,
    /// They begin at the same address. Their sizes may differ.
    Must,
}

#[repr(C)]
pub struct ModRef {
    pub writes: bool,
    pub reads: bool,
}

#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "the bridge makes these")]
pub enum Atomicity {
    None,
    Unordered,
    Monotonic,
    Release,
    /// Also any `atomicrmw` or `cmpxchg`.
    Stronger,
}

/// What an instruction has to do with other threads and with coroutines. Only a call has the rest.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Concurrency {
    pub atomicity: Atomicity,
    pub lacks_nosync: bool,
    pub returns_twice: bool,
    /// Within a coroutine that has yet to be split.
    pub is_coroutine_intrinsic: bool,
    pub is_memory_intrinsic: bool,
    pub is_allocator: bool,
}

// operations.cpp
unsafe extern "C" {
    /// A call's purity is that of its memory effects alone.
    pub fn passes_operation(inst: LLVMValueRef) -> RawOperation;
    pub fn passes_describe_call(call: LLVMValueRef) -> super::RawCall;
    pub fn passes_is_same_operation(inst: LLVMValueRef, other: LLVMValueRef) -> bool;
    pub fn passes_is_speculatable(inst: LLVMValueRef) -> bool;
    pub fn passes_has_same_annotations(inst: LLVMValueRef, twin: LLVMValueRef) -> bool;
    pub fn passes_intersect_annotations(survivor: LLVMValueRef, twin: LLVMValueRef) -> bool;
    pub fn passes_drop_annotations(inst: LLVMValueRef);
    /// In this and the next, a null instruction is one without metadata.
    pub fn passes_has_same_metadata(
        inst: LLVMValueRef,
        other: LLVMValueRef,
        kind: MetadataKind,
    ) -> bool;
    pub fn passes_copy_metadata(inst: LLVMValueRef, model: LLVMValueRef, kind: MetadataKind);
    pub fn passes_has_same_alias_tags(inst: LLVMValueRef, other: LLVMValueRef) -> bool;
}

// aliases.cpp
unsafe extern "C" {
    pub fn passes_open_aliases(run: RunRef) -> AliasesRef;
    pub fn passes_close_aliases(aliases: AliasesRef);
    pub fn passes_alias(aliases: AliasesRef, one: RawLocation, other: RawLocation) -> Aliasing;
    pub fn passes_mod_ref(aliases: AliasesRef, inst: LLVMValueRef, location: RawLocation)
    -> ModRef;
    pub fn passes_is_constant_memory(aliases: AliasesRef, location: RawLocation) -> bool;
    pub fn passes_may_have_escaped(
        aliases: AliasesRef,
        object: LLVMValueRef,
        at: LLVMValueRef,
    ) -> bool;
    pub fn passes_is_library_call(aliases: AliasesRef, call: LLVMValueRef) -> bool;
    pub fn passes_concurrency(inst: LLVMValueRef) -> Concurrency;
    pub fn passes_types_differ(
        aliases: AliasesRef,
        tag: *const c_void,
        other: *const c_void,
    ) -> bool;
    pub fn passes_writes_anywhere(call: LLVMValueRef) -> bool;
    pub fn passes_is_aliased_argument(value: LLVMValueRef) -> bool;
}

// target.cpp
unsafe extern "C" {
    pub fn passes_has_fast_load(run: RunRef, bits: u32, from: RawAddress) -> bool;
    pub fn passes_is_free_resize(
        run: RunRef,
        from: LLVMTypeRef,
        to: LLVMTypeRef,
        is_signed: bool,
    ) -> bool;
    pub fn passes_register_count(run: RunRef, ty: LLVMTypeRef) -> u32;
    pub fn passes_vector_bits(run: RunRef) -> u64;
}
