//! What is fast on the target.

use super::{Address, Inst, Library, Type, ffi};

/// Whether the target has vector registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vectors {
    Absent,
    /// They are narrow, or the IR names no target.
    Doubtful,
    Present,
}

impl Inst<'_> {
    /// Whether it takes as long as several plain instructions: a division, a root or a real call.
    pub fn is_slow(self) -> bool {
        // SAFETY: it is a live instruction.
        unsafe { ffi::passes_is_slow(self.raw()) }
    }
}

impl<'f> Library<'f> {
    /// Whether one quick instruction loads an integer of so many bytes from an address so aligned.
    pub fn has_fast_load(self, bytes: u8, from: Address<'f>) -> bool {
        // SAFETY: the run is still going on, and the address is a live pointer.
        unsafe { ffi::passes_has_fast_load(self.run().0, 8 * u32::from(bytes), from.raw()) }
    }

    pub fn vectors(self) -> Vectors {
        // SAFETY: the run is still going on.
        match unsafe { ffi::passes_vector_bits(self.run().0) } {
            0 => Vectors::Absent,
            1..64 => Vectors::Doubtful,
            _ => Vectors::Present,
        }
    }

    /// How many registers there are of the class that holds such values.
    pub fn register_count(self, ty: Type<'f>) -> u32 {
        // SAFETY: the run is still going on, and any type has a class.
        unsafe { ffi::passes_register_count(self.run().0, ty.raw()) }
    }
}
