//! What a part of a loop may take for granted.

use passes_kit::analysis::counters::{Comparison, counter_and_invariant};
use passes_kit::ir::{Block, Expr, Recurrence, ScalarEvolution, Sign, Value};

#[derive(Clone, Copy)]
pub enum Claim<'e> {
    Holds(Comparison<'e>),
    /// The remainder does not wrap around: it is the counter less a fixed multiple of the modulus.
    OneLap(Remainder<'e>),
}

/// `counter % modulus`, where the modulus is the same in every trip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Remainder<'e> {
    pub counter: Recurrence<'e>,
    pub modulus: Expr<'e>,
    pub sign: Sign,
    /// Whether it is written as a mask, and so is a remainder only if the modulus is a power of
    /// two.
    pub is_mask: bool,
}

impl<'e> Claim<'e> {
    pub fn counter(self) -> Recurrence<'e> {
        match self {
            Self::Holds(Comparison { counter, .. }) | Self::OneLap(Remainder { counter, .. }) => {
                counter
            }
        }
    }
}

impl<'e> Remainder<'e> {
    pub fn read<'f>(
        evolution: &ScalarEvolution<'e, 'f>,
        header: Block<'f>,
        sign: Sign,
        operands: [Value<'f>; 2],
    ) -> Option<Self> {
        let (counter, modulus) = counter_and_invariant(evolution, header, operands)?;
        Some(Self { counter, modulus, sign, is_mask: false })
    }

    pub fn read_mask<'f>(
        evolution: &ScalarEvolution<'e, 'f>,
        header: Block<'f>,
        operands: [Value<'f>; 2],
    ) -> Option<Self> {
        let (counter, mask) = counter_and_invariant(evolution, header, operands)?;
        Some(Self {
            counter,
            modulus: evolution.offset(mask, 1),
            sign: Sign::Unsigned,
            is_mask: true,
        })
    }
}
