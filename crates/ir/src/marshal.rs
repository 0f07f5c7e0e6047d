//! Moves text and lists across the bridge.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::slice;

use llvm_sys::core::LLVMDisposeMessage;
use smallvec::{Array, SmallVec};

use super::ffi::Text;

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { data: text.as_ptr().cast(), length: text.len() }
    }
}

impl Text {
    /// # Safety
    /// The bytes must stay as they are for `'a`.
    pub(super) unsafe fn to_str<'a>(self) -> Cow<'a, str> {
        if self.length == 0 {
            return Cow::Borrowed("");
        }
        // SAFETY: the caller vouches for the bytes.
        String::from_utf8_lossy(unsafe { slice::from_raw_parts(self.data.cast(), self.length) })
    }
}

/// Copies and frees a message.
///
/// # Safety
/// `message` must come from `LLVMCreateMessage` or its like, and belong to the caller.
pub(super) unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: such a message is a C string, and this is its only owner.
    unsafe {
        let copy = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        copy
    }
}

/// Reads a whole list in one call, or in two if it is longer than `A`.
///
/// # Safety
/// `fill(buffer, capacity)` must return the list's length, and write that many items if they fit.
#[inline(always)]
pub(super) unsafe fn read_list<A: Array>(
    fill: impl Fn(*mut A::Item, usize) -> usize,
) -> SmallVec<A> {
    let mut list = SmallVec::<A>::new();
    loop {
        let length = fill(list.as_mut_ptr(), list.capacity());
        if length <= list.capacity() {
            // SAFETY: they fitted, so `fill` has written them.
            unsafe { list.set_len(length) };
            return list;
        }
        list.reserve_exact(length);
    }
}

/// # Safety
/// `state` must be a boxed `T` that nothing uses any more.
pub(super) unsafe extern "C" fn release<T>(state: *mut std::ffi::c_void) {
    // SAFETY: the caller hands the box over.
    let state = unsafe { Box::from_raw(state.cast::<T>()) };
    if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(state))).is_err() {
        super::host::fatal_error(&format!("dropping {} panicked", std::any::type_name::<T>()));
    }
}
