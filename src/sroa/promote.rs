//! Replaces allocas that are only loaded and stored whole by SSA values.

use smallvec::SmallVec;

use super::agenda::Agenda;
use super::obstacle::Reason;
use super::rewrite::Slot;
use super::storage::Storage;
use super::{aggregates, report};
use passes_kit::Log;
use passes_kit::analysis::pointers::PointerUse;
use passes_kit::analysis::ssa::{self, Event, Variable};
use passes_kit::ir::{Alloca, Function, Intrinsic, LifetimeMarker, Type, Use};

/// An alloca that is one variable, and the uses that go with it.
struct Promotion<'f> {
    variable: Variable<'f>,
    markers: SmallVec<[LifetimeMarker<'f>; 2]>,
    hints: Vec<Use<'f>>,
}

/// Promotes the allocas that are ready for it, and returns the others. Structs and arrays are
/// better off split first: later passes see little through a phi of an aggregate.
pub fn scalars<'f>(f: &mut Function<'f>, allocas: Vec<Alloca<'f>>, log: &Log) -> Vec<Alloca<'f>> {
    let (mut ready, mut rest) = (Vec::new(), Vec::new());
    for alloca in allocas {
        match Promotion::of(f, alloca) {
            Some(promotion) if !aggregates::is_expandable(promotion.variable.ty) => {
                ready.push(promotion)
            }
            _ => rest.push(alloca),
        }
    }
    promote(f, ready, log);
    rest
}

/// Promotes the slots that are registers, and puts those that are memory on the agenda.
pub fn slots<'f>(f: &mut Function<'f>, slots: Vec<Slot<'f>>, agenda: &mut Agenda<'f>, log: &Log) {
    let mut ready = Vec::new();
    for Slot { alloca, storage, .. } in slots {
        if let Storage::Memory(_) = storage {
            agenda.revisit(alloca);
        } else if let Some(promotion) = Promotion::of(f, alloca) {
            ready.push(promotion);
        } else {
            agenda.hold(alloca, Reason::Types.at(alloca), log);
        }
    }
    promote(f, ready, log);
}

fn promote<'f>(f: &mut Function<'f>, mut ready: Vec<Promotion<'f>>, log: &Log) {
    ready.retain(|promotion| {
        log.permit("allocas promoted", || format!("promote {}", *promotion.variable.home))
    });
    let plans = ssa::plan(&f.flow, ready.iter().map(|promotion| &promotion.variable));
    for (Promotion { variable, markers, hints }, plan) in ready.iter().zip(plans) {
        let alloca = variable.home;
        let stores: SmallVec<[_; 8]> = variable.stores().collect();
        if let Some(&store) = stores.first() {
            f.remarks.applied("Promoted", store, || {
                format!("promoted {} to a register", report::name(alloca))
            });
        }
        let phis =
            plan.apply(f, variable, |f, phis| f.code.describe_promotion(alloca, &stores, phis));
        log.count("phis placed", phis);
        stores.into_iter().for_each(|store| f.code.erase(store));
        markers.iter().for_each(|&marker| f.code.erase(marker));
        hints.iter().for_each(|&hint| f.code.drop_assume_bundle(hint));
        f.code.erase_described(alloca);
    }
}

impl<'f> Promotion<'f> {
    fn of(f: &Function<'f>, alloca: Alloca<'f>) -> Option<Self> {
        let (mut events, mut markers, mut hints) = (SmallVec::new(), SmallVec::new(), Vec::new());
        let mut common: Option<Type<'f>> = None;
        for at in f.code.uses(alloca) {
            match PointerUse::of(at) {
                PointerUse::Access(access) => {
                    let ty = access.value_type();
                    if access.is_volatile() || *common.get_or_insert(ty) != ty {
                        return None;
                    }
                    events.push(access.into());
                }
                PointerUse::Call(call) if call.intrinsic() == Intrinsic::Assume => hints.push(at),
                PointerUse::Marker(marker) => {
                    events.extend(marker.is_start().then_some(Event::Reset(marker)));
                    markers.push(marker);
                }
                _ => return None,
            }
        }
        let ty = common.unwrap_or_else(|| f.layout.int_of_size(1));
        Some(Self { variable: Variable { home: alloca, ty, events }, markers, hints })
    }
}
