//! What the target's machine and its libraries offer.

use std::marker::PhantomData;

use super::scope::{Brand, Run};
use super::{Address, Call, Sign, Type, Value, ffi};

/// The machine that the code is for, with its C and C++ libraries. No edit outdates it.
// It may outlast a `Reading`, so it must use no analysis that its run has cached.
#[derive(Clone, Copy)]
pub struct Target<'f>(Run, Brand<'f>);

impl<'f> Target<'f> {
    pub(super) fn new(run: Run) -> Self {
        Self(run, PhantomData)
    }

    pub(super) fn run(self) -> Run {
        self.0
    }

    /// Whether the call allocates, and may be left out if its result is unused.
    pub fn is_removable_allocation(self, call: Call<'f>) -> bool {
        // SAFETY: the run is still going on, and it is a live call.
        unsafe { ffi::passes_is_removable_allocation(self.0.0, call.raw()) }
    }

    /// The argument that the call frees, as `free` and `operator delete` do. `None` if it is not
    /// known to free one.
    pub fn freed_pointer(self, call: Call<'f>) -> Option<Value<'f>> {
        // SAFETY: the run is still going on; the result is null or an operand of the live call.
        unsafe { Value::maybe(ffi::passes_freed_pointer(self.0.0, call.raw())) }
    }

    /// Whether it calls a maths function on constants for which that sets no `errno`.
    pub fn is_silent_math(self, call: Call<'f>) -> bool {
        // SAFETY: the run is still going on, and it is a live call.
        unsafe { ffi::passes_is_silent_math(self.0.0, call.raw()) }
    }

    /// Whether loading an integer of so many bytes from this address is fast: it is no wider than a
    /// native integer, and is either aligned to its size or one that the target loads quickly all
    /// the same.
    pub fn has_fast_load(self, bytes: u8, from: Address<'f>) -> bool {
        // SAFETY: the run is still going on, and the address is a live pointer.
        unsafe { ffi::passes_has_fast_load(self.run().0, 8 * u32::from(bytes), from.raw()) }
    }

    /// Whether it takes no instruction to truncate an integer that has just been computed, or to extend
    /// it with a sign.
    ///
    /// # Panics
    /// Unless the types are integers of different widths.
    pub fn is_free_resize(self, from: Type<'f>, to: Type<'f>, sign: Sign) -> bool {
        assert!(from.is_int() && to.is_int() && from != to, "a {from} cannot be resized to {to}");
        // SAFETY: the run is still going on, and the types are as just checked.
        unsafe {
            ffi::passes_is_free_resize(self.run().0, from.raw(), to.raw(), sign == Sign::Signed)
        }
    }

    /// The width of the vector registers in bits, or the least width if they are scalable. It is
    /// zero if there are none.
    pub fn vector_bits(self) -> u64 {
        // SAFETY: the run is still going on.
        unsafe { ffi::passes_vector_bits(self.run().0) }
    }

    /// How many registers there are of the class that holds such values.
    pub fn register_count(self, ty: Type<'f>) -> u32 {
        assert!(ty.is_sized(), "no register holds a {ty}");
        // SAFETY: the run is still going on, and the type has a class.
        unsafe { ffi::passes_register_count(self.run().0, ty.raw()) }
    }
}
