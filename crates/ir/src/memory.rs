//! Views of the instructions that allocate, address, read and write memory.

use std::ptr;

use llvm_sys::LLVMAtomicOrdering;
use llvm_sys::core::*;
use smallvec::{SmallVec, smallvec};

use super::ffi::{self, GepOffset, RawAddress, RunRef};
use super::value::view;
use super::{Inst, Kind, Layout, Type, Value};

view!(Alloca: Inst, Value);
view!(
    /// A `getelementptr`.
    Gep: Inst, Value
);
view!(
    /// A load or a store.
    Access: Inst, Value
);
view!(Load: Access, Inst, Value);
view!(Store: Access, Inst, Value);

/// An alignment in bytes: a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Align(pub(super) u64);

impl Align {
    pub const ONE: Self = Self(1);

    /// So many bytes, if that is a power of two that LLVM allows.
    pub fn new(bytes: u64) -> Option<Self> {
        (bytes.is_power_of_two() && bytes <= 1 << 32).then_some(Self(bytes))
    }

    pub fn bytes(self) -> u64 {
        self.0
    }

    /// What is left of it `offset` bytes further on.
    pub fn at(self, offset: u64) -> Self {
        Self(1 << (self.0 | offset).trailing_zeros())
    }
}

/// A pointer, with the alignment that it is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Address<'f> {
    pub pointer: Value<'f>,
    pub align: Align,
}

impl Address<'_> {
    pub(super) fn raw(self) -> RawAddress {
        assert!(self.pointer.ty().is_pointer(), "{} is no pointer", self.pointer);
        RawAddress { pointer: self.pointer.raw(), align: self.align.0 }
    }
}

/// A number of bytes: `constant + index * scale`, with the index sign-extended, and wrapping at the
/// pointer's index width.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offset<'f> {
    pub constant: i64,
    /// The index and its scale.
    pub variable: Option<(Value<'f>, i64)>,
}

impl<'f> Alloca<'f> {
    pub fn allocated_type(self) -> Type<'f> {
        // SAFETY: it is a live alloca.
        unsafe { Type::new(LLVMGetAllocatedType(self.raw())) }
    }

    /// How many of the allocated type it holds.
    pub fn count(self) -> Value<'f> {
        self.operand(0)
    }

    /// Whether it is part of the frame: in the entry block, and of a constant count.
    pub fn is_static(self) -> bool {
        // SAFETY: it is a live alloca.
        unsafe { ffi::passes_is_static_alloca(self.raw()) }
    }

    /// Its bytes, if their number is known.
    pub fn size(self) -> Option<u64> {
        let mut size = 0;
        // SAFETY: it is a live alloca.
        unsafe { ffi::passes_alloca_size(self.raw(), &mut size) }.then_some(size)
    }

    pub fn address(self) -> Address<'f> {
        // SAFETY: it is a live alloca.
        Address { pointer: self.into(), align: Align(unsafe { ffi::passes_alignment(self.raw()) }) }
    }
}

impl<'f> Gep<'f> {
    pub fn base(self) -> Value<'f> {
        self.operand(0)
    }

    /// Whether it is poison rather than null, if its base is not null.
    pub fn keeps_non_null(self) -> bool {
        // SAFETY: it is a live `getelementptr`.
        unsafe { ffi::passes_keeps_non_null(self.raw()) }
    }

    /// What its fields add to its base, and what a step of each index adds: nothing, for a field.
    /// Vectors of pointers and scalable steps have no such numbers.
    pub fn strides(self) -> Option<(i64, SmallVec<[i64; 4]>)> {
        // SAFETY: it is a live `getelementptr`, and there is room for each operand but its base.
        unsafe {
            let mut strides: SmallVec<_> =
                smallvec![0; LLVMGetNumOperands(self.raw()) as usize - 1];
            let mut fields = 0;
            ffi::passes_gep_strides(self.raw(), strides.as_mut_ptr(), &mut fields)
                .then_some((fields, strides))
        }
    }

    /// What it adds to its base, unless that takes several variables, vectors or scalable types.
    pub fn offset(self) -> Option<Offset<'f>> {
        let mut raw = GepOffset { constant: 0, index: ptr::null_mut(), scale: 0 };
        // SAFETY: it is a live `getelementptr`, and the index is null or one of its operands.
        unsafe {
            ffi::passes_gep_offset(self.raw(), &mut raw).then(|| Offset {
                constant: raw.constant,
                variable: Value::maybe(raw.index).map(|index| (index, raw.scale)),
            })
        }
    }
}

