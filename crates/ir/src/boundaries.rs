//! What passes between functions: arguments, results and global variables.

use llvm_sys::LLVMCallConv::LLVMX86INTRCallConv;
use llvm_sys::core::*;

use super::code::raw_uses;
use super::{
    AttributeSite, Change, Code, FunctionRef, GlobalVariable, Module, Type, Use, Value,
    ValueAttributes, ffi,
};

impl<'f> Value<'f> {
    /// Whether it is an argument of a function.
    pub fn is_argument(self) -> bool {
        // SAFETY: the value is live.
        unsafe { !LLVMIsAArgument(self.raw()).is_null() }
    }

    /// The function of an argument, and its number there.
    pub fn as_argument(self) -> Option<(FunctionRef<'f>, u32)> {
        // SAFETY: it is a live argument, whose function is of the same module.
        self.is_argument().then(|| unsafe {
            (
                FunctionRef::new(LLVMGetParamParent(self.raw())),
                ffi::passes_argument_number(self.raw()),
            )
        })
    }

    /// Whether it is a constant that differs between threads, as the address of a thread-local does.
    pub fn is_thread_dependent(self) -> bool {
        // SAFETY: it is a live constant.
        self.is_constant() && unsafe { ffi::passes_is_thread_dependent(self.raw()) }
    }
}

impl<'f> FunctionRef<'f> {
    /// Whether it has such a parameter, and that is just the value which is passed for it. It is not if it is
    /// `byval`, `inalloca`, `preallocated` or `swifterror`.
    pub fn takes_as_passed(self, parameter: u32) -> bool {
        // SAFETY: it is a live function, and the bridge checks the index.
        unsafe { ffi::passes_takes_as_passed(self.raw(), parameter) }
    }

    /// Whether its calling convention is `x86_intrcc`, which prescribes its parameters.
    pub fn is_interrupt_handler(self) -> bool {
        // SAFETY: it is a live function.
        unsafe { LLVMGetFunctionCallConv(self.raw()) == LLVMX86INTRCallConv as u32 }
    }

    /// The type of what each call copies for a parameter, if that is `byval`.
    pub fn copied_type(self, parameter: u32) -> Option<Type<'f>> {
        let (name, index) = ("byval", AttributeSite::Parameter(parameter).index());
        // SAFETY: it is a live function, LLVM checks the index, and the attribute holds a type.
        unsafe {
            let kind = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
            let attribute = LLVMGetEnumAttributeAtIndex(self.raw(), index, kind);
            (!attribute.is_null()).then(|| Type::new(LLVMGetTypeAttributeValue(attribute)))
        }
    }
}

impl GlobalVariable<'_> {
    /// Whether it may hold something other than its initialiser when the program starts.
    pub fn is_externally_initialized(self) -> bool {
        // SAFETY: it is a live variable.
        unsafe { LLVMIsExternallyInitialized(self.raw()) != 0 }
    }
}

impl<'f> Code<'f> {
    /// As [`Self::replace_uses`], for an argument.
    ///
    /// # Panics
    /// Also if it is no argument.
    pub fn replace_argument(&mut self, argument: Value<'f>, value: Value<'f>) {
        assert!(argument.is_argument(), "{argument} is no argument");
        self.replace_all_uses(argument, value);
    }

    /// As [`Self::can_refine_return`], for an argument. It is false of any other value.
    pub fn can_refine_argument(&self, argument: Value<'f>, known: ValueAttributes) -> bool {
        // SAFETY: it is a live argument, and the bridge checks its type.
        argument.is_argument() && unsafe { ffi::passes_can_refine(argument.raw(), known.raw()) }
    }

    /// As [`Self::refine_return`], for an argument.
    ///
    /// # Panics
    /// Unless [`Self::can_refine_argument`].
    pub fn refine_argument(&mut self, argument: Value<'f>, known: ValueAttributes) {
        assert!(self.can_refine_argument(argument, known), "{argument} cannot be {known:?}");
        self.record(Change::Instructions);
        // SAFETY: the argument is live, and the attributes fit its type, as just checked.
        unsafe { ffi::passes_refine(argument.raw(), known.raw()) };
    }
}

impl<'m> Module<'m> {
    /// The uses by instructions of a variable's address, and of the constant expressions that are offsets
    /// from it. `None` if any other constant holds the address.
    pub fn uses_of_address(&self, variable: GlobalVariable<'m>) -> Option<Vec<Use<'m>>> {
        let (mut uses, mut pending) = (Vec::new(), vec![Value::from(variable)]);
        while let Some(address) = pending.pop() {
            for at in raw_uses(address) {
                // SAFETY: a constant's users are constants, and instructions of the module.
                let user = unsafe { Value::new(at.user) };
                match user.as_inst() {
                    Some(user) => uses.push(Use { user, operand: at.operand }),
                    None if user.as_offset(self.layout).is_some() => pending.push(user),
                    None => return None,
                }
            }
        }
        Some(uses)
    }

    /// Lets a function do to globals what its `memory` attribute, or that of a call of it, lets it do
    /// through its arguments. It needs that before a global takes the place of an argument.
    pub fn allow_global_accesses(&mut self, function: FunctionRef<'m>) {
        for owner in self.begin_edit_with_calls(function) {
            // SAFETY: it is a live function or call.
            unsafe { ffi::passes_allow_global_accesses(owner.raw()) };
        }
    }

    /// Drops the attributes of a function and of its calls by which it must not return poison, such as
    /// `noundef` and `returned`.
    pub fn allow_poison_result(&mut self, function: FunctionRef<'m>) {
        for owner in self.begin_edit_with_calls(function) {
            // SAFETY: it is a live function or call.
            unsafe { ffi::passes_allow_poison_result(owner.raw()) };
        }
    }

    /// Tells debuggers that a function no longer takes its arguments as its source type says.
    ///
    /// # Panics
    /// If it is only declared.
    pub fn forbid_debugger_calls(&mut self, function: FunctionRef<'m>) {
        assert!(!function.is_declaration(), "{} has no body", **function);
        self.begin_edit_of(function.into());
        // SAFETY: it is a live function, whose description is its own.
        unsafe { ffi::passes_forbid_debugger_calls(function.raw()) };
    }

    fn begin_edit_with_calls(&mut self, function: FunctionRef<'m>) -> Vec<Value<'m>> {
        let calls = self.call_sites(function).into_iter().map(Value::from);
        self.begin_edit_of(function.into());
        calls.chain([function.into()]).collect()
    }

    /// Marks a variable `constant`. Its debug info gets its value, which so outlasts the variable.
    ///
    /// # Panics
    /// If it has no initialiser.
    pub fn make_read_only(&mut self, variable: GlobalVariable<'m>) {
        assert!(!variable.is_declaration(), "{} has no initialiser", **variable);
        self.begin_edit_of(variable.into());
        // SAFETY: it is a live variable with an initialiser.
        unsafe { ffi::passes_make_read_only(variable.raw()) };
    }
}
