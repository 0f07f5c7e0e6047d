//! Builds instructions. Operations on constants fold instead, so most methods return a [`Value`].

mod arithmetic;
mod calls;
mod conversions;
mod memory;

use std::ffi::c_char;

use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMValueRef};

use super::journal::Journal;
use super::scope::Run;
use super::{Change, Inst, Layout, Value, ffi};

const NO_NAME: *const c_char = c"".as_ptr();

/// Owns an `IRBuilder`.
pub(super) struct RawBuilder(LLVMBuilderRef);

impl RawBuilder {
    pub(super) fn new(layout: Layout<'_>) -> Self {
        // SAFETY: the context is live, and outlives the scope that holds the builder.
        Self(unsafe { LLVMCreateBuilderInContext(layout.context()) })
    }
}

impl Drop for RawBuilder {
    fn drop(&mut self) {
        // SAFETY: this is its only owner.
        unsafe { LLVMDisposeBuilder(self.0) }
    }
}

/// Inserts new instructions before one instruction. [`crate::Code::before`] makes it, and it
/// borrows the code, so that instruction cannot be erased meanwhile.
///
/// An operation on constants folds instead, so most methods return a [`Value`]. Each panics if the
/// types of its operands do not fit.
pub struct Builder<'c, 'f> {
    /// The function's data layout, for making types.
    pub layout: Layout<'f>,
    builder: &'c RawBuilder,
    run: Run,
    journal: &'f Journal,
    simplifies: bool,
    is_for_arithmetic_only: bool,
}

impl<'c, 'f> Builder<'c, 'f> {
    pub(super) fn new(
        builder: &'c RawBuilder,
        point: Inst<'f>,
        run: Run,
        layout: Layout<'f>,
        journal: &'f Journal,
    ) -> Self {
        point.assert_can_insert_before();
        // SAFETY: it is a live instruction.
        unsafe { LLVMPositionBuilderBefore(builder.0, point.raw()) };
        Self { layout, builder, run, journal, simplifies: false, is_for_arithmetic_only: false }
    }

    /// A builder whose arithmetic, comparisons, selects and `freeze` give a constant or one of
    /// their operands where that will do, as for `x + 0`.
    pub fn simplifying(self) -> Self {
        Self { simplifies: true, ..self }
    }

    pub(super) fn for_arithmetic_only(self) -> Self {
        Self { is_for_arithmetic_only: true, ..self }
    }

    /// For building one instruction.
    fn raw(&self) -> LLVMBuilderRef {
        self.journal.record(Change::Instructions);
        self.builder.0
    }

    /// For building a call, which may not return.
    fn raw_for_call(&self) -> LLVMBuilderRef {
        assert!(
            !self.is_for_arithmetic_only,
            "while ScalarEvolution is open, only arithmetic can be built"
        );
        self.raw()
    }

    /// For building what touches memory, of which MemorySSA is not told.
    fn raw_for_memory(&self) -> LLVMBuilderRef {
        let builder = self.raw_for_call();
        // SAFETY: the run is still going on.
        unsafe { ffi::passes_outdate_memory(self.run.0) };
        builder
    }

    /// # Safety
    /// `built` must be a constant, or an instruction that was just built and has no handle.
    unsafe fn simplified(&self, built: LLVMValueRef) -> Value<'f> {
        // SAFETY: nothing else knows of what this may free.
        unsafe { Value::new(if self.simplifies { ffi::passes_tidy(built) } else { built }) }
    }
}
