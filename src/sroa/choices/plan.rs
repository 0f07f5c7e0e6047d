//! Finds the places to which an access may go, and whether it may be moved there.

use std::iter;

use rustc_hash::FxHashSet;

use super::Branching;
use passes_kit::analysis::memory::earlier_load;
use passes_kit::analysis::speculation::is_safe_to_load;
use passes_kit::ir::{Access, CastKind, Inst, Kind, Layout, Offset, Phi, Sign, Value};

/// The budget: the most pointers and indices that one access is followed through. It also bounds
/// the recursion over them. Past it, the access stays.
const MAX_STEPS: usize = 256;
/// The budget: the most instructions that a load moves up past to reach its phi.
const MAX_DISTANCE: usize = 256;

/// The budget: the most entries of a phi that a load is moved to.
const MAX_ARMS: u32 = 1024;

/// Where an access goes.
pub enum Alternatives<'f> {
    One {
        base: Value<'f>,
        offset: i64,
        is_safe: bool,
    },
    /// A load through a further choice, whose value an earlier one has.
    Known(Value<'f>),
    /// `origin` is the select or the extension that made the choice.
    Either {
        origin: Inst<'f>,
        condition: Value<'f>,
        arms: Box<[Alternatives<'f>; 2]>,
    },
    /// One for each edge, at the end of its source.
    Merge {
        phi: Phi<'f>,
        arms: Vec<(Site<'f>, Alternatives<'f>)>,
    },
}

/// A place for new accesses.
#[derive(Clone, Copy)]
pub struct Site<'f> {
    pub before: Inst<'f>,
    /// Whether control that comes here would have gone on to the original access.
    pub is_certain: bool,
    /// If so, it may be in the trip of a loop before that of the original.
    pub is_above_phi: bool,
}

impl<'f> Site<'f> {
    pub fn of(access: Access<'f>) -> Self {
        Self { before: access.into(), is_certain: true, is_above_phi: false }
    }

    pub fn speculative(self) -> Self {
        Self { is_certain: false, ..self }
    }
}

impl Alternatives<'_> {
    /// Whether they may all run even where the original would not have.
    pub fn are_safe(&self) -> bool {
        match self {
            Self::One { is_safe, .. } => *is_safe,
            Self::Known(_) => true,
            Self::Either { arms, .. } => arms.iter().all(Self::are_safe),
            Self::Merge { arms, .. } => arms.iter().all(|(_, arm)| arm.are_safe()),
        }
    }

    /// How many selects lie behind the first choice, unfolded now or left to be unfolded later.
    pub fn further_selects(&self) -> usize {
        let within = |arm: &Self| match arm {
            Self::One { base, .. } => usize::from(matches!(base.kind(), Kind::Select(_))),
            _ => usize::from(matches!(arm, Self::Either { .. })) + arm.further_selects(),
        };
        match self {
            Self::One { .. } | Self::Known(_) => 0,
            Self::Either { arms, .. } => arms.iter().map(within).sum(),
            Self::Merge { arms, .. } => arms.iter().map(|(_, arm)| within(arm)).sum(),
        }
    }

    fn need_a_branch(&self) -> bool {
        matches!(self, Self::Either { .. }) && !self.are_safe()
    }
}

/// Looks through `pointers`, by which the alloca is reached. Other choices are left as they are.
pub fn alternatives<'f>(
    layout: Layout<'f>,
    access: Access<'f>,
    pointers: &FxHashSet<Inst<'f>>,
    branching: Branching,
) -> Option<Alternatives<'f>> {
    if access.is_volatile() {
        return None;
    }
    let mut planner = Planner { layout, access, pointers, budget: MAX_STEPS };
    let found = planner.resolve((access.pointer(), Offset::default()), Site::of(access))?;
    (!found.need_a_branch() || branching == Branching::Allowed && access.can_split_block())
        .then_some(found)
}

/// A base and what is added to it.
type Sum<'f> = (Value<'f>, Offset<'f>);

struct Planner<'a, 'f> {
    layout: Layout<'f>,
    access: Access<'f>,
    pointers: &'a FxHashSet<Inst<'f>>,
    budget: usize,
}

