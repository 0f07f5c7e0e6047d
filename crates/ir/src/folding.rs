//! Constants: what LLVM's folder makes of them, and what attributes say of other values.

use std::ptr;

use llvm_sys::core::{LLVMIsABlockAddress, LLVMIsAConstantInt};

use super::code::checked_operands;
use super::ffi::{RawAttributes, RunRef};
use super::{Block, Change, Code, Inst, Layout, Load, Target, Type, Value, ffi};

/// What the attributes and metadata of an argument or an instruction say of it, unless it is
/// poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueAttributes {
    /// For integers of up to 64 bits: the width, and the first and the last value, which may wrap.
    pub range: Option<(u32, u64, u64)>,
    pub is_non_null: bool,
}

impl ValueAttributes {
    fn raw(self) -> RawAttributes {
        let (bits, first, last) = self.range.filter(|&(bits, ..)| bits <= 64).unwrap_or_default();
        RawAttributes { bits, first, last, is_non_null: self.is_non_null }
    }
}

impl<'f> Value<'f> {
    /// Whether it is an integer constant, and no expression that has yet to be computed.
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

    /// A constant expression, folded as far as it goes. Any other value, as it is.
    pub fn simplified(self, layout: Layout<'f>) -> Self {
        // SAFETY: the value is live, and the result is it or a constant of its module.
        unsafe { Self::new(ffi::passes_fold_constant(self.raw(), layout.raw())) }
    }

    /// Whether it is a float constant to which no other pattern of bits compares equal.
    pub fn is_normal_float(self) -> bool {
        // SAFETY: the value is live.
        unsafe { ffi::passes_is_normal_float(self.raw()) }
    }

    /// The base and the offset of a `getelementptr` whose indices are constants.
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

/// The constant that a load like this one would give. Each is `None` unless given a constant.
impl<'f> Load<'f> {
    /// From the bytes of `whole`, at `offset`.
    pub fn fold_part(self, whole: Value<'f>, offset: u64) -> Option<Value<'f>> {
        let fits = whole.is_constant() && whole.ty().has_fixed_size() && self.ty().has_fixed_size();
        // SAFETY: they are a live constant and a live load, both of a fixed size.
        fits.then(|| unsafe {
            Value::maybe(ffi::passes_fold_part(whole.raw(), offset, self.raw()))
        })?
    }

    /// From memory that is `byte` throughout, if that is all zeros or all ones.
    pub fn fold_filled(self, byte: Value<'f>) -> Option<Value<'f>> {
        if !byte.is_constant() {
            return None;
        }
        // SAFETY: they are a live constant and a live load.
        unsafe { Value::maybe(ffi::passes_fold_filled(byte.raw(), self.raw())) }
    }

    /// From `pointer + offset`, if that is wholly in a constant global. From nowhere it is poison.
    pub fn fold_from(self, pointer: Value<'f>, offset: i64) -> Option<Value<'f>> {
        let fits = pointer.is_constant() && pointer.ty().is_pointer();
        // SAFETY: they are a live constant pointer and a live load.
        fits.then(|| unsafe {
            Value::maybe(ffi::passes_fold_load(pointer.raw(), offset, self.raw()))
        })?
    }
}

impl Code<'_> {
    /// Whether these attributes of the function's result would tell callers more than they know. It
    /// does not if the linker may put another body in its place.
    pub fn can_refine_return(&self, known: ValueAttributes) -> bool {
        // SAFETY: the function is live, and the bridge checks its type.
        unsafe { ffi::passes_can_refine_return(self.run.function(), known.raw()) }
    }

    pub fn refine_return(&mut self, known: ValueAttributes) {
        assert!(self.can_refine_return(known), "callers cannot use {known:?}");
        self.record(Change::Instructions);
        // SAFETY: the function is live, and the attributes fit its type, as just checked.
        unsafe { ffi::passes_refine_return(self.run.function(), known.raw()) };
    }
}

impl<'f> Target<'f> {
    /// The instruction's value if its operands were these constants. Where it could be one of
    /// several, the answer is any of them, and holds only if it takes the instruction's place.
    pub fn fold(self, inst: Inst<'f>, operands: &[Value<'f>]) -> Option<Value<'f>> {
        if !operands.iter().all(|operand| operand.is_constant()) || !inst.may_fold() {
            return None;
        }
        let operands = checked_operands(inst, operands);
        // SAFETY: they are constants, one of the right type for each operand of the live
        // instruction.
        unsafe { Value::maybe(ffi::passes_fold(self.run().0, inst.raw(), operands.as_ptr())) }
    }

    /// What a load finds in a new alloca, or in the result of `malloc`, `calloc` or their like.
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

    /// A value that exists already and may take the instruction's place, were its operands these.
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
