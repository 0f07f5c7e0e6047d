//! Moves the writes.

use super::Plan;
use super::groups::Writes;
use passes_kit::analysis::dead_code::erase_unused;
use passes_kit::analysis::places::Place;
use passes_kit::analysis::points::EdgeSplits;
use passes_kit::analysis::ssa::{Variable, promote_temporaries};
use passes_kit::ir::{Address, Function, Inst, Store};

pub fn apply<'f>(f: &mut Function<'f>, plans: &[Plan<'f>]) {
    let (mut splits, mut variables, mut leftovers) = (EdgeSplits::default(), vec![], vec![]);
    for Plan { group, points } in plans {
        let points: Vec<_> = points.iter().map(|&point| splits.insertion_point(f, point)).collect();
        match &group.writes {
            Writes::Stores(stores) => variables.push(store_at(f, group.place, stores, &points)),
            &Writes::Fill(fill) => {
                let operands: Vec<_> = fill.operands().collect();
                for point in points {
                    f.code.add_copy(fill.into(), &operands, point);
                }
            }
        }
    }
    for write in plans.iter().flat_map(|plan| plan.group.instructions()) {
        leftovers.extend(write.operands().filter_map(|operand| operand.as_inst()));
        f.code.erase(write);
    }
    promote_temporaries(f, variables);
    erase_unused(f, leftovers, |_| true);
}

/// Returns the temporary that carries the value from the old stores to the new.
fn store_at<'f>(
    f: &mut Function<'f>,
    place: Place<'f>,
    stores: &[Store<'f>],
    points: &[Inst<'f>],
) -> Variable<'f> {
    let mut value = Variable::temporary(f, stores[0].value_type());
    for &store in stores {
        value.write(f, store.value(), store.into());
    }
    let align = stores.iter().map(|store| store.address().align).min().expect("there is a store");
    for &point in points {
        let stored = value.read(f, point);
        let b = f.code.before(point);
        b.store(stored, Address { pointer: b.offset(place.base, place.start), align });
    }
    value
}
