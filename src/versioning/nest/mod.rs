//! Reads a nest of loops: how its values move, and how many trips it makes.
//!
//! `recurrence` reads each value as its first, plus steps, and `loads` tells which loads are invariant.
//! From that, `predicate` says what makes a condition hold in every trip, and `exits` counts each loop.

pub mod exits;
pub mod loads;
pub mod predicate;
pub mod recurrence;

use rustc_hash::FxHashMap;

use exits::{CountedExit, Exits};
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Function};
use recurrence::Recurrences;

/// What tests before a loop may draw on.
pub struct Nest<'a, 'f> {
    pub body: &'a Body<'f>,
    /// For each loop of the nest, by its header.
    pub exits: FxHashMap<Block<'f>, Exits<'f>>,
}

impl<'a, 'f> Nest<'a, 'f> {
    /// `loops` is the loop and then those within it. It keeps only the counts that can be computed before
    /// the nest: those that rest on no loop without one.
    pub fn read(
        f: &Function<'f>,
        recurrences: &mut Recurrences<'_, 'f>,
        loops: &[&'a Body<'f>],
        is_check: impl Fn(Block<'f>) -> bool,
    ) -> Self {
        let mut nest = Self { body: loops[0], exits: FxHashMap::default() };
        for each in loops.iter().filter(|each| each.preheader.is_some()) {
            let mut own = Exits::of(recurrences, &f.flow, f.layout, each, &is_check);
            let is_counted = |header| header == each.header || !nest.counts(header).is_empty();
            own.counts.retain(|count| count.stays.steps().all(|step| is_counted(step.header)));
            nest.exits.insert(each.header, own);
        }
        nest
    }

    pub fn counts(&self, header: Block<'f>) -> &[CountedExit<'f>] {
        self.exits.get(&header).map_or(&[], |exits| &exits.counts)
    }
}

/// A function's loops, by their headers.
pub struct BodiesByHeader<'a, 'f>(FxHashMap<Block<'f>, &'a Body<'f>>);

impl<'a, 'f> BodiesByHeader<'a, 'f> {
    pub fn new(bodies: &'a [Body<'f>]) -> Self {
        Self(bodies.iter().map(|body| (body.header, body)).collect())
    }

    /// The loop with this header, and then those within it.
    pub fn nest(&self, header: Block<'f>) -> Vec<&'a Body<'f>> {
        self.0[&header].blocks.iter().filter_map(|block| self.0.get(block).copied()).collect()
    }
}
