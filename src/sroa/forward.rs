//! Forwards stores to loads in an alloca that must stay, because others read it.
//!
//! Readers change nothing, so every write is among the slices. A run of bytes that is only ever
//! written by whole stores of one type is then a variable like any other, but for keeping its
//! stores.

use smallvec::smallvec;

use super::agenda::Agenda;
use super::obstacle::Reason;
use super::span::Span;
use super::transfer::{Side, TransferKind};
use super::uses::{Role, Slice, Uses};
use passes_kit::Log;
use passes_kit::analysis::ssa::{self, Event, Variable};
use passes_kit::ir::{Access, Function};

pub fn loads<'f>(f: &mut Function<'f>, shared: Vec<Uses<'f>>, agenda: &mut Agenda<'f>, log: &Log) {
    let mut variables = Vec::new();
    for mut uses in shared {
        // Other allocas have been rewritten since, and what they share with this one.
        if uses.are_outdated() {
            agenda.revisit(uses.alloca);
            continue;
        }
        uses.slices.sort_by_key(|slice| slice.span);
        let writes = uses.slices.iter().filter(|slice| may_write(&uses, slice.role));
        let written = Span::merge(writes.map(|slice| slice.span));
        variables.extend(written.iter().filter_map(|&span| variable(f, &uses, span)));
        variables.extend(uses.slices.iter().filter_map(|slice| unwritten(&uses, slice, &written)));
        if let Some(reader) = uses.reader() {
            agenda.hold_for_copies(&uses, Reason::Readers.at(reader), log);
        }
    }
    variables.retain(|variable| {
        log.permit("variables forwarded", || {
            format!("forward the stores of {} in {}", variable.ty, *variable.home)
        })
    });
    for (variable, plan) in variables.iter().zip(ssa::plan(&f.flow, variables.iter())) {
        log.count("phis placed", plan.apply(f, variable, |_, _| ()));
    }
}

/// The variable in a run of written bytes, if they are one and it has loads.
fn variable<'f>(f: &Function<'f>, uses: &Uses<'f>, span: Span) -> Option<Variable<'f>> {
    let first = uses.slices.partition_point(|slice| slice.span.start < span.start);
    let inside = || uses.slices[first..].iter().take_while(|slice| slice.span.start < span.end);
    let exact = |slice: &Slice<'f>| {
        let access = as_access(slice.role)?;
        (slice.span == span && access.bytes_touched(f.layout) == Some(span.size()))
            .then_some(access)
    };
    let stores: Vec<_> =
        inside().filter(|slice| may_write(uses, slice.role)).map(exact).collect::<Option<_>>()?;
    let ty = stores.first()?.value_type();
    if stores.iter().any(|store| store.value_type() != ty) {
        return None;
    }
    let accesses = inside().filter_map(exact).filter(|access| access.value_type() == ty);
    let events = accesses.map(Event::from);
    let resets =
        uses.markers.iter().filter(|marker| marker.is_start()).map(|&marker| Event::Reset(marker));
    let variable = Variable { home: uses.alloca, ty, events: events.chain(resets).collect() };
    let has_loads = variable.loads().next().is_some();
    has_loads.then_some(variable)
}

/// A load of bytes that nothing writes, as a variable of its own.
fn unwritten<'f>(uses: &Uses<'f>, slice: &Slice<'f>, written: &[Span]) -> Option<Variable<'f>> {
    let load = as_access(slice.role)?.as_load()?;
    let events = smallvec![Event::Load(load)];
    (!slice.span.overlaps_any(written)).then(|| Variable {
        home: uses.alloca,
        ty: load.ty(),
        events,
    })
}

fn as_access(role: Role<'_>) -> Option<Access<'_>> {
    match role {
        Role::Whole(access) | Role::Integer(access) => Some(access),
        Role::Copy(transfer, side) => match (transfer.kind, side) {
            (TransferKind::Integer(load, _), Side::Source) => Some(load.into()),
            (TransferKind::Integer(_, store), Side::Destination) => Some(store.into()),
            (TransferKind::Bulk(_), _) => None,
        },
        Role::Fill(_) | Role::Pinned { .. } => None,
    }
    .filter(|access| access.is_simple())
}

/// A volatile read counts as a write.
fn may_write<'f>(uses: &Uses<'f>, role: Role<'f>) -> bool {
    match role {
        Role::Whole(access) | Role::Integer(access) => access.is_store(),
        Role::Fill(_) => true,
        Role::Copy(_, side) => side == Side::Destination,
        Role::Pinned { behind, .. } => behind.is_none_or(|index| uses.indirect[index].writes()),
    }
}
