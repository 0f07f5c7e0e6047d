//! Whether a replacement that is possible is also worth making.

use super::web::Web;
use super::{Obstacle, Planner};
use crate::llvm::BlockId;
use crate::passes::gvn::body::{NodeId, Op, Operator};
use crate::passes::gvn::plan::{Recipe, Step};

pub fn knob(name: &str) -> bool {
    static KNOBS: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| std::env::var("K").unwrap_or_default());
    KNOBS.split(',').any(|each| each == name)
}

impl Planner<'_, '_, '_> {
    /// Turns down, before any search, what could not succeed or would not pay.
    pub(super) fn screen(&self, node: NodeId, join: BlockId) -> Result<(), Obstacle> {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let Op::Pure(operator) = body.nodes[node].op else { return Ok(()) };
        let is_invariant = body.has_retreating_edge(join)
            && analysis.terms.born(analysis.term(node)) < body.blocks[join].top;
        let is_lacking = |&input: &NodeId| {
            self.lacking.contains(analysis.leader(input))
                && !body.is_above(analysis.leader(input), join)
        };
        if body.inputs_of(node).iter().any(is_lacking) {
            Err(Obstacle::Absent)
        } else if matches!(operator, Operator::Address { .. }) && !is_invariant && !knob("gep") {
            Err(Obstacle::NoJoin)
        } else {
            Ok(())
        }
    }

    pub(super) fn weigh(&self, node: NodeId, web: &Web) -> Result<(), Obstacle> {
        let body = &self.analysis.body;
        let op = body.nodes[node].op;
        if web.copies.iter().filter(|step| !self.is_free(step)).count() > self.saved_with(node) {
            return Err(Obstacle::TooManyCopies);
        }
        if !web.merges() || matches!(op, Op::Load(_) | Op::Reader(_)) {
            return Ok(());
        }
        let constants = web.sources.iter().filter(|&&source| body.is_constant(source)).count();
        let folds = constants == web.sources.len();
        if matches!(op, Op::Pure(Operator::Compare(_) | Operator::Address { .. }))
            && !folds
            && !(knob("cmp") && web.copies.is_empty())
        {
            return Err(Obstacle::BelongsWithUser);
        }
        if !web.carries.is_empty() && !folds && !knob("carry") {
            return Err(Obstacle::Carried);
        }
        let is_new = |source: &NodeId| web.copies.iter().any(|step| step.node == *source);
        if knob("noconst")
            && !web.copies.is_empty()
            && web.sources.iter().all(|source| is_new(source) || body.is_constant(*source))
        {
            return Err(Obstacle::BelongsWithUser);
        }
        Ok(())
    }

    /// An address goes into its access, and what runs before a loop runs once.
    fn is_free(&self, step: &Step) -> bool {
        let body = &self.analysis.body;
        let enters_loop = matches!(step.recipe, Recipe::Copy { edge, .. } if !body.edges[edge].retreats && body.has_retreating_edge(body.edges[edge].to));
        match body.nodes[self.analysis.unfold(step.node)].op {
            Op::Pure(Operator::Address { .. }) => true,
            Op::Pure(_) => enters_loop,
            _ => false,
        }
    }

    /// How many instructions go with a node: itself, and the operands that nothing else uses.
    fn saved_with(&self, root: NodeId) -> usize {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let mut saved = vec![root];
        for next in 0..8 {
            let Some(&node) = saved.get(next) else { break };
            saved.extend(body.inputs_of(node).iter().copied().filter(|&input| {
                let info = &body.nodes[input];
                info.uses == 1
                    && info.block == body.nodes[root].block
                    && matches!(info.op, Op::Pure(_) | Op::Load(_))
                    && self.current(analysis.leader(input)) == input
            }));
        }
        saved
            .iter()
            .filter(|&&node| {
                node == root || !matches!(body.nodes[node].op, Op::Pure(Operator::Address { .. }))
            })
            .count()
    }
}
