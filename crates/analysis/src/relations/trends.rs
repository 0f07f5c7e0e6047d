//! How the phis of a loop's header move from one trip to the next.

use smallvec::SmallVec;

use super::Relations;
use super::case::{NOW, below};
use super::facts::Content;
use super::rules::opposite;
use crate::arithmetic::Affine;
use crate::counters::{HeaderPhi, Increment, arms_after, comes_after};
use passes_ir::{BlockId, CastKind, Kind, Phi, Predicate, Sign, Value};

/// The budget: how many instructions are read on the way from a phi's next value back to the phi.
const MOST_STEPS: usize = 48;
/// The budget: how many of a loop's exits say how long it runs.
const MOST_EXITS: usize = 3;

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
        let Some(steps @ Increment { least, most, .. }) = steps else {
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

    fn steps(&self, phi: Phi<'f>, value: Value<'f>, fuel: &mut usize) -> Option<Increment> {
        Increment::between(self.flow, self.layout, phi, value, fuel)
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
        let Some(inst) =
            value.as_inst().filter(|_| *fuel > 0 && comes_after(self.flow, phi, value))
        else {
            return false;
        };
        *fuel -= 1;
        if let Some(arms) = arms_after(self.flow, phi, value) {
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
        let is_ours =
            self.flow.graph().id(phi.block()) == header && !comes_after(self.flow, phi, bound);
        let HeaderPhi { start, next } = HeaderPhi::of(self.flow, phi).filter(|_| is_ours)?;
        let Increment { least: step, most, .. } =
            self.steps(phi, next[0].1, &mut { MOST_STEPS })?;
        (step == most && step != 0).then_some(NotEqualExit { start, offset, step, bound })
    }
}
