//! Calls, and the views of intrinsics.

use llvm_sys::LLVMTailCallKind;
use llvm_sys::core::{LLVMGetTailCallKind, LLVMSetTailCallKind};

use super::value::view;
use super::{
    Address, Align, Block, CastKind, Change, Code, Inst, Intrinsic, Kind, LLVM_MAJOR, Shape, Use,
    Value, ffi,
};

view!(
    /// A `call`, `invoke` or `callbr`. Its operands begin with the arguments and end with the
    /// callee.
    Call: Inst, Value
);
view!(
    /// A `lifetime.start` or `lifetime.end` of a whole alloca, or of poison.
    LifetimeMarker: Call, Inst, Value
);
view!(
    /// A `memset` or `memset.inline`.
    MemSet: Call, Inst, Value
);
view!(
    /// A `memcpy`, `memcpy.inline` or `memmove`.
    MemCopy: Call, Inst, Value
);

impl<'f> Inst<'f> {
    /// The instruction as a lifetime marker, if it is one. Before LLVM 22 a marker may cover just
    /// part of an object, and such a one gives `None`.
    pub fn as_marker(self) -> Option<LifetimeMarker<'f>> {
        let Kind::Call(call) = self.kind() else { return None };
        matches!(call.intrinsic(), Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
            .then_some(LifetimeMarker(call))
    }
}

impl<'f> Call<'f> {
    /// Which intrinsic it calls. That is [`Intrinsic::Other`] both for an ordinary call and for an
    /// intrinsic that the enum does not list.
    pub fn intrinsic(self) -> Intrinsic {
        // SAFETY: it is a live call.
        unsafe { ffi::passes_intrinsic(self.raw()) }
    }

    /// The operand that says what it calls.
    pub fn callee_use(self) -> Use<'f> {
        Use { user: self.into(), operand: self.operand_count() - 1 }
    }

    /// Whether it is `stackrestore`, or may return twice as `setjmp` does. Alias analysis does not
    /// always tell what these do to locals.
    pub fn resets_the_stack(self) -> bool {
        // SAFETY: it is a live call.
        unsafe { ffi::passes_resets_the_stack(self.raw()) }
    }

    /// The call as an `llvm.memset`, if it is one. A call of C's `memset` is not.
    pub fn as_mem_set(self) -> Option<MemSet<'f>> {
        (self.intrinsic() == Intrinsic::MemSet).then_some(MemSet(self))
    }

    /// The call as an `llvm.memcpy` or `llvm.memmove`, if it is one. Calls of C's functions of
    /// those names are not.
    pub fn as_mem_copy(self) -> Option<MemCopy<'f>> {
        (self.intrinsic() == Intrinsic::MemCopy).then_some(MemCopy(self))
    }

    /// Whether it directly calls a function that is only declared in this module, as every
    /// intrinsic is.
    pub fn is_external(self) -> bool {
        self.operand(self.callee_use().operand).as_function().is_some_and(|it| it.is_declaration())
    }

    /// Whether the operand with this index is an argument through which the callee does not write,
    /// and which it does not capture for later writes.
    pub fn only_reads_through(self, operand: u32) -> bool {
        // SAFETY: it is a live call, and the bridge checks the index.
        unsafe { ffi::passes_only_reads_through(self.raw(), operand) }
    }

    /// Whether the uses of its result must not be given another value, even an equal one: it is
    /// `musttail`, or [has bundles](Self::has_bundles).
    pub fn must_keep_result(self) -> bool {
        self.is_must_tail() || self.has_bundles()
    }

    /// Whether it has an operand bundle other than `"ignore"`.
    pub fn has_bundles(self) -> bool {
        // SAFETY: it is a live call.
        unsafe { ffi::passes_has_meaningful_bundle(self.raw()) }
    }

    fn bulk_address(self, operand: u32) -> Address<'f> {
        let pointer = self.operand(operand);
        // SAFETY: it is a live call with that argument.
        let align = Align(unsafe { ffi::passes_bulk_alignment(self.raw(), operand) });
        Address { pointer, align }
    }

    /// The length is unsigned, and may be narrower than 64 bits.
    fn bulk_size(self) -> Option<u64> {
        let length = self.operand(MemCopy::SIZE);
        let Shape::Int { bits: bits @ ..=64 } = length.ty().shape() else { return None };
        Some(length.as_int()? as u64 & u64::MAX >> (64 - bits))
    }
}

