//! Phis: a choice among the edges into their block. On a back edge, that looks one trip back.

use smallvec::SmallVec;

use super::case::{Case, Origin, Premise, Term, Time, at_most, below, equal};
use super::sum::Sum;
use super::system::Causes;
use super::trends::{NotEqualExit, Trend};
use passes_ir::{BlockId, Kind, Phi, Sign};

/// The budget: how many predecessors a block may have for its phis to be looked through.
const MOST_WAYS_IN: usize = 8;
/// Every unknown needs bounds. No machine will make so many trips, yet a multiple of this fits an `i128`.
const MOST_TRIPS: i128 = 1 << 80;

/// A block that has phis among the terms.
#[derive(Clone)]
pub struct Join {
    block: BlockId,
    time: Time,
    /// The predecessor that ran, at what time, and why that is supposed.
    taken: Option<(BlockId, Time, Causes)>,
    /// For a loop's header, how often a back edge has been taken.
    trips: Option<Sum>,
}

impl<'f> Case<'_, 'f> {
    /// Relates a phi, which is the term with this index, to its entries and its loop's trips.
    pub fn describe_phi(&mut self, phi: Phi<'f>, term: usize) {
        let (flow, &Term { time, sign, .. }) = (self.relations.flow, &self.terms[term]);
        let block = flow.graph().id(phi.block());
        let join = self.join(block, time).unwrap_or_else(|| self.add_join(block, time));
        if let Some(trend) = self.relations.trend(phi, sign) {
            self.follow(phi, trend, join);
        }
        self.equate(term, join);
    }

    pub fn enter(&mut self, block: BlockId, from: BlockId, time: Time) {
        let relations = self.relations;
        let (graph, tree) = (relations.flow.graph(), relations.flow.dominators());
        let mut then = time;
        if tree.dominates(block, from) {
            self.earlier_trips.push((block, time));
            then = self.earlier_trips.len();
        }
        let join = self.join(block, time).expect("it offered the choice");
        self.joins[join].taken = Some((from, then, self.origin.causes));
        self.learn(relations.facts.on_edge(from, block), then);
        self.learn(relations.facts.below(tree.idom(block), from), then);
        for term in 0..self.terms.len() {
            let Term { value, time: own, .. } = self.terms[term];
            let is_first =
                || self.terms[..term].iter().all(|it| (it.value, it.time) != (value, own));
            if matches!(value.kind(), Kind::Phi(phi) if phi.block() == graph.block(block))
                && own == time
                && is_first()
            {
                self.equate(term, join);
            }
        }
    }

    /// The counter has not been equal to the bound in any earlier trip. So the bound is still ahead,
    /// or it was behind from the start, or the counter steps over it.
    pub fn suppose_missed(
        &mut self,
        (exit, sign, time, trips): (NotEqualExit<'f>, Sign, Time, Sum),
    ) {
        let [start, bound] = [exit.start, exit.bound].map(|value| self.term(value, sign, time));
        let distance = (bound - start - i128::from(exit.offset)) * exit.step.signum();
        let (stride, behind) = (exit.step.abs(), vec![below(&distance, 0)]);
        if stride == 1 {
            return self.suppose_one_of([vec![at_most(trips, distance)], behind]);
        }
        let steps = self.system.add_unknown([-MOST_TRIPS, MOST_TRIPS]);
        let rest = distance - steps.clone() * stride;
        let mut ahead = equal(&rest, 0);
        ahead.push(at_most(trips, steps));
        self.suppose_one_of([
            ahead,
            behind,
            vec![below(0, &rest), below(rest, i128::from(stride))],
        ]);
    }

    fn join(&self, block: BlockId, time: Time) -> Option<usize> {
        self.joins.iter().position(|join| (join.block, join.time) == (block, time))
    }

    fn add_join(&mut self, block: BlockId, time: Time) -> usize {
        let (graph, tree) = (self.relations.flow.graph(), self.relations.flow.dominators());
        let mut ways: SmallVec<[_; 4]> =
            graph.predecessors(block).iter().copied().take(4 * MOST_WAYS_IN + 1).collect();
        let are_all = ways.len() <= 4 * MOST_WAYS_IN;
        ways.retain(|from| tree.is_reachable(*from));
        ways.dedup();
        // Back edges first, since that is where a proof is likely to fail.
        ways.sort_by_key(|&from| !tree.dominates(block, from));
        let has_looked_back = self.earlier_trips.iter().any(|&(header, _)| header == block);
        // Round a cycle with several entries there is no telling which trip a value is from.
        let is_in_order =
            |&from: &BlockId| tree.number(from) < tree.number(block) || tree.dominates(block, from);
        if are_all && ways.iter().all(is_in_order) && ways.len() <= MOST_WAYS_IN && !has_looked_back
        {
            self.suppose_one_of(ways.iter().map(|&from| vec![Premise::Entered(block, from, time)]));
        }
        self.joins.push(Join { block, time, taken: None, trips: None });
        self.joins.len() - 1
    }

    fn equate(&mut self, term: usize, join: usize) {
        let Term { value, sign, ref sum, origin, .. } = self.terms[term];
        let (Kind::Phi(phi), Some((from, then, why))) = (value.kind(), self.joins[join].taken)
        else {
            return;
        };
        let entry = phi.value_from(self.relations.flow.graph().block(from));
        let (premise, outer) = (Premise::Is(entry, sign, then, sum.clone()), self.origin);
        self.origin = Origin { causes: origin.causes | why, ..origin };
        self.suppose(premise);
        self.origin = outer;
    }

    fn follow(&mut self, phi: Phi<'f>, trend: Trend<'f>, join: usize) {
        let (time, sign) = (self.joins[join].time, trend.sign);
        let [now, start] = [phi.into(), trend.start].map(|value| self.term(value, sign, time));
        let mut after = |step: i64| match step {
            0 => start.clone(),
            _ => start.clone() + self.trips(join, sign) * step,
        };
        let [least, most] = trend.steps.map(|step| step.map(&mut after));
        let between: Vec<_> = (least.iter().map(|least| at_most(least, &now)))
            .chain(most.iter().map(|most| at_most(&now, most)))
            .collect();
        let (Some(bits), Some(least), Some(most)) = (trend.wraps_at, least, most) else {
            return self.suppose_all(between);
        };
        let [low, high] = crate::arithmetic::type_range(bits, sign);
        let rises = (trend.steps[1] > Some(0)).then(|| vec![below(high, most)]);
        let falls = (trend.steps[0] < Some(0)).then(|| vec![below(least, low)]);
        self.suppose_one_of([between].into_iter().chain(rises).chain(falls));
    }

    fn trips(&mut self, join: usize, sign: Sign) -> Sum {
        let Join { block, time, ref trips, .. } = self.joins[join];
        if let Some(trips) = trips {
            return trips.clone();
        }
        let trips = self.system.add_unknown([0, MOST_TRIPS]);
        self.joins[join].trips = Some(trips.clone());
        for exit in self.relations.not_equal_exits(block) {
            // Its bound may be poison until it has been tested once.
            let missed = Premise::Missed((exit, sign, time, trips.clone()));
            self.suppose_one_of([vec![below(0, &trips), missed], vec![at_most(&trips, 0)]]);
        }
        trips
    }
}
