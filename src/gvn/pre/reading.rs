//! Finds what a form reads, if it is a load or a call.

use passes_kit::ir::Extent;

use super::joins::Joins;
use crate::gvn::body::{EdgeId, NodeId, Op, Operator, Point};
use crate::gvn::known::Known;
use crate::gvn::memory::Place;
use crate::gvn::values::Values;

/// Gives its term to the translation of a load or call, at the start of an edge. Returns the form, or
/// the node that it is known to read.
pub fn settle(
    Known { values, facts, memory }: &mut Known<'_, '_>,
    joins: &Joins<'_>,
    form: NodeId,
    original: NodeId,
    edge: EdgeId,
) -> NodeId {
    let (mut old_place, old_state) =
        (memory.place_of(values, original), memory.accesses()[original].state);
    let (body, join) = (values.body(), values.body().edges[edge].to);
    let (end, was_above) = (body.start_of(edge), old_state < body.blocks[join].top);
    let at_end = body.memory_at(end);
    if body.edges[edge].retreats {
        old_place.weaken_for_cycle(values, join);
    }
    let place = relocate(values, old_place, form, end);
    let floor = match place.info {
        Some(_) => joins.floor_for(values, place.address, end),
        None => Some(values.terms().born(place.address)),
    };
    let state = match floor {
        _ if was_above && place.address == old_place.address => old_state,
        Some(floor) => memory.walk(values, &place, at_end, end, floor),
        None => at_end,
    };
    memory.settle_form(values, facts, form, place, state, end)
}

/// The place that `form` reads, given that of the node which it was translated from.
pub fn relocate<'f>(
    values: &mut Values<'_, 'f>,
    place: Place<'f>,
    form: NodeId,
    point: Point,
) -> Place<'f> {
    if let Op::Reader(operator) = values[form].op {
        return Place { address: values.term_of_pure(form, operator), ..place };
    }
    let pointer = values.inputs(form)[0];
    let (address, size) = (values.term(pointer), place.info.and_then(|info| info.size));
    match (address != place.address).then(|| real_pointer(values, pointer, size, point)).flatten() {
        Some((real, extent)) => {
            let mut location = place.location;
            location.bytes = Some((values[values.proxy(real)].value, extent));
            location.spans_iterations &= place.has_scopes();
            Place { address, location, pointer: real, ..place }
        }
        // The old pointer will have this very value, so LLVM can still be asked about that.
        None => Place { address, ..place },
    }
}

/// LLVM can be asked only about a pointer that exists: this one, or one that it is based on.
fn real_pointer(
    values: &Values<'_, '_>,
    pointer: NodeId,
    size: Option<u32>,
    point: Point,
) -> Option<(NodeId, Extent)> {
    let mut base = pointer;
    while values.is_planned(base) {
        base = match values[base].op {
            Op::Pure(Operator::Address { .. }) => values.inputs(base)[0],
            Op::Load(_) => values
                .available(values.term(base), point)
                .filter(|&real| !values.is_planned(real))?,
            _ => return None,
        };
    }
    let distance = values.terms().distance(values.term(base), values.term(pointer));
    let extent = match (distance.and_then(|distance| u32::try_from(distance).ok()), size) {
        (Some(0), Some(size)) => Extent::Exactly(size.into()),
        (Some(distance), Some(size)) => Extent::AtMost(u64::from(distance) + u64::from(size)),
        _ => Extent::Anywhere,
    };
    Some((base, extent))
}
