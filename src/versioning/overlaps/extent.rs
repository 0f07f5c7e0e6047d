//! Bounds the addresses that an access takes in all the trips of a nest.
//!
//! All arithmetic is modulo two to the 64th. An extent is an arc of that circle, so an address may wrap
//! around, as long as the arc is shorter than the circle.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::versioning::nest::Nest;
use crate::versioning::nest::recurrence::{NoWrap, Recurrences, Step, Steps};
use passes_kit::analysis::arithmetic::{Affine, integer_width};
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::places::Place;
use passes_kit::ir::{
    Access, BinaryOp, CastKind, Function, Inst, Kind, Phi, PoisonFlags, Predicate, Sign, Value,
};

/// The budget: how deep an address is followed.
const MOST_DEPTH: usize = 6;
/// The budget: how many instructions may lie between a counter and its uses.
const MOST_INCREMENTS: usize = 64;
/// These keep the length of an extent far from overflow.
const GREATEST_FACTOR: i64 = 1 << 12;
const GREATEST_BOUND: i64 = 1 << 33;
const MOST_SLACKS: usize = 4;

/// An amount between zero and a bound that is known before the loop.
#[derive(Clone, Copy, PartialEq)]
pub enum Slack<'f> {
    /// The bound is an invariant mask.
    Mask(Value<'f>),
    /// A counter only rises, and a trip begins only while it is less than `end`.
    Distance { counter: Phi<'f>, end: Value<'f> },
}

