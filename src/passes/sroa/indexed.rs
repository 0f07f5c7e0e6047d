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

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::indirect::Indirect;
use super::span::Span;
use super::specialise;
use super::uses::{Role, Uses};
use crate::llvm::{Access, BinaryOp, Function, Inst, Kind, Layout, Offset, Value};
use crate::support::{Log, removable};

/// The budget: an access to a longer array stays.
const MAX_ELEMENTS: usize = 4;
/// The budget: nor are there more indexed accesses than these to one alloca.
const MAX_ACCESSES: usize = 16;
/// How many trips a loop is taken to make.
const TRIPS: f64 = 8.0;

/// An access, with the places that its index can choose.
struct Indexed<'f> {
    access: Access<'f>,
    index: Value<'f>,
    cases: SmallVec<[Case; MAX_ELEMENTS]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Case {
    index: i64,
    span: Span,
}

/// It does all of an alloca's indexed accesses or none.
pub fn unfold<'f>(f: &mut Function<'f>, uses: &Uses<'f>, log: &Log<'_>) {
    let Some(mut all) =
        find(f.layout, uses).filter(|all| are_uniform(uses, all) && pays(f, uses, all))
    else {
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
    removable::erase_unused(f, leftovers, |inst| !matches!(inst.kind(), Kind::Alloca(_)));
}

fn find<'f>(layout: Layout<'f>, uses: &Uses<'f>) -> Option<Vec<Indexed<'f>>> {
    let unbounded = uses.indirect.iter().filter(|indirect| indirect.reach.is_none());
    let mut all = Vec::new();
    for indirect in unbounded {
        if !indirect.readers.is_empty() || all.len() + indirect.accesses.len() > MAX_ACCESSES {
            return None;
        }
        for &access in &indirect.accesses {
            all.push(read(layout, uses.size, indirect, access)?);
        }
    }
    (!all.is_empty() && uses.is_exclusive()).then_some(all)
}

/// The access must lie a constant way behind a `getelementptr` with one variable index.
fn read<'f>(
    layout: Layout<'f>,
    size: u64,
    indirect: &Indirect<'f>,
    access: Access<'f>,
) -> Option<Indexed<'f>> {
    let Kind::Gep(gep) = indirect.entry.user.kind() else { return None };
    let Offset { constant, variable } = gep.offset()?;
    let (index, scale) = variable.filter(|&(index, _)| !follows_a_counter(index))?;
    let (mut pointer, mut start) =
        (access.pointer(), i128::from(indirect.offset as i64) + i128::from(constant));
    for _ in &indirect.pointers {
        if pointer != gep.into() {
            let (base, step) = pointer.as_offset(layout)?;
            (pointer, start) = (base, start + i128::from(step));
        }
    }
    // Without `nusw`, a huge index could wrap around to an element.
    let is_plain = pointer == gep.into()
        && gep.flags().no_signed_wrap
        && scale > 0
        && start.unsigned_abs() < 1 << 14;
    if !is_plain || !access.is_simple() || access.value_type().is_aggregate() || size >= 1 << 14 {
        return None;
    }
    let (bytes, bounds, scale) =
        (access.bytes_touched(layout)?, index.signed_bounds(layout)?, i128::from(scale));
    let first = (-start + scale - 1).div_euclid(scale).max((*bounds.start()).into());
    let last = (i128::from(size) - i128::from(bytes) - start)
        .div_euclid(scale)
        .min((*bounds.end()).into());
    let case = |index: i128| Case {
        index: index as i64,
        span: Span::new((start + index * scale) as u64, bytes),
    };
    (0..MAX_ELEMENTS as i128).contains(&(last - first)).then(|| Indexed {
        access,
        index,
        cases: (first..=last).map(case).collect(),
    })
}

