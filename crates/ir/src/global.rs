//! Globals: the functions and variables of a module, as values.

use llvm_sys::LLVMLinkage;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMTypeRef, LLVMValueRef};

use super::value::view;
use super::{Address, Align, Block, Call, Function, Layout, Type, Value, ffi};

view!(
    /// The address of a function, a variable or an alias.
    Global: Value
);
view!(
    /// A function, defined or only declared. [`crate::Module::edit`] opens its body.
    FunctionRef: Global, Value
);
view!(
    /// A global variable or constant.
    GlobalVariable: Global, Value
);

/// How a global is linked. The LangRef defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// `external`.
    External,
    /// `extern_weak`.
    ExternWeak,
    /// `internal`.
    Internal,
    /// `private`.
    Private,
    /// `available_externally`.
    AvailableExternally,
    /// `linkonce`.
    LinkOnce,
    /// `linkonce_odr`.
    LinkOnceOdr,
    /// `weak`.
    Weak,
    /// `weak_odr`.
    WeakOdr,
    /// `common`.
    Common,
    /// `appending`.
    Appending,
}

impl Linkage {
    const ALL: [(Self, LLVMLinkage); 11] = [
        (Self::External, LLVMLinkage::LLVMExternalLinkage),
        (Self::ExternWeak, LLVMLinkage::LLVMExternalWeakLinkage),
        (Self::Internal, LLVMLinkage::LLVMInternalLinkage),
        (Self::Private, LLVMLinkage::LLVMPrivateLinkage),
        (Self::AvailableExternally, LLVMLinkage::LLVMAvailableExternallyLinkage),
        (Self::LinkOnce, LLVMLinkage::LLVMLinkOnceAnyLinkage),
        (Self::LinkOnceOdr, LLVMLinkage::LLVMLinkOnceODRLinkage),
        (Self::Weak, LLVMLinkage::LLVMWeakAnyLinkage),
        (Self::WeakOdr, LLVMLinkage::LLVMWeakODRLinkage),
        (Self::Common, LLVMLinkage::LLVMCommonLinkage),
        (Self::Appending, LLVMLinkage::LLVMAppendingLinkage),
    ];

    /// Whether no other module can name such a global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }

    pub(super) fn raw(self) -> LLVMLinkage {
        Self::ALL[self as usize].1
    }
}

/// The type of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature<'f> {
    /// [`Layout::void`] if it returns nothing.
    pub result: Type<'f>,
    /// The types of its fixed arguments.
    pub parameters: Vec<Type<'f>>,
    /// Whether it takes any further arguments.
    pub is_variadic: bool,
}

impl<'f> Signature<'f> {
    /// A signature that is not variadic.
    pub fn new(result: Type<'f>, parameters: &[Type<'f>]) -> Self {
        Self { result, parameters: parameters.to_vec(), is_variadic: false }
    }

    pub(super) fn raw(&self) -> LLVMTypeRef {
        let result = self.result;
        assert!(result.is_sized() || result.is_void(), "no function can return a {result}");
        let checked = |ty: &Type<'f>| {
            assert!(ty.is_sized(), "no function can take a {ty}");
            ty.raw()
        };
        let mut types: Vec<_> = self.parameters.iter().map(checked).collect();
        // SAFETY: all the types are valid in their places.
        unsafe {
            LLVMFunctionType(
                result.raw(),
                types.as_mut_ptr(),
                types.len() as u32,
                self.is_variadic.into(),
            )
        }
    }
}

impl<'f> Value<'f> {
    /// The value as a global, if it is one.
    pub fn as_global(self) -> Option<Global<'f>> {
        // SAFETY: the value is live.
        unsafe { !LLVMIsAGlobalValue(self.raw()).is_null() }.then_some(Global(self))
    }

    /// The value as a function, if it is one.
    pub fn as_function(self) -> Option<FunctionRef<'f>> {
        // SAFETY: the value is live.
        unsafe { !LLVMIsAFunction(self.raw()).is_null() }.then_some(FunctionRef(Global(self)))
    }

    /// The value as a global variable, if it is one.
    pub fn as_variable(self) -> Option<GlobalVariable<'f>> {
        // SAFETY: the value is live.
        unsafe { !LLVMIsAGlobalVariable(self.raw()).is_null() }
            .then_some(GlobalVariable(Global(self)))
    }
}

impl Global<'_> {
    /// How it is linked.
    pub fn linkage(self) -> Linkage {
        // SAFETY: it is a live global.
        let raw = unsafe { LLVMGetLinkage(self.raw()) };
        Linkage::ALL.iter().find(|(_, known)| *known == raw).expect("LLVM has no other linkage").0
    }

    /// Whether it has no body or initialiser in this module.
    pub fn is_declaration(self) -> bool {
        // SAFETY: it is a live global.
        unsafe { LLVMIsDeclaration(self.raw()) != 0 }
    }

    /// Whether the program will have this very definition. The linker may otherwise choose another,
    /// of which nothing that is learnt from this one need hold.
    pub fn has_exact_definition(self) -> bool {
        // SAFETY: it is a live global.
        unsafe { ffi::passes_has_exact_definition(self.raw()) }
    }
}

