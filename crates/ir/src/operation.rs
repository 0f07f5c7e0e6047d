//! What makes two instructions the same operation, and the edits that merge them.
//!
//! *Annotations* are the flags, attributes and metadata that make a value poison where they do not
//! hold, or that allow it to be less exact. Two instructions of one operation may differ in them.

use std::ptr;

use llvm_sys::core::LLVMGetInstructionOpcode;

use super::{Change, Code, Inst, Kind, MetadataKind, Purity, Type, Value, ffi};

/// All that decides an instruction's value, besides its operands, memory and
/// [annotations](Inst::has_same_annotations): its opcode, type, predicate and so on. With the
/// operands, it makes a key for value numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation<'f> {
    ty: Type<'f>,
    detail: u64,
    code: u32,
    /// Whether its first two operands may change places.
    pub is_commutative: bool,
}

impl<'f> Inst<'f> {
    /// Its operation, and what else its value depends on. Loads, phis and `freeze` count as
    /// [`Purity::Impure`], and the operation of an impure instruction says too little to merge it
    /// with another.
    pub fn operation(self) -> (Operation<'f>, Purity) {
        // SAFETY: it is a live instruction.
        let raw = unsafe { ffi::passes_operation(self.raw()) };
        let ffi::RawOperation { purity, is_commutative, code, detail } = raw;
        let is_pinned = purity != Purity::Impure
            && matches!(self.kind(), Kind::Call(call) if !call.can_be_merged());
        let purity = if is_pinned { Purity::Impure } else { purity };
        (Operation { ty: self.ty(), detail, code, is_commutative }, purity)
    }

    /// Whether execution may fail to get past it: it may unwind, end the program or never return. A
    /// volatile access counts. Undefined behaviour, such as a division by zero, does not.
    pub fn may_stop(self) -> bool {
        let effects = self.effects();
        effects.unwinds || effects.may_not_return || self.is_volatile()
    }

    /// Whether it could run anywhere without side effects or undefined behaviour, whatever its
    /// variable operands. For a load, this says only that neither its ordering nor a sanitizer
    /// forbids that: its address must also be [dereferenceable](crate::Load::is_dereferenceable).
    pub fn is_speculatable(self) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_is_speculatable(self.raw()) }
    }

    /// Whether it is a `freeze`, or an operation that touches no memory. It may yet trap.
    pub fn is_computation(self) -> bool {
        matches!(self.kind(), Kind::Freeze) || self.operation().1 == Purity::Pure
    }

    /// Whether both have the same *annotations*: the flags, attributes and metadata that make a
    /// value poison where they do not hold, or that allow it to be less exact.
    ///
    /// These are flags such as `nsw` and the fast-math flags, the attributes of a call, and
    /// `!range`, `!nonnull`, `!align` and `!fpmath`.
    pub fn has_same_annotations(self, twin: Self) -> bool {
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_has_same_annotations(self.raw(), twin.raw()) }
    }

    /// Whether it has any metadata of a kind.
    pub fn has_metadata(self, kind: MetadataKind) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { !ffi::passes_has_same_metadata(self.raw(), ptr::null_mut(), kind) }
    }

    /// Whether both have the same metadata of a kind, or none.
    pub fn has_same_metadata(self, other: Self, kind: MetadataKind) -> bool {
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_has_same_metadata(self.raw(), other.raw(), kind) }
    }

    /// Whether they have one opcode and one type, so that their annotations can be compared.
    fn is_like(self, other: Self) -> bool {
        // SAFETY: both are live instructions.
        let same_opcode = unsafe {
            LLVMGetInstructionOpcode(self.raw()) == LLVMGetInstructionOpcode(other.raw())
        };
        // Calls must also agree on memory, or one might become a writer. Their operations may
        // differ by now, since those include attributes that one of them has lost.
        let are_like_calls = || {
            let types = |call: Self| call.operands().map(Value::ty);
            self.operation().1 == other.operation().1 && types(self).eq(types(other))
        };
        let is_call = matches!(self.kind(), Kind::Call(_));
        same_opcode && self.ty() == other.ty() && (!is_call || are_like_calls())
    }
}

impl<'f> Code<'f> {
    /// Leaves `survivor` only the [annotations](Inst::has_same_annotations) that `twin` has too,
    /// and merges their other metadata, so that it can take the place of `twin`. Returns whether
    /// its annotations changed.
    ///
    /// # Panics
    /// If they differ in opcode or type, or are calls that differ in [`Purity`] or in the types of
    /// their operands.
    pub fn intersect_annotations(&mut self, survivor: Inst<'f>, twin: Inst<'f>) -> bool {
        assert!(survivor.is_like(twin), "{survivor} is not like {twin}");
        self.record(Change::Instructions);
        // SAFETY: they are live, and of one opcode and type.
        unsafe { ffi::passes_intersect_annotations(survivor.raw(), twin.raw()) }
    }

    /// Drops its poison-generating flags, attributes and metadata, and its fast-math flags and
    /// `!fpmath`. For those whose violation is undefined behaviour, see [`Self::drop_ub_implying`].
    pub fn drop_annotations(&mut self, inst: Inst<'f>) {
        self.record(Change::Instructions);
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_drop_annotations(inst.raw()) }
    }

    /// Gives an instruction the model's metadata of a kind, in the place of its own.
    pub fn copy_metadata(
        &mut self,
        inst: impl Into<Inst<'f>>,
        model: impl Into<Inst<'f>>,
        kind: MetadataKind,
    ) {
        self.record(Change::Instructions);
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_copy_metadata(inst.into().raw(), model.into().raw(), kind) }
    }

    /// Takes an instruction's metadata of a kind away.
    pub fn drop_metadata(&mut self, inst: impl Into<Inst<'f>>, kind: MetadataKind) {
        self.record(Change::Instructions);
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_copy_metadata(inst.into().raw(), ptr::null_mut(), kind) }
    }
}