/// The anchors as of the first trip, plus one of the offsets, some of each slack, and at most each step
/// for each trip.
#[derive(Clone, Default)]
pub struct Extent<'f> {
    /// Each value with the sign by which it is extended, and its factor.
    pub anchors: SmallVec<[(Value<'f>, Sign, i64); 2]>,
    pub least: i64,
    /// For an access, the offset of its last byte.
    pub greatest: i64,
    pub slacks: SmallVec<[(Slack<'f>, i64); 1]>,
    pub steps: Steps<'f>,
    pub no_wraps: SmallVec<[NoWrap<'f>; 1]>,
}

impl<'f> Extent<'f> {
    pub fn of_place(place: Place<'f>) -> Self {
        Self { least: place.start, greatest: place.end - 1, ..Self::at(place.base, Sign::Unsigned) }
    }

    fn at(anchor: Value<'f>, sign: Sign) -> Self {
        Self { anchors: [(anchor, sign, 1)].into_iter().collect(), ..Self::default() }
    }

    fn within(bounds: RangeInclusive<i64>) -> Self {
        Self { least: *bounds.start(), greatest: *bounds.end(), ..Self::default() }
    }

    /// Whether the two differ only in their offsets.
    pub fn moves_with(&self, other: &Self) -> bool {
        (&self.anchors, &self.slacks, &self.steps, &self.no_wraps)
            == (&other.anchors, &other.slacks, &other.steps, &other.no_wraps)
    }

    pub fn covers(&self, place: Place<'f>) -> bool {
        let other = Self::of_place(place);
        self.moves_with(&other) && self.least <= other.least && other.greatest <= self.greatest
    }

    pub fn widen(&mut self, other: &Self) {
        (self.least, self.greatest) =
            (self.least.min(other.least), self.greatest.max(other.greatest));
    }

    pub fn moving_parts(&self) -> usize {
        self.slacks.len() + self.steps.len() + self.no_wraps.len()
    }

    fn add(mut self, other: Self, factor: i64) -> Option<Self> {
        let times = |own: i64| {
            own.checked_mul(factor).filter(|it| it.unsigned_abs() <= GREATEST_FACTOR as u64)
        };
        (factor > 0 || other.slacks.is_empty()).then_some(())?;
        let ends = [other.least.checked_mul(factor)?, other.greatest.checked_mul(factor)?];
        self.least = self.least.checked_add(ends[0].min(ends[1]))?;
        self.greatest = self.greatest.checked_add(ends[0].max(ends[1]))?;
        for (anchor, sign, own) in other.anchors {
            self.anchors.push((anchor, sign, times(own)?));
        }
        for (slack, own) in other.slacks {
            self.slacks.push((slack, times(own)?));
        }
        // A step is a bound, so two of them do not cancel.
        for step in other.steps {
            self.steps.push(Step {
                factor: step
                    .factor
                    .checked_mul(factor)
                    .filter(|it| it.unsigned_abs() <= GREATEST_BOUND as u64)?,
                ..step
            });
        }
        self.no_wraps.extend(other.no_wraps);
        let is_modest = |end: i64| end.unsigned_abs() <= (GREATEST_BOUND * GREATEST_FACTOR) as u64;
        (is_modest(self.least) && is_modest(self.greatest) && self.slacks.len() <= MOST_SLACKS)
            .then_some(self)
    }
}

/// A value as a phi of the loop's header, plus a bounded amount.
#[derive(Clone, Copy)]
struct Growth<'f> {
    counter: Phi<'f>,
    least: i64,
    greatest: i64,
    /// The signs with which that sum is exact.
    flags: PoisonFlags,
}

pub struct Extents<'a, 'r, 'f> {
    pub f: &'a Function<'f>,
    pub nest: &'a Nest<'a, 'f>,
    pub recurrences: &'a mut Recurrences<'r, 'f>,
}

impl<'f> Extents<'_, '_, 'f> {
    pub fn of_access(&mut self, access: Access<'f>) -> Option<Extent<'f>> {
        let last_byte = i64::from(access.info().size?) - 1;
        Extent::within(0..=last_byte).add(self.of(access.pointer(), MOST_DEPTH)?, 1)
    }

    /// For a value of 64 bits.
    fn of(&mut self, value: Value<'f>, depth: usize) -> Option<Extent<'f>> {
        (integer_width(value.ty(), self.f.layout)? == 64).then_some(())?;
        let Some(inst) = self.nest.body.definition(value) else {
            return Some(match value.as_int() {
                Some(number) => Extent::within(number..=number),
                None => Extent::at(value, Sign::Unsigned),
            });
        };
        let depth = depth.checked_sub(1)?;
        let by_terms =
            Affine::of(value, self.f.layout).and_then(|Affine { terms, offset, .. }| {
                let start = Extent::within(offset..=offset);
                terms
                    .iter()
                    .try_fold(start, |sum, &(term, factor)| sum.add(self.of(term, depth)?, factor))
            });
        let (narrow, sign) = match inst.kind() {
            Kind::Cast(cast, CastKind::Extend(sign)) => (cast.source(), sign),
            _ => (value, Sign::Unsigned),
        };
        by_terms
            .or_else(|| self.by_recurrence(value))
            .or_else(|| self.by_growth(narrow, sign))
            .or_else(|| self.by_mask(narrow).filter(|_| sign == Sign::Unsigned))
            .or_else(|| self.bounds(value).map(Extent::within))
    }

    fn by_recurrence(&mut self, value: Value<'f>) -> Option<Extent<'f>> {
        let recurrence = self.recurrences.of(value).ok()?;
        let mut steps =
            recurrence.steps.iter().chain(recurrence.no_wraps.iter().flat_map(|it| &it.steps));
        steps.all(|step| !self.nest.counts(step.header).is_empty()).then_some(())?;
        Some(Extent {
            steps: recurrence.steps,
            no_wraps: recurrence.no_wraps,
            ..Extent::at(value, Sign::Unsigned)
        })
    }

    /// For a counter whose steps vary. If it has fewer than 64 bits, it is extended with `sign`.
    fn by_growth(&mut self, value: Value<'f>, sign: Sign) -> Option<Extent<'f>> {
        let (body, mut budget) = (self.nest.body, MOST_INCREMENTS);
        let here = self.growth(value, &mut budget)?;
        let next = here.counter.value_from(body.latch);
        let trip = self.growth(next, &mut budget).filter(|it| it.counter == here.counter)?;
        let is_exact = |growth: Growth<'f>, sign| {
            growth.flags.no_wrap_signs().any(|it| it == sign)
                && (sign == Sign::Signed || growth.least >= 0)
        };
        let is_wide = integer_width(value.ty(), self.f.layout)? == 64;
        (is_wide || is_exact(here, sign) && is_exact(trip, sign)).then_some(())?;
        let mut extent = Extent {
            least: here.least,
            greatest: here.greatest,
            ..Extent::at(here.counter.into(), sign)
        };
        if !self.nest.counts(body.header).is_empty() {
            let factors =
                [trip.least.min(0), trip.greatest.max(0)].into_iter().filter(|&it| it != 0);
            extent.steps.extend(factors.map(|factor| Step {
                header: body.header,
                factor,
                scale: None,
            }));
            return Some(extent);
        }
        (is_exact(trip, Sign::Unsigned) && sign == Sign::Unsigned).then_some(())?;
        let end =
            Check::towards(body.latch, body.header)?.parts.iter().find_map(|part| {
                match part.comparison()? {
                    (Predicate::Less(Sign::Unsigned), [left, end])
                    | (Predicate::Greater(Sign::Unsigned), [end, left]) => {
                        Some(end).filter(|_| left == next && self.is_invariant(end))
                    }
                    _ => None,
                }
            })?;
        extent.slacks.push((Slack::Distance { counter: here.counter, end }, 1));
        Some(extent)
    }

    fn growth(&self, value: Value<'f>, budget: &mut usize) -> Option<Growth<'f>> {
        let (body, inst) = (self.nest.body, self.nest.body.definition(value)?);
        *budget = budget.checked_sub(1)?;
        let choices: SmallVec<[_; 4]> = match inst.kind() {
            Kind::Phi(counter) if counter.block() == body.header => {
                return Some(Growth {
                    counter,
                    least: 0,
                    greatest: 0,
                    flags: PoisonFlags::no_wrap_if(|_| true),
                });
            }
            Kind::Phi(phi) => phi.incoming().into_iter().map(|(_, entry)| entry).collect(),
            Kind::Select(select) => select.arms().into_iter().collect(),
            _ => return self.growth_of_sum(inst, budget),
        };
        let mut choices = choices.into_iter().map(|choice| self.growth(choice, budget));
        let first = choices.next()??;
        choices.try_fold(first, |one, other| {
            let other = other.filter(|it| it.counter == one.counter)?;
            let (least, greatest) = (one.least.min(other.least), one.greatest.max(other.greatest));
            let has = |growth: Growth<'f>, sign| growth.flags.no_wrap_signs().any(|it| it == sign);
            Some(Growth {
                least,
                greatest,
                flags: PoisonFlags::no_wrap_if(|sign| has(one, sign) && has(other, sign)),
                ..one
            })
        })
    }

    fn growth_of_sum(&self, inst: Inst<'f>, budget: &mut usize) -> Option<Growth<'f>> {
        let affine = Affine::of(inst.into(), self.f.layout)?;
        let (mut added, mut earlier) = (Extent::within(affine.offset..=affine.offset), None);
        let mut is_rising = affine.offset >= 0;
        for &(term, factor) in &affine.terms {
            match (factor == 1 && earlier.is_none()).then(|| self.growth(term, budget)).flatten() {
                Some(growth) => earlier = Some(growth),
                None => {
                    let bounds = self.bounds(term)?;
                    is_rising &= factor > 0 && *bounds.start() >= 0;
                    added = added.add(Extent::within(bounds), factor)?;
                }
            }
        }
        let earlier = earlier?;
        let Extent { least, greatest, .. } =
            added.add(Extent::within(earlier.least..=earlier.greatest), 1)?;
        let is_exact = |sign| {
            affine.is_exact(sign)
                && (sign == Sign::Signed || is_rising)
                && earlier.flags.no_wrap_signs().any(|it| it == sign)
        };
        Some(Growth { least, greatest, flags: PoisonFlags::no_wrap_if(is_exact), ..earlier })
    }

    fn by_mask(&mut self, value: Value<'f>) -> Option<Extent<'f>> {
        let inst = value.as_inst().filter(|it| matches!(it.kind(), Kind::Binary(BinaryOp::And)))?;
        let mask = inst.operands().find(|&it| !it.is_constant() && self.is_invariant(it))?;
        Some(Extent { slacks: [(Slack::Mask(mask), 1)].into_iter().collect(), ..Extent::default() })
    }

    fn bounds(&self, value: Value<'f>) -> Option<RangeInclusive<i64>> {
        let bounds = value.ty().is_int().then(|| value.signed_bounds(self.f.layout))??;
        (-GREATEST_BOUND <= *bounds.start() && *bounds.end() <= GREATEST_BOUND).then_some(bounds)
    }

    fn is_invariant(&mut self, value: Value<'f>) -> bool {
        self.recurrences.of(value).is_ok_and(|it| it.is_invariant())
    }
}
