//! How the phis of a loop's header move from one trip to the next.

use smallvec::SmallVec;

use super::Relations;
use super::case::{NOW, below};
use super::facts::Content;
use super::rules::opposite;
use crate::arithmetic::Affine;
use crate::counters::HeaderPhi;
use passes_ir::{BlockId, CastKind, Kind, Phi, PoisonFlags, Predicate, Sign, Value};

/// The budget: how many instructions are read on the way from a phi's next value back to the phi.
const MOST_STEPS: usize = 48;
/// The budget: how many of a loop's exits say how long it runs.
const MOST_EXITS: usize = 3;
/// A bound on a larger step says no more than its direction does.
const GREATEST_STEP: i64 = 1 << 16;

/// Bounds on how far a phi has moved from its start, for each trip that has been made. Unless the phi
/// is poison, neither is its start.
#[derive(Clone, Copy)]
pub struct Trend<'f> {
    pub start: Value<'f>,
    pub sign: Sign,
    /// The least and the most that a trip adds.
    pub steps: [Option<i64>; 2],
    /// Its width, if it may wrap around. Both steps are then known.
    pub wraps_at: Option<u32>,
}

/// The loop goes on only while `start + offset + step * trip` is not `bound`.
#[derive(Clone, Copy)]
pub struct NotEqualExit<'f> {
    pub start: Value<'f>,
    pub offset: i64,
    pub step: i64,
    pub bound: Value<'f>,
}

/// What is added to a phi on the way to a value, and with which signs that cannot wrap.
#[derive(Clone, Copy)]
struct Steps {
    least: i64,
    most: i64,
    exact: PoisonFlags,
}

impl Steps {
    fn is_exact(self, sign: Sign) -> bool {
        self.exact.no_wrap_signs().any(|own| own == sign)
    }

    fn hull(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            exact: PoisonFlags::no_wrap_if(|sign| self.is_exact(sign) && other.is_exact(sign)),
        }
    }
}

