//! Chooses what each partition becomes: a register of some type, memory, or nothing.
//!
//! Partitions that are copied whole to each other form a class and get one type, so that a pointer
//! stays a pointer, and lanes stay lanes, however many temporaries they pass through.

use petgraph::unionfind::UnionFind;

use super::partitions::{Copy, Local, Piece, Plan};
use super::slices::{Obstacle, Reason, Role};
use super::span::Span;
use super::transfer::{Means, Side};
use crate::llvm::{Inst, Kind, Layout, Shape, Type};
use crate::support::bytes::{fills_its_bytes, is_coercible};

/// The budgets: the most bytes that are merged in one integer, and the most lanes in one vector.
/// Past them, the partition stays in memory.
const MAX_WIDENED_SIZE: u64 = 32;
const MAX_LANES: u64 = 1024;

#[derive(Clone, Copy)]
pub enum Storage<'f> {
    Register(Type<'f>),
    /// An integer or pointer register, parts of which are read or written.
    Widened(Type<'f>),
    Memory(Obstacle<'f>),
    /// Memory that nothing reads, so that nothing need write it.
    Unread,
}

/// One use of one partition.
#[derive(Clone, Copy)]
struct Touch<'f> {
    user: Inst<'f>,
    /// Within the partition.
    span: Span,
    need: Need<'f>,
}

#[derive(Clone, Copy)]
enum Need<'f> {
    Type(Type<'f>),
    /// A piece of an integer: any type of its size will do.
    Register,
    /// A `memset` or a copy, for which memory will do as well.
    Bytes,
    Memory(Reason),
}

#[derive(Clone, Default)]
struct Demands<'f> {
    touches: Vec<Touch<'f>>,
    is_read: bool,
    /// What the alloca's type has at these bytes.
    declared: Option<Type<'f>>,
}

impl<'f> Demands<'f> {
    fn pin(&self) -> Option<Obstacle<'f>> {
        self.touches.iter().find_map(|touch| match touch.need {
            Need::Memory(reason) => Some(reason.at(touch.user)),
            _ => None,
        })
    }
}

pub fn choose<'f>(layout: Layout<'f>, plan: &mut Plan<'f>) {
    let mut demands = vec![Demands::default(); plan.partitions.len()];
    for (index, local) in plan.locals.iter().enumerate() {
        note_accesses(layout, plan, index, local, &mut demands);
    }
    plan.copies.iter().for_each(|copy| note_copy(layout, plan, copy, &mut demands));

    let pins: Vec<_> = demands.iter().map(Demands::pin).collect();
    let classes = classes(plan, &pins);
    for (partition, &class) in
        classes.iter().enumerate().filter(|&(partition, &class)| partition != class)
    {
        let touches = std::mem::take(&mut demands[partition].touches);
        demands[class].touches.extend(touches);
        demands[class].declared = better_hint(demands[class].declared, demands[partition].declared);
    }
    let decide = |class: usize| match pins[class] {
        Some(pin) => Storage::Memory(pin),
        None if classes[class] != class => Storage::Unread,
        None => storage_for(layout, plan.partitions[class].span.size(), &demands[class]),
    };
    let decisions: Vec<_> = (0..classes.len()).map(decide).collect();
    for (index, partition) in plan.partitions.iter_mut().enumerate() {
        partition.storage = match decisions[classes[index]] {
            // An unread register costs nothing, and shows its value to a debugger.
            Storage::Memory(_) if !demands[index].is_read => Storage::Unread,
            decision => decision,
        };
    }
}

fn note_accesses<'f>(
    layout: Layout<'f>,
    plan: &Plan<'f>,
    index: usize,
    local: &Local<'f>,
    demands: &mut [Demands<'f>],
) {
    for partition in local.partitions.clone() {
        let declared = local.uses.alloca.allocated_type();
        demands[partition].declared = type_at(layout, declared, plan.partitions[partition].span);
    }
    for slice in &local.uses.slices {
        for piece in plan.pieces(index, slice.span) {
            let (need, reads) = match slice.role {
                Role::Whole(access) => (Need::Type(access.value_type()), !access.is_store()),
                Role::Integer(access) => {
                    (integer_need(layout, access.value_type(), piece), !access.is_store())
                }
                Role::Fill(_) => (Need::Bytes, false),
                Role::Pinned { at, .. } => (Need::Memory(pin_reason(at.user)), true),
                Role::Copy(..) => break,
            };
            note(demands, piece, slice.role.user(), need, reads);
        }
    }
}

fn note_copy<'f>(
    layout: Layout<'f>,
    plan: &Plan<'f>,
    copy: &Copy<'f>,
    demands: &mut [Demands<'f>],
) {
    for (end, side) in copy.ends() {
        for piece in copy.pieces.iter().map(|&piece| plan.locate(end, piece)) {
            let need = match copy.transfer.means {
                Means::Bulk(_) => Need::Bytes,
                Means::Integer(load, _) => integer_need(layout, load.ty(), piece),
            };
            note(demands, piece, copy.transfer.inst(side), need, side == Side::Source);
        }
    }
}

fn note<'f>(
    demands: &mut [Demands<'f>],
    piece: Piece,
    user: Inst<'f>,
    need: Need<'f>,
    reads: bool,
) {
    let demands = &mut demands[piece.partition];
    demands.touches.push(Touch {
        user,
        span: Span::new(piece.offset, piece.within_use.size()),
        need,
    });
    demands.is_read |= reads;
}

