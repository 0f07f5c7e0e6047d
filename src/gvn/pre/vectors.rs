//! Leaves a load in a loop that the vectoriser may take up.
//!
//! To hand one trip's load to the next saves a scalar loop little, since a move takes its place. A
//! vector loop needs shuffles for it, or cannot be made at all.

use cranelift_entity::SecondaryMap;

use super::Planner;
use super::web::Web;
use crate::gvn::analysis::Analysis;
use crate::gvn::body::{NodeId, Op};
use passes_kit::ir::BlockId;

/// The budget: how many operations may lie between a load and the exit that it decides.
const MAX_DEPTH: u32 = 3;

/// For each loop, how many of its blocks branch, may stop or begin an inner loop. A branch on what
/// the trip has loaded counts twice: nobody can count the trips of a loop that ends so.
pub type Hurdles = SecondaryMap<BlockId, u32>;

impl Planner<'_, '_, '_> {
    /// `web` carries the value of `node` round a loop.
    pub(super) fn spoils_vectors(&self, node: NodeId, web: &Web) -> bool {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let loop_of = |node: NodeId| analysis.f.flow.loops().innermost(body.nodes[node].block);
        let is_load_in_loop = |&source: &NodeId| {
            !analysis.is_planned(source) && body.is_load(source) && loop_of(source) == loop_of(node)
        };
        let has_only_its_exit =
            |header| self.hurdles.get_or_init(|| hurdles(analysis))[header] == 1;
        body.is_load(node)
            && web.sources.iter().any(is_load_in_loop)
            && loop_of(node).is_some_and(has_only_its_exit)
            && analysis.f.target.vector_bits() >= 64
    }
}

fn hurdles(analysis: &Analysis<'_, '_>) -> Hurdles {
    let (body, loops) = (&analysis.body, analysis.f.flow.loops());
    let mut hurdles = Hurdles::new();
    for &block in body.order.iter().filter(|&&block| analysis.is_live(block)) {
        let Some(header) = loops.innermost(block) else { continue };
        let ways = body.outgoing(block).filter(|&edge| analysis.live_edges.contains(edge)).count();
        if ways > 1 {
            let condition = body.inputs_of(body.blocks[block].terminator)[0];
            hurdles[header] +=
                1 + u32::from(is_made_of_load(analysis, condition, header, MAX_DEPTH));
        }
        hurdles[header] += u32::from(body.blocks[block].may_stop);
        if let Some(outer) = loops.parent(header).filter(|_| block == header) {
            hurdles[outer] += 1;
        }
    }
    hurdles
}

/// Whether a value is computed from a load whose address moves in the loop.
fn is_made_of_load(analysis: &Analysis<'_, '_>, node: NodeId, header: BlockId, depth: u32) -> bool {
    let body = &analysis.body;
    let mut inputs = body.inputs_of(node).iter().copied();
    match body.nodes[node].op {
        _ if body.is_above(node, header) => false,
        Op::Load(_) => inputs
            .any(|pointer| analysis.terms.born(analysis.term(pointer)) >= body.blocks[header].top),
        Op::Pure(_) if depth > 0 => {
            inputs.any(|input| is_made_of_load(analysis, input, header, depth - 1))
        }
        _ => false,
    }
}
