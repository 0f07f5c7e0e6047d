//! What must be so before a loop for a condition to hold in all its trips.

use smallvec::SmallVec;

use super::recurrence::{NoWrap, Recurrence, Recurrences, Step, Steps, Unknown};
use passes_kit::analysis::arithmetic::{Affine, integer_width};
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::ir::{Kind, Layout, Predicate, Value};

/// A moving value that is compared with an invariant.
#[derive(Clone, PartialEq, Eq)]
pub struct CounterTest<'f> {
    pub counter: Value<'f>,
    pub steps: Steps<'f>,
    pub predicate: Predicate,
    pub bound: Value<'f>,
}

/// A condition holds in every trip if it holds in the first, nothing in `no_wraps` wraps around, and
/// the counter does not get to its bound.
#[derive(Clone)]
pub struct LoopPredicate<'f> {
    pub part: Literal<'f>,
    pub test: Option<CounterTest<'f>>,
    pub no_wraps: SmallVec<[NoWrap<'f>; 1]>,
}

impl<'f> LoopPredicate<'f> {
    pub fn of(
        recurrences: &mut Recurrences<'_, 'f>,
        layout: Layout<'f>,
        part: Literal<'f>,
    ) -> Result<Self, Unknown<'f>> {
        let hoisted = |test, no_wraps| Ok(Self { part, test, no_wraps });
        let Some(inst) = part.condition.as_inst() else { return hoisted(None, SmallVec::new()) };
        if let Kind::ExtractValue(extract) = inst.kind()
            && (&extract.path()[..], part.holds) == (&[1], false)
            && let Some((affine, sign)) = Affine::of_checked(inst.operand(0))
        {
            let mut no_wraps =
                recurrences.of_sum(inst, &affine)?.without_wrap(inst.operand(0), sign).no_wraps;
            for &(term, _) in &affine.terms {
                no_wraps.extend(recurrences.of(term)?.without_wrap(term, sign).no_wraps);
            }
            return hoisted(None, no_wraps);
        }
        let is_whole = |it: &(_, [Value<'f>; 2])| integer_width(it.1[0].ty(), layout).is_some();
        let Some((predicate, [left, right])) = part.comparison().filter(is_whole) else {
            let is_invariant = recurrences.of(part.condition)?.is_invariant();
            return if is_invariant {
                hoisted(None, SmallVec::new())
            } else {
                Err(Unknown::Irregular(inst))
            };
        };
        let [one, other] = [recurrences.of(left)?, recurrences.of(right)?];
        let both = |one: Recurrence<'f>, other: Recurrence<'f>| {
            one.no_wraps.into_iter().chain(other.no_wraps).collect()
        };
        if one.steps == other.steps {
            return match predicate.sign() {
                Some(sign) => hoisted(
                    None,
                    both(one.without_wrap(left, sign), other.without_wrap(right, sign)),
                ),
                None => hoisted(None, both(one, other)),
            };
        }
        let test = match (&one.steps[..], &other.steps[..]) {
            _ if predicate == Predicate::Equal => return Err(Unknown::Irregular(inst)),
            (_, []) => {
                CounterTest { counter: left, steps: one.steps.clone(), predicate, bound: right }
            }
            ([], _) => CounterTest {
                counter: right,
                steps: other.steps.clone(),
                predicate: predicate.swapped(),
                bound: left,
            },
            // For an equality only the distance matters.
            (own, theirs) if predicate == Predicate::NotEqual && own.starts_with(theirs) => {
                CounterTest {
                    counter: left,
                    steps: own[theirs.len()..].into(),
                    predicate,
                    bound: right,
                }
            }
            _ => return Err(Unknown::Irregular(inst)),
        };
        hoisted(Some(test), both(one, other))
    }

    /// For a bound on a phi that holds in the next trip whenever it has in this one, as `i < n` does
    /// with `i = i + 1 == n ? 0 : i + 1`.
    pub fn inherited(
        relations: &Relations<'_, 'f>,
        body: &Body<'f>,
        part: Literal<'f>,
    ) -> Option<Self> {
        let (predicate, operands) = part.comparison()?;
        let next = |value: Value<'f>| match (body.definition(value), value.kind()) {
            (None, _) => Some(value),
            (_, Kind::Phi(phi)) if phi.block() == body.header => Some(phi.value_from(body.latch)),
            _ => None,
        };
        let claim = Claim::order(predicate, [next(operands[0])?, next(operands[1])?])?;
        let repeats =
            Check::towards(body.latch, body.header).map(|exit| exit.parts).unwrap_or_default();
        let is_kept = relations.proves(body.latch, &repeats, claim);
        is_kept.then(|| Self { part, test: None, no_wraps: SmallVec::new() })
    }

    /// All the steps on which it depends.
    pub fn steps(&self) -> impl Iterator<Item = &Step<'f>> {
        let others = self.no_wraps.iter().flat_map(|no_wrap| &no_wrap.steps);
        self.test.iter().flat_map(|test| &test.steps).chain(others)
    }
}
