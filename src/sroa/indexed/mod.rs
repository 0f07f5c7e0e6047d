//! Turns accesses to a small array at a variable index into selects among its elements.
//!
//! ```text
//!   v = a[i]       =>      v = i == 0 ? a[0] : a[1]
//!
//!   a[i] = v       =>      a[0] = i == 0 ? v : a[0]
//!                          a[1] = i == 1 ? v : a[1]
//! ```
//!
//! An index outside the alloca would be undefined, so the elements are all the cases there are.

mod cases;
mod cost;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::specialise;
use super::uses::Uses;
use cases::{Case, Indexed, MAX_ELEMENTS};
use passes_kit::Log;
use passes_kit::analysis::dead_code;
use passes_kit::ir::{Builder, Function, Inst, Kind, Predicate, Value};

/// It does all of an alloca's indexed accesses or none.
pub fn unfold<'f>(f: &mut Function<'f>, uses: &Uses<'f>, log: &Log) {
    if !f.setting.may_reshape_accesses() {
        return;
    }
    let Some(mut all) = cases::find(f.layout, uses).filter(|all| cost::pays(f, uses, all)) else {
        return;
    };
    if !log.permit("small arrays unfolded", || format!("unfold the indices into {}", *uses.alloca))
    {
        return;
    }
    // Loads first, and none goes until all are built: one may give another its index or its value.
    all.sort_by_key(|indexed| indexed.access.is_store());
    let (mut elements, mut loaded) = (FxHashMap::default(), Vec::new());
    for indexed in &all {
        if indexed.access.is_store() {
            store(f, uses, indexed, &elements);
        } else {
            let values = load_elements(f, uses, indexed);
            loaded.push((indexed.access, choose(f, indexed, &values)));
            elements.insert(Inst::from(indexed.access), (indexed, values));
        }
    }
    let mut leftovers: Vec<_> = uses.indirect_pointers().collect();
    for (load, value) in loaded {
        leftovers.extend(value.as_inst());
        f.code.replace(load, value);
    }
    for store in all.iter().filter(|indexed| !indexed.access.is_erased()) {
        leftovers.extend(store.access.operand(0).as_inst());
        f.code.erase_described(store.access);
    }
    dead_code::erase_unused(f, leftovers, |inst| !matches!(inst.kind(), Kind::Alloca(_)));
}

type Elements<'f> = SmallVec<[Value<'f>; MAX_ELEMENTS]>;

fn load_elements<'f>(f: &mut Function<'f>, uses: &Uses<'f>, indexed: &Indexed<'f>) -> Elements<'f> {
    let (b, ty) = (f.code.before(indexed.access), indexed.access.value_type());
    indexed
        .cases
        .iter()
        .map(|case| b.load(ty, b.inbounds_offset(uses.alloca.address(), case.span.start)).into())
        .collect()
}

fn choose<'f>(f: &mut Function<'f>, indexed: &Indexed<'f>, values: &[Value<'f>]) -> Value<'f> {
    let b = f.code.before(indexed.access);
    let (&last, others) = values.split_last().expect("there is an element");
    let select = |otherwise, (case, &value): (&Case, _)| {
        select_by_case(&b, indexed.index, case.index, [value, otherwise])
    };
    indexed.cases.iter().zip(others).rfold(last, select)
}

/// `loads` has the elements that each indexed load chose among.
fn store<'f>(
    f: &mut Function<'f>,
    uses: &Uses<'f>,
    indexed: &Indexed<'f>,
    loads: &FxHashMap<Inst<'f>, (&Indexed<'f>, Elements<'f>)>,
) {
    let (stored, point) = (indexed.access.operand(0), indexed.access.into());
    for (number, (case, old)) in
        indexed.cases.iter().zip(load_elements(f, uses, indexed)).enumerate()
    {
        let known = |load| {
            let (other, values) = loads.get(&load)?;
            (other.index == indexed.index && other.cases == indexed.cases).then(|| values[number])
        };
        let new = specialise::value(&mut f.code, stored, point, &known).unwrap_or(stored);
        let b = f.code.before(point);
        b.store(
            select_by_case(&b, indexed.index, case.index, [new, old]),
            b.inbounds_offset(uses.alloca.address(), case.span.start),
        );
    }
}

/// The first of the values if the index is `case`, and otherwise the second.
fn select_by_case<'f>(
    b: &Builder<'_, 'f>,
    index: Value<'f>,
    case: i64,
    values: [Value<'f>; 2],
) -> Value<'f> {
    b.select(b.compare(Predicate::Equal, index, index.ty().constant(case)), values, None)
}
