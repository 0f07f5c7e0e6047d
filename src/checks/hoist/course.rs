//! What must be so before a loop for a condition to hold in all its trips, and how many those are.

use smallvec::SmallVec;

use super::motion::{Fence, Motion, Motions, Step, Steps, Unknown};
use crate::checks::check::{Check, Part, comparison};
use passes_kit::analysis::arithmetic::{Affine, width};
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::ir::{Block, Flow, Kind, Layout, Predicate, Value};

/// A moving value that is compared with an invariant.
#[derive(Clone, PartialEq, Eq)]
pub struct Race<'f> {
    pub runner: Value<'f>,
    pub steps: Steps<'f>,
    pub predicate: Predicate,
    pub bound: Value<'f>,
}

/// A condition holds in every trip if it holds in the first, no fence is crossed, and the runner does
/// not get to its bound.
#[derive(Clone)]
pub struct Course<'f> {
    pub part: Part<'f>,
    pub race: Option<Race<'f>>,
    pub fences: SmallVec<[Fence<'f>; 1]>,
}

impl<'f> Course<'f> {
    pub fn of(
        motions: &mut Motions<'_, 'f>,
        layout: Layout<'f>,
        part: Part<'f>,
    ) -> Result<Self, Unknown<'f>> {
        let course = |race, fences| Ok(Self { part, race, fences });
        let Some(inst) = part.0.as_inst() else { return course(None, SmallVec::new()) };
        if let Kind::ExtractValue(extract) = inst.kind()
            && (&extract.path()[..], part.1) == (&[1], false)
            && let Some((affine, sign)) = Affine::of_checked(inst.operand(0))
        {
            let mut fences = motions.of_sum(inst, &affine)?.fenced(inst.operand(0), sign).fences;
            for &(term, _) in &affine.terms {
                fences.extend(motions.of(term)?.fenced(term, sign).fences);
            }
            return course(None, fences);
        }
        let is_whole = |it: &(_, [Value<'f>; 2])| width(it.1[0].ty(), layout).is_some();
        let Some((predicate, [left, right])) = comparison(part).filter(is_whole) else {
            let is_still = motions.of(part.0)?.is_still();
            return if is_still {
                course(None, SmallVec::new())
            } else {
                Err(Unknown::Irregular(inst))
            };
        };
        let [one, other] = [motions.of(left)?, motions.of(right)?];
        let both = |one: Motion<'f>, other: Motion<'f>| {
            one.fences.into_iter().chain(other.fences).collect()
        };
        if one.steps == other.steps {
            return match predicate.sign() {
                Some(sign) => course(None, both(one.fenced(left, sign), other.fenced(right, sign))),
                None => course(None, both(one, other)),
            };
        }
        let race = match (&one.steps[..], &other.steps[..]) {
            _ if predicate == Predicate::Equal => return Err(Unknown::Irregular(inst)),
            (_, []) => Race { runner: left, steps: one.steps.clone(), predicate, bound: right },
            ([], _) => Race {
                runner: right,
                steps: other.steps.clone(),
                predicate: predicate.swapped(),
                bound: left,
            },
            // For an equality only the distance matters.
            (own, theirs) if predicate == Predicate::NotEqual && own.starts_with(theirs) => {
                Race { runner: left, steps: own[theirs.len()..].into(), predicate, bound: right }
            }
            _ => return Err(Unknown::Irregular(inst)),
        };
        course(Some(race), both(one, other))
    }

    /// The course of a bound on a phi that holds in the next trip whenever it has in this one, as that
    /// of an index which goes back to zero at the bound.
    pub fn inherited(
        relations: &Relations<'_, 'f>,
        body: &Body<'f>,
        part: Part<'f>,
    ) -> Option<Self> {
        let (predicate, operands) = comparison(part)?;
        let next = |value: Value<'f>| match (body.definition(value), value.kind()) {
            (None, _) => Some(value),
            (_, Kind::Phi(phi)) if phi.block() == body.header => Some(phi.value_from(body.latch)),
            _ => None,
        };
        let (left, right) = (next(operands[0])?, next(operands[1])?);
        let (low, gap, high, sign) = match predicate {
            Predicate::Less(sign) => (left, 1, right, sign),
            Predicate::AtMost(sign) => (left, 0, right, sign),
            Predicate::Greater(sign) => (right, 1, left, sign),
            Predicate::AtLeast(sign) => (right, 0, left, sign),
            Predicate::Equal | Predicate::NotEqual => return None,
        };
        let repeats =
            Check::towards(body.latch, body.header).map(|exit| exit.parts).unwrap_or_default();
        let is_kept =
            relations.proves(body.latch, &repeats, Claim::AtMost { low, gap, high, sign });
        is_kept.then(|| Self { part, race: None, fences: SmallVec::new() })
    }

    /// All the steps on which it depends.
    pub fn steps(&self) -> impl Iterator<Item = &Step<'f>> {
        let fenced = self.fences.iter().flat_map(|fence| &fence.steps);
        self.race.iter().flat_map(|race| &race.steps).chain(fenced)
    }
}

/// An exit that is passed in every trip, and is taken at the latest when a counter gets to its bound.
#[derive(Clone)]
pub struct Count<'f> {
    pub exiting: Block<'f>,
    pub course: Course<'f>,
}

impl<'f> Count<'f> {
    pub fn race(&self) -> &Race<'f> {
        self.course.race.as_ref().expect("it has a counter")
    }
}

/// How one loop of a nest ends, apart from its checks.
pub struct Exits<'f> {
    pub counts: Vec<Count<'f>>,
    /// Whether it has an exit that no count describes.
    pub may_leave_early: bool,
}

impl<'f> Exits<'f> {
    pub fn of(
        motions: &mut Motions<'_, 'f>,
        flow: &Flow<'f>,
        layout: Layout<'f>,
        body: &Body<'f>,
        is_check: impl Fn(Block<'f>) -> bool,
    ) -> Self {
        let mut exits = Self { counts: Vec::new(), may_leave_early: false };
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
                exits.may_leave_early = true;
                continue;
            };
            for part in exit.parts {
                match Course::of(motions, layout, part) {
                    Ok(course)
                        if course
                            .race
                            .as_ref()
                            .is_some_and(|race| comes_to_an_end(race, body.header)) =>
                    {
                        exits.counts.push(Count { exiting, course });
                    }
                    _ => exits.may_leave_early = true,
                }
            }
        }
        exits
    }
}

fn comes_to_an_end<'f>(race: &Race<'f>, header: Block<'f>) -> bool {
    let [step] = race.steps[..] else { return false };
    let is_towards = match race.predicate {
        Predicate::Less(_) | Predicate::AtMost(_) => step.factor > 0,
        Predicate::Greater(_) | Predicate::AtLeast(_) => step.factor < 0,
        Predicate::Equal | Predicate::NotEqual => step.scale.is_none(),
    };
    step.header == header && is_towards && (step.scale.is_none() || step.factor.abs() == 1)
}
