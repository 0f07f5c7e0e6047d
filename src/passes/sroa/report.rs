//! The wording of remarks and of the trace.

use std::fmt::{self, Write};

use super::partitions::{Local, Plan};
use super::slices::{Obstacle, Reason, Role, Slices};
use super::storage::Storage;
use crate::llvm::{Alloca, Function, Inst};

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Budget => "its address passes through too many selects and phis",
            Self::Choice => "it is reached through a choice of pointers that cannot be unfolded",
            Self::CopiedOnly => "it is only copied, and fits no register",
            Self::Escapes => "its address escapes",
            Self::Readers => "its address goes to something that reads or compares it",
            Self::Size => "it, or an access to it, has no usable size",
            Self::Types => "its accesses have no type in common",
            Self::VariableIndex => "it is written at a variable offset",
            Self::Volatile => "it has a volatile access",
        })
    }
}

impl fmt::Display for Storage<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(ty) => write!(out, "{ty}"),
            Self::Widened(ty) => write!(out, "{ty}, widened"),
            Self::Memory(obstacle) => write!(out, "memory, as {}", obstacle.reason),
            Self::Unread => out.write_str("never read"),
        }
    }
}

/// What a user would call the alloca.
pub fn name(alloca: Alloca<'_>) -> String {
    let name = alloca.source_name().unwrap_or_else(|| alloca.name());
    if name.is_empty() {
        format!("a local {}", alloca.allocated_type())
    } else {
        format!("'{name}'")
    }
}

/// An instruction with a source line for a remark on the alloca, which has none itself.
pub fn anchor<'f>(uses: &Slices<'f>) -> Inst<'f> {
    uses.slices.first().map_or(uses.alloca.into(), |slice| slice.role.user())
}

pub fn split(plan: &Plan<'_>, local: &Local<'_>) -> String {
    let partitions = &plan.partitions[local.partitions.clone()];
    let count = |wanted: fn(Storage<'_>) -> bool| {
        partitions.iter().filter(|partition| wanted(partition.storage)).count()
    };
    let registers = count(|storage| matches!(storage, Storage::Register(_) | Storage::Widened(_)));
    let memory = count(|storage| matches!(storage, Storage::Memory(_)));
    format!("split {}: {registers} in registers, {memory} in memory", name(local.uses.alloca))
}

pub fn kept<'f>(f: &Function<'f>, alloca: Alloca<'f>, obstacle: Obstacle<'f>) {
    f.remarks.missed("NotPromoted", obstacle.at, || {
        format!("{} stays in memory: {}", name(alloca), obstacle.reason)
    });
}

/// A local's slices with their users, and its partitions.
pub fn partitions(plan: &Plan<'_>, local: &Local<'_>) -> String {
    let mut text = format!("slices of {}\n", *local.uses.alloca);
    let mut slices = local.uses.slices.clone();
    slices.sort_by_key(|slice| slice.span);
    for slice in slices {
        let kind = match slice.role {
            Role::Whole(_) => "whole",
            Role::Pinned { .. } => "pinned",
            Role::Integer(_) | Role::Fill(_) | Role::Copy(..) => "splittable",
        };
        _ = writeln!(text, "  slice {} {kind}: {}", slice.span, slice.role.user());
    }
    for partition in &plan.partitions[local.partitions.clone()] {
        _ = writeln!(text, "  partition {}: {}", partition.span, partition.storage);
    }
    text
}
