//! Turns what a fast copy takes for granted into pairs of a range and the fields that it must miss.

use std::fmt;

use rustc_hash::FxHashSet;

use super::profit::{BreakEven, Prospect, break_even};
use super::range::{AddressRange, RangeFinder, Slack};
use crate::versioning::nest::Nest;
use crate::versioning::nest::loads::{EarlyLoads, LoopWriters};
use crate::versioning::nest::recurrence::Recurrences;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::places::Place;
use passes_kit::ir::{Access, Aliases, Block, Copies, Function, Inst, Layout};

/// The budget: how many pairs are tested before one loop.
const MOST_PAIRS: usize = 12;

/// What must miss a field.
#[derive(Clone, Copy, PartialEq)]
enum Other<'f> {
    /// Another field, whose accesses may have left the loop.
    Fixed(Place<'f>),
    Moving(Access<'f>),
}

pub struct Assumptions<'f> {
    apart: Vec<(Place<'f>, Other<'f>)>,
    gain: f64,
    /// For remarks.
    pub location: Inst<'f>,
}

impl<'f> Assumptions<'f> {
    pub fn of(prospect: &Prospect<'_, 'f>, fast: &Copies<'f>, layout: Layout<'f>) -> Self {
        let other = |&access: &Access<'f>| match Place::of(access.into(), layout) {
            Some(place) if prospect.body.definition(place.base).is_none() => Other::Fixed(place),
            _ => Other::Moving(fast.inst(access).as_access().expect("it is a copy")),
        };
        let apart = prospect
            .promotions
            .iter()
            .flat_map(|plan| plan.apart().iter().map(|it| (plan.place(), other(it))));
        Self { apart: apart.collect(), gain: prospect.gain, location: prospect.body.location() }
    }
}

/// The test of one struct against one array.
pub struct Pair<'f> {
    /// From the first of the fields to the end of the last.
    pub fields: Place<'f>,
    pub range: AddressRange<'f>,
}

/// What keeps the short runs of a loop from paying for the tests.
#[derive(Clone, Copy)]
pub enum Gate<'f> {
    Trips(i64),
    /// A loop that is not counted must have so far to go.
    Distance {
        slack: Slack<'f>,
        least: i64,
    },
}

pub struct Plan<'a, 'f> {
    pub nest: Nest<'a, 'f>,
    pub early_loads: EarlyLoads<'f>,
    pub gate: Option<Gate<'f>>,
    pub pairs: Vec<Pair<'f>>,
}

pub enum Obstacle {
    /// Holds a summary of the access.
    Unbounded(String),
    Unprofitable,
}

impl<'a, 'f> Plan<'a, 'f> {
    /// `loops` is the fast copy and then the loops within it.
    pub fn new(
        f: &Function<'f>,
        aliases: &Aliases<'_, 'f>,
        loops: &[&'a Body<'f>],
        checks: &FxHashSet<Block<'f>>,
        assumptions: &Assumptions<'f>,
        eagerness: Eagerness,
    ) -> Result<Self, Obstacle> {
        let body = loops[0];
        // The copy's first trip may load through a field that the loop itself would have overwritten, so
        // it does not show that a load is safe before the tests.
        let mut recurrences = Recurrences::new(f, body, LoopWriters::new(f, body, aliases, &[]));
        let nest = Nest::read(f, &mut recurrences, loops, |block| checks.contains(&block));
        let mut ranges = RangeFinder { f, nest: &nest, recurrences: &mut recurrences };
        let mut pairs = Vec::<Pair<'f>>::new();
        for &(fields, other) in &assumptions.apart {
            let range = match other {
                Other::Fixed(place) => AddressRange::of_place(place),
                // A load that only fed a promoted field's old phi.
                Other::Moving(access) if access.is_erased() => continue,
                Other::Moving(access) => {
                    ranges.of_access(access).ok_or_else(|| Obstacle::Unbounded(access.summary()))?
                }
            };
            // A test of A against B is one of B against A as well.
            let is_mirrored = |pair: &Pair<'f>| {
                matches!(other, Other::Fixed(place) if pair.fields.covers(place))
                    && pair.range.covers(fields)
            };
            if !pairs.iter().any(is_mirrored) {
                add_pair(&mut pairs, Pair { fields, range });
            }
        }
        let gate = match eagerness {
            _ if pairs.len() > MOST_PAIRS => return Err(Obstacle::Unprofitable),
            Eagerness::Force => None,
            Eagerness::WhereItPays => gate(&nest, &pairs, assumptions.gain)?,
        };
        Ok(Self { nest, early_loads: recurrences.into_early_loads(), gate, pairs })
    }
}

/// Widens an earlier pair instead, if that is of the same struct and array.
fn add_pair<'f>(pairs: &mut Vec<Pair<'f>>, new: Pair<'f>) {
    let is_alike =
        |it: &&mut Pair<'f>| it.fields.base == new.fields.base && it.range.moves_with(&new.range);
    match pairs.iter_mut().find(is_alike) {
        Some(pair) => {
            pair.fields = pair.fields.hull(new.fields);
            pair.range.widen(&new.range);
        }
        None => pairs.push(new),
    }
}

fn gate<'f>(
    nest: &Nest<'_, 'f>,
    pairs: &[Pair<'f>],
    gain: f64,
) -> Result<Option<Gate<'f>>, Obstacle> {
    let steps = pairs.iter().map(|pair| pair.range.moving_parts()).sum();
    let mut slacks = pairs.iter().flat_map(|pair| &pair.range.slacks).map(|term| term.slack);
    match break_even(gain, pairs.len(), steps) {
        BreakEven::AtOnce => Ok(None),
        BreakEven::After(trips) => match &nest.exits[&nest.body.header] {
            exits if exits.uncounted == 0 && !exits.counts.is_empty() => {
                Ok(Some(Gate::Trips(trips)))
            }
            exits if exits.uncounted == 1 && exits.counts.is_empty() => {
                let distance = slacks.find(|slack| matches!(slack, Slack::Distance { .. }));
                Ok(Some(Gate::Distance {
                    slack: distance.ok_or(Obstacle::Unprofitable)?,
                    least: trips,
                }))
            }
            // It may leave after one trip, however great its count.
            _ => Err(Obstacle::Unprofitable),
        },
        BreakEven::TooLate => Err(Obstacle::Unprofitable),
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unbounded(access) => write!(
                out,
                "{access} may touch them, and its addresses cannot be bounded before the loop"
            ),
            Self::Unprofitable => {
                out.write_str("the tests for overlaps would cost more than they save")
            }
        }
    }
}
