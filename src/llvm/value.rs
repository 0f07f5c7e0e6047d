//! Values: instructions, arguments and constants.

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;

use llvm_sys::LLVMValue;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::ffi::{self, Text};
use super::marshal::take_message;
use super::scope::Brand;
use super::{Layout, Type};

/// Anything that can be an operand. Comparing and hashing go by identity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
        // SAFETY: the caller's promise is the same.
        unsafe { Self::maybe(raw) }.expect("LLVM gave no value")
    }

    /// The pointer of a live value.
    #[track_caller]
    pub(super) fn raw(self) -> LLVMValueRef {
        assert!(!self.is_erased(), "an erased instruction was used");
        self.0.as_ptr()
    }

    /// The one question that an erased instruction still answers.
    pub fn is_erased(self) -> bool {
        // SAFETY: erased or not, it is allocated until the scope closes.
        unsafe { ffi::passes_is_erased(self.0.as_ptr()) }
    }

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

    pub fn is_constant(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsConstant(self.raw()) != 0 }
    }

    /// The value of an integer constant, read as signed, if it fits.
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

    pub fn is_undef_or_poison(self) -> bool {
        // SAFETY: the value is live.
        unsafe { LLVMIsUndef(self.raw()) != 0 }
    }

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

    /// Whether it points into a constant global.
    pub fn points_to_constant(self) -> bool {
        // SAFETY: it is a live pointer.
        self.ty().is_pointer() && unsafe { ffi::passes_points_to_constant(self.raw()) }
    }
}

/// Prints it as an operand. LLVM numbers the whole function to print an unnamed value.
impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the value is live, and the message is ours.
        out.write_str(&unsafe { take_message(ffi::passes_print_operand(self.raw())) })
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_erased() { out.write_str("<erased>") } else { write!(out, "{self}") }
    }
}

/// Declares a typed view: a handle that is known to be a certain kind of its parent handle. It has
/// its parent's methods, and converts into each ancestor listed.
macro_rules! view {
    ($(#[$doc:meta])* $view:ident: $parent:ident $(, $ancestor:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $view<'f>(pub(super) $parent<'f>);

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
