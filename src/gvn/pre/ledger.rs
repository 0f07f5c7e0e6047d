//! All that PRE has planned so far. What the attempt for one value adds can be taken back.

use std::mem;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use passes_kit::ir::BlockId;
use rustc_hash::FxHashMap;

use crate::gvn::body::{EdgeId, NodeId, Op, Point};
use crate::gvn::known::Known;
use crate::gvn::memory::Content;
use crate::gvn::plan::{Plan, Recipe, Step};
use crate::gvn::terms::Term;
use crate::gvn::values::Values;

pub struct Ledger<'f> {
    plan: Plan<'f>,
    /// What takes the place of each node that has been planned for.
    replaced: SecondaryMap<NodeId, PackedOption<NodeId>>,
    /// The planned phis, by their block and term.
    phis: FxHashMap<(BlockId, Term), NodeId>,
    /// The planned copies that are not speculative, by their edge and term.
    copies: FxHashMap<(EdgeId, Term), NodeId>,
    /// The planned selects, each with the real one that it follows.
    selects: FxHashMap<NodeId, NodeId>,
    attempt: Attempt,
}

/// The state of planning for one value.
#[derive(Default)]
struct Attempt {
    steps: Vec<Step>,
    /// The joins that it has begun to complete, lowest first.
    joins: Vec<BlockId>,
    /// Whether some form has a leader, which may have more flags, in a proxy's place.
    has_met_leader: bool,
}

/// A state of the attempt, to which [`Ledger::undo`] returns.
#[derive(Clone, Copy)]
pub struct Mark {
    steps: usize,
    weakening: [usize; 3],
}

/// What stays.
impl<'f> Ledger<'f> {
    pub fn new(plan: Plan<'f>) -> Self {
        let (phis, copies, selects) = Default::default();
        Self {
            plan,
            replaced: SecondaryMap::new(),
            phis,
            copies,
            selects,
            attempt: Attempt::default(),
        }
    }

    pub fn plan(&self) -> &Plan<'f> {
        &self.plan
    }

    pub fn plan_mut(&mut self) -> &mut Plan<'f> {
        &mut self.plan
    }

    pub fn into_plan(self) -> Plan<'f> {
        self.plan
    }

    pub fn replace(&mut self, node: NodeId, by: NodeId) {
        self.replaced[node] = by.into();
    }

    /// What stands in a node's place by now.
    pub fn current(&self, mut node: NodeId) -> NodeId {
        while let Some(next) = self.replaced[node].expand() {
            node = next;
        }
        node
    }

    /// What will have a node's value once all that is planned so far is done.
    pub fn survivor(&self, values: &Values<'_, 'f>, node: NodeId) -> NodeId {
        self.current(values.leader(node))
    }

    pub fn phi_at(&self, join: BlockId, term: Term) -> Option<NodeId> {
        self.phis.get(&(join, term)).copied()
    }

    pub fn copy_on(&self, edge: EdgeId, term: Term) -> Option<NodeId> {
        self.copies.get(&(edge, term)).copied()
    }

    /// The real select that a planned one follows.
    pub fn model_of_select(&self, node: NodeId) -> Option<NodeId> {
        self.selects.get(&node).copied()
    }

    /// Plans for `survivor` to be poison only where `model`, which is congruent, is.
    pub fn reconcile(&mut self, values: &Values<'_, 'f>, survivor: NodeId, model: NodeId) {
        self.plan.weakening.reconcile(values, survivor, model);
    }

    /// Another node that has this one's value at `point`, and that is planned to stand for it.
    pub fn reuse(
        &mut self,
        Known { values, memory, .. }: &Known<'_, 'f>,
        node: NodeId,
        point: Point,
    ) -> Option<NodeId> {
        let repeated = || match (values[node].op, memory.accesses()[node].content) {
            (Op::Load(_), Content::Repeats(load)) => Some(values.leader(load)),
            _ => None,
        };
        let found = values.available(values.term(node), point).or_else(repeated)?;
        self.reconcile(values, found, node);
        Some(found)
    }
}

/// The attempt.
impl<'f> Ledger<'f> {
    pub fn begin_attempt(&mut self) {
        self.attempt.steps.clear();
        self.attempt.joins.clear();
        self.attempt.has_met_leader = false;
    }

    pub fn steps(&self) -> &[Step] {
        &self.attempt.steps
    }

    pub fn take_steps(&mut self) -> Vec<Step> {
        mem::take(&mut self.attempt.steps)
    }

    pub fn add(&mut self, values: &Values<'_, 'f>, step @ Step { node, recipe }: Step) {
        match recipe {
            Recipe::Phi => _ = self.phis.insert((values[node].block, values.term(node)), node),
            // A speculative load's term rests on tags that hold only if the original runs.
            Recipe::Copy { edge, is_speculative: false, .. } => {
                _ = self.copies.insert((edge, values.term(node)), node)
            }
            Recipe::Select { model, .. } => _ = self.selects.insert(node, model),
            _ => {}
        }
        self.attempt.steps.push(step);
    }

    /// Does without the phi of one of the steps, since `same` has its value.
    pub fn drop_phi(&mut self, step: usize, same: NodeId) {
        self.replace(self.attempt.steps[step].node, same);
        self.attempt.steps[step].recipe = Recipe::Same(same);
    }

    pub fn mark(&self) -> Mark {
        Mark { steps: self.attempt.steps.len(), weakening: self.plan.weakening.mark() }
    }

    pub fn undo(&mut self, values: &Values<'_, 'f>, mark: Mark) {
        self.plan.weakening.rewind(mark.weakening);
        for Step { node, recipe } in self.attempt.steps.drain(mark.steps..) {
            match recipe {
                Recipe::Phi => self.phis.remove(&(values[node].block, values.term(node))),
                Recipe::Copy { edge, .. } => self.copies.remove(&(edge, values.term(node))),
                _ => None,
            };
        }
    }

    pub fn joins(&self) -> &[BlockId] {
        &self.attempt.joins
    }

    pub fn begin_join(&mut self, join: BlockId) {
        self.attempt.joins.push(join);
    }

    pub fn has_met_leader(&self) -> bool {
        self.attempt.has_met_leader
    }

    pub fn note_leader(&mut self) {
        self.attempt.has_met_leader = true;
    }
}
