//! Terminators: what they choose by, and what they return.

use llvm_sys::core::*;
use smallvec::{SmallVec, smallvec};

use super::value::view;
use super::{Inst, Kind, Value, ffi};

view!(
    /// A `br` or a `switch`: a terminator that does nothing but choose an edge.
    Branch: Inst, Value
);

impl<'f> Inst<'f> {
    /// The operand of a `ret`. `None` for `ret void` and for any other instruction.
    pub fn returned(self) -> Option<Value<'f>> {
        matches!(self.kind(), Kind::Return).then(|| self.operands().next())?
    }

    /// Whether it is a `br` without a condition.
    pub fn is_jump(self) -> bool {
        matches!(self.kind(), Kind::Branch(_)) && self.operand_count() == 1
    }

    /// The condition of a `br` or a `switch`, or the address of an `indirectbr`.
    pub fn branch_condition(self) -> Option<Value<'f>> {
        match self.kind() {
            Kind::Branch(_) if self.operand_count() == 1 => None,
            Kind::Branch(_) | Kind::IndirectBranch => Some(self.operand(0)),
            _ => None,
        }
    }
}

impl<'f> Branch<'f> {
    /// The condition of a `br i1`, and where it goes if that is true and if it is false. `None` for a
    /// jump or a switch.
    pub fn as_conditional(self) -> Option<(Value<'f>, [super::Block<'f>; 2])> {
        let condition = self.branch_condition().filter(|_| !self.is_switch())?;
        Some((condition, self.block().successors()[..].try_into().ok()?))
    }

    /// Whether it is a `switch` rather than a `br`.
    pub fn is_switch(self) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { !LLVMIsASwitchInst(self.raw()).is_null() }
    }

    /// For each [successor](crate::Block::successors) in turn, the value of the condition that
    /// leads there. It is `None` for the default of a `switch`, and for the one edge of an
    /// unconditional `br`.
    pub fn case_values(self) -> SmallVec<[Option<Value<'f>>; 2]> {
        let Some(condition) = self.branch_condition() else { return smallvec![None] };
        if !self.is_switch() {
            return [1, 0].map(|truth| Some(condition.ty().constant(truth))).into();
        }
        let switch = self.raw();
        // SAFETY: it is a live switch, and each successor but the first has a constant.
        let case = |index| unsafe { Value::maybe(ffi::passes_case_value(switch, index - 1)) };
        [None].into_iter().chain((1..self.block().successors().len() as u32).map(case)).collect()
    }
}
