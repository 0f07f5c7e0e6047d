//! Instructions, and the views of those that do not touch memory.

use std::cmp::Ordering;
use std::ffi::CStr;
use std::{fmt, slice};

use llvm_sys::LLVMOpcode;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use smallvec::SmallVec;

use super::marshal::{read_list, take_message};
use super::value::view;
use super::{
    Access, Alloca, BinaryOp, Block, Branch, Call, Effects, FloatOp, FloatPredicate, Gep, Load,
    Phi, Predicate, Sign, Store, Value, ffi,
};

view!(
    /// Any instruction. [`Inst::kind`] gives its typed view.
    Inst: Value
);
view!(
    /// A conversion of one of the kinds in [`CastKind`].
    Cast: Inst, Value
);
view!(
    /// An `extractvalue`, which reads a member of a struct or an array. That aggregate is operand
    /// 0.
    ExtractValue: Inst, Value
);
view!(
    /// An `insertvalue`, which gives a struct or an array with one member replaced.
    InsertValue: Inst, Value
);
view!(
    /// A `select`.
    Select: Inst, Value
);

/// What an instruction is, with its typed view if it has one. [`Inst::kind`] gives it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind<'f> {
    /// An `alloca`.
    Alloca(Alloca<'f>),
    /// An instruction, not an intrinsic, on two integers or vectors of them.
    Binary(BinaryOp),
    /// A `br`, conditional or not, or a `switch`.
    Branch(Branch<'f>),
    /// A `call`, `invoke` or `callbr`.
    Call(Call<'f>),
    /// A conversion.
    Cast(Cast<'f>, CastKind),
    /// An `extractvalue`.
    ExtractValue(ExtractValue<'f>),
    /// `fadd`, `fsub`, `fmul`, `fdiv` or `frem`.
    FloatBinary(FloatOp),
    /// An `fcmp`.
    FloatCompare(FloatPredicate),
    /// A `freeze`.
    Freeze,
    /// A `getelementptr`.
    Gep(Gep<'f>),
    /// An `indirectbr`.
    IndirectBranch,
    /// An `insertvalue`.
    InsertValue(InsertValue<'f>),
    /// An `icmp`, of integers or pointers.
    IntCompare(Predicate),
    /// A `load`, which may be volatile or atomic.
    Load(Load<'f>),
    /// A `phi`.
    Phi(Phi<'f>),
    /// A `ret`. [`Inst::returned`] gives its value.
    Return,
    /// A `select`.
    Select(Select<'f>),
    /// A `store`, which may be volatile or atomic.
    Store(Store<'f>),
    /// An `unreachable`.
    Unreachable,
    /// Any other instruction, such as `fneg`, `shufflevector` or `atomicrmw`, which
    /// [`Inst::opcode`] tells apart. From [`Value::kind`], also a value that is no instruction.
    /// A later release may give some of them a variant.
    Other,
}

/// What a [`Kind::Cast`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CastKind {
    /// `addrspacecast`.
    AddressSpace,
    /// `bitcast`.
    Bit,
    /// `sext` or `zext`.
    Extend(Sign),
    /// `fpext`.
    FloatExtend,
    /// `fptrunc`.
    FloatTruncate,
    /// `fptosi` or `fptoui`.
    FromFloat(Sign),
    /// `inttoptr`.
    IntToPointer,
    /// `ptrtoaddr`, from LLVM 22 on.
    PointerToAddress,
    /// `ptrtoint`.
    PointerToInt,
    /// `sitofp` or `uitofp`.
    ToFloat(Sign),
    /// `trunc`.
    Truncate,
}

impl CastKind {
    /// Whether it converts a number to or from floating point, which takes arithmetic. The others
    /// only keep, drop or repeat bits.
    pub fn converts_float(self) -> bool {
        matches!(
            self,
            Self::FloatExtend | Self::FloatTruncate | Self::FromFloat(_) | Self::ToFloat(_)
        )
    }
}

impl<'f> Value<'f> {
    /// The value as an instruction. `None` for an argument or a constant, constant expressions
    /// included.
    pub fn as_inst(self) -> Option<Inst<'f>> {
        // SAFETY: the value is live, and LLVM gives it back only if it is an instruction.
        unsafe { Inst::maybe(LLVMIsAInstruction(self.raw())) }
    }

    /// The kind of an instruction. Arguments and constants are [`Kind::Other`].
    pub fn kind(self) -> Kind<'f> {
        self.as_inst().map_or(Kind::Other, Inst::kind)
    }
}

impl<'f> Inst<'f> {
    /// # Safety
    /// `raw` must be null, or an instruction of scope `'f`'s function.
    pub(super) unsafe fn maybe(raw: LLVMValueRef) -> Option<Self> {
        // SAFETY: the caller vouches for more than a value needs.
        unsafe { Value::maybe(raw) }.map(Self)
    }

    /// # Safety
    /// As for [`Self::maybe`].
    pub(super) unsafe fn new(raw: LLVMValueRef) -> Self {
        // SAFETY: the caller vouches for more than a value needs.
        Self(unsafe { Value::new(raw) })
    }

    /// What it is, for a `match` that gives its typed view.
    #[inline]
    pub fn kind(self) -> Kind<'f> {
        use LLVMOpcode::*;
        use Sign::{Signed, Unsigned};
        // SAFETY: it is a live instruction.
        match unsafe { LLVMGetInstructionOpcode(self.raw()) } {
            LLVMAddrSpaceCast => Kind::Cast(Cast(self), CastKind::AddressSpace),
            LLVMAlloca => Kind::Alloca(Alloca(self)),
            LLVMBitCast => Kind::Cast(Cast(self), CastKind::Bit),
            LLVMBr | LLVMSwitch => Kind::Branch(Branch(self)),
            LLVMCall | LLVMInvoke | LLVMCallBr => Kind::Call(Call(self)),
            LLVMGetElementPtr => Kind::Gep(Gep(self)),
            // SAFETY: it is an `icmp`.
            LLVMICmp => Kind::IntCompare(unsafe { Predicate::of(self) }),
            // SAFETY: it is an `fcmp`.
            LLVMFCmp => Kind::FloatCompare(unsafe { FloatPredicate::of(self) }),
            LLVMExtractValue => Kind::ExtractValue(ExtractValue(self)),
            LLVMFreeze => Kind::Freeze,
            LLVMIndirectBr => Kind::IndirectBranch,
            LLVMInsertValue => Kind::InsertValue(InsertValue(self)),
            LLVMLoad => Kind::Load(Load(Access(self))),
            LLVMPHI => Kind::Phi(Phi(self)),
            LLVMRet => Kind::Return,
            LLVMSelect => Kind::Select(Select(self)),
            LLVMStore => Kind::Store(Store(Access(self))),
            LLVMUnreachable => Kind::Unreachable,

            LLVMSExt => Kind::Cast(Cast(self), CastKind::Extend(Signed)),
            LLVMZExt => Kind::Cast(Cast(self), CastKind::Extend(Unsigned)),
            LLVMSIToFP => Kind::Cast(Cast(self), CastKind::ToFloat(Signed)),
            LLVMUIToFP => Kind::Cast(Cast(self), CastKind::ToFloat(Unsigned)),
            LLVMFPExt => Kind::Cast(Cast(self), CastKind::FloatExtend),
            LLVMFPTrunc => Kind::Cast(Cast(self), CastKind::FloatTruncate),
            LLVMFPToSI => Kind::Cast(Cast(self), CastKind::FromFloat(Signed)),
            LLVMFPToUI => Kind::Cast(Cast(self), CastKind::FromFloat(Unsigned)),
            LLVMIntToPtr => Kind::Cast(Cast(self), CastKind::IntToPointer),
            LLVMPtrToAddr => Kind::Cast(Cast(self), CastKind::PointerToAddress),
            LLVMPtrToInt => Kind::Cast(Cast(self), CastKind::PointerToInt),
            LLVMTrunc => Kind::Cast(Cast(self), CastKind::Truncate),

            LLVMAdd => Kind::Binary(BinaryOp::Add),
            LLVMSub => Kind::Binary(BinaryOp::Sub),
            LLVMMul => Kind::Binary(BinaryOp::Mul),
            LLVMSDiv => Kind::Binary(BinaryOp::Divide(Signed)),
            LLVMUDiv => Kind::Binary(BinaryOp::Divide(Unsigned)),
            LLVMSRem => Kind::Binary(BinaryOp::Remainder(Signed)),
            LLVMURem => Kind::Binary(BinaryOp::Remainder(Unsigned)),
            LLVMShl => Kind::Binary(BinaryOp::ShiftLeft),
            LLVMAShr => Kind::Binary(BinaryOp::ShiftRight(Signed)),
            LLVMLShr => Kind::Binary(BinaryOp::ShiftRight(Unsigned)),
            LLVMAnd => Kind::Binary(BinaryOp::And),
            LLVMOr => Kind::Binary(BinaryOp::Or),
            LLVMXor => Kind::Binary(BinaryOp::Xor),

            LLVMFAdd => Kind::FloatBinary(FloatOp::Add),
            LLVMFSub => Kind::FloatBinary(FloatOp::Sub),
            LLVMFMul => Kind::FloatBinary(FloatOp::Mul),
            LLVMFDiv => Kind::FloatBinary(FloatOp::Divide),
            LLVMFRem => Kind::FloatBinary(FloatOp::Remainder),
            _ => Kind::Other,
        }
    }

    /// Its opcode as the IR spells it, such as `add` or `getelementptr`.
    pub fn opcode(self) -> &'static str {
        // SAFETY: it is a live instruction, and the name is a C string that lasts.
        unsafe { CStr::from_ptr(ffi::passes_opcode_name(self.raw())) }.to_str().unwrap_or_default()
    }

    /// The block that it is in.
    pub fn block(self) -> Block<'f> {
        // SAFETY: a live instruction is in a block of its function.
        unsafe { Block::new(LLVMGetInstructionParent(self.raw())) }
    }

    /// The instruction after it in its block, skipping debug intrinsics. `None` for the terminator.
    pub fn next(self) -> Option<Self> {
        // SAFETY: it is a live instruction, and its neighbour is the same function's.
        unsafe { Self::maybe(ffi::passes_next_instruction(self.raw())) }
    }

    /// The instruction before it in its block, skipping debug intrinsics. `None` for the first.
    pub fn previous(self) -> Option<Self> {
        // SAFETY: it is a live instruction, and its neighbour is the same function's.
        unsafe { Self::maybe(ffi::passes_previous_instruction(self.raw())) }
    }

    /// Whether it stands strictly before another instruction of its block. The first question after
    /// an insertion renumbers the block, so ask before editing.
    ///
    /// # Panics
    /// If they are in different blocks.
    pub fn comes_before(self, neighbour: Self) -> bool {
        assert!(self.block() == neighbour.block(), "only neighbours in a block have an order");
        // SAFETY: both are live, and in one block.
        unsafe { ffi::passes_comes_before(self.raw(), neighbour.raw()) }
    }

    /// [`Self::comes_before`], for sorting.
    pub fn order(self, neighbour: Self) -> Ordering {
        match self == neighbour {
            true => Ordering::Equal,
            false if self.comes_before(neighbour) => Ordering::Less,
            false => Ordering::Greater,
        }
    }

    /// How many operands it has. A call's callee and a terminator's labels count, but a phi's
    /// blocks do not.
    pub fn operand_count(self) -> u32 {
        // SAFETY: it is a live instruction.
        unsafe { LLVMGetNumOperands(self.raw()) as u32 }
    }

    /// One operand, counted from zero in LLVM's order. A label or metadata, which an edit could
    /// free, is given as poison of its type; [`Block::successors`] has the labels.
    ///
    /// # Panics
    /// If there is no such operand.
    pub fn operand(self, index: u32) -> Value<'f> {
        // SAFETY: it is a live instruction, and the bridge gives null for an index out of range.
        let operand = unsafe { Value::maybe(ffi::passes_operand(self.raw(), index)) };
        operand.unwrap_or_else(|| panic!("there is no operand {index}"))
    }

    /// Each [`Self::operand`], as they are now.
    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Value<'f>> {
        let inst = self.raw();
        // SAFETY: it is a live instruction, and its operands stay allocated throughout the scope.
        unsafe {
            read_list::<[_; 8]>(|buffer, capacity| ffi::passes_operands(inst, buffer, capacity))
                .into_iter()
                .map(|operand| Value::new(operand))
        }
    }

    /// Whether it may write memory, unwind or fail to return.
    pub fn effects(self) -> Effects {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_effects(self.raw()) }
    }

    /// Whether it ends its block, as a `br`, a `ret` or an `invoke` does.
    pub fn is_terminator(self) -> bool {
        self.next().is_none()
    }

    /// Whether the two do the same to their operands, as LLVM's `isSameOperationAs` says: they agree
    /// in opcode, types, predicate, volatility, ordering, alignment and the attributes of a call. Flags
    /// and metadata may differ.
    pub fn is_same_operation(self, other: Self) -> bool {
        // SAFETY: both are live instructions.
        unsafe { ffi::passes_is_same_operation(self.raw(), other.raw()) }
    }

    /// Whether it and all that follows could move to a new block. They cannot if it is a phi or an
    /// exception pad, or if one of them must stay in the entry block, as a static alloca must.
    pub fn can_split_block(self) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_can_split_before(self.raw()) }
    }

    /// Whether an instruction may be put before it. Phis and exception pads must begin their block.
    pub fn can_insert_before(self) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_can_insert_before(self.raw()) }
    }

    /// Whether its block could do without it: it is no phi, exception pad or terminator.
    pub(super) fn is_movable(self) -> bool {
        self.can_insert_before() && !self.is_terminator()
    }

    #[track_caller]
    pub(super) fn assert_can_insert_before(self) {
        assert!(self.can_insert_before(), "nothing can come before {self}");
    }

    /// A few words for a remark, such as "a call to @puts at main.c:7".
    pub fn summary(self) -> String {
        let what = match self.kind() {
            Kind::Store(_) => "a store".to_owned(),
            Kind::Call(_) => match self.operands().last().filter(|callee| callee.is_constant()) {
                Some(callee) => format!("a call to {callee}"),
                None => "a call".to_owned(),
            },
            _ => "an instruction".to_owned(),
        };
        match self.source_location() {
            Some(at) => format!("{what} at {at}"),
            None => what,
        }
    }

    /// Whether it is a volatile access, `memset` or copy.
    pub fn is_volatile(self) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_is_volatile(self.raw()) }
    }
}

