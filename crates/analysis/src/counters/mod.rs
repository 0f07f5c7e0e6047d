//! Counters, or induction variables: the values to which each trip of a loop adds the same.
//!
//! ScalarEvolution proves what they are: see [`counter`] and [`Comparison`]. It is costly, and knows
//! only the code as it stands, so there are guesses from the shape of the code as well.

mod header_phi;
mod increment;
mod proved;
mod shapes;

pub use header_phi::HeaderPhi;
pub(crate) use increment::arms_after;
pub use increment::{Increment, comes_after};
pub use proved::{Comparison, counter, counter_and_invariant, is_cheap_to_expand, never_wraps};
pub use shapes::{follows_a_counter, is_linear, may_be_counter, steps_from};