impl<'f> LifetimeMarker<'f> {
    /// The index of the operand that is the alloca. Before LLVM 22 a size comes first.
    pub const POINTER: u32 = if LLVM_MAJOR >= 22 { 0 } else { 1 };

    /// The alloca whose lifetime it marks, or else `undef` or poison.
    pub fn pointer(self) -> Value<'f> {
        self.operand(Self::POINTER)
    }

    /// Whether it is `lifetime.start` rather than `lifetime.end`.
    pub fn is_start(self) -> bool {
        self.intrinsic() == Intrinsic::LifetimeStart
    }
}

impl<'f> MemSet<'f> {
    /// Where it writes. The alignment is that of the argument's `align` attribute, or else 1.
    pub fn destination(self) -> Address<'f> {
        self.bulk_address(0)
    }

    /// The `i8` that it writes to every byte. It need not be a constant.
    pub fn byte(self) -> Value<'f> {
        self.operand(1)
    }

    /// How many bytes it writes, if that is a constant.
    pub fn size(self) -> Option<u64> {
        self.bulk_size()
    }
}

impl<'f> MemCopy<'f> {
    /// The index of the operand that says where the bytes go.
    pub const DESTINATION: u32 = 0;
    /// The index of the operand that says where they come from.
    pub const SOURCE: u32 = 1;
    /// The index of the operand that says how many they are. It is the same in a [`MemSet`].
    pub const SIZE: u32 = 2;

    /// Where it writes. The alignment is that of the argument's `align` attribute, or else 1.
    pub fn destination(self) -> Address<'f> {
        self.bulk_address(Self::DESTINATION)
    }

    /// Where it reads. The alignment is that of the argument's `align` attribute, or else 1.
    pub fn source(self) -> Address<'f> {
        self.bulk_address(Self::SOURCE)
    }

    /// How many bytes it copies, if that is a constant.
    pub fn size(self) -> Option<u64> {
        self.bulk_size()
    }
}

impl Call<'_> {
    /// Whether it is marked `musttail`, which ties its callee's signature to its function's.
    pub fn is_must_tail(self) -> bool {
        self.tail_kind() == LLVMTailCallKind::LLVMTailCallKindMustTail
    }

    /// Whether it is marked `tail`, which says that the callee touches no alloca of this function.
    pub fn is_tail(self) -> bool {
        self.tail_kind() == LLVMTailCallKind::LLVMTailCallKindTail
    }

    fn tail_kind(self) -> LLVMTailCallKind {
        match self.is_terminator() {
            true => LLVMTailCallKind::LLVMTailCallKindNone,
            // SAFETY: it is a live `call`.
            false => unsafe { LLVMGetTailCallKind(self.raw()) },
        }
    }
}

impl<'f> Code<'f> {
    /// Drops a call's [`tail`](Call::is_tail) marker. A `musttail` stays.
    pub fn drop_tail_marker(&mut self, call: Call<'f>) {
        if call.is_tail() {
            self.record(Change::Instructions);
            // SAFETY: it is a live `call`.
            unsafe { LLVMSetTailCallKind(call.raw(), LLVMTailCallKind::LLVMTailCallKindNone) };
        }
    }
}

impl<'f> Block<'f> {
    /// The `musttail` call whose result it returns, if it has one.
    pub fn must_tail_call(self) -> Option<Call<'f>> {
        let mut before =
            std::iter::successors(self.terminator().previous(), |it| it.previous()).take(2);
        match before.find(|it| !matches!(it.kind(), Kind::Cast(_, CastKind::Bit)))?.kind() {
            Kind::Call(call) if call.is_must_tail() => Some(call),
            _ => None,
        }
    }
}
