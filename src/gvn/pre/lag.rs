//! Carries a value from two or three iterations back, through a row of phis.
//!
//! ```text
//!   for i in 0..n                        x = f(a[0]); y = f(a[1])
//!     use(f(a[i]), f(a[i + 2]))    =>    for i in 0..n
//!                                          z = f(a[i + 2]); use(x, z); x = y; y = z
//! ```
//!
//! The loop might end before it needs `f(a[1])`, so that copy is speculative. It may load `a[1]`
//! because the first iteration is sure to access the same object on both sides of it.
//!
//! A load by itself is cheaper than the moves, and stays. It is noted, for the expressions above it.

use smallvec::{SmallVec, smallvec};

use super::anticipated::Anticipation;
use super::licence::{LEAST_SAVED, Licence};
use super::speculation::Voucher;
use super::translate::Entry;
use super::{Obstacle, Planner};
use crate::gvn::body::{NodeId, Op, Point};
use passes_kit::ir::BlockId;

/// The budget: from how many iterations back a value may come. Each costs a register and a move.
const MAX_LAG: usize = 3;

/// In bytes. What lies between two accesses so near is on the page of one of them, and their
/// distance does not wrap in an index of 16 bits.
const MAX_STRIDE: u64 = 1024;

/// A loop with one way in and one way round.
#[derive(Clone, Copy)]
struct Loop {
    header: BlockId,
    entry: Entry,
    latch: Entry,
}

/// What a value is called one iteration earlier, two earlier and so on, until it is at hand.
struct Row {
    /// The value itself comes first.
    forms: SmallVec<[NodeId; MAX_LAG]>,
    source: NodeId,
}

/// An access that gets to a load's address several iterations before the load does.
struct Forerunner {
    lag: i64,
    /// By how many bytes the addresses move in one iteration.
    stride: i64,
}

impl Planner<'_, '_, '_> {
    /// For an expression that the last iteration lacks, the first phi of a row at `header`.
    pub(super) fn carry(&mut self, node: NodeId, header: BlockId) -> Result<NodeId, Obstacle> {
        let is_load = self.analysis.body.is_load(node);
        let may_lag = self.analysis.f.setting.may_grow()
            && (is_load || self.attempt.licence == Licence::Carried);
        let cycle = may_lag.then(|| self.loop_at(header)).flatten().ok_or(Obstacle::Absent)?;
        if is_load {
            let forerunner = self.forerunner_of(node, cycle).ok_or(Obstacle::Absent)?;
            self.note_readable(node, &forerunner, cycle)?;
            return Err(Obstacle::Carried);
        }
        let Row { forms, source } = self.row_of(node, cycle)?;
        let pays = || self.saved_with(node) >= LEAST_SAVED + forms.len() - 1;
        if !(self.inherits_licence(node, header) || pays()) {
            return Err(Obstacle::Carried);
        }
        let own = self.anticipation(header, self.analysis.body.before(node));
        if own == Anticipation::None {
            return Err(Obstacle::NotAnticipated);
        }
        self.attempt.lags = forms.len() > 1;
        forms.into_iter().rev().try_fold(source, |next, form| {
            let anticipation = if form == node { own } else { Anticipation::UnlessStopped };
            self.link(form, next, cycle, anticipation)
        })
    }

    fn loop_at(&self, header: BlockId) -> Option<Loop> {
        let retreats = |Entry { edge, .. }: Entry| self.analysis.body.edges[edge].retreats;
        let is_header = self.analysis.f.flow.loops().is_header(header);
        let [entry, latch] = is_header.then(|| self.entries(header))?[..] else { return None };
        (!retreats(entry) && retreats(latch)).then_some(Loop { header, entry, latch })
    }

    fn row_of(&mut self, node: NodeId, Loop { header, latch, .. }: Loop) -> Result<Row, Obstacle> {
        let (mut forms, mut form): (SmallVec<_>, _) = (smallvec![], node);
        while forms.len() < MAX_LAG && self.is_born_at(form, header) {
            forms.push(form);
            form = self.translate(form, latch)?;
            let source = match self.obtain(form, self.end_of(latch)) {
                None => self.known_merge(form, header)?,
                found => found,
            };
            if let Some(source) = source {
                return Ok(Row { forms, source });
            }
        }
        Err(Obstacle::Absent)
    }

    /// Whether a node changes from one iteration to the next, and not within one.
    fn is_born_at(&self, node: NodeId, header: BlockId) -> bool {
        self.analysis.terms.born(self.analysis.term(node)) == self.analysis.body.blocks[header].top
    }

    /// The phi for a form, which has the value of `next` from the second iteration on.
    fn link(
        &mut self,
        form: NodeId,
        next: NodeId,
        Loop { header, entry, latch }: Loop,
        anticipation: Anticipation,
    ) -> Result<NodeId, Obstacle> {
        let phi = self.add_merge(form, header)?;
        let (there, end) = (self.translate(form, entry)?, self.end_of(entry));
        let found = self.or_undo(|planner| planner.search(there, end));
        let first = found.or_else(|_| self.insert(there, entry.edge, anticipation))?;
        self.set_entry(phi, entry, first);
        self.set_entry(phi, latch, next);
        Ok(phi)
    }

    /// The load and its forerunner must both be sure to run in the first iteration.
    fn forerunner_of(&mut self, load: NodeId, cycle: Loop) -> Option<Forerunner> {
        let (address, end) = (self.analysis.memory.visits[load].address, self.end_of(cycle.latch));
        // Most loads are alone on their base, and need no translation.
        self.analysis.neighbours(address, end).nth(1)?;
        let earlier = self.translate_address(load, cycle.latch).ok()?;
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let stride = analysis.terms.distance(address, analysis.term(earlier));
        let stride = stride.filter(|stride| (1..=MAX_STRIDE).contains(&stride.unsigned_abs()))?;
        let size = |node: NodeId| match body.nodes[node].op {
            Op::Load(traits) | Op::Store(traits) => traits.size,
            _ => None,
        };
        let is_sure = |point: Point| {
            body.blocks[cycle.header].top < point.node
                && self.anticipation(cycle.header, point) == Anticipation::Certain
        };
        analysis.neighbours(address, end).find_map(|access| {
            let ahead = analysis.terms.distance(address, analysis.memory.visits[access].address)?;
            let lag = (2..=MAX_LAG as i64).find(|&lag| stride.checked_mul(lag) == Some(ahead))?;
            (size(access)? == size(load)?
                && [load, access].map(|at| body.before(at)).into_iter().all(is_sure))
            .then_some(Forerunner { lag, stride })
        })
    }

    /// Records that the addresses between a load's and its forerunner's can be read on the way in.
    fn note_readable(
        &mut self,
        load: NodeId,
        &Forerunner { lag, stride }: &Forerunner,
        Loop { entry, .. }: Loop,
    ) -> Result<(), Obstacle> {
        let info = self.analysis.body.nodes[load];
        let (Op::Load(traits), Some(access)) = (info.op, info.inst().as_access()) else {
            unreachable!("only a load has a forerunner")
        };
        if !stride.unsigned_abs().is_multiple_of(access.address().align.bytes())
            || traits.index_bits < 16
        {
            return Err(Obstacle::MayTrap);
        }
        let pointer = self.translate_address(load, entry)?;
        let first = self.analysis.term(pointer);
        for offset in (1..=lag).map(|steps| steps * stride) {
            let address = self.analysis.terms.sum(first, offset, traits.index_bits);
            self.vouchers.insert((info.value, address, entry.edge), Voucher { pointer, offset });
        }
        Ok(())
    }
}
