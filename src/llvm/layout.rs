//! The target's data layout: sizes, offsets and byte order.

use std::marker::PhantomData;

use inkwell::context::{AsContextRef, ContextRef};
use inkwell::types::AsTypeRef;
use llvm_sys::core::{LLVMGetModuleContext, LLVMIntTypeInContext};
use llvm_sys::prelude::LLVMModuleRef;
use llvm_sys::target::*;

use super::scope::Brand;
use super::{Shape, Type, ffi};

/// In bytes, as the LangRef has it.
const WIDEST_INT: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Layout<'f> {
    raw: LLVMTargetDataRef,
    context: ContextRef<'f>,
    brand: Brand<'f>,
}

impl<'f> Layout<'f> {
    /// # Safety
    /// `module` must be the module of scope `'f`.
    pub(super) unsafe fn of(module: LLVMModuleRef) -> Self {
        // SAFETY: the module, and so its layout and context, outlive the scope.
        let (raw, context) = unsafe {
            (LLVMGetModuleDataLayout(module), ContextRef::new(LLVMGetModuleContext(module)))
        };
        Self { raw, context, brand: PhantomData }
    }

    pub(super) fn raw(self) -> LLVMTargetDataRef {
        self.raw
    }

    pub(super) fn context(self) -> ContextRef<'f> {
        self.context
    }

    pub fn is_big_endian(self) -> bool {
        // SAFETY: the layout is live.
        unsafe { LLVMByteOrder(self.raw) == LLVMByteOrdering::LLVMBigEndian }
    }

    pub fn bool(self) -> Type<'f> {
        // SAFETY: the scope's context makes it.
        unsafe { Type::new(self.context.bool_type().as_type_ref()) }
    }

    /// The integer type of so many bytes.
    pub fn int(self, bytes: u64) -> Type<'f> {
        assert!((1..=WIDEST_INT).contains(&bytes), "there is no integer of {bytes} bytes");
        // SAFETY: the width is in range, and the scope's context makes the type. inkwell's method
        // for this differs between its versions.
        unsafe { Type::new(LLVMIntTypeInContext(self.context.as_ctx_ref(), 8 * bytes as u32)) }
    }

    /// Whether the target has registers for integers of so many bytes.
    pub fn is_legal_int(self, bytes: u64) -> bool {
        // SAFETY: the layout is live.
        unsafe { ffi::passes_is_legal_integer(self.raw, bytes.saturating_mul(8)) }
    }

    /// Whether a pointer may be turned into an integer and back.
    pub fn is_integral(self, pointer: Type<'f>) -> bool {
        assert!(pointer.is_pointer(), "{pointer} is no pointer type");
        // SAFETY: the layout is live, and it is a pointer type.
        unsafe { ffi::passes_is_integral(self.raw, pointer.raw()) }
    }

    /// The width in which offsets are added to a pointer.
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

    /// The bytes that a load or store touches: 1 for `i1`, 10 for `x86_fp80`.
    pub fn size(self, ty: Type<'f>) -> u64 {
        self.bits(ty).div_ceil(8)
    }

    /// The distance between neighbours in an array: 16 for `x86_fp80`.
    pub fn stride(self, ty: Type<'f>) -> u64 {
        // SAFETY: the layout is live, and the type has a size.
        unsafe { LLVMABISizeOfType(self.raw, sized(ty).raw()) }
    }

    /// Where one member of a struct or an array begins.
    pub fn member_offset(self, aggregate: Type<'f>, index: u64) -> u64 {
        let member = sized(aggregate).member(index);
        match aggregate.shape() {
            Shape::Array { .. } => index * self.stride(member),
            // SAFETY: it is a struct with a size and with that field.
            _ => unsafe { LLVMOffsetOfElement(self.raw, aggregate.raw(), index as u32) },
        }
    }

    /// The index of the member whose bytes, or whose trailing padding, hold `offset`.
    pub fn member_at(self, aggregate: Type<'f>, offset: u64) -> Option<u64> {
        if offset >= self.size(aggregate) {
            return None;
        }
        match aggregate.shape() {
            Shape::Array { element, .. } => Some(offset / self.stride(element)),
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
