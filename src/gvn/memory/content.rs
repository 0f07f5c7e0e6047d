//! Whether the bytes that a load reads are known without reading them.

use super::Place;
use super::walk::Overlap;
use crate::gvn::analysis::Analysis;
use crate::gvn::body::{Node, NodeId, Op, Point};
use crate::gvn::terms::Term;
use passes_kit::analysis::{bytes, scalable};
use passes_kit::ir::{AccessInfo, Kind, LifetimeMarker, Load, Type, Value};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Content {
    /// Exactly this node, which dominates the load.
    Value(NodeId),
    /// What this earlier load gave, but for its promises.
    Repeats(NodeId),
    /// Bytes of a value that was stored.
    Stored { whole: NodeId, offset: u32 },
    /// Bytes of what an earlier load gave.
    Loaded { whole: NodeId, offset: u32 },
    /// The byte of a `memset`, throughout.
    Filled { byte: NodeId },
    #[default]
    Unknown,
}

impl<'f> Analysis<'_, 'f> {
    /// What the place holds at `point`, given that it has not changed since `state`.
    pub fn content(&mut self, place: Place<'f>, state: NodeId, point: Point) -> Content {
        let (Some(traits), Kind::Load(load)) = (place.traits, place.query.access.kind()) else {
            return Content::Unknown;
        };
        if let Some(constant) = self.constant_content(place, load, state, point) {
            return Content::Value(self.node_of(constant));
        }
        self.written_content(place, traits, state)
            .or_else(|| self.seen_content(place, load, state, point))
            .map_or(Content::Unknown, |content| self.if_usable(content, place, load))
    }

    /// The content as a constant if it is one, and unknown if the load cannot be made from it.
    fn if_usable(&mut self, content: Content, place: Place<'f>, load: Load<'f>) -> Content {
        let folded = match content {
            Content::Stored { whole, offset } => {
                load.fold_part(self.body.nodes[self.leader(whole)].value, offset.into())
            }
            Content::Filled { byte } => load.fold_filled(self.body.nodes[self.leader(byte)].value),
            _ => None,
        };
        let can_cut = |ty| {
            let ty = Type::scalable_unit(ty).unwrap_or(ty);
            bytes::is_coercible(self.f.layout, ty) && bytes::fills_its_bytes(self.f.layout, ty)
        };
        let has_lanes = |whole: NodeId| {
            let ty = self.body.nodes[whole].value.ty();
            ty.scalable_unit().unwrap_or(ty).is_vector()
        };
        match (content, folded) {
            (_, Some(constant)) => Content::Value(self.node_of(constant)),
            (Content::Value(_) | Content::Repeats(_), _) => content,
            (Content::Stored { .. }, _) if place.ty.scalable_lanes().is_some() => content,
            // Lanes are frozen before they are merged in an integer.
            (Content::Stored { whole, .. }, _)
                if !self.f.setting.may_hide_undefined() && has_lanes(whole) =>
            {
                Content::Unknown
            }
            (Content::Stored { whole, .. } | Content::Loaded { whole, .. }, _)
                if !can_cut(self.body.nodes[whole].value.ty()) =>
            {
                Content::Unknown
            }
            _ if bytes::is_coercible(self.f.layout, place.ty) => content,
            _ => Content::Unknown,
        }
    }

    /// What is in a constant global, in a copy of one, or in an object that nothing has written.
    fn constant_content(
        &self,
        place: Place<'f>,
        load: Load<'f>,
        state: NodeId,
        point: Point,
    ) -> Option<Value<'f>> {
        let from_global = |address, extra: u64| {
            let (base, offset) = self.terms.split(address);
            let pointer = self
                .facts
                .addresses
                .get(base, point)
                .or(self.terms.everywhere(base))
                .filter(|&node| self.body.is_constant(node))?;
            load.fold_from(self.body.nodes[pointer].value, offset.wrapping_add(extra as i64))
        };
        let writer = &self.body.nodes[state];
        let root = self.terms.everywhere(self.terms.root(place.address));
        let inputs = self.body.inputs_of(state);
        if matches!(writer.op, Op::LifetimeStart)
            && root == Some(self.leader(inputs[LifetimeMarker::POINTER as usize]))
        {
            let may_be_undef = place.ty.has_constants() && self.f.setting.may_reshape_accesses();
            return may_be_undef.then(|| place.ty.undef());
        }
        if matches!(writer.op, Op::Transfer)
            && let Some(Overlap::Covers(offset)) = self.overlap_with_write(place, state)
        {
            return from_global(self.term(inputs[1]), offset);
        }
        let is_fresh = |object: &&Node<'f>| {
            self.f.setting.may_reshape_accesses()
                && matches!(object.op, Op::Opaque)
                && state <= object.since
                && object.since != NodeId::ENTRY
        };
        let fresh = root.map(|root| &self.body.nodes[root]).filter(is_fresh);
        fresh
            .and_then(|object| self.f.target.initial_value(object.value, place.ty))
            .or_else(|| from_global(place.address, 0))
    }

    /// What the write that made `state` put there. An atomic load can take only an atomic value.
    fn written_content(
        &self,
        place: Place<'f>,
        traits: AccessInfo<'f>,
        state: NodeId,
    ) -> Option<Content> {
        let (writer, inputs) = (&self.body.nodes[state], self.body.inputs_of(state));
        let offset = || match self.overlap_with_write(place, state)? {
            Overlap::Covers(offset) => u32::try_from(offset).ok(),
            _ => None,
        };
        match writer.op {
            Op::Store(stored) if stored.is_atomic || !traits.is_atomic => {
                let (whole, is_here) = (inputs[0], self.term(inputs[1]) == place.address);
                let ty = self.body.nodes[whole].value.ty();
                if is_here && ty == place.ty {
                    return Some(Content::Value(whole));
                }
                let offset = match scalable::unit_size(self.f.layout, ty) {
                    Some(unit) => self.offset_in_scalable(place, self.term(inputs[1]), unit),
                    None => offset(),
                };
                Some(Content::Stored { whole, offset: offset? })
            }
            Op::Fill if !traits.is_atomic => offset().map(|_| Content::Filled { byte: inputs[1] }),
            _ => None,
        }
    }

    /// Where a place begins in the scalable vector at `address`, if it lies wholly within that.
    fn offset_in_scalable(&self, place: Place<'f>, address: Term, unit: u64) -> Option<u32> {
        if let Some(own_unit) = scalable::unit_size(self.f.layout, place.ty) {
            return (own_unit == unit && address == place.address).then_some(0);
        }
        let least_size = unit.checked_mul(self.f.setting.least_vscale.into())?;
        match self.overlap(place, address, least_size)? {
            Overlap::Covers(offset) => offset.try_into().ok(),
            _ => None,
        }
    }

    /// What an earlier access has seen there.
    fn seen_content(
        &self,
        place: Place<'f>,
        load: Load<'f>,
        state: NodeId,
        point: Point,
    ) -> Option<Content> {
        let mut part = None;
        let own = place.traits?;
        for access in self
            .neighbours(place.address, point)
            .take_while(|&access| state <= access || own.is_in_invariant_group)
            .filter(|&access| self.dominates(access, point))
        {
            let (node, visit) = (&self.body.nodes[access], &self.memory.visits[access]);
            let (Op::Load(traits) | Op::OrderedLoad(traits) | Op::Store(traits)) = node.op else {
                continue;
            };
            let value = self.value_of_access(access);
            let is_same =
                visit.address == place.address && self.body.nodes[value].value.ty() == place.ty;
            let is_in_group = is_same && own.is_in_invariant_group && traits.is_in_invariant_group;
            if own.is_atomic && !traits.is_atomic || !(state <= access || is_in_group) {
                continue;
            }
            if is_same
                && (!matches!(node.op, Op::OrderedLoad(_))
                    || node.inst().has_same_annotations(load.into()))
            {
                let is_load = |node: NodeId| self.body.is_load(node);
                let is_merged = is_load(access) && is_load(self.leader(access));
                return Some(if is_merged {
                    Content::Repeats(access)
                } else {
                    Content::Value(value)
                });
            }
            if part.is_none()
                && let (Op::Load(_), Some(size)) = (node.op, traits.size)
                && let Some(Overlap::Covers(offset)) =
                    self.overlap(place, visit.address, size.into())
                && self.can_cut_from_load(access, place.ty)
            {
                part = Some(Content::Loaded { whole: access, offset: offset as u32 });
            }
        }
        part
    }

    /// Whether a byte that a load does not read could spoil the earlier one that it is cut from.
    pub fn spreads_poison(&self, load: NodeId) -> bool {
        let Content::Loaded { whole, offset } = self.memory.visits[load].content else {
            return false;
        };
        let [whole, part] = [whole, load].map(|node| self.body.nodes[node].value);
        let lane_bits = |value: Value<'f>| self.f.layout.bits(value.ty().scalar());
        let part_bits = match part.ty().is_vector() {
            true => lane_bits(part),
            false => 8 * self.f.layout.size(part.ty()),
        };
        let is_at_lane = |bits: u64| bits.is_multiple_of(lane_bits(whole));
        let has_whole_lanes = is_at_lane(8 * u64::from(offset)) && is_at_lane(part_bits);
        !has_whole_lanes && !whole.is_never_poison()
    }

    /// A pointer has an origin, which a load of other bytes lacks, and its bytes are no number. A
    /// load that is itself replaced no longer reads anything.
    fn can_cut_from_load(&self, load: NodeId, part: Type<'f>) -> bool {
        let whole = self.body.nodes[load].value.ty();
        let is_kept = self.leader(load) == load
            && matches!(self.memory.visits[load].content, Content::Unknown);
        let is_simple = matches!(self.body.nodes[load].op, Op::Load(traits) if !traits.is_atomic);
        self.f.setting.may_hide_undefined()
            && is_kept
            && is_simple
            && (whole.scalar() == part.scalar()
                || !whole.scalar().is_pointer() && !part.scalar().is_pointer())
    }
}
