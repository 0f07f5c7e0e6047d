//! Whether a replacement that is possible is also worth making.

use smallvec::{SmallVec, smallvec};

use super::licence::{LEAST_SAVED, Licence};
use super::pressure::Class;
use super::web::Web;
use super::{Obstacle, Planner, pressure};
use crate::gvn::body::{EdgeId, NodeId, Op, Operator, Point};
use crate::gvn::plan::{Recipe, Step};
use passes_kit::ir::{BinaryOp, BlockId};

/// Arithmetic is kept only with so many registers to spare, since a spill costs more than it saves.
/// A load is kept with so many too few, since a spill only brings it back.
const SPARE_REGISTERS: i32 = 4;

/// A load that needs fewer phis and copies than this is kept however many values are live.
const FEW_STEPS: usize = 12;

/// Copies on several edges must spare so many instructions in the mean.
const PRICE_OF_PHI: f64 = 1.0;
/// And they may add so many in all.
const MOST_COPIED: usize = 64;

/// Copies on the paths round a loop may run this often for each run that they spare.
const MOST_RECOMPUTED: f64 = 0.55;

/// The weight of a division or a call.
const SLOW: usize = 5;

/// A function of no more instructions than this is taken to have room.
const SMALL: usize = 128;

/// The budget: how many of a phi's entries, or of a value's operands, these rules look at.
const MAX_LOOKED_AT: usize = 8;

