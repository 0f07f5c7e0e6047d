//! What its uses ask of each partition.

use super::obstacle::{Obstacle, Reason};
use super::partitions::{Piece, Plan, PlannedCopy};
use super::span::Span;
use super::transfer::{Side, TransferKind};
use super::uses::Role;
use passes_kit::ir::{Inst, Layout, Type};

#[derive(Clone, Default)]
pub struct Demands<'f> {
    pub touches: Vec<Touch<'f>>,
    pub is_read: bool,
    /// Whether a `memcpy` brings it bytes, and whether one takes them, from and to other memory.
    pub is_copied_in: bool,
    pub is_copied_out: bool,
    /// What keeps it in memory, whatever the other uses are.
    pub pin: Option<Obstacle<'f>>,
    /// What the alloca's type has at these bytes.
    pub declared: Option<Type<'f>>,
}

/// One use of one partition.
#[derive(Clone, Copy)]
pub struct Touch<'f> {
    pub user: Inst<'f>,
    /// Within the partition.
    pub span: Span,
    pub need: Need<'f>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need<'f> {
    Type(Type<'f>),
    /// A piece of an integer: any type of its size will do.
    Register,
    /// A `memset` or a copy, for which memory will do as well.
    Bytes,
}

impl<'f> Demands<'f> {
    pub fn types(&self) -> impl Iterator<Item = Type<'f>> + Clone {
        self.touches.iter().filter_map(|touch| match touch.need {
            Need::Type(ty) => Some(ty),
            _ => None,
        })
    }

    /// Takes over the uses of a partition that is to have the same type.
    pub fn absorb(&mut self, other: Self) {
        self.touches.extend(other.touches);
        self.is_copied_in |= other.is_copied_in;
        self.is_copied_out |= other.is_copied_out;
        let hints = [self.declared, other.declared].into_iter().flatten();
        self.declared = hints.min_by_key(|ty| (ty.is_aggregate(), !ty.scalar().is_pointer()));
    }

    fn note(&mut self, piece: Piece, user: Inst<'f>, need: Need<'f>, side: Side) {
        self.touches.push(Touch {
            user,
            span: Span::new(piece.offset, piece.within_use.size()),
            need,
        });
        self.is_read |= side == Side::Source;
    }
}

/// One for each partition.
pub fn gather<'f>(layout: Layout<'f>, plan: &Plan<'f>) -> Vec<Demands<'f>> {
    let mut demands = vec![Demands::default(); plan.partitions.len()];
    for (index, local) in plan.locals.iter().enumerate() {
        let declared = local.uses.alloca.allocated_type();
        for partition in local.partitions.clone() {
            demands[partition].declared =
                plan.partitions[partition].span.member_of(declared, layout);
        }
        for slice in local.uses.slices.iter().filter(|slice| !matches!(slice.role, Role::Copy(..)))
        {
            for piece in plan.pieces(index, slice.span) {
                note_piece(layout, &mut demands[piece.partition], slice.role, piece);
            }
        }
    }
    plan.copies.iter().for_each(|copy| note_copy(layout, plan, copy, &mut demands));
    demands
}

fn note_piece<'f>(layout: Layout<'f>, demands: &mut Demands<'f>, role: Role<'f>, piece: Piece) {
    let (need, side) = match role {
        Role::Whole(access) => (Need::Type(access.value_type()), Side::of(access)),
        Role::Integer(access) => {
            (integer_need(layout, access.value_type(), piece), Side::of(access))
        }
        Role::Copy(transfer, side) => match transfer.kind {
            TransferKind::Bulk(_) => (Need::Bytes, side),
            TransferKind::Integer(load, _) => (integer_need(layout, load.ty(), piece), side),
        },
        Role::Fill(_) => (Need::Bytes, Side::Destination),
        Role::Pinned { at, behind, .. } => {
            let reason = match behind {
                Some(_) => Reason::Choice,
                None if at.user.is_volatile() => Reason::Volatile,
                None => Reason::Size,
            };
            demands.pin.get_or_insert(reason.at(at.user));
            (Need::Bytes, Side::Source)
        }
    };
    demands.note(piece, role.user(), need, side);
}

/// A copy is also cut where its other end is.
fn note_copy<'f>(
    layout: Layout<'f>,
    plan: &Plan<'f>,
    copy: &PlannedCopy<'f>,
    demands: &mut [Demands<'f>],
) {
    for (end, side) in copy.ends() {
        let role = Role::Copy(copy.transfer, side);
        let note = |piece: Piece| note_piece(layout, &mut demands[piece.partition], role, piece);
        if copy.is_two_plain_accesses() {
            plan.pieces(end.local, end.span).for_each(note);
        } else {
            copy.pieces.iter().map(|&piece| plan.locate(end, piece)).for_each(note);
        }
    }
}

fn integer_need<'f>(layout: Layout<'f>, int: Type<'f>, piece: Piece) -> Need<'f> {
    if piece.within_use.size() == layout.store_size(int) { Need::Type(int) } else { Need::Register }
}
