//! Whether the bytes that a load reads are known without reading them.

use passes_kit::analysis::{bytes, scalable};
use passes_kit::ir::{AccessInfo, Kind, LifetimeMarker, Load, Type, Value};

use super::accesses::{Accesses, Content, value_of};
use super::place::{Overlap, Place};
use crate::gvn::body::{Node, NodeId, Op, Point};
use crate::gvn::facts::Facts;
use crate::gvn::terms::Term;
use crate::gvn::values::Values;

/// What a place holds at `point`, given that it has not changed since `state`.
pub fn of<'f>(
    values: &mut Values<'_, 'f>,
    facts: &Facts<'_>,
    accesses: &Accesses,
    place: &Place<'f>,
    state: NodeId,
    point: Point,
) -> Content {
    let (Some(info), Kind::Load(load)) = (place.info, place.location.access.kind()) else {
        return Content::Unknown;
    };
    let read = Read { values, place, info, load, state, point };
    let constant = match read.constant(facts) {
        Some(constant) => constant,
        None => {
            let content = read.written().or_else(|| read.seen(accesses)).unwrap_or_default();
            match read.folded(content) {
                Some(constant) => constant,
                None if read.can_be_made_from(content) => return content,
                None => return Content::Unknown,
            }
        }
    };
    Content::Value(values.node_of(constant))
}

/// Whether a byte that a load does not read could spoil the earlier one that it is cut from.
pub fn spreads_poison<'f>(values: &Values<'_, 'f>, load: NodeId, content: Content) -> bool {
    let Content::Loaded { whole, offset } = content else { return false };
    let (layout, whole, part) = (values.function().layout, values[whole].value, values[load].value);
    let lane_bits = |value: Value<'f>| layout.bits(value.ty().scalar());
    let part_bits =
        if part.ty().is_vector() { lane_bits(part) } else { 8 * layout.store_size(part.ty()) };
    let is_at_lane = |bits: u64| bits.is_multiple_of(lane_bits(whole));
    let has_whole_lanes = is_at_lane(8 * u64::from(offset)) && is_at_lane(part_bits);
    !has_whole_lanes && !whole.is_never_poison()
}

/// A load from a place that has not changed between `state` and `point`.
struct Read<'r, 'a, 'f> {
    values: &'r Values<'a, 'f>,
    place: &'r Place<'f>,
    info: AccessInfo<'f>,
    load: Load<'f>,
    state: NodeId,
    point: Point,
}

impl<'f> Read<'_, '_, 'f> {
    /// What is in a constant global, in a copy of one, or in an object that nothing has written.
    fn constant(&self, facts: &Facts<'_>) -> Option<Value<'f>> {
        let Self { values, place, state, .. } = *self;
        let (f, terms, inputs) = (values.function(), values.terms(), values.inputs(state));
        let from_global = |address, extra: u64| {
            let (base, offset) = terms.split(address);
            let pointer = facts.address_of(base, self.point).or(terms.everywhere(base));
            let pointer = pointer.filter(|&node| values.body().is_constant(node))?;
            self.load.fold_from(values[pointer].value, offset.wrapping_add(extra as i64))
        };
        let root = terms.everywhere(terms.root(place.address));
        match values[state].op {
            Op::LifetimeStart
                if root == Some(values.leader(inputs[LifetimeMarker::POINTER as usize])) =>
            {
                let may_be_undef = place.ty.has_constants() && f.setting.may_reshape_accesses();
                return may_be_undef.then(|| place.ty.undef());
            }
            Op::Transfer
                if let Some(Overlap::Covers(offset)) = place.overlap_with_write(values, state) =>
            {
                return from_global(values.term(inputs[1]), offset);
            }
            _ => {}
        }
        let is_fresh = |object: &&Node<'f>| {
            f.setting.may_reshape_accesses()
                && matches!(object.op, Op::Opaque)
                && state <= object.since
                && object.since != NodeId::ENTRY
        };
        let fresh = root.map(|root| &values[root]).filter(is_fresh);
        fresh
            .and_then(|object| f.target.initial_value(object.value, place.ty))
            .or_else(|| from_global(place.address, 0))
    }

    /// What the write that made the state put there. An atomic load can take only an atomic value.
    fn written(&self) -> Option<Content> {
        let Self { values, place, state, .. } = *self;
        let inputs = values.inputs(state);
        let offset = || offset_within(place.overlap_with_write(values, state)?);
        match values[state].op {
            Op::Store(stored) if stored.is_atomic || !self.info.is_atomic => {
                let (whole, address) = (inputs[0], values.term(inputs[1]));
                let ty = values[whole].value.ty();
                if address == place.address && ty == place.ty {
                    return Some(Content::Value(whole));
                }
                let offset = match scalable::unit_size(values.function().layout, ty) {
                    Some(unit) => self.offset_in_scalable(address, unit),
                    None => offset(),
                };
                Some(Content::Stored { whole, offset: offset? })
            }
            Op::Fill if !self.info.is_atomic => {
                offset().map(|_| Content::Filled { byte: inputs[1] })
            }
            _ => None,
        }
    }

