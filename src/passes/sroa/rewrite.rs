//! Carries out a plan: makes a slot for each partition, and moves every use to the slots.

use rustc_hash::FxHashMap;

use super::agenda::Agenda;
use super::partitions::{Copy, End, Local, Partition, Piece, Plan};
use super::report;
use super::slices::{Role, Slice};
use super::slot::{Origin, Place, Slot, finish_write};
use super::span::Span;
use super::storage::{Storage, type_at};
use super::transfer::{Means, Side};
use crate::llvm::{Access, Function, Kind, MemSet, Use, Value};
use crate::support::bytes::{self, is_coercible};
use crate::support::{Log, ssa};

/// Splits each local that the plan would change, and returns the slots.
pub fn split<'f>(
    f: &mut Function<'f>,
    plan: Plan<'f>,
    agenda: &mut Agenda<'f>,
    log: &Log<'_>,
) -> Vec<Slot<'f>> {
    let mut is_split = Vec::new();
    for local in &plan.locals {
        let alloca = local.uses.alloca;
        log.trace(|| report::partitions(&plan, local));
        is_split.push(match plan.partitions[local.partitions.clone()] {
            [Partition { span, padding, storage: Storage::Memory(obstacle) }]
                if span.size() + padding == local.uses.size =>
            {
                agenda.hold_for_copies(&local.uses, obstacle, log);
                false
            }
            _ => log.permit("allocas split", || format!("split {}", *alloca)),
        });
    }

    let mut rewriter = Rewriter {
        f,
        plan: &plan,
        is_split,
        slots: vec![None; plan.partitions.len()],
        pointers: FxHashMap::default(),
    };
    let split: Vec<_> = (0..plan.locals.len()).filter(|&local| rewriter.is_split[local]).collect();
    split.iter().for_each(|&local| rewriter.make_slots(&plan.locals[local]));
    for &local in &split {
        plan.locals[local].uses.slices.iter().for_each(|&slice| rewriter.slice(local, slice));
    }
    plan.copies.iter().for_each(|copy| rewriter.copy(copy));
    split.iter().for_each(|&local| rewriter.retire(&plan.locals[local]));
    rewriter.slots.into_iter().flatten().collect()
}

struct Rewriter<'a, 'f> {
    f: &'a mut Function<'f>,
    plan: &'a Plan<'f>,
    is_split: Vec<bool>,
    /// By partition. One that is unread, or whose local is not split, has none.
    slots: Vec<Option<Slot<'f>>>,
    /// The new pointer for each old one that is pinned in a partition.
    pointers: FxHashMap<(Value<'f>, usize), Value<'f>>,
}

impl<'f> Rewriter<'_, 'f> {
    fn make_slots(&mut self, local: &Local<'f>) {
        let (f, whole) = (&mut *self.f, local.uses.alloca);
        f.remarks.applied("Split", report::anchor(&local.uses), || report::split(self.plan, local));
        for index in local.partitions.clone() {
            let partition = &self.plan.partitions[index];
            let (ty, padding) = match partition.storage {
                Storage::Register(ty) | Storage::Widened(ty) => (ty, 0),
                Storage::Memory(_) => {
                    let padding = partition.padding;
                    let span = Span { start: partition.span.start - padding, ..partition.span };
                    let declared = type_at(f.layout, whole.allocated_type(), span);
                    let declared = declared.filter(|&ty| f.layout.stride(ty) == span.size());
                    (declared.unwrap_or_else(|| f.layout.int(1).array(span.size())), padding)
                }
                Storage::Unread => continue,
            };
            let start = partition.span.start - padding;
            let alloca = f.code.add_alloca(whole, ty, whole.address().align.at(start));
            f.code.name_after(alloca, whole, format_args!(".{}", partition.span.start));
            f.code.describe_part(whole, alloca, start, partition.span.end - start);
            // A register's life ends with its last use.
            let is_memory = matches!(partition.storage, Storage::Memory(_));
            for &marker in local.uses.markers.iter().filter(|marker| is_memory || marker.is_start())
            {
                f.code.before(marker).marker_like(marker, alloca);
            }
            self.slots[index] = Some(Slot { alloca, storage: partition.storage, padding });
        }
    }

