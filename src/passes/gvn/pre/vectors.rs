//! Leaves a load in a loop that the vectoriser may take up.
//!
//! To hand one trip's load to the next saves a scalar loop little, since a move takes its place. A
//! vector loop needs shuffles for it, or cannot be made at all.

use cranelift_entity::SecondaryMap;

use super::Planner;
use super::web::Web;
use crate::llvm::{BlockId, Vectors};
use crate::passes::gvn::analysis::Analysis;
use crate::passes::gvn::body::NodeId;

/// For each loop, how many of its blocks branch, may stop or begin an inner loop.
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
            && analysis.f.library.vectors() == Vectors::Present
    }
}

fn hurdles(analysis: &Analysis<'_, '_>) -> Hurdles {
    let (body, loops) = (&analysis.body, analysis.f.flow.loops());
    let mut hurdles = Hurdles::new();
    for &block in body.order.iter().filter(|&&block| analysis.is_live(block)) {
        let Some(header) = loops.innermost(block) else { continue };
        let ways = body.outgoing(block).filter(|&edge| analysis.live_edges.contains(edge)).count();
        hurdles[header] += u32::from(ways > 1) + u32::from(body.blocks[block].may_stop);
        if let Some(outer) = loops.parent(header).filter(|_| block == header) {
            hurdles[outer] += 1;
        }
    }
    hurdles
}
