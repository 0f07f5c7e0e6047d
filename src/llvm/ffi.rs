//! The bridge's declarations, from which `build.rs` writes the C++ header.
//!
//! Each function takes live objects of the kind that its parameter names say. One that takes a
//! `buffer` writes at most `capacity` items and returns how many there are in all. One that returns
//! a C string hands it over, to be freed with `LLVMDisposeMessage`.

use std::ffi::{c_char, c_void};

use llvm_sys::prelude::*;
use llvm_sys::target::LLVMTargetDataRef;

/// One run of one pass over one function: the function, its analyses and their pending updates.
pub type RunRef = *mut c_void;
/// A batch of alias queries about a function that does not change meanwhile.
pub type AliasesRef = *mut c_void;
/// An expression of ScalarEvolution, which lives until the function is next edited.
pub type ExprRef = *const c_void;
/// LLVM's `PassBuilder`.
pub type PassBuilderRef = *mut c_void;

/// Borrowed text, without a terminator.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    pub data: *const c_char,
    pub length: usize,
}

/// The intrinsics that some pass tells apart.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "the bridge makes these")]
pub enum Intrinsic {
    /// Any other call.
    None,
    /// `allow.runtime.check` and `allow.ubsan.check`.
    AllowCheck,
    Assume,
    FakeUse,
    Guard,
    /// `launder.invariant.group` and `strip.invariant.group`.
    InvariantBarrier,
    LifetimeEnd,
    LifetimeStart,
    /// `memcpy`, `memcpy.inline` and `memmove`.
    MemCopy,
    /// `memset` and `memset.inline`.
    MemSet,
    /// A constrained floating-point operation whose exceptions need not be raised.
    RelaxedFloat,
    /// `experimental.noalias.scope.decl`.
    ScopeDeclaration,
    StackSave,

    // Integer arithmetic.
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    SignedCheckedAdd,
    SignedCheckedMul,
    SignedCheckedSub,
    SignedMax,
    SignedMin,
    SignedSaturatingAdd,
    SignedSaturatingSub,
    UnsignedCheckedAdd,
    UnsignedCheckedMul,
    UnsignedCheckedSub,
    UnsignedMax,
    UnsignedMin,
    UnsignedSaturatingAdd,
    UnsignedSaturatingSub,
}

/// What running an instruction may do, besides giving its value.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Volatile and ordered accesses count as writes.
    pub writes: bool,
    pub unwinds: bool,
    pub may_not_return: bool,
    pub is_terminator_or_pad: bool,
}

/// Promises that make an instruction poison where they are broken.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub no_unsigned_wrap: bool,
    /// On a `getelementptr` this is `nusw`, which `inbounds` includes.
    pub no_signed_wrap: bool,
    pub non_negative: bool,
}

#[repr(C)]
pub struct RawPromise {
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

/// A pointer with its alignment.
#[repr(C)]
pub struct RawAddress {
    pub pointer: LLVMValueRef,
    pub align: u64,
}

/// What an instruction's value depends on.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "the bridge makes these")]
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
pub struct RawTraits {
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
    Anywhere,
}

/// An alias question about `reader`: a call, or an access as if through `pointer`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawQuery {
    pub reader: LLVMValueRef,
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
    pub never_repeats: bool,
}

/// One entry of a loop's metadata.
#[repr(C)]
pub struct RawLoopHint {
    pub name: Text,
    pub has_value: bool,
    pub value: u32,
}

/// What forbids a second copy of an instruction.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "the bridge makes these")]
pub enum CopyBan {
    None,
    Convergent,
    NoDuplicate,
    /// It gives or takes one.
    Token,
    /// Some uses of one, such as lifetime markers, cannot take a phi of its copies.
    Alloca,
    /// An `indirectbr` or a `callbr`, or the end of a block whose address is taken.
    IndirectJump,
}

/// When the dominator trees learn of a changed edge.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeUpdates {
    /// In one batch, when a tree is next needed.
    Lazy,
    /// At once.
    Eager,
    /// Never: a tree is made anew when it is next needed.
    Recalculate,
}

/// The most that a pass has changed. Each level includes those before it.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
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
    pub declines_bounds_checks: bool,
    pub wants_small_code: bool,
    pub has_funclets: bool,
}

/// A pass with its parameters. The receiver owns `state` until it calls `release`.
#[repr(C)]
pub struct RawPass {
    pub state: *mut c_void,
    pub name: Text,
    /// The name with its parameters, as a pipeline would spell it.
    pub spelling: Text,
    pub run: unsafe extern "C" fn(state: *mut c_void, run: RunRef) -> Change,
    pub release: unsafe extern "C" fn(state: *mut c_void),
}

