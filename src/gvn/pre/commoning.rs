//! Predictive commoning: carries a value from two or three iterations back, through a row of phis.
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

use passes_kit::ir::BlockId;
use smallvec::{SmallVec, smallvec};

use super::anticipation::{Anticipation, anticipation};
use super::history::History;
use super::insert::{self, Rules};
use super::obstacle::Obstacle;
use super::savings::{LEAST_SAVED, saved_with};
use super::search::Search;
use super::speculation::{SafeAddress, SafeAddresses};
use super::strategy::{self, Strategy};
use crate::gvn::body::{NodeId, Op, Point};
use crate::gvn::known::Known;
use crate::gvn::values::{Entry, Values};

/// The budget: from how many iterations back a value may come. Each costs a register and a move.
const MAX_DISTANCE: usize = 3;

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
    forms: SmallVec<[NodeId; MAX_DISTANCE]>,
    source: NodeId,
}

/// An access that gets to a load's address several iterations before the load does.
struct Forerunner {
    distance: i64,
    /// By how many bytes the addresses move in one iteration.
    stride: i64,
}

impl Loop {
    fn at(values: &Values<'_, '_>, header: BlockId) -> Option<Self> {
        let (f, retreats) =
            (values.function(), |entry: Entry| values.body().edges[entry.edge].retreats);
        let mut entries = values.live_entries(header);
        let (Some(entry), Some(latch), None) = (entries.next(), entries.next(), entries.next())
        else {
            return None;
        };
        (f.setting.may_grow()
            && f.flow.loops().is_header(header)
            && !retreats(entry)
            && retreats(latch))
        .then_some(Self { header, entry, latch })
    }
}

/// For an expression that the last iteration lacks: the first phi of a row at `header`, and from how
/// many iterations back the value comes.
pub fn carry<'f>(
    search: &mut Search<'_, '_, 'f>,
    rules: Rules<'_, 'f>,
    history: &History,
    node: NodeId,
    header: BlockId,
) -> Result<(NodeId, usize), Obstacle> {
    let cycle = (rules.strategy == Strategy::Carried).then(|| Loop::at(search.values(), header));
    let cycle = cycle.flatten().ok_or(Obstacle::Absent)?;
    let Row { forms, source } = row_of(search, node, cycle)?;
    let (values, ledger, distance) = (search.values(), search.ledger(), forms.len());
    let pays = || saved_with(values, ledger, node) >= LEAST_SAVED + distance - 1;
    if !(strategy::extends_large_one(values, ledger, history, node, header) || pays()) {
        return Err(Obstacle::Carried);
    }
    let own = anticipation(values, header, values.body().before(node));
    if own == Anticipation::None {
        return Err(Obstacle::NotAnticipated);
    }
    let first = forms.into_iter().rev().try_fold(source, |next, form| {
        link(
            search,
            rules,
            [form, next],
            cycle,
            if form == node { own } else { Anticipation::UnlessStopped },
        )
    });
    Ok((first?, distance))
}

fn row_of(
    search: &mut Search<'_, '_, '_>,
    node: NodeId,
    Loop { header, latch, .. }: Loop,
) -> Result<Row, Obstacle> {
    let body = search.values().body();
    let (top, end) = (body.blocks[header].top, body.start_of(latch.edge));
    let (mut forms, mut form): (SmallVec<_>, _) = (smallvec![], node);
    // It must change from one iteration to the next, and not within one.
    while forms.len() < MAX_DISTANCE && search.values().born(form) == top {
        forms.push(form);
        form = search.translate(form, latch)?;
        let source = match search.obtain(form, end) {
            None => search.planned_phi(form, header)?,
            found => found,
        };
        if let Some(source) = source {
            return Ok(Row { forms, source });
        }
    }
    Err(Obstacle::Absent)
}

/// The phi for a form, which has the value of `next` from the second iteration on.
fn link<'f>(
    search: &mut Search<'_, '_, 'f>,
    rules: Rules<'_, 'f>,
    [form, next]: [NodeId; 2],
    Loop { header, entry, latch }: Loop,
    anticipation: Anticipation,
) -> Result<NodeId, Obstacle> {
    let phi = search.add_phi(form, header)?;
    let (there, end) =
        (search.translate(form, entry)?, search.values().body().start_of(entry.edge));
    let first = search
        .find(there, end)
        .or_else(|_| insert::on_edge(search, rules, there, entry.edge, anticipation))?;
    search.set_entry(phi, entry, first);
    search.set_entry(phi, latch, next);
    Ok(phi)
}

/// If a load has a forerunner, notes that the addresses between theirs can be read on the way into
/// the loop.
pub fn note_forerunner<'f>(
    search: &mut Search<'_, '_, 'f>,
    safe: &mut SafeAddresses<'f>,
    load: NodeId,
    header: BlockId,
) -> Result<(), Obstacle> {
    let cycle = Loop::at(search.values(), header).ok_or(Obstacle::Absent)?;
    let Forerunner { distance, stride } =
        forerunner_of(search, load, cycle).ok_or(Obstacle::Absent)?;
    let node = search.values()[load];
    let (Op::Load(info), Some(access)) = (node.op, node.inst().as_access()) else {
        unreachable!("only a load has a forerunner")
    };
    if !stride.unsigned_abs().is_multiple_of(access.address().align.bytes()) || info.index_bits < 16
    {
        return Err(Obstacle::MayTrap);
    }
    let pointer = search.translate_address(load, cycle.entry)?;
    let (first, terms) = (search.values().term(pointer), search.parts().0.terms_mut());
    for offset in (1..=distance).map(|steps| steps * stride) {
        safe.note(
            node.value,
            terms.sum(first, offset, info.index_bits),
            cycle.entry.edge,
            SafeAddress { pointer, offset },
        );
    }
    Ok(())
}

/// The load and its forerunner must both be sure to run in the first iteration.
fn forerunner_of(
    search: &mut Search<'_, '_, '_>,
    load: NodeId,
    Loop { header, latch, .. }: Loop,
) -> Option<Forerunner> {
    let Known { values, memory, .. } = search.known();
    let (address, end) = (memory.accesses()[load].address, values.body().start_of(latch.edge));
    // Most loads are alone on their base, and need no translation.
    memory.accesses().neighbours(values, address, end).nth(1)?;
    let earlier = search.translate_address(load, latch).ok()?;

    let Known { values, memory, .. } = search.known();
    let (body, terms) = (values.body(), values.terms());
    let stride = terms.distance(address, values.term(earlier));
    let stride = stride.filter(|stride| (1..=MAX_STRIDE).contains(&stride.unsigned_abs()))?;
    let size = |node: NodeId| match values[node].op {
        Op::Load(info) | Op::Store(info) => info.size,
        _ => None,
    };
    let is_sure = |point: Point| {
        body.blocks[header].top < point.node
            && anticipation(values, header, point) == Anticipation::Certain
    };
    memory.accesses().neighbours(values, address, end).find_map(|access| {
        let ahead = terms.distance(address, memory.accesses()[access].address)?;
        let distance = (2..=MAX_DISTANCE as i64)
            .find(|&distance| stride.checked_mul(distance) == Some(ahead))?;
        (size(access)? == size(load)?
            && [load, access].map(|at| body.before(at)).into_iter().all(is_sure))
        .then_some(Forerunner { distance, stride })
    })
}
