//! What makes two instructions the same operation, and the edits that merge and copy them.
//!
//! *Promises* are the flags, attributes and metadata that make a value poison where they are
//! broken, or that allow it to be less exact. Two instructions of one operation may differ in them.

use llvm_sys::core::LLVMGetInstructionOpcode;

use super::folding::checked_operands;
use super::{Block, Change, Code, Inst, Kind, Purity, Type, Value, ffi};

/// All that decides an instruction's value, besides its operands, memory and promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operation<'f> {
    ty: Type<'f>,
    detail: u64,
    code: u32,
    /// Whether its first two operands may change places.
    pub is_commutative: bool,
}

impl<'f> Inst<'f> {
    /// Loads, phis and `freeze` count as impure.
    pub fn operation(self) -> (Operation<'f>, Purity) {
        // SAFETY: it is a live instruction.
        let raw = unsafe { ffi::passes_operation(self.raw()) };
        let ffi::RawOperation { purity, is_commutative, code, detail } = raw;
        (Operation { ty: self.ty(), detail, code, is_commutative }, purity)
    }

    /// Whether the program may end, unwind or hang here. A volatile access may.
    pub fn may_stop(self) -> bool {
        let effects = self.effects();
        effects.unwinds || effects.may_not_return || self.is_volatile()
    }

    /// Whether it could run anywhere, whatever its variable operands. For a load that says only
    /// that nothing but its address could forbid it.
    pub fn is_speculatable(self) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_is_speculatable(self.raw()) }
    }

    /// Whether it is a `freeze`, or an operation that touches no memory. It may yet trap.
    pub fn is_computation(self) -> bool {
        matches!(self.kind(), Kind::Freeze) || self.operation().1 == Purity::Pure
    }

    pub fn promises_the_same(self, twin: Self) -> bool {
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_promises_the_same(self.raw(), twin.raw()) }
    }

    /// An access group says that the trips of some loops do not depend on each other through it.
    pub fn has_same_access_groups(self, other: Self) -> bool {
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_has_same_access_groups(self.raw(), other.raw()) }
    }

    /// Whether they have one opcode and one type, so that their promises can be compared.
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
    /// Leaves `survivor` only the promises that `twin` makes too. Returns whether it lost any.
    pub fn intersect_promises(&mut self, survivor: Inst<'f>, twin: Inst<'f>) -> bool {
        assert!(survivor.is_like(twin), "{survivor} is not like {twin}");
        self.record(Change::Instructions);
        // SAFETY: they are live, and of one opcode and type.
        unsafe { ffi::passes_intersect_promises(survivor.raw(), twin.raw()) }
    }

    pub fn drop_promises(&mut self, inst: Inst<'f>) {
        self.record(Change::Instructions);
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_drop_promises(inst.raw()) }
    }

    /// This is right only if `inst` accesses what `model` does, in the same trip of each loop.
    pub fn inherit_access_groups(&mut self, inst: impl Into<Inst<'f>>, model: impl Into<Inst<'f>>) {
        self.record(Change::Instructions);
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_inherit_access_groups(inst.into().raw(), model.into().raw()) }
    }

    pub fn drop_access_groups(&mut self, inst: impl Into<Inst<'f>>) {
        self.record(Change::Instructions);
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_drop_access_groups(inst.into().raw()) }
    }

    /// Moves a computation to just before `point`.
    pub fn move_before(&mut self, inst: Inst<'f>, point: Inst<'f>) {
        assert!(inst.is_computation() && inst != point, "{inst} cannot be moved");
        point.assert_can_follow();
        self.record(Change::Instructions);
        // SAFETY: they are live and distinct, and neither the graph nor MemorySSA knows of `inst`.
        unsafe { ffi::passes_move_before(inst.raw(), point.raw()) }
    }

    /// A copy of an operation that touches no memory, with other operands, just before `point`.
    pub fn add_pure_copy(
        &mut self,
        model: Inst<'f>,
        operands: &[Value<'f>],
        point: Inst<'f>,
    ) -> Inst<'f> {
        assert!(model.operation().1 == Purity::Pure, "{model} is not pure");
        let operands = checked_operands(model, operands);
        point.assert_can_follow();
        self.record(Change::Instructions);
        // SAFETY: all are live, with an operand of the right type for each of the model's. The copy
        // is an instruction of this function.
        unsafe { Inst::new(ffi::passes_build_copy(model.raw(), operands.as_ptr(), point.raw())) }
    }

    /// A copy of `model` with other operands, at the end of a block.
    pub fn add_copy(
        &mut self,
        model: Inst<'f>,
        operands: &[Value<'f>],
        block: Block<'f>,
    ) -> Inst<'f> {
        let is_value =
            matches!(model.kind(), Kind::Load(_)) || model.operation().1 != Purity::Impure;
        assert!(is_value, "{model} cannot be copied");
        let (operands, end) = (checked_operands(model, operands), block.terminator());
        end.assert_can_follow();
        self.record(Change::Instructions);
        // SAFETY: all are live, with an operand of the right type for each of the model's. The copy
        // is an instruction of this function.
        unsafe {
            let copy = Inst::new(ffi::passes_build_copy(model.raw(), operands.as_ptr(), end.raw()));
            ffi::passes_add_memory_use(self.run.0, copy.raw());
            copy
        }
    }
}
