//! Constants: what LLVM's folder makes of them, and what attributes say of other values.

use std::ptr;

use llvm_sys::core::{LLVMIsABlockAddress, LLVMIsAConstantInt};

use super::code::checked_operands;
use super::ffi::{RawAttributes, RunRef};
use super::{Block, Change, Code, Inst, Layout, Load, Target, Type, Value, ffi};

/// What the attributes and metadata of an argument or an instruction say of it, unless it is
/// poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueAttributes {
    /// The `range` of an integer of up to 64 bits, or of each lane: the width, the first value and
    /// the last. Both ends are included, and the range may wrap around.
    pub range: Option<(u32, u64, u64)>,
    /// Whether it is a pointer that is not null: by `nonnull` or `!nonnull`, as an alloca, or as an
    /// offset from such a pointer that [keeps that](crate::Gep::keeps_non_null).
    pub is_non_null: bool,
}

impl ValueAttributes {
    /// `nonnull` alone.
    pub const NON_NULL: Self = Self { range: None, is_non_null: true };

    /// A [range](Self::range) alone.
    pub fn of_range(range: (u32, u64, u64)) -> Self {
        Self { range: Some(range), is_non_null: false }
    }

    pub(super) fn raw(self) -> RawAttributes {
        let (bits, first, last) = self.range.filter(|&(bits, ..)| bits <= 64).unwrap_or_default();
        RawAttributes { bits, first, last, is_non_null: self.is_non_null }
    }
}

impl<'f> Value<'f> {
    /// Whether it is a `ConstantInt`, of any width. A constant expression such as a `ptrtoint` is
    /// not.
    pub fn is_int_constant(self) -> bool {
        // SAFETY: the value is live.
        unsafe { !LLVMIsAConstantInt(self.raw()).is_null() }
    }

    /// As [`Self::as_int`], and also for a vector whose lanes are all that constant.
    pub fn as_splat(self) -> Option<i64> {
        // SAFETY: the value is live, and the result is null or a constant of its context.
        self.as_int()
            .or_else(|| unsafe { Self::maybe(ffi::passes_splat_value(self.raw())) }?.as_int())
    }

    /// A constant expression, folded as far as it goes. A `getelementptr` expression, and any other
    /// value, is returned as it is.
    pub fn folded(self, layout: Layout<'f>) -> Self {
        // SAFETY: the value is live, and the result is it or a constant of its module.
        unsafe { Self::new(ffi::passes_fold_constant(self.raw(), layout.raw())) }
    }

    /// Whether it is an IEEE float constant that is normal: not zero, subnormal, infinite or NaN.
    /// No other pattern of bits compares equal to such a one.
    pub fn is_normal_float(self) -> bool {
        // SAFETY: the value is live.
        unsafe { ffi::passes_is_normal_float(self.raw()) }
    }

    /// The base and the offset in bytes of a `getelementptr` whose indices are constants, be it an
    /// instruction or a constant expression.
    pub fn as_offset(self, layout: Layout<'f>) -> Option<(Self, i64)> {
        let mut offset = 0;
        // SAFETY: the value is live, and the result is null or its operand.
        let base =
            unsafe { Self::maybe(ffi::passes_strip_offset(self.raw(), layout.raw(), &mut offset)) };
        Some((base?, offset))
    }

    /// The block of a `blockaddress`, if it is in the same function as `neighbour`.
    pub fn addressed_block(self, neighbour: Block<'f>) -> Option<Block<'f>> {
        // SAFETY: only a live `blockaddress` is asked, and it gives null for another function's
        // block.
        unsafe {
            let address = LLVMIsABlockAddress(self.raw());
            (!address.is_null())
                .then(|| Block::maybe(ffi::passes_addressed_block(address, neighbour.raw())))?
        }
    }

    /// The range or the non-nullness that is declared for it. Nothing is inferred from arithmetic,
    /// and a constant has neither.
    pub fn attributes(self) -> ValueAttributes {
        // SAFETY: the value is live.
        let raw = unsafe { ffi::passes_value_attributes(self.raw()) };
        ValueAttributes {
            range: (raw.bits > 0).then_some((raw.bits, raw.first, raw.last)),
            is_non_null: raw.is_non_null,
        }
    }
}

impl Inst<'_> {
    /// Whether [`Target::fold`] may have an answer for it, given the right constants.
    pub fn may_fold(self) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_may_fold(self.raw()) }
    }
}

