//! Control dependence: which branches decide what live code runs.
//!
//! Once the branches that close cycles are live, the dead blocks form no cycle, so a sweep in
//! post-order can give each block its *next live block*: itself if it is live, and otherwise the
//! one on which its successors agree. Where they disagree, the branch decides between two live
//! blocks, and is live itself. A branch on which they agree is post-dominated by that block, with
//! nothing live in between, so no post-dominator tree is needed to tell.
//!
//! A newly live condition may wake blocks that the sweep has passed, so sweeps repeat until one
//! finds nothing.

use cranelift_entity::SecondaryMap;

use super::liveness::Liveness;
use passes_kit::ir::{Block, BlockId, Branch, Function, Graph, Kind};

/// The budget. A further sweep is needed only when a branch's condition comes round a loop from a
/// branch that the last sweep found. Past it, every branch stays.
const MAX_SWEEPS: usize = 32;

/// A dead branch, and the successor that is nearest to its next live block.
pub struct Jump<'f> {
    pub branch: Branch<'f>,
    pub target: Block<'f>,
    pub next_live: BlockId,
}

#[derive(Clone, Copy)]
struct Route {
    next_live: BlockId,
    distance: u32,
}

/// Makes the branches that matter live, and returns the rest.
pub fn solve<'f>(f: &Function<'f>, liveness: &mut Liveness<'_, 'f>) -> Vec<Jump<'f>> {
    let graph = f.flow.graph();
    keep_cycles_and_unreachable_code(graph, liveness);
    if let Some(jumps) = (0..MAX_SWEEPS).find_map(|_| sweep(graph, liveness)) {
        return jumps;
    }
    f.remarks.missed("Budget", f.flow.entry().terminator(), || {
        format!("all branches stay: their dependences did not settle in {MAX_SWEEPS} sweeps")
    });
    graph.ids().for_each(|block| liveness.keep_exit(block));
    Vec::new()
}

fn keep_cycles_and_unreachable_code(graph: &Graph<'_>, liveness: &mut Liveness<'_, '_>) {
    let mut passed = SecondaryMap::<_, bool>::with_capacity(graph.ids().len());
    for &block in graph.post_order() {
        if !graph.successors(block).iter().all(|&successor| passed[successor]) {
            liveness.keep_exit(block);
        }
        passed[block] = true;
    }
    for block in graph.ids().filter(|&block| !passed[block]) {
        liveness.keep_exit(block);
    }
}

/// The dead branches, or `None` if the sweep found something that outdates its own routes.
fn sweep<'f>(graph: &Graph<'f>, liveness: &mut Liveness<'_, 'f>) -> Option<Vec<Jump<'f>>> {
    let mut routes = SecondaryMap::with_default(Route { next_live: BlockId::ENTRY, distance: 0 });
    routes.resize(graph.ids().len());
    let mut jumps = Vec::new();
    let mut found_live = false;
    for &block in graph.post_order() {
        let successors = graph.successors(block);
        let nearest =
            successors.iter().copied().min_by_key(|&successor| routes[successor].distance);
        let terminator = graph.block(block).terminator();
        if let (Kind::Branch(branch), Some(nearest)) = (terminator.kind(), nearest)
            && liveness.is_doubtful(terminator)
        {
            if successors.iter().all(|&other| routes[other].next_live == routes[nearest].next_live)
            {
                jumps.push(Jump {
                    branch,
                    target: graph.block(nearest),
                    next_live: routes[nearest].next_live,
                });
            } else {
                liveness.keep(terminator);
                found_live = true;
            }
        }
        routes[block] = match nearest {
            Some(nearest) if !liveness.is_block_live(block) => {
                Route { distance: routes[nearest].distance + 1, ..routes[nearest] }
            }
            _ => Route { next_live: block, distance: 0 },
        };
    }
    // With no dead branch left there is nothing that could be outdated.
    (!found_live || jumps.is_empty()).then_some(jumps)
}
