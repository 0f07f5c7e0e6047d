//! Views of the instructions that allocate, address, read and write memory.

use std::ptr;

use llvm_sys::LLVMAtomicOrdering;
use llvm_sys::core::*;
use smallvec::{SmallVec, smallvec};

use super::ffi::{self, GepOffset, RawAddress, RunRef};
use super::value::view;
use super::{Inst, Kind, Layout, Type, Value};

view!(
    /// An `alloca`, which reserves memory on the stack. As a value, it is the pointer to that.
    Alloca: Inst, Value
);
view!(
    /// A `getelementptr`.
    Gep: Inst, Value
);
view!(
    /// A load or a store.
    Access: Inst, Value
);
view!(
    /// A `load`. It may be volatile or atomic: see [`Access::is_simple`].
    Load: Access, Inst, Value
);
view!(
    /// A `store`. It may be volatile or atomic: see [`Access::is_simple`].
    Store: Access, Inst, Value
);

/// An alignment in bytes: a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Align(pub(super) u64);

impl Align {
    /// The alignment that every address has.
    pub const ONE: Self = Self(1);

    /// So many bytes. `None` unless that is a power of two, and at most 2³².
    pub fn new(bytes: u64) -> Option<Self> {
        (bytes.is_power_of_two() && bytes <= 1 << 32).then_some(Self(bytes))
    }

    /// The number of bytes, and not its logarithm.
    pub fn bytes(self) -> u64 {
        self.0
    }

    /// The alignment of an address that lies `offset` bytes after one with this alignment.
    pub fn at(self, offset: u64) -> Self {
        Self(1 << (self.0 | offset).trailing_zeros())
    }
}

/// A pointer, with the alignment that it is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Address<'f> {
    /// A value of a pointer type. Methods that take an address panic on any other.
    pub pointer: Value<'f>,
    /// An access that is built with a greater alignment than the pointer has is undefined
    /// behaviour.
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
    /// The part that is known, in bytes.
    pub constant: i64,
    /// The index, and the bytes that each unit of it adds. `None` if the whole offset is constant.
    pub variable: Option<(Value<'f>, i64)>,
}

impl<'f> Alloca<'f> {
    /// The type of each of the [`Self::count`] elements that it holds.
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

    /// Its size in bytes. `None` if the count is not constant, or the type is scalable.
    pub fn size(self) -> Option<u64> {
        let mut size = 0;
        // SAFETY: it is a live alloca.
        unsafe { ffi::passes_alloca_size(self.raw(), &mut size) }.then_some(size)
    }

    /// The pointer that it gives, with its alignment.
    pub fn address(self) -> Address<'f> {
        // SAFETY: it is a live alloca.
        Address { pointer: self.into(), align: Align(unsafe { ffi::passes_alignment(self.raw()) }) }
    }
}

impl<'f> Gep<'f> {
    /// The pointer, or vector of pointers, to which it adds an offset.
    pub fn base(self) -> Value<'f> {
        self.operand(0)
    }

    /// Whether it cannot make null of a base that is not null, since its `inbounds` or `nuw` would
    /// make that poison.
    pub fn keeps_non_null(self) -> bool {
        // SAFETY: it is a live `getelementptr`.
        unsafe { ffi::passes_keeps_non_null(self.raw()) }
    }

    /// Whether it is `inbounds`: poison unless it stays within the object that its base points into.
    pub fn is_inbounds(self) -> bool {
        // SAFETY: it is a live `getelementptr`.
        unsafe { LLVMIsInBounds(self.raw()) != 0 }
    }

    /// Its offset in bytes, as the sum of the offsets of the struct fields that it selects, and a
    /// stride by which to multiply each index. The stride is zero for an index that selects a
    /// field, or is itself zero. `None` for a vector of pointers, a scalable stride, or an index
    /// width above 64.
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

    /// What it adds to its base. `None` if that takes several variables, vectors, scalable types or
    /// an index width above 64.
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
    /// The pointer through which it loads or stores.
    pub fn pointer(self) -> Value<'f> {
        self.operand(if self.is_store() { Store::POINTER } else { 0 })
    }

    /// Its pointer, with the alignment that it states.
    pub fn address(self) -> Address<'f> {
        // SAFETY: it is a live load or store.
        let align = Align(unsafe { ffi::passes_alignment(self.raw()) });
        Address { pointer: self.pointer(), align }
    }

    /// The type that is loaded or stored.
    pub fn value_type(self) -> Type<'f> {
        if self.is_store() { Store(self).value().ty() } else { self.ty() }
    }

    /// Whether it is a store rather than a load.
    pub fn is_store(self) -> bool {
        matches!(self.kind(), Kind::Store(_))
    }

    /// The access as a load. `None` for a store.
    pub fn as_load(self) -> Option<Load<'f>> {
        (!self.is_store()).then_some(Load(self))
    }

    /// The access as a store. `None` for a load.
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
    /// Whether a load of this size and alignment, from `offset` bytes after `base`, is known not to
    /// trap at `point`. That goes by the size of an alloca or a global, and by attributes such as
    /// `dereferenceable`.
    ///
    /// # Panics
    /// If `base` is no pointer, or is an intrinsic or inline assembly.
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
        // LLVM 19 and 20 would take the callee of an `llvm.assume` for an operand of its bundles.
        base.assert_operand();
        // SAFETY: all are live, and of the kinds that the bridge asks for.
        unsafe { ffi::passes_is_dereferenceable(run, self.raw(), base.raw(), offset, point.raw()) }
    }
}

impl<'f> Store<'f> {
    /// The index of the operand that says where the value goes.
    pub const POINTER: u32 = 1;

    /// The value that it writes.
    pub fn value(self) -> Value<'f> {
        self.operand(0)
    }
}

impl<'f> Inst<'f> {
    /// The instruction as a load or a store. `None` for any other, even one that touches memory,
    /// such as `atomicrmw`.
    pub fn as_access(self) -> Option<Access<'f>> {
        matches!(self.kind(), Kind::Load(_) | Kind::Store(_)).then_some(Access(self))
    }

    /// Whether both have the same metadata for alias analysis, such as `!tbaa`, `!alias.scope` and
    /// `!noalias`.
    pub fn has_same_alias_tags(self, other: Self) -> bool {
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_has_same_alias_tags(self.raw(), other.raw()) }
    }

    /// How many bytes a load, store, `memset` or copy touches. `None` if that is not fixed, and for
    /// any other instruction.
    pub fn bytes_touched(self, layout: Layout<'f>) -> Option<u64> {
        let size_of = |ty: Type<'f>| ty.has_fixed_size().then(|| layout.store_size(ty));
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

impl<'f> Value<'f> {
    /// The alignment that LLVM can show a pointer to have.
    ///
    /// # Panics
    /// If it is no pointer.
    pub fn known_alignment(self, layout: Layout<'f>) -> Align {
        assert!(self.ty().is_pointer(), "{self} is no pointer");
        // SAFETY: it is a live pointer, and the layout is its module's.
        Align(unsafe { ffi::passes_known_alignment(self.raw(), layout.raw()) })
    }
}

impl<'f> super::Code<'f> {
    /// Changes the alignment that an access states, to at most 2³¹.
    pub fn set_alignment(&mut self, access: Access<'f>, align: Align) {
        self.record(super::Change::Instructions);
        // SAFETY: it is a live load or store, and the number is a power of two.
        unsafe { LLVMSetAlignment(access.raw(), align.bytes().min(1 << 31) as u32) };
    }
}
