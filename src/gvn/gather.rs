//! Plans one wide load for an integer that is put together from neighbouring narrow ones.
//!
//! ```text
//!   p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]      =>      bswap(load i32, p)
//! ```
//!
//! The pieces share no bit, so `or`, `add` and `xor` all combine them alike. The result is poison if
//! any byte is, both before and after.

use std::cell::LazyCell;

use cranelift_entity::EntitySet;
use smallvec::{SmallVec, smallvec};

use super::body::{Body, NodeId, Op, Operator};
use super::memory::Accesses;
use super::plan::{Gathering, Plan, Reason, Recipe, Replacement, Step};
use super::values::Values;
use passes_kit::ir::MetadataKind;
use passes_kit::ir::{BinaryOp, CastKind, Kind, Sign};

/// The budget: how many nodes one integer may be made of. Eight bytes take 30.
const MAX_NODES: usize = 48;

/// A node whose value ends up in the integer, `shift` bits from its low end.
#[derive(Clone, Copy)]
struct Part {
    node: NodeId,
    shift: u32,
    /// How many of its bits get there.
    room: u32,
}

/// A load among the parts.
struct Piece {
    load: NodeId,
    offset: i64,
    bytes: u32,
    shift: u32,
}

/// It comes after all other plans, and leaves alone whatever those touch.
pub fn plan<'f>(
    values: &mut Values<'_, 'f>,
    accesses: &Accesses,
    live: &[NodeId],
    plan: &Plan<'f>,
) -> Vec<Replacement> {
    let touched = LazyCell::new(|| {
        let mut touched = plan.frozen_loads.clone();
        touched.extend(plan.replacements.iter().map(|replacement| replacement.node));
        touched
    });
    let (mut gathered, mut replacements) = (EntitySet::new(), Vec::new());
    // Users come first, so that the widest integer is found.
    for &root in live.iter().rev() {
        if let Op::Pure(Operator::Binary(op, Some(bits))) = values[root].op
            && combines(op)
            && !gathered.contains(root)
            && let Some(parts) = parts_of(values.body(), root, bits)
            && let Some(gathering) = as_one_load(values, accesses, &parts)
            && !parts.iter().any(|part| touched.contains(part.node))
        {
            gathered.extend(parts.iter().map(|part| part.node));
            let by = values.add_stand_in(root, Op::Opaque, &[], values.body().before(root));
            let steps = vec![Step { node: by, recipe: Recipe::Gather(gathering) }];
            replacements.push(Replacement { node: root, by, steps, reason: Reason::Gathered });
        }
    }
    replacements
}

fn combines(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Or | BinaryOp::Add | BinaryOp::Xor)
}

/// The nodes of `root`, if it does nothing but place loaded values that nothing else uses.
fn parts_of(body: &Body<'_>, root: NodeId, bits: u8) -> Option<SmallVec<[Part; 8]>> {
    let mut parts: SmallVec<[_; 8]> = smallvec![Part { node: root, shift: 0, room: bits.into() }];
    for next in 0..MAX_NODES {
        let Some(&Part { node, shift, room }) = parts.get(next) else { return Some(parts) };
        let info = &body.nodes[node];
        if node != root && info.uses != 1 {
            return None;
        }
        match (info.op, body.written_of(node)) {
            (Op::Pure(Operator::Binary(op, _)), &[left, right]) if combines(op) => {
                parts.extend([right, left].map(|node| Part { node, shift, room }));
            }
            (Op::Pure(Operator::Binary(BinaryOp::ShiftLeft, _)), &[node, amount]) => {
                let amount = u32::try_from(body.int(amount)?).ok()?;
                let room = room.checked_sub(amount)?;
                parts.push(Part { node, shift: shift + amount, room });
            }
            (Op::Pure(Operator::Other { .. }), &[node])
                if let Kind::Cast(cast, CastKind::Extend(Sign::Unsigned)) = info.value.kind() =>
            {
                parts.push(Part { node, shift, room: room.min(cast.source().ty().int_bits()?) });
            }
            (Op::Load(access), _) if !access.is_atomic => {
                let bits = info.value.ty().int_bits()?;
                if !bits.is_multiple_of(8) || bits > room {
                    return None;
                }
            }
            _ => return None,
        }
    }
    None
}

fn as_one_load(values: &Values<'_, '_>, accesses: &Accesses, parts: &[Part]) -> Option<Gathering> {
    let pieces = neighbouring_pieces(values, accesses, parts)?;
    let bytes: u32 = pieces.iter().map(|piece| piece.bytes).sum();
    let shift = pieces.iter().map(|piece| piece.shift).min()?;
    let is_in_order = |is_big_endian: bool| {
        pieces.iter().all(|piece| {
            let start = (piece.offset - pieces[0].offset) as u32;
            let below = if is_big_endian { bytes - start - piece.bytes } else { start };
            piece.shift == shift + 8 * below
        })
    };
    let is_big_endian = values.function().layout.is_big_endian();
    let is_swapped = !is_in_order(is_big_endian);
    if is_swapped && !(pieces.len() == bytes as usize && is_in_order(!is_big_endian)) {
        return None;
    }
    let (lowest, last) = (pieces[0].load, pieces.iter().map(|piece| piece.load).max()?);
    let address = values[lowest].inst().as_access()?.address();
    let (bytes, shift) = (bytes as u8, shift as u8);
    (bytes.is_power_of_two() && values.function().target.has_fast_load(bytes, address))
        .then_some(Gathering { lowest, last, bytes, is_swapped, shift })
}

/// The loads by their addresses, if each begins where the one before ends, and nothing is written
/// while they run.
fn neighbouring_pieces(
    values: &Values<'_, '_>,
    accesses: &Accesses,
    parts: &[Part],
) -> Option<SmallVec<[Piece; 8]>> {
    let (mut pieces, mut common) = (SmallVec::<[_; 8]>::new(), None);
    for &Part { node: load, shift, .. } in parts {
        let info = &values[load];
        let Op::Load(access) = info.op else { continue };
        let (base, offset) = values.terms().split(accesses[load].address);
        let setting = (base, info.block, info.memory);
        if *common.get_or_insert(setting) != setting {
            return None;
        }
        pieces.push(Piece { load, offset, bytes: access.size?, shift });
    }
    pieces.sort_unstable_by_key(|piece| piece.offset);
    let touch =
        |pair: &[Piece]| pair[0].offset.checked_add(pair[0].bytes.into()) == Some(pair[1].offset);
    let inst = |piece: &Piece| values[piece.load].inst();
    let agree = |pair: &[Piece]| {
        inst(&pair[0]).has_same_metadata(inst(&pair[1]), MetadataKind::AccessGroups)
    };
    pieces.windows(2).all(|pair| touch(pair) && agree(pair)).then_some(pieces)
}
