//! Plans to replace the values that the paths to them have computed, wholly or in part.
//!
//! For each value, `joins` finds the nearest join above it where that could matter. `translate`
//! says what the value is called on each edge into the join, and `search` looks for that: at hand,
//! or behind further joins. If just one edge lacks it, `complete` puts a copy there, provided that
//! the value is `anticipated`: sure to be computed once the edge is taken. Where that is not sure, it
//! takes `speculation`. A whole expression may have a `licence` for more, such as to `lag` several
//! iterations behind its source. `profit` has the last word, with an eye on register `pressure`
//! and on `vectors`.
//!
//! On the way, `simplify` gives translated arithmetic its term and `reading` a translated load's.
//! A load whose address hangs on a select is looked for on both arms (`selects`).

mod anticipated;
mod census;
mod complete;
mod joins;
mod lag;
mod licence;
mod obstacle;
mod pressure;
mod profit;
mod reading;
mod search;
mod selects;
mod simplify;
mod speculation;
mod trace;
mod translate;
mod vectors;
mod web;

use std::cell::OnceCell;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::body::{EdgeId, NodeId, Op};
use super::memory::{Content, Place};
use super::plan::{Plan, Recipe, Replacement, Step};
use super::terms::Term;
use census::Census;
use licence::Licence;
use obstacle::Obstacle;
use passes_kit::Log;
use passes_kit::ir::{BlockId, Value};
use speculation::Voucher;

/// The budget, in edges searched: what each value may spend, and what all may spend besides for
/// each instruction of the function.
const FUEL_EACH: usize = 64;
const FUEL_SHARED: usize = 16;
/// So many questions to alias analysis count as one edge.
const QUESTIONS_PER_EDGE: usize = 2;

/// What may be copied. A value that needs no copy is replaced in any case.
#[derive(Clone, Copy)]
pub struct Copies {
    pub of_scalars: bool,
    pub of_loads: bool,
}

pub fn plan<'f>(
    analysis: &mut Analysis<'_, 'f>,
    live: &[NodeId],
    plan: &mut Plan<'f>,
    copies: Copies,
    log: &Log,
) {
    let mut planner = Planner {
        fuel: FUEL_SHARED * live.len(),
        live,
        census: OnceCell::new(),
        analysis,
        plan,
        copies,
        log,
        replaced: SecondaryMap::new(),
        lacking: EntitySet::new(),
        hopeless: EntitySet::new(),
        lagging: EntitySet::new(),
        vouchers: FxHashMap::default(),
        licensed: EntitySet::new(),
        places: FxHashMap::default(),
        selects: FxHashMap::default(),
        merges: FxHashMap::default(),
        failures: FxHashSet::default(),
        edge_copies: FxHashMap::default(),
        pressure: OnceCell::new(),
        hurdles: OnceCell::new(),
        attempt: Attempt::default(),
    };
    for &node in live {
        if planner.is_candidate(node) {
            planner.fuel = planner.fuel.max(FUEL_EACH);
            match planner.or_undo(|planner| planner.try_to_replace(node)) {
                Ok(replacement) => planner.commit(replacement),
                Err(obstacle) => planner.give_up(node, obstacle),
            }
        }
    }
}

struct Planner<'p, 'a, 'f> {
    analysis: &'p mut Analysis<'a, 'f>,
    plan: &'p mut Plan<'f>,
    copies: Copies,
    log: &'p Log,
    fuel: usize,
    /// The instructions that can run, in order.
    live: &'p [NodeId],
    census: OnceCell<Census>,
    pressure: OnceCell<SecondaryMap<BlockId, pressure::Live>>,
    hurdles: OnceCell<vectors::Hurdles>,
    /// What takes the place of each node that has been planned for.
    replaced: SecondaryMap<NodeId, PackedOption<NodeId>>,
    /// The nodes that too many paths lack. So do their users, below the same join.
    lacking: EntitySet<NodeId>,
    /// Those of them that a licence to carry has not helped. It will not help their users.
    hopeless: EntitySet<NodeId>,
    /// The loads whose addresses the loop has accessed in an earlier iteration, and that stay.
    lagging: EntitySet<NodeId>,
    /// For such a load, the addresses from which its copies can safely read on an edge.
    vouchers: FxHashMap<(Value<'f>, Term, EdgeId), Voucher>,
    /// The phis that stand for an expression with a licence.
    licensed: EntitySet<NodeId>,
    /// What each translated load or call reads.
    places: FxHashMap<NodeId, Place<'f>>,
    /// The planned selects, each with the real one that it follows.
    selects: FxHashMap<NodeId, NodeId>,
    /// The planned phis, by their block and term.
    merges: FxHashMap<(BlockId, Term), NodeId>,
    /// The joins at which a term has been looked for in vain.
    failures: FxHashSet<(BlockId, Term)>,
    edge_copies: FxHashMap<(EdgeId, Term), NodeId>,
    attempt: Attempt,
}

/// The state of planning for one value.
#[derive(Default)]
struct Attempt {
    licence: Licence,
    /// Whether some form has a leader, which may promise more, in a proxy's place.
    has_met_leader: bool,
    /// Whether the value comes from more than one iteration back.
    lags: bool,
    steps: Vec<Step>,
    /// The joins that it has begun to complete, lowest first.
    joins: Vec<BlockId>,
}

