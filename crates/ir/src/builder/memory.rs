//! Addresses, and what reads and writes memory.

use llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic;
use llvm_sys::LLVMAtomicRMWBinOp::LLVMAtomicRMWBinOpAdd;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMValueRef};

use super::{Builder, NO_NAME};
use crate::{
    Access, Address, Align, Alloca, Call, Inst, LifetimeMarker, Load, MemCopy, MemSet, Store, Type,
    Value, ffi,
};

impl<'f> Builder<'_, 'f> {
    /// Adds bytes to a pointer, by a `getelementptr` without flags.
    pub fn offset(&self, pointer: Value<'f>, bytes: i64) -> Value<'f> {
        self.add_bytes(pointer, bytes, LLVMBuildGEP2)
    }

    /// Adds bytes to an address, by a `getelementptr inbounds`, and adjusts its alignment. The
    /// result is poison if it leaves the object.
    pub fn inbounds_offset(&self, address: Address<'f>, bytes: u64) -> Address<'f> {
        let pointer = self.add_bytes(address.pointer, bytes as i64, LLVMBuildInBoundsGEP2);
        Address { pointer, align: address.align.at(bytes) }
    }

    /// Adds `index` times the size of `element` to a pointer, without flags.
    pub fn gep(&self, pointer: Value<'f>, element: Type<'f>, index: Value<'f>) -> Value<'f> {
        assert!(pointer.ty().is_pointer(), "{pointer} is no pointer");
        assert!(
            element.has_fixed_size() && index.ty().is_int(),
            "{index} is no index of {element}"
        );
        let (element, pointer, mut index) = (element.raw(), pointer.raw(), index.raw());
        // SAFETY: it is a pointer, a type with a size, and one integer index.
        unsafe { Value::new(LLVMBuildGEP2(self.raw(), element, pointer, &mut index, 1, NO_NAME)) }
    }

    fn add_bytes(&self, pointer: Value<'f>, bytes: i64, build: BuildGep) -> Value<'f> {
        let index_bytes = self.layout.index_bits(pointer.ty()).div_ceil(8);
        if bytes == 0 {
            return pointer;
        }
        let mut index = self.layout.int_of_size(index_bytes.into()).constant(bytes).raw();
        let byte = self.layout.int(8).raw();
        // SAFETY: `index_bits` has checked that it is a pointer, and there is one integer index.
        unsafe { Value::new(build(self.raw(), byte, pointer.raw(), &mut index, 1, NO_NAME)) }
    }

    /// An `alloca` of one `ty`, in the address space of `neighbour`, or else in the data layout's
    /// for allocas. It is [static](Alloca::is_static) only in the entry block.
    pub fn alloca(&self, ty: Type<'f>, align: Align, neighbour: Option<Alloca<'f>>) -> Alloca<'f> {
        assert!(ty.has_fixed_size(), "{ty} has no fixed size");
        let like = neighbour.map_or(std::ptr::null_mut(), |it| it.raw());
        // SAFETY: the type has a size, the neighbour is null or a live alloca, and so is the result.
        Alloca(unsafe {
            Inst::new(ffi::passes_build_alloca(self.raw_for_call(), ty.raw(), align.bytes(), like))
        })
    }

    /// An `atomicrmw add` with `monotonic` ordering. Returns the value that was in memory before.
    pub fn atomic_add(&self, at: Address<'f>, amount: Value<'f>) -> Value<'f> {
        assert!(amount.ty().is_int(), "{amount} is no integer");
        let (op, ordering) = (LLVMAtomicRMWBinOpAdd, LLVMAtomicOrderingMonotonic);
        let (pointer, align) = (at.raw().pointer, at.align.bytes().min(1 << 31) as u32);
        // SAFETY: it is a live pointer and a live integer, and the result takes an alignment.
        unsafe {
            let built =
                LLVMBuildAtomicRMW(self.raw_for_memory(), op, pointer, amount.raw(), ordering, 0);
            LLVMSetAlignment(built, align);
            Value::new(built)
        }
    }

    /// A `load` that is neither volatile nor atomic, and has no metadata.
    ///
    /// # Panics
    /// Unless the type has a fixed size.
    pub fn load(&self, ty: Type<'f>, from: Address<'f>) -> Load<'f> {
        assert!(ty.has_fixed_size(), "{ty} has no fixed size");
        // SAFETY: the operands are live and of the right types, and the result is a load.
        Load(Access(unsafe {
            Inst::new(ffi::passes_build_load(self.raw_for_memory(), ty.raw(), from.raw()))
        }))
    }

    /// A `store` that is neither volatile nor atomic, and has no metadata.
    ///
    /// # Panics
    /// Unless the value's type has a fixed size.
    pub fn store(&self, value: Value<'f>, to: Address<'f>) -> Store<'f> {
        assert!(value.ty().has_fixed_size(), "{value} has no fixed size");
        // SAFETY: the operands are live and of the right types, and the result is a store.
        Store(Access(unsafe {
            Inst::new(ffi::passes_build_store(self.raw_for_memory(), value.raw(), to.raw()))
        }))
    }

    /// A copy of a load or store through another pointer. It keeps the model's alignment,
    /// volatility, ordering, source location and metadata, but for `!invariant.group` and
    /// `!DIAssignID`.
    pub fn access_like(&self, model: Access<'f>, pointer: Value<'f>) -> Access<'f> {
        assert!(pointer.ty().is_pointer(), "{pointer} is no pointer");
        // SAFETY: the operands are live and of the right kinds, and the result is like the model.
        Access(unsafe {
            Inst::new(ffi::passes_build_access_like(
                self.raw_for_memory(),
                model.raw(),
                pointer.raw(),
            ))
        })
    }

    /// A `memset` or `memset.inline`, as the model is, of the model's byte over `size` bytes at
    /// `to`. It has none of the metadata of the model, which must not be volatile.
    pub fn fill_like(&self, model: MemSet<'f>, to: Address<'f>, size: u64) -> MemSet<'f> {
        assert!(!model.is_volatile(), "{} is volatile", **model);
        // SAFETY: the operands are live and of the right kinds, and the result is like the model.
        MemSet(Call(unsafe {
            Inst::new(ffi::passes_build_fill_like(
                self.raw_for_memory(),
                model.raw(),
                to.raw(),
                size,
            ))
        }))
    }

    /// A `memcpy`, `memcpy.inline` or `memmove`, as the model is, of `size` bytes between other
    /// addresses. It has none of the metadata of the model, which must not be volatile.
    pub fn copy_like(
        &self,
        model: MemCopy<'f>,
        to: Address<'f>,
        from: Address<'f>,
        size: u64,
    ) -> MemCopy<'f> {
        assert!(!model.is_volatile(), "{} is volatile", **model);
        let (model, to, from) = (model.raw(), to.raw(), from.raw());
        // SAFETY: the operands are live and of the right kinds, and the result is like the model.
        MemCopy(Call(unsafe {
            Inst::new(ffi::passes_build_copy_like(self.raw_for_memory(), model, to, from, size))
        }))
    }

    /// A `lifetime.start` or `lifetime.end`, as the model is, of another alloca.
    pub fn marker_like(&self, model: LifetimeMarker<'f>, alloca: Alloca<'f>) {
        assert!(model.pointer().ty() == alloca.ty(), "the address spaces differ");
        // SAFETY: the operands are live, and the model's callee takes a pointer of this type.
        unsafe { ffi::passes_build_marker_like(self.raw_for_memory(), model.raw(), alloca.raw()) }
    }
}

type BuildGep = unsafe extern "C" fn(
    LLVMBuilderRef,
    llvm_sys::prelude::LLVMTypeRef,
    LLVMValueRef,
    *mut LLVMValueRef,
    u32,
    *const std::ffi::c_char,
) -> LLVMValueRef;
