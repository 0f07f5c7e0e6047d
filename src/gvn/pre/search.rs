//! Looks for a value on every path to a point, and plans the phis that bring it there.

use smallvec::SmallVec;

use super::translate::Entry;
use super::{Obstacle, Planner};
use crate::gvn::body::{NodeId, Op, Point};
use crate::gvn::full;
use crate::gvn::memory::Content;
use crate::gvn::plan::{Recipe, Step};
use passes_kit::ir::BlockId;

/// The budget: among how many of the latest joins a search notices that it has gone round a loop.
const MAX_ROUND_TRIP: usize = 64;

/// The budget: how many nodes of two expressions are compared before they may share a phi.
const MAX_COMPARED: u32 = 16;

/// A planned phi whose edges are being searched.
struct Pending {
    phi: NodeId,
    form: NodeId,
    entries: smallvec::IntoIter<[Entry; 4]>,
}

type Stack = SmallVec<[Pending; 4]>;

impl Planner<'_, '_, '_> {
    /// A node that has the form's value at `point`, without any copy. A cycle that leads back to a
    /// phi of this search has the value if everything else does.
    pub(super) fn search(&mut self, form: NodeId, point: Point) -> Result<NodeId, Obstacle> {
        let mut stack = Stack::new();
        self.explore(form, point, &mut stack).inspect_err(|_| {
            let key = |&Pending { phi, .. }: &Pending| {
                (self.analysis.body.nodes[phi].block, self.analysis.term(phi))
            };
            self.failures.extend(stack.iter().map(key));
        })
    }

    fn explore(
        &mut self,
        form: NodeId,
        point: Point,
        stack: &mut Stack,
    ) -> Result<NodeId, Obstacle> {
        let found = self.look(form, point, stack)?;
        while let Some(Pending { phi, form, entries }) = stack.last_mut() {
            let Some(entry) = entries.next() else {
                stack.pop();
                continue;
            };
            let (phi, there) = (*phi, self.translate(*form, entry)?);
            let value = self.look(there, self.end_of(entry), stack)?;
            self.set_entry(phi, entry, value);
        }
        Ok(found)
    }

    fn look(&mut self, form: NodeId, point: Point, stack: &mut Stack) -> Result<NodeId, Obstacle> {
        if let Some(found) = self.obtain(form, point) {
            return Ok(found);
        }
        let join = self.join_for(form, point).ok_or(Obstacle::Absent)?;
        if let Some(known) = self.known_merge(form, join)? {
            return Ok(known);
        }
        // Round a loop there would be no end to the translations.
        let is_here = |each: &Pending| self.analysis.body.nodes[each.phi].block == join;
        let is_again = self.analysis.body.has_retreating_edge(join)
            && (self.attempt.joins.contains(&join)
                || stack.iter().rev().take(MAX_ROUND_TRIP).any(is_here));
        if is_again || self.failures.contains(&(join, self.analysis.term(form))) {
            return Err(Obstacle::Absent);
        }
        let phi = self.add_merge(form, join)?;
        stack.push(Pending { phi, form, entries: self.entries(join).into_iter() });
        Ok(phi)
    }

    /// The result of a translation, if it is a real node or at hand.
    pub(super) fn obtain(&mut self, node: NodeId, point: Point) -> Option<NodeId> {
        if self.analysis.is_form(node) {
            self.at_hand(node, point)
        } else {
            Some(self.analysis.leader(node))
        }
    }

    /// Another node with this one's value at `point`, found without passing a join.
    pub(super) fn at_hand(&mut self, node: NodeId, point: Point) -> Option<NodeId> {
        if let Some(found) = self.provider(node, point) {
            return Some(found);
        }
        if !self.analysis.body.is_load(node) {
            return None;
        }
        let can_insert = || self.analysis.body.can_insert_at(point);
        let step = match self.analysis.memory.visits[node].content {
            Content::Unknown => {
                let select = self.select_behind(node).filter(|_| can_insert())?;
                self.or_undo(|planner| {
                    planner.through_select(node, select, point).ok_or(Obstacle::Absent)
                })
                .ok()?
            }
            _ if !can_insert() => return None,
            // Only a load that stays can be made safe to cut from, and only by `full`.
            Content::Loaded { whole, .. }
                if self.analysis.spreads_poison(node)
                    && !self.plan.frozen_loads.contains(whole) =>
            {
                return None;
            }
            _ => full::cut(self.analysis, self.plan, node, point)?,
        };
        self.attempt.steps.push(step);
        Some(step.node)
    }

    pub(super) fn provider(&mut self, node: NodeId, point: Point) -> Option<NodeId> {
        let analysis = &*self.analysis;
        let repeated = || match (analysis.body.nodes[node].op, analysis.memory.visits[node].content)
        {
            (Op::Load(_), Content::Repeats(load)) => Some(analysis.leader(load)),
            _ => None,
        };
        let found = analysis.available(analysis.term(node), point).or_else(repeated)?;
        self.plan.promises.reconcile(analysis, found, node);
        Some(found)
    }

    /// The phi that has been planned for this term at a join. Its search must have asked alias
    /// analysis just what this one would, and believed the same promises.
    pub(super) fn known_merge(
        &mut self,
        form: NodeId,
        join: BlockId,
    ) -> Result<Option<NodeId>, Obstacle> {
        let Some(&phi) = self.merges.get(&(join, self.analysis.term(form))) else {
            return Ok(None);
        };
        // Only the edges into a loop decide its header's phi afresh, and they need no caution.
        let is_header = self.analysis.f.flow.loops().is_header(join);
        if !self.read_alike(phi, form, is_header, &mut { MAX_COMPARED }) {
            return Err(Obstacle::Untranslatable);
        }
        let model = |node| self.analysis.body.nodes[node].value;
        if self.attempt.steps.first().is_some_and(|step| step.node <= phi)
            && model(phi) == model(form)
        {
            return Ok(Some(phi));
        }
        self.plan.promises.reconcile(self.analysis, phi, form);
        Ok(Some(phi))
    }

    fn read_alike(&self, one: NodeId, other: NodeId, is_header: bool, budget: &mut u32) -> bool {
        let analysis = &*self.analysis;
        let (one, other) = (analysis.unfold(one), analysis.unfold(other));
        let is_alike = match analysis.body.nodes[one].op {
            _ if one == other => return true,
            Op::Load(_) | Op::Reader(_) => {
                let [first, second] =
                    [one, other].map(|node| analysis.memory.visits[node].question);
                analysis.ask_alike(first, second)
                    && (is_header || first.is_cautious >= second.is_cautious)
            }
            _ => true,
        };
        *budget = budget.saturating_sub(1);
        is_alike
            && *budget > 0
            && analysis.are_twins(one, other)
            && analysis
                .paired_inputs(one, other)
                .all(|(left, right)| self.read_alike(left, right, is_header, budget))
    }

    pub(super) fn add_merge(&mut self, form: NodeId, join: BlockId) -> Result<NodeId, Obstacle> {
        if !self.has_room(form, join) {
            return Err(Obstacle::Crowded);
        }
        self.spend(self.analysis.body.blocks[join].incoming.len())?;
        let body = &self.analysis.body;
        let unset: SmallVec<[_; 4]> =
            body.blocks[join].incoming.iter().map(|_| NodeId::ENTRY).collect();
        let phi =
            self.analysis.add_stand_in(form, Op::Phi, &unset, body.before(body.blocks[join].top));
        self.merges.insert((join, self.analysis.term(form)), phi);
        self.attempt.steps.push(Step { node: phi, recipe: Recipe::Phi });
        Ok(phi)
    }

    pub(super) fn entries(&self, join: BlockId) -> SmallVec<[Entry; 4]> {
        self.analysis.live_incoming(join).map(|(slot, edge)| Entry { edge, slot }).collect()
    }

    pub(super) fn end_of(&self, Entry { edge, .. }: Entry) -> Point {
        self.analysis.body.end_of(self.analysis.body.edges[edge].from)
    }

    pub(super) fn set_entry(&mut self, phi: NodeId, Entry { slot, .. }: Entry, value: NodeId) {
        let body = &mut self.analysis.body;
        body.inputs[body.nodes[phi].operands().start + slot] = value;
    }
}
