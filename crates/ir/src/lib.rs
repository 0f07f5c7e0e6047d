//! LLVM's IR and analyses behind safe handles, for passes of the new pass manager. Plugins get this
//! crate as `passes_kit::ir`.
//!
//! Its guarantee: **a pass cannot reach freed memory or a stale analysis.** A misuse is a panic that
//! names it. It does not guarantee valid IR; the verifier checks that.
//!
//! A function pass opens an editing scope with [`Subject::edit`] and gets a [`Function`]. A module
//! pass is given a [`Module`], and opens functions with [`Module::edit`]. Four rules keep the
//! guarantee, and every `unsafe` block here leans on them:
//!
//! 1. **Handles stay in their scope.** [`Value`], [`Block`], [`Type`] and the rest are pointers
//!    branded with the scope's lifetime `'f`. They cannot leave it, or meet another scope's, but by
//!    [`Function::import`] and [`WeakValue`], which check.
//! 2. **Nothing is freed inside a scope.** Erasing only unlinks; closing the scope frees. Each use
//!    of a handle first checks that it is not erased.
//! 3. **What an edit would outdate is borrowed.** Use lists borrow [`Code`], and the graph and its
//!    trees borrow [`Flow`], so the compiler rejects the edit while they are held.
//! 4. **No edit leaves a structure half built.** Each block has a terminator, and each phi an entry
//!    for every edge, which is poison until it is set. That definitions dominate their uses is
//!    checked before an analysis that relies on it.
//!
//! Distributions build LLVM without assertions, so kinds, types and indices are checked here. A
//! typed view such as [`Load`] exists only for an instruction of that kind.

mod aliases;
mod analysis;
mod arithmetic;
mod attributes;
mod block;
mod boundaries;
mod branch;
mod builder;
mod call;
mod code;
mod debug_info;
mod dominators;
mod drafts;
mod duplication;
mod edges;
mod evolution;
mod ffi;
mod flow;
mod folding;
mod global;
mod graph;
mod handle;
#[doc(hidden)]
pub mod host;
mod instruction;
mod journal;
mod layout;
mod loop_hints;
mod loops;
mod marshal;
mod memory;
mod memory_model;
mod module;
mod operation;
mod phi;
mod profile;
mod reading;
mod remarks;
mod scope;
mod setting;
mod source;
mod target;
#[doc(hidden)]
pub mod testing;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod version;

/// Dense tables over ids such as [`BlockId`], in the version that this crate uses.
pub use cranelift_entity as entity;
/// The short lists that some methods return.
pub use smallvec::SmallVec;

pub use aliases::{AccessInfo, Aliases, Extent, Location, TypeTag};
pub use analysis::{FunctionAnalysis, ModuleAnalysis};
pub use arithmetic::{BinaryOp, FloatOp, FloatPredicate, Predicate, Sign};
pub use attributes::AttributeSite;
pub use block::Block;
pub use branch::Branch;
pub use builder::Builder;
pub use call::{Call, LifetimeMarker, MemCopy, MemSet};
pub use code::{Code, Use};
pub use dominators::{Dominators, PostDominators};
pub use drafts::Copies;
pub use duplication::CloneBlocker;
pub use evolution::{Expr, Recurrence, ScalarEvolution};
pub use ffi::{Aliasing, Effects, Intrinsic, MetadataKind, PoisonFlags, Purity, TreeUpdates};
use ffi::{Change, RemarkKind};
pub use flow::Flow;
pub use folding::ValueAttributes;
pub use global::{FunctionRef, Global, GlobalVariable, Linkage, Signature};
pub use graph::{Adjacency, BlockId, Graph};
pub use handle::{Handle, Scope, WeakBlock, WeakValue};
pub use instruction::{Cast, CastKind, ExtractValue, InsertValue, Inst, Kind, Select};
pub use layout::Layout;
pub use loop_hints::LoopHint;
pub use loops::Loops;
pub use memory::{Access, Address, Align, Alloca, Gep, Load, Offset, Store};
pub use module::Module;
pub use operation::Operation;
pub use phi::Phi;
pub use reading::Reading;
pub use remarks::Remarks;
pub use scope::{Function, Subject};
pub use setting::Setting;
pub use source::SourceLocation;
pub use target::Target;
pub use types::{Shape, Type};
pub use value::Value;
pub use version::LLVM_MAJOR;
