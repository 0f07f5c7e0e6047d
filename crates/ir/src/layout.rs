//! The basic types, and the target's data layout: sizes, offsets and byte order.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use llvm_sys::target::*;

use super::scope::Brand;
use super::{Align, Shape, Type, Value, ffi};

/// In bits, as the LangRef has it.
const WIDEST_INT: u64 = 1 << 23;

/// The module's data layout, which gives sizes, alignments and the byte order. It also makes the
/// basic types.
///
/// Sizes and offsets are in bytes, unless a method's name says bits. Asking for the size, alignment
/// or members of a type without a [fixed size](Type::has_fixed_size) panics.
#[derive(Clone, Copy)]
pub struct Layout<'f> {
    raw: LLVMTargetDataRef,
    module: LLVMModuleRef,
    brand: Brand<'f>,
}

impl<'f> Layout<'f> {
    /// # Safety
    /// `module` must be the module of scope `'f`.
    pub(super) unsafe fn of(module: LLVMModuleRef) -> Self {
        // SAFETY: the module, and so its layout, outlive the scope.
        Self { raw: unsafe { LLVMGetModuleDataLayout(module) }, module, brand: PhantomData }
    }

    pub(super) fn raw(self) -> LLVMTargetDataRef {
        self.raw
    }

    pub(super) fn module(self) -> LLVMModuleRef {
        self.module
    }

    pub(super) fn context(self) -> LLVMContextRef {
        // SAFETY: the module is live.
        unsafe { LLVMGetModuleContext(self.module) }
    }

    /// Whether the most significant byte of an integer lies at the lowest address.
    pub fn is_big_endian(self) -> bool {
        // SAFETY: the layout is live.
        unsafe { LLVMByteOrder(self.raw) == LLVMByteOrdering::LLVMBigEndian }
    }

    /// `i1`.
    pub fn bool(self) -> Type<'f> {
        self.int(1)
    }

    /// The integer type of so many bits.
    ///
    /// # Panics
    /// Unless `bits` is from 1 to 2²³.
    pub fn int(self, bits: u64) -> Type<'f> {
        assert!((1..=WIDEST_INT).contains(&bits), "there is no integer of {bits} bits");
        // SAFETY: the width is in range, and the scope's context makes the type.
        unsafe { Type::new(LLVMIntTypeInContext(self.context(), bits as u32)) }
    }

    /// The integer type of so many bytes.
    pub fn int_of_size(self, bytes: u64) -> Type<'f> {
        self.int(bytes.saturating_mul(8))
    }

    /// `float`.
    pub fn float(self) -> Type<'f> {
        // SAFETY: the scope's context makes the type.
        unsafe { Type::new(LLVMFloatTypeInContext(self.context())) }
    }

    /// `double`.
    pub fn double(self) -> Type<'f> {
        // SAFETY: the scope's context makes the type.
        unsafe { Type::new(LLVMDoubleTypeInContext(self.context())) }
    }

    /// `ptr`, in address space 0.
    pub fn pointer(self) -> Type<'f> {
        // SAFETY: the scope's context makes the type.
        unsafe { Type::new(LLVMPointerTypeInContext(self.context(), 0)) }
    }

    /// `void`.
    pub fn void(self) -> Type<'f> {
        // SAFETY: the scope's context makes the type.
        unsafe { Type::new(LLVMVoidTypeInContext(self.context())) }
    }

    /// A constant array of `i8`. A string for C needs its own `\0` at the end.
    #[allow(deprecated, reason = "its successor is new in LLVM 19")]
    pub fn constant_bytes(self, bytes: &[u8]) -> Value<'f> {
        let length = u32::try_from(bytes.len()).expect("an array of bytes is shorter than 4 GiB");
        // SAFETY: LLVM copies that many bytes, and the scope's context keeps the constant.
        unsafe {
            Value::new(LLVMConstStringInContext(self.context(), bytes.as_ptr().cast(), length, 1))
        }
    }

    /// Whether the data layout lists integers of so many bytes as native to the target.
    pub fn is_legal_int(self, bytes: u64) -> bool {
        // SAFETY: the layout is live.
        unsafe { ffi::passes_is_legal_integer(self.raw, bytes.saturating_mul(8)) }
    }

    /// Whether pointers of this type may be turned into integers and back, as those of a
    /// non-integral address space may not.
    ///
    /// # Panics
    /// If it is no pointer type.
    pub fn is_integral(self, pointer: Type<'f>) -> bool {
        assert!(pointer.is_pointer(), "{pointer} is no pointer type");
        // SAFETY: the layout is live, and it is a pointer type.
        unsafe { ffi::passes_is_integral(self.raw, pointer.raw()) }
    }

    /// The index width of a pointer type: that in which `getelementptr` adds offsets.
    ///
    /// # Panics
    /// If it is no pointer type.
    pub fn index_bits(self, pointer: Type<'f>) -> u32 {
        assert!(pointer.is_pointer(), "{pointer} is no pointer type");
        // SAFETY: the layout is live, and it is a pointer type.
        unsafe { ffi::passes_index_bits(self.raw, pointer.raw()) }
    }

    /// The bits of a value: 1 for `i1`, 80 for `x86_fp80`.
    pub fn bits(self, ty: Type<'f>) -> u64 {
        // SAFETY: the layout is live, and the type has a size.
        unsafe { LLVMSizeOfTypeInBits(self.raw, sized(ty).raw()) }
    }

    /// The store size, or the bytes that a load or store touches: 1 for `i1`, 10 for `x86_fp80`.
    pub fn store_size(self, ty: Type<'f>) -> u64 {
        self.bits(ty).div_ceil(8)
    }

    /// The allocation size, or the distance between neighbours in an array: 16 for `x86_fp80` on
    /// x86-64.
    pub fn alloc_size(self, ty: Type<'f>) -> u64 {
        // SAFETY: the layout is live, and the type has a size.
        unsafe { LLVMABISizeOfType(self.raw, sized(ty).raw()) }
    }

    /// The alignment that the ABI gives a type.
    pub fn align(self, ty: Type<'f>) -> Align {
        // SAFETY: the layout is live, and the type has a size.
        Align(unsafe { LLVMABIAlignmentOfType(self.raw, sized(ty).raw()) }.into())
    }

    /// Where one member of a struct or an array begins.
    ///
    /// # Panics
    /// If there is no such member.
    pub fn member_offset(self, aggregate: Type<'f>, index: u64) -> u64 {
        let member = sized(aggregate).member(index);
        match aggregate.shape() {
            Shape::Array { .. } => index.wrapping_mul(self.alloc_size(member)),
            // SAFETY: it is a struct with a size and with that field.
            _ => unsafe { LLVMOffsetOfElement(self.raw, aggregate.raw(), index as u32) },
        }
    }

    /// The index of the member whose bytes, or whose trailing padding, hold `offset`. `None` if the
    /// offset is past the end, or the type is neither a struct nor an array.
    pub fn member_at(self, aggregate: Type<'f>, offset: u64) -> Option<u64> {
        if offset >= self.store_size(aggregate) {
            return None;
        }
        match aggregate.shape() {
            Shape::Array { element, .. } => Some(offset / self.alloc_size(element)),
            Shape::Struct { .. } => {
                // SAFETY: it is a struct with a size, and the offset lies within it.
                Some(unsafe { LLVMElementAtOffset(self.raw, aggregate.raw(), offset) }.into())
            }
            _ => None,
        }
    }
}

#[track_caller]
fn sized(ty: Type<'_>) -> Type<'_> {
    assert!(ty.has_fixed_size(), "{ty} has no fixed size");
    ty
}
