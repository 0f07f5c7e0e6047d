//! Register promotion: keeps a field of memory in a register throughout a loop.
//!
//! ```text
//!   loop {                              count = s.count
//!     if full { flush(s) }              loop {
//!     s.count += 1              =>        if full { write back; flush(s); count = s.count }
//!   }                                     count += 1
//!                                       }
//!                                       write back
//! ```
//!
//! A *field* is a [place](crate::places) whose address does not change in the loop, with the loads and
//! stores that name it. Any other instruction that may see or change it is an *observer*. Memory is
//! brought up to date before each observer and at each exit, and is read again after each that writes.
//! That pays where observers are rare, after Lo, Chow, Kennedy, Liu and Tu (1998).
//!
//! Two rules keep it right. A load is added only where its address is known to exist. A store is added
//! only where the program has made one since it last let another thread in; a flag tells that at run
//! time if the control flow does not.
//!
//! 1. `survey` lists the loop's fields, and `observers` tells what each instruction does to one.
//! 2. `flow` solves what is known of the field at each point, and `entry` what is before the loop.
//! 3. `plan` places its loads and write-backs, `profit` weighs them, and `choice` takes the best plans
//!    for which there are registers.
//! 4. `edit` carries them out, and `congruent_phis` merges the new phis with those that hold the same.

mod choice;
mod congruent_phis;
mod edit;
mod entry;
mod flow;
mod observers;
mod plan;
mod profit;
mod survey;

pub use choice::choose;
pub use edit::apply;
pub use observers::MayAlias;
pub use plan::Promotion;
pub use profit::Weighed;
pub use survey::has_candidates;
