//! What lies behind a pointer that is chosen or indexed at run time.

use rustc_hash::FxHashMap;

use super::obstacle::{Obstacle, Reason};
use super::span::Span;
use super::uses::advance;
use passes_kit::analysis::pointers::{PointerUse, is_only_looked_at};
use passes_kit::ir::{Access, Function, Inst, Kind, Layout, Offset, Use, Value};

/// The budget: how many pointers are followed behind one use. Past it, the alloca stays.
const MAX_POINTERS: usize = 128;

/// An offset that stands for no bound, and can still be added to.
const BEYOND_ANY_ALLOCA: i64 = 1 << 60;

/// Two offsets below this do not wrap in an index of 16 bits.
pub const SMALL_OFFSET: i64 = 1 << 14;

pub struct Indirect<'f> {
    /// Where the alloca's address enters a select, a phi or a variable `getelementptr`.
    pub entry: Use<'f>,
    /// That instruction, and all the pointers that are computed from it.
    pub pointers: Vec<Inst<'f>>,
    pub accesses: Vec<Access<'f>>,
    /// Users that read and are not loads.
    pub readers: Vec<Inst<'f>>,
    /// The offset in the alloca of the pointer that enters.
    pub offset: u64,
    /// The bytes between which all those pointers and accesses stay, if that is known.
    pub reach: Option<Span>,
    /// The same by the bounds of variable indices. It becomes `reach` only where that frees other
    /// bytes.
    pub indexed_reach: Option<Span>,
}

impl<'f> Indirect<'f> {
    /// Follows the pointer that `entry` makes from `offset` in an alloca of `size` bytes.
    pub fn behind(
        f: &Function<'f>,
        entry: Use<'f>,
        offset: i64,
        size: u64,
    ) -> Result<Self, Obstacle<'f>> {
        let (mut pointers, mut accesses, mut readers) = (Vec::new(), Vec::new(), Vec::new());
        let mut reach =
            Reach { low: offset, high: offset.saturating_add(1), is_known: (offset as u64) < size };
        let (mut offsets, mut is_indexed) = (FxHashMap::default(), false);
        // A pointer's least and greatest offset.
        let mut pending = vec![(entry, [offset; 2])];
        while let Some((at, [low, high])) = pending.pop() {
            if let Some(access) = at.as_access() {
                let bytes = access.bytes_touched(f.layout).ok_or(Reason::Size.at(access))?;
                reach.include(high.saturating_add_unsigned(bytes));
                accesses.push(access);
            } else if is_only_looked_at(at) {
                reach.is_known = false;
                readers.push(at.user);
            } else {
                let step = step_of(at)?;
                is_indexed |= step.is_none();
                let after = match step {
                    Some(step) => after_step(f.layout, at.user, [low, high], step),
                    None => after_index(f.layout, at.user, low).filter(|_| low == high),
                };
                reach.is_known &= after.is_some_and(|[low, high]| low <= high);
                let ends = after.unwrap_or([low, high]);
                ends.into_iter().for_each(|end| reach.include(end));
                // A pointer that is met at two offsets may be stepping round a loop.
                let earlier = offsets.insert(at.user, ends);
                reach.is_known &= earlier.is_none_or(|earlier| earlier == ends);
                if earlier.is_none() {
                    pointers.push(at.user);
                    pending.extend(f.code.uses(at.user).map(|at| (at, ends)));
                }
            }
            if pointers.len() > MAX_POINTERS {
                return Err(Reason::Budget("pointers behind one select or phi").at(entry.user));
            }
        }
        let (reach, indexed_reach) = match reach.within(size) {
            _ if accesses.is_empty() && readers.is_empty() => (Some(Span::new(0, 0)), None),
            span if is_indexed => (None, span),
            span => (span, None),
        };
        Ok(Self { entry, pointers, accesses, readers, offset: offset as u64, reach, indexed_reach })
    }

    /// Whether its pointers feed nothing but each other.
    pub fn is_unused(&self) -> bool {
        self.accesses.is_empty() && self.readers.is_empty()
    }

    pub fn writes(&self) -> bool {
        self.accesses.iter().any(|access| access.is_store())
    }
}

/// The offsets that have been met so far.
struct Reach {
    low: i64,
    high: i64,
    is_known: bool,
}

impl Reach {
    fn include(&mut self, offset: i64) {
        (self.low, self.high) = (self.low.min(offset), self.high.max(offset));
    }

    /// What runs past the end of this alloca is meant for another alternative.
    fn within(self, size: u64) -> Option<Span> {
        (self.is_known && self.low >= 0)
            .then(|| Span { start: self.low as u64, end: size.min(self.high as u64) })
    }
}

/// What an instruction adds to the pointer that it hands on, if that is a constant.
fn step_of(at: Use<'_>) -> Result<Option<i64>, Obstacle<'_>> {
    match PointerUse::of(at) {
        PointerUse::Choice | PointerUse::Cast => Ok(Some(0)),
        PointerUse::Offset(gep) => {
            Ok(gep.offset().filter(|step| step.variable.is_none()).map(|step| step.constant))
        }
        _ => Err(Reason::Escapes.at(at.user)),
    }
}

/// The least and the greatest offset after a constant step.
fn after_step<'f>(
    layout: Layout<'f>,
    user: Inst<'f>,
    [low, high]: [i64; 2],
    step: i64,
) -> Option<[i64; 2]> {
    if low == high {
        return Some([advance(layout, user.into(), low, step); 2]);
    }
    // All such steps together must be too short to wrap around.
    let all = step.saturating_mul(4 * MAX_POINTERS as i64);
    let is_short = all.unsigned_abs() < BEYOND_ANY_ALLOCA as u64
        && advance(layout, user.into(), all, 0) == all;
    is_short.then(|| [low, high].map(|end| end.saturating_add(step)))
}

/// The least and the greatest offset after a `getelementptr` with one variable index. No index may
/// be negative, for `inbounds` binds each partial sum too.
fn after_index<'f>(layout: Layout<'f>, user: Inst<'f>, offset: i64) -> Option<[i64; 2]> {
    let Kind::Gep(gep) = user.kind() else { return None };
    let Offset { constant, variable } = gep.offset()?;
    let (index, scale) = variable.filter(|&(_, scale)| scale > 0)?;
    let exactly = |index: i64| {
        let sum = index.checked_mul(scale)?.checked_add(constant)?.checked_add(offset)?;
        (advance(layout, user.into(), sum, 0) == sum).then_some(sum)
    };
    let is_small = |other: Value<'f>| {
        other == index || other.as_int().is_some_and(|other| (0..SMALL_OFFSET).contains(&other))
    };
    let by_bounds = || {
        let bounds = index.signed_bounds(layout).filter(|bounds| *bounds.start() >= 0)?;
        Some([exactly(*bounds.start())?, exactly(*bounds.end())?])
    };
    let only_rises = gep.flags().no_signed_wrap && gep.flags().no_unsigned_wrap;
    let bounds = by_bounds().filter(|_| constant >= 0 && gep.operands().skip(1).all(is_small));
    bounds.or(only_rises.then_some([offset, BEYOND_ANY_ALLOCA]))
}
