//! What is known of the number of a loop's trips.

use super::Mode;
use super::body::Body;
use super::claim::{self, Comparison};
use super::sites::Sites;
use crate::llvm::{Block, Evolution, Expr, Kind, Recurrence, Value};

/// So many trips are few: a part of that length is an edge of the loop, and is kept small.
pub const FEW: u64 = 8;

#[derive(Clone, Copy)]
pub struct Trips<'e, 'f> {
    /// The loop begins no more than these.
    pub most: Option<u64>,
    pub count: Option<Count<'e, 'f>>,
}

/// The loop's main exit with the trip in which it is taken. A part that ends sooner can do without
/// this exit, and so has only one of its own.
#[derive(Clone, Copy)]
pub struct Count<'e, 'f> {
    pub exit: Exit<'f>,
    pub last_trip: Expr<'e>,
    /// A limit on `last_trip + 1`.
    pub most: Option<u64>,
    /// A value that the exit tests and that moves by one, with which a part can count its trips.
    /// The loop branches on it, so it is not poison, and it repeats no value before the exit.
    pub pacer: Option<(Value<'f>, Recurrence<'e>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit<'f> {
    /// After the last trip, which is a whole one. Any part may be the one to make it.
    Latch,
    /// Before anything that a part folds. The last part always begins the trip that leaves here.
    Head(Block<'f>),
}

impl<'e, 'f> Trips<'e, 'f> {
    pub fn count(
        evolution: &Evolution<'e, 'f>,
        body: &Body<'f>,
        sites: &Sites<'f>,
        mode: Mode,
    ) -> Self {
        let most = |exiting| evolution.last_trip_at_most(body.header, exiting)?.checked_add(1);
        let count = |block: Block<'f>| {
            let precedes_folds = || mode == Mode::Half || sites.all_follow(block, evolution.flow());
            let exit = if block == body.latch {
                Exit::Latch
            } else {
                precedes_folds().then_some(Exit::Head(block))?
            };
            let last_trip = evolution.last_trip(body.header, Some(block))?;
            evolution.is_known_on_entry(last_trip, body.header).then(|| Count {
                exit,
                last_trip,
                most: most(Some(block)),
                pacer: pacer(evolution, body, block),
            })
        };
        Self { most: most(None), count: sites.main_exit.and_then(count) }
    }

    pub fn exit(&self) -> Option<Exit<'f>> {
        self.count.map(|count| count.exit)
    }
}

/// The comparison that keeps the loop going at an exit, with its operands.
pub fn goes_on<'e, 'f>(
    evolution: &Evolution<'e, 'f>,
    body: &Body<'f>,
    exiting: Block<'f>,
) -> Option<(Comparison<'e>, [Value<'f>; 2])> {
    let test = exiting.terminator().chooser()?.as_inst()?;
    let Kind::Compare(Some(predicate)) = test.kind() else { return None };
    let predicate =
        if body.contains(exiting.successors()[0]) { predicate } else { predicate.inverse() };
    let operands = [test.operand(0), test.operand(1)];
    Some((Comparison::read(evolution, body.header, predicate, operands)?, operands))
}

fn pacer<'e, 'f>(
    evolution: &Evolution<'e, 'f>,
    body: &Body<'f>,
    exiting: Block<'f>,
) -> Option<(Value<'f>, Recurrence<'e>)> {
    let (_, operands) = goes_on(evolution, body, exiting)?;
    operands.into_iter().filter(|value| value.ty().is_int()).find_map(|value| {
        let counter = claim::counter(evolution, body.header, value)?;
        (counter.step.abs() == 1).then_some((value, counter))
    })
}