/// Prints the whole instruction, at the cost of numbering its module.
/// As in the IR, on one line, and with its source location if it has one.
impl fmt::Display for Inst<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_erased() {
            return self.0.fmt(out);
        }
        // SAFETY: the instruction is live, and the message is ours.
        let text = unsafe { take_message(LLVMPrintValueToString(self.raw())) };
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        match self.source_location() {
            Some(at) => write!(out, "{} ({at})", text.split(", !dbg ").next().unwrap_or_default()),
            None => out.write_str(&text),
        }
    }
}

impl<'f> Cast<'f> {
    /// The value that it converts.
    pub fn source(self) -> Value<'f> {
        self.operand(0)
    }
}

impl<'f> InsertValue<'f> {
    /// The struct or array from which the other members come.
    pub fn aggregate(self) -> Value<'f> {
        self.operand(0)
    }

    /// The new value of the member at [`Self::path`].
    pub fn inserted(self) -> Value<'f> {
        self.operand(1)
    }

    /// The member indices that lead to the inserted value, outermost first.
    pub fn path(self) -> SmallVec<[u32; 4]> {
        // SAFETY: it is an `insertvalue`.
        unsafe { member_path(self.into()) }
    }
}

impl ExtractValue<'_> {
    /// The member indices that lead to the extracted value, outermost first.
    pub fn path(self) -> SmallVec<[u32; 4]> {
        // SAFETY: it is an `extractvalue`.
        unsafe { member_path(self.into()) }
    }
}

/// # Safety
/// It must be an `insertvalue` or an `extractvalue`.
unsafe fn member_path(inst: Inst<'_>) -> SmallVec<[u32; 4]> {
    let inst = inst.raw();
    // SAFETY: it is live, and has at least one index; they are copied at once.
    unsafe { slice::from_raw_parts(LLVMGetIndices(inst), LLVMGetNumIndices(inst) as usize) }.into()
}

impl<'f> Select<'f> {
    /// An `i1`, or a vector of them that chooses lane by lane.
    pub fn condition(self) -> Value<'f> {
        self.operand(0)
    }

    /// The value if the condition is true, then if it is false.
    pub fn arms(self) -> [Value<'f>; 2] {
        [self.operand(1), self.operand(2)]
    }
}
