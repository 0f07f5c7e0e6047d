//! Hurries along a range that keeps growing round a cycle.

use smallvec::SmallVec;

use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, NodeId, Op};
use passes_kit::ir::BinaryOp;

/// The budgets of a phi on a cycle: how often it grows freely, and how often in all before only the
/// ends of its type stop it.
pub const FREE_STEPS: u32 = 3;
pub const THRESHOLD_STEPS: u32 = 10;
/// The budget: how many nodes downstream of a phi are searched for its thresholds.
const MAX_NEIGHBOURS: usize = 32;
/// Where sums of bytes and of halfwords tend to stop.
const COMMON_THRESHOLDS: [i64; 4] = [-0x8000, -0x80, 0xff, 0xffff];

/// The fact for a phi that has just grown for the `steps`th time, and has no free step left.
pub fn widen<'f>(network: &Network<'f>, phi: NodeId, grown: Fact<'f>, steps: u32) -> Fact<'f> {
    let (Fact::Range(old), Fact::Range(grown)) = (&network.facts[phi], grown) else {
        return Fact::Any;
    };
    let thresholds =
        if steps <= THRESHOLD_STEPS { thresholds(network, phi) } else { SmallVec::new() };
    grown.widened(*old, &thresholds).into()
}

/// The constants with which values near the phi are compared or bounded, and their neighbours.
fn thresholds(network: &Network<'_>, phi: NodeId) -> SmallVec<[i64; 16]> {
    let mut thresholds = SmallVec::from_slice(&COMMON_THRESHOLDS);
    let mut near = SmallVec::<[_; MAX_NEIGHBOURS]>::from_slice(&[phi]);
    let mut next = 0;
    while let Some(&node) = near.get(next) {
        next += 1;
        let bound = || match network.facts[*network.inputs.of(node).get(1)?] {
            Fact::Range(range) => range.as_single(),
            _ => None,
        };
        match network.nodes[node].op {
            Op::Compare(..) => thresholds.extend(
                bound()
                    .into_iter()
                    .flat_map(|bound| [bound.wrapping_sub(1), bound, bound.wrapping_add(1)]),
            ),
            Op::Binary(
                BinaryOp::Min(_) | BinaryOp::Max(_) | BinaryOp::And | BinaryOp::Remainder(_),
                _,
            ) => thresholds.extend(bound()),
            _ => {}
        }
        for &user in network.users.of(node).iter().take(MAX_NEIGHBOURS) {
            if near.len() < MAX_NEIGHBOURS
                && network.nodes[user].bits.is_some()
                && !near.contains(&user)
            {
                near.push(user);
            }
        }
    }
    thresholds
}
