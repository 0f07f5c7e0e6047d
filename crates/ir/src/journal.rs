//! The record of a run's edits. It is written before each edit and lies outside the scope, so a
//! panic cannot lose it.

use std::any::TypeId;
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::Inst;
use super::ffi::{self, Change};
use super::scope::Run;

/// How many journals hold an edit, over all threads.
static EDITING: AtomicUsize = AtomicUsize::new(0);

/// Whether a handle may be of something erased. Passes read far more than they edit, and until their first
/// edit this spares each use of a handle a call into the bridge.
///
/// Handles stay on their thread, and a thread sees its own counts. The others only add to them.
#[inline]
pub(super) fn may_have_erased() -> bool {
    EDITING.load(Ordering::Relaxed) > 0
}

/// One journal's part of [`EDITING`].
struct Editing;

impl Editing {
    fn begin() -> Self {
        EDITING.fetch_add(1, Ordering::Relaxed);
        Self
    }
}

impl Drop for Editing {
    fn drop(&mut self) {
        EDITING.fetch_sub(1, Ordering::Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Journal {
    /// Whether it is a [reading's](crate::Reading).
    pub only_reads: bool,
    /// How many edits there have been, and how many of them were of the control flow.
    edits: Cell<u64>,
    flow_edits: Cell<u64>,
    editing: OnceCell<Editing>,
    /// The number of edits at which the function was last known to be in SSA form.
    checked_at: Cell<Option<u64>>,
    /// The number of those edits that matter to each of the plugin's analyses, when it last gave a
    /// result.
    consulted_at: RefCell<FxHashMap<TypeId, u64>>,
}

impl Journal {
    /// For a function as the host has left it.
    pub fn of_valid_ir() -> Self {
        Self { checked_at: Cell::new(Some(0)), ..Self::default() }
    }

    pub fn record(&self, change: Change) {
        if change == Change::Nothing {
            return;
        }
        self.editing.get_or_init(Editing::begin);
        self.edits.update(|count| count + 1);
        self.flow_edits.update(|count| count + u64::from(change == Change::ControlFlow));
    }

    /// For an edit that takes the function from SSA form to SSA form.
    pub fn record_sound(&self, change: Change) {
        self.record(change);
        self.checked_at.set(Some(self.edits()));
    }

    pub fn edits(&self) -> u64 {
        self.edits.get()
    }

    pub fn flow_edits(&self) -> u64 {
        self.flow_edits.get()
    }

    /// The most that has changed, which decides the analyses that are preserved.
    pub fn change(&self) -> Change {
        match (self.edits(), self.flow_edits()) {
            (0, _) => Change::Nothing,
            (_, 0) => Change::Instructions,
            _ => Change::ControlFlow,
        }
    }

    /// Whether an edit has outdated an analysis since it was last consulted, as it now is.
    pub fn consult(&self, analysis: TypeId, reads_only_control_flow: bool) -> bool {
        let now = if reads_only_control_flow { self.flow_edits() } else { self.edits() };
        self.consulted_at.borrow_mut().insert(analysis, now).unwrap_or(0) != now
    }

    /// As [`Self::require_ssa`], for what reads the hints of loops. That crashes on one that is null,
    /// which the verifier allows and which says nothing, so it is dropped.
    #[track_caller]
    pub fn prepare_loops(&self, run: Run, purpose: &str) {
        self.require_ssa(run, purpose);
        // SAFETY: the run is still going on.
        if unsafe { ffi::passes_drop_null_loop_hints(run.0) } {
            self.record_sound(Change::Instructions);
        }
    }

    /// LLVM's analyses of whole functions may crash or hang where a definition does not dominate
    /// its use, or a phi contradicts itself.
    #[track_caller]
    pub fn require_ssa(&self, run: Run, purpose: &str) {
        if self.checked_at.get() != Some(self.edits()) {
            // SAFETY: the run is still going on, and the result is null or a live instruction.
            if let Some(user) = unsafe { Inst::maybe(ffi::passes_find_undominated_use(run.0)) } {
                panic!("{purpose} needs SSA form, but an operand does not dominate {user}");
            }
            // SAFETY: likewise.
            if let Some(phi) = unsafe { Inst::maybe(ffi::passes_find_ambiguous_phi(run.0)) } {
                panic!("{purpose} needs SSA form, but {phi} has two values for one predecessor");
            }
            self.checked_at.set(Some(self.edits()));
        }
    }
}
