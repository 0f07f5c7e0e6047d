//! The result of the numbering.

use super::facts::Facts;
use super::memory::Memory;
use super::values::Values;

/// What is known of a function. The later phases add forms and stand-ins to it, and change no number
/// of the function's own nodes.
pub struct Known<'a, 'f> {
    pub values: Values<'a, 'f>,
    pub facts: Facts<'a>,
    pub memory: Memory<'a, 'f>,
}