/// Constant folding of loads. Each method gives `None` unless its argument is a constant.
impl<'f> Load<'f> {
    /// The constant that a load of this type would read at `offset` bytes into the constant
    /// `whole`, if LLVM can tell.
    pub fn fold_part(self, whole: Value<'f>, offset: u64) -> Option<Value<'f>> {
        let fits = self.may_fold_bytes_of(whole) && self.ty().has_fixed_size();
        // SAFETY: they are a live constant and a live load, both of a fixed size.
        fits.then(|| unsafe {
            Value::maybe(ffi::passes_fold_part(whole.raw(), offset, self.raw()))
        })?
    }

    /// The constant that a load of this type would read from memory that is `byte` throughout.
    /// `None` unless that is a constant of all zeros or all ones, `undef` or poison.
    pub fn fold_filled(self, byte: Value<'f>) -> Option<Value<'f>> {
        if !self.may_fold_bytes_of(byte) {
            return None;
        }
        // SAFETY: they are a live constant of a fixed size and a live load.
        unsafe { Value::maybe(ffi::passes_fold_filled(byte.raw(), self.raw())) }
    }

    /// The constant that a load of this type would read at `offset` bytes from a constant pointer,
    /// if that lies wholly within a constant global. It is poison if the pointer is `undef`, poison
    /// or an invalid null.
    pub fn fold_from(self, pointer: Value<'f>, offset: i64) -> Option<Value<'f>> {
        let fits = pointer.is_constant() && pointer.ty().is_pointer() && self.ty().has_constants();
        // SAFETY: they are a live constant pointer and a live load.
        fits.then(|| unsafe {
            Value::maybe(ffi::passes_fold_load(pointer.raw(), offset, self.raw()))
        })?
    }

    fn may_fold_bytes_of(self, contents: Value<'f>) -> bool {
        contents.is_constant() && contents.ty().has_fixed_size() && self.ty().has_constants()
    }
}

impl Code<'_> {
    /// Whether `known` says more than the attributes of the function's result do: it adds
    /// `nonnull`, or a narrower `range` from LLVM 19 on. It is false if the function is `naked`, or
    /// the linker may choose another definition.
    pub fn can_refine_return(&self, known: ValueAttributes) -> bool {
        // SAFETY: the function is live, and the bridge checks its type.
        unsafe { ffi::passes_can_refine(self.run.function(), known.raw()) }
    }

    /// Gives the function's result the attribute `nonnull` or `range`. A returned value that
    /// violates it becomes poison.
    ///
    /// # Panics
    /// Unless [`Self::can_refine_return`].
    pub fn refine_return(&mut self, known: ValueAttributes) {
        assert!(self.can_refine_return(known), "callers cannot use {known:?}");
        self.record(Change::Instructions);
        // SAFETY: the function is live, and the attributes fit its type, as just checked.
        unsafe { ffi::passes_refine(self.run.function(), known.raw()) };
    }
}

impl<'f> Target<'f> {
    /// The instruction's value if its operands were these constants. `None` if one is no constant,
    /// or LLVM cannot fold it. Where the value could be one of several, the answer is any of them,
    /// and holds only if it takes the instruction's place.
    ///
    /// # Panics
    /// Unless the constants fit [`Inst::operands`] in number and type, a call's callee included.
    pub fn fold(self, inst: Inst<'f>, operands: &[Value<'f>]) -> Option<Value<'f>> {
        if !operands.iter().all(|operand| operand.is_constant()) || !inst.may_fold() {
            return None;
        }
        let operands = checked_operands(inst, operands);
        // SAFETY: they are constants, one of the right type for each operand of the live
        // instruction.
        unsafe { Value::maybe(ffi::passes_fold(self.run().0, inst.raw(), operands.as_ptr())) }
    }

    /// What a load of `ty` finds in a new object: `undef` in an alloca or the result of `malloc`,
    /// and zero in that of `calloc`. `None` if `object` is no allocation that LLVM knows.
    pub fn initial_value(self, object: Value<'f>, ty: Type<'f>) -> Option<Value<'f>> {
        // SAFETY: the run is still going on, the value is live, and the type has constants.
        ty.has_constants().then(|| unsafe {
            Value::maybe(ffi::passes_initial_value(self.run().0, object.raw(), ty.raw()))
        })?
    }

    /// Whether no object of this function can lie at the null of a pointer type.
    pub fn is_null_invalid(self, ty: Type<'f>) -> bool {
        // SAFETY: the function is live, and it is a pointer type.
        ty.is_pointer() && unsafe { ffi::passes_is_null_invalid(self.run().function(), ty.raw()) }
    }

    /// A constant or an existing value that may take the instruction's place, were its operands
    /// these, as LLVM's InstructionSimplify finds it. `None` if it finds none, and unless
    /// [`Inst::may_fold`].
    ///
    /// # Panics
    /// Unless the values fit [`Inst::operands`] in number and type, a call's callee included.
    pub fn simplify(self, inst: Inst<'f>, operands: &[Value<'f>]) -> Option<Value<'f>> {
        inst.may_fold().then(|| simplify_in(ptr::null_mut(), inst, Some(operands)))?
    }
}

pub(super) fn simplify_in<'f>(
    run: RunRef,
    inst: Inst<'f>,
    operands: Option<&[Value<'f>]>,
) -> Option<Value<'f>> {
    let operands = operands.map(|operands| checked_operands(inst, operands));
    let operands = operands.as_ref().map_or(ptr::null(), |operands| operands.as_ptr());
    // SAFETY: there are none, or a live one of the right type for each operand of the live
    // instruction.
    unsafe { Value::maybe(ffi::passes_simplify(run, inst.raw(), operands)) }
}
