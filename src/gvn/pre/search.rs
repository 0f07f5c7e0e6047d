//! Looks for a value on every path to a point, and plans the phis that bring it there.

use passes_kit::ir::BlockId;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::joins::Joins;
use super::ledger::Ledger;
use super::obstacle::Obstacle;
use super::pressure::Pressure;
use super::selects;
use super::translate::Translation;
use crate::gvn::body::{NodeId, Op, Point};
use crate::gvn::full;
use crate::gvn::known::Known;
use crate::gvn::memory::{Content, spreads_poison};
use crate::gvn::plan::{Plan, Recipe, Step};
use crate::gvn::terms::Term;
use crate::gvn::twins::{are_twins, paired_inputs};
use crate::gvn::values::{Entry, Values};

/// The budget, in edges searched: what each value may spend, and what all may spend besides for
/// each instruction of the function.
const FUEL_EACH: usize = 64;
const FUEL_SHARED: usize = 16;
/// So many questions to alias analysis count as one edge.
const QUESTIONS_PER_EDGE: usize = 2;
/// The budget: among how many of the latest joins a search notices that it has gone round a loop.
const MAX_ROUND_TRIP: usize = 64;
/// The budget: how many nodes of two expressions are compared before they may share a phi.
const MAX_COMPARED: u32 = 16;

pub struct Search<'s, 'a, 'f> {
    known: &'s mut Known<'a, 'f>,
    ledger: Ledger<'f>,
    joins: Joins<'s>,
    pressure: Pressure<'s>,
    /// The joins at which a term has been looked for in vain.
    failures: FxHashSet<(BlockId, Term)>,
    fuel: usize,
}

/// A planned phi whose edges are being searched.
struct Pending {
    phi: NodeId,
    form: NodeId,
    entries: smallvec::IntoIter<[Entry; 4]>,
}

type Stack = SmallVec<[Pending; 4]>;

impl<'s, 'a, 'f> Search<'s, 'a, 'f> {
    /// `live` has the instructions that can run, in order.
    pub fn new(known: &'s mut Known<'a, 'f>, live: &'s [NodeId], plan: Plan<'f>) -> Self {
        Self {
            known,
            ledger: Ledger::new(plan),
            joins: Joins::new(live),
            pressure: Pressure::new(live),
            failures: FxHashSet::default(),
            fuel: FUEL_SHARED * live.len(),
        }
    }

    pub fn known(&self) -> &Known<'a, 'f> {
        self.known
    }

    pub fn values(&self) -> &Values<'a, 'f> {
        &self.known.values
    }

