//! Uses the ranges of an instruction's operands to make it cheaper, or to say more about it.

use crate::constprop::network::{Network, NodeId, Op, Part};
use passes_kit::Log;
use passes_kit::analysis::Range;
use passes_kit::ir::{BinaryOp, CastKind, Function, Inst, Kind, PoisonFlags, Predicate, Sign};

enum Refinement {
    /// The instruction gives this operand back unchanged.
    Operand(u32),
    /// No operand is negative, so the unsigned twin does the same.
    Unsigned,
    /// All the flags that hold.
    Flags(PoisonFlags),
}

pub fn instructions<'s>(f: &mut Function<'_>, network: &Network<'s>, part: &Part<'s>, log: &Log) {
    for id in part.ids() {
        let node = network.nodes[id];
        let Some(inst) = node.inst else { continue };
        let Some(refinement) = refinement(network, id, inst).filter(|_| !inst.is_erased()) else {
            continue;
        };
        let inst = f.import(inst);
        match refinement {
            Refinement::Operand(operand)
                if log.permit("needless operations removed", || format!("remove {inst}")) =>
            {
                f.remarks.applied("Needless", inst, || {
                    "removed an operation that cannot change its operand".to_owned()
                });
                f.code.replace(inst, inst.operand(operand));
            }
            Refinement::Unsigned
                if log.permit("operations made unsigned", || format!("make unsigned {inst}")) =>
            {
                f.remarks.applied("Unsigned", inst, || {
                    "made an operation on non-negative values unsigned".to_owned()
                });
                f.code.make_unsigned(inst);
            }
            Refinement::Flags(flags)
                if !inst.flags().contains(flags)
                    && log.permit("flags inferred", || format!("add flags to {inst}")) =>
            {
                f.code.add_flags(inst, flags);
            }
            _ => {}
        }
    }
}

fn refinement<'f>(network: &Network<'f>, id: NodeId, inst: Inst<'f>) -> Option<Refinement> {
    let (node, inputs) = (network.nodes[id], network.inputs.of(id));
    let range_of = |input: NodeId| network.facts[input].range(network.nodes[input].bits?);
    let range = |index: usize| range_of(inputs[index]);
    match node.op {
        Op::Select => network.facts[inputs[0]]
            .as_bool()
            .map(|condition| Refinement::Operand(if condition { 1 } else { 2 })),
        Op::Binary(op, old) => binary(op, range(0)?, range(1)?)
            .filter(|it| !matches!(*it, Refinement::Flags(new) if old.contains(new))),
        Op::Abs(_) => range(0)?.is_non_negative().then_some(Refinement::Operand(0)),
        Op::Compare(predicate, _) if predicate.sign() == Some(Sign::Signed) => {
            (range(0)?.is_non_negative() && range(1)?.is_non_negative())
                .then_some(Refinement::Unsigned)
        }
        Op::Truncate(..) => {
            let (source, bits) = (range(0)?, node.bits?);
            Some(Refinement::Flags(PoisonFlags::no_wrap_if(|sign| source.fits(sign, bits))))
        }
        Op::Fold if inputs.len() == 1 && !range(0)?.is_non_negative() => None,
        Op::Extend(..) | Op::Fold | Op::NonNullGep if !inst.is_erased() => match inst.kind() {
            Kind::Cast(_, CastKind::Extend(sign) | CastKind::ToFloat(sign))
                if range(0)?.is_non_negative() =>
            {
                Some(if sign == Sign::Signed {
                    Refinement::Unsigned
                } else {
                    Refinement::Flags(PoisonFlags::NON_NEGATIVE)
                })
            }
            // An offset that is added without signed wrap, and is not negative, cannot wrap at all.
            Kind::Gep(_) if inst.flags().no_signed_wrap => {
                let is_non_negative =
                    |&index: &NodeId| range_of(index).is_some_and(Range::is_non_negative);
                inputs[1..].iter().all(is_non_negative).then(|| {
                    Refinement::Flags(PoisonFlags::no_wrap_if(|sign| sign == Sign::Unsigned))
                })
            }
            _ => None,
        },
        _ => None,
    }
}

fn binary(op: BinaryOp, left: Range, right: Range) -> Option<Refinement> {
    let chooses_by = |predicate: Predicate| {
        let always = |first: Range, second| first.compare(predicate, second) == Some(true);
        let operand = [(0, always(left, right)), (1, always(right, left))]
            .into_iter()
            .find(|&(_, wins)| wins);
        operand.map(|(operand, _)| Refinement::Operand(operand))
    };
    match op {
        BinaryOp::Min(sign) => chooses_by(Predicate::AtMost(sign)),
        BinaryOp::Max(sign) => chooses_by(Predicate::AtLeast(sign)),
        BinaryOp::And if left.is_within_mask(right) => Some(Refinement::Operand(0)),
        BinaryOp::And if right.is_within_mask(left) => Some(Refinement::Operand(1)),
        BinaryOp::Remainder(sign) if left.is_below_divisor(sign, right) => {
            Some(Refinement::Operand(0))
        }
        BinaryOp::Divide(Sign::Signed) | BinaryOp::Remainder(Sign::Signed) => {
            (left.is_non_negative() && right.is_non_negative()).then_some(Refinement::Unsigned)
        }
        BinaryOp::ShiftRight(Sign::Signed) => {
            left.is_non_negative().then_some(Refinement::Unsigned)
        }
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::ShiftLeft => {
            Some(Refinement::Flags(PoisonFlags::no_wrap_if(|sign| {
                left.overflows(op, sign, right) == Some(false)
            })))
        }
        _ => None,
    }
}
