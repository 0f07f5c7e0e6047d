//! Decides masks by the bits that are known of a value from another function, such as `length & 7` where
//! every caller passes a multiple of eight.
//!
//! It works back from each mask through the solved network, and solves that slice as optimistically.

use rustc_hash::FxHashMap;

use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, NodeId, Op};
use passes_kit::analysis::{KnownBits, Range};
use passes_kit::ir::{BinaryOp, Sign, SmallVec};

/// The budget: the most nodes in a slice. Of those beyond, only the ranges count.
const MOST_NODES: usize = 48;

/// The masks and remainders that are constants.
pub fn decide<'m>(network: &Network<'m>) -> Vec<(NodeId, Fact<'m>)> {
    let is_mask = |id: NodeId| {
        matches!(network.nodes[id].op, Op::Binary(BinaryOp::And | BinaryOp::Remainder(_), _))
            && !network.facts[id].is_constant()
            && network.facts[network.inputs.of(id)[1]].is_constant()
    };
    let decided = |id: NodeId| {
        let (width, slice) = (network.nodes[id].bits?, slice_of(network, id));
        let bits =
            slice.iter().any(|&it| network.is_port(it)).then(|| solve(network, &slice)[&id])?;
        Some((id, Range::single(width, bits.as_constant()? as i64).into()))
    };
    network.nodes.keys().filter(|&id| is_mask(id)).filter_map(decided).collect()
}

/// The inputs whose bits make those of a node.
fn sources(network: &Network<'_>, id: NodeId) -> SmallVec<[NodeId; 4]> {
    let inputs = network.inputs.of(id);
    match network.nodes[id].op {
        _ if network.facts[id].is_constant() || inputs.len() > 2 * MOST_NODES => SmallVec::new(),
        Op::Phi => inputs.chunks(2).filter(|it| network.is_live(it[0])).map(|it| it[1]).collect(),
        Op::Select => inputs[1..].into(),
        Op::Binary(..) => inputs[..2].into(),
        Op::Receive
        | Op::Narrow(_)
        | Op::OneOf
        | Op::NarrowBySum(_)
        | Op::Extend(..)
        | Op::Truncate(..) => inputs[..1].into(),
        _ => SmallVec::new(),
    }
}

/// A node and those from which it is computed, nearest first.
fn slice_of(network: &Network<'_>, root: NodeId) -> SmallVec<[NodeId; 16]> {
    let (mut slice, mut next) = (SmallVec::from_slice(&[root]), 0);
    while let Some(&id) = slice.get(next) {
        next += 1;
        for source in sources(network, id) {
            if slice.len() < MOST_NODES && !slice.contains(&source) {
                slice.push(source);
            }
        }
    }
    slice
}

/// It ends because a node only ever loses known bits.
fn solve(network: &Network<'_>, slice: &[NodeId]) -> FxHashMap<NodeId, KnownBits> {
    let mut known: FxHashMap<_, _> = slice.iter().map(|&id| (id, KnownBits::NEVER)).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &id in slice.iter().rev() {
            let grown = known[&id].join(evaluate(network, id, &known));
            has_changed |= known.insert(id, grown) != Some(grown);
        }
    }
    known
}

fn evaluate(network: &Network<'_>, id: NodeId, known: &FxHashMap<NodeId, KnownBits>) -> KnownBits {
    let width = |id: NodeId| network.nodes[id].bits.expect("a slice holds only integers");
    let by_range = |id: NodeId| {
        network.facts[id].range(width(id)).map_or(KnownBits::NEVER, KnownBits::of_range)
    };
    let inputs: SmallVec<[_; 4]> = sources(network, id)
        .iter()
        .map(|&it| known.get(&it).copied().unwrap_or_else(|| by_range(it)))
        .collect();
    let computed = match (network.nodes[id].op, &inputs[..]) {
        (_, []) => None,
        (Op::Binary(op, _), &[left, right]) => left.binary(op, right),
        (Op::Extend(Sign::Signed, from), &[bits]) => Some(bits.sign_extended(from)),
        _ => inputs.iter().copied().reduce(KnownBits::join),
    };
    let range = network.facts[id].range(width(id));
    computed.zip(range).map_or_else(|| by_range(id), |(bits, range)| bits.within(range))
}
