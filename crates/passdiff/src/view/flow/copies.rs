//! Tells how the loops of optimised code stand to those of the source, by their places and by the names that
//! LLVM gives.

use std::iter;

use rustc_hash::FxHashSet;

use super::Flow;
use super::loops::{Loop, Part};
use crate::view::text;

/// The copies of one loop have the same.
#[derive(PartialEq, Eq, Hash)]
pub enum Origin {
    Place(usize),
    Unknown(usize),
}

impl Flow<'_> {
    /// The place of a block's terminator.
    pub(super) fn ending(&self, block: usize) -> Option<usize> {
        self.blocks[block].instructions.last().map(|it| it.place).filter(|&it| (self.has_line)(it))
    }

    pub(super) fn origin(&self, number: usize) -> Origin {
        let Loop { latches, headers, .. } = &self.loops[number];
        // LLVM 18 may give a vectorised loop's place only to the branch that enters it.
        let entry = headers.first().and_then(|&it| self.dominators[it]);
        let place = latches.iter().chain(headers).chain(&entry).find_map(|&it| self.ending(it));
        place.map_or(Origin::Unknown(number), Origin::Place)
    }

    /// Whether it holds the latch of a loop around it, or a copy of that. Threading leaves a state that leads to itself
    /// so, and its trips are those of the machine.
    pub(super) fn holds_an_outer_latch(&self, number: usize) -> bool {
        let inner = &self.loops[number];
        let around = iter::successors(inner.parent, |&it| self.loops[it].parent);
        let latches = around.flat_map(|it| &self.loops[it].latches);
        let theirs: Vec<_> = latches.filter_map(|&it| self.ending(it)).collect();
        inner.blocks.iter().filter_map(|&it| self.ending(it)).any(|it| theirs.contains(&it))
    }

    /// How often some copies of a loop run through all its trips. To unroll or peel the loop around it leaves
    /// `body.1` or `body.peel` beside `body`, and those share no trips.
    pub(super) fn rounds(&self, copies: impl Iterator<Item = usize>) -> usize {
        let names: FxHashSet<_> =
            copies.map(|it| self.blocks[self.loops[it].headers[0]].name).collect();
        let is_further = |name: &&&str| {
            name.rsplit_once('.').is_some_and(|(first, round)| {
                names.contains(first) && (round.starts_with("peel") || round.parse::<u32>().is_ok())
            })
        };
        1 + names.iter().filter(is_further).count()
    }

    /// How many trips of the source one trip makes. LLVM tells that only in the names of its counters:
    /// `index.next` is the vectoriser's, and `i.next.3` is the last of four unrolled steps.
    pub(super) fn stride(&self, number: usize) -> f64 {
        let of_counter = |instruction: &str| {
            let (name, rest) = text::definition(instruction);
            let (counter, copy) = name?.rsplit_once(".next")?;
            let step =
                rest.strip_prefix("add ")?.split(", ").nth(1)?.parse::<i64>().ok()?.unsigned_abs();
            let unrolled =
                || copy.rsplit_once('.')?.1.parse::<u64>().ok().map(|last| step.min(last + 1));
            if counter == "index" { Some(step) } else { unrolled() }
        };
        let own = self.loops[number]
            .parts
            .iter()
            .filter_map(|&part| if let Part::Block(it) = part { Some(it) } else { None });
        let instructions = own.flat_map(|it| self.blocks[it].instructions);
        instructions.filter_map(|it| of_counter(&it.text)).fold(1, u64::max) as f64
    }
}
