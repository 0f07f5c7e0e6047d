//! The wording of remarks and of the trace.

use std::fmt::Write;

use super::obstacle::Obstacle;
use super::partitions::{Local, Plan};
use super::storage::Storage;
use super::uses::{Role, Uses};
use passes_kit::ir::{Alloca, Function, Inst};

/// What a user would call the alloca.
pub fn name(alloca: Alloca<'_>) -> String {
    let name = alloca.source_name().unwrap_or_else(|| alloca.name());
    if !name.is_empty() {
        return format!("'{name}'");
    }
    // A named struct prints with its whole definition.
    let ty = alloca.allocated_type().to_string();
    format!("a local {}", ty.split_once(" = ").map_or(&ty[..], |(name, _)| name))
}

/// An instruction with a source line for a remark on the alloca, which has none itself.
pub fn anchor<'f>(uses: &Uses<'f>) -> Inst<'f> {
    uses.slices.first().map_or(uses.alloca.into(), |slice| slice.role.user())
}

pub fn split(storage: &[Storage<'_>], local: &Local<'_>) -> String {
    let own = &storage[local.partitions.clone()];
    let count =
        |wanted: fn(Storage<'_>) -> bool| own.iter().filter(|&&storage| wanted(storage)).count();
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
pub fn partitions(plan: &Plan<'_>, storage: &[Storage<'_>], local: &Local<'_>) -> String {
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
    for index in local.partitions.clone() {
        _ = writeln!(text, "  partition {}: {}", plan.partitions[index].span, storage[index]);
    }
    text
}