impl<'f> Relations<'_, 'f> {
    /// `None` for a phi that is no header's, and while its trend is being worked out.
    pub(super) fn trend(&self, phi: Phi<'f>, sign: Sign) -> Option<Trend<'f>> {
        if let Some(&known) = self.trends.borrow().get(&(phi, sign)) {
            return known;
        }
        self.trends.borrow_mut().insert((phi, sign), None);
        let trend = self.find_trend(phi, sign);
        self.trends.borrow_mut().insert((phi, sign), trend);
        trend
    }

    fn find_trend(&self, phi: Phi<'f>, sign: Sign) -> Option<Trend<'f>> {
        let HeaderPhi { start, next } = HeaderPhi::of(self.flow, phi)?;
        let mut fuel = MOST_STEPS;
        let all = next.iter().map(|&(_, value)| self.steps(phi, value, &mut fuel));
        let steps = all.reduce(|one, other| Some(one?.hull(other?)))?;
        let trend = |sign, steps| Trend { start, sign, steps, wraps_at: None };
        // Whether each trip adds at least, or for a negative direction at most, so much.
        let moves = |direction: i64, step: i64| {
            next.iter().all(|&(latch, value)| {
                self.refutes(latch, |case| {
                    case.learn(self.facts.on_edge(latch, self.flow.graph().id(phi.block())), NOW);
                    let [after, before] = [value, phi.into()].map(|it| case.term(it, sign, NOW));
                    case.suppose(below((after - before - i128::from(step)) * direction, 0));
                })
            })
        };
        let Some(steps @ Steps { least, most, .. }) = steps else {
            let mut fuel = MOST_STEPS;
            let propagates_poison =
                |&(_, value): &_| self.propagates_poison(phi, value, &mut Vec::new(), &mut fuel);
            next.iter().all(propagates_poison).then_some(())?;
            return match moves(1, 0) {
                true => Some(trend(sign, [Some(0), None])),
                false => moves(-1, 0).then(|| trend(sign, [None, Some(0)])),
            };
        };
        let both = [Some(least), Some(most)];
        if let Some(own) = [sign, opposite(sign)].into_iter().find(|&own| steps.is_exact(own)) {
            return Some(trend(own, both));
        }
        let never_wraps = least >= 0 && moves(1, least) || most <= 0 && moves(-1, most);
        Some(Trend {
            wraps_at: self.width(phi.into()).filter(|_| !never_wraps),
            ..trend(sign, both)
        })
    }

    fn steps(&self, phi: Phi<'f>, value: Value<'f>, fuel: &mut usize) -> Option<Steps> {
        if value == phi.into() {
            return Some(Steps { least: 0, most: 0, exact: PoisonFlags::no_wrap_if(|_| true) });
        }
        *fuel = fuel.checked_sub(1)?;
        if let Some(arms) = self.arms_within(phi, value) {
            let all = arms.into_iter().map(|arm| self.steps(phi, arm, fuel));
            return all.reduce(|one, other| Some(one?.hull(other?)))?;
        }
        let affine = Affine::of(value, self.layout).filter(|_| self.is_within(phi, value))?;
        let mut candidates = affine.terms.iter().enumerate().filter(|(_, term)| term.1 == 1);
        let (at, mut steps) =
            candidates.find_map(|(at, term)| Some((at, self.steps(phi, term.0, fuel)?)))?;
        let mut is_natural = true;
        let mut add = |ends: [i64; 2]| {
            steps.least = steps.least.checked_add(ends[0].min(ends[1]))?;
            steps.most = steps.most.checked_add(ends[0].max(ends[1]))?;
            (-GREATEST_STEP <= steps.least && steps.most <= GREATEST_STEP).then_some(())
        };
        add([affine.offset; 2])?;
        for (_, &(term, factor)) in affine.terms.iter().enumerate().filter(|term| term.0 != at) {
            let (low, high) = term.signed_bounds(self.layout)?.into_inner();
            is_natural &= low >= 0;
            add([low.checked_mul(factor)?, high.checked_mul(factor)?])?;
        }
        let is_exact = |sign| match sign {
            Sign::Unsigned if value.ty().is_pointer() && affine.flags.no_signed_wrap => true,
            Sign::Unsigned => affine.is_exact(sign) && is_natural,
            Sign::Signed => affine.is_exact(sign),
        };
        let exact = PoisonFlags::no_wrap_if(|sign| steps.is_exact(sign) && is_exact(sign));
        Some(Steps { exact, ..steps })
    }

    /// Whether a value is poison if the phi is, in the same trip.
    fn propagates_poison(
        &self,
        phi: Phi<'f>,
        value: Value<'f>,
        open: &mut Vec<Value<'f>>,
        fuel: &mut usize,
    ) -> bool {
        if value == phi.into() || open.contains(&value) {
            return true;
        }
        let Some(inst) = value.as_inst().filter(|_| *fuel > 0 && self.is_within(phi, value)) else {
            return false;
        };
        *fuel -= 1;
        if let Some(arms) = self.arms_within(phi, value) {
            open.push(value);
            let all_carry =
                arms.into_iter().all(|arm| self.propagates_poison(phi, arm, open, fuel));
            open.pop();
            return all_carry;
        }
        let is_strict = match inst.kind() {
            Kind::Call(call) => call.binary_op().is_some(),
            kind => matches!(kind, Kind::Binary(_) | Kind::Cast(..) | Kind::Gep(_)),
        };
        is_strict && inst.operands().any(|operand| self.propagates_poison(phi, operand, open, fuel))
    }

    /// The values of which a select or a later phi chooses one.
    fn arms_within(&self, phi: Phi<'f>, value: Value<'f>) -> Option<SmallVec<[Value<'f>; 4]>> {
        match value.kind() {
            _ if !self.is_within(phi, value) => None,
            Kind::Select(select) => Some(select.arms().into_iter().collect()),
            Kind::Phi(other) if other.block() != phi.block() => {
                let mut arms: SmallVec<_> = other.operands().collect();
                arms.dedup();
                Some(arms)
            }
            _ => None,
        }
    }

    fn is_within(&self, phi: Phi<'f>, value: Value<'f>) -> bool {
        let (graph, tree) = (self.flow.graph(), self.flow.dominators());
        value.as_inst().map(|inst| graph.id(inst.block())).is_some_and(|block| {
            tree.is_reachable(block) && tree.dominates(graph.id(phi.block()), block)
        })
    }

    pub(super) fn not_equal_exits(
        &self,
        header: BlockId,
    ) -> SmallVec<[NotEqualExit<'f>; MOST_EXITS]> {
        let tree = self.flow.dominators();
        let predecessors = self.flow.graph().predecessors(header).iter();
        let mut latches = predecessors.filter(|&&from| tree.dominates(header, from));
        let (Some(&latch), None) = (latches.next(), latches.next()) else { return SmallVec::new() };
        let facts = self
            .facts
            .on_edge(latch, header)
            .iter()
            .chain(self.facts.below(tree.idom(header), latch));
        let unequal = facts.filter_map(|fact| {
            let Content::Holds(literal) = fact.content else { return None };
            let (Predicate::NotEqual, [left, right]) = literal.comparison()? else { return None };
            self.not_equal_exit(header, left, right)
                .or_else(|| self.not_equal_exit(header, right, left))
        });
        unequal.take(MOST_EXITS).collect()
    }

    fn not_equal_exit(
        &self,
        header: BlockId,
        counter: Value<'f>,
        bound: Value<'f>,
    ) -> Option<NotEqualExit<'f>> {
        let counter = match counter.kind() {
            Kind::Cast(cast, CastKind::Truncate) => cast.source(),
            _ => counter,
        };
        let shifted = |value| Affine::of(value, self.layout).and_then(|it| it.as_shifted());
        let (counter, offset) = shifted(counter).unwrap_or((counter, 0));
        let Kind::Phi(phi) = counter.kind() else { return None };
        let is_ours = self.flow.graph().id(phi.block()) == header && !self.is_within(phi, bound);
        let HeaderPhi { start, next } = HeaderPhi::of(self.flow, phi).filter(|_| is_ours)?;
        let Steps { least: step, most, .. } = self.steps(phi, next[0].1, &mut { MOST_STEPS })?;
        (step == most && step != 0).then_some(NotEqualExit { start, offset, step, bound })
    }
}
