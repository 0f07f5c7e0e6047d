//! Pushes an access through a choice of pointers into the alternatives.
//!
//! ```text
//!   p = select c, a, b                x = load a
//!   v = load p               =>       y = load b
//!                                     v = select c, x, y
//! ```
//!
//! Both loads now run, so both must be safe. If one is not, or for a store, the select becomes a
//! branch. A load through a phi moves to the ends of the predecessors, provided that nothing is
//! written on the way. An index that is a choice of constants is a choice of pointers too.

use super::indirect::Indirect;
use super::slices::Slices;
use crate::llvm::{Access, Block, CastKind, Function, Inst, Kind, Offset, Phi, Value};
use crate::support::{Log, removable};

/// The budget: the most choices and alternatives that one access is unfolded into. It also bounds
/// the recursion here. Past it, the access stays.
const MAX_NODES: usize = 256;
/// The budget: the most instructions that a load moves up past to reach its phi.
const MAX_DISTANCE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branching {
    Allowed,
    Forbidden,
}

/// Replaces the choices that have only one outcome. Returns whether there were any.
pub fn fold_decided<'f>(f: &mut Function<'f>, slices: &Slices<'f>, log: &Log<'_>) -> bool {
    let mut changed = false;
    for &choice in slices.indirect.iter().flat_map(|indirect| &indirect.pointers) {
        if !choice.is_erased()
            && let Some(outcome) = only_outcome(choice)
            && log.permit("pointer choices folded", || format!("fold {choice}"))
        {
            f.code.replace(choice, outcome);
            changed = true;
        }
    }
    changed
}

fn only_outcome(choice: Inst<'_>) -> Option<Value<'_>> {
    match choice.kind() {
        Kind::Select(select) => match (select.condition().as_int(), select.arms()) {
            (Some(0), [_, if_false]) => Some(if_false),
            (Some(_), [if_true, _]) => Some(if_true),
            (None, [if_true, if_false]) => (if_true == if_false).then_some(if_true),
        },
        Kind::Phi(phi) => {
            let mut others = phi.operands().filter(|&value| value != phi.into());
            others.next().filter(|&first| others.all(|other| other == first))
        }
        _ => None,
    }
}

/// Returns whether it changed anything. It unfolds all the accesses behind a choice or none, since
/// one that stays keeps the bytes in memory anyway.
pub fn unfold<'f>(
    f: &mut Function<'f>,
    slices: &Slices<'f>,
    branching: Branching,
    log: &Log<'_>,
) -> bool {
    if !slices.is_exclusive() {
        return false;
    }
    let pointers: Vec<_> =
        slices.indirect.iter().flat_map(|indirect| indirect.pointers.iter().copied()).collect();
    let plan_all = |indirect: &Indirect<'f>| -> Option<Vec<_>> {
        let plan =
            |&access| Planner { access, pointers: &pointers, budget: MAX_NODES }.plan(branching);
        indirect.readers.is_empty().then(|| indirect.accesses.iter().map(plan).collect())?
    };
    let mut plans = Vec::new();
    for indirect in &slices.indirect {
        match plan_all(indirect) {
            Some(more) => plans.extend(more),
            // The alloca will not be cut, so there is nothing to gain.
            None if indirect.reach.is_none() => return false,
            None => {}
        }
    }

    let mut changed = false;
    for (access, tree) in plans {
        if !access.is_erased()
            && log.permit("pointer choices unfolded", || format!("unfold {}", *access))
        {
            match emit(f, access, &tree, access.into(), Certainty::Certain) {
                Some(value) => f.code.replace(access, value),
                None => f.code.erase_described(access),
            }
            changed = true;
        }
    }
    if changed {
        removable::erase_unused(f, pointers.clone(), |inst| pointers.contains(&inst));
    }
    changed
}

/// Where an access goes.
enum Tree<'f> {
    At {
        base: Value<'f>,
        offset: i64,
        is_safe: bool,
    },
    /// `origin` is the select or the extension that made the choice.
    Either {
        origin: Inst<'f>,
        condition: Value<'f>,
        arms: Box<[Tree<'f>; 2]>,
    },
    /// For each edge, the terminator of its source.
    Merge {
        phi: Phi<'f>,
        arms: Vec<(Inst<'f>, Certainty, Tree<'f>)>,
    },
}

