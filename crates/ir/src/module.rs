//! The module that a module pass runs on.

use std::iter;

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use rustc_hash::FxHashSet;

use super::code::raw_uses;
use super::ffi::{self, Change, ModuleRunRef};
use super::global::{checked_name, declare};
use super::journal::Journal;
use super::marshal::take_message;
use super::scope::{Options, arguments_of};
use super::{
    Block, Call, Function, FunctionRef, Global, GlobalVariable, Inst, Kind, Layout, Linkage,
    Signature, Subject, Use, Value,
};

/// A module open for editing. It is one scope: nothing is freed until the pass ends.
///
/// It reads every function at once, through handles with the lifetime `'m`. To change a body, open
/// it with [`Self::edit`] and [import](Function::import) the handles that are needed there. Only the
/// functions that change lose their analyses.
pub struct Module<'m> {
    /// Types, their sizes and the byte order.
    pub layout: Layout<'m>,
    pub(super) run: ModuleRunRef,
    pub(super) journal: &'m Journal,
    pub(super) options: Options,
    /// The functions that may have left SSA form.
    pub(super) edited: FxHashSet<FunctionRef<'m>>,
    /// The first that verification has found.
    fault: Option<String>,
}

impl<'m> Module<'m> {
    /// # Safety
    /// `run` must outlive the result, and nothing else may touch its module meanwhile.
    pub(super) unsafe fn new(run: ModuleRunRef, journal: &'m Journal, options: Options) -> Self {
        // SAFETY: the caller vouches for the run.
        let layout = unsafe { Layout::of(ffi::passes_module(run)) };
        Self { layout, run, journal, options, edited: FxHashSet::default(), fault: None }
    }

    /// Frees what was erased, and verifies if the options ask for that.
    ///
    /// # Safety
    /// No handle of this scope may be used afterwards.
    pub(super) unsafe fn close(self) -> Result<(), String> {
        // SAFETY: the run is still going on, and a fault is ours to free.
        let whole = unsafe {
            ffi::passes_close_module(self.run);
            let fault = self.options.verifies.then(|| ffi::passes_verify_module(self.run));
            fault.filter(|fault| !fault.is_null()).map(|fault| take_message(fault))
        };
        self.fault.or(whole).map_or(Ok(()), Err)
    }

