//! Arithmetic, comparisons and selects.

use llvm_sys::LLVMOpcode::*;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::calls::intrinsic_id;
use super::{Builder, NO_NAME};
use crate::{
    BinaryOp, FloatOp, FloatPredicate, Inst, PoisonFlags, Predicate, Shape, Sign, Type, Value, ffi,
};

impl<'f> Builder<'_, 'f> {
    /// An operation on two integers, or vectors of them, without poison-generating flags.
    pub fn binary(&self, op: BinaryOp, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary_with(PoisonFlags::default(), op, left, right)
    }

    /// As [`Self::binary`], with those of the flags that the operation can have.
    pub fn binary_with(
        &self,
        flags: PoisonFlags,
        op: BinaryOp,
        left: Value<'f>,
        right: Value<'f>,
    ) -> Value<'f> {
        use Sign::{Signed, Unsigned};
        let [left, right] = alike(left, right, "integers", |ty| ty.int_bits().is_some());
        // SAFETY: they are live integers of one type, and both ways are given an operation on those.
        let built = unsafe {
            let instruction = |opcode| LLVMBuildBinOp(self.raw(), opcode, left, right, NO_NAME);
            let intrinsic = |name| {
                ffi::passes_build_binary_intrinsic(self.raw(), intrinsic_id(name), left, right)
            };
            match op {
                BinaryOp::Add => instruction(LLVMAdd),
                BinaryOp::Sub => instruction(LLVMSub),
                BinaryOp::Mul => instruction(LLVMMul),
                BinaryOp::Divide(Signed) => instruction(LLVMSDiv),
                BinaryOp::Divide(Unsigned) => instruction(LLVMUDiv),
                BinaryOp::Remainder(Signed) => instruction(LLVMSRem),
                BinaryOp::Remainder(Unsigned) => instruction(LLVMURem),
                BinaryOp::ShiftLeft => instruction(LLVMShl),
                BinaryOp::ShiftRight(Signed) => instruction(LLVMAShr),
                BinaryOp::ShiftRight(Unsigned) => instruction(LLVMLShr),
                BinaryOp::And => instruction(LLVMAnd),
                BinaryOp::Or => instruction(LLVMOr),
                BinaryOp::Xor => instruction(LLVMXor),
                BinaryOp::Min(Signed) => intrinsic("llvm.smin"),
                BinaryOp::Min(Unsigned) => intrinsic("llvm.umin"),
                BinaryOp::Max(Signed) => intrinsic("llvm.smax"),
                BinaryOp::Max(Unsigned) => intrinsic("llvm.umax"),
                BinaryOp::SaturatingAdd(Signed) => intrinsic("llvm.sadd.sat"),
                BinaryOp::SaturatingAdd(Unsigned) => intrinsic("llvm.uadd.sat"),
                BinaryOp::SaturatingSub(Signed) => intrinsic("llvm.ssub.sat"),
                BinaryOp::SaturatingSub(Unsigned) => intrinsic("llvm.usub.sat"),
            }
        };
        // SAFETY: it was just built, and the bridge checks the kind of an instruction.
        unsafe {
            if flags != PoisonFlags::default() && !LLVMIsAInstruction(built).is_null() {
                ffi::passes_add_flags(built, flags);
            }
            self.simplified(built)
        }
    }

    /// `left + right`, which wraps around.
    pub fn add(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(BinaryOp::Add, left, right)
    }

    /// `left - right`, which wraps around.
    pub fn sub(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(BinaryOp::Sub, left, right)
    }

    /// `left * right`, which wraps around.
    pub fn mul(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(BinaryOp::Mul, left, right)
    }

    /// `left & right`.
    pub fn and(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(BinaryOp::And, left, right)
    }

    /// `left | right`.
    pub fn or(&self, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        self.binary(BinaryOp::Or, left, right)
    }

    /// An operation on two floats, or vectors of them, without fast-math flags.
    pub fn float_binary(&self, op: FloatOp, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        let [left, right] = alike(left, right, "floats", is_float);
        let opcode = match op {
            FloatOp::Add => LLVMFAdd,
            FloatOp::Sub => LLVMFSub,
            FloatOp::Mul => LLVMFMul,
            FloatOp::Divide => LLVMFDiv,
            FloatOp::Remainder => LLVMFRem,
        };
        // SAFETY: they are live floats of one type, and it is an opcode for those.
        unsafe { self.simplified(LLVMBuildBinOp(self.raw(), opcode, left, right, NO_NAME)) }
    }

    /// An `icmp` of integers or pointers, or vectors of them.
    pub fn compare(&self, predicate: Predicate, left: Value<'f>, right: Value<'f>) -> Value<'f> {
        let is_comparable = |ty: Type<'f>| ty.int_bits().is_some() || ty.scalar().is_pointer();
        let [left, right] = alike(left, right, "integers or pointers", is_comparable);
        // SAFETY: they are live, and of one type that `icmp` takes.
        unsafe { self.simplified(LLVMBuildICmp(self.raw(), predicate.raw(), left, right, NO_NAME)) }
    }

    /// An `fcmp` of floats, or vectors of them, without fast-math flags.
    pub fn float_compare(
        &self,
        predicate: FloatPredicate,
        left: Value<'f>,
        right: Value<'f>,
    ) -> Value<'f> {
        let [left, right] = alike(left, right, "floats", is_float);
        // SAFETY: they are live floats of one type.
        unsafe { self.simplified(LLVMBuildFCmp(self.raw(), predicate.raw(), left, right, NO_NAME)) }
    }

    /// A `select` on an `i1`. It gets the branch weights of `model`, if that is a select.
    pub fn select(
        &self,
        condition: Value<'f>,
        [if_true, if_false]: [Value<'f>; 2],
        model: Option<Inst<'f>>,
    ) -> Value<'f> {
        assert!(condition.ty().is_bool(), "{condition} is no condition");
        let [if_true, if_false] = alike(if_true, if_false, "values", Type::is_sized);
        let (condition, model) =
            (condition.raw(), model.map_or(std::ptr::null_mut(), |it| it.raw()));
        // SAFETY: the operands are live and of the right types.
        unsafe {
            self.simplified(ffi::passes_build_select(
                self.raw(),
                model,
                condition,
                if_true,
                if_false,
            ))
        }
    }

    /// A `freeze`: the value itself, or in place of `undef` or poison an arbitrary one that is the
    /// same at each use.
    pub fn freeze(&self, value: Value<'f>) -> Value<'f> {
        value.assert_operand();
        if self.simplifies && value.is_well_defined() {
            return value;
        }
        // SAFETY: the value is live, and a register can hold it.
        unsafe { Value::new(LLVMBuildFreeze(self.raw(), value.raw(), NO_NAME)) }
    }
}

fn is_float(ty: Type<'_>) -> bool {
    ty.scalable_unit().unwrap_or(ty).scalar().shape() == Shape::Float
}

#[track_caller]
fn alike<'f>(
    left: Value<'f>,
    right: Value<'f>,
    kind: &str,
    is_kind: impl Fn(Type<'f>) -> bool,
) -> [LLVMValueRef; 2] {
    assert!(
        left.ty() == right.ty() && is_kind(left.ty()),
        "{left} and {right} are not {kind} of one type"
    );
    [left.raw(), right.raw()]
}