/// Whether the original access would have run, had control come here.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Certainty {
    Certain,
    Speculative,
}

impl Tree<'_> {
    /// Whether it may run even where the original would not have.
    fn is_safe(&self) -> bool {
        match self {
            Self::At { is_safe, .. } => *is_safe,
            Self::Either { arms, .. } => arms.iter().all(Self::is_safe),
            Self::Merge { arms, .. } => arms.iter().all(|(_, _, arm)| arm.is_safe()),
        }
    }
}

struct Planner<'a, 'f> {
    access: Access<'f>,
    /// The pointers through which the alloca is reached. Other choices are left as they are.
    pointers: &'a [Inst<'f>],
    budget: usize,
}

impl<'f> Planner<'_, 'f> {
    fn plan(mut self, branching: Branching) -> Option<(Access<'f>, Tree<'f>)> {
        let access = self.access;
        if access.is_volatile() {
            return None;
        }
        let tree =
            self.resolve(access.pointer(), Offset::default(), access.into(), Certainty::Certain)?;
        let needs_branch = matches!(tree, Tree::Either { .. }) && !tree.is_safe();
        (!needs_branch || branching == Branching::Allowed).then_some((access, tree))
    }

    /// The alternatives for `base + offset`, for an access just before `point`.
    fn resolve(
        &mut self,
        base: Value<'f>,
        offset: Offset<'f>,
        point: Inst<'f>,
        certainty: Certainty,
    ) -> Option<Tree<'f>> {
        self.budget = self.budget.checked_sub(1)?;
        if let Some((index, scale)) = offset.variable {
            return self.resolve_index(base, offset.constant, (index, scale), point, certainty);
        }
        match base.as_inst().filter(|inst| self.pointers.contains(inst)).map(Inst::kind) {
            None => {
                let is_safe = match (self.access.kind(), u64::try_from(offset.constant)) {
                    (Kind::Load(load), Ok(offset)) => {
                        load.is_simple() && load.can_speculate(base, offset, point)
                    }
                    _ => false,
                };
                Some(Tree::At { base, offset: offset.constant, is_safe })
            }
            Some(Kind::Gep(gep)) => {
                let step = gep.offset()?;
                let offset =
                    Offset { constant: step.constant.checked_add(offset.constant)?, ..step };
                self.resolve(gep.base(), offset, point, certainty)
            }
            Some(Kind::Cast(cast, CastKind::Bit)) => {
                self.resolve(cast.source(), offset, point, certainty)
            }
            Some(Kind::Select(select)) => self.either(
                select.into(),
                select.condition(),
                select.arms().map(|arm| (arm, offset)),
                point,
            ),
            Some(Kind::Phi(phi)) => self.merge(phi, |arm| (arm, offset), point, certainty),
            Some(_) => None,
        }
    }

    fn resolve_index(
        &mut self,
        base: Value<'f>,
        constant: i64,
        (index, scale): (Value<'f>, i64),
        point: Inst<'f>,
        certainty: Certainty,
    ) -> Option<Tree<'f>> {
        let with = |index| (base, Offset { constant, variable: Some((index, scale)) });
        match index.kind() {
            Kind::Select(select) => {
                self.either(select.into(), select.condition(), select.arms().map(with), point)
            }
            Kind::Cast(cast, kind @ (CastKind::ZeroExtend | CastKind::SignExtend))
                if cast.source().ty().is_bool() =>
            {
                let if_true = if kind == CastKind::ZeroExtend { 1 } else { -1 };
                let arms = [if_true, 0].map(|value| with(index.ty().constant(value)));
                self.either(cast.into(), cast.source(), arms, point)
            }
            // The base must exist in the predecessors too.
            Kind::Phi(phi) if matches!(base.kind(), Kind::Alloca(alloca) if alloca.is_static()) => {
                self.merge(phi, with, point, certainty)
            }
            _ => {
                let constant = index.as_int()?.checked_mul(scale)?.checked_add(constant)?;
                self.resolve(base, Offset { constant, variable: None }, point, certainty)
            }
        }
    }

    fn either(
        &mut self,
        origin: Inst<'f>,
        condition: Value<'f>,
        arms: [(Value<'f>, Offset<'f>); 2],
        point: Inst<'f>,
    ) -> Option<Tree<'f>> {
        let [if_true, if_false] =
            arms.map(|(base, offset)| self.resolve(base, offset, point, Certainty::Speculative));
        Some(Tree::Either { origin, condition, arms: Box::new([if_true?, if_false?]) })
    }

    fn merge(
        &mut self,
        phi: Phi<'f>,
        address: impl Fn(Value<'f>) -> (Value<'f>, Offset<'f>),
        point: Inst<'f>,
        certainty: Certainty,
    ) -> Option<Tree<'f>> {
        if self.access.is_store() || !self.access.is_simple() || phi.block() != point.block() {
            return None;
        }
        let certainty = certainty_at_top(point, certainty)?;
        let mut arms = Vec::new();
        for (from, value) in phi.incoming() {
            // An `invoke` may write, and no load can stand before a `catchswitch`.
            let exit = from.terminator();
            let Kind::Branch(branch) = exit.kind() else { return None };
            let certainty = if branch.is_jump() { certainty } else { Certainty::Speculative };
            let (base, offset) = address(value);
            let arm = self.resolve(base, offset, exit, certainty)?;
            if !arm.is_safe()
                && (certainty == Certainty::Speculative || matches!(arm, Tree::Either { .. }))
            {
                return None;
            }
            arms.push((exit, certainty, arm));
        }
        Some(Tree::Merge { phi, arms })
    }
}

