//! Brings a value to a join from all of its edges, with a copy on each that lacks it.

use smallvec::SmallVec;

use super::anticipated::Anticipation;
use super::licence::Licence;
use super::speculation::Voucher;
use super::translate::Entry;
use super::{Obstacle, Planner};
use crate::gvn::body::{EdgeId, NodeId, Op, Point};
use crate::gvn::plan::{Recipe, Step};
use passes_kit::ir::{BlockId, Kind};

/// The budget: through how many joins a copy may rise.
const MAX_RISE: usize = 8;

/// An edge on which the value is not to be found, with what it would be there.
struct Lack {
    entry: Entry,
    form: NodeId,
    anticipation: Anticipation,
}

impl Planner<'_, '_, '_> {
    /// A phi at `join` that has the value of `node`.
    pub(super) fn complete(&mut self, node: NodeId, join: BlockId) -> Result<NodeId, Obstacle> {
        self.complete_above(node, join, self.analysis.body.before(node), Anticipation::Certain)
    }

    /// `below` is how sure the way is from `point` to where the value is needed.
    fn complete_above(
        &mut self,
        form: NodeId,
        join: BlockId,
        point: Point,
        below: Anticipation,
    ) -> Result<NodeId, Obstacle> {
        if let Some(known) = self.known_merge(form, join)? {
            return Ok(known);
        }
        let phi = self.add_merge(form, join)?;
        self.attempt.joins.push(join);
        for Lack { entry, form, anticipation } in self.search_entries(phi, form, point)? {
            let anticipation = anticipation.min(below);
            let risen = self.or_undo(|planner| planner.rise(form, entry, anticipation));
            let value = risen.or_else(|_| self.insert(form, entry.edge, anticipation))?;
            self.set_entry(phi, entry, value);
        }
        Ok(phi)
    }

    /// Fills in the entries that need no copy, and returns the others.
    fn search_entries(
        &mut self,
        phi: NodeId,
        form: NodeId,
        point: Point,
    ) -> Result<SmallVec<[Lack; 2]>, Obstacle> {
        let (join, mut lacking, mut is_found) =
            (self.analysis.body.nodes[phi].block, SmallVec::new(), false);
        // The ways round a loop are the likeliest to end the attempt.
        let mut entries = self.entries(join);
        entries.sort_by_key(|entry| !self.analysis.body.edges[entry.edge].retreats);
        for entry in entries {
            let (there, end) = (self.translate(form, entry)?, self.end_of(entry));
            let found = self.or_undo(|planner| planner.search(there, end));
            self.log.trace(|| self.describe(form, entry, there, found.is_ok()));
            match found {
                Ok(value) => {
                    self.set_entry(phi, entry, value);
                    is_found = true;
                }
                Err(Obstacle::Budget) => return Err(Obstacle::Budget),
                Err(_) if self.is_beyond_help(entry.edge) => return Err(Obstacle::Absent),
                Err(_) if lacking.len() < self.attempt.licence.most_lacking() => {
                    match self.anticipation(join, point) {
                        Anticipation::None if is_found => return Err(Obstacle::NotAnticipated),
                        Anticipation::None => return Err(Obstacle::Unsearched),
                        anticipation => lacking.push(Lack { entry, form: there, anticipation }),
                    }
                }
                Err(_) if is_found || self.has_sibling(form, point) => {
                    return Err(Obstacle::Scattered);
                }
                Err(_) => return Err(Obstacle::Absent),
            }
        }
        // Some paths round the loop may have it, though the loop's own edge as a whole does not.
        let may_rise = self.attempt.licence == Licence::RarelyChanged
            && self.analysis.body.has_retreating_edge(join);
        if is_found || may_rise { Ok(lacking) } else { Err(Obstacle::Absent) }
    }

    /// Whether a copy could neither go on the edge nor rise from it.
    fn is_beyond_help(&self, edge: EdgeId) -> bool {
        let (body, edge) = (&self.analysis.body, &self.analysis.body.edges[edge]);
        edge.retreats
            && body.outgoing(edge.from).len() > 1
            && self.attempt.licence != Licence::RarelyChanged
    }

    /// Some of the paths to the lacking edge may have the value too. The copy then goes higher up.
    fn rise(
        &mut self,
        form: NodeId,
        entry: Entry,
        anticipation: Anticipation,
    ) -> Result<NodeId, Obstacle> {
        let (body, end) = (&self.analysis.body, self.end_of(entry));
        // Above a latch, the copy runs in vain once: when the loop ends.
        let is_latch =
            self.attempt.licence == Licence::RarelyChanged && body.edges[entry.edge].retreats;
        let anticipation = match body.outgoing(end.block).len() {
            _ if self.attempt.joins.len() > MAX_RISE => return Err(Obstacle::Absent),
            1 => anticipation,
            _ if is_latch => anticipation.min(Anticipation::UnlessStopped),
            _ => return Err(Obstacle::Absent),
        };
        let join = self.join_for(form, end).ok_or(Obstacle::Absent)?;
        // To come back to a loop's header would be to compute the value an iteration early.
        if self.attempt.joins.contains(&join) {
            return Err(Obstacle::Absent);
        }
        self.complete_above(form, join, end, anticipation)
    }

    pub(super) fn insert(
        &mut self,
        form: NodeId,
        edge: EdgeId,
        anticipation: Anticipation,
    ) -> Result<NodeId, Obstacle> {
        let (body, graph) = (&self.analysis.body, self.analysis.f.flow.graph());
        let info = &body.edges[edge];
        let is_load = body.is_load(form);
        let is_only_way_round = || {
            self.analysis
                .live_incoming(info.to)
                .all(|(_, other)| other == edge || !body.edges[other].retreats)
        };
        if !(if is_load { self.copies.of_loads } else { self.copies.of_scalars }) {
            Err(Obstacle::Disabled)
        } else if info.retreats && (body.outgoing(info.from).len() > 1 || is_only_way_round()) {
            Err(Obstacle::OnLoopEdge)
        } else if !graph.block(info.from).can_split_edge(graph.block(info.to)) {
            Err(Obstacle::Unsplittable)
        } else {
            self.copy(form, edge, anticipation == Anticipation::UnlessStopped)
        }
    }

    /// Copies a form onto an edge, after those of its operands that are not at hand there.
    fn copy(
        &mut self,
        form: NodeId,
        edge: EdgeId,
        is_speculative: bool,
    ) -> Result<NodeId, Obstacle> {
        let (info, term) = (self.analysis.body.nodes[form], self.analysis.term(form));
        let end = self.analysis.body.end_of(self.analysis.body.edges[edge].from);
        if let Some(shared) = self.own_copy(form, edge) {
            return Ok(shared);
        }
        if let Some(&earlier) = self.edge_copies.get(&(edge, term))
            && self.analysis.are_twins(self.analysis.unfold(earlier), form)
        {
            self.plan.promises.reconcile(self.analysis, earlier, form);
            return Ok(earlier);
        }
        if matches!(info.op, Op::Load(_)) && !self.copies.of_loads {
            return Err(Obstacle::Disabled);
        }
        // A select that needs its comparison copied too saves less than the register that it takes.
        let enters_loop = self.analysis.body.has_retreating_edge(self.analysis.body.edges[edge].to);
        let is_compare = matches!(info.value.kind(), Kind::Compare(_));
        if is_compare && self.attempt.licence == Licence::Plain && !enters_loop {
            return Err(Obstacle::BelongsWithUser);
        }
        if info.inst().may_stop() || is_speculative && !info.inst().is_speculatable() {
            return Err(Obstacle::MayTrap);
        }
        let is_call = matches!(info.value.kind(), Kind::Call(_));
        if is_call && !self.analysis.f.setting.may_move_calls() {
            return Err(Obstacle::Funclet);
        }
        let mut operands = SmallVec::<[_; 4]>::new();
        if is_speculative && matches!(info.op, Op::Load(_)) {
            operands.push(self.safe_address(form, edge)?);
        } else {
            for operand in info.operands() {
                let operand = self.analysis.body.inputs[operand];
                operands.push(self.obtain_or_copy(operand, edge, is_speculative)?);
            }
        }
        let node = self.analysis.add_stand_in(form, Op::Opaque, &operands, end);
        let mut nest = self.analysis.f.flow.loops().nest(end.block);
        let is_trip_early = nest.any(|header| self.attempt.joins.contains(&header));
        let recipe = Recipe::Copy { edge, is_speculative, is_trip_early };
        self.attempt.steps.push(Step { node, recipe });
        // A speculative load's term rests on tags that hold only if the original runs.
        if !is_speculative {
            self.edge_copies.insert((edge, term), node);
        }
        Ok(node)
    }

    /// The copy that this attempt has just made of a form with several users.
    fn own_copy(&self, form: NodeId, edge: EdgeId) -> Option<NodeId> {
        let is_here = |step: &&Step| step.recipe.edge() == Some(edge);
        let mut copies = self.attempt.steps.iter().rev().take_while(is_here).map(|step| step.node);
        copies.find(|&copy| self.analysis.unfold(copy) == form)
    }

    fn safe_address(&mut self, load: NodeId, edge: EdgeId) -> Result<NodeId, Obstacle> {
        let Voucher { pointer, offset } = self.voucher_for(load, edge).ok_or(Obstacle::MayTrap)?;
        let pointer = self.obtain_or_copy(pointer, edge, false)?;
        let body = &self.analysis.body;
        let (address, end) = (body.inputs_of(load)[0], body.end_of(body.edges[edge].from));
        let node = self.analysis.add_stand_in(address, Op::Opaque, &[pointer], end);
        self.attempt.steps.push(Step { node, recipe: Recipe::Offset { edge, bytes: offset } });
        Ok(node)
    }

    fn obtain_or_copy(
        &mut self,
        operand: NodeId,
        edge: EdgeId,
        is_speculative: bool,
    ) -> Result<NodeId, Obstacle> {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let end = body.end_of(body.edges[edge].from);
        // An address costs little, so one that is built in another way keeps its flags.
        let is_unlike = |found| !analysis.are_twins(analysis.unfold(found), operand);
        let wants_its_own = analysis.is_form(operand)
            && body.is_address(operand)
            && analysis.available(analysis.term(operand), end).is_some_and(is_unlike);
        let found = if wants_its_own { None } else { self.obtain(operand, end) };
        found.map_or_else(|| self.copy(operand, edge, is_speculative), Ok)
    }
}
