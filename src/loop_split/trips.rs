//! What is known of the number of a loop's trips.

use super::sites::Sites;
use passes_kit::analysis::counters::{self, Comparison};
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Expr, Kind, Recurrence, ScalarEvolution, Value};

/// So many trips are few: a part of that length is an edge of the loop, and is kept small.
pub const FEW: u64 = 8;

#[derive(Clone, Copy)]
pub struct Trips<'e, 'f> {
    /// The main exit lets no more than these begin.
    pub most: Option<u64>,
    pub count: Option<Count<'e, 'f>>,
}

/// The loop's main exit with the trip in which it is taken. A part that ends sooner can do without
/// this exit, and so has only one of its own.
#[derive(Clone, Copy)]
pub struct Count<'e, 'f> {
    pub exit: Exit<'f>,
    pub last_trip: Expr<'e>,
    /// Where `last_trip` is only a guess, the comparison whose span is the truth.
    pub correction: Option<Comparison<'e>>,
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
    /// Only an exit that compares a counter is counted.
    pub fn count(evolution: &ScalarEvolution<'e, 'f>, body: &Body<'f>, sites: &Sites<'f>) -> Self {
        let known = sites.main_exit.and_then(|block| Self::at(evolution, body, sites, block));
        known.unwrap_or(Self { most: None, count: None })
    }

    fn at(
        evolution: &ScalarEvolution<'e, 'f>,
        body: &Body<'f>,
        sites: &Sites<'f>,
        block: Block<'f>,
    ) -> Option<Self> {
        let (goes_on, operands) = goes_on(evolution, body, block)?;
        let counter = goes_on.counter;
        // On the way down ScalarEvolution rounds up by adding the stride, which can overflow. The
        // span of the exit's comparison is the count too, unless the counter wraps around.
        let correction = match goes_on.predicate.sign().filter(|_| counter.step < -1) {
            Some(sign)
                if goes_on.ends_at_bound()
                    && counters::never_wraps(evolution, body.header, counter, sign) =>
            {
                Some(goes_on)
            }
            Some(_) => return None,
            None => None,
        };
        let last_at_most = match correction {
            Some(_) => Some(
                (u64::MAX >> (64 - evolution.bits(counter.expr))) / counter.step.unsigned_abs() + 1,
            ),
            None => evolution.max_exit_count(body.header, Some(block)),
        };
        let exit = match block == body.latch {
            true => Some(Exit::Latch),
            false => sites.all_follow(block, evolution.flow()).then_some(Exit::Head(block)),
        };
        let last_trip = evolution
            .exit_count(body.header, Some(block))
            .filter(|&last| counters::is_cheap_to_expand(evolution, body.header, last));
        let is_pacer = |&value: &Value<'f>| {
            counter.step.abs() == 1
                && value.ty().is_int()
                && evolution.of(value) == Some(counter.expr)
        };
        let pacer = operands.into_iter().find(is_pacer).map(|value| (value, counter));
        let count = exit.zip(last_trip).map(|(exit, last_trip)| Count {
            exit,
            last_trip,
            correction,
            pacer,
        });
        Some(Self { most: last_at_most.and_then(|last| last.checked_add(1)), count })
    }

    pub fn exit(&self) -> Option<Exit<'f>> {
        self.count.map(|count| count.exit)
    }
}

/// The comparison that keeps the loop going at an exit, with its operands.
pub fn goes_on<'e, 'f>(
    evolution: &ScalarEvolution<'e, 'f>,
    body: &Body<'f>,
    exiting: Block<'f>,
) -> Option<(Comparison<'e>, [Value<'f>; 2])> {
    let test = exiting.terminator().branch_condition()?.as_inst()?;
    let Kind::IntCompare(predicate) = test.kind() else { return None };
    let predicate =
        if body.contains(exiting.successors()[0]) { predicate } else { predicate.inverse() };
    let operands = [test.operand(0), test.operand(1)];
    Some((Comparison::read(evolution, body.header, predicate, operands)?, operands))
}
