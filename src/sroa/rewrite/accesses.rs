//! Moves loads, stores and `memset`s to the slots.

use smallvec::SmallVec;

use super::Rewriter;
use super::slot::{Origin, Place, finish_write};
use crate::sroa::partitions::LocalSpan;
use crate::sroa::span::Span;
use passes_kit::analysis::bytes::{self, is_coercible};
use passes_kit::analysis::ssa;
use passes_kit::ir::{Access, Load, MemSet, Store};

impl<'f> Rewriter<'_, 'f> {
    /// Each piece of a use: where it lies within the use, and where it is now.
    fn places(&self, bytes: LocalSpan) -> SmallVec<[(Span, Place<'f>); 2]> {
        self.plan
            .pieces(bytes.local, bytes.span)
            .map(|piece| (piece.within_use, self.place(piece)))
            .collect()
    }

    pub(super) fn access(&mut self, access: Access<'f>, bytes: LocalSpan) {
        match (&self.places(bytes)[..], access.as_load(), access.as_store()) {
            (&[(span, place)], ..)
                if span.size() == self.f.layout.store_size(access.value_type()) =>
            {
                self.in_one_piece(access, place)
            }
            (pieces, Some(load), _) => self.load_pieces(load, pieces),
            (pieces, _, store) => {
                store.into_iter().for_each(|store| self.store_pieces(store, pieces))
            }
        }
    }

    fn in_one_piece(&mut self, access: Access<'f>, place: Place<'f>) {
        let (code, ty) = (&mut self.f.code, access.value_type());
        let origin = Origin { inst: access.into(), offset: 0 };
        // Where it needs no conversion, a copy keeps all its flags and metadata.
        let b = code.before(access);
        let copy = place.pointer_for(&b, ty).map(|pointer| b.access_like(access, pointer));
        match (access.as_load(), copy) {
            (Some(load), Some(copy)) => {
                code.name_after(copy, load, "");
                code.replace(load, copy);
            }
            (Some(load), None) => {
                let value = place.read(code, origin, ty);
                ssa::replace_load(self.f, load, value);
            }
            (None, _) => {
                match (copy, place) {
                    (Some(copy), Place::Memory { .. }) => code.describe_partial_write(
                        origin.inst,
                        copy.into(),
                        0,
                        self.f.layout.store_size(ty),
                    ),
                    (Some(_), _) => {}
                    (None, _) => place.write(code, origin, access.operand(0)),
                }
                code.erase_described(access);
            }
        }
    }

    fn load_pieces(&mut self, load: Load<'f>, pieces: &[(Span, Place<'f>)]) {
        let (code, layout) = (&mut self.f.code, self.f.layout);
        let read = |&(span, place): &(Span, Place<'f>)| {
            let origin = Origin { inst: load.into(), offset: span.start };
            (span.start, place.read(code, origin, layout.int_of_size(span.size())))
        };
        let parts: Vec<_> = pieces.iter().map(read).collect();
        let value = bytes::join(&code.before(load), load.ty(), &parts);
        code.replace(load, value);
    }

    fn store_pieces(&mut self, store: Store<'f>, pieces: &[(Span, Place<'f>)]) {
        let (code, layout) = (&mut self.f.code, self.f.layout);
        for &(span, place) in pieces.iter().filter(|(_, place)| !place.is_unread()) {
            let part = bytes::extract(
                &code.before(store),
                store.value(),
                span.start,
                layout.int_of_size(span.size()),
            );
            place.write(code, Origin { inst: store.into(), offset: span.start }, part);
        }
        code.erase_described(store);
    }

    pub(super) fn fill(&mut self, fill: MemSet<'f>, bytes: LocalSpan) {
        for (span, place) in self.places(bytes).into_iter().filter(|(_, place)| !place.is_unread())
        {
            let (code, layout) = (&mut self.f.code, self.f.layout);
            let origin = Origin { inst: fill.into(), offset: span.start };
            let b = code.before(fill);
            match place.type_to_give(layout, span.size()) {
                Some(ty) if fill.byte().is_zero() => place.write(code, origin, ty.zero()),
                Some(ty) if is_coercible(layout, ty) => {
                    let value = bytes::splat(&b, fill.byte(), ty);
                    place.write(code, origin, value);
                }
                _ => {
                    let part = b.fill_like(fill, place.address(&b), span.size());
                    finish_write(code, origin, part.into(), span.size());
                }
            }
        }
        self.f.code.erase_described(fill);
    }
}
