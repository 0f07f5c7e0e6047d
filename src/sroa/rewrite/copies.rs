//! Moves both ends of a copy to the slots, piece by piece.

use super::Rewriter;
use super::slot::{Origin, Place, finish_write};
use crate::sroa::partitions::{LocalSpan, PlannedCopy};
use crate::sroa::span::Span;
use crate::sroa::transfer::{Side, Transfer, TransferKind};

impl<'f> Rewriter<'_, 'f> {
    pub(super) fn copy(&mut self, copy: &PlannedCopy<'f>) {
        let transfer = copy.transfer;
        let [source, destination] =
            [copy.source, copy.destination].map(|end| end.filter(|end| self.is_split[end.local]));
        if source.is_none() && destination.is_none() {
            return;
        }
        if let TransferKind::Integer(load, store) = transfer.kind
            && copy.is_two_plain_accesses()
        {
            source.into_iter().for_each(|bytes| self.access(load.into(), bytes));
            destination.into_iter().for_each(|bytes| self.access(store.into(), bytes));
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
            let place = |end: Option<LocalSpan>, side| match end {
                Some(end) => self.place(self.plan.locate(end, piece)),
                None => Place::Memory { base: transfer.address(side), offset: piece.start },
            };
            let (from, to) = (place(source, Side::Source), place(destination, Side::Destination));
            if !to.is_unread() {
                self.copy_piece(transfer, piece, from, to);
            }
        }
        self.f.code.erase_described(transfer.inst(Side::Destination));
        if let TransferKind::Integer(load, _) = transfer.kind {
            self.f.code.erase(load);
        }
    }

    fn copy_piece(&mut self, transfer: Transfer<'f>, piece: Span, from: Place<'f>, to: Place<'f>) {
        let (code, layout, size) = (&mut self.f.code, self.f.layout, piece.size());
        let origin = |side| Origin { inst: transfer.inst(side), offset: piece.start };
        match (
            from.type_to_give(layout, size).or_else(|| to.type_to_take(layout, size)),
            transfer.kind,
        ) {
            (None, TransferKind::Bulk(whole)) => {
                let b = code.before(whole);
                let part = b.copy_like(whole, to.address(&b), from.address(&b), size);
                finish_write(code, origin(Side::Destination), part.into(), size);
            }
            (ty, _) => {
                let value = from.read(
                    code,
                    origin(Side::Source),
                    ty.unwrap_or_else(|| layout.int_of_size(size)),
                );
                to.write(code, origin(Side::Destination), value);
            }
        }
    }
}
