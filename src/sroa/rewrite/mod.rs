//! Carries out a plan: makes a slot for each partition, and moves every use to the slots.

mod accesses;
mod copies;
mod slot;

use rustc_hash::FxHashMap;

use super::agenda::Agenda;
use super::obstacle::Obstacle;
use super::partitions::{Local, LocalSpan, Partition, Piece, Plan};
use super::report;
use super::span::Span;
use super::storage::Storage;
use super::uses::{Role, Slice};
use passes_kit::Log;
use passes_kit::ir::{Function, Use, Value};
use slot::Place;
pub use slot::Slot;

/// Splits each local that the plan would change, and returns the slots.
pub fn split<'f>(
    f: &mut Function<'f>,
    plan: &Plan<'f>,
    storage: &[Storage<'f>],
    agenda: &mut Agenda<'f>,
    log: &Log,
) -> Vec<Slot<'f>> {
    let mut decide = |local: &Local<'f>| {
        log.trace(|| report::partitions(plan, storage, local));
        if let Some(obstacle) = stays_whole(plan, storage, local) {
            agenda.hold_for_copies(&local.uses, obstacle, log);
            return false;
        }
        log.permit("allocas split", || format!("split {}", *local.uses.alloca))
    };
    let is_split: Vec<_> = plan.locals.iter().map(&mut decide).collect();
    let split = || plan.locals.iter().enumerate().filter(|&(index, _)| is_split[index]);

    let slots = vec![None; plan.partitions.len()];
    let mut rewriter =
        Rewriter { f, plan, is_split: &is_split, slots, pointers: FxHashMap::default() };
    split().for_each(|(_, local)| rewriter.make_slots(local, storage));
    for (index, local) in split() {
        local.uses.slices.iter().for_each(|&slice| rewriter.slice(index, slice));
    }
    plan.copies.iter().for_each(|copy| rewriter.copy(copy));
    split().for_each(|(_, local)| rewriter.retire(local));
    rewriter.slots.into_iter().flatten().collect()
}

/// Why the local's one slot would be the same memory again, if it would.
fn stays_whole<'f>(
    plan: &Plan<'f>,
    storage: &[Storage<'f>],
    local: &Local<'f>,
) -> Option<Obstacle<'f>> {
    match (&plan.partitions[local.partitions.clone()], &storage[local.partitions.clone()]) {
        ([only], &[Storage::Memory(obstacle)]) if only.padded().size() == local.uses.size => {
            Some(obstacle)
        }
        _ => None,
    }
}

struct Rewriter<'a, 'f> {
    f: &'a mut Function<'f>,
    plan: &'a Plan<'f>,
    is_split: &'a [bool],
    /// By partition. One that is unread, or whose local is not split, has none.
    slots: Vec<Option<Slot<'f>>>,
    /// The new pointer for each old one that is pinned in a partition.
    pointers: FxHashMap<(Value<'f>, usize), Value<'f>>,
}

impl<'f> Rewriter<'_, 'f> {
    fn make_slots(&mut self, local: &Local<'f>, storage: &[Storage<'f>]) {
        self.f
            .remarks
            .applied("Split", report::anchor(&local.uses), || report::split(storage, local));
        for index in local.partitions.clone() {
            self.slots[index] = self.make_slot(local, &self.plan.partitions[index], storage[index]);
        }
    }

    fn make_slot(
        &mut self,
        local: &Local<'f>,
        partition: &Partition,
        storage: Storage<'f>,
    ) -> Option<Slot<'f>> {
        let (code, layout, whole) = (&mut self.f.code, self.f.layout, local.uses.alloca);
        let (ty, span) = match storage {
            Storage::Register(ty) | Storage::Widened(ty) => (ty, partition.span),
            Storage::Memory(_) => {
                let span = partition.padded();
                let declared = span
                    .member_of(whole.allocated_type(), layout)
                    .filter(|&ty| layout.alloc_size(ty) == span.size());
                (declared.unwrap_or_else(|| layout.int_of_size(1).array(span.size())), span)
            }
            Storage::Unread => return None,
        };
        let alloca =
            code.before(whole).alloca(ty, whole.address().align.at(span.start), Some(whole));
        code.name_after(alloca, whole, format_args!(".{}", partition.span.start));
        let padding = partition.span.start - span.start;
        code.describe_part(whole, partition.span.start..partition.span.end, alloca, padding);
        // A register's life ends with its last use.
        let is_memory = matches!(storage, Storage::Memory(_));
        for &marker in local.uses.markers.iter().filter(|marker| is_memory || marker.is_start()) {
            code.before(marker).marker_like(marker, alloca);
        }
        Some(Slot { alloca, storage, padding })
    }

    fn place(&self, piece: Piece) -> Place<'f> {
        self.slots[piece.partition].map_or(Place::Unread, |slot| slot.at(piece.offset))
    }

    fn slice(&mut self, local: usize, Slice { span, role }: Slice<'f>) {
        let bytes = LocalSpan { local, span };
        match role {
            Role::Whole(access) | Role::Integer(access) => self.access(access, bytes),
            Role::Fill(fill) => self.fill(fill, bytes),
            Role::Pinned { at, offset, .. } => self.pin(at, offset, bytes),
            // Both its ends are moved at once.
            Role::Copy(..) => {}
        }
    }

    /// Points a use that stays as it is at the slot.
    fn pin(&mut self, at: Use<'f>, offset: u64, bytes: LocalSpan) {
        let piece = self.plan.locate(bytes, Span::new(offset - bytes.span.start, 1));
        let (old, place) = (at.user.operand(at.operand), self.place(piece));
        let code = &mut self.f.code;
        // Beside the old pointer, the new one is available wherever that was.
        let new = *self.pointers.entry((old, piece.partition)).or_insert_with(|| {
            let b = code.before(old.as_inst().expect("it is computed from an alloca"));
            b.pointer_cast(place.address(&b).pointer, old.ty())
        });
        code.set_operand(at, new);
    }

    /// Erases a local, and all that still refers to it.
    fn retire(&mut self, local: &Local<'f>) {
        let (code, uses) = (&mut self.f.code, &local.uses);
        uses.hints.iter().for_each(|&hint| code.drop_assume_bundle(hint));
        let unused = uses.indirect.iter().filter(|indirect| indirect.is_unused());
        let leftovers = (uses.dead.iter().copied())
            .chain(uses.markers.iter().map(|&marker| marker.into()))
            .chain(unused.flat_map(|indirect| indirect.pointers.iter().copied()))
            .chain(uses.addresses.iter().rev().copied());
        for inst in leftovers {
            if !inst.is_erased() {
                code.erase(inst);
            }
        }
        code.erase_described(uses.alloca);
    }
}
