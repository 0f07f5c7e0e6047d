//! Lets the loads of a local copy read its original instead, so that the copy goes.
//!
//! This is for a copy that is read at a variable index, and so cannot be cut. One `memcpy` must
//! fill the whole alloca before every load, and nothing between them may change or free the
//! original.

use std::cell::LazyCell;

use smallvec::SmallVec;

use super::transfer::{Side, TransferKind};
use super::uses::{Role, Uses};
use passes_kit::Log;
use passes_kit::analysis::{dead_code, memory};
use passes_kit::ir::MetadataKind;
use passes_kit::ir::{
    Access, Address, Alloca, BlockId, Function, Inst, Kind, Load, Location, MemCopy, Value,
};

/// The budget: how many instructions may lie between the copy and its loads.
const MAX_DISTANCE: usize = 1024;
/// The budget: how many `getelementptr`s may lie between the alloca and a load.
const MAX_STEPS: usize = 8;

struct LocalCopy<'f> {
    alloca: Alloca<'f>,
    size: u64,
    copy: MemCopy<'f>,
    loads: Vec<Load<'f>>,
}

/// Erases each such `memcpy`, which outdates the [`Uses`] of both its ends.
pub fn read_through<'f>(f: &mut Function<'f>, shared: &[Uses<'f>], log: &Log) {
    let mut copies: Vec<_> =
        shared.iter().filter(|uses| !uses.are_outdated()).filter_map(LocalCopy::of).collect();
    {
        let aliases = LazyCell::new(|| f.code.aliases());
        copies.retain(|local| {
            let source = local.copy.source().pointer;
            let query = Location::conservative(local.copy.into(), source, local.size);
            let is_harmless =
                |writer| !local.is_marked_by(writer) && !aliases.may_write(writer, query);
            let loads = local.loads.iter().map(|&load| load.into());
            memory::writers_between(&f.flow, local.copy.into(), loads, MAX_DISTANCE)
                .is_some_and(|writers| writers.into_iter().all(is_harmless))
        });
    }
    copies.retain(|local| {
        log.permit("copies read through", || format!("read the original of {}", *local.alloca))
    });
    for local in &copies {
        local.redirect(f);
    }
}

impl<'f> LocalCopy<'f> {
    fn of(uses: &Uses<'f>) -> Option<Self> {
        let (mut copy, mut accesses) = (None, Vec::new());
        for slice in &uses.slices {
            match (slice.role, slice.role.user().as_access()) {
                (Role::Copy(transfer, Side::Destination), None) if copy.is_none() => {
                    let TransferKind::Bulk(bulk) = transfer.kind else { return None };
                    if transfer.size != uses.size || slice.span.size() != uses.size {
                        return None;
                    }
                    copy = Some(bulk);
                }
                (_, access) => accesses.push(access?),
            }
        }
        if uses.indirect.iter().any(|indirect| !indirect.readers.is_empty())
            || uses.onlooker.is_some()
        {
            return None;
        }
        accesses.extend(uses.indirect.iter().flat_map(|indirect| &indirect.accesses));
        let (alloca, copy) = (uses.alloca, copy?);
        let as_load = |access: Access<'f>| {
            access
                .as_load()
                .filter(|load| load.is_simple() && steps(alloca, load.pointer()).is_some())
        };
        let loads = accesses.into_iter().map(as_load).collect::<Option<_>>()?;
        (copy.source().pointer.ty() == alloca.ty()).then_some(Self {
            alloca,
            size: uses.size,
            copy,
            loads,
        })
    }

    fn is_marked_by(&self, inst: Inst<'f>) -> bool {
        inst.as_marker().is_some_and(|marker| marker.pointer() == self.alloca.into())
    }

    /// A loop that holds the load alone does not write the original. One that holds the copy too is
    /// free of dependences only if the copy says so.
    fn keeps_groups(&self, f: &Function<'f>, load: Load<'f>) -> bool {
        let graph = f.flow.graph();
        let names_groups = |&block: &BlockId| {
            graph.block(block).terminator().has_loop_hint("llvm.loop.parallel_accesses")
        };
        let mut around_copy = f.flow.loops().nest(graph.id(self.copy.block()));
        load.has_same_metadata(self.copy.into(), MetadataKind::AccessGroups)
            || !around_copy.any(|header| graph.predecessors(header).iter().any(names_groups))
    }

    /// The new loads claim no type and no scope, for the original may have others.
    fn redirect(&self, f: &mut Function<'f>) {
        let mut leftovers = Vec::new();
        for &load in &self.loads {
            let (source, steps) =
                (self.copy.source(), steps(self.alloca, load.pointer()).expect("it was found so"));
            let mut pointer = source.pointer;
            for &step in steps.iter().rev() {
                let operands: SmallVec<[_; 4]> =
                    [pointer].into_iter().chain(step.operands().skip(1)).collect();
                pointer = f.code.add_copy(step, &operands, load.into()).into();
            }
            // The load's offset is a multiple of the lesser of its own and the alloca's alignment.
            let align = load.address().align.min(self.alloca.address().align).min(source.align);
            let value = f.code.before(load).load(load.ty(), Address { pointer, align });
            if self.keeps_groups(f, load) {
                f.code.copy_metadata(value, load, MetadataKind::AccessGroups);
            }
            f.code.replace(load, value);
            leftovers.extend(steps.first());
        }
        f.code.erase_described(self.copy);
        dead_code::erase_unused(f, leftovers, |inst| matches!(inst.kind(), Kind::Gep(_)));
    }
}

/// The `getelementptr`s by which a pointer comes from the alloca, last first.
fn steps<'f>(alloca: Alloca<'f>, mut pointer: Value<'f>) -> Option<SmallVec<[Inst<'f>; 2]>> {
    let mut steps = SmallVec::new();
    while pointer != alloca.into() {
        let Kind::Gep(gep) = pointer.kind() else { return None };
        if steps.len() == MAX_STEPS {
            return None;
        }
        steps.push(gep.into());
        pointer = gep.base();
    }
    Some(steps)
}