fn integer_need<'f>(layout: Layout<'f>, int: Type<'f>, piece: Piece) -> Need<'f> {
    if piece.within_use.size() == layout.size(int) { Need::Type(int) } else { Need::Register }
}

fn pin_reason(user: Inst<'_>) -> Reason {
    match user.kind() {
        _ if user.is_volatile() => Reason::Volatile,
        Kind::Phi(_) | Kind::Select(_) => Reason::Choice,
        _ => Reason::Size,
    }
}

/// For each partition, the one that stands for its class.
fn classes(plan: &Plan<'_>, pins: &[Option<Obstacle<'_>>]) -> Vec<usize> {
    let mut classes = UnionFind::new(plan.partitions.len());
    for copy in &plan.copies {
        let Some((source, destination)) = copy.source.zip(copy.destination) else { continue };
        if matches!(copy.transfer.means, Means::Integer(..)) && copy.pieces.len() == 1 {
            continue;
        }
        for &piece in &copy.pieces {
            let ends = [source, destination].map(|end| plan.locate(end, piece).partition);
            if ends
                .iter()
                .all(|&end| pins[end].is_none() && plan.partitions[end].span.size() == piece.size())
            {
                classes.union(ends[0], ends[1]);
            }
        }
    }
    classes.into_labeling()
}

fn better_hint<'f>(one: Option<Type<'f>>, other: Option<Type<'f>>) -> Option<Type<'f>> {
    [one, other]
        .into_iter()
        .flatten()
        .min_by_key(|ty| (ty.is_aggregate(), !ty.scalar().is_pointer()))
}

/// The innermost member of `ty` that is exactly these bytes.
pub fn type_at<'f>(layout: Layout<'f>, mut ty: Type<'f>, mut span: Span) -> Option<Type<'f>> {
    let mut exact = None;
    loop {
        if span == Span::new(0, layout.size(ty)) {
            exact = Some(ty);
        }
        let Some(index) = layout.member_at(ty, span.start) else { return exact };
        span = Span::new(span.start - layout.member_offset(ty, index), span.size());
        ty = ty.member(index);
    }
}

fn storage_for<'f>(layout: Layout<'f>, size: u64, demands: &Demands<'f>) -> Storage<'f> {
    let touches = &demands.touches[..];
    let Some(first) = touches.first() else { return Storage::Unread };
    let types = || {
        touches.iter().filter_map(|touch| match touch.need {
            Need::Type(ty) => Some(ty),
            _ => None,
        })
    };
    let is_whole = touches.iter().all(|touch| touch.span.size() == size);
    let carries_bytes = |ty: &Type<'f>| {
        !ty.is_aggregate() && ty.shape() != Shape::Other && fills_its_bytes(layout, ty.scalar())
    };
    let declared = demands.declared.filter(carries_bytes);

    if touches.iter().all(|touch| matches!(touch.need, Need::Bytes)) {
        // The fields of a struct are not merged into an integer on the strength of a copy alone.
        let is_struct =
            demands.declared.is_some_and(|ty| matches!(ty.shape(), Shape::Struct { .. }));
        let int = (layout.is_legal_int(size) && !is_struct).then(|| layout.int(size));
        let ty = declared.or(int).filter(|_| is_whole);
        return ty.map_or(Storage::Memory(Reason::CopiedOnly.at(first.user)), Storage::Register);
    }
    if let Some(ty) = types().next()
        && is_whole
        && types().all(|other| other == ty)
        && (types().count() == touches.len() || carries_bytes(&ty))
    {
        return Storage::Register(ty);
    }
    let refusal = Storage::Memory(Reason::Types.at(first.user));
    if !types().all(|ty| is_coercible(layout, ty)) {
        return refusal;
    }
    let declared_vector =
        declared.filter(|&ty| !is_whole && ty.is_vector() && is_coercible(layout, ty));
    if types().any(Type::is_vector) || declared_vector.is_some() {
        let types: Vec<_> = types().chain(declared_vector).collect();
        return vector_for(layout, size, touches, &types).map_or(refusal, Storage::Register);
    }
    // An integer survives being a pointer, but a pointer that becomes an integer loses its origin.
    let pointer = types().find(|&ty| ty.is_pointer() && layout.size(ty) == size);
    match pointer.unwrap_or_else(|| layout.int(size)) {
        ty if is_whole => Storage::Register(ty),
        ty if size <= MAX_WIDENED_SIZE => Storage::Widened(ty),
        _ => refusal,
    }
}

/// The vector with the widest lanes that neither cut through a use nor join two lanes of one.
fn vector_for<'f>(
    layout: Layout<'f>,
    size: u64,
    touches: &[Touch<'f>],
    types: &[Type<'f>],
) -> Option<Type<'f>> {
    let edges = touches.iter().flat_map(|touch| [touch.span.start, touch.span.end]);
    let width = edges.chain(types.iter().map(|ty| layout.size(ty.scalar()))).fold(size, gcd);
    let fitting = types.iter().filter(|ty| layout.bits(ty.scalar()) == 8 * width);
    let lane =
        fitting.min_by_key(|ty| (!ty.scalar().is_pointer(), !ty.is_vector())).map(|ty| ty.scalar());
    (size / width <= MAX_LANES)
        .then(|| lane.unwrap_or_else(|| layout.int(width)).vector((size / width) as u32))
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b > 0 {
        (a, b) = (b, a % b);
    }
    a
}
