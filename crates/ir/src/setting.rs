//! What a function's attributes, and the pipeline around it, forbid to every pass.

use super::ffi;
use super::scope::Run;

/// A sanitizer instruments what the optimiser has left. So a rewrite that is right for every defined
/// program can still remove the undefined step that was to be reported. Each rewrite that goes
/// beyond its built-in asks here first.
#[derive(Clone, Copy)]
pub struct Setting {
    is_sanitized: bool,
    checks_undefined: bool,
    wants_small_code: bool,
    has_funclets: bool,
    /// A scalable vector has at least so many times the lanes that its type names.
    pub least_vscale: u32,
    is_vscale_exact: bool,
}

impl Setting {
    /// No attribute announces `-fsanitize=local-bounds`: only the pipeline tells that it is coming.
    pub(super) fn of(run: Run, pipeline_checks_bounds: bool) -> Self {
        // SAFETY: the function is live.
        let raw = unsafe { ffi::passes_setting(run.function()) };
        Self {
            is_sanitized: raw.has_sanitizer
                || pipeline_checks_bounds && !raw.declines_bounds_checks,
            checks_undefined: raw.checks_undefined,
            wants_small_code: raw.wants_small_code,
            has_funclets: raw.has_funclets,
            least_vscale: raw.least_vscale,
            is_vscale_exact: raw.is_vscale_exact,
        }
    }

    pub fn vscale(self) -> Option<u32> {
        self.is_vscale_exact.then_some(self.least_vscale)
    }

    /// Whether an access that might be faulty may be dropped, widened, moved or sent elsewhere.
    pub fn may_reshape_accesses(self) -> bool {
        !self.is_sanitized
    }

    /// Whether a value that might be uninitialised may be frozen, or lose the branch on it.
    pub fn may_hide_undefined(self) -> bool {
        !self.checks_undefined
    }

    /// Whether code may grow for the sake of speed. Not under `optsize` or `minsize`.
    pub fn may_grow(self) -> bool {
        !self.wants_small_code
    }

    /// Whether a real call may go to another block. In a funclet it would need that one's bundle.
    pub fn may_move_calls(self) -> bool {
        !self.has_funclets
    }
}
