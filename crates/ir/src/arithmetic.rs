//! Arithmetic, comparisons and their flags.

use std::ops::RangeInclusive;

use llvm_sys::core::{LLVMGetExact, LLVMGetFCmpPredicate, LLVMGetICmpPredicate, LLVMGetIsDisjoint};
use llvm_sys::{LLVMIntPredicate, LLVMRealPredicate};

use super::{Call, CastKind, Change, Code, Inst, Intrinsic, Kind, Layout, PoisonFlags, Value, ffi};

/// How an operation reads its integers. LLVM's integer types have no sign of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    /// As numbers from zero up, as `udiv`, `zext` and `ult` do.
    Unsigned,
    /// In two's complement, as `sdiv`, `sext` and `slt` do.
    Signed,
}

/// An operation on two integers, or on vectors of them, be it an instruction or an intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// `add`.
    Add,
    /// `sub`.
    Sub,
    /// `mul`.
    Mul,
    /// `sdiv` or `udiv`, which round towards zero.
    Divide(Sign),
    /// `srem` or `urem`. A signed remainder has the sign of the dividend.
    Remainder(Sign),
    /// `shl`.
    ShiftLeft,
    /// `ashr` if signed, and `lshr` if unsigned.
    ShiftRight(Sign),
    /// `and`.
    And,
    /// `or`.
    Or,
    /// `xor`.
    Xor,
    /// `llvm.smin` or `llvm.umin`.
    Min(Sign),
    /// `llvm.smax` or `llvm.umax`.
    Max(Sign),
    /// `llvm.sadd.sat` or `llvm.uadd.sat`.
    SaturatingAdd(Sign),
    /// `llvm.ssub.sat` or `llvm.usub.sat`.
    SaturatingSub(Sign),
}

impl BinaryOp {
    /// Whether swapping the operands leaves the result the same.
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | Min(_) | Max(_) | SaturatingAdd(_))
    }
}

/// An instruction on two floats, or on vectors of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    /// `fadd`.
    Add,
    /// `fsub`.
    Sub,
    /// `fmul`.
    Mul,
    /// `fdiv`.
    Divide,
    /// `frem`.
    Remainder,
}

/// A comparison of floats, as the outcomes for which it is true. `oeq` is `equal` alone, and `une`
/// is all the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FloatPredicate {
    /// The two are equal.
    pub equal: bool,
    /// The first is greater.
    pub greater: bool,
    /// The first is less.
    pub less: bool,
    /// Either is NaN.
    pub unordered: bool,
}

impl FloatPredicate {
    /// # Safety
    /// `compare` must be an `fcmp`.
    pub(super) unsafe fn of(compare: Inst<'_>) -> Self {
        // SAFETY: it is live, and the caller vouches for its kind.
        let bits = unsafe { LLVMGetFCmpPredicate(compare.raw()) } as u32;
        let [equal, greater, less, unordered] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        Self { equal, greater, less, unordered }
    }

    pub(super) fn raw(self) -> LLVMRealPredicate {
        let outcomes = [self.unordered, self.less, self.greater, self.equal];
        let bits = outcomes.into_iter().fold(0, |high, low| high << 1 | u32::from(low));
        // SAFETY: the enum has all sixteen values, with these bits.
        unsafe { std::mem::transmute::<u32, LLVMRealPredicate>(bits) }
    }
}

/// The predicate of an `icmp`, which compares integers or pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// `eq`.
    Equal,
    /// `ne`.
    NotEqual,
    /// `slt` or `ult`.
    Less(Sign),
    /// `sle` or `ule`.
    AtMost(Sign),
    /// `sgt` or `ugt`.
    Greater(Sign),
    /// `sge` or `uge`.
    AtLeast(Sign),
}

impl Predicate {
    /// # Safety
    /// `compare` must be an `icmp`.
    pub(super) unsafe fn of(compare: Inst<'_>) -> Self {
        use LLVMIntPredicate::*;
        // SAFETY: it is live, and the caller vouches for its kind.
        match unsafe { LLVMGetICmpPredicate(compare.raw()) } {
            LLVMIntEQ => Self::Equal,
            LLVMIntNE => Self::NotEqual,
            LLVMIntULT => Self::Less(Sign::Unsigned),
            LLVMIntSLT => Self::Less(Sign::Signed),
            LLVMIntULE => Self::AtMost(Sign::Unsigned),
            LLVMIntSLE => Self::AtMost(Sign::Signed),
            LLVMIntUGT => Self::Greater(Sign::Unsigned),
            LLVMIntSGT => Self::Greater(Sign::Signed),
            LLVMIntUGE => Self::AtLeast(Sign::Unsigned),
            LLVMIntSGE => Self::AtLeast(Sign::Signed),
        }
    }

