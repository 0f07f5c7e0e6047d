//! The bridge's declarations, from which `tests/header.rs` writes the C++ header.
//!
//! Each function takes live objects of the kind that its parameter names say. One that takes a
//! `buffer` writes at most `capacity` items and returns how many there are in all. One that returns
//! a C string hands it over, to be freed with `LLVMDisposeMessage`.

mod builder;
mod debug_info;
mod flow;
mod host;
mod memory;
mod module;
mod operations;
mod run;
mod values;

use std::ffi::{c_char, c_void};

use llvm_sys::prelude::*;
use llvm_sys::target::LLVMTargetDataRef;

pub use builder::*;
pub use debug_info::*;
pub use flow::*;
pub use host::*;
pub use memory::*;
pub use module::*;
pub use operations::*;
pub use run::*;
pub use values::*;

/// One run of one pass over one function: the function, its analyses and their pending updates.
pub type RunRef = *mut c_void;
/// One run of one pass over a module.
pub type ModuleRunRef = *mut c_void;
/// A `WeakVH`.
pub type WeakRef = *mut c_void;
/// A batch of alias queries about a function that does not change meanwhile.
pub type AliasesRef = *mut c_void;
/// An expression of ScalarEvolution, which lives until the function is next edited.
pub type ExprRef = *const c_void;

/// Borrowed text, without a terminator.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    pub data: *const c_char,
    pub length: usize,
}

/// What running an instruction may do, besides reading memory and giving its value. The default is
/// nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effects {
    /// Whether it may read memory. Volatile and ordered stores count as reads.
    pub reads: bool,
    /// Whether it may write memory. Volatile loads, and atomic ones stronger than `unordered`,
    /// count as writes.
    pub writes: bool,
    /// Whether it may unwind out of the function: LLVM's `mayThrow`.
    pub unwinds: bool,
    /// Whether it may hang or end the program, as a call without `willreturn` may.
    pub may_not_return: bool,
    /// Whether it is a terminator or an exception pad, which its block cannot do without.
    pub is_terminator_or_pad: bool,
}

/// The poison-generating flags `nuw`, `nsw` and `nneg` of integer and address arithmetic. Others,
/// such as `exact` and `disjoint`, are not represented.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoisonFlags {
    /// `nuw`: the result is poison if it overflows as unsigned.
    pub no_unsigned_wrap: bool,
    /// `nsw`: the result is poison if it overflows as signed. On a `getelementptr` this is `nusw`,
    /// which `inbounds` includes.
    pub no_signed_wrap: bool,
    /// `nneg`, on a `zext` or a `uitofp`: the result is poison if the operand is negative.
    pub non_negative: bool,
}

#[repr(C)]
pub struct RawAttributes {
    /// Zero if there is no range.
    pub bits: u32,
    pub first: u64,
    pub last: u64,
    pub is_non_null: bool,
}

/// What a `getelementptr` adds to its base: `constant + index * scale`.
#[repr(C)]
pub struct GepOffset {
    pub constant: i64,
    /// Null if all indices are constant.
    pub index: LLVMValueRef,
    pub scale: i64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawUse {
    pub user: LLVMValueRef,
    pub operand: u32,
}

#[repr(C)]
pub struct RawEntry {
    pub from: LLVMBasicBlockRef,
    pub value: LLVMValueRef,
}

/// A pointer with its alignment.
#[repr(C)]
pub struct RawAddress {
    pub pointer: LLVMValueRef,
    pub align: u64,
}

/// What an instruction's value depends on.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purity {
    /// Its operands alone.
    Pure,
    /// Its operands, and memory that it does not write.
    Reads,
    /// More than that: two like instructions cannot be merged.
    Impure,
}

#[repr(C)]
pub struct RawOperation {
    pub purity: Purity,
    pub is_commutative: bool,
    /// The opcode, with a call's convention or the length of a member path.
    pub code: u32,
    /// A mask, a member path, a source type or a call's binding attributes, as a number.
    pub detail: u64,
}

#[repr(C)]
pub struct RawAccess {
    /// The type tag's metadata, or null.
    pub tag: *const c_void,
    /// Negative if it is scalable.
    pub size: i64,
    pub index_bits: u32,
    pub is_atomic: bool,
    pub is_unordered: bool,
    pub is_invariant: bool,
    pub is_in_invariant_group: bool,
    pub has_scopes: bool,
}

/// How far an access may reach from its pointer.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RawExtent {
    Exactly,
    AtMost,
    Scaled,
    Anywhere,
}

/// The memory of `access`: a call, or a load or store as if through `pointer`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawLocation {
    pub access: LLVMValueRef,
    pub pointer: LLVMValueRef,
    pub extent: RawExtent,
    pub size: u64,
    pub trusts_types: bool,
    pub spans_iterations: bool,
}

/// `start + step * trip`.
#[repr(C)]
pub struct RawRecurrence {
    /// Null if the expression is no such thing.
    pub start: ExprRef,
    pub step: i64,
    pub no_self_wrap: bool,
}

/// One entry of a loop's metadata.
#[repr(C)]
pub struct RawLoopHint {
    pub name: Text,
    pub has_value: bool,
    pub value: u32,
}

/// What may keep a call from being merged or copied.
#[repr(C)]
pub struct RawCall {
    pub is_convergent: bool,
    pub is_no_duplicate: bool,
    pub is_no_merge: bool,
    pub is_must_tail: bool,
    pub is_strict_float: bool,
    pub is_volatile_assembly: bool,
    pub is_in_coroutine: bool,
    pub returns_twice: bool,
    pub returns_new_object: bool,
    pub returns_target_type: bool,
    pub takes_metadata: bool,
}

/// When the dominator trees learn of a changed edge.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TreeUpdates {
    /// In one batch, when a tree is next needed. This is the default.
    Lazy,
    /// At once.
    Eager,
    /// Never: a tree is made anew when it is next needed.
    Recalculate,
}

/// The most that a pass has changed. Each level includes those before it.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    #[default]
    Nothing,
    Instructions,
    ControlFlow,
}

#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    Applied,
    Missed,
}

#[repr(C)]
pub struct RawSetting {
    /// Whether it has any `sanitize_*` attribute.
    pub has_sanitizer: bool,
    pub checks_undefined: bool,
    pub declines_bounds_checks: bool,
    pub wants_small_code: bool,
    pub has_funclets: bool,
    pub is_vscale_exact: bool,
    pub least_vscale: u32,
}