    fn place(&self, piece: Piece) -> Place<'f> {
        self.slots[piece.partition].map_or(Place::Unread, |slot| slot.at(piece.offset))
    }

    fn slice(&mut self, local: usize, Slice { span, role }: Slice<'f>) {
        match role {
            Role::Whole(access) | Role::Integer(access) => self.access(access, End { local, span }),
            Role::Fill(fill) => self.fill(fill, End { local, span }),
            Role::Pinned { at, offset } => self.pin(at, offset, End { local, span }),
            Role::Copy(..) => {}
        }
    }

    fn access(&mut self, access: Access<'f>, end: End) {
        let (ty, layout) = (access.value_type(), self.f.layout);
        let pieces: Vec<_> = self
            .plan
            .pieces(end.local, end.span)
            .map(|piece| (piece.within_use, self.place(piece)))
            .collect();
        let origin = |span: Span| Origin { inst: access.into(), offset: span.start };
        let code = &mut self.f.code;

        let is_in_one_piece = pieces[0].0.size() == layout.size(ty);
        let type_of = |span: Span| if is_in_one_piece { ty } else { layout.int(span.size()) };
        if is_in_one_piece && let Some(pointer) = pieces[0].1.pointer_for(&code.before(access), ty)
        {
            let is_memory = matches!(pieces[0].1, Place::Memory { .. });
            let copy = code.before(access).access_like(access, pointer);
            if !access.is_store() {
                code.name_after(copy, access, "");
                return code.replace(access, copy);
            }
            if is_memory {
                code.describe_partial_write(access.into(), copy.into(), 0, layout.size(ty));
            }
            return code.erase_described(access);
        }
        match access.kind() {
            Kind::Store(store) => {
                for (span, place) in
                    pieces.into_iter().filter(|(_, place)| !matches!(place, Place::Unread))
                {
                    let b = code.before(store);
                    let part = if is_in_one_piece {
                        store.value()
                    } else {
                        bytes::extract(&b, store.value(), span.start, type_of(span))
                    };
                    place.write(code, origin(span), part);
                }
                code.erase_described(store);
            }
            Kind::Load(load) => {
                let parts: Vec<_> = pieces
                    .iter()
                    .map(|&(span, place)| {
                        (span.start, place.read(code, origin(span), type_of(span)))
                    })
                    .collect();
                let value = if is_in_one_piece {
                    parts[0].1
                } else {
                    bytes::join(&code.before(load), ty, &parts)
                };
                ssa::replace_load(self.f, load, value);
            }
            _ => unreachable!("an access is a load or a store"),
        }
    }

    fn fill(&mut self, fill: MemSet<'f>, end: End) {
        let layout = self.f.layout;
        for piece in self.plan.pieces(end.local, end.span) {
            let (place, size) = (self.place(piece), piece.within_use.size());
            let origin = Origin { inst: fill.into(), offset: piece.within_use.start };
            let code = &mut self.f.code;
            let b = code.before(fill);
            match place.type_to_give(layout, size) {
                _ if matches!(place, Place::Unread) => {}
                Some(ty) if fill.byte().is_zero() => place.write(code, origin, ty.zero()),
                Some(ty) if is_coercible(layout, ty) => {
                    let value = bytes::splat(&b, fill.byte(), ty);
                    place.write(code, origin, value);
                }
                _ => {
                    let part = b.fill_like(fill, place.address(&b), size);
                    finish_write(code, origin, part.into(), size);
                }
            }
        }
        self.f.code.erase_described(fill);
    }

    /// Points a use that stays as it is at the slot.
    fn pin(&mut self, at: Use<'f>, offset: u64, end: End) {
        if at.user.is_erased() {
            return;
        }
        let piece = self.plan.locate(end, Span::new(offset - end.span.start, 1));
        let (old, place) = (at.user.operand(at.operand), self.place(piece));
        let code = &mut self.f.code;
        // Beside the old pointer, the new one is available wherever that was.
        let new = *self.pointers.entry((old, piece.partition)).or_insert_with(|| {
            let b = code.before(old.as_inst().expect("it is computed from an alloca"));
            b.pointer_cast(place.address(&b).pointer, old.ty())
        });
        code.set(at, new);
    }

    fn copy(&mut self, copy: &Copy<'f>) {
        let transfer = copy.transfer;
        let [source, destination] =
            [copy.source, copy.destination].map(|end| end.filter(|end| self.is_split[end.local]));
        if source.is_none() && destination.is_none() {
            return;
        }
        if let Means::Integer(load, store) = transfer.means
            && (copy.pieces.len() == 1
                || copy.pieces.iter().map(|piece| piece.size()).sum::<u64>() < transfer.size)
        {
            source.into_iter().for_each(|end| self.access(load.into(), end));
            destination.into_iter().for_each(|end| self.access(store.into(), end));
            return;
        }

        // Within one local, each piece is read before a later one overwrites it, as `memmove` does.
        let mut pieces = copy.pieces.clone();
        if source
            .zip(destination)
            .is_some_and(|(from, to)| from.local == to.local && from.span.start < to.span.start)
        {
            pieces.reverse();
        }
        for piece in pieces {
            let [from, to] =
                [(source, Side::Source), (destination, Side::Destination)].map(|(end, side)| {
                    match end {
                        Some(end) => self.place(self.plan.locate(end, piece)),
                        None => Place::Memory { base: transfer.address(side), offset: piece.start },
                    }
                });
            if !matches!(to, Place::Unread) {
                self.copy_piece(copy, piece, from, to);
            }
        }
        self.f.code.erase_described(transfer.inst(Side::Destination));
        if let Means::Integer(load, _) = transfer.means {
            self.f.code.erase(load);
        }
    }

    fn copy_piece(&mut self, copy: &Copy<'f>, piece: Span, from: Place<'f>, to: Place<'f>) {
        let (code, layout, size) = (&mut self.f.code, self.f.layout, piece.size());
        let origin = |side| Origin { inst: copy.transfer.inst(side), offset: piece.start };
        match (
            from.type_to_give(layout, size).or_else(|| to.type_to_take(layout, size)),
            copy.transfer.means,
        ) {
            (None, Means::Bulk(whole)) => {
                let b = code.before(whole);
                let part = b.copy_like(whole, to.address(&b), from.address(&b), size);
                finish_write(code, origin(Side::Destination), part.into(), size);
            }
            (ty, _) => {
                let value =
                    from.read(code, origin(Side::Source), ty.unwrap_or_else(|| layout.int(size)));
                to.write(code, origin(Side::Destination), value);
            }
        }
    }

    /// Erases a local, and all that still refers to it.
    fn retire(&mut self, local: &Local<'f>) {
        let (code, uses) = (&mut self.f.code, &local.uses);
        uses.hints.iter().for_each(|&hint| code.drop_hint(hint));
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
