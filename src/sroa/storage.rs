//! Chooses what each partition becomes: a register of some type, memory, or nothing.
//!
//! Partitions that are copied whole to each other form a class and get one type, so that a pointer
//! stays a pointer, and lanes stay lanes, however many temporaries they pass through.

use std::{fmt, mem};

use petgraph::unionfind::UnionFind;

use super::demands::{self, Demands, Need};
use super::obstacle::{Obstacle, Reason};
use super::partitions::{Partition, Plan};
use super::pass_through;
use passes_kit::analysis::bytes::{fills_its_bytes, has_byte_lanes, is_coercible, part_type};
use passes_kit::ir::{Function, Layout, Setting, Shape, Type};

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
    /// Memory that nothing reads, so that nothing need write it. An unread register costs nothing,
    /// and shows its value to a debugger, so it stays one.
    Unread,
}

/// One for each partition.
pub fn choose<'f>(f: &Function<'f>, plan: &Plan<'f>) -> Vec<Storage<'f>> {
    let (layout, setting) = (f.layout, f.setting);
    let mut demands = demands::gather(layout, plan);
    let is_read: Vec<_> = demands.iter().map(|demands| demands.is_read).collect();
    let leaders = class_leaders(plan, &demands);
    pass_through::note(plan, &leaders, &mut demands);
    for (member, &leader) in
        leaders.iter().enumerate().filter(|&(member, &leader)| member != leader)
    {
        let absorbed = mem::take(&mut demands[member]);
        demands[leader].absorb(absorbed);
    }

    let decide = |demands: &[Demands<'f>]| -> Vec<_> {
        let class = |(partition, demands): (&Partition, _)| {
            Class { layout, setting, size: partition.span.size(), demands }.storage()
        };
        plan.partitions.iter().zip(demands).map(class).collect()
    };
    let mut of_leader = decide(&demands);
    let hints = lane_hints(layout, plan, |partition| of_leader[leaders[partition]]);
    if !hints.is_empty() {
        hints
            .into_iter()
            .for_each(|(partition, ty)| demands[leaders[partition]].declared = Some(ty));
        of_leader = decide(&demands);
    }
    let storage_of = |(&leader, is_read): (&usize, bool)| match of_leader[leader] {
        Storage::Memory(_) if !is_read && setting.may_reshape_accesses() => Storage::Unread,
        storage => storage,
    };
    leaders.iter().zip(is_read).map(storage_of).collect()
}

/// Each partition that is copied to or from some lanes of a vector, with the type of those lanes.
fn lane_hints<'f>(
    layout: Layout<'f>,
    plan: &Plan<'f>,
    storage: impl Fn(usize) -> Storage<'f>,
) -> Vec<(usize, Type<'f>)> {
    let mut hints = Vec::new();
    for [one, other] in plan.copies.iter().flat_map(|copy| plan.inner_pieces(copy)) {
        for (whole, part) in [(one, other), (other, one)] {
            if plan.is_whole(whole)
                && !plan.is_whole(part)
                && let Storage::Register(vector) = storage(part.partition)
            {
                hints.push((
                    whole.partition,
                    part_type(layout, vector, part.offset, part.within_use.size()),
                ));
            }
        }
    }
    hints
}

/// For each partition, the one that stands for its class.
fn class_leaders(plan: &Plan<'_>, demands: &[Demands<'_>]) -> Vec<usize> {
    let mut classes = UnionFind::new(plan.partitions.len());
    for ends in plan.copies.iter().flat_map(|copy| plan.inner_pieces(copy)) {
        if ends.iter().all(|&end| plan.is_whole(end) && demands[end.partition].pin.is_none()) {
            classes.union(ends[0].partition, ends[1].partition);
        }
    }
    classes.into_labeling()
}

struct Class<'a, 'f> {
    layout: Layout<'f>,
    setting: Setting,
    size: u64,
    demands: &'a Demands<'f>,
}