impl Planner<'_, '_, '_> {
    /// Turns down, before any search, what could not succeed or would not pay.
    pub(super) fn screen(&self, node: NodeId, join: BlockId) -> Result<(), Obstacle> {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        // An address may be found though its index is not, since constant addends are gathered.
        let operands = match body.nodes[node].op {
            Op::Load(_) => &[self.base_of(body.inputs_of(node)[0])],
            _ => body.inputs_of(node),
        };
        let mut operands = operands.iter().map(|&operand| analysis.leader(operand));
        let barred = if self.attempt.licence.carries() { &self.hopeless } else { &self.lacking };
        if operands.any(|operand| barred.contains(operand) && !body.is_above(operand, join)) {
            return Err(Obstacle::Absent);
        }
        let is_loop = body.has_retreating_edge(join);
        let is_invariant =
            is_loop && analysis.terms.born(analysis.term(node)) < body.blocks[join].top;
        match self.objection_to_phi(node, is_loop) {
            Some(obstacle) if !is_invariant && !self.may_fold(node, join) => {
                Err(if self.has_sibling(node, body.before(node)) {
                    obstacle
                } else {
                    Obstacle::Unsearched
                })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn weigh(&self, node: NodeId, web: &Web) -> Result<(), Obstacle> {
        if web.is_carried && self.spoils_vectors(node, web) {
            return Err(Obstacle::Carried);
        }
        let mut edges: SmallVec<[_; 8]> =
            web.copies.iter().filter_map(|step| self.paid_edge(step)).collect();
        edges.sort_unstable();
        let most_on_one = edges.chunk_by(EdgeId::eq).map(<[_]>::len).max().unwrap_or(0);
        if most_on_one > 1 && most_on_one > self.saved_with(node) {
            return Err(Obstacle::TooManyCopies);
        }
        edges.dedup();
        let needs_odds =
            edges.len() > 1 || !edges.is_empty() && self.attempt.licence == Licence::RarelyChanged;
        if needs_odds && !self.copies_pay(&edges, node) {
            return Err(Obstacle::Scattered);
        }
        let folds = web.sources.iter().all(|&source| self.analysis.body.is_constant(source))
            && !self.makes_aggregate(node);
        match self.objection_to_phi(node, web.is_carried) {
            Some(obstacle) if web.merges() && !folds => Err(obstacle),
            _ => Ok(()),
        }
    }

    /// Whether something before the point, on whatever path, computes the same.
    pub(super) fn has_sibling(&self, node: NodeId, point: Point) -> bool {
        let analysis = &*self.analysis;
        analysis
            .providers
            .last_before(analysis.term(node), analysis.tree.number(point.block))
            .is_some()
    }

    /// Block frequencies are costly, so this is asked last.
    fn copies_pay(&self, edges: &[EdgeId], node: NodeId) -> bool {
        let (body, flow) = (&self.analysis.body, &self.analysis.f.flow);
        let frequency = |block| flow.frequency(flow.graph().block(block));
        let of_edge = |&edge: &EdgeId| {
            let [from, to] = [body.edges[edge].from, body.edges[edge].to];
            flow.edge_frequency(flow.graph().block(from), flow.graph().block(to))
        };
        let share = edges.iter().map(of_edge).sum::<f64>() / frequency(body.nodes[node].block);
        let saved = self.saved_with(node);
        match self.attempt.licence {
            Licence::SeveralCopies if saved * edges.len() > MOST_COPIED => false,
            // Its operands have their phi already, and this one takes that one's place.
            Licence::SeveralCopies if saved < LEAST_SAVED => share < 1.0,
            Licence::SeveralCopies => (1.0 - share) * saved as f64 >= PRICE_OF_PHI,
            _ => share < MOST_RECOMPUTED,
        }
    }

    /// Whether a value should be kept in a register from the top of a block on.
    pub(super) fn has_room(&self, node: NodeId, block: BlockId) -> bool {
        let (analysis, is_load) = (&*self.analysis, self.analysis.body.is_load(node));
        let is_free = || {
            let ty = analysis.body.nodes[node].value.ty();
            let live = self.pressure.get_or_init(|| pressure::estimate(analysis, self.live))[block];
            let registers = analysis.f.target.register_count(ty) as i32;
            live[Class::of(ty) as usize]
                <= registers + if is_load { SPARE_REGISTERS } else { -SPARE_REGISTERS }
        };
        self.live.len() <= SMALL
            || self.weight(node) == SLOW
            || is_load && self.attempt.steps.len() < FEW_STEPS
            || is_free()
    }

    /// An address folds into its access and a comparison into its branch, unless a phi is between.
    /// Later passes see through no phi of aggregates, such as the `Option` of a Rust iterator.
    /// Arithmetic that a phi carries round a loop is hidden from the loop passes and the
    /// vectoriser.
    fn objection_to_phi(&self, node: NodeId, is_carried: bool) -> Option<Obstacle> {
        match self.analysis.body.nodes[node].op {
            Op::Pure(Operator::Address { .. } | Operator::Compare(_)) => {
                Some(Obstacle::BelongsWithUser)
            }
            _ if self.makes_aggregate(node) => Some(Obstacle::BelongsWithUser),
            Op::Pure(_) if is_carried && !self.attempt.licence.carries() => Some(Obstacle::Carried),
            _ => None,
        }
    }

    fn makes_aggregate(&self, node: NodeId) -> bool {
        let info = &self.analysis.body.nodes[node];
        matches!(info.op, Op::Pure(Operator::Other { .. })) && info.value.ty().is_aggregate()
    }

    /// Whether it may become a phi of constants, to which there is no objection.
    fn may_fold(&self, node: NodeId, join: BlockId) -> bool {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let is_constant = |&input: &NodeId| body.is_constant(analysis.leader(input));
        body.inputs_of(node).iter().map(|&input| self.survivor(input)).any(|phi| {
            body.is_phi_of(phi, join)
                && body.inputs_of(phi).iter().take(MAX_LOOKED_AT).all(is_constant)
        })
    }

    fn base_of(&self, pointer: NodeId) -> NodeId {
        let (body, pointer) = (&self.analysis.body, self.analysis.leader(pointer));
        if body.is_address(pointer) { body.inputs_of(pointer)[0] } else { pointer }
    }

    /// The edge of a copy that costs something. An address goes into its access, and arithmetic
    /// before a loop runs once.
    fn paid_edge(&self, step: &Step) -> Option<EdgeId> {
        let (body, form) = (&self.analysis.body, self.analysis.unfold(step.node));
        let Recipe::Copy { edge, .. } = step.recipe else { return None };
        let enters_loop =
            !body.edges[edge].retreats && body.has_retreating_edge(body.edges[edge].to);
        let is_free = body.is_address(form)
            || enters_loop
                && (self.attempt.licence.carries() || matches!(body.nodes[form].op, Op::Pure(_)));
        (!is_free).then_some(edge)
    }

    /// The weight of what goes with a node: itself, and the operands that nothing else uses.
    pub(super) fn saved_with(&self, root: NodeId) -> usize {
        let body = &self.analysis.body;
        let may_go = |&input: &NodeId| {
            let info = &body.nodes[input];
            info.block == body.nodes[root].block
                && matches!(info.op, Op::Pure(_) | Op::Load(_))
                && self.survivor(input) == input
        };
        let mut saved: SmallVec<[_; 2 * MAX_LOOKED_AT]> = smallvec![root];
        let mut operands = SmallVec::<[_; 2 * MAX_LOOKED_AT]>::new();
        for next in 0..MAX_LOOKED_AT {
            let Some(&node) = saved.get(next) else { break };
            for input in body.inputs_of(node).iter().copied().take(MAX_LOOKED_AT).filter(may_go) {
                operands.push(input);
                let uses = operands.iter().filter(|&&operand| operand == input).count();
                saved.extend((uses == body.nodes[input].uses as usize).then_some(input));
            }
        }
        saved.iter().map(|&node| self.weight(node)).sum()
    }

    /// A node's cost, in simple instructions.
    pub(super) fn weight(&self, node: NodeId) -> usize {
        let info = &self.analysis.body.nodes[node];
        match info.op {
            Op::Pure(Operator::Address { .. }) => 0,
            Op::Pure(Operator::Binary(BinaryOp::Divide(_) | BinaryOp::Remainder(_), _))
            | Op::Reader(_) => SLOW,
            Op::Pure(Operator::Other { .. }) if is_slow(info.inst()) => SLOW,
            _ => 1,
        }
    }
}
fn is_slow(inst: passes_kit::ir::Inst<'_>) -> bool {
    use passes_kit::ir::*;
    match inst.kind() {
        Kind::FloatBinary(op) => matches!(op, FloatOp::Divide | FloatOp::Remainder),
        Kind::Call(call) => call.callee().filter(|it| it.is_intrinsic()).is_none_or(|it| {
            ["sqrt", "pow", "powi", "exp", "exp2", "log", "log2", "log10", "sin", "cos"]
                .contains(&it.name().split('.').nth(1).unwrap())
        }),
        _ => false,
    }
}