impl<'f> Planner<'_, 'f> {
    fn resolve(&mut self, (base, offset): Sum<'f>, site: Site<'f>) -> Option<Alternatives<'f>> {
        if offset.variable.is_some() {
            return self.resolve_index((base, offset), site);
        }
        if let (Some(load), Kind::Select(_), 0) =
            (self.access.as_load(), base.kind(), offset.constant)
            && !site.is_certain
            && let Some(earlier) = earlier_load(load, base, site.before)
        {
            return Some(Alternatives::Known(earlier.into()));
        }
        let step = base.as_inst().filter(|inst| self.pointers.contains(inst));
        self.budget = self.budget.checked_sub(step.is_some().into())?;
        match step.map(Inst::kind) {
            None => {
                let is_safe = match (self.access.as_load(), u64::try_from(offset.constant)) {
                    (Some(load), Ok(offset)) => {
                        is_safe_to_load(load, base, offset, site.before, self.layout)
                    }
                    _ => false,
                };
                Some(Alternatives::One { base, offset: offset.constant, is_safe })
            }
            Some(Kind::Gep(gep)) => {
                let step = gep.offset()?;
                let constant = step.constant.checked_add(offset.constant)?;
                self.resolve((gep.base(), Offset { constant, ..step }), site)
            }
            Some(Kind::Cast(cast, CastKind::Bit)) => self.resolve((cast.source(), offset), site),
            Some(Kind::Select(select)) => self.either(
                select.into(),
                select.condition(),
                select.arms().map(|arm| (arm, offset)),
                site,
            ),
            Some(Kind::Phi(phi)) => self.merge(phi, |arm| (arm, offset), site),
            Some(_) => None,
        }
    }

    fn resolve_index(
        &mut self,
        (base, offset): Sum<'f>,
        site: Site<'f>,
    ) -> Option<Alternatives<'f>> {
        let (index, scale) = offset.variable?;
        self.budget = self.budget.checked_sub((!index.is_constant()).into())?;
        let with = |index| (base, Offset { variable: Some((index, scale)), ..offset });
        match index.kind() {
            Kind::Select(select) => {
                self.either(select.into(), select.condition(), select.arms().map(with), site)
            }
            Kind::Cast(cast, CastKind::Extend(sign)) if cast.source().ty().is_bool() => {
                let if_true = if sign == Sign::Unsigned { 1 } else { -1 };
                let arms = [if_true, 0].map(|value| with(index.ty().constant(value)));
                self.either(cast.into(), cast.source(), arms, site)
            }
            // The base must exist in the predecessors too.
            Kind::Phi(phi) if matches!(base.kind(), Kind::Alloca(alloca) if alloca.is_static()) => {
                self.merge(phi, with, site)
            }
            _ => {
                let constant = index.as_int()?.checked_mul(scale)?.checked_add(offset.constant)?;
                self.resolve((base, Offset { constant, variable: None }), site)
            }
        }
    }

    fn either(
        &mut self,
        origin: Inst<'f>,
        condition: Value<'f>,
        arms: [Sum<'f>; 2],
        site: Site<'f>,
    ) -> Option<Alternatives<'f>> {
        let [if_true, if_false] = arms.map(|arm| self.resolve(arm, site.speculative()));
        Some(Alternatives::Either { origin, condition, arms: Box::new([if_true?, if_false?]) })
    }

    fn merge(
        &mut self,
        phi: Phi<'f>,
        address: impl Fn(Value<'f>) -> Sum<'f>,
        site: Site<'f>,
    ) -> Option<Alternatives<'f>> {
        if self.access.is_store() || !self.access.is_simple() || phi.block() != site.before.block()
        {
            return None;
        }
        let is_certain = is_certain_at_top(site).filter(|_| phi.operand_count() <= MAX_ARMS)?;
        let mut arms = Vec::new();
        for (from, value) in phi.incoming() {
            // An `invoke` may write, and no load can stand before a `catchswitch`.
            let exit = from.terminator();
            let (Kind::Branch(_) | Kind::IndirectBranch) = exit.kind() else { return None };
            let is_certain = is_certain && exit.branch_condition().is_none();
            let site = Site { before: exit, is_certain, is_above_phi: true };
            let arm = self.resolve(address(value), site)?;
            if arm.need_a_branch() || !(site.is_certain || arm.are_safe()) {
                return None;
            }
            arms.push((site, arm));
        }
        Some(Alternatives::Merge { phi, arms })
    }
}

/// Whether the access is certain at the top of the site's block, or `None` if memory may differ
/// there.
fn is_certain_at_top(site: Site<'_>) -> Option<bool> {
    let above = iter::successors(site.before.previous(), |inst| inst.previous());
    let mut is_certain = site.is_certain;
    for (distance, inst) in
        above.take_while(|inst| !matches!(inst.kind(), Kind::Phi(_))).enumerate()
    {
        let effects = inst.effects();
        if effects.writes || distance == MAX_DISTANCE {
            return None;
        }
        is_certain &= !effects.unwinds && !effects.may_not_return;
    }
    Some(is_certain)
}
