//! How many values want a register at the top of each block.
//!
//! It is the estimate of a linear-scan allocator: a value lives from its definition to its last
//! use in the order of the blocks, and throughout any loop that uses it from outside.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::gvn::analysis::Analysis;
use crate::gvn::body::{NodeId, Op, Operator};
use passes_kit::ir::{BlockId, Kind, Type};

/// The kinds of register.
#[derive(Clone, Copy)]
pub enum Class {
    General,
    /// Floats share these with vectors.
    Vector,
}

impl Class {
    pub fn of(ty: Type<'_>) -> Self {
        if ty.is_int() || ty.is_pointer() || ty.is_aggregate() {
            Self::General
        } else {
            Self::Vector
        }
    }
}

/// For each class, how many values are live.
pub type Live = [i32; 2];

pub fn estimate(analysis: &Analysis<'_, '_>, nodes: &[NodeId]) -> SecondaryMap<BlockId, Live> {
    let body = &analysis.body;
    let last_uses = last_uses(analysis, nodes);
    // For each node, how many more values are live from there on.
    let mut changes = vec![Live::default(); body.nodes.len() + 1];
    for (node, &last) in last_uses.iter().filter(|&(_, &last)| last != NodeId::ENTRY) {
        let since = body.nodes[node].since;
        if since < last && needs_register(analysis, node) {
            let class = Class::of(body.nodes[node].value.ty()) as usize;
            changes[since.index()][class] += 1;
            changes[last.index()][class] -= 1;
        }
    }
    let (mut pressure, mut live, mut counted) =
        (SecondaryMap::with_capacity(body.order.len()), Live::default(), 0);
    for &block in &body.order {
        let through = body.blocks[block].top.index() + 1;
        for change in &changes[counted..through] {
            live = [0, 1].map(|class| live[class] + change[class]);
        }
        (pressure[block], counted) = (live, through);
    }
    pressure
}

fn last_uses(analysis: &Analysis<'_, '_>, nodes: &[NodeId]) -> SecondaryMap<NodeId, NodeId> {
    let (body, loops) = (&analysis.body, analysis.f.flow.loops());
    let mut loop_ends = SecondaryMap::new();
    for &block in &body.order {
        loops.nest(block).for_each(|header| loop_ends[header] = body.blocks[block].terminator);
    }
    let mut last_uses = SecondaryMap::<NodeId, NodeId>::new();
    last_uses.resize(body.nodes.len());
    let mut note = |input: NodeId, block: BlockId, user: NodeId| {
        if body.is_constant(input) {
            return;
        }
        let value = analysis.leader(analysis.anchor_of(input));
        let outlived = loops.nest(block).take_while(|&header| body.is_above(value, header)).last();
        last_uses[value] = last_uses[value].max(outlived.map_or(user, |header| loop_ends[header]));
    };
    for &user in nodes.iter().filter(|&&user| analysis.leader(user) == user) {
        let (info, inputs) = (&body.nodes[user], body.inputs_of(user));
        if matches!(info.op, Op::Phi) {
            for (slot, edge) in analysis.live_incoming(info.block) {
                let from = body.edges[edge].from;
                note(inputs[slot], from, body.blocks[from].terminator);
            }
        } else {
            inputs.iter().for_each(|&input| note(input, info.block, user));
        }
    }
    last_uses
}

fn needs_register(analysis: &Analysis<'_, '_>, node: NodeId) -> bool {
    let info = &analysis.body.nodes[node];
    match info.op {
        Op::Constant(_) | Op::Pure(Operator::Compare(_)) => false,
        Op::Opaque => !matches!(info.value.kind(), Kind::Alloca(_)),
        _ => true,
    }
}