    /// Where the place begins in the scalable vector at `address`, if it lies wholly within that.
    fn offset_in_scalable(&self, address: Term, unit: u64) -> Option<u32> {
        let f = self.values.function();
        if let Some(own_unit) = scalable::unit_size(f.layout, self.place.ty) {
            return (own_unit == unit && address == self.place.address).then_some(0);
        }
        let least_size = unit.checked_mul(f.setting.least_vscale.into())?;
        offset_within(self.place.overlap(self.values, address, least_size)?)
    }

    /// What an earlier access has seen there.
    fn seen(&self, accesses: &Accesses) -> Option<Content> {
        let Self { values, place, info: own, state, point, .. } = *self;
        let neighbours = accesses.neighbours(values, place.address, point);
        let recent = neighbours.take_while(|&access| state <= access || own.is_in_invariant_group);
        let mut part = None;
        for access in recent.filter(|&access| values.dominates(access, point)) {
            let (node, address, value) =
                (&values[access], accesses[access].address, value_of(values, access));
            let (Op::Load(info) | Op::OrderedLoad(info) | Op::Store(info)) = node.op else {
                continue;
            };
            let is_same = address == place.address && values[value].value.ty() == place.ty;
            let is_in_group = is_same && own.is_in_invariant_group && info.is_in_invariant_group;
            if own.is_atomic && !info.is_atomic || !(state <= access || is_in_group) {
                continue;
            }
            if is_same
                && (!matches!(node.op, Op::OrderedLoad(_))
                    || node.inst().has_same_annotations(self.load.into()))
            {
                let is_merged =
                    [access, values.leader(access)].iter().all(|&it| values.body().is_load(it));
                return Some(if is_merged {
                    Content::Repeats(access)
                } else {
                    Content::Value(value)
                });
            }
            if part.is_none()
                && let (Op::Load(_), Some(size)) = (node.op, info.size)
                && let Some(offset) =
                    place.overlap(values, address, size.into()).and_then(offset_within)
                && self.can_be_cut_from_load(access, accesses)
            {
                part = Some(Content::Loaded { whole: access, offset });
            }
        }
        part
    }

    /// A pointer has an origin, which a load of other bytes lacks, and its bytes are no number. A
    /// load that is itself replaced no longer reads anything.
    fn can_be_cut_from_load(&self, load: NodeId, accesses: &Accesses) -> bool {
        let values = self.values;
        let (whole, part) = (values[load].value.ty().scalar(), self.place.ty.scalar());
        let is_kept = values.leader(load) == load && accesses[load].content == Content::Unknown;
        values.function().setting.may_hide_undefined()
            && is_kept
            && matches!(values[load].op, Op::Load(info) if !info.is_atomic)
            && (whole == part || !whole.is_pointer() && !part.is_pointer())
    }

    /// The content as a constant, if it is one.
    fn folded(&self, content: Content) -> Option<Value<'f>> {
        let value = |node| self.values[self.values.leader(node)].value;
        match content {
            Content::Stored { whole, offset } => self.load.fold_part(value(whole), offset.into()),
            Content::Filled { byte } => self.load.fold_filled(value(byte)),
            _ => None,
        }
    }

    fn can_be_made_from(&self, content: Content) -> bool {
        let f = self.values.function();
        let type_of = |whole: NodeId| {
            let ty = self.values[whole].value.ty();
            Type::scalable_unit(ty).unwrap_or(ty)
        };
        let can_cut =
            |ty| bytes::is_coercible(f.layout, ty) && bytes::fills_its_bytes(f.layout, ty);
        match content {
            Content::Value(_) | Content::Repeats(_) | Content::Unknown => true,
            Content::Stored { .. } if self.place.ty.scalable_lanes().is_some() => true,
            // Lanes are frozen before they are merged in an integer.
            Content::Stored { whole, .. }
                if !f.setting.may_hide_undefined() && type_of(whole).is_vector() =>
            {
                false
            }
            Content::Stored { whole, .. } | Content::Loaded { whole, .. }
                if !can_cut(type_of(whole)) =>
            {
                false
            }
            _ => bytes::is_coercible(f.layout, self.place.ty),
        }
    }
}

fn offset_within(overlap: Overlap) -> Option<u32> {
    match overlap {
        Overlap::Covers(offset) => offset.try_into().ok(),
        Overlap::None | Overlap::Partly => None,
    }
}
