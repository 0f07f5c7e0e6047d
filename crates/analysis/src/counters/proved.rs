//! What ScalarEvolution proves of counters. A loop goes by its header.

use passes_ir::{Block, Expr, Predicate, Recurrence, ScalarEvolution, Sign, Value};

use crate::Outcomes;

/// In a row of loops that each begin where the last one ended, expressions grow without end.
const LARGEST_EXPRESSION: usize = 64;

/// `counter predicate bound`, where the bound is the same in every trip.
#[derive(Clone, Copy)]
pub struct Comparison<'e> {
    pub counter: Recurrence<'e>,
    pub predicate: Predicate,
    pub bound: Expr<'e>,
}

impl<'e> Comparison<'e> {
    /// Takes the counter from either side.
    pub fn read<'f>(
        evolution: &ScalarEvolution<'e, 'f>,
        header: Block<'f>,
        predicate: Predicate,
        [left, right]: [Value<'f>; 2],
    ) -> Option<Self> {
        let read = |predicate, operands| {
            let (counter, bound) = counter_and_invariant(evolution, header, operands)?;
            Some(Self { counter, predicate, bound })
        };
        read(predicate, [left, right]).or_else(|| read(predicate.swapped(), [right, left]))
    }

    pub fn opposite(self) -> Self {
        Self { predicate: self.predicate.inverse(), ..self }
    }

    /// Given that this holds, whether `question` does.
    pub fn decides(self, question: Self) -> Option<bool> {
        let is_related = self.counter.expr == question.counter.expr && self.bound == question.bound;
        is_related
            .then(|| Outcomes::of(self.predicate).decides(Outcomes::of(question.predicate)))?
    }

    /// Whether it is true until the counter comes to the bound, and not only from there on.
    pub fn ends_at_bound(self) -> bool {
        match self.predicate {
            Predicate::Less(_) | Predicate::AtMost(_) => self.counter.step > 0,
            Predicate::Greater(_) | Predicate::AtLeast(_) => self.counter.step < 0,
            Predicate::NotEqual => true,
            Predicate::Equal => false,
        }
    }

    /// For one that ends at the bound, after how many trips it does so if `rise` is the bound less
    /// the start.
    pub fn trips_until(self, rise: i128) -> i128 {
        let step = i128::from(self.counter.step);
        let distance = (rise * step.signum() + i128::from(self.is_inclusive())).max(0);
        (distance + step.abs() - 1) / step.abs()
    }

    /// Whether it holds of the bound itself.
    pub fn is_inclusive(self) -> bool {
        matches!(self.predicate, Predicate::AtMost(_) | Predicate::AtLeast(_) | Predicate::Equal)
    }
}

/// Whether the preheader can compute an expression, and in little code.
pub fn is_cheap_to_expand<'e, 'f>(
    evolution: &ScalarEvolution<'e, 'f>,
    header: Block<'f>,
    expr: Expr<'e>,
) -> bool {
    evolution.size(expr) <= LARGEST_EXPRESSION && evolution.can_expand(expr, header)
}

/// Whether a counter, read with a sign, never wraps around. It does not if, with more bits, it still
/// takes the same steps.
pub fn never_wraps<'e, 'f>(
    evolution: &ScalarEvolution<'e, 'f>,
    header: Block<'f>,
    counter: Recurrence<'e>,
    sign: Sign,
) -> bool {
    let wide = evolution.resize(counter.expr, 2 * evolution.bits(counter.expr), sign);
    evolution.recurrence(wide, header).is_some_and(|wide| wide.step == counter.step)
}

/// A value as a counter of the loop: with at most 64 bits, a step whose direction is plain, and a
/// start that the preheader can compute.
pub fn counter<'e, 'f>(
    evolution: &ScalarEvolution<'e, 'f>,
    header: Block<'f>,
    value: Value<'f>,
) -> Option<Recurrence<'e>> {
    let counter = evolution.recurrence(evolution.of(value)?, header)?;
    let bits = evolution.bits(counter.expr);
    let is_usable = (2..=64).contains(&bits)
        && (1..1 << (bits - 1)).contains(&counter.step.unsigned_abs())
        && is_cheap_to_expand(evolution, header, counter.start);
    is_usable.then_some(counter)
}

/// Two values, if the first is a counter and the preheader can compute the second.
pub fn counter_and_invariant<'e, 'f>(
    evolution: &ScalarEvolution<'e, 'f>,
    header: Block<'f>,
    [left, right]: [Value<'f>; 2],
) -> Option<(Recurrence<'e>, Expr<'e>)> {
    let (counter, invariant) = (counter(evolution, header, left)?, evolution.of(right)?);
    is_cheap_to_expand(evolution, header, invariant).then_some((counter, invariant))
}
