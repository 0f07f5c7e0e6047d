//! Moves the writes.

use super::{Group, Plan, as_fill};
use passes_kit::analysis::dead_code::erase_unused;
use passes_kit::analysis::points::Openings;
use passes_kit::analysis::ssa::{Variable, promote_temporaries};
use passes_kit::ir::{Address, Function};

pub fn apply<'f>(f: &mut Function<'f>, plans: &[Plan<'f>]) {
    let (mut openings, mut variables, mut leftovers) =
        (Openings::default(), Vec::new(), Vec::new());
    for Plan { group: Group { place, writes }, points } in plans {
        let points: Vec<_> = points.iter().map(|&point| openings.at(f, point)).collect();
        if as_fill(writes[0]).is_some() {
            let operands: Vec<_> = writes[0].operands().collect();
            points.into_iter().for_each(|point| _ = f.code.add_copy(writes[0], &operands, point));
            continue;
        }
        let stores = writes.iter().filter_map(|write| write.as_access()?.as_store());
        let mut value = Variable::temporary(f, writes[0].operand(0).ty());
        stores.clone().for_each(|store| value.write(f, store.value(), store.into()));
        let align = stores.map(|store| store.address().align).min().expect("there is a store");
        for point in points {
            let stored = value.read(f, point);
            let b = f.code.before(point);
            b.store(stored, Address { pointer: b.offset(place.base, place.start), align });
        }
        variables.push(value);
    }
    for &write in plans.iter().flat_map(|plan| &plan.group.writes) {
        leftovers.extend(write.operands().filter_map(|operand| operand.as_inst()));
        f.code.erase(write);
    }
    promote_temporaries(f, variables);
    erase_unused(f, leftovers, |_| true);
}
