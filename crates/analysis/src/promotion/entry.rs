//! What the straight code before a loop tells of a field.

use std::iter;

use super::observers::Observers;
use super::survey::{Field, Survey};
use crate::places::Place;
use crate::speculation::{MAX_DISTANCE, may_free, proves_dereferenceable};
use passes_ir::{Block, Inst, Kind, MetadataKind, Value};

#[derive(Clone, Copy, Default)]
pub struct EntryFacts<'f> {
    /// The field's value, if an access has left that in a register.
    pub value: Option<Value<'f>>,
    pub is_dereferenceable: bool,
}

impl<'f> EntryFacts<'f> {
    /// At the end of a block that enters the loop.
    pub fn of(
        survey: &Survey<'_, 'f>,
        field: &Field<'f>,
        observers: &Observers<'_, 'f>,
        entering: Block<'f>,
    ) -> Self {
        let (f, mut facts, mut is_unchanged) = (survey.f, Self::default(), true);
        let (graph, loops) = (f.flow.graph(), f.flow.loops());
        // A value of an earlier loop is not taken, since that loop may get a second version.
        let around = loops.parent(graph.id(survey.body.header));
        let earlier = iter::successors(Some(entering.terminator()), |inst| {
            inst.previous().or_else(|| match graph.predecessors(graph.id(inst.block())) {
                &[only] => Some(graph.block(only).terminator()),
                _ => None,
            })
        });
        for inst in earlier.take(MAX_DISTANCE).take_while(|&inst| !may_free(inst)) {
            facts.is_dereferenceable |= proves_dereferenceable(inst, field.place, f.layout);
            is_unchanged &= loops.innermost(graph.id(inst.block())) == around;
            if is_unchanged && Place::of(inst, f.layout) == Some(field.place) {
                facts.value = value_left_by(inst, field);
            }
            if facts.value.is_some() {
                break;
            }
            let effects = inst.effects();
            is_unchanged = is_unchanged
                && !((effects.reads || effects.writes) && observers.may_be_written_by(inst));
        }
        facts
    }
}

fn value_left_by<'f>(inst: Inst<'f>, field: &Field<'f>) -> Option<Value<'f>> {
    // Metadata such as `!range` may make a load poison where the loop's own are not.
    let mut loads = field.accesses.iter().filter(|access| !access.is_store());
    let mut may_stand_for_all = || {
        inst.has_metadata(MetadataKind::NoUndef)
            || loads.all(|&it| inst.has_same_annotations(it.into()))
    };
    match inst.kind() {
        Kind::Store(store) => Some(store.value()),
        Kind::Load(_) if may_stand_for_all() => Some(inst.into()),
        _ => None,
    }
    .filter(|value| value.ty() == field.ty)
}
