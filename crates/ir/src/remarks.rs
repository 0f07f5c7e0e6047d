//! Optimisation remarks, as `-Rpass` and the YAML record show them.

use std::marker::PhantomData;

use super::scope::{Brand, Run};
use super::{Inst, RemarkKind, ffi};

/// A remark's `name` is its stable key in the YAML. Its message is made only if someone listens.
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

    pub fn are_wanted(self) -> bool {
        self.run.is_some()
    }

    /// Says what the pass does at an instruction.
    pub fn applied(self, name: &str, at: impl Into<Inst<'f>>, message: impl FnOnce() -> String) {
        self.emit(RemarkKind::Applied, name, at.into(), message);
    }

    /// Says what the pass leaves undone at an instruction, and why.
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