impl Planner<'_, '_, '_> {
    fn is_candidate(&self, node: NodeId) -> bool {
        let analysis = &*self.analysis;
        let info = &analysis.body.nodes[node];
        let is_kind = match info.op {
            // No other block can have what is made of this one's own values.
            Op::Pure(_) | Op::Reader(_) => {
                analysis.terms.born(analysis.term(node)) <= analysis.body.blocks[info.block].top
            }
            Op::Load(_) => {
                matches!(analysis.memory.visits[node].content, Content::Unknown)
                    && !self.plan.frozen_loads.contains(node)
            }
            _ => false,
        };
        is_kind && analysis.leader(node) == node && info.uses > 0
    }

    fn try_to_replace(&mut self, node: NodeId) -> Result<Replacement, Obstacle> {
        let point = self.analysis.body.before(node);
        self.attempt = Attempt::default();
        let by = match self.at_hand(node, point) {
            Some(found) => found,
            None => {
                let join = self.join_for(node, point).ok_or(Obstacle::Unsearched)?;
                self.attempt.licence = self.licence_for(node, join);
                self.screen(node, join)?;
                self.complete_or_carry(node, join)?
            }
        };
        let web = self.survey(node, by);
        self.weigh(node, &web)?;
        Ok(Replacement { node, by, steps: Vec::new(), reason: web.reason() })
    }

    fn complete_or_carry(&mut self, node: NodeId, join: BlockId) -> Result<NodeId, Obstacle> {
        use Obstacle::{Absent, OnLoopEdge, Scattered};
        match self.or_undo(|planner| planner.complete(node, join)) {
            Err(first @ (Absent | Scattered | OnLoopEdge)) => self
                .carry(node, join)
                .map_err(|second| if second == Absent { first } else { second }),
            outcome => outcome,
        }
    }

    fn spend(&mut self, fuel: usize) -> Result<(), Obstacle> {
        let left = self.fuel.checked_sub(fuel);
        self.fuel = left.unwrap_or(0);
        left.map(|_| ()).ok_or(Obstacle::Budget)
    }

    /// Runs a part of an attempt, and takes back what it has planned if it fails.
    fn or_undo<T>(
        &mut self,
        part: impl FnOnce(&mut Self) -> Result<T, Obstacle>,
    ) -> Result<T, Obstacle> {
        let (steps, promises) = (self.attempt.steps.len(), self.plan.promises.mark());
        part(self).inspect_err(|_| {
            self.plan.promises.rewind(promises);
            for Step { node, recipe } in self.attempt.steps.drain(steps..) {
                let term = self.analysis.term(node);
                match recipe {
                    Recipe::Phi => {
                        self.merges.remove(&(self.analysis.body.nodes[node].block, term))
                    }
                    Recipe::Copy { edge, .. } => self.edge_copies.remove(&(edge, term)),
                    _ => None,
                };
            }
        })
    }

    fn commit(&mut self, mut replacement: Replacement) {
        self.replaced[replacement.node] = replacement.by.into();
        self.share_phis();
        replacement.steps = std::mem::take(&mut self.attempt.steps);
        replacement.by = self.current(replacement.by);
        if let Some(statistic) = self.attempt.licence.statistic() {
            self.log.count(statistic, 1);
            if !self.analysis.body.is_load(replacement.node) {
                self.licensed.insert(replacement.by);
            }
        }
        self.log.count("values carried further", self.attempt.lags.into());
        for step in &replacement.steps {
            self.offer(step);
        }
        self.plan.reveals_constants |= self.analysis.body.is_constant(replacement.by);
        self.plan.replacements.push(replacement);
    }

    fn give_up(&mut self, node: NodeId, obstacle: Obstacle) {
        if obstacle == Obstacle::Carried && self.analysis.body.is_load(node) {
            self.lagging.insert(node);
        }
        if obstacle.is_lack() && !self.user_may_succeed(node, obstacle) {
            self.lacking.insert(node);
            if self.attempt.licence.carries() {
                self.hopeless.insert(node);
            }
        }
        self.report(node, obstacle);
    }

    /// Whether a user of the value might get past the obstacle, by being a larger expression.
    fn user_may_succeed(&self, node: NodeId, obstacle: Obstacle) -> bool {
        let is_in_loop = || {
            self.analysis.f.flow.loops().innermost(self.analysis.body.nodes[node].block).is_some()
        };
        obstacle == Obstacle::Scattered && !self.attempt.licence.carries() && is_in_loop()
    }

    /// Lets later searches find a copy that lies at the end of a block.
    fn offer(&mut self, step: &Step) {
        let body = &self.analysis.body;
        if let Recipe::Copy { edge, is_speculative: false, .. } = step.recipe
            && let from = body.edges[edge].from
            && body.outgoing(from).len() == 1
        {
            let point = body.before(body.blocks[from].terminator);
            if let Op::Load(traits) = body.nodes[self.analysis.unfold(step.node)].op
                && let Some(census) = self.census.get_mut()
            {
                let address = self.analysis.term(body.inputs_of(step.node)[0]);
                census.add(self.analysis.terms.split(address), traits.size, point.node);
            }
            self.analysis.providers.insert(self.analysis.term(step.node), point, step.node);
        }
    }

    /// What will have a node's value once all that is planned so far is done.
    fn survivor(&self, node: NodeId) -> NodeId {
        self.current(self.analysis.leader(node))
    }

    /// What stands in a node's place by now.
    fn current(&self, mut node: NodeId) -> NodeId {
        while let Some(next) = self.replaced[node].expand() {
            node = next;
        }
        node
    }
}