impl<'f> FunctionRef<'f> {
    /// # Safety
    /// `raw` must be a function of scope `'f`'s module.
    pub(super) unsafe fn new(raw: LLVMValueRef) -> Self {
        // SAFETY: the caller vouches for more than a value needs.
        Self(Global(unsafe { Value::new(raw) }))
    }

    /// What it takes and returns.
    pub fn signature(self) -> Signature<'f> {
        // SAFETY: it is a live function, and there is room for each of its parameters.
        unsafe {
            let ty = LLVMGlobalGetValueType(self.raw());
            let mut types = vec![std::ptr::null_mut(); LLVMCountParamTypes(ty) as usize];
            LLVMGetParamTypes(ty, types.as_mut_ptr());
            Signature {
                result: Type::new(LLVMGetReturnType(ty)),
                parameters: types.into_iter().map(|ty| Type::new(ty)).collect(),
                is_variadic: LLVMIsFunctionVarArg(ty) != 0,
            }
        }
    }

    /// Whether it is one of LLVM's own, such as `llvm.memcpy`.
    pub fn is_intrinsic(self) -> bool {
        // SAFETY: it is a live function.
        unsafe { !ffi::passes_can_be_operand(self.raw()) }
    }
}

impl<'f> GlobalVariable<'f> {
    /// The type of what it holds.
    pub fn value_type(self) -> Type<'f> {
        // SAFETY: it is a live global.
        unsafe { Type::new(LLVMGlobalGetValueType(self.raw())) }
    }

    /// What it holds at first. `None` if it is only declared. Without
    /// [`Global::has_exact_definition`], the linker may choose another.
    pub fn initializer(self) -> Option<Value<'f>> {
        // SAFETY: it is a live variable, and the result is null or a constant of its module.
        unsafe { Value::maybe(LLVMGetInitializer(self.raw())) }
    }

    /// Whether it is marked `constant`, so that nothing writes it.
    pub fn is_read_only(self) -> bool {
        // SAFETY: it is a live variable.
        unsafe { LLVMIsGlobalConstant(self.raw()) != 0 }
    }

    /// Its address, with the alignment that it states, or else 1.
    pub fn address(self) -> Address<'f> {
        // SAFETY: it is a live variable.
        let stated = unsafe { LLVMGetAlignment(self.raw()) };
        Address { pointer: self.into(), align: Align(stated.max(1).into()) }
    }
}

impl<'f> Call<'f> {
    /// The function that it calls, unless it calls through a pointer or with another signature.
    pub fn callee(self) -> Option<FunctionRef<'f>> {
        // SAFETY: it is a live call, and its callee is a value of the same scope.
        unsafe {
            let callee = Value::new(LLVMGetCalledValue(self.raw())).as_function()?;
            (LLVMGlobalGetValueType(callee.raw()) == LLVMGetCalledFunctionType(self.raw()))
                .then_some(callee)
        }
    }

    /// The values that it passes to the callee. They are its first operands.
    pub fn arguments(self) -> impl Iterator<Item = Value<'f>> {
        // SAFETY: it is a live call.
        self.operands().take(unsafe { LLVMGetNumArgOperands(self.raw()) } as usize)
    }
}

impl<'f> Block<'f> {
    /// The function that it is in.
    pub fn function(self) -> FunctionRef<'f> {
        // SAFETY: a live block is in a function of the scope's module.
        unsafe { FunctionRef::new(LLVMGetBasicBlockParent(self.raw())) }
    }
}

impl<'f> Function<'f> {
    /// As [`crate::Module::declare`], but `None` also if the module has a body for it. The inliner's
    /// pipeline runs function passes while it holds a call graph, and may be about to free such a
    /// function. A pass that adds calls of defined functions must be a module pass.
    ///
    /// So should one whose calls do more than the attributes of this function and of its callers
    /// allow.
    pub fn declare(&mut self, name: &str, signature: &Signature<'f>) -> Option<FunctionRef<'f>> {
        declare(self.layout, name, signature, || self.code.record(super::Change::Instructions))
            .filter(|it| it.is_declaration())
    }
}

/// `on_adding` is called if the module lacks the function.
pub(super) fn declare<'f>(
    layout: Layout<'f>,
    name: &str,
    signature: &Signature<'f>,
    on_adding: impl FnOnce(),
) -> Option<FunctionRef<'f>> {
    let (module, ty) = (layout.module(), signature.raw());
    // SAFETY: the module is live, and both results are null or globals of it.
    unsafe {
        match Value::maybe(ffi::passes_find_global(module, checked_name(name).into())) {
            Some(taken) => taken
                .as_function()
                .filter(|it| it.signature() == *signature && !it.linkage().is_local()),
            None => {
                on_adding();
                Some(FunctionRef::new(ffi::passes_add_function(module, name.into(), ty, false)))
            }
        }
    }
}

/// LLVM takes its own globals to have certain types, unchecked.
#[track_caller]
pub(super) fn checked_name(name: &str) -> &str {
    assert!(name.split('.').next() != Some("llvm"), "the name {name} is reserved for LLVM");
    name
}