    /// Its functions, defined or declared, in order. Intrinsics are left out.
    pub fn functions(&self) -> Vec<FunctionRef<'m>> {
        // SAFETY: both walk the live module's list.
        let all = unsafe { list(LLVMGetFirstFunction(self.layout.module()), LLVMGetNextFunction) };
        all.filter_map(Value::as_function).filter(|function| !function.is_intrinsic()).collect()
    }

    /// Its global variables and constants, in order. LLVM's own, such as `llvm.used`, are left out.
    pub fn variables(&self) -> Vec<GlobalVariable<'m>> {
        // SAFETY: both walk the live module's list.
        let all = unsafe { list(LLVMGetFirstGlobal(self.layout.module()), LLVMGetNextGlobal) };
        all.filter(|it| !it.name().starts_with("llvm.")).filter_map(Value::as_variable).collect()
    }

    /// The global with this name, given without `@`.
    ///
    /// # Panics
    /// If the name begins with `llvm.`. So do the methods that declare or add a global.
    pub fn global(&self, name: &str) -> Option<Global<'m>> {
        let name = checked_name(name).into();
        // SAFETY: the module is live, and the result is null or one of its globals.
        unsafe { Value::maybe(ffi::passes_find_global(self.layout.module(), name)) }?.as_global()
    }

    /// A function's arguments, in order.
    pub fn arguments(&self, function: FunctionRef<'m>) -> Vec<Value<'m>> {
        // SAFETY: all of the module's values belong to its scope.
        unsafe { arguments_of(function) }
    }

    /// A function's blocks, the entry first. A declaration has none.
    pub fn blocks(&self, function: FunctionRef<'m>) -> Vec<Block<'m>> {
        // SAFETY: the function is live, and all of the module's blocks belong to its scope.
        let first = unsafe { Block::maybe(LLVMGetFirstBasicBlock(function.raw())) };
        iter::successors(first, |block| block.next()).collect()
    }

    /// The uses by instructions of an instruction, an argument or a global, as they are now. Uses
    /// within constant expressions and initialisers are left out.
    ///
    /// # Panics
    /// If the value is an intrinsic, or a constant that is no global.
    pub fn uses(&self, value: impl Into<Value<'m>>) -> Vec<Use<'m>> {
        let value = value.into();
        let is_intrinsic = value.as_function().is_some_and(FunctionRef::is_intrinsic);
        let is_listed = value.is_local() || value.as_global().is_some() && !is_intrinsic;
        assert!(is_listed, "the uses of {value} are not listed");
        // SAFETY: an instruction that uses a value of this module is in the module.
        let own = |raw: ffi::RawUse| unsafe {
            Some(Use { user: Inst::maybe(LLVMIsAInstruction(raw.user))?, operand: raw.operand })
        };
        raw_uses(value).filter_map(own).collect()
    }

    /// The calls whose [callee](Call::callee) is the function.
    ///
    /// # Panics
    /// If the function is an intrinsic.
    pub fn call_sites(&self, function: FunctionRef<'m>) -> Vec<Call<'m>> {
        let calling = |at: Use<'m>| match at.user.kind() {
            Kind::Call(call) if at.operand + 1 == call.operand_count() => {
                call.callee().map(|_| call)
            }
            _ => None,
        };
        self.uses(function).into_iter().filter_map(calling).collect()
    }

    /// Whether the module uses a function other than at its [call sites](Self::call_sites).
    pub fn is_address_taken(&self, function: FunctionRef<'m>) -> bool {
        // SAFETY: it is a live function.
        unsafe { ffi::passes_is_address_taken(function.raw()) }
    }

    /// Opens a function's scope. Its analyses are invalidated as far as the scope changes it.
    ///
    /// The pass manager does not keep a module pass from functions marked `optnone` or `naked`.
    ///
    /// # Panics
    /// If the function is only declared.
    pub fn edit<R>(
        &mut self,
        function: FunctionRef<'m>,
        scope: impl for<'f> FnOnce(&mut Function<'f>) -> R,
    ) -> R {
        assert!(!function.is_declaration(), "{} has no body", **function);
        // LLVM's analyses, which verification computes beforehand, need valid IR.
        let (journal, verifies) = match self.edited.contains(&function) {
            true => (Journal::default(), self.options.verifies && self.fault.is_none()),
            false => (Journal::of_valid_ir(), self.options.verifies),
        };
        // SAFETY: it has a body, and `Visit` ends the run. What that erases is freed with the module.
        let subject = unsafe {
            let run = ffi::passes_begin_run(self.run, function.raw());
            Subject::new(run, journal, Options { verifies, ..self.options })
        };
        Visit { module: self, function, subject }.subject.edit(scope)
    }

    /// The function with this name, which is declared if the module lacks it. `None` if the name is
    /// taken by anything but a function with this signature that other modules can call.
    pub fn declare(&mut self, name: &str, signature: &Signature<'m>) -> Option<FunctionRef<'m>> {
        declare(self.layout, name, signature, || self.record())
    }

    /// Adds an internal function, whose one block holds an `unreachable`. As for every new global,
    /// LLVM adds a number to a name that is taken.
    pub fn add_function(&mut self, name: &str, signature: &Signature<'m>) -> FunctionRef<'m> {
        let (name, ty) = (checked_name(name).into(), signature.raw());
        self.record();
        // SAFETY: the module is live, and the result is a function of it.
        unsafe { FunctionRef::new(ffi::passes_add_function(self.layout.module(), name, ty, true)) }
    }

    /// A new internal function with the body, the attributes and the debug info of another.
    ///
    /// # Panics
    /// Unless it [can be cloned](Self::can_clone).
    pub fn clone_function(&mut self, original: FunctionRef<'m>, name: &str) -> FunctionRef<'m> {
        assert!(self.can_clone(original), "{} cannot be cloned", **original);
        let name = checked_name(name).into();
        self.record();
        // SAFETY: it is a live function with a body, and the result is one of the same module.
        let clone = unsafe { FunctionRef::new(ffi::passes_clone_function(original.raw(), name)) };
        self.edited.insert(clone);
        clone
    }

    /// Adds an internal variable, with the type of its initialiser and that type's ABI alignment.
    ///
    /// # Panics
    /// Unless the initialiser is a constant of a fixed size.
    pub fn add_variable(&mut self, name: &str, initializer: Value<'m>) -> GlobalVariable<'m> {
        self.add_global(name, initializer, false)
    }

    /// As [`Self::add_variable`], for one that nothing may write, such as a
    /// [string](Layout::constant_bytes).
    pub fn add_constant(&mut self, name: &str, contents: Value<'m>) -> GlobalVariable<'m> {
        self.add_global(name, contents, true)
    }

    fn add_global(
        &mut self,
        name: &str,
        contents: Value<'m>,
        is_constant: bool,
    ) -> GlobalVariable<'m> {
        contents.assert_operand();
        assert!(
            contents.is_constant() && contents.ty().has_fixed_size(),
            "no global can hold {contents}"
        );
        let (module, name) = (self.layout.module(), checked_name(name).into());
        self.record();
        // SAFETY: it is a live constant with a size, and the result is a variable of the module.
        GlobalVariable(Global(unsafe {
            Value::new(ffi::passes_add_variable(module, name, contents.raw(), is_constant))
        }))
    }

    /// Adds a function to `llvm.global_ctors`, so that it runs before `main`. Lower priorities come
    /// first, and C's default is 65535.
    ///
    /// # Panics
    /// Unless its type is `void ()`.
    pub fn add_constructor(&mut self, function: FunctionRef<'m>, priority: u16) {
        self.add_structor(function, priority, false);
    }

    /// Adds a function to `llvm.global_dtors`, so that it runs when the program exits. Lower
    /// priorities come last.
    ///
    /// # Panics
    /// Unless its type is `void ()`.
    pub fn add_destructor(&mut self, function: FunctionRef<'m>, priority: u16) {
        self.add_structor(function, priority, true);
    }

    fn add_structor(&mut self, function: FunctionRef<'m>, priority: u16, is_destructor: bool) {
        let is_plain = function.signature() == Signature::new(self.layout.void(), &[]);
        assert!(is_plain && !function.is_intrinsic(), "{} is no void () function", **function);
        self.record();
        // SAFETY: it is a live function. The old list, which this frees, can have no handle.
        unsafe { ffi::passes_add_structor(function.raw(), priority, is_destructor) }
    }

    /// Changes how a global is linked. The verifier checks that it suits the global.
    pub fn set_linkage(&mut self, global: impl Into<Global<'m>>, linkage: Linkage) {
        let global = global.into();
        checked_name(&global.name());
        self.begin_edit_of(global);
        // SAFETY: it is a live global.
        unsafe { LLVMSetLinkage(global.raw(), linkage.raw()) }
    }

    /// The analyses of a function rest on what it and the globals that it uses are declared to be.
    pub(super) fn begin_edit_of(&mut self, global: Global<'m>) {
        self.record();
        for function in functions_using(global) {
            // SAFETY: the run is still going on, and `&mut self` shows that no function is open.
            unsafe { ffi::passes_invalidate_function(self.run, function.raw()) };
        }
    }

    /// What LLVM has learnt of the whole module goes at the first edit, before a function's alias
    /// analysis can draw on it.
    fn record(&mut self) {
        if self.journal.edits() == 0 {
            // SAFETY: the run is still going on, and `&mut self` shows that no result is borrowed.
            unsafe { ffi::passes_invalidate_module(self.run) };
        }
        self.journal.record(Change::ControlFlow);
    }
}

/// The global if it is a function, and the functions that use it, also through other constants.
fn functions_using(global: Global<'_>) -> Vec<FunctionRef<'_>> {
    let (mut functions, mut seen) = (Vec::from_iter(global.as_function()), FxHashSet::default());
    let mut pending = vec![Value::from(global)];
    while let Some(constant) = pending.pop() {
        // SAFETY: a constant's users are constants, and instructions that are not erased.
        for user in raw_uses(constant).map(|at| unsafe { Value::new(at.user) }) {
            match user.as_inst() {
                Some(inst) => functions.push(inst.block().function()),
                None if seen.insert(user) => pending.push(user),
                None => {}
            }
        }
    }
    functions.dedup();
    functions
}

/// A function's run within a module's. It ends whether its scope returns or panics.
struct Visit<'v, 'm> {
    module: &'v mut Module<'m>,
    function: FunctionRef<'m>,
    subject: Subject,
}

impl Drop for Visit<'_, '_> {
    fn drop(&mut self) {
        if let Err(fault) = self.subject.verify() {
            self.module.fault.get_or_insert(format!("in {}: {fault}", **self.function));
        }
        let change = self.subject.journal.change();
        // SAFETY: the scope has closed, and the subject is not used again.
        unsafe { ffi::passes_end_run(self.subject.run.0, change) };
        if change != Change::Nothing {
            self.module.edited.insert(self.function);
            self.module.record();
        }
    }
}

/// # Safety
/// `first` must be null or a global of scope `'m`, and `next` must lead along its list.
unsafe fn list<'m>(
    first: LLVMValueRef,
    next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef,
) -> impl Iterator<Item = Value<'m>> {
    // SAFETY: the caller vouches for both.
    unsafe { iter::successors(Value::maybe(first), move |it| Value::maybe(next(it.raw()))) }
}
