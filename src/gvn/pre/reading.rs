//! Finds what a form reads, if it is a load or a call.

use super::Planner;
use crate::gvn::body::{EdgeId, NodeId, Op, Operator, Point};
use crate::gvn::memory::{Content, Place};
use passes_kit::ir::MetadataKind;
use passes_kit::ir::{Extent, Location};

impl<'f> Planner<'_, '_, 'f> {
    /// Finds what the translation of a load or call reads at the end of the edge.
    pub(super) fn settle_reading(
        &mut self,
        form: NodeId,
        original: NodeId,
        edge: EdgeId,
    ) -> NodeId {
        let (mut place, old_state) =
            (self.place_of(original), self.analysis.memory.visits[original].state);
        let body = &self.analysis.body;
        let (from, join) = (body.edges[edge].from, body.edges[edge].to);
        let (end, was_above) = (body.end_of(from), old_state < body.blocks[join].top);
        if body.edges[edge].retreats {
            self.analysis.weaken_for_cycle(&mut place, join);
        }
        let old_address = place.address;
        let place = self.relocate(place, form, end);
        let memory = self.analysis.body.blocks[from].memory_at_end;
        let floor = match place.traits {
            Some(_) => self.floor_for(place.address, end),
            None => Some(self.analysis.terms.born(place.address)),
        };
        let state = match floor {
            _ if was_above && place.address == old_address => old_state,
            Some(floor) => self.analysis.walk(place, memory, end, floor),
            None => memory,
        };
        let content = self.analysis.content(place, state, end);
        self.note_reading(form, place, state, content)
    }

    /// Gives a form its term. Returns it, or the node that it is known to read.
    pub(super) fn note_reading(
        &mut self,
        form: NodeId,
        place: Place<'f>,
        state: NodeId,
        content: Content,
    ) -> NodeId {
        if let Content::Value(same) = content {
            return self.analysis.numbers[same].proxy;
        }
        self.analysis.numbers[form].term = self.analysis.term_in(place, state);
        self.analysis.memory.note(form, place, state, content);
        self.places.insert(form, place);
        form
    }

    pub(super) fn place_of(&mut self, node: NodeId) -> Place<'f> {
        self.places.get(&node).copied().unwrap_or_else(|| self.analysis.place_of(node))
    }

    /// The place that `form` reads, given that of the node which it was translated from.
    pub(super) fn relocate(&mut self, place: Place<'f>, form: NodeId, point: Point) -> Place<'f> {
        if let Op::Reader(operator) = self.analysis.body.nodes[form].op {
            let address = self.analysis.term_of_pure(form, operator);
            return Place { address, ..place };
        }
        let pointer = self.analysis.body.inputs_of(form)[0];
        let address = self.analysis.term(pointer);
        let size = place.traits.and_then(|traits| traits.size);
        match (address != place.address).then(|| self.real_pointer(pointer, size, point)).flatten()
        {
            Some((real, extent)) => {
                let query = Location {
                    place: Some((self.analysis.shown(real), extent)),
                    spans_iterations: place.query.spans_iterations
                        && place.query.access.has_metadata(MetadataKind::AliasScopes),
                    ..place.query
                };
                Place { address, query, pointer: real, ..place }
            }
            // The old pointer will have this very value, so LLVM can still be asked about that.
            None => Place { address, ..place },
        }
    }

    /// LLVM can be asked only about a pointer that exists: this one, or one that it is based on.
    fn real_pointer(
        &self,
        pointer: NodeId,
        size: Option<u32>,
        point: Point,
    ) -> Option<(NodeId, Extent)> {
        let analysis = &*self.analysis;
        let mut base = pointer;
        while analysis.is_planned(base) {
            base = match analysis.body.nodes[base].op {
                Op::Pure(Operator::Address { .. }) => analysis.body.inputs_of(base)[0],
                Op::Load(_) => analysis
                    .available(analysis.term(base), point)
                    .filter(|&real| !analysis.is_planned(real))?,
                _ => return None,
            };
        }
        let distance = analysis.terms.distance(analysis.term(base), analysis.term(pointer));
        let extent = match (distance.and_then(|distance| u32::try_from(distance).ok()), size) {
            (Some(0), Some(size)) => Extent::Exactly(size.into()),
            (Some(distance), Some(size)) => Extent::AtMost(u64::from(distance) + u64::from(size)),
            _ => Extent::Anywhere,
        };
        Some((base, extent))
    }
}
