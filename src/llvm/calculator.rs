//! Builds integer arithmetic that wraps around and leaves out the steps that are plain to see.

use llvm_sys::LLVMOpcode;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::builder::NO_NAME;
use super::{Builder, Predicate, Type, Value, ffi};

/// A result is a new instruction, a constant or one of the operands. All numbers are unsigned.
pub struct Calculator<'c, 'f>(Builder<'c, 'f>);

impl<'c, 'f> Builder<'c, 'f> {
    pub fn calculator(self) -> Calculator<'c, 'f> {
        Calculator(self)
    }
}

impl<'f> Calculator<'_, 'f> {
    pub fn add(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(LLVMOpcode::LLVMAdd, left, right)
    }

    pub fn sub(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(LLVMOpcode::LLVMSub, left, right)
    }

    pub fn mul(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(LLVMOpcode::LLVMMul, left, right)
    }

    pub fn divide(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(LLVMOpcode::LLVMUDiv, left, right)
    }

    pub fn remainder(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(LLVMOpcode::LLVMURem, left, right)
    }

    pub fn and(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(LLVMOpcode::LLVMAnd, left, right)
    }

    pub fn or(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(LLVMOpcode::LLVMOr, left, right)
    }

    pub fn min(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        let [left, right] = like_integers(left, right);
        // SAFETY: they are live integers of one type.
        unsafe { tidy(ffi::passes_build_least(self.0.raw(), left, right)) }
    }

    pub fn max(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        let is_less = self.compare(Predicate::Less(super::Sign::Unsigned), left, right);
        self.select(is_less, right, left)
    }

    pub fn compare(&self, predicate: Predicate, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        let [left, right] = like_integers(left, right);
        // SAFETY: they are live integers of one type.
        unsafe { tidy(LLVMBuildICmp(self.0.raw(), predicate.raw(), left, right, NO_NAME)) }
    }

    pub fn select(
        &self,
        condition: Value<'f>,
        if_true: Value<'f>,
        if_false: Value<'f>,
    ) -> Value<'f> {
        assert!(condition.ty().is_bool(), "{condition} is no condition");
        let [if_true, if_false] = like_integers(if_true, if_false);
        // SAFETY: the operands are live and of the right types.
        unsafe { tidy(LLVMBuildSelect(self.0.raw(), condition.raw(), if_true, if_false, NO_NAME)) }
    }

    /// Truncates or zero-extends.
    pub fn resize(&self, value: Value<'f>, ty: Type<'f>) -> Value<'f> {
        self.0.resize(value, ty)
    }

    /// A value that is the same at each use, and not poison.
    pub fn freeze(&self, value: Value<'f>) -> Value<'f> {
        if value.is_well_defined() { value } else { self.0.freeze(value) }
    }

    fn binary(&self, opcode: LLVMOpcode, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        let [left, right] = like_integers(left, right);
        // SAFETY: they are live integers of one type, and each caller gives an opcode for those.
        unsafe { tidy(LLVMBuildBinOp(self.0.raw(), opcode, left, right, NO_NAME)) }
    }
}

fn like_integers<'f>(left: Value<'f>, right: Value<'f>) -> [LLVMValueRef; 2] {
    assert!(
        left.ty().is_int() && left.ty() == right.ty(),
        "{left} and {right} are not like integers"
    );
    [left.raw(), right.raw()]
}

/// # Safety
/// `built` must be a constant, or an instruction of scope `'f` that was just built and to which
/// there is no handle.
unsafe fn tidy<'f>(built: LLVMValueRef) -> Value<'f> {
    // SAFETY: nothing else knows of what this may free.
    unsafe { Value::new(ffi::passes_tidy(built)) }
}