impl<'f> Access<'f> {
    pub fn pointer(self) -> Value<'f> {
        self.operand(if self.is_store() { Store::POINTER } else { 0 })
    }

    pub fn address(self) -> Address<'f> {
        // SAFETY: it is a live load or store.
        let align = Align(unsafe { ffi::passes_alignment(self.raw()) });
        Address { pointer: self.pointer(), align }
    }

    /// The type that is loaded or stored.
    pub fn value_type(self) -> Type<'f> {
        if self.is_store() { Store(self).value().ty() } else { self.ty() }
    }

    pub fn is_store(self) -> bool {
        matches!(self.kind(), Kind::Store(_))
    }

    pub fn as_load(self) -> Option<Load<'f>> {
        (!self.is_store()).then_some(Load(self))
    }

    pub fn as_store(self) -> Option<Store<'f>> {
        self.is_store().then_some(Store(self))
    }

    /// Whether it is neither volatile nor atomic.
    pub fn is_simple(self) -> bool {
        // SAFETY: it is a live load or store.
        let ordering = unsafe { LLVMGetOrdering(self.raw()) };
        ordering == LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic && !self.is_volatile()
    }
}

impl<'f> Load<'f> {
    /// Whether `base` is declared to have the bytes at `offset` that a load like this one needs.
    pub fn is_dereferenceable(self, base: Value<'f>, offset: u64, point: Inst<'f>) -> bool {
        self.is_dereferenceable_in(ptr::null_mut(), base, offset, point)
    }

    /// With a `run` that is not null, it also draws on the conditions that dominate `point`.
    pub(super) fn is_dereferenceable_in(
        self,
        run: RunRef,
        base: Value<'f>,
        offset: u64,
        point: Inst<'f>,
    ) -> bool {
        assert!(base.ty().is_pointer(), "{base} is no pointer");
        // SAFETY: all are live, and of the kinds that the bridge asks for.
        unsafe { ffi::passes_is_dereferenceable(run, self.raw(), base.raw(), offset, point.raw()) }
    }
}

impl<'f> Store<'f> {
    /// The index of the operand that says where the value goes.
    pub const POINTER: u32 = 1;

    pub fn value(self) -> Value<'f> {
        self.operand(0)
    }
}

impl<'f> Inst<'f> {
    pub fn as_access(self) -> Option<Access<'f>> {
        matches!(self.kind(), Kind::Load(_) | Kind::Store(_)).then_some(Access(self))
    }

    /// Whether both have the same type and scope tags for alias analysis.
    pub fn has_same_alias_tags(self, other: Self) -> bool {
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_has_same_alias_tags(self.raw(), other.raw()) }
    }

    /// The size of a load, store, `memset` or copy, if it is fixed.
    pub fn bytes_touched(self, layout: Layout<'f>) -> Option<u64> {
        let size_of = |ty: Type<'f>| ty.has_fixed_size().then(|| layout.size(ty));
        match self.kind() {
            Kind::Load(load) => size_of(load.ty()),
            Kind::Store(store) => size_of(store.value().ty()),
            Kind::Call(call) => match call.as_mem_set() {
                Some(fill) => fill.size(),
                None => call.as_mem_copy()?.size(),
            },
            _ => None,
        }
    }
}
