//! Takes a condition apart: what its being true or false says of its operands.
//!
//! To branch on poison or `undef` is undefined, and so is to assume it. Below such an edge or
//! assumption each part of the condition therefore really holds.

use smallvec::{SmallVec, smallvec};

use passes_ir::{BinaryOp, CastKind, Inst, Kind, Predicate, Value};

use crate::Outcomes;

/// The budget: how many instructions of a condition [`Literal::conjuncts`] looks at.
const MOST_STEPS: usize = 24;

/// What follows for a condition's operands once its value is known. They are named by their
/// indices, so that a pass can put its own knowledge of them in their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Implication {
    /// Operands 0 and 1 relate in one of these ways. For integers and pointers the predicate says
    /// the same, and for floats it is `None`.
    Related(Outcomes, Option<Predicate>),
    /// The operands with these indices are conditions with the same value as the whole.
    Both([u32; 2]),
    /// Operand 0 is a condition with the opposite value.
    Opposite,
    /// Operand 0 is a wider integer: one if the condition is true, and zero if it is false.
    Widened,
}

/// What follows for the operands of an `i1` instruction whose value is `holds`, if anything does.
/// It looks at that one instruction, so the caller repeats it for the operands.
///
/// `constant` takes the index of an operand, and gives its value if that is a known integer.
pub fn take_apart(
    condition: Inst<'_>,
    holds: bool,
    constant: impl Fn(u32) -> Option<i64>,
) -> Option<Implication> {
    let is = |operand, truth: bool| constant(operand).is_some_and(|number| (number != 0) == truth);
    Some(match (condition.kind(), holds) {
        (Kind::IntCompare(predicate), _) => {
            let predicate = if holds { predicate } else { predicate.inverse() };
            Implication::Related(Outcomes::of(predicate), Some(predicate))
        }
        (Kind::FloatCompare(_), _) => {
            let outcomes = Outcomes::of_comparison(condition)?;
            Implication::Related(if holds { outcomes } else { outcomes.inverse() }, None)
        }
        (Kind::Binary(BinaryOp::And), true) | (Kind::Binary(BinaryOp::Or), false) => {
            Implication::Both([0, 1])
        }
        (Kind::Select(_), true) if is(2, false) => Implication::Both([0, 1]),
        (Kind::Select(_), false) if is(1, true) => Implication::Both([0, 2]),
        (Kind::Binary(BinaryOp::Xor), _) if is(1, true) => Implication::Opposite,
        (Kind::Cast(cast, CastKind::Truncate), _) if cast.flags().no_unsigned_wrap => {
            Implication::Widened
        }
        _ => return None,
    })
}

/// That an `i1` has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal<'f> {
    /// The `i1`.
    pub condition: Value<'f>,
    /// Its value.
    pub holds: bool,
}

impl<'f> Literal<'f> {
    /// The literals that all hold just when this does. It looks through `and`, `or` and `not`, and
    /// their forms as a `select`.
    ///
    /// They are in the order of evaluation: one may be poison if an earlier one fails.
    pub fn conjuncts(self) -> SmallVec<[Self; 2]> {
        let mut pending: SmallVec<[_; 4]> = smallvec![self];
        let (mut parts, mut steps) = (SmallVec::new(), 0..MOST_STEPS);
        while let Some(part @ Self { condition, holds }) = pending.pop() {
            let inst = condition.as_inst().filter(|_| steps.next().is_some());
            let apart = |inst: Inst<'f>| take_apart(inst, holds, |at| inst.operand(at).as_int());
            match inst.zip(inst.and_then(apart)) {
                Some((inst, Implication::Both([first, second]))) => {
                    pending.extend(
                        [second, first].map(|at| Self { condition: inst.operand(at), holds }),
                    );
                }
                Some((inst, Implication::Opposite)) => {
                    pending.push(Self { condition: inst.operand(0), holds: !holds });
                }
                _ => parts.push(part),
            }
        }
        parts
    }

    /// For an `icmp`, the predicate that holds, and its operands.
    pub fn comparison(self) -> Option<(Predicate, [Value<'f>; 2])> {
        let inst = self.condition.as_inst()?;
        let Kind::IntCompare(predicate) = inst.kind() else { return None };
        Some((
            if self.holds { predicate } else { predicate.inverse() },
            [0, 1].map(|at| inst.operand(at)),
        ))
    }
}
