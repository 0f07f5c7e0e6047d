//! The exits that count a loop's trips.

use super::predicate::{CounterTest, LoopPredicate};
use super::recurrence::Recurrences;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Flow, Layout, Predicate};

/// An exit that is passed in every trip, and is taken at the latest when a counter gets to its bound.
#[derive(Clone)]
pub struct CountedExit<'f> {
    pub exiting: Block<'f>,
    /// The condition under which the loop goes on.
    pub stays: LoopPredicate<'f>,
}

impl<'f> CountedExit<'f> {
    pub fn test(&self) -> &CounterTest<'f> {
        self.stays.test.as_ref().expect("it has a counter")
    }
}

/// How one loop of a nest ends, apart from its checks.
pub struct Exits<'f> {
    pub counts: Vec<CountedExit<'f>>,
    /// How many ways out no count describes.
    pub uncounted: usize,
}

impl<'f> Exits<'f> {
    pub fn of(
        recurrences: &mut Recurrences<'_, 'f>,
        flow: &Flow<'f>,
        layout: Layout<'f>,
        body: &Body<'f>,
        is_check: impl Fn(Block<'f>) -> bool,
    ) -> Self {
        let mut exits = Self { counts: Vec::new(), uncounted: 0 };
        let leaves = |&block: &Block<'f>| body.exits_of(block).any(|it| !it.is_exception_pad());
        for exiting in body.blocks.iter().copied().filter(leaves).filter(|&it| !is_check(it)) {
            let is_passed = body.nesting(exiting) == 0
                && flow
                    .dominators()
                    .dominates(flow.graph().id(exiting), flow.graph().id(body.latch));
            let onward = exiting.successors().into_iter().find(|&next| body.contains(next));
            let Some(exit) =
                onward.filter(|_| is_passed).and_then(|it| Check::towards(exiting, it))
            else {
                exits.uncounted += 1;
                continue;
            };
            for part in exit.parts {
                match LoopPredicate::of(recurrences, layout, part) {
                    Ok(stays)
                        if stays
                            .test
                            .as_ref()
                            .is_some_and(|test| comes_to_an_end(test, body.header)) =>
                    {
                        exits.counts.push(CountedExit { exiting, stays });
                    }
                    _ => exits.uncounted += 1,
                }
            }
        }
        exits
    }
}

fn comes_to_an_end<'f>(test: &CounterTest<'f>, header: Block<'f>) -> bool {
    let [step] = test.steps[..] else { return false };
    let is_towards = match test.predicate {
        Predicate::Less(_) | Predicate::AtMost(_) => step.factor > 0,
        Predicate::Greater(_) | Predicate::AtLeast(_) => step.factor < 0,
        Predicate::Equal | Predicate::NotEqual => step.scale.is_none(),
    };
    step.header == header && is_towards && (step.scale.is_none() || step.factor.abs() == 1)
}
