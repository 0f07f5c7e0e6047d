//! Bounds the addresses that an access takes in all the trips of a nest.
//!
//! All arithmetic is modulo two to the 64th. A range is an arc of that circle, so an address may wrap
//! around, as long as the arc is shorter than the circle.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};

use crate::versioning::nest::Nest;
use crate::versioning::nest::recurrence::{NoWrap, Recurrences, Step, Steps};
use passes_kit::analysis::arithmetic::{Affine, integer_width};
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::counters::Increment;
use passes_kit::analysis::places::Place;
use passes_kit::ir::{Access, BinaryOp, CastKind, Function, Kind, Phi, Predicate, Sign, Value};

/// The budget: how deep an address is followed.
const MOST_DEPTH: usize = 6;
/// The budget: how many instructions may lie between a counter and its uses.
const MOST_INCREMENTS: usize = 64;
/// The budget: how many of the header's phis are tried as the counter of one address.
const MOST_COUNTERS: usize = 32;
/// These keep the length of a range far from overflow.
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

/// A value as of the first trip, extended with a sign and multiplied.
#[derive(Clone, Copy, PartialEq)]
pub struct Anchor<'f> {
    pub value: Value<'f>,
    pub sign: Sign,
    pub factor: i64,
}

/// A slack, multiplied by a positive factor.
#[derive(Clone, Copy, PartialEq)]
pub struct SlackTerm<'f> {
    pub slack: Slack<'f>,
    pub factor: i64,
}

