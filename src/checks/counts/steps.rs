//! Gives a phi the next value that it has whenever there is a next trip.
//!
//! ```text
//!   more = i < last                          more = i < last
//!   next = i + more                    =>    next = i + 1
//!   if more && next <= last, repeat          if more, repeat
//! ```

use super::{headers, latch_exit};
use crate::checks::prove;
use passes_kit::Log;
use passes_kit::analysis::arithmetic::Affine;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::ir::{BinaryOp, Function, Inst, Kind, Phi, Value};

/// The budget: how many instructions may lie between a condition and a next value.
const MOST_DEPTH: usize = 3;

enum Next<'f> {
    Existing(Value<'f>),
    /// This instruction with these operands.
    Like(Inst<'f>, [Value<'f>; 2]),
}

pub fn run<'f>(f: &mut Function<'f>, log: &Log) {
    let mut found = Vec::new();
    for exit in headers(&f.flow).filter_map(|(id, _)| latch_exit(&f.flow, id)) {
        let plain = |phi| Some((phi, plain_next(f, phi, &exit)?, exit.clone()));
        found.extend(exit.pass.phis().filter_map(plain));
    }
    found.retain(|(phi, ..)| {
        log.permit("steps made plain", || format!("make plain the step of {}", **phi))
    });
    let mut exits = Vec::<Check<'f>>::new();
    for (phi, next, exit) in found {
        f.remarks.applied("PlainStep", exit.branch(), || {
            "gave a counter the same step in every iteration".to_owned()
        });
        let next = match next {
            Next::Existing(value) => value,
            Next::Like(model, operands) => f.code.add_copy(model, &operands, exit.branch()).into(),
        };
        f.code.set_incoming(phi, exit.block, next);
        if exit.parts.len() > 1 && exits.last().is_none_or(|last| last.block != exit.block) {
            exits.push(exit);
        }
    }
    prove::run(f, &exits, log);
}

fn plain_next<'f>(f: &Function<'f>, phi: Phi<'f>, exit: &Check<'f>) -> Option<Next<'f>> {
    let next = phi
        .value_from(exit.block)
        .as_inst()
        .filter(|_| phi.ty().is_int() || phi.ty().is_pointer())?;
    let is_step = |value| {
        Affine::of(value, f.layout)
            .and_then(|it| it.as_shifted())
            .is_some_and(|it| it.0 == phi.into())
    };
    if is_step(next.into()) {
        return None;
    }
    if let Kind::Binary(BinaryOp::Add | BinaryOp::Sub) = next.kind() {
        let operands =
            [0, 1].map(|at| simplify_assuming(f, next.operand(at), &exit.parts, MOST_DEPTH));
        let is_new = operands
            .iter()
            .zip(next.operands())
            .any(|(&new, old)| new != old && new.is_int_constant());
        return (is_new && operands.contains(&phi.into())).then_some(Next::Like(next, operands));
    }
    let value = simplify_assuming(f, next.into(), &exit.parts, MOST_DEPTH);
    (value.is_int_constant() || is_step(value)).then_some(Next::Existing(value))
}

/// A value that exists already, and that this one equals where the conditions hold.
pub fn simplify_assuming<'f>(
    f: &Function<'f>,
    value: Value<'f>,
    known: &[Literal<'f>],
    depth: usize,
) -> Value<'f> {
    if let Some(&Literal { holds, .. }) = known.iter().find(|part| part.condition == value) {
        return value.ty().constant(holds.into());
    }
    let is_plain =
        |inst: &Inst<'f>| matches!(inst.kind(), Kind::Binary(_) | Kind::Cast(..) | Kind::Select(_));
    let Some(inst) = value.as_inst().filter(|inst| depth > 0 && is_plain(inst)) else {
        return value;
    };
    let operands: Vec<_> =
        inst.operands().map(|operand| simplify_assuming(f, operand, known, depth - 1)).collect();
    match operands.iter().copied().eq(inst.operands()) {
        true => value,
        false => f.target.simplify(inst, &operands).unwrap_or(value),
    }
}
