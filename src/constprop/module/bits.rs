//! Decides masks by the bits that are known of a value from another function, such as `length & 7` where
//! every caller passes a multiple of eight.
//!
//! It works back from each mask through the solved network, and solves that slice as optimistically.

use rustc_hash::FxHashMap;

use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, NodeId, Op};
use passes_kit::analysis::Range;
use passes_kit::ir::{BinaryOp, Sign, SmallVec};

/// The budget: the most nodes in a slice. Of those beyond, only the ranges count.
const MOST_NODES: usize = 48;

/// The bits that are zero in every value, and those that are one. Above the type's width all are zero.
#[derive(Clone, Copy, PartialEq)]
struct Bits {
    zeros: u64,
    ones: u64,
}

impl Bits {
    /// What holds before any value has arrived.
    const NONE: Self = Self { zeros: !0, ones: !0 };

    /// The bits above the highest in which the ends differ.
    fn of_range(range: Range) -> Self {
        let interval = range.interval(Sign::Unsigned);
        let (low, high) = (interval.low as u64, interval.high as u64);
        let known = !u64::MAX.checked_shr((low ^ high).leading_zeros()).unwrap_or(0);
        Self { zeros: !low & known, ones: low & known }
    }

    fn join(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    /// How many of the lowest bits are known.
    fn known_run(self) -> u32 {
        (self.zeros | self.ones).trailing_ones()
    }

    fn of_lowest(count: u32, value: u64) -> Self {
        let known = low_mask(count);
        Self { zeros: !value & known, ones: value & known }
    }

    fn binary(self, op: BinaryOp, other: Self) -> Option<Self> {
        let run = self.known_run().min(other.known_run());
        let amount = (other.known_run() == 64 && other.ones < 64).then_some(other.ones as u32);
        Some(match op {
            BinaryOp::And => Self { zeros: self.zeros | other.zeros, ones: self.ones & other.ones },
            BinaryOp::Or => Self { zeros: self.zeros & other.zeros, ones: self.ones | other.ones },
            BinaryOp::Xor => {
                let known = (self.zeros | self.ones) & (other.zeros | other.ones);
                Self {
                    zeros: !(self.ones ^ other.ones) & known,
                    ones: (self.ones ^ other.ones) & known,
                }
            }
            BinaryOp::Add => Self::of_lowest(run, self.ones.wrapping_add(other.ones)),
            BinaryOp::Sub => Self::of_lowest(run, self.ones.wrapping_sub(other.ones)),
            BinaryOp::Mul => {
                Self::of_lowest(self.zeros.trailing_ones() + other.zeros.trailing_ones(), 0)
            }
            BinaryOp::ShiftLeft => Self {
                zeros: self.zeros << amount? | low_mask(amount?),
                ones: self.ones << amount?,
            },
            BinaryOp::ShiftRight(Sign::Unsigned) => {
                Self { zeros: self.zeros >> amount?, ones: self.ones >> amount? }
            }
            BinaryOp::Remainder(sign)
                if other.known_run() == 64 && other.ones.is_power_of_two() =>
            {
                let rest = Self {
                    zeros: self.zeros | !(other.ones - 1),
                    ones: self.ones & (other.ones - 1),
                };
                (sign == Sign::Unsigned || rest.zeros == !0).then_some(rest)?
            }
            _ => return None,
        })
    }
}

fn low_mask(count: u32) -> u64 {
    !u64::MAX.checked_shl(count).unwrap_or(0)
}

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
        (bits.zeros ^ bits.ones == !0).then(|| (id, Range::single(width, bits.ones as i64).into()))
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
fn solve(network: &Network<'_>, slice: &[NodeId]) -> FxHashMap<NodeId, Bits> {
    let mut known: FxHashMap<_, _> = slice.iter().map(|&id| (id, Bits::NONE)).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &id in slice.iter().rev() {
            let grown = known[&id].join(evaluate(network, id, &known));
            has_changed |= known.insert(id, grown) != Some(grown);
        }
    }
    known
}

fn evaluate(network: &Network<'_>, id: NodeId, known: &FxHashMap<NodeId, Bits>) -> Bits {
    let width = |id: NodeId| network.nodes[id].bits.expect("a slice holds only integers");
    let by_range =
        |id: NodeId| network.facts[id].range(width(id)).map_or(Bits::NONE, Bits::of_range);
    let inputs: SmallVec<[_; 4]> = sources(network, id)
        .iter()
        .map(|&it| known.get(&it).copied().unwrap_or_else(|| by_range(it)))
        .collect();
    let computed = match (network.nodes[id].op, &inputs[..]) {
        (_, []) => None,
        (Op::Binary(..), _) if inputs.contains(&Bits::NONE) => Some(Bits::NONE),
        (Op::Binary(op, _), &[left, right]) => left.binary(op, right),
        (Op::Extend(Sign::Signed, from), &[bits]) if bits != Bits::NONE => {
            Some(Bits { zeros: bits.zeros & low_mask(from), ..bits })
        }
        _ => inputs.iter().copied().reduce(Bits::join),
    };
    let (range, within) = (by_range(id), low_mask(width(id)));
    match computed {
        None => range,
        Some(Bits::NONE) => Bits::NONE,
        Some(bits) => {
            let open = !(bits.zeros | bits.ones);
            Bits {
                zeros: bits.zeros | range.zeros & open | !within,
                ones: (bits.ones | range.ones & open) & within,
            }
        }
    }
}