/// How certain the access is at the top of `point`'s block, or `None` if memory may differ there.
fn certainty_at_top(point: Inst<'_>, mut certainty: Certainty) -> Option<Certainty> {
    let above = std::iter::successors(point.previous(), |inst| inst.previous());
    for (distance, inst) in
        above.take_while(|inst| !matches!(inst.kind(), Kind::Phi(_))).enumerate()
    {
        let effects = inst.effects();
        if effects.writes || distance == MAX_DISTANCE {
            return None;
        }
        if effects.unwinds || effects.may_not_return {
            certainty = Certainty::Speculative;
        }
    }
    Some(certainty)
}

/// Builds the tree just before `point`. Returns the loaded value, or `None` for a store.
fn emit<'f>(
    f: &mut Function<'f>,
    access: Access<'f>,
    tree: &Tree<'f>,
    point: Inst<'f>,
    certainty: Certainty,
) -> Option<Value<'f>> {
    match *tree {
        Tree::At { base, offset, .. } => {
            let b = f.code.before(point);
            let copy = b.access_like(access, b.offset(base, offset));
            let Kind::Load(load) = copy.kind() else { return None };
            if certainty == Certainty::Speculative {
                f.code.make_speculative(load);
            }
            Some(load.into())
        }
        Tree::Either { origin, condition, ref arms } if tree.is_safe() => {
            let [if_true, if_false] =
                arms.each_ref().map(|arm| emit(f, access, arm, point, Certainty::Speculative));
            Some(f.code.before(point).select_like(origin, condition, [if_true?, if_false?]))
        }
        Tree::Either { origin, condition, ref arms } => {
            // To select on `undef` is fine, but to branch on it is undefined.
            let condition = if condition.is_well_defined() {
                condition
            } else {
                f.code.before(point).freeze(condition)
            };
            let exits = f.make_diamond(point, condition, origin);
            let values =
                [0, 1].map(|arm| (exits[arm], emit(f, access, &arms[arm], exits[arm], certainty)));
            build_phi(f, access, point.block(), &values)
        }
        Tree::Merge { phi, ref arms } => {
            let mut values: Vec<(Inst<'f>, _)> = Vec::new();
            for &(exit, on_edge, ref arm) in arms {
                // Two edges from one block must bring the same value.
                let known =
                    values.iter().find(|(other, _)| *other == exit).map(|&(_, value)| value);
                values.push((exit, known.unwrap_or_else(|| emit(f, access, arm, exit, on_edge))));
            }
            build_phi(f, access, phi.block(), &values)
        }
    }
}

fn build_phi<'f>(
    f: &mut Function<'f>,
    access: Access<'f>,
    block: Block<'f>,
    values: &[(Inst<'f>, Option<Value<'f>>)],
) -> Option<Value<'f>> {
    if access.is_store() {
        return None;
    }
    let phi = f.code.add_phi(block, access.ty(), values.len());
    for &(exit, value) in values {
        f.code.add_incoming(phi, exit.block(), value?);
    }
    Some(phi.into())
}