/// The passes on offer to one `PassBuilder`. The receiver owns `state` until it calls `release`.
#[repr(C)]
pub struct RawCatalogue {
    pub state: *mut c_void,
    /// Fills in `pass` if `spelling` names one of ours.
    pub parse: unsafe extern "C" fn(state: *mut c_void, spelling: Text, pass: *mut RawPass) -> bool,
    /// Fills in `pass` if one of ours takes the place of the built-in with this spelling.
    pub replace:
        unsafe extern "C" fn(state: *mut c_void, spelling: Text, pass: *mut RawPass) -> bool,
    /// Fills in `pass` if one of ours runs before the vectoriser.
    pub before_vectoriser: unsafe extern "C" fn(state: *mut c_void, pass: *mut RawPass) -> bool,
    pub release: unsafe extern "C" fn(state: *mut c_void),
}

/// LLVM's `PassPluginLibraryInfo`.
#[repr(C)]
pub struct PluginInfo {
    pub api_version: u32,
    pub name: *const c_char,
    pub version: *const c_char,
    pub register_callbacks: unsafe extern "C" fn(builder: PassBuilderRef),
    #[cfg(feature = "llvm22")]
    pub before_code_generation: *const c_void,
}

// values.cpp
unsafe extern "C" {
    pub fn passes_is_erased(value: LLVMValueRef) -> bool;
    pub fn passes_constant_int(value: LLVMValueRef, result: *mut i64) -> bool;
    pub fn passes_is_never_poison(value: LLVMValueRef) -> bool;
    pub fn passes_is_well_defined(value: LLVMValueRef) -> bool;
    pub fn passes_is_never_null(pointer: LLVMValueRef, layout: LLVMTargetDataRef) -> bool;
    pub fn passes_points_to_constant(pointer: LLVMValueRef) -> bool;
    pub fn passes_print_operand(value: LLVMValueRef) -> *mut c_char;
    pub fn passes_uses(value: LLVMValueRef, buffer: *mut RawUse, capacity: usize) -> usize;
    pub fn passes_operands(inst: LLVMValueRef, buffer: *mut LLVMValueRef, capacity: usize)
    -> usize;
    pub fn passes_operand(inst: LLVMValueRef, index: u32) -> LLVMValueRef;
    pub fn passes_first_instruction(block: LLVMBasicBlockRef) -> LLVMValueRef;
    pub fn passes_next_instruction(inst: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_previous_instruction(inst: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_can_insert_before(inst: LLVMValueRef) -> bool;
    pub fn passes_can_split_before(inst: LLVMValueRef) -> bool;
    pub fn passes_effects(inst: LLVMValueRef) -> Effects;
    pub fn passes_comes_before(inst: LLVMValueRef, neighbour: LLVMValueRef) -> bool;
    pub fn passes_intrinsic(call: LLVMValueRef) -> Intrinsic;
    pub fn passes_only_reads_through(call: LLVMValueRef, operand: u32) -> bool;
    pub fn passes_resets_the_stack(call: LLVMValueRef) -> bool;
    pub fn passes_has_meaningful_bundle(call: LLVMValueRef) -> bool;
}

// memory.cpp
unsafe extern "C" {
    pub fn passes_has_fixed_size(ty: LLVMTypeRef) -> bool;
    pub fn passes_scalable_bytes(ty: LLVMTypeRef) -> u64;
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

// arithmetic.cpp
unsafe extern "C" {
    pub fn passes_flags(inst: LLVMValueRef) -> Flags;
    pub fn passes_add_flags(inst: LLVMValueRef, flags: Flags);
    pub fn passes_signed_bounds(
        integer: LLVMValueRef,
        layout: LLVMTargetDataRef,
        bounds: *mut [i64; 2],
    ) -> bool;
    pub fn passes_build_unsigned_twin(signed_inst: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_build_least(
        builder: LLVMBuilderRef,
        left: LLVMValueRef,
        right: LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn passes_build_byte_swap(builder: LLVMBuilderRef, integer: LLVMValueRef) -> LLVMValueRef;
    /// Frees an instruction that was just built, if a constant or one of its operands will do.
    pub fn passes_tidy(built: LLVMValueRef) -> LLVMValueRef;
}

// folding.cpp
unsafe extern "C" {
    pub fn passes_int_bits(ty: LLVMTypeRef) -> u32;
    pub fn passes_int_constant(ty: LLVMTypeRef, value: i64) -> LLVMValueRef;
    pub fn passes_splat_value(value: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_fold_constant(value: LLVMValueRef, layout: LLVMTargetDataRef) -> LLVMValueRef;
    pub fn passes_addressed_block(
        address: LLVMValueRef,
        neighbour: LLVMBasicBlockRef,
    ) -> LLVMBasicBlockRef;
    pub fn passes_promise(value: LLVMValueRef) -> RawPromise;
    pub fn passes_is_news_to_callers(function: LLVMValueRef, promise: RawPromise) -> bool;
    pub fn passes_promise_to_callers(function: LLVMValueRef, promise: RawPromise);
    pub fn passes_may_fold(inst: LLVMValueRef) -> bool;
    pub fn passes_fold(
        run: RunRef,
        inst: LLVMValueRef,
        operands: *const LLVMValueRef,
    ) -> LLVMValueRef;
    /// `run` may be null, and it then knows less. Null `operands` are its own.
    pub fn passes_simplify(
        run: RunRef,
        inst: LLVMValueRef,
        operands: *const LLVMValueRef,
    ) -> LLVMValueRef;
    pub fn passes_is_removable_allocation(run: RunRef, call: LLVMValueRef) -> bool;
    pub fn passes_freed_pointer(run: RunRef, call: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_is_silent_math(run: RunRef, call: LLVMValueRef) -> bool;
    pub fn passes_is_normal_float(value: LLVMValueRef) -> bool;
    pub fn passes_strip_offset(
        pointer: LLVMValueRef,
        layout: LLVMTargetDataRef,
        offset: *mut i64,
    ) -> LLVMValueRef;
    pub fn passes_fold_part(whole: LLVMValueRef, offset: u64, load: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_fold_filled(byte: LLVMValueRef, load: LLVMValueRef) -> LLVMValueRef;
    pub fn passes_fold_load(pointer: LLVMValueRef, offset: i64, load: LLVMValueRef)
    -> LLVMValueRef;
    pub fn passes_initial_value(run: RunRef, object: LLVMValueRef, ty: LLVMTypeRef)
    -> LLVMValueRef;
}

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

// control_flow.cpp
unsafe extern "C" {
    pub fn passes_successors(
        block: LLVMBasicBlockRef,
        buffer: *mut LLVMBasicBlockRef,
        capacity: usize,
    ) -> usize;
    pub fn passes_immediate_dominators(
        run: RunRef,
        buffer: *mut LLVMBasicBlockRef,
        capacity: usize,
    ) -> usize;
    /// Two entries a block: the header of its innermost loop, and of the loop around that.
    pub fn passes_loop_headers(run: RunRef, buffer: *mut [LLVMBasicBlockRef; 2], capacity: usize);
    pub fn passes_can_split_edge(from: LLVMBasicBlockRef, to: LLVMBasicBlockRef) -> bool;
    pub fn passes_split_edge(
        run: RunRef,
        from: LLVMBasicBlockRef,
        to: LLVMBasicBlockRef,
    ) -> LLVMBasicBlockRef;
    pub fn passes_case_value(switch_: LLVMValueRef, index: u32) -> LLVMValueRef;
    pub fn passes_retain_cases(run: RunRef, switch_inst: LLVMValueRef, keep: *const bool);
    /// A null `target` makes it `unreachable`.
    pub fn passes_make_jump(run: RunRef, terminator: LLVMValueRef, target: LLVMBasicBlockRef);
    pub fn passes_make_diamond(
        run: RunRef,
        before: LLVMValueRef,
        condition: LLVMValueRef,
        model: LLVMValueRef,
        arms: *mut LLVMValueRef,
    );
    pub fn passes_erase_blocks(run: RunRef, blocks: *const LLVMBasicBlockRef, count: usize);
    pub fn passes_lead_to(run: RunRef, block: LLVMBasicBlockRef, target: LLVMBasicBlockRef);
    pub fn passes_fork(
        run: RunRef,
        block: LLVMBasicBlockRef,
        condition: LLVMValueRef,
        target: LLVMBasicBlockRef,
    );
}

// drafts.cpp
unsafe extern "C" {
    pub fn passes_copy_ban(inst: LLVMValueRef) -> CopyBan;
    pub fn passes_draft_block(
        run: RunRef,
        before: LLVMBasicBlockRef,
        name: Text,
        location: LLVMValueRef,
    ) -> LLVMBasicBlockRef;
    /// Writes the copy of each block in its place.
    pub fn passes_draft_copies(
        run: RunRef,
        blocks: *mut LLVMBasicBlockRef,
        count: usize,
        before: LLVMBasicBlockRef,
        suffix: Text,
    );
    pub fn passes_renew_scopes(run: RunRef, blocks: *const LLVMBasicBlockRef, count: usize);
}

// loops.cpp
unsafe extern "C" {
    pub fn passes_normalise_loops(run: RunRef) -> Change;
    /// Returns false, and does nothing, if the drafts from `entry` on do not fit the loop.
    pub fn passes_replace_loop(
        run: RunRef,
        header: LLVMBasicBlockRef,
        entry: LLVMBasicBlockRef,
    ) -> bool;
}

// loop_hints.cpp
unsafe extern "C" {
    pub fn passes_has_loop_hint(latch: LLVMValueRef, name: Text) -> bool;
    pub fn passes_clear_loop_hints(latch: LLVMValueRef);
    pub fn passes_set_loop_hints(
        latch: LLVMValueRef,
        model: LLVMValueRef,
        dropped: *const Text,
        dropped_count: usize,
        added: *const RawLoopHint,
        added_count: usize,
    );
}

// evolution.cpp. A function that returns an expression gives null if there is none.
unsafe extern "C" {
    pub fn passes_open_evolution(run: RunRef, is_stale: bool);
    pub fn passes_evolution_of(run: RunRef, value: LLVMValueRef) -> ExprRef;
    pub fn passes_expr_type(expr: ExprRef) -> LLVMTypeRef;
    pub fn passes_expr_size(expr: ExprRef) -> usize;
    pub fn passes_expr_constant(expr: ExprRef) -> LLVMValueRef;
    pub fn passes_expr_resize(run: RunRef, expr: ExprRef, bits: u32, is_signed: bool) -> ExprRef;
    /// `base + factor * scale`, where both expressions have one type.
    pub fn passes_expr_add_scaled(
        run: RunRef,
        base: ExprRef,
        factor: ExprRef,
        scale: i64,
    ) -> ExprRef;
    pub fn passes_recurrence(
        run: RunRef,
        expr: ExprRef,
        header: LLVMBasicBlockRef,
    ) -> RawRecurrence;
    pub fn passes_is_known_on_entry(run: RunRef, expr: ExprRef, header: LLVMBasicBlockRef) -> bool;
    pub fn passes_unsettled_inputs(
        expr: ExprRef,
        buffer: *mut LLVMValueRef,
        capacity: usize,
    ) -> usize;
    /// `expr` as the conditions on the way into the loop let it be written.
    pub fn passes_expr_on_entry(run: RunRef, expr: ExprRef, header: LLVMBasicBlockRef) -> ExprRef;
    pub fn passes_is_non_negative(run: RunRef, expr: ExprRef) -> bool;
    /// A null `exiting` asks for a bound on the whole loop.
    pub fn passes_last_trip(
        run: RunRef,
        header: LLVMBasicBlockRef,
        exiting: LLVMBasicBlockRef,
    ) -> ExprRef;
    pub fn passes_last_trip_at_most(
        run: RunRef,
        header: LLVMBasicBlockRef,
        exiting: LLVMBasicBlockRef,
    ) -> ExprRef;
    pub fn passes_expand(run: RunRef, expr: ExprRef, header: LLVMBasicBlockRef) -> LLVMValueRef;
}

// target.cpp
unsafe extern "C" {
    pub fn passes_is_slow(inst: LLVMValueRef) -> bool;
    pub fn passes_has_fast_load(run: RunRef, bits: u32, from: RawAddress) -> bool;
}

// setting.cpp
unsafe extern "C" {
    pub fn passes_setting(function: LLVMValueRef) -> RawSetting;
}

// profile.cpp
unsafe extern "C" {
    pub fn passes_frequency(run: RunRef, block: LLVMBasicBlockRef) -> f64;
    pub fn passes_branch_weights(branch: LLVMValueRef, weights: *mut [u32; 2]) -> bool;
    pub fn passes_set_branch_weights(
        run: RunRef,
        branch: LLVMValueRef,
        if_true: u32,
        if_false: u32,
    );
}

// debug_info.cpp
unsafe extern "C" {
    pub fn passes_salvage(inst: LLVMValueRef);
    pub fn passes_source_name(alloca: LLVMValueRef) -> Text;
    pub fn passes_describe_part(
        whole: LLVMValueRef,
        part: LLVMValueRef,
        offset: u64,
        size: u64,
        padding: u64,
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