    pub fn ledger(&self) -> &Ledger<'f> {
        &self.ledger
    }

    /// For planning steps that are no search's.
    pub fn parts(&mut self) -> (&mut Values<'a, 'f>, &mut Ledger<'f>) {
        (&mut self.known.values, &mut self.ledger)
    }

    pub fn into_plan(self) -> Plan<'f> {
        self.ledger.into_plan()
    }

    pub fn begin_attempt(&mut self) {
        self.fuel = self.fuel.max(FUEL_EACH);
        self.ledger.begin_attempt();
    }

    /// Runs a part of an attempt, and takes back what it has planned if it fails.
    pub fn or_undo<T>(
        &mut self,
        part: impl FnOnce(&mut Self) -> Result<T, Obstacle>,
    ) -> Result<T, Obstacle> {
        let mark = self.ledger.mark();
        part(self).inspect_err(|_| self.ledger.undo(&self.known.values, mark))
    }

    fn spend(&mut self, fuel: usize) -> Result<(), Obstacle> {
        let left = self.fuel.checked_sub(fuel);
        self.fuel = left.unwrap_or(0);
        left.map(|_| ()).ok_or(Obstacle::Budget)
    }

    /// The next join above a point at which the node's value is worth looking for.
    pub fn join_above(&mut self, node: NodeId, point: Point) -> Option<BlockId> {
        self.joins.above(self.known, node, point, &mut self.fuel)
    }

    /// What a node below a join is called at the start of one of its edges.
    pub fn translate(&mut self, node: NodeId, entry: Entry) -> Result<NodeId, Obstacle> {
        let asked = self.known.memory.questions();
        let there = Translation::along(entry, self.known, &mut self.ledger, &self.joins)
            .of_operation(node)?;
        self.spend((self.known.memory.questions() - asked) / QUESTIONS_PER_EDGE)?;
        let (values, start) = (self.values(), self.values().body().start_of(entry.edge));
        assert!(
            values.born(there) < start.node,
            "{} has no meaning before its join",
            values[there].value
        );
        Ok(there)
    }

    /// The same for the address of a load.
    pub fn translate_address(&mut self, load: NodeId, entry: Entry) -> Result<NodeId, Obstacle> {
        let pointer = self.values().inputs(load)[0];
        Translation::along(entry, self.known, &mut self.ledger, &self.joins).of_operand(pointer)
    }

    /// A node that has the form's value at `point`, without any copy. A cycle that leads back to a
    /// phi of this search has the value if everything else does. If it fails it has planned nothing.
    pub fn find(&mut self, form: NodeId, point: Point) -> Result<NodeId, Obstacle> {
        let mut stack = Stack::new();
        self.or_undo(|search| search.explore(form, point, &mut stack)).inspect_err(|_| {
            let values = &self.known.values;
            self.failures
                .extend(stack.iter().map(|each| (values[each.phi].block, values.term(each.phi))));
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
            let value = self.look(there, self.values().body().start_of(entry.edge), stack)?;
            self.set_entry(phi, entry, value);
        }
        Ok(found)
    }

    fn look(&mut self, form: NodeId, point: Point, stack: &mut Stack) -> Result<NodeId, Obstacle> {
        if let Some(found) = self.obtain(form, point) {
            return Ok(found);
        }
        let join = self.join_above(form, point).ok_or(Obstacle::Absent)?;
        if let Some(known) = self.planned_phi(form, join)? {
            return Ok(known);
        }
        // Round a loop there would be no end to the translations.
        let values = self.values();
        let is_here = |each: &Pending| values[each.phi].block == join;
        let is_again = values.body().has_retreating_edge(join)
            && (self.ledger.joins().contains(&join)
                || stack.iter().rev().take(MAX_ROUND_TRIP).any(is_here));
        if is_again || self.failures.contains(&(join, values.term(form))) {
            return Err(Obstacle::Absent);
        }
        let phi = self.add_phi(form, join)?;
        let entries: SmallVec<_> = self.values().live_entries(join).collect();
        stack.push(Pending { phi, form, entries: entries.into_iter() });
        Ok(phi)
    }

    /// The result of a translation, if it is a real node or at hand.
    pub fn obtain(&mut self, node: NodeId, point: Point) -> Option<NodeId> {
        if self.values().is_form(node) {
            self.at_hand(node, point)
        } else {
            Some(self.values().leader(node))
        }
    }

    /// Another node with this one's value at `point`, found without passing a join.
    pub fn at_hand(&mut self, node: NodeId, point: Point) -> Option<NodeId> {
        let reused = self.ledger.reuse(self.known, node, point);
        if reused.is_some() || !self.values().body().is_load(node) {
            return reused;
        }
        let (values, content) = (self.values(), self.known.memory.accesses()[node].content);
        let can_insert = || values.body().can_insert_at(point);
        let step = match content {
            Content::Unknown => {
                let select =
                    selects::behind(values, &self.ledger, node).filter(|_| can_insert())?;
                let through =
                    |it: &mut Self| selects::through(it.known, &mut it.ledger, node, select, point);
                self.or_undo(|search| through(search).ok_or(Obstacle::Absent)).ok()?
            }
            _ if !can_insert() => return None,
            // Only a load that stays can be made safe to cut from, and only by `full`.
            Content::Loaded { whole, .. }
                if spreads_poison(values, node, content)
                    && !self.ledger.plan().frozen_loads.contains(whole) =>
            {
                return None;
            }
            _ => full::cut(&mut self.known.values, self.ledger.plan_mut(), node, content, point)?,
        };
        self.ledger.add(&self.known.values, step);
        Some(step.node)
    }

    /// The phi that has been planned for this term at a join. Its search must have asked alias
    /// analysis just what this one would, and believed the same annotations.
    pub fn planned_phi(&mut self, form: NodeId, join: BlockId) -> Result<Option<NodeId>, Obstacle> {
        let values = &self.known.values;
        let Some(phi) = self.ledger.phi_at(join, values.term(form)) else { return Ok(None) };
        // Only the edges into a loop decide its header's phi afresh, and they need no caution.
        let is_header = values.function().flow.loops().is_header(join);
        if !read_alike(self.known, [phi, form], is_header, &mut { MAX_COMPARED }) {
            return Err(Obstacle::Untranslatable);
        }
        let is_own = self.ledger.steps().first().is_some_and(|step| step.node <= phi);
        if !is_own || values[phi].value != values[form].value {
            self.ledger.reconcile(values, phi, form);
        }
        Ok(Some(phi))
    }

    /// Plans a phi for a form. The caller [sets](Self::set_entry) its entries.
    pub fn add_phi(&mut self, form: NodeId, join: BlockId) -> Result<NodeId, Obstacle> {
        if !self.pressure.has_room(self.values(), form, self.ledger.steps().len(), join) {
            return Err(Obstacle::RegisterPressure);
        }
        let body = self.values().body();
        let (edges, top) = (body.blocks[join].incoming.len(), body.top_of(join));
        self.spend(edges)?;
        let unset = SmallVec::<[_; 4]>::from_elem(NodeId::ENTRY, edges);
        let node = self.known.values.add_stand_in(form, Op::Phi, &unset, top);
        self.ledger.add(&self.known.values, Step { node, recipe: Recipe::Phi });
        Ok(node)
    }

    pub fn set_entry(&mut self, phi: NodeId, entry: Entry, value: NodeId) {
        self.known.values.set_input(phi, entry.slot, value);
    }

    /// Lets later searches find a copy that lies at the end of a block.
    pub fn offer(&mut self, &Step { node, recipe }: &Step) {
        let (values, body) = (&self.known.values, self.known.values.body());
        if let Recipe::Copy { edge, is_speculative: false, .. } = recipe
            && let from = body.edges[edge].from
            && body.outgoing(from).len() == 1
        {
            let (term, point) = (values.term(node), body.before(body.blocks[from].terminator));
            if let Op::Load(info) = values[values.unfold(node)].op {
                let address = values.terms().split(values.term(values.inputs(node)[0]));
                self.joins.note_load(address, info.size, point.node);
            }
            self.known.values.provide(term, point, node);
        }
    }
}

fn read_alike(known: &Known<'_, '_>, pair: [NodeId; 2], is_header: bool, budget: &mut u32) -> bool {
    let values = &known.values;
    let [one, other] = pair.map(|node| values.unfold(node));
    let is_alike = match values[one].op {
        _ if one == other => return true,
        Op::Load(_) | Op::Reader(_) => {
            let [first, second] = [one, other].map(|node| known.memory.accesses()[node].question);
            first.is_like(values, second) && (is_header || first.is_cautious >= second.is_cautious)
        }
        _ => true,
    };
    *budget = budget.saturating_sub(1);
    is_alike
        && *budget > 0
        && are_twins(values, one, other)
        && paired_inputs(values, one, other)
            .all(|pair| read_alike(known, pair.into(), is_header, budget))
}
