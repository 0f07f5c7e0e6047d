//! The safe layer over LLVM. Its promise: **a pass cannot reach freed memory or a stale analysis.**
//! It cannot promise valid SSA; the verifier does that.
//!
//! A pass opens an editing scope with [`Subject::edit`] and gets a [`Function`]. Three rules keep
//! the promise, and every `unsafe` block here leans on them:
//!
//! 1. **Handles stay in their scope.** [`Value`], [`Block`], [`Type`] and the rest are pointers
//!    branded with the scope's lifetime `'f`. They cannot leave it, or meet another function's.
//! 2. **Nothing is freed inside a scope.** Erasing only unlinks; closing the scope frees. A handle
//!    gives out its pointer through `raw()` alone, which panics on anything erased.
//! 3. **What an edit would outdate is borrowed.** Use lists borrow [`Code`], and the graph and its
//!    trees borrow [`Flow`], so the compiler rejects the edit while they are held.
//!
//! Distributions build LLVM without assertions, so kinds, types and indices are checked here. A
//! typed view such as [`Load`] exists only for an instruction of that kind.

mod aliases;
mod arithmetic;
mod block;
mod branch;
mod builder;
mod calculator;
mod call;
mod code;
mod debug_info;
mod dominators;
mod drafts;
mod evolution;
mod ffi;
mod flow;
mod folding;
mod graph;
pub mod host;
mod instruction;
mod layout;
mod loop_hints;
mod loops;
mod marshal;
mod memory;
mod operation;
mod outcomes;
mod profile;
mod remarks;
mod scope;
mod setting;
mod target;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod types;
mod value;
pub mod version;

pub use aliases::{Aliases, Extent, Query, Traits, TypeTag};
pub use arithmetic::{BinaryOp, Predicate, Sign};
pub use block::Block;
pub use branch::Branch;
pub use builder::Builder;
pub use calculator::Calculator;
pub use call::{Call, Library, Marker, MemCopy, MemSet};
pub use code::{Code, Use};
pub use dominators::Dominators;
pub use drafts::Copies;
pub use evolution::{Evolution, Expr, Recurrence};
pub use ffi::{Change, CopyBan, Effects, Flags, Intrinsic, Purity, RemarkKind, TreeUpdates};
pub use flow::Flow;
pub use folding::Promise;
pub use graph::{Adjacency, BlockId, Graph};
pub use instruction::{Cast, CastKind, ExtractValue, InsertValue, Inst, Kind, Phi, Select};
pub use layout::Layout;
pub use loop_hints::LoopHint;
pub use loops::Loops;
pub use memory::{Access, Address, Align, Alloca, Gep, Load, Offset, Store};
pub use operation::Operation;
pub use outcomes::Outcomes;
pub use remarks::Remarks;
pub use scope::{Function, Subject};
pub use setting::Setting;
pub use target::Vectors;
pub use types::{Shape, Type};
pub use value::Value;
