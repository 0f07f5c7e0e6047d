//! What a function's attributes, and the pipeline around it, forbid to every pass.

use super::ffi;
use super::scope::Run;

/// What a function's attributes, and the pipeline around it, forbid a pass to do.
///
/// A sanitizer instruments what the optimiser has left. So a rewrite that is right for every
/// defined program can still remove the undefined behaviour that was to be reported. Ask here
/// before a rewrite that LLVM's own passes would not make.
#[derive(Clone, Copy)]
pub struct Setting {
    is_sanitized: bool,
    checks_undefined: bool,
    wants_small_code: bool,
    has_funclets: bool,
    /// The minimum of the function's `vscale_range`, or else 1. A scalable vector has at least so
    /// many times the lanes that its type names.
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

    /// The value of `vscale`, if the function's `vscale_range` allows only one.
    pub fn vscale(self) -> Option<u32> {
        self.is_vscale_exact.then_some(self.least_vscale)
    }

    /// Whether an access that might be invalid may be dropped, widened, moved or sent elsewhere.
    /// Not under any `sanitize_*` attribute, or if the pipeline will add `-fsanitize=local-bounds`
    /// checks.
    pub fn may_reshape_accesses(self) -> bool {
        !self.is_sanitized
    }

    /// Whether a value that might be uninitialised may be frozen, or lose the branch on it. Not
    /// under MemorySanitizer.
    pub fn may_hide_undefined(self) -> bool {
        !self.checks_undefined
    }

    /// Whether code may grow for the sake of speed. Not under `optsize` or `minsize`.
    pub fn may_grow(self) -> bool {
        !self.wants_small_code
    }

    /// Whether a call that is no intrinsic may move to another block. Not in a function whose
    /// exception handling uses funclets, as on Windows, where the call would need that block's
    /// `"funclet"` bundle.
    pub fn may_move_calls(self) -> bool {
        !self.has_funclets
    }
}
