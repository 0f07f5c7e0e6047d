//! Plans the copy of a form on an edge that lacks its value.

use passes_kit::ir::Kind;
use smallvec::SmallVec;

use super::anticipation::Anticipation;
use super::obstacle::Obstacle;
use super::search::Search;
use super::speculation::{SafeAddress, SafeAddresses};
use super::strategy::Strategy;
use crate::gvn::body::{EdgeId, NodeId, Op};
use crate::gvn::plan::{Recipe, Step};
use crate::gvn::twins::are_twins;

/// What may be copied. A value that needs no copy is replaced in any case.
#[derive(Clone, Copy)]
pub struct Copies {
    pub of_scalars: bool,
    pub of_loads: bool,
}

/// What the attempt for one value may do.
#[derive(Clone, Copy)]
pub struct Rules<'r, 'f> {
    pub strategy: Strategy,
    pub copies: Copies,
    pub safe_addresses: &'r SafeAddresses<'f>,
}

pub fn on_edge<'f>(
    search: &mut Search<'_, '_, 'f>,
    rules: Rules<'_, 'f>,
    form: NodeId,
    edge: EdgeId,
    anticipation: Anticipation,
) -> Result<NodeId, Obstacle> {
    let (values, body) = (search.values(), search.values().body());
    let (info, graph) = (&body.edges[edge], values.function().flow.graph());
    let is_only_way_round = || {
        values
            .live_entries(info.to)
            .all(|other| other.edge == edge || !body.edges[other.edge].retreats)
    };
    if !(if body.is_load(form) { rules.copies.of_loads } else { rules.copies.of_scalars }) {
        Err(Obstacle::Disabled)
    } else if info.retreats && (body.outgoing(info.from).len() > 1 || is_only_way_round()) {
        Err(Obstacle::OnLoopEdge)
    } else if !graph.block(info.from).can_split_edge(graph.block(info.to)) {
        Err(Obstacle::Unsplittable)
    } else {
        Copier { search, rules, edge }.copy(form, anticipation == Anticipation::UnlessStopped)
    }
}

struct Copier<'c, 's, 'a, 'f> {
    search: &'c mut Search<'s, 'a, 'f>,
    rules: Rules<'c, 'f>,
    edge: EdgeId,
}

impl Copier<'_, '_, '_, '_> {
    /// Copies a form, after those of its operands that are not at hand on the edge.
    fn copy(&mut self, form: NodeId, is_speculative: bool) -> Result<NodeId, Obstacle> {
        if let Some(earlier) = self.earlier_copy(form) {
            return Ok(earlier);
        }
        self.check(form, is_speculative)?;
        let mut operands = SmallVec::<[_; 4]>::new();
        if is_speculative && self.search.values().body().is_load(form) {
            operands.push(self.safe_address(form)?);
        } else {
            for operand in self.search.values()[form].operands() {
                operands.push(
                    self.obtain_or_copy(
                        self.search.values().body().inputs[operand],
                        is_speculative,
                    )?,
                );
            }
        }
        let (values, edge) = (self.search.values(), self.edge);
        let mut nest = values.function().flow.loops().nest(values.body().edges[edge].from);
        let is_trip_early = nest.any(|header| self.search.ledger().joins().contains(&header));
        Ok(self.add(form, &operands, Recipe::Copy { edge, is_speculative, is_trip_early }))
    }

    /// One that this attempt has just made of a form with several users, or that an earlier one has
    /// made of a twin.
    fn earlier_copy(&mut self, form: NodeId) -> Option<NodeId> {
        let (values, ledger) = self.search.parts();
        let latest =
            ledger.steps().iter().rev().take_while(|step| step.recipe.edge() == Some(self.edge));
        let own = latest.map(|step| step.node).find(|&copy| values.unfold(copy) == form);
        own.or_else(|| {
            let twin = ledger.copy_on(self.edge, values.term(form));
            let twin = twin.filter(|&twin| are_twins(values, values.unfold(twin), form));
            twin.inspect(|&twin| ledger.reconcile(values, twin, form))
        })
    }

    fn check(&self, form: NodeId, is_speculative: bool) -> Result<(), Obstacle> {
        let (values, body) = (self.search.values(), self.search.values().body());
        let (inst, enters_loop) =
            (values[form].inst(), body.has_retreating_edge(body.edges[self.edge].to));
        match inst.kind() {
            Kind::Load(_) if !self.rules.copies.of_loads => Err(Obstacle::Disabled),
            // A select that needs its comparison copied too saves less than the register that it takes.
            Kind::IntCompare(_) | Kind::FloatCompare(_)
                if self.rules.strategy == Strategy::Plain && !enters_loop =>
            {
                Err(Obstacle::BelongsWithUser)
            }
            _ if inst.may_stop() || is_speculative && !inst.is_speculatable() => {
                Err(Obstacle::MayTrap)
            }
            Kind::Call(_) if !values.function().setting.may_move_calls() => Err(Obstacle::Funclet),
            _ => Ok(()),
        }
    }

    fn safe_address(&mut self, load: NodeId) -> Result<NodeId, Obstacle> {
        let safe = self.rules.safe_addresses.for_load(self.search.known(), load, self.edge);
        let SafeAddress { pointer, offset } = safe.ok_or(Obstacle::MayTrap)?;
        let pointer = self.obtain_or_copy(pointer, false)?;
        let address = self.search.values().inputs(load)[0];
        Ok(self.add(address, &[pointer], Recipe::Offset { edge: self.edge, bytes: offset }))
    }

    fn obtain_or_copy(
        &mut self,
        operand: NodeId,
        is_speculative: bool,
    ) -> Result<NodeId, Obstacle> {
        let (values, end) = (self.search.values(), self.search.values().body().start_of(self.edge));
        // An address costs little, so one that is built in another way keeps its flags.
        let is_unlike = |found| !are_twins(values, values.unfold(found), operand);
        let wants_its_own = values.is_form(operand)
            && values.body().is_address(operand)
            && values.available(values.term(operand), end).is_some_and(is_unlike);
        let found = if wants_its_own { None } else { self.search.obtain(operand, end) };
        found.map_or_else(|| self.copy(operand, is_speculative), Ok)
    }

    fn add(&mut self, form: NodeId, inputs: &[NodeId], recipe: Recipe) -> NodeId {
        let (values, ledger) = self.search.parts();
        let node = values.add_stand_in(form, Op::Opaque, inputs, values.body().start_of(self.edge));
        ledger.add(values, Step { node, recipe });
        node
    }
}