    pub(super) fn raw(self) -> LLVMIntPredicate {
        use LLVMIntPredicate::*;
        match self {
            Self::Equal => LLVMIntEQ,
            Self::NotEqual => LLVMIntNE,
            Self::Less(Sign::Unsigned) => LLVMIntULT,
            Self::Less(Sign::Signed) => LLVMIntSLT,
            Self::AtMost(Sign::Unsigned) => LLVMIntULE,
            Self::AtMost(Sign::Signed) => LLVMIntSLE,
            Self::Greater(Sign::Unsigned) => LLVMIntUGT,
            Self::Greater(Sign::Signed) => LLVMIntSGT,
            Self::AtLeast(Sign::Unsigned) => LLVMIntUGE,
            Self::AtLeast(Sign::Signed) => LLVMIntSGE,
        }
    }

    /// The one that holds exactly when this does not.
    pub fn inverse(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less(sign) => Self::AtLeast(sign),
            Self::AtMost(sign) => Self::Greater(sign),
            Self::Greater(sign) => Self::AtMost(sign),
            Self::AtLeast(sign) => Self::Less(sign),
        }
    }

    /// The one that says the same of the operands in the other order.
    pub fn swapped(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less(sign) => Self::Greater(sign),
            Self::AtMost(sign) => Self::AtLeast(sign),
            Self::Greater(sign) => Self::Less(sign),
            Self::AtLeast(sign) => Self::AtMost(sign),
        }
    }

    /// How it reads its operands. `None` for `eq` and `ne`, to which that makes no difference.
    pub fn sign(self) -> Option<Sign> {
        match self {
            Self::Equal | Self::NotEqual => None,
            Self::Less(sign) | Self::AtMost(sign) | Self::Greater(sign) | Self::AtLeast(sign) => {
                Some(sign)
            }
        }
    }
}

impl PoisonFlags {
    /// `nneg` alone.
    pub const NON_NEGATIVE: Self =
        Self { no_unsigned_wrap: false, no_signed_wrap: false, non_negative: true };

    /// `nuw` if `holds(Sign::Unsigned)`, `nsw` if `holds(Sign::Signed)`, and no other flag.
    pub fn no_wrap_if(holds: impl Fn(Sign) -> bool) -> Self {
        Self {
            no_unsigned_wrap: holds(Sign::Unsigned),
            no_signed_wrap: holds(Sign::Signed),
            ..Self::default()
        }
    }

    /// The signs with which an overflow is poison.
    pub fn no_wrap_signs(self) -> impl Iterator<Item = Sign> {
        let unsigned = self.no_unsigned_wrap.then_some(Sign::Unsigned);
        unsigned.into_iter().chain(self.no_signed_wrap.then_some(Sign::Signed))
    }

    /// Whether an overflow with this sign is poison.
    pub fn has_no_wrap(self, sign: Sign) -> bool {
        self.no_wrap_signs().any(|own| own == sign)
    }

    /// Whether every flag of `other` is also set in `self`.
    pub fn contains(self, other: Self) -> bool {
        self.no_unsigned_wrap >= other.no_unsigned_wrap
            && self.no_signed_wrap >= other.no_signed_wrap
            && self.non_negative >= other.non_negative
    }
}

impl Inst<'_> {
    /// Its `nuw`, `nsw` and `nneg` flags. Those that it cannot have are false.
    pub fn flags(self) -> PoisonFlags {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_flags(self.raw()) }
    }

    /// Whether it is an `or disjoint`, which is poison if its operands share a bit, and otherwise
    /// their sum.
    pub fn is_disjoint(self) -> bool {
        // SAFETY: it is a live `or`.
        matches!(self.kind(), Kind::Binary(BinaryOp::Or))
            && unsafe { LLVMGetIsDisjoint(self.raw()) != 0 }
    }

    /// Whether it is an `exact` division or right shift, which is poison if it leaves a remainder.
    pub fn is_exact(self) -> bool {
        // SAFETY: it is live, and of a kind that can have the flag.
        matches!(self.kind(), Kind::Binary(BinaryOp::Divide(_) | BinaryOp::ShiftRight(_)))
            && unsafe { LLVMGetExact(self.raw()) != 0 }
    }
}

