//! What is added to the phi of a loop's header on the way to a later value, if that has bounds.

use smallvec::SmallVec;

use crate::arithmetic::Affine;
use passes_ir::{Flow, Kind, Layout, Phi, PoisonFlags, Sign, Value};

/// A bound on a larger increment says no more than its direction does.
const GREATEST: i64 = 1 << 16;

/// A value is a phi plus an amount within these bounds, modulo its width.
#[derive(Clone, Copy)]
pub struct Increment {
    /// The least that is added.
    pub least: i64,
    /// The most.
    pub most: i64,
    exact: PoisonFlags,
}

impl Increment {
    /// From a phi to a value of the same trip, through sums, selects and later phis. Each instruction that
    /// is read costs one of `fuel`.
    pub fn between<'f>(
        flow: &Flow<'f>,
        layout: Layout<'f>,
        phi: Phi<'f>,
        value: Value<'f>,
        fuel: &mut usize,
    ) -> Option<Self> {
        if value == phi.into() {
            return Some(Self { least: 0, most: 0, exact: PoisonFlags::no_wrap_if(|_| true) });
        }
        *fuel = fuel.checked_sub(1)?;
        let mut to = |earlier| Self::between(flow, layout, phi, earlier, fuel);
        if let Some(arms) = arms_after(flow, phi, value) {
            return arms.into_iter().map(to).reduce(|one, other| Some(one?.hull(other?)))?;
        }
        let affine = Affine::of(value, layout).filter(|_| comes_after(flow, phi, value))?;
        let mut candidates = affine.terms.iter().enumerate().filter(|(_, term)| term.1 == 1);
        let (at, mut sum) = candidates.find_map(|(at, term)| Some((at, to(term.0)?)))?;
        let mut is_natural = true;
        let mut add = |ends: [i64; 2]| {
            sum.least = sum.least.checked_add(ends[0].min(ends[1]))?;
            sum.most = sum.most.checked_add(ends[0].max(ends[1]))?;
            (-GREATEST <= sum.least && sum.most <= GREATEST).then_some(())
        };
        add([affine.offset; 2])?;
        for (_, &(term, factor)) in affine.terms.iter().enumerate().filter(|term| term.0 != at) {
            let (low, high) = term.signed_bounds(layout)?.into_inner();
            is_natural &= low >= 0;
            add([low.checked_mul(factor)?, high.checked_mul(factor)?])?;
        }
        let is_exact = |sign| match sign {
            Sign::Unsigned if value.ty().is_pointer() && affine.flags.no_signed_wrap => true,
            Sign::Unsigned => affine.is_exact(sign) && is_natural,
            Sign::Signed => affine.is_exact(sign),
        };
        let exact = PoisonFlags::no_wrap_if(|sign| sum.is_exact(sign) && is_exact(sign));
        Some(Self { exact, ..sum })
    }

    /// Whether the value is poison if the sum wraps around with this sign.
    pub fn is_exact(self, sign: Sign) -> bool {
        self.exact.has_no_wrap(sign)
    }

    /// What holds of either.
    pub fn hull(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            exact: PoisonFlags::no_wrap_if(|sign| self.is_exact(sign) && other.is_exact(sign)),
        }
    }
}

/// The values of which a select or a later phi chooses one.
pub fn arms_after<'f>(
    flow: &Flow<'f>,
    phi: Phi<'f>,
    value: Value<'f>,
) -> Option<SmallVec<[Value<'f>; 4]>> {
    match value.kind() {
        _ if !comes_after(flow, phi, value) => None,
        Kind::Select(select) => Some(select.arms().into_iter().collect()),
        Kind::Phi(other) if other.block() != phi.block() => {
            let mut arms: SmallVec<_> = other.operands().collect();
            arms.dedup();
            Some(arms)
        }
        _ => None,
    }
}

/// Whether it is an instruction that the phi's block dominates.
pub fn comes_after<'f>(flow: &Flow<'f>, phi: Phi<'f>, value: Value<'f>) -> bool {
    let (graph, tree) = (flow.graph(), flow.dominators());
    value.as_inst().map(|inst| graph.id(inst.block())).is_some_and(|block| {
        tree.is_reachable(block) && tree.dominates(graph.id(phi.block()), block)
    })
}