/// All the addresses of this form:
///
/// ```text
///   sum(anchors) + offset + sum(factor * s) + sum(step * t)
/// ```
///
/// Here `least <= offset <= greatest`, each `s` is from zero to its slack's bound, and each `t` is from zero
/// to the last trip of its step's loop.
#[derive(Clone, Default)]
pub struct AddressRange<'f> {
    pub anchors: SmallVec<[Anchor<'f>; 2]>,
    pub least: i64,
    /// For an access, the offset of its last byte.
    pub greatest: i64,
    pub slacks: SmallVec<[SlackTerm<'f>; 1]>,
    pub steps: Steps<'f>,
    pub no_wraps: SmallVec<[NoWrap<'f>; 1]>,
}

impl<'f> AddressRange<'f> {
    pub fn of_place(place: Place<'f>) -> Self {
        Self { least: place.start, greatest: place.end - 1, ..Self::at(place.base, Sign::Unsigned) }
    }

    fn at(value: Value<'f>, sign: Sign) -> Self {
        Self { anchors: smallvec![Anchor { value, sign, factor: 1 }], ..Self::default() }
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
        if factor == 0 {
            return Some(self);
        }
        let times = |own: i64| {
            own.checked_mul(factor).filter(|it| it.unsigned_abs() <= GREATEST_FACTOR as u64)
        };
        (factor > 0 || other.slacks.is_empty()).then_some(())?;
        let ends = [other.least.checked_mul(factor)?, other.greatest.checked_mul(factor)?];
        self.least = self.least.checked_add(ends[0].min(ends[1]))?;
        self.greatest = self.greatest.checked_add(ends[0].max(ends[1]))?;
        for anchor in other.anchors {
            self.anchors.push(Anchor { factor: times(anchor.factor)?, ..anchor });
        }
        for term in other.slacks {
            self.slacks.push(SlackTerm { factor: times(term.factor)?, ..term });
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

pub struct RangeFinder<'a, 'r, 'f> {
    pub f: &'a Function<'f>,
    pub nest: &'a Nest<'a, 'f>,
    pub recurrences: &'a mut Recurrences<'r, 'f>,
}

impl<'f> RangeFinder<'_, '_, 'f> {
    pub fn of_access(&mut self, access: Access<'f>) -> Option<AddressRange<'f>> {
        let last_byte = i64::from(access.info().size?) - 1;
        AddressRange::within(0..=last_byte).add(self.of(access.pointer(), MOST_DEPTH)?, 1)
    }

    /// For a value of 64 bits.
    fn of(&mut self, value: Value<'f>, depth: usize) -> Option<AddressRange<'f>> {
        (integer_width(value.ty(), self.f.layout)? == 64).then_some(())?;
        let Some(inst) = self.nest.body.definition(value) else {
            return Some(match value.as_int() {
                Some(number) => AddressRange::within(number..=number),
                None => AddressRange::at(value, Sign::Unsigned),
            });
        };
        let depth = depth.checked_sub(1)?;
        let by_terms =
            Affine::of(value, self.f.layout).and_then(|Affine { terms, offset, .. }| {
                let start = AddressRange::within(offset..=offset);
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
            .or_else(|| self.by_increments(narrow, sign))
            .or_else(|| self.by_mask(narrow).filter(|_| sign == Sign::Unsigned))
            .or_else(|| self.bounds(value).map(AddressRange::within))
    }

    fn by_recurrence(&mut self, value: Value<'f>) -> Option<AddressRange<'f>> {
        let recurrence = self.recurrences.of(value).ok()?;
        let mut steps =
            recurrence.steps.iter().chain(recurrence.no_wraps.iter().flat_map(|it| &it.steps));
        steps.all(|step| !self.nest.counts(step.header).is_empty()).then_some(())?;
        Some(AddressRange {
            steps: recurrence.steps,
            no_wraps: recurrence.no_wraps,
            ..AddressRange::at(value, Sign::Unsigned)
        })
    }

    /// For a counter whose steps vary. If it has fewer than 64 bits, it is extended with `sign`.
    fn by_increments(&mut self, value: Value<'f>, sign: Sign) -> Option<AddressRange<'f>> {
        let (f, body) = (self.f, self.nest.body);
        let increment = |counter, value| {
            Increment::between(&f.flow, f.layout, counter, value, &mut { MOST_INCREMENTS })
        };
        let mut counters =
            body.header.phis().filter(|phi| phi.ty() == value.ty()).take(MOST_COUNTERS);
        let (counter, here) = counters.find_map(|phi| Some((phi, increment(phi, value)?)))?;
        let next = counter.value_from(body.latch);
        let trip = increment(counter, next)?;
        let is_exact =
            |it: Increment, sign| it.is_exact(sign) && (sign == Sign::Signed || it.least >= 0);
        let is_wide = integer_width(value.ty(), f.layout)? == 64;
        (is_wide || is_exact(here, sign) && is_exact(trip, sign)).then_some(())?;
        let mut range = AddressRange {
            least: here.least,
            greatest: here.most,
            ..AddressRange::at(counter.into(), sign)
        };
        if !self.nest.counts(body.header).is_empty() {
            let factors = [trip.least.min(0), trip.most.max(0)].into_iter().filter(|&it| it != 0);
            range.steps.extend(factors.map(|factor| Step {
                header: body.header,
                factor,
                scale: None,
            }));
            return Some(range);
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
        range.slacks.push(SlackTerm { slack: Slack::Distance { counter, end }, factor: 1 });
        Some(range)
    }

    fn by_mask(&mut self, value: Value<'f>) -> Option<AddressRange<'f>> {
        let inst = value.as_inst().filter(|it| matches!(it.kind(), Kind::Binary(BinaryOp::And)))?;
        let mask = inst.operands().find(|&it| !it.is_constant() && self.is_invariant(it))?;
        Some(AddressRange {
            slacks: smallvec![SlackTerm { slack: Slack::Mask(mask), factor: 1 }],
            ..AddressRange::default()
        })
    }

    fn bounds(&self, value: Value<'f>) -> Option<RangeInclusive<i64>> {
        let bounds = value.ty().is_int().then(|| value.signed_bounds(self.f.layout))??;
        (-GREATEST_BOUND <= *bounds.start() && *bounds.end() <= GREATEST_BOUND).then_some(bounds)
    }

    fn is_invariant(&mut self, value: Value<'f>) -> bool {
        self.recurrences.of(value).is_ok_and(|it| it.is_invariant())
    }
}
