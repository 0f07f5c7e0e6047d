//! Single values: what they are, and how they fold.

use super::*;

/// The intrinsics that [`crate::Call::intrinsic`] tells apart, named here without `llvm.`. Any
/// other is known by the name of its [callee](crate::Call::callee).
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Intrinsic {
    /// Any other call, even of an intrinsic. A later release may give some of them a variant.
    Other,
    /// `allow.runtime.check` and `allow.ubsan.check`.
    AllowCheck,
    /// `assume`.
    Assume,
    /// `fake.use`, from LLVM 20 on, which keeps a value alive for debuggers.
    FakeUse,
    /// `experimental.guard`.
    Guard,
    /// `launder.invariant.group` and `strip.invariant.group`.
    InvariantBarrier,
    /// `lifetime.end`, if it is a [`crate::LifetimeMarker`].
    LifetimeEnd,
    /// `lifetime.start`, if it is a [`crate::LifetimeMarker`].
    LifetimeStart,
    /// `is.constant`.
    IsConstant,
    /// `memcpy`, `memcpy.inline` and `memmove`.
    MemCopy,
    /// `memset` and `memset.inline`.
    MemSet,
    /// A constrained floating-point operation whose exceptions need not be raised.
    RelaxedFloat,
    /// `experimental.noalias.scope.decl`.
    ScopeDeclaration,
    /// `stacksave`.
    StackSave,

    // Integer arithmetic.
    /// `abs`.
    Abs,
    /// `ctpop`.
    CountOnes,
    /// `ctlz`.
    LeadingZeros,
    /// `cttz`.
    TrailingZeros,
    /// `sadd.with.overflow`.
    SignedCheckedAdd,
    /// `smul.with.overflow`.
    SignedCheckedMul,
    /// `ssub.with.overflow`.
    SignedCheckedSub,
    /// `smax`.
    SignedMax,
    /// `smin`.
    SignedMin,
    /// `sadd.sat`.
    SignedSaturatingAdd,
    /// `ssub.sat`.
    SignedSaturatingSub,
    /// `uadd.with.overflow`.
    UnsignedCheckedAdd,
    /// `umul.with.overflow`.
    UnsignedCheckedMul,
    /// `usub.with.overflow`.
    UnsignedCheckedSub,
    /// `umax`.
    UnsignedMax,
    /// `umin`.
    UnsignedMin,
    /// `uadd.sat`.
    UnsignedSaturatingAdd,
    /// `usub.sat`.
    UnsignedSaturatingSub,
}

// values.cpp
unsafe extern "C" {
    pub fn passes_is_erased(value: LLVMValueRef) -> bool;
    pub fn passes_constant_int(value: LLVMValueRef, result: *mut i64) -> bool;
    pub fn passes_is_never_poison(value: LLVMValueRef) -> bool;
    pub fn passes_is_well_defined(value: LLVMValueRef) -> bool;
    pub fn passes_is_never_null(pointer: LLVMValueRef, layout: LLVMTargetDataRef) -> bool;
    pub fn passes_is_swift_error(value: LLVMValueRef) -> bool;
    pub fn passes_underlying_object(pointer: LLVMValueRef) -> LLVMValueRef;
    /// Whether it is neither an intrinsic nor inline assembly, which can only be called.
    pub fn passes_can_be_operand(value: LLVMValueRef) -> bool;
    /// The text lasts.
    pub fn passes_opcode_name(inst: LLVMValueRef) -> *const c_char;
    pub fn passes_make_weak(value: LLVMValueRef) -> WeakRef;
    pub fn passes_free_weak(weak: WeakRef);
    pub fn passes_read_weak(weak: WeakRef) -> LLVMValueRef;
    /// The function of an instruction, a block or an argument, and null if that is erased. Any
    /// other value, as it is.
    pub fn passes_owner(value: LLVMValueRef) -> LLVMValueRef;
    /// False for a constant that may name a global, unless it is the function or the function uses it.
    pub fn passes_is_in_reach(value: LLVMValueRef, function: LLVMValueRef) -> bool;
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

// arithmetic.cpp
unsafe extern "C" {
    pub fn passes_flags(inst: LLVMValueRef) -> PoisonFlags;
    pub fn passes_add_flags(inst: LLVMValueRef, flags: PoisonFlags);
    pub fn passes_signed_bounds(
        integer: LLVMValueRef,
        layout: LLVMTargetDataRef,
        bounds: *mut [i64; 2],
    ) -> bool;
    pub fn passes_build_unsigned_twin(signed_inst: LLVMValueRef) -> LLVMValueRef;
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
    pub fn passes_value_attributes(value: LLVMValueRef) -> RawAttributes;
    pub fn passes_can_refine(function_or_argument: LLVMValueRef, known: RawAttributes) -> bool;
    pub fn passes_refine(function_or_argument: LLVMValueRef, known: RawAttributes);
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
