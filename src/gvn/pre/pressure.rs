//! How many values want a register at the top of each block.
//!
//! It is the estimate of a linear-scan allocator: a value lives from its definition to its last
//! use in the order of the blocks, and throughout any loop that uses it from outside.

use std::cell::OnceCell;

use cranelift_entity::{EntityRef, SecondaryMap};
use passes_kit::analysis::cost;
use passes_kit::analysis::pressure::RegisterClass;

use super::savings::cost_of;
use crate::gvn::body::{NodeId, Op, Operator};
use crate::gvn::memory::anchor_of;
use crate::gvn::values::{Entry, Values};
use passes_kit::ir::{BlockId, Kind};

/// Arithmetic is kept only with so many registers of its class to spare at the join, since a spill
/// costs more than it saves. A load is kept with so many too few, since a spill only brings it back.
const SPARE_REGISTERS: i32 = 4;
/// A load that needs fewer phis and copies than this is kept however many values are live.
const FEW_STEPS: usize = 12;
/// A function of no more instructions than this is taken to have room.
const SMALL: usize = 128;

pub struct Pressure<'l> {
    /// The instructions that can run, in order.
    live: &'l [NodeId],
    by_block: OnceCell<SecondaryMap<BlockId, Live>>,
}

impl<'l> Pressure<'l> {
    pub fn new(live: &'l [NodeId]) -> Self {
        Self { live, by_block: OnceCell::new() }
    }

    /// Whether a value, for which so many steps are planned, should be kept in a register from the
    /// top of a block on.
    pub fn has_room(
        &self,
        values: &Values<'_, '_>,
        node: NodeId,
        steps: usize,
        block: BlockId,
    ) -> bool {
        let is_load = values.body().is_load(node);
        let is_free = || {
            let ty = values[node].value.ty();
            let live = self.by_block.get_or_init(|| estimate(values, self.live))[block];
            let registers = values.function().target.register_count(ty) as i32;
            live[RegisterClass::of(ty) as usize]
                <= registers + if is_load { SPARE_REGISTERS } else { -SPARE_REGISTERS }
        };
        self.live.len() <= SMALL
            || is_load && steps < FEW_STEPS
            || cost_of(values, node) >= cost::CALL
            || is_free()
    }
}

/// For each class, how many values are live.
type Live = [i32; 2];

fn estimate(values: &Values<'_, '_>, nodes: &[NodeId]) -> SecondaryMap<BlockId, Live> {
    let body = values.body();
    let last_uses = last_uses(values, nodes);
    // For each node, how many more values are live from there on.
    let mut changes = vec![Live::default(); body.nodes.len() + 1];
    for (node, &last) in last_uses.iter().filter(|&(_, &last)| last != NodeId::ENTRY) {
        let since = body.nodes[node].since;
        if since < last && needs_register(values, node) {
            let class = RegisterClass::of(body.nodes[node].value.ty()) as usize;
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

fn last_uses(values: &Values<'_, '_>, nodes: &[NodeId]) -> SecondaryMap<NodeId, NodeId> {
    let (body, loops) = (values.body(), values.function().flow.loops());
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
        let value = values.leader(anchor_of(values, input));
        let outlived = loops.nest(block).take_while(|&header| body.is_above(value, header)).last();
        last_uses[value] = last_uses[value].max(outlived.map_or(user, |header| loop_ends[header]));
    };
    for &user in nodes.iter().filter(|&&user| values.leader(user) == user) {
        let (info, inputs) = (&body.nodes[user], body.inputs_of(user));
        if matches!(info.op, Op::Phi) {
            for Entry { edge, slot } in values.live_entries(info.block) {
                let from = body.edges[edge].from;
                note(inputs[slot], from, body.blocks[from].terminator);
            }
        } else {
            inputs.iter().for_each(|&input| note(input, info.block, user));
        }
    }
    last_uses
}

fn needs_register(values: &Values<'_, '_>, node: NodeId) -> bool {
    let info = &values[node];
    match info.op {
        Op::Constant(_) | Op::Pure(Operator::Compare(_)) => false,
        Op::Opaque => !matches!(info.value.kind(), Kind::Alloca(_)),
        _ => true,
    }
}
