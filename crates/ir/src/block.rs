//! Basic blocks.

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::{fmt, iter};

use llvm_sys::LLVMBasicBlock;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMBasicBlockRef;
use smallvec::SmallVec;

use super::journal::may_have_erased;
use super::marshal::read_list;
use super::scope::Brand;
use super::{Inst, Kind, Phi, Value, ffi};

/// A basic block. It always ends in a terminator. Comparing and hashing go by identity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block<'f>(NonNull<LLVMBasicBlock>, Brand<'f>);

impl<'f> Block<'f> {
    /// # Safety
    /// `raw` must be null, or a block of scope `'f`'s function.
    pub(super) unsafe fn maybe(raw: LLVMBasicBlockRef) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    /// # Safety
    /// As for [`Self::maybe`].
    pub(super) unsafe fn new(raw: LLVMBasicBlockRef) -> Self {
        // SAFETY: the caller vouches for the same.
        unsafe { Self::maybe(raw) }.expect("LLVM gave no block")
    }

    /// The pointer of a live block.
    #[track_caller]
    pub(super) fn raw(self) -> LLVMBasicBlockRef {
        assert!(!(may_have_erased() && self.is_erased()), "an erased block was used");
        self.0.as_ptr()
    }

    /// Whether it has been erased. Besides this, such a block can only be printed.
    pub fn is_erased(self) -> bool {
        // SAFETY: erased or not, it is allocated until the scope closes.
        unsafe { LLVMGetBasicBlockParent(self.0.as_ptr()).is_null() }
    }

    /// The label in the IR. Most front ends leave it empty.
    pub fn name(self) -> String {
        self.as_value().name()
    }

    pub(super) fn next(self) -> Option<Self> {
        // SAFETY: the block is live, and its neighbour is the same function's.
        unsafe { Self::maybe(LLVMGetNextBasicBlock(self.raw())) }
    }

    pub(super) fn as_value(self) -> Value<'f> {
        // SAFETY: a live block is a value of the same function.
        unsafe { Value::new(LLVMBasicBlockAsValue(self.raw())) }
    }

    /// Its instructions, first to last, without debug intrinsics. While iterating, the instruction
    /// just yielded may be erased, but not the one after it.
    pub fn instructions(self) -> impl Iterator<Item = Inst<'f>> {
        // SAFETY: the block is live, and its instructions are the same function's.
        let first = unsafe { Inst::maybe(ffi::passes_first_instruction(self.raw())) };
        iter::successors(first, |inst| inst.next())
    }

    /// The phis with which it begins, in order.
    pub fn phis(self) -> impl Iterator<Item = Phi<'f>> {
        self.instructions().map_while(|inst| match inst.kind() {
            Kind::Phi(phi) => Some(phi),
            _ => None,
        })
    }

    /// The first instruction that others can be built before: the one after the phis and the
    /// exception pad. A `catchswitch` block has none.
    pub fn first_insertion_point(self) -> Option<Inst<'f>> {
        self.instructions().find(|inst| inst.can_insert_before())
    }

    /// Whether it begins with a landing pad or a funclet's pad, and so is entered only by unwinding.
    pub fn is_exception_pad(self) -> bool {
        let mut after_phis =
            self.instructions().filter(|inst| !matches!(inst.kind(), Kind::Phi(_)));
        after_phis.next().is_some_and(|first| !first.can_insert_before())
    }

    /// Its last instruction, such as a `br` or a `ret`.
    pub fn terminator(self) -> Inst<'f> {
        // SAFETY: the block is live, and no edit leaves one without a terminator.
        unsafe { Inst::new(LLVMGetLastInstruction(self.raw())) }
    }

    /// Whether it holds nothing but `unreachable`.
    pub fn is_just_unreachable(self) -> bool {
        matches!(self.instructions().next().map(Inst::kind), Some(Kind::Unreachable))
    }

    /// Whether [`crate::Function::split_edge`] can put a block between it and a successor. It can
    /// after a `br`, a `switch` or an `invoke`, unless the successor is an exception pad.
    pub fn can_split_edge(self, successor: Self) -> bool {
        // SAFETY: both are live.
        unsafe { ffi::passes_can_split_edge(self.raw(), successor.raw()) }
    }

    /// The target of each of its edges, so a block may appear twice. A conditional `br` has its
    /// true edge first, a `switch` its default, and an `invoke` its normal edge.
    pub fn successors(self) -> SmallVec<[Self; 4]> {
        let block = self.raw();
        // SAFETY: the block is live, and its successors are the same function's. None is null, so
        // each pointer is a `Block`, which is laid out as one.
        unsafe {
            read_list(|buffer: *mut Self, capacity| {
                ffi::passes_successors(block, buffer.cast(), capacity)
            })
        }
    }
}

/// Its label, and its source location if it has one.
impl fmt::Display for Block<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_erased() {
            return out.write_str("<erased>");
        }
        write!(out, "{}", self.as_value())?;
        self.source_location().map_or(Ok(()), |at| write!(out, " ({at})"))
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self}")
    }
}
