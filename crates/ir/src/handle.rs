//! The two checked ways for a handle to leave its scope: imported into another, or as a weak handle.

use std::hash::{Hash, Hasher};
use std::ptr;

use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};

use super::ffi::{self, WeakRef};
use super::{Block, Function, Module, Type, Value};

pub(super) mod sealed {
    use super::*;

    pub trait Handle {
        /// The live value or block that it points to. A type has none.
        fn referent(&self) -> Option<LLVMValueRef>;
    }

    pub trait Scope {
        /// Its module, and its function unless it is a module's scope.
        fn extent(&self) -> (LLVMModuleRef, Option<LLVMValueRef>);
    }
}

/// A value, one of its typed views, a block or a type.
pub trait Handle: Copy + sealed::Handle {
    /// The same handle in scope `'s`.
    type In<'s>: Copy;
}

/// A [`Function`] or a [`Module`] whose handles have the lifetime `'s`.
pub trait Scope<'s>: sealed::Scope {}

impl<'f> Scope<'f> for Function<'f> {}
impl sealed::Scope for Function<'_> {
    fn extent(&self) -> (LLVMModuleRef, Option<LLVMValueRef>) {
        (self.layout.module(), Some(self.flow.run.function()))
    }
}

impl<'m> Scope<'m> for Module<'m> {}
impl sealed::Scope for Module<'_> {
    fn extent(&self) -> (LLVMModuleRef, Option<LLVMValueRef>) {
        (self.layout.module(), None)
    }
}

impl Handle for Value<'_> {
    type In<'s> = Value<'s>;
}
impl sealed::Handle for Value<'_> {
    fn referent(&self) -> Option<LLVMValueRef> {
        Some(self.raw())
    }
}

impl Handle for Block<'_> {
    type In<'s> = Block<'s>;
}
impl sealed::Handle for Block<'_> {
    fn referent(&self) -> Option<LLVMValueRef> {
        Some(self.as_value().raw())
    }
}

impl Handle for Type<'_> {
    type In<'s> = Type<'s>;
}
impl sealed::Handle for Type<'_> {
    fn referent(&self) -> Option<LLVMValueRef> {
        None
    }
}

/// Whether a value may have a handle in the scope.
///
/// # Safety
/// The value must be allocated, and be of the scope's module if it is a constant.
unsafe fn is_within(scope: &impl sealed::Scope, value: LLVMValueRef) -> bool {
    // SAFETY: the caller vouches for the value, and its owner is null or a live function.
    unsafe {
        let owner = ffi::passes_owner(value);
        owner == value
            || match scope.extent() {
                (_, Some(function)) => owner == function,
                (module, None) => !owner.is_null() && LLVMGetGlobalParent(owner) == module,
            }
    }
}

impl<'f> Function<'f> {
    /// A handle of the enclosing [`Module`]'s scope, as one of this scope.
    ///
    /// # Panics
    /// If it is an instruction, a block or an argument of another function.
    pub fn import<H: Handle>(&self, handle: H) -> H::In<'f> {
        // SAFETY: the handle is live, since its scope is still open. The only scopes that are open
        // together with this one are those of its module.
        unsafe {
            if let Some(value) = handle.referent().filter(|&value| !is_within(self, value)) {
                panic!("{} does not belong to {}", Value::new(value), **self.as_global());
            }
            // The two types differ only in their brand.
            ptr::read((&raw const handle).cast())
        }
    }
}

/// A `WeakVH`, and what it was made from.
struct Weak {
    handle: WeakRef,
    value: LLVMValueRef,
    context: llvm_sys::prelude::LLVMContextRef,
}

impl Weak {
    fn new(value: Value<'_>) -> Self {
        let value = value.raw();
        // SAFETY: the value is live. LLVM clears the handle when it frees the value.
        unsafe {
            let context = LLVMGetTypeContext(LLVMTypeOf(value));
            Self { handle: ffi::passes_make_weak(value), value, context }
        }
    }

    fn upgrade(&self, scope: &impl sealed::Scope) -> Option<LLVMValueRef> {
        // SAFETY: the handle is ours, and holds null or an allocated value.
        unsafe {
            let value = ffi::passes_read_weak(self.handle);
            let module = scope.extent().0;
            let is_foreign = || {
                LLVMGetModuleContext(module) != self.context
                    || !LLVMIsAGlobalValue(value).is_null() && LLVMGetGlobalParent(value) != module
            };
            // As for `Function::declare`, a function must not come by a global that it does not use.
            let is_in_reach =
                || scope.extent().1.is_none_or(|it| ffi::passes_is_in_reach(value, it));
            (!value.is_null() && !is_foreign() && is_within(scope, value) && is_in_reach())
                .then_some(value)
        }
    }
}

impl Drop for Weak {
    fn drop(&mut self) {
        // SAFETY: the handle is ours.
        unsafe { ffi::passes_free_weak(self.handle) }
    }
}

impl PartialEq for Weak {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Weak {}

impl Hash for Weak {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

/// A handle to a value that belongs to no scope, for the result of an analysis or for a later
/// scope. [`Value::downgrade`] makes it. Two are equal if they were made from the same address.
#[derive(PartialEq, Eq, Hash)]
pub struct WeakValue(Weak);

/// What [`WeakValue`] is to a value, for a block.
#[derive(PartialEq, Eq, Hash)]
pub struct WeakBlock(Weak);

impl Value<'_> {
    /// A handle that may outlast the scope.
    pub fn downgrade(self) -> WeakValue {
        WeakValue(Weak::new(self))
    }
}

impl Block<'_> {
    /// A handle that may outlast the scope.
    pub fn downgrade(self) -> WeakBlock {
        WeakBlock(Weak::new(self.as_value()))
    }
}

impl WeakValue {
    /// The value, unless it has been erased or lies outside the scope. In a function's scope,
    /// the latter is true of a global or a constant expression that no instruction there uses.
    pub fn upgrade<'s>(&self, scope: &impl Scope<'s>) -> Option<Value<'s>> {
        // SAFETY: it is a live value of that scope.
        self.0.upgrade(scope).map(|value| unsafe { Value::new(value) })
    }
}

impl WeakBlock {
    /// The block, unless it has been erased or lies outside the scope.
    pub fn upgrade<'s>(&self, scope: &impl Scope<'s>) -> Option<Block<'s>> {
        // SAFETY: it is a live block of that scope.
        self.0.upgrade(scope).map(|block| unsafe { Block::new(LLVMValueAsBasicBlock(block)) })
    }
}
