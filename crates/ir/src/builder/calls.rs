//! Calls, of functions and of intrinsics.

use llvm_sys::core::{LLVMGetTailCallKind, LLVMLookupIntrinsicID, LLVMSetTailCallKind};

use super::Builder;
use crate::{Call, FunctionRef, Inst, Signature, Type, Value, ffi};

impl<'f> Builder<'_, 'f> {
    /// A call with the callee's calling convention, and with the bundle that a funclet needs. It has
    /// no attributes of its own.
    ///
    /// # Panics
    /// If the arguments do not fit. In a function with funclets, also in a draft and in a block that
    /// several funclets share.
    pub fn call(&self, callee: FunctionRef<'f>, arguments: &[Value<'f>]) -> Call<'f> {
        let Signature { parameters, is_variadic, .. } = callee.signature();
        let fits = (arguments.len() == parameters.len()
            || is_variadic && arguments.len() > parameters.len())
            && arguments.iter().zip(parameters).all(|(argument, ty)| argument.ty() == ty);
        assert!(fits, "{} cannot take {arguments:?}", **callee);
        arguments.iter().for_each(|argument| argument.assert_operand());
        // SAFETY: the run is still going on, and the builder is in a block of its function.
        let is_placed = callee.is_intrinsic()
            || unsafe { ffi::passes_is_funclet_known(self.run.0, self.raw_for_call()) };
        assert!(is_placed, "the funclet of a call of {} is not known there", **callee);
        let raw: Vec<_> = arguments.iter().map(|argument| argument.raw()).collect();
        // SAFETY: all are live and fit the signature, and the result is null or a call.
        let built = unsafe {
            Inst::maybe(ffi::passes_build_call(
                self.run.0,
                self.raw_for_call(),
                callee.raw(),
                raw.as_ptr(),
                raw.len(),
            ))
        };
        Call(built.unwrap_or_else(|| panic!("{} needs a constant among {arguments:?}", **callee)))
    }

    /// A call of an intrinsic, which is named without the suffix for its types, as in `llvm.fabs`.
    ///
    /// # Panics
    /// If there is no such intrinsic, if it does not have these types, or if an `immarg` is no
    /// constant.
    pub fn call_intrinsic(
        &self,
        name: &str,
        result: Type<'f>,
        arguments: &[Value<'f>],
    ) -> Call<'f> {
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let (id, signature) = (intrinsic_id(name), Signature::new(result, &parameters).raw());
        self.raw_for_call();
        // SAFETY: the module is live, the id is known, and the result is null or a function.
        let callee = unsafe {
            Value::maybe(ffi::passes_declare_intrinsic(self.layout.module(), id, signature))
        };
        let callee = callee.and_then(Value::as_function);
        self.call(
            callee.unwrap_or_else(|| panic!("{name} does not make {result} of {parameters:?}")),
            arguments,
        )
    }

    /// A call of the model's callee with other arguments. It gets the model's `tail`, `musttail` or
    /// `notail` marker, but not its attributes.
    ///
    /// # Panics
    /// Unless the model is a direct `call`.
    pub fn call_like(&self, model: Call<'f>, arguments: &[Value<'f>]) -> Call<'f> {
        let callee = model.callee().filter(|_| !model.is_terminator());
        let call = self.call(
            callee.unwrap_or_else(|| panic!("{} is no plain, direct call", *model)),
            arguments,
        );
        // SAFETY: both are live `call` instructions.
        unsafe { LLVMSetTailCallKind(call.raw(), LLVMGetTailCallKind(model.raw())) };
        call
    }
}

#[track_caller]
pub(super) fn intrinsic_id(name: &str) -> u32 {
    let is_intrinsic = name.starts_with("llvm.") && !name.contains('\0');
    // SAFETY: the text has that length, and begins as LLVM expects.
    let id =
        is_intrinsic.then(|| unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) });
    id.filter(|&id| id != 0).unwrap_or_else(|| panic!("there is no intrinsic {name}"))
}
