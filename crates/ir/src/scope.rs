//! The function that a pass runs on, and the editing scopes within which it is seen.

use std::marker::PhantomData;
use std::mem;

use llvm_sys::core::{LLVMCountParams, LLVMGetGlobalParent, LLVMGetParam};
use llvm_sys::prelude::LLVMValueRef;

use super::ffi::{self, RunRef};
use super::flow::Snapshots;
use super::journal::Journal;
use super::marshal::take_message;
use super::{Code, Flow, FunctionRef, Layout, Remarks, Setting, Target, TreeUpdates, Value};

/// Ties a handle to one scope. `'f` is invariant, so it can neither grow nor shrink to fit another.
pub(super) type Brand<'f> = PhantomData<fn(&'f ()) -> &'f ()>;

/// The pass manager's state for one run. It outlives every scope and handle made from it.
#[derive(Clone, Copy)]
pub(super) struct Run(pub(super) RunRef);

impl Run {
    /// All of a module's [readings](crate::Reading) share one lifetime, so types do not keep their handles apart.
    #[track_caller]
    pub(super) fn assert_holds(self, block: super::Block<'_>) {
        assert!(block.function().raw() == self.function(), "{block} is in another function");
    }

    pub(super) fn function(self) -> LLVMValueRef {
        // SAFETY: the run is still going on.
        unsafe { ffi::passes_function(self.0) }
    }
}

/// What the driver of a pass tells the layer.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Whether the IR and the preserved analyses are checked afterwards.
    pub verifies: bool,
    /// Whether a pass of the pipeline will guard the accesses against running out of bounds.
    pub expects_bounds_checks: bool,
}

/// The function that a function pass has been given, between editing scopes.
pub struct Subject {
    pub(super) run: Run,
    pub(super) journal: Journal,
    options: Options,
    /// What the last scope knew of the control flow, unless that has changed.
    snapshots: Snapshots<'static>,
}

/// A function open for editing.
///
/// Its parts are borrowed separately, so a pass can edit `code` while it holds the dominator tree
/// from `flow`. The edits that change control flow are methods of the whole.
#[non_exhaustive]
pub struct Function<'f> {
    /// Use lists, alias queries, the builder, and the edits that keep the control flow.
    pub code: Code<'f>,
    /// The blocks, and the analyses of their graph.
    pub flow: Flow<'f>,
    /// Types, their sizes and the byte order.
    pub layout: Layout<'f>,
    /// What the machine and its libraries offer, and constant folding.
    pub target: Target<'f>,
    /// Optimisation remarks.
    pub remarks: Remarks<'f>,
    /// What sanitizers, `optsize` and funclets forbid.
    pub setting: Setting,
}

impl Subject {
    /// # Safety
    /// `run` must outlive the result, and nothing else may touch its function meanwhile.
    pub(super) unsafe fn new(run: RunRef, journal: Journal, options: Options) -> Self {
        if options.verifies {
            // SAFETY: the caller vouches for the run.
            unsafe { ffi::passes_begin_verification(run) };
        }
        Self { run: Run(run), journal, options, snapshots: Snapshots::default() }
    }

    /// The function's name, without `@`.
    pub fn name(&self) -> String {
        // SAFETY: the function is live.
        unsafe { Value::new(self.run.function()) }.name()
    }

    /// Opens the function for reading and editing, for the duration of `scope`. No handle can leave
    /// that closure, and what is erased within it is freed at its end.
    pub fn edit<R>(&mut self, scope: impl for<'f> FnOnce(&mut Function<'f>) -> R) -> R {
        let (run, journal) = (self.run, &self.journal);
        let _closing = Closing { run, journal };
        let flow_edits_before = journal.flow_edits();
        let mut f = Function::new(run, journal, self.options);
        // SAFETY: they are this function's, and every edit of its control flow drops them.
        f.flow.snapshots = unsafe { mem::take(&mut self.snapshots).rebrand() };
        let result = scope(&mut f);
        // A graph that was made after an edit of the edges may have ids for blocks that are now freed.
        if journal.flow_edits() == flow_edits_before {
            // SAFETY: `'static` is no scope.
            self.snapshots = unsafe { f.flow.snapshots.rebrand() };
        }
        result
    }

    /// Chooses how the edits from now on reach the dominator trees.
    pub fn set_tree_updates(&mut self, updates: TreeUpdates) {
        // SAFETY: the run is still going on, and closing the last scope has flushed its updates.
        unsafe { ffi::passes_set_tree_updates(self.run.0, updates) }
    }

    /// Brings every loop that allows it into loop-simplify and LCSSA form: it has a preheader and
    /// one latch, and, unless it holds an alloca, its values leave it only through phis. This may
    /// free values, which is why it cannot be done within a scope.
    ///
    /// # Panics
    /// If edits have left the function out of SSA form.
    pub fn simplify_loops(&mut self) {
        self.journal.prepare_loops(self.run, "normalising loops");
        self.snapshots = Snapshots::default();
        // SAFETY: the run is still going on, and `&mut self` shows that no scope is open.
        self.journal.record_sound(unsafe { ffi::passes_simplify_loops(self.run.0) });
    }

    /// If the options ask for it, checks the IR and every analysis that would be preserved.
    pub(super) fn verify(&mut self) -> Result<(), String> {
        if !self.options.verifies {
            return Ok(());
        }
        // SAFETY: the run is still going on, and no scope is open. A fault is ours to free.
        unsafe {
            let fault = ffi::passes_verify(self.run.0, self.journal.change());
            if fault.is_null() { Ok(()) } else { Err(take_message(fault)) }
        }
    }
}

/// Closes a scope, whether that returns or panics.
struct Closing<'j> {
    run: Run,
    journal: &'j Journal,
}

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        // SAFETY: neither a result nor a panic can name `'f`, so no handle to what this frees is left.
        unsafe { ffi::passes_close_scope(self.run.0, self.journal.edits() > 0) };
    }
}

impl<'f> Function<'f> {
    pub(super) fn new(run: Run, journal: &'f Journal, options: Options) -> Self {
        // SAFETY: the function is live and in a module, which outlives the scope.
        let layout = unsafe { Layout::of(LLVMGetGlobalParent(run.function())) };
        Self {
            code: Code::new(run, layout, journal),
            flow: Flow::new(run, journal),
            layout,
            target: Target::new(run),
            remarks: Remarks::new(run),
            setting: Setting::of(run, options.expects_bounds_checks),
        }
    }

    /// The function as a global: its name, signature, linkage and attributes.
    pub fn as_global(&self) -> FunctionRef<'f> {
        // SAFETY: it is a function of this scope's module.
        unsafe { FunctionRef::new(self.flow.run.function()) }
    }

    /// Its arguments, in order.
    pub fn arguments(&self) -> Vec<Value<'f>> {
        // SAFETY: they are this scope's own.
        unsafe { arguments_of(self.as_global()) }
    }
}

/// # Safety
/// The function's own values must belong to scope `'f`.
pub(super) unsafe fn arguments_of(function: FunctionRef<'_>) -> Vec<Value<'_>> {
    let function = function.raw();
    // SAFETY: it is a live function with so many arguments.
    unsafe {
        (0..LLVMCountParams(function)).map(|at| Value::new(LLVMGetParam(function, at))).collect()
    }
}
