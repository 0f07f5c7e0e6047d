//! Optimisation remarks, as `-Rpass` and the YAML record show them.

use std::marker::PhantomData;

use super::scope::{Brand, Run};
use super::{Inst, RemarkKind, ffi};

/// Emits optimisation remarks, which `-Rpass`, `-pass-remarks` and the YAML record show.
///
/// A remark's `name` is its stable key in the YAML. Its `message` is called only if remarks [are
/// wanted](Self::are_wanted).
#[derive(Clone, Copy)]
pub struct Remarks<'f> {
    /// `None` unless someone listens.
    run: Option<Run>,
    brand: Brand<'f>,
}

impl<'f> Remarks<'f> {
    pub(super) fn new(run: Run) -> Self {
        // SAFETY: the run is still going on.
        let is_wanted = unsafe { ffi::passes_wants_remarks(run.0) };
        Self { run: is_wanted.then_some(run), brand: PhantomData }
    }

    /// Whether the host has been asked for this pass's remarks. Work that serves only a remark can
    /// be skipped if not.
    pub fn are_wanted(self) -> bool {
        self.run.is_some()
    }

    /// Says what the pass does at an instruction, for `-Rpass`. Call it before erasing the
    /// instruction.
    pub fn applied(self, name: &str, at: impl Into<Inst<'f>>, message: impl FnOnce() -> String) {
        self.emit(RemarkKind::Applied, name, at.into(), message);
    }

    /// Says what the pass leaves undone at an instruction, and why, for `-Rpass-missed`.
    pub fn missed(self, name: &str, at: impl Into<Inst<'f>>, message: impl FnOnce() -> String) {
        self.emit(RemarkKind::Missed, name, at.into(), message);
    }

    fn emit(self, kind: RemarkKind, name: &str, at: Inst<'f>, message: impl FnOnce() -> String) {
        if let Some(run) = self.run {
            let message = message();
            // SAFETY: the run has an emitter, the instruction is live, and the texts outlive the
            // call.
            unsafe {
                ffi::passes_remark(run.0, kind, name.into(), at.raw(), message.as_str().into())
            };
        }
    }
}
