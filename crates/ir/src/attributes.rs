//! The attributes of functions and calls, by their spelling in the IR.

use llvm_sys::core::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};

use super::ffi::{self, RawAttribute};
use super::{Call, Change, Code, FunctionRef, LLVM_MAJOR, Module, Value};

/// What an attribute is attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeSite {
    /// The function or the call as a whole.
    Function,
    /// What it returns.
    Result,
    /// One of its parameters, counted from zero.
    Parameter(u32),
}

impl AttributeSite {
    pub(super) fn index(self) -> u32 {
        match self {
            Self::Function => LLVMAttributeFunctionIndex,
            Self::Result => LLVMAttributeReturnIndex,
            Self::Parameter(number) => number.min(u32::MAX - 2) + 1,
        }
    }
}

/// `nounwind`, `"key"` or `"key"="value"`.
enum Spelling<'s> {
    Known(u32),
    Text { key: &'s str, value: &'s str },
}

impl<'s> Spelling<'s> {
    #[track_caller]
    fn parse(text: &'s str) -> Self {
        if let Some(quoted) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            let (key, value) = quoted.split_once("\"=\"").unwrap_or((quoted, ""));
            return Self::Text { key, value };
        }
        // SAFETY: the text has that length.
        match unsafe { LLVMGetEnumAttributeKindForName(text.as_ptr().cast(), text.len()) } {
            0 => panic!("LLVM has no attribute {text}; a string attribute is written in quotes"),
            kind => Self::Known(kind),
        }
    }

    fn is_on(&self, function_or_call: Value<'_>, site: AttributeSite) -> bool {
        let wanted = match *self {
            Self::Known(kind) => RawAttribute { kind, key: "".into() },
            Self::Text { key, .. } => RawAttribute { kind: 0, key: key.into() },
        };
        // SAFETY: both callers give a live function or call, and LLVM checks the index.
        unsafe { ffi::passes_has_attribute(function_or_call.raw(), site.index(), wanted) }
    }
}

impl FunctionRef<'_> {
    /// Whether it has an attribute, with whatever value. The name is spelled as in the IR: `noinline`,
    /// or with its quotes `"target-cpu"`.
    ///
    /// # Panics
    /// If this version of LLVM knows no such name.
    pub fn has_attribute(self, site: AttributeSite, name: &str) -> bool {
        Spelling::parse(name).is_on(self.into(), site)
    }
}

impl Call<'_> {
    /// As [`FunctionRef::has_attribute`], for the call or its callee.
    pub fn has_attribute(self, site: AttributeSite, name: &str) -> bool {
        let wanted = Spelling::parse(name);
        wanted.is_on(self.into(), site)
            || self.callee().is_some_and(|it| wanted.is_on(it.into(), site))
    }
}

impl<'f> Code<'f> {
    /// Removes an attribute from a call, whatever its value. The callee keeps its own.
    ///
    /// # Panics
    /// If LLVM knows no such name.
    pub fn remove_call_attribute(&mut self, call: Call<'f>, site: AttributeSite, name: &str) {
        let unwanted = Spelling::parse(name);
        if !unwanted.is_on(call.into(), site) {
            return;
        }
        self.record(Change::Instructions);
        let (call, index) = (call.raw(), site.index());
        // SAFETY: the call is live and has that site, and the text has that length.
        unsafe {
            match unwanted {
                Spelling::Known(kind) => LLVMRemoveCallSiteEnumAttribute(call, index, kind),
                Spelling::Text { key, .. } => LLVMRemoveCallSiteStringAttribute(
                    call,
                    index,
                    key.as_ptr().cast(),
                    key.len() as u32,
                ),
            }
        }
    }
}

impl<'m> Module<'m> {
    /// Adds an attribute that takes no value, such as `nounwind`, a string attribute such as
    /// `"key"="value"`, or on any version of LLVM `captures(none)`.
    /// The verifier checks that it suits its site.
    ///
    /// # Panics
    /// If LLVM knows no such attribute or it needs another value, if the function is an intrinsic, or if
    /// it has no such parameter.
    pub fn add_attribute(
        &mut self,
        function: FunctionRef<'m>,
        site: AttributeSite,
        attribute: &str,
    ) {
        let context = self.layout.context();
        let (name, is_zero) = match attribute {
            "captures(none)" => (if LLVM_MAJOR >= 21 { "captures" } else { "nocapture" }, true),
            _ => (attribute, false),
        };
        // SAFETY: the context is live, the texts have those lengths, and the kind takes no value or zero.
        let made = unsafe {
            match Spelling::parse(name) {
                Spelling::Known(kind) => {
                    assert!(
                        is_zero || ffi::passes_is_plain_attribute(kind),
                        "{attribute} needs a value"
                    );
                    LLVMCreateEnumAttribute(context, kind, 0)
                }
                Spelling::Text { key, value } => {
                    let (key_size, value_size) = (key.len() as u32, value.len() as u32);
                    LLVMCreateStringAttribute(
                        context,
                        key.as_ptr().cast(),
                        key_size,
                        value.as_ptr().cast(),
                        value_size,
                    )
                }
            }
        };
        self.begin_attribute_edit(function, site);
        // SAFETY: the function is live and has that site.
        unsafe { LLVMAddAttributeAtIndex(function.raw(), site.index(), made) }
    }

    /// Removes an attribute, whatever its value, if the function has it. Calls of the function keep
    /// their own attributes.
    ///
    /// # Panics
    /// If LLVM knows no such name, or the attribute is an intrinsic's.
    pub fn remove_attribute(&mut self, function: FunctionRef<'m>, site: AttributeSite, name: &str) {
        let unwanted = Spelling::parse(name);
        if !unwanted.is_on(function.into(), site) {
            return;
        }
        self.begin_attribute_edit(function, site);
        let (function, index) = (function.raw(), site.index());
        // SAFETY: the function is live and has that site, and the text has that length.
        unsafe {
            match unwanted {
                Spelling::Known(kind) => LLVMRemoveEnumAttributeAtIndex(function, index, kind),
                Spelling::Text { key, .. } => LLVMRemoveStringAttributeAtIndex(
                    function,
                    index,
                    key.as_ptr().cast(),
                    key.len() as u32,
                ),
            }
        }
    }

    fn begin_attribute_edit(&mut self, function: FunctionRef<'m>, site: AttributeSite) {
        assert!(!function.is_intrinsic(), "the attributes of {} are LLVM's", **function);
        if let AttributeSite::Parameter(number) = site {
            let count = function.signature().parameters.len();
            assert!((number as usize) < count, "{} has no parameter {number}", **function);
        }
        self.begin_edit_of(function.into());
    }
}
