//! What an edge or an assumption tells of the values in its condition.
//!
//! It holds only below that point, so each value gets a new node there, which stands for it until
//! the walk leaves that part of the dominator tree.

use smallvec::{SmallVec, smallvec};

use super::Wiring;

use crate::constprop::network::{NodeId, Op};
use passes_kit::analysis::conditions::{Implication, take_apart};
use passes_kit::analysis::edges::Taken;
use passes_kit::ir::{BinaryOp, Kind, Predicate, Value};

/// The budget: how many parts of one compound condition are looked at.
const MAX_CONDITIONS: usize = 16;

impl<'f> Wiring<'_, 'f> {
    pub(super) fn guard_edge(&mut self, taken: &Taken<'f>) {
        match taken {
            Taken::IfAmong(condition, truth) if condition.ty().is_bool() && truth.len() == 1 => {
                self.guard_condition(*condition, !truth[0].is_zero())
            }
            Taken::IfAmong(value, cases) => self.narrow(*value, Op::OneOf, cases),
            Taken::UnlessAmong(value, cases) if cases.len() == 1 => {
                self.narrow(*value, Op::Narrow(Predicate::NotEqual), cases)
            }
            _ => {}
        }
    }

    pub(super) fn guard_condition(&mut self, condition: Value<'f>, holds: bool) {
        let mut pending: SmallVec<[_; 4]> = smallvec![(condition, holds)];
        for _ in 0..MAX_CONDITIONS {
            let Some((condition, holds)) = pending.pop() else { break };
            if self.is_worth_narrowing(condition) {
                self.narrow(condition, Op::OneOf, &[condition.ty().constant(holds.into())]);
            }
            let Some(inst) = condition.as_inst() else { continue };
            let operand = |index| inst.operand(index);
            match take_apart(inst, holds, |index| operand(index).as_int()) {
                Some(Implication::Related(_, Some(predicate))) => {
                    self.narrow(operand(0), Op::Narrow(predicate), &[operand(1)]);
                    self.narrow(operand(1), Op::Narrow(predicate.swapped()), &[operand(0)]);
                }
                Some(Implication::Both(parts)) => {
                    pending.extend(parts.map(|at| (operand(at), holds)))
                }
                Some(Implication::Opposite) => pending.push((operand(0), !holds)),
                Some(Implication::Widened) => {
                    self.narrow(operand(0), Op::OneOf, &[operand(0).ty().constant(holds.into())]);
                }
                _ => {}
            }
        }
    }

    /// Narrows a value, and the value of which it is a sum with a constant: range checks are
    /// usually written `x - low < count`.
    fn narrow(&mut self, value: Value<'f>, op: Op<'f>, others: &[Value<'f>]) {
        let sum = value.as_inst().filter(|inst| matches!(inst.kind(), Kind::Binary(BinaryOp::Add)));
        let sum = sum.and_then(|sum| Some((sum.operand(0), sum.operand(1).as_int()?)));
        let sum = sum.filter(|&(term, _)| self.is_worth_narrowing(term));
        if sum.is_none() && !self.is_worth_narrowing(value) {
            return;
        }
        let others: SmallVec<[_; 2]> = others.iter().map(|&other| self.read(other)).collect();
        let narrowed = self.stand_in(value, op, &others);
        if let Some((term, addend)) = sum.filter(|_| self.bits(narrowed).is_some()) {
            self.stand_in(term, Op::NarrowBySum(addend), &[narrowed]);
        }
    }

    /// Whether anything but one condition looks at the value.
    fn is_worth_narrowing(&self, value: Value<'f>) -> bool {
        !value.is_constant()
            && value.as_inst().is_none_or(|inst| self.f.code.only_user(inst).is_none())
    }

    fn stand_in(&mut self, value: Value<'f>, op: Op<'f>, others: &[NodeId]) -> NodeId {
        let definition = self.definition(value);
        let mut inputs: SmallVec<[_; 4]> = smallvec![self.guards.narrowest(definition)];
        inputs.extend_from_slice(others);
        let narrowed = self.add(op, self.bits(definition), &inputs);
        self.guards.set(definition, narrowed);
        if matches!(op, Op::OneOf | Op::Narrow(Predicate::Equal)) && value.ty().is_int() {
            self.guards.note_equality();
        }
        narrowed
    }
}
