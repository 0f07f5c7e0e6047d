//! Bytes at a constant offset from a pointer, such as a field of a struct, and who may look at them.

use rustc_hash::FxHashSet;

use passes_ir::{
    Access, Aliases, AttributeSite, Block, Function, Inst, Kind, Layout, Location, Value,
};

/// The budget: through how many `getelementptr`s an address is followed.
const MOST_OFFSETS: usize = 8;
/// The budget: how many instructions and edges [`Place::is_dead_at`] reads at most.
const MOST_DISTANCE: usize = 512;

/// Whether a function's loads and stores may move to other blocks. Not under a sanitizer, nor among
/// funclets, nor in a coroutine that has not been split, whose promise looks like any local.
pub fn may_move_accesses(f: &Function<'_>) -> bool {
    f.setting.may_reshape_accesses()
        && f.setting.may_move_calls()
        && !f.as_global().has_attribute(AttributeSite::Function, "presplitcoroutine")
}

/// Some bytes of memory. Two places with the same base are compared without alias analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place<'f> {
    /// What is left of the address without its constant offsets.
    pub base: Value<'f>,
    /// Where they begin, in bytes from the base.
    pub start: i64,
    /// Where they end. There is at least one byte.
    pub end: i64,
}

impl<'f> Place<'f> {
    /// So many bytes at an address. `None` for none, or for 2 GB and more.
    fn new(pointer: Value<'f>, size: u64, layout: Layout<'f>) -> Option<Self> {
        let size = i32::try_from(size).ok().filter(|&size| size > 0)?;
        let (mut base, mut start) = (pointer, 0_i32);
        for _ in 0..MOST_OFFSETS {
            let Some((inner, offset)) = base.as_offset(layout) else { break };
            (base, start) = (inner, start.checked_add(offset.try_into().ok()?)?);
        }
        // With a narrower index, offsets that differ might be the same address.
        let fits = |end: i32| {
            let limit = 1_i64 << (layout.index_bits(pointer.ty()).min(33) - 1);
            i64::from(start) >= -limit && i64::from(end) <= limit
        };
        let end = start.checked_add(size).filter(|&end| fits(end))?;
        Some(Self { base, start: start.into(), end: end.into() })
    }

    /// What a load, a store or a `memset` touches, or what a copy writes. `None` for any other
    /// instruction, and if the size is not constant.
    pub fn of(inst: Inst<'f>, layout: Layout<'f>) -> Option<Self> {
        let (pointer, size) = match (inst.as_access(), inst.kind()) {
            (Some(access), _) => (access.pointer(), access.info().size?.into()),
            (None, Kind::Call(call)) => match (call.as_mem_set(), call.as_mem_copy()) {
                (Some(fill), _) => (fill.destination().pointer, fill.size()?),
                (_, Some(copy)) => (copy.destination().pointer, copy.size()?),
                _ => return None,
            },
            _ => return None,
        };
        Self::new(pointer, size, layout)
    }

    /// A load or a store that is neither volatile nor atomic, with what it touches.
    pub fn of_simple_access(inst: Inst<'f>, layout: Layout<'f>) -> Option<(Access<'f>, Self)> {
        let access = inst.as_access().filter(|access| access.is_simple())?;
        Some((access, Self::of(inst, layout)?))
    }

    /// How many bytes there are.
    pub fn size(self) -> u64 {
        self.end.abs_diff(self.start)
    }

    /// Whether they are in a static alloca. Its address is the same throughout a call, and nothing reads it
    /// once the function has been left.
    pub fn is_local(self) -> bool {
        matches!(self.base.kind(), Kind::Alloca(local) if local.is_static())
    }

    /// Whether they include all of another place's bytes.
    pub fn covers(self, other: Self) -> bool {
        self.base == other.base && self.start <= other.start && other.end <= self.end
    }

    /// Whether the two have a byte in common. `None` if their bases differ.
    pub fn overlaps(self, other: Self) -> Option<bool> {
        (self.base == other.base).then_some(self.start < other.end && other.start < self.end)
    }

    /// From the first byte of either to the last. They must have the same base.
    pub fn hull(self, other: Self) -> Self {
        assert!(self.base == other.base, "{} and {} differ", self.base, other.base);
        Self { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    /// Whether an instruction ends the life of these bytes, or writes them all without reading any.
    pub fn is_killed_by(self, inst: Inst<'f>, layout: Layout<'f>) -> bool {
        match (inst.as_marker(), inst.kind()) {
            (Some(marker), _) => {
                !marker.is_start() && marker.pointer() == self.base && self.is_local()
            }
            (None, Kind::Load(_)) => false,
            (None, Kind::Store(store)) if !store.is_simple() => false,
            (None, Kind::Call(call)) if call.as_mem_set().is_none() || call.is_volatile() => false,
            _ => Self::of(inst, layout).is_some_and(|written| written.covers(self)),
        }
    }

    /// Whether it is local, and nothing reads what it holds at the top of a block. `location` is the
    /// place as alias analysis is to see it. Each instruction and edge that is read costs one of `budget`,
    /// and the answer is false if that runs out.
    pub fn is_dead_at(
        self,
        start: Block<'f>,
        location: Location<'f>,
        aliases: &Aliases<'_, 'f>,
        f: &Function<'f>,
        budget: &mut usize,
    ) -> bool {
        let (graph, floor) = (f.flow.graph(), budget.saturating_sub(MOST_DISTANCE));
        let mut spend = |cost: usize| {
            let is_affordable = *budget >= floor + cost;
            *budget -= if is_affordable { cost } else { 0 };
            is_affordable
        };
        if !self.is_local() {
            return false;
        }
        let (mut pending, mut seen) = (vec![graph.id(start)], FxHashSet::default());
        'blocks: while let Some(id) = pending.pop() {
            for inst in graph.block(id).instructions() {
                if inst.effects().writes && self.is_killed_by(inst, f.layout) {
                    continue 'blocks;
                }
                if !spend(1) || inst.as_marker().is_none() && may_look(inst, location, aliases) {
                    return false;
                }
            }
            if !spend(graph.successors(id).len()) {
                return false;
            }
            pending.extend(graph.successors(id).iter().filter(|&&next| seen.insert(next)));
        }
        true
    }
}

/// Whether some memory must be up to date at an instruction. A volatile access may have a device or a
/// signal handler read any.
pub fn may_look<'f>(inst: Inst<'f>, location: Location<'f>, aliases: &Aliases<'_, 'f>) -> bool {
    let effects = inst.effects();
    (effects.reads || effects.writes) && (inst.is_volatile() || aliases.may_read(inst, location))
}
