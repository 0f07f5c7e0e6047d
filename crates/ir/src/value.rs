//! Values: instructions, arguments and constants.

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;

use llvm_sys::LLVMValue;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::ffi::{self, Text};
use super::journal::may_have_erased;
use super::marshal::take_message;
use super::scope::Brand;
use super::{GlobalVariable, Layout, Type};

/// Anything that can be an operand. Comparing and hashing go by identity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'f>(NonNull<LLVMValue>, Brand<'f>);

impl<'f> Value<'f> {
    /// # Safety
    /// `raw` must be null, or a value of scope `'f`'s function or module.
    pub(super) unsafe fn maybe(raw: LLVMValueRef) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self(raw, PhantomData))
    }

    /// # Safety
    /// As for [`Self::maybe`].
    pub(super) unsafe fn new(raw: LLVMValueRef) -> Self {
        // SAFETY: the caller vouches for the same.
        unsafe { Self::maybe(raw) }.expect("LLVM gave no value")
    }

    /// The pointer of a live value.
    #[track_caller]
    pub(super) fn raw(self) -> LLVMValueRef {
        assert!(!(may_have_erased() && self.is_erased()), "an erased instruction was used");
        self.0.as_ptr()
    }

    /// Whether it is an instruction that has been erased. Besides this, such a one can only be
    /// printed.
    pub fn is_erased(self) -> bool {
        // SAFETY: erased or not, it is allocated until the scope closes.
        unsafe { ffi::passes_is_erased(self.0.as_ptr()) }
    }

    /// Its type, which is `void` for an instruction without a result.
    pub fn ty(self) -> Type<'f> {
        // SAFETY: the value is live, and its type belongs to the same context.
        unsafe { Type::new(LLVMTypeOf(self.raw())) }
    }

    /// The name in the IR, without `%`. Most front ends leave it empty.
    pub fn name(self) -> String {
        let mut length = 0;
        // SAFETY: the value is live, and its name is copied at once.
        unsafe {
            let data = LLVMGetValueName2(self.raw(), &mut length);
            Text { data, length }.to_str().into_owned()
        }
    }

    /// Whether it is an instruction or an argument.
    pub(super) fn is_local(self) -> bool {
        let raw = self.raw();
        // SAFETY: the value is live.
        unsafe { ffi::passes_owner(raw) != raw }
    }

    /// Whether it is a constant in LLVM's sense, which includes `undef`, poison, constant
    /// expressions and the addresses of globals.
    pub fn is_constant(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsConstant(self.raw()) != 0 }
    }

    /// The value of a scalar integer constant, read as signed, if it fits. So `i1 true` gives -1.
    pub fn as_int(self) -> Option<i64> {
        let mut int = 0;
        // SAFETY: the value is live.
        unsafe { ffi::passes_constant_int(self.raw(), &mut int) }.then_some(int)
    }

    /// One member of a constant struct, array or vector.
    pub fn constant_member(self, index: u32) -> Option<Self> {
        if !self.is_constant() || !(self.ty().is_aggregate() || self.ty().is_vector()) {
            return None;
        }
        // SAFETY: it is a live constant aggregate; LLVM gives null for a member that it lacks.
        unsafe { Self::maybe(LLVMGetAggregateElement(self.raw(), index)) }
    }

    /// Whether it is the constant whose bits are all zero.
    pub fn is_zero(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsNull(self.raw()) != 0 }
    }

    /// Whether it is the constant `undef` or `poison` as a whole. A vector with just some such
    /// lanes is not.
    pub fn is_undef_or_poison(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsUndef(self.raw()) != 0 }
    }

    /// Whether it is the constant `poison` as a whole. To show that a value cannot be poison, use
    /// [`Self::is_never_poison`].
    pub fn is_poison(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsPoison(self.raw()) != 0 }
    }

    /// Whether LLVM can show that no part of it is poison. It may still be undef.
    pub fn is_never_poison(self) -> bool {
        // SAFETY: the value is live, and so are the operands that LLVM looks through.
        unsafe { ffi::passes_is_never_poison(self.raw()) }
    }

    /// Whether LLVM can show that no part of it is poison or undef.
    pub fn is_well_defined(self) -> bool {
        // SAFETY: the value is live, and so are the operands that LLVM looks through.
        unsafe { ffi::passes_is_well_defined(self.raw()) }
    }

    /// Whether it is a pointer that LLVM can show to be other than null.
    pub fn is_never_null(self, layout: Layout<'f>) -> bool {
        // SAFETY: it is a live pointer, and the layout is its module's.
        self.ty().is_pointer() && unsafe { ffi::passes_is_never_null(self.raw(), layout.raw()) }
    }

    /// What a pointer is based on, as far as a few offsets and casts tell: an alloca, a global, an
    /// argument, or an instruction that hides its origin. Any other value, as it is.
    pub fn underlying_object(self) -> Self {
        // SAFETY: the value is live, and so are the operands that LLVM looks through.
        unsafe { Self::new(ffi::passes_underlying_object(self.raw())) }
    }

    /// Whether it points into a constant global.
    pub fn points_to_constant(self) -> bool {
        self.underlying_object().as_variable().is_some_and(GlobalVariable::is_read_only)
    }

    /// Whether it is a `swifterror` argument or alloca, which may only be loaded from, stored to and
    /// passed on.
    pub fn is_swift_error(self) -> bool {
        // SAFETY: the value is live.
        unsafe { ffi::passes_is_swift_error(self.raw()) }
    }

    /// Labels, metadata, tokens, intrinsics and inline assembly can stand only in certain places.
    #[track_caller]
    pub(super) fn assert_operand(self) {
        // SAFETY: the value is live.
        let is_ordinary = unsafe { ffi::passes_can_be_operand(self.raw()) };
        assert!(
            is_ordinary && self.ty().is_sized(),
            "{} {self} cannot be an operand here",
            self.ty()
        );
    }
}

/// Prints it as an operand. LLVM numbers the whole function to print an unnamed value.
impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The message of a panic may name it, and must not panic itself.
        if self.is_erased() {
            return out.write_str("<erased>");
        }
        // SAFETY: the value is live, and the message is ours.
        out.write_str(&unsafe { take_message(ffi::passes_print_operand(self.raw())) })
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self}")
    }
}

/// Declares a typed view: a handle that is known to be a certain kind of its parent handle. It has
/// its parent's methods, and converts into each ancestor listed.
macro_rules! view {
    ($(#[$doc:meta])* $view:ident: $parent:ident $(, $ancestor:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $view<'f>(pub(crate) $parent<'f>);

        impl crate::Handle for $view<'_> {
            type In<'s> = $view<'s>;
        }

        impl crate::handle::sealed::Handle for $view<'_> {
            fn referent(&self) -> Option<llvm_sys::prelude::LLVMValueRef> {
                Some(self.raw())
            }
        }

        impl<'f> std::ops::Deref for $view<'f> {
            type Target = $parent<'f>;
            fn deref(&self) -> &$parent<'f> {
                &self.0
            }
        }

        impl<'f> From<$view<'f>> for $parent<'f> {
            fn from(view: $view<'f>) -> Self {
                view.0
            }
        }

        $(impl<'f> From<$view<'f>> for $ancestor<'f> {
            fn from(view: $view<'f>) -> Self {
                view.0.into()
            }
        })*
    };
}
pub(super) use view;