impl<'f> Class<'_, 'f> {
    fn storage(&self) -> Storage<'f> {
        let Some(first) = self.demands.touches.first() else { return Storage::Unread };
        let in_memory = |reason: Reason| Storage::Memory(reason.at(first.user));
        let register = || self.register().and_then(|storage| self.keeping_bytes_apart(storage));
        self.demands.pin.map_or_else(|| register().unwrap_or_else(in_memory), Storage::Memory)
    }

    /// A number is poison as a whole, so it cannot hold bytes that pass from one copy to another:
    /// one that is poison would spoil the rest. A vector can, with a lane for each. In a scalar's
    /// place that would make for slow code.
    fn keeping_bytes_apart(&self, storage: Storage<'f>) -> Result<Storage<'f>, Reason> {
        let Storage::Register(ty) = storage else { return Ok(storage) };
        let passes_through = self.demands.is_copied_in && self.demands.is_copied_out;
        if !passes_through || ty.scalar().is_pointer() || self.layout.bits(ty.scalar()) <= 8 {
            Ok(storage)
        } else if ty.is_vector() && self.size <= MAX_LANES {
            Ok(Storage::Register(self.layout.int_of_size(1).vector(self.size as u32)))
        } else {
            Err(Reason::PassesThrough)
        }
    }

    fn register(&self) -> Result<Storage<'f>, Reason> {
        let mut types = self.demands.types();
        if self.demands.touches.iter().all(|touch| touch.need == Need::Bytes) {
            self.type_of_copies().map(Storage::Register).ok_or(Reason::CopiedOnly)
        } else if let Some(ty) = self.common_type() {
            Ok(Storage::Register(ty))
        } else if types.clone().any(Type::is_aggregate) {
            Err(Reason::Budget("members of one load or store"))
        } else if !types.clone().all(|ty| is_coercible(self.layout, ty)) {
            Err(Reason::Types)
        } else if !self.setting.may_hide_undefined() && self.may_need_freezing() {
            Err(Reason::Sanitizer)
        } else if types.any(|ty| has_byte_lanes(self.layout, ty))
            || self.declared_vector().is_some()
        {
            self.as_vector().map(Storage::Register)
        } else {
            self.as_scalar()
        }
    }

    fn is_used_whole(&self) -> bool {
        self.demands.touches.iter().all(|touch| touch.span.size() == self.size)
    }

    /// Parts and lanes are frozen when they are merged in one integer.
    fn may_need_freezing(&self) -> bool {
        !self.is_used_whole() || self.demands.types().any(Type::is_vector)
    }

    /// Whether a load and a store of the type copy whatever bytes there are.
    fn carries_bytes(&self, ty: Type<'f>) -> bool {
        !ty.is_aggregate() && ty.shape() != Shape::Other && fills_its_bytes(self.layout, ty)
    }

    /// An integer cannot hold every byte that memory can, so on the strength of a copy alone only
    /// an array, or bytes without a type, become one.
    fn type_of_copies(&self) -> Option<Type<'f>> {
        match self.demands.declared {
            _ if !self.is_used_whole() => None,
            Some(ty) if self.carries_bytes(ty) => Some(ty),
            Some(ty) if !matches!(ty.shape(), Shape::Array { .. }) => None,
            _ => self.layout.is_legal_int(self.size).then(|| self.layout.int_of_size(self.size)),
        }
    }

    /// The type on which all uses agree.
    fn common_type(&self) -> Option<Type<'f>> {
        let ty = self.demands.types().next()?;
        let agrees = |need| match need {
            Need::Type(other) => other == ty,
            Need::Register | Need::Bytes => self.carries_bytes(ty),
        };
        (self.is_used_whole() && self.demands.touches.iter().all(|touch| agrees(touch.need)))
            .then_some(ty)
    }

    fn declared_vector(&self) -> Option<Type<'f>> {
        self.demands.declared.filter(|&ty| {
            has_byte_lanes(self.layout, ty)
                && is_coercible(self.layout, ty)
                && !self.is_used_whole()
        })
    }

    /// The vector with the widest lanes that neither cut through a use nor join two lanes of one.
    fn as_vector(&self) -> Result<Type<'f>, Reason> {
        let (layout, types) = (self.layout, self.demands.types().chain(self.declared_vector()));
        let edges =
            self.demands.touches.iter().flat_map(|touch| [touch.span.start, touch.span.end]);
        let width = edges
            .chain(types.clone().map(|ty| layout.store_size(ty.scalar())))
            .fold(self.size, gcd);
        if self.size / width > MAX_LANES {
            return Err(Reason::Budget("lanes of a vector"));
        }
        let fitting = types.filter(|ty| layout.bits(ty.scalar()) == 8 * width);
        let model = fitting.min_by_key(|ty| (!ty.scalar().is_pointer(), !ty.is_vector()));
        Ok(model
            .map_or_else(|| layout.int_of_size(width), Type::scalar)
            .vector((self.size / width) as u32))
    }

    /// An integer survives being a pointer, but a pointer that becomes an integer loses its origin.
    fn as_scalar(&self) -> Result<Storage<'f>, Reason> {
        let pointer = self
            .demands
            .types()
            .find(|&ty| ty.is_pointer() && self.layout.store_size(ty) == self.size);
        let ty = || pointer.unwrap_or_else(|| self.layout.int_of_size(self.size));
        match self.is_used_whole() {
            true => Ok(Storage::Register(ty())),
            false if self.size <= MAX_WIDENED_SIZE => Ok(Storage::Widened(ty())),
            false => Err(Reason::Budget("bytes of a widened integer")),
        }
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b > 0 {
        (a, b) = (b, a % b);
    }
    a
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