/// A loop over the array is better unrolled, which makes its index constant.
fn follows_a_counter(mut index: Value<'_>) -> bool {
    let is_step = |value: Value<'_>| {
        matches!(value.kind(), Kind::Binary(BinaryOp::Add | BinaryOp::Sub))
            && value.as_inst().is_some_and(|step| step.operand(1).is_constant())
    };
    for _ in 0..4 {
        let Some(inst) = index.as_inst() else { return false };
        index = match inst.kind() {
            Kind::Phi(phi) => {
                return phi.operands().any(|next| {
                    is_step(next) && next.as_inst().is_some_and(|step| step.operand(0) == index)
                });
            }
            Kind::Cast(cast, _) => cast.source(),
            Kind::Binary(BinaryOp::Add | BinaryOp::Sub) => {
                inst.operand(inst.operand(0).is_constant().into())
            }
            _ => return false,
        };
    }
    false
}

/// Whether each element is only ever accessed whole and as one type. To write back one that was
/// put together from parts could spread poison from one part to the others.
fn are_uniform<'f>(uses: &Uses<'f>, all: &[Indexed<'f>]) -> bool {
    let elements = || {
        all.iter().flat_map(|indexed| {
            indexed.cases.iter().map(|case| (case.span, indexed.access.value_type()))
        })
    };
    let fits = |span: Span, ty| {
        elements().all(|element| element == (span, ty) || element.0.intersect(span).size() == 0)
    };
    elements().all(|(span, ty)| fits(span, ty))
        && uses.slices.iter().all(|slice| match (slice.role, slice.role.user().as_access()) {
            (Role::Pinned { .. }, _) => {
                elements().all(|(span, _)| span.intersect(slice.span).size() == 0)
            }
            (_, Some(access)) => fits(slice.span, access.value_type()),
            (Role::Fill(_), _) => elements()
                .all(|(span, _)| [0, span.size()].contains(&span.intersect(slice.span).size())),
            // A copy may bring any bytes, and to write back is only safe for whole values.
            _ => all.iter().all(|indexed| !indexed.access.is_store()),
        })
}

/// Whether the selects cost little more than the accesses that go. A choice of two always does, for
/// it may let a loop be vectorised.
fn pays<'f>(f: &Function<'f>, uses: &Uses<'f>, all: &[Indexed<'f>]) -> bool {
    if all.iter().all(|indexed| indexed.cases.len() <= 2) {
        return true;
    }
    let runs = |inst: Inst<'f>| {
        TRIPS.powi(f.flow.loops().nest(f.flow.graph().id(inst.block())).take(8).count() as i32)
    };
    let accesses = all.iter().map(|indexed| indexed.access.into());
    let saved: f64 =
        uses.slices.iter().map(|slice| slice.role.user()).chain(accesses).map(runs).sum();
    let selects =
        |indexed: &Indexed<'f>| indexed.cases.len() - usize::from(!indexed.access.is_store());
    let added: f64 =
        all.iter().map(|indexed| 2.0 * selects(indexed) as f64 * runs(indexed.access.into())).sum();
    added <= 1.5 * saved
}

type Elements<'f> = SmallVec<[Value<'f>; MAX_ELEMENTS]>;

fn load_elements<'f>(f: &mut Function<'f>, uses: &Uses<'f>, indexed: &Indexed<'f>) -> Elements<'f> {
    let (b, ty) = (f.code.before(indexed.access), indexed.access.value_type());
    indexed
        .cases
        .iter()
        .map(|case| b.load(ty, b.inside(uses.alloca.address(), case.span.start)).into())
        .collect()
}

fn choose<'f>(f: &mut Function<'f>, indexed: &Indexed<'f>, values: &[Value<'f>]) -> Value<'f> {
    let b = f.code.before(indexed.access);
    let (&last, others) = values.split_last().expect("there is an element");
    let select = |otherwise, (case, &value): (&Case, _)| {
        b.select_by_case(indexed.index, case.index, [value, otherwise])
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
            b.select_by_case(indexed.index, case.index, [new, old]),
            b.inside(uses.alloca.address(), case.span.start),
        );
    }
}
