//! Runs unit tests on real, parsed IR.

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::values::AsValueRef;

use super::ffi::{self, RawPass, RunRef};
use super::{Block, Change, Function, Inst, Subject};

// `build.rs` makes this stand for LLVM's shared library.
#[link(name = "host")]
unsafe extern "C" {}

/// Runs `pass` on `@f`. Returns its result, and the module's text afterwards.
pub fn run<R>(ir: &str, pass: impl FnOnce(&mut Subject) -> R) -> (R, String) {
    type Body<'a> = &'a mut dyn FnMut(&mut Subject);
    unsafe extern "C" fn call(state: *mut c_void, run: RunRef) -> Change {
        // SAFETY: the bridge hands back the body below, and the run is ours until we return.
        let (body, mut subject) = unsafe { (&mut *state.cast::<Body<'_>>(), Subject::new(run)) };
        body(&mut subject);
        subject.change()
    }
    extern "C" fn keep(_: *mut c_void) {}

    let context = Context::create();
    let text = MemoryBuffer::create_from_memory_range_copy(ir.as_bytes(), "test");
    let module = context.create_module_from_ir(text).unwrap();
    module.verify().unwrap();
    let function = module.get_function("f").expect("the test defines @f");

    let (mut pass, mut outcome) = (Some(pass), None);
    let mut body: Body<'_> = &mut |subject| {
        let pass = pass.take().unwrap();
        outcome = Some(panic::catch_unwind(AssertUnwindSafe(|| pass(subject))));
    };
    let (state, name) = ((&raw mut body).cast(), "test".into());
    let raw = RawPass { state, name, spelling: name, run: call, release: keep };
    // SAFETY: the function and the body outlive the call.
    unsafe { ffi::passes_run_standalone(function.as_value_ref(), raw) };
    let result = outcome.unwrap().unwrap_or_else(|cause| panic::resume_unwind(cause));
    (result, module.to_string())
}

/// Runs one scope on `@f` under verification, and returns the module's text afterwards.
pub fn edit(ir: &str, scope: impl for<'f> FnOnce(&mut Function<'f>)) -> String {
    let (verdict, text) = run(ir, |subject| subject.verified(|subject| subject.edit(scope)));
    assert_eq!(verdict, Ok(()), "{text}");
    text
}

impl<'f> Function<'f> {
    /// The instruction `%name`.
    pub fn inst(&self, name: &str) -> Inst<'f> {
        self.flow.blocks().flat_map(Block::instructions).find(|inst| inst.name() == name).unwrap()
    }

    /// The block `%name`.
    pub fn block(&self, name: &str) -> Block<'f> {
        self.flow.blocks().find(|block| block.to_string()[1..] == *name).unwrap()
    }
}
