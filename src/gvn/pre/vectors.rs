//! Leaves a load in a loop that the vectoriser may take up.
//!
//! To hand one trip's load to the next saves a scalar loop little, since a move takes its place. A
//! vector loop needs shuffles for it, or cannot be made at all.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use passes_kit::analysis::cost::{CostModel, Vectors};
use passes_kit::ir::BlockId;

use super::web::Web;
use crate::gvn::body::{NodeId, Op};
use crate::gvn::values::Values;

/// The budget: how many operations may lie between a load and the exit that it decides.
const MAX_DEPTH: u32 = 3;

/// For each loop, how many of its blocks branch, may stop or begin an inner loop. A branch on what
/// the trip has loaded counts twice: nobody can count the trips of a loop that ends so.
#[derive(Default)]
pub struct VectorObstacles(OnceCell<SecondaryMap<BlockId, u32>>);

impl VectorObstacles {
    /// Whether it would keep a loop from being vectorised if `web` carried the value of `node`
    /// round it.
    pub fn would_grow(&self, values: &Values<'_, '_>, node: NodeId, web: &Web) -> bool {
        let (f, body) = (values.function(), values.body());
        let loop_of = |node: NodeId| f.flow.loops().innermost(values[node].block);
        let is_load_in_loop = |&source: &NodeId| {
            !values.is_planned(source) && body.is_load(source) && loop_of(source) == loop_of(node)
        };
        let has_only_its_exit = |header| self.0.get_or_init(|| obstacles(values))[header] == 1;
        body.is_load(node)
            && web.sources.iter().any(is_load_in_loop)
            && loop_of(node).is_some_and(has_only_its_exit)
            && CostModel::of(f).vectors() == Vectors::Present
    }
}

fn obstacles(values: &Values<'_, '_>) -> SecondaryMap<BlockId, u32> {
    let (body, loops) = (values.body(), values.function().flow.loops());
    let mut obstacles = SecondaryMap::new();
    for &block in body.order.iter().filter(|&&block| values.is_live(block)) {
        let Some(header) = loops.innermost(block) else { continue };
        let ways = body.outgoing(block).filter(|&edge| values.is_edge_live(edge)).count();
        if ways > 1 {
            let condition = body.inputs_of(body.blocks[block].terminator)[0];
            obstacles[header] +=
                1 + u32::from(is_made_of_load(values, condition, header, MAX_DEPTH));
        }
        obstacles[header] += u32::from(body.blocks[block].may_stop);
        if let Some(outer) = loops.parent(header).filter(|_| block == header) {
            obstacles[outer] += 1;
        }
    }
    obstacles
}

/// Whether a value is computed from a load whose address moves in the loop.
fn is_made_of_load(values: &Values<'_, '_>, node: NodeId, header: BlockId, depth: u32) -> bool {
    let body = values.body();
    let mut inputs = body.inputs_of(node).iter().copied();
    match body.nodes[node].op {
        _ if body.is_above(node, header) => false,
        Op::Load(_) => inputs.any(|pointer| values.born(pointer) >= body.blocks[header].top),
        Op::Pure(_) if depth > 0 => {
            inputs.any(|input| is_made_of_load(values, input, header, depth - 1))
        }
        _ => false,
    }
}
