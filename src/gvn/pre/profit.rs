//! Whether a replacement that is possible is also worth making.

use passes_kit::ir::BlockId;
use smallvec::SmallVec;

use super::history::History;
use super::joins::has_sibling;
use super::ledger::Ledger;
use super::obstacle::Obstacle;
use super::savings::{LEAST_SAVED, saved_with};
use super::strategy::Strategy;
use super::vectors::VectorObstacles;
use super::web::Web;
use crate::gvn::body::{EdgeId, NodeId, Op, Operator};
use crate::gvn::plan::{Recipe, Step};
use crate::gvn::values::Values;

/// Copies on several edges must spare so many instructions in the mean.
const PRICE_OF_PHI: f64 = 1.0;
/// And they may add so many in all.
const MOST_COPIED: usize = 64;
/// Copies on the paths round a loop may run this often for each run that they spare.
const MOST_RECOMPUTED: f64 = 0.55;
/// The budget: how many of a phi's entries are looked at.
const MAX_ENTRIES: usize = 8;

/// A value that might be replaced.
#[derive(Clone, Copy)]
pub struct Candidate<'c, 'a, 'f> {
    pub values: &'c Values<'a, 'f>,
    pub ledger: &'c Ledger<'f>,
    pub node: NodeId,
    pub strategy: Strategy,
}

impl Candidate<'_, '_, '_> {
    /// Turns down, before any search, what could not succeed or would not pay.
    pub fn screen(&self, history: &History, join: BlockId) -> Result<(), Obstacle> {
        let (Self { values, node, .. }, body) = (*self, self.values.body());
        // An address may be found though its index is not, since constant addends are gathered.
        let operands = match values[node].op {
            Op::Load(_) => &[base_of(values, values.inputs(node)[0])],
            _ => values.inputs(node),
        };
        let mut operands = operands.iter().map(|&operand| values.leader(operand));
        let barred = if self.strategy.carries() { &history.hopeless } else { &history.lacking };
        if operands.any(|operand| barred.contains(operand) && !body.is_above(operand, join)) {
            return Err(Obstacle::Absent);
        }
        let is_loop = body.has_retreating_edge(join);
        let is_invariant = is_loop && values.born(node) < body.blocks[join].top;
        match self.objection_to_phi(is_loop) {
            Some(obstacle) if !is_invariant && !self.may_fold(join) => {
                Err(if has_sibling(values, node, body.before(node)) {
                    obstacle
                } else {
                    Obstacle::Unsearched
                })
            }
            _ => Ok(()),
        }
    }

    /// Judges what has been planned.
    pub fn weigh(&self, web: &Web, obstacles: &VectorObstacles) -> Result<(), Obstacle> {
        if web.is_carried && obstacles.would_grow(self.values, self.node, web) {
            return Err(Obstacle::Carried);
        }
        let mut edges: SmallVec<[_; 8]> =
            web.copies.iter().filter_map(|step| self.paid_edge(step)).collect();
        edges.sort_unstable();
        let most_on_one = edges.chunk_by(EdgeId::eq).map(<[_]>::len).max().unwrap_or(0);
        if most_on_one > 1 && most_on_one > self.saved() {
            return Err(Obstacle::TooManyCopies);
        }
        edges.dedup();
        let needs_odds =
            edges.len() > 1 || !edges.is_empty() && self.strategy == Strategy::RarelyChanged;
        if needs_odds && !self.copies_pay(&edges) {
            return Err(Obstacle::Scattered);
        }
        let folds = web.sources.iter().all(|&source| self.values.body().is_constant(source))
            && !self.makes_aggregate();
        match self.objection_to_phi(web.is_carried) {
            Some(obstacle) if web.merges() && !folds => Err(obstacle),
            _ => Ok(()),
        }
    }

    fn saved(&self) -> usize {
        saved_with(self.values, self.ledger, self.node)
    }

    /// Block frequencies are costly, so this is asked last.
    fn copies_pay(&self, edges: &[EdgeId]) -> bool {
        let (body, flow) = (self.values.body(), &self.values.function().flow);
        let block = |id| flow.graph().block(id);
        let of_edge = |&edge: &EdgeId| {
            flow.edge_frequency(block(body.edges[edge].from), block(body.edges[edge].to))
        };
        let share = edges.iter().map(of_edge).sum::<f64>()
            / flow.frequency(block(body.nodes[self.node].block));
        let saved = self.saved();
        match self.strategy {
            Strategy::SeveralCopies if saved * edges.len() > MOST_COPIED => false,
            // Its operands have their phi already, and this one takes that one's place.
            Strategy::SeveralCopies if saved < LEAST_SAVED => share < 1.0,
            Strategy::SeveralCopies => (1.0 - share) * saved as f64 >= PRICE_OF_PHI,
            _ => share < MOST_RECOMPUTED,
        }
    }

    /// An address folds into its access and a comparison into its branch, unless a phi is between.
    /// Later passes see through no phi of aggregates, such as the `Option` of a Rust iterator.
    /// Arithmetic that a phi carries round a loop is hidden from the loop passes and the
    /// vectoriser.
    fn objection_to_phi(&self, is_carried: bool) -> Option<Obstacle> {
        match self.values[self.node].op {
            Op::Pure(Operator::Address { .. } | Operator::Compare(_)) => {
                Some(Obstacle::BelongsWithUser)
            }
            _ if self.makes_aggregate() => Some(Obstacle::BelongsWithUser),
            Op::Pure(_) if is_carried && !self.strategy.carries() => Some(Obstacle::Carried),
            _ => None,
        }
    }

    fn makes_aggregate(&self) -> bool {
        let node = &self.values[self.node];
        matches!(node.op, Op::Pure(Operator::Other { .. })) && node.value.ty().is_aggregate()
    }

    /// Whether it may become a phi of constants, to which there is no objection.
    fn may_fold(&self, join: BlockId) -> bool {
        let values = self.values;
        values.inputs(self.node).iter().map(|&input| self.ledger.survivor(values, input)).any(
            |phi| {
                values.body().is_phi_of(phi, join)
                    && values.inputs(phi).iter().take(MAX_ENTRIES).all(|&it| values.is_constant(it))
            },
        )
    }

    /// The edge of a copy that costs something. An address goes into its access, and arithmetic
    /// before a loop runs once.
    fn paid_edge(&self, step: &Step) -> Option<EdgeId> {
        let (body, form) = (self.values.body(), self.values.unfold(step.node));
        let Recipe::Copy { edge, .. } = step.recipe else { return None };
        let enters_loop =
            !body.edges[edge].retreats && body.has_retreating_edge(body.edges[edge].to);
        let is_free = body.is_address(form)
            || enters_loop
                && (self.strategy.carries() || matches!(body.nodes[form].op, Op::Pure(_)));
        (!is_free).then_some(edge)
    }
}

fn base_of(values: &Values<'_, '_>, pointer: NodeId) -> NodeId {
    let pointer = values.leader(pointer);
    if values.body().is_address(pointer) { values.inputs(pointer)[0] } else { pointer }
}
