//! Finds the elements among which each variable index chooses.

use smallvec::SmallVec;

use crate::sroa::indirect::{Indirect, SMALL_OFFSET};
use crate::sroa::span::Span;
use crate::sroa::uses::{Role, Uses};
use passes_kit::ir::{Access, Gep, Kind, Layout, Offset, Value};

/// The budget: an access to a longer array stays.
pub const MAX_ELEMENTS: usize = 4;
/// The budget: an alloca with more indexed accesses stays.
const MAX_ACCESSES: usize = 16;

/// An access, with the places that its index can choose.
pub struct Indexed<'f> {
    pub access: Access<'f>,
    pub index: Value<'f>,
    pub cases: SmallVec<[Case; MAX_ELEMENTS]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Case {
    pub index: i64,
    pub span: Span,
}

/// All the indexed accesses to an alloca, if each can be unfolded.
pub fn find<'f>(layout: Layout<'f>, uses: &Uses<'f>) -> Option<Vec<Indexed<'f>>> {
    if uses.onlooker.is_some() || uses.size >= SMALL_OFFSET as u64 {
        return None;
    }
    let mut all = Vec::new();
    for indirect in uses.unbounded() {
        if !indirect.readers.is_empty() || all.len() + indirect.accesses.len() > MAX_ACCESSES {
            return None;
        }
        for &access in &indirect.accesses {
            all.push(Indexed::of(layout, uses.size, indirect, access)?);
        }
    }
    (!all.is_empty() && are_uniform(uses, &all)).then_some(all)
}

impl<'f> Indexed<'f> {
    /// The access must lie a constant way behind a `getelementptr` with one variable index.
    fn of(
        layout: Layout<'f>,
        size: u64,
        indirect: &Indirect<'f>,
        access: Access<'f>,
    ) -> Option<Self> {
        let Kind::Gep(gep) = indirect.entry.user.kind() else { return None };
        let Offset { constant, variable } = gep.offset()?;
        let (index, scale) = variable.filter(|&(_, scale)| scale > 0)?;
        let behind = distance(layout, gep, access.pointer(), indirect.pointers.len())?;
        let start = i128::from(indirect.offset as i64) + i128::from(constant) + behind;
        // Otherwise an index from outside could wrap around to an element.
        let cannot_wrap = gep.flags().no_signed_wrap
            && start.abs() < SMALL_OFFSET.into()
            && layout.index_bits(gep.ty()) >= 16;
        if !cannot_wrap || !access.is_simple() || access.value_type().is_aggregate() {
            return None;
        }
        let (bytes, bounds, scale) =
            (access.bytes_touched(layout)?, index.signed_bounds(layout)?, i128::from(scale));
        let room = i128::from(size) - i128::from(bytes) - start;
        let first = (-start + scale - 1).div_euclid(scale).max((*bounds.start()).into());
        let last = room.div_euclid(scale).min((*bounds.end()).into());
        let case = |index: i128| Case {
            index: index as i64,
            span: Span::new((start + index * scale) as u64, bytes),
        };
        let is_short = (0..MAX_ELEMENTS as i128).contains(&(last - first));
        is_short.then(|| Self { access, index, cases: (first..=last).map(case).collect() })
    }
}

/// The sum of the constant steps that lead from `gep` to `pointer`.
fn distance<'f>(
    layout: Layout<'f>,
    gep: Gep<'f>,
    mut pointer: Value<'f>,
    most_steps: usize,
) -> Option<i128> {
    let mut sum = 0;
    for _ in 0..=most_steps {
        if pointer == gep.into() {
            return Some(sum);
        }
        let (base, step) = pointer.as_offset(layout)?;
        (pointer, sum) = (base, sum + i128::from(step));
    }
    None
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
