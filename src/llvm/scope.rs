//! The function that a pass runs on, and the editing scopes within which it is seen.

use std::marker::PhantomData;

use llvm_sys::core::{LLVMGetGlobalParent, LLVMGetValueName2};
use llvm_sys::prelude::LLVMValueRef;

use super::ffi::{self, Change, RunRef, Text};
use super::marshal::take_message;
use super::{Code, Flow, Layout, Library, Remarks, Setting, TreeUpdates};

/// Ties a handle to one scope. `'f` is invariant, so it can neither grow nor shrink to fit another.
pub(super) type Brand<'f> = PhantomData<fn(&'f ()) -> &'f ()>;

/// The pass manager's state for one run. It outlives every scope and handle made from it.
#[derive(Clone, Copy)]
pub(super) struct Run(pub(super) RunRef);

impl Run {
    pub(super) fn function(self) -> LLVMValueRef {
        // SAFETY: the run is still going on.
        unsafe { ffi::passes_function(self.0) }
    }
}

/// The function that a pass has been given, between editing scopes.
pub struct Subject {
    run: Run,
    change: Change,
    pipeline_checks_bounds: bool,
}

/// A function open for editing.
///
/// Its parts are borrowed separately, so a pass can edit `code` while it holds the dominator tree
/// from `flow`. The edits that change control flow are methods of the whole.
pub struct Function<'f> {
    pub code: Code<'f>,
    pub flow: Flow<'f>,
    pub layout: Layout<'f>,
    pub library: Library<'f>,
    pub remarks: Remarks<'f>,
    pub setting: Setting,
}

impl Subject {
    /// # Safety
    /// `run` must outlive the result, and nothing else may touch its function meanwhile.
    pub(super) unsafe fn new(run: RunRef) -> Self {
        Self { run: Run(run), change: Change::Nothing, pipeline_checks_bounds: false }
    }

    /// Says that a pass of the pipeline will guard the accesses against running out of bounds.
    pub fn expect_bounds_checks(&mut self) {
        self.pipeline_checks_bounds = true;
    }

    pub fn name(&self) -> String {
        let mut length = 0;
        // SAFETY: the function is live, and its name is copied at once.
        unsafe {
            let data = LLVMGetValueName2(self.run.function(), &mut length);
            Text { data, length }.to_str().into_owned()
        }
    }

    /// Opens a scope. What is erased within it is freed at its end.
    pub fn edit<R>(&mut self, scope: impl for<'f> FnOnce(&mut Function<'f>) -> R) -> R {
        let run = self.run;
        // SAFETY: the function is live and in a module, which outlives the scope.
        let layout = unsafe { Layout::of(LLVMGetGlobalParent(run.function())) };
        let mut function = Function {
            code: Code::new(run, layout, self.change),
            flow: Flow::new(run),
            layout,
            library: Library::new(run),
            remarks: Remarks::new(run),
            setting: Setting::of(run, self.pipeline_checks_bounds),
        };
        let result = scope(&mut function);
        self.change = function.code.change();
        // SAFETY: `R` cannot name `'f`, so no handle to what this frees is left.
        unsafe { ffi::passes_close_scope(run.0) };
        result
    }

    /// Chooses how the edits from now on reach the dominator trees.
    pub fn set_tree_updates(&mut self, updates: TreeUpdates) {
        // SAFETY: the run is still going on, and closing the last scope has flushed its updates.
        unsafe { ffi::passes_set_tree_updates(self.run.0, updates) }
    }

    /// Brings every loop that allows it into loop-simplify and LCSSA form: it has a preheader and
    /// one latch, and, unless it holds an alloca, its values leave it only through phis. This may
    /// free values.
    pub fn normalise_loops(&mut self) {
        // SAFETY: the run is still going on, and `&mut self` shows that no scope is open.
        self.change = self.change.max(unsafe { ffi::passes_normalise_loops(self.run.0) });
    }

    /// The most that any scope has changed, which decides the analyses that are preserved.
    pub fn change(&self) -> Change {
        self.change
    }

    /// Runs `pass`, then checks the IR and every analysis that [`Self::change`] would preserve.
    pub fn verified(&mut self, pass: impl FnOnce(&mut Self)) -> Result<(), String> {
        // SAFETY: the run is still going on, and `&mut self` shows that no scope is open.
        unsafe { ffi::passes_begin_verification(self.run.0) };
        pass(self);
        // SAFETY: as above; a fault is a message that is ours to free.
        unsafe {
            let fault = ffi::passes_verify(self.run.0, self.change);
            if fault.is_null() { Ok(()) } else { Err(take_message(fault)) }
        }
    }

    /// Makes a false claim, for the tests of [`Self::verified`].
    #[cfg(test)]
    pub(super) fn claim(&mut self, change: Change) {
        self.change = change;
    }
}