impl<'f> Value<'f> {
    /// The least and the greatest value of an integer, read as signed, as far as LLVM's value
    /// tracking can tell. `None` for a vector, for an integer of more than 64 bits, and if it can
    /// have no value but poison.
    pub fn signed_bounds(self, layout: Layout<'f>) -> Option<RangeInclusive<i64>> {
        let mut bounds = [0; 2];
        // SAFETY: it is a live integer, the layout is its module's, and the bridge writes two
        // numbers.
        let is_known = self.ty().is_int()
            && unsafe { ffi::passes_signed_bounds(self.raw(), layout.raw(), &mut bounds) };
        is_known.then(|| bounds[0]..=bounds[1])
    }
}

impl Call<'_> {
    /// The operation of a minimum, maximum or saturating intrinsic, such as `llvm.smax`. `None` for
    /// any other call.
    pub fn binary_op(self) -> Option<BinaryOp> {
        Some(match self.intrinsic() {
            Intrinsic::SignedMax => BinaryOp::Max(Sign::Signed),
            Intrinsic::SignedMin => BinaryOp::Min(Sign::Signed),
            Intrinsic::SignedSaturatingAdd => BinaryOp::SaturatingAdd(Sign::Signed),
            Intrinsic::SignedSaturatingSub => BinaryOp::SaturatingSub(Sign::Signed),
            Intrinsic::UnsignedMax => BinaryOp::Max(Sign::Unsigned),
            Intrinsic::UnsignedMin => BinaryOp::Min(Sign::Unsigned),
            Intrinsic::UnsignedSaturatingAdd => BinaryOp::SaturatingAdd(Sign::Unsigned),
            Intrinsic::UnsignedSaturatingSub => BinaryOp::SaturatingSub(Sign::Unsigned),
            _ => return None,
        })
    }

    /// The operation of an intrinsic such as `llvm.sadd.with.overflow`, and the sign of its
    /// overflow. `None` for any other call.
    pub fn checked_op(self) -> Option<(BinaryOp, Sign)> {
        Some(match self.intrinsic() {
            Intrinsic::SignedCheckedAdd => (BinaryOp::Add, Sign::Signed),
            Intrinsic::SignedCheckedMul => (BinaryOp::Mul, Sign::Signed),
            Intrinsic::SignedCheckedSub => (BinaryOp::Sub, Sign::Signed),
            Intrinsic::UnsignedCheckedAdd => (BinaryOp::Add, Sign::Unsigned),
            Intrinsic::UnsignedCheckedMul => (BinaryOp::Mul, Sign::Unsigned),
            Intrinsic::UnsignedCheckedSub => (BinaryOp::Sub, Sign::Unsigned),
            _ => return None,
        })
    }
}

impl<'f> Code<'f> {
    /// Adds those of the flags that the instruction can have, and keeps those that it has. A
    /// `getelementptr` takes only `nuw`, from LLVM 19 on.
    pub fn add_flags(&mut self, inst: Inst<'f>, flags: PoisonFlags) {
        self.record(Change::Instructions);
        // SAFETY: it is a live instruction, and the bridge checks its kind.
        unsafe { ffi::passes_add_flags(inst.raw(), flags) };
    }

    /// Replaces an `sdiv`, `srem`, `ashr`, `sext`, `sitofp` or signed `icmp` by its unsigned
    /// counterpart, and erases it. The caller must know that no operand is negative: the new
    /// instruction gets `nneg` or `samesign` if it can have that.
    ///
    /// # Panics
    /// For any other instruction.
    pub fn make_unsigned(&mut self, inst: Inst<'f>) {
        let sign = match inst.kind() {
            Kind::Binary(
                BinaryOp::Divide(sign) | BinaryOp::Remainder(sign) | BinaryOp::ShiftRight(sign),
            )
            | Kind::Cast(_, CastKind::Extend(sign) | CastKind::ToFloat(sign)) => Some(sign),
            Kind::IntCompare(predicate) => predicate.sign(),
            _ => None,
        };
        assert!(sign == Some(Sign::Signed), "{inst} has no unsigned twin");
        self.record(Change::Instructions);
        // SAFETY: it is live and of a kind that the bridge knows; the twin is put just before it.
        let twin = unsafe { Inst::new(ffi::passes_build_unsigned_twin(inst.raw())) };
        self.replace(inst, twin);
    }
}
