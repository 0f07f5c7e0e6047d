//! A loop's metadata, which sits on the terminator of its latch.

use super::ffi::{self, RawLoopHint, Text};
use super::{Change, Code, Inst};

/// One property in a loop's `!llvm.loop` metadata, for [`Code::set_loop_hints`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct LoopHint {
    /// The whole name, such as `llvm.loop.vectorize.width`.
    pub name: &'static str,
    /// Its `i32` operand. `None` for a hint without one, such as `llvm.loop.unroll.disable`.
    pub value: Option<u32>,
}

impl LoopHint {
    /// A hint with these fields.
    pub const fn new(name: &'static str, value: Option<u32>) -> Self {
        Self { name, value }
    }
}

impl Inst<'_> {
    /// Whether its `!llvm.loop` metadata has a hint of this whole name, with whatever value. That
    /// metadata is on the terminator of a loop's latch.
    pub fn has_loop_hint(self, name: &str) -> bool {
        // SAFETY: it is a live instruction, and the text outlives the call.
        unsafe { ffi::passes_has_loop_hint(self.raw(), name.into()) }
    }
}

impl<'f> Code<'f> {
    /// Gives `latch`, the terminator of a loop's latch, new and distinct `!llvm.loop` metadata.
    /// That has the hints of the terminator `model`, less those whose names begin with one of
    /// `dropped`, and then `added`.
    pub fn set_loop_hints(
        &mut self,
        latch: Inst<'f>,
        model: Inst<'f>,
        dropped: &[&str],
        added: &[LoopHint],
    ) {
        let dropped: Vec<Text> = dropped.iter().map(|&prefix| prefix.into()).collect();
        let raw = |&LoopHint { name, value }: &LoopHint| RawLoopHint {
            name: name.into(),
            has_value: value.is_some(),
            value: value.unwrap_or_default(),
        };
        let added: Vec<_> = added.iter().map(raw).collect();
        self.record(Change::Instructions);
        // SAFETY: both are live instructions, and the lists and their texts outlive the call.
        unsafe {
            ffi::passes_set_loop_hints(
                latch.raw(),
                model.raw(),
                dropped.as_ptr(),
                dropped.len(),
                added.as_ptr(),
                added.len(),
            )
        }
    }
}
