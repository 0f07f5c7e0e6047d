//! Runs tests on real, parsed IR, without a host. A test crate first calls `link_llvm!`.

use std::ffi::c_void;
use std::{panic, ptr};

use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::ffi::{self, RawPass};
use super::host::{self, Options, Outcome};
use super::marshal::take_message;
use super::{Block, Change, Function, Inst, Module, Subject};

/// Links the test with LLVM's shared library, which a plugin must never be.
#[doc(hidden)]
#[macro_export]
macro_rules! link_llvm {
    () => {
        const _: () = {
            #[link(name = "host")]
            unsafe extern "C" {
                fn LLVMShutdown();
            }
            // Some linkers drop a library of which nothing is used by the time they come to it.
            #[used]
            static ANCHOR: unsafe extern "C" fn() = LLVMShutdown;
        };
    };
}

const OPTIONS: Options = Options { verifies: true, expects_bounds_checks: false };

/// A module with a context of its own. Its text is its `Display`.
pub struct Parsed(LLVMModuleRef);

impl Parsed {
    /// Fails on a text that is not valid IR.
    pub fn new(ir: &str) -> Result<Self, String> {
        let (mut module, mut message) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the parser takes the buffer, and gives either a module or a message.
        unsafe {
            let context = LLVMContextCreate();
            let text = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                ir.as_ptr().cast(),
                ir.len(),
                c"test".as_ptr(),
            );
            #[allow(deprecated, reason = "its successor is new in LLVM 22")]
            if llvm_sys::ir_reader::LLVMParseIRInContext(context, text, &mut module, &mut message)
                != 0
            {
                LLVMContextDispose(context);
                return Err(take_message(message));
            }
            let (parsed, action) =
                (Self(module), LLVMVerifierFailureAction::LLVMReturnStatusAction);
            let is_broken = LLVMVerifyModule(module, action, &mut message) != 0;
            let message = take_message(message);
            if is_broken { Err(message) } else { Ok(parsed) }
        }
    }

    /// Runs a function pass under verification.
    pub fn run_on(&mut self, function: &str, pass: impl FnOnce(&mut Subject)) -> Outcome {
        // SAFETY: the module is live, and only a function is asked whether it has a body.
        let function = unsafe {
            let found = ffi::passes_find_global(self.0, function.into());
            let is_defined = !LLVMIsAFunction(found).is_null() && LLVMIsDeclaration(found) == 0;
            assert!(is_defined, "the test does not define @{function}");
            found
        };
        // SAFETY: it is a function's run, and the subject goes before that ends.
        self.run(function, |run| unsafe {
            let (subject, outcome) = host::run_on_function(run, OPTIONS, pass);
            (subject.journal.change(), outcome)
        })
    }

    /// Runs a module pass under verification.
    pub fn run_on_module(&mut self, pass: impl FnOnce(&mut Module<'_>)) -> Outcome {
        // SAFETY: it is a module's run.
        self.run(ptr::null_mut(), |run| unsafe { host::run_on_module(run, OPTIONS, pass) })
    }

    fn run(
        &mut self,
        function: LLVMValueRef,
        body: impl FnOnce(*mut c_void) -> (Change, Outcome),
    ) -> Outcome {
        type Body<'a> = &'a mut dyn FnMut(*mut c_void) -> Change;
        unsafe extern "C" fn call(state: *mut c_void, run: *mut c_void) -> Change {
            // SAFETY: the bridge hands back the body below.
            unsafe { (*state.cast::<Body<'_>>())(run) }
        }
        extern "C" fn never(_: *mut c_void, _: ffi::Text) -> bool {
            false
        }
        extern "C" fn keep(_: *mut c_void) {}

        let (mut body, mut ending) = (Some(body), None);
        let mut once: Body<'_> =
            &mut |run| ending.insert(body.take().expect("it runs once")(run)).0;
        let (state, name) = ((&raw mut once).cast(), "test".into());
        let is_for_modules = function.is_null();
        let pass = RawPass {
            state,
            name,
            spelling: name,
            is_for_modules,
            is_required: true,
            skips: never,
            run: call,
            release: keep,
        };
        // SAFETY: the module, the function and the body outlive the call.
        unsafe { ffi::passes_run_standalone(self.0, function, pass) };
        ending.expect("it has run").1
    }
}

impl std::fmt::Display for Parsed {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // SAFETY: the module is live, and the message is ours.
        out.write_str(&unsafe { take_message(LLVMPrintModuleToString(self.0)) })
    }
}

impl Drop for Parsed {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and frees its module.
        unsafe { LLVMContextDispose(LLVMGetModuleContext(self.0)) }
    }
}

/// Runs a pass on `@f`, which must leave all well. Returns the module's text afterwards.
pub fn run(ir: &str, pass: impl FnOnce(&mut Subject)) -> String {
    expect_success(ir, |module| module.run_on("f", pass))
}

/// The same for one scope.
pub fn edit(ir: &str, scope: impl for<'f> FnOnce(&mut Function<'f>)) -> String {
    run(ir, |subject| subject.edit(scope))
}

/// The same for a module pass.
pub fn edit_module(ir: &str, pass: impl FnOnce(&mut Module<'_>)) -> String {
    expect_success(ir, |module| module.run_on_module(pass))
}

fn expect_success(ir: &str, run: impl FnOnce(&mut Parsed) -> Outcome) -> String {
    let mut module = Parsed::new(ir).unwrap_or_else(|problem| panic!("{problem}"));
    match run(&mut module) {
        Outcome::Panicked(cause) => panic::resume_unwind(cause),
        Outcome::Broken(fault) => panic!("{fault}\n{module}"),
        Outcome::Changed | Outcome::Unchanged => module.to_string(),
    }
}

/// Finds a function's parts by their names.
pub trait ByName<'f> {
    /// The instruction `%name`.
    fn inst(&self, name: &str) -> Inst<'f>;
    /// The block `%name`.
    fn block(&self, name: &str) -> Block<'f>;
}

impl<'f> ByName<'f> for Function<'f> {
    fn inst(&self, name: &str) -> Inst<'f> {
        let mut all = self.flow.blocks().flat_map(Block::instructions);
        all.find(|inst| inst.name() == name).unwrap_or_else(|| panic!("there is no %{name}"))
    }

    fn block(&self, name: &str) -> Block<'f> {
        let is_it = |block: &Block<'f>| block.as_value().to_string()[1..] == *name;
        self.flow.blocks().find(is_it).unwrap_or_else(|| panic!("there is no %{name}"))
    }
}
