//! What ScalarEvolution proves of counters. A loop goes by its header.

use passes_ir::{Block, Expr, Predicate, Recurrence, ScalarEvolution, Sign, Value};

use crate::Outcomes;

/// In a row of loops that each begin where the last one ended, expressions grow without end.
const LARGEST_EXPRESSION: usize = 64;

/// `counter predicate bound`, where the bound is the same in every trip.
#[derive(Clone, Copy)]
pub struct Comparison<'e> {
    /// The left side.
    pub counter: Recurrence<'e>,
    /// The relation, swapped if the IR has the counter on the right.
    pub predicate: Predicate,
    /// The right side, which the preheader can compute.
    pub bound: Expr<'e>,
}

impl<'e> Comparison<'e> {
    /// Reads `left predicate right` as a comparison in the loop at `header`. `None` unless one side
    /// is a [`counter`], and the other [is cheap to expand](is_cheap_to_expand).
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

    /// The comparison that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        Self { predicate: self.predicate.inverse(), ..self }
    }

    /// Given that this holds, whether `question` does. `None` if either is possible, or they differ
    /// in their counter or their bound.
    pub fn decides(self, question: Self) -> Option<bool> {
        let is_related = self.counter.expr == question.counter.expr && self.bound == question.bound;
        is_related
            .then(|| Outcomes::of(self.predicate).decides(Outcomes::of(question.predicate)))?
    }

    /// Whether it holds until the counter reaches the bound, as `i < n` does for a rising `i`,
    /// rather than only from there on.
    pub fn ends_at_bound(self) -> bool {
        match self.predicate {
            Predicate::Less(_) | Predicate::AtMost(_) => self.counter.step > 0,
            Predicate::Greater(_) | Predicate::AtLeast(_) => self.counter.step < 0,
            Predicate::NotEqual => true,
            Predicate::Equal => false,
        }
    }

    /// For a comparison that [ends at the bound](Self::ends_at_bound), in how many trips it holds
    /// before that, where `rise` is the bound less the counter's start. It assumes that the counter
    /// does not wrap around and, for `!=`, that it meets the bound exactly.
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

/// Whether a counter, read with a sign, is known never to wrap around. That is so if, extended to
/// twice its width, it still takes the same steps.
pub fn never_wraps<'e, 'f>(
    evolution: &ScalarEvolution<'e, 'f>,
    header: Block<'f>,
    counter: Recurrence<'e>,
    sign: Sign,
) -> bool {
    let wide = evolution.resize(counter.expr, 2 * evolution.bits(counter.expr), sign);
    evolution.recurrence(wide, header).is_some_and(|wide| wide.step == counter.step)
}

/// A value as a counter of the loop at `header`. `None` unless it has 2 to 64 bits, a constant step
/// that is neither zero nor the most negative value, and a start that [is cheap to
/// expand](is_cheap_to_expand).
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

/// The first value as a [`counter`] and the second as a loop-invariant expression that [is cheap to
/// expand](is_cheap_to_expand), if they are those.
pub fn counter_and_invariant<'e, 'f>(
    evolution: &ScalarEvolution<'e, 'f>,
    header: Block<'f>,
    [left, right]: [Value<'f>; 2],
) -> Option<(Recurrence<'e>, Expr<'e>)> {
    let (counter, invariant) = (counter(evolution, header, left)?, evolution.of(right)?);
    is_cheap_to_expand(evolution, header, invariant).then_some((counter, invariant))
}
