//! The remarks on the checks in loops: which have gone, and what was missing for the others.

use rustc_hash::{FxHashMap, FxHashSet};

use super::obstacle::Obstacle;
use super::plan::{Plan, Refusal};
use passes_kit::Log;
use passes_kit::analysis::arithmetic::{Affine, constant_value};
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{BinaryOp, Block, Function, Kind, Predicate, Sign, Value};

/// How many operations deep a value is spelled out.
const MOST_DEPTH: usize = 3;

/// What the innermost loop around each check had against it.
#[derive(Default)]
pub struct Reasons<'f> {
    of_blocks: FxHashMap<Block<'f>, Obstacle<'f>>,
    of_parts: FxHashMap<(Block<'f>, Literal<'f>), Obstacle<'f>>,
}

impl<'f> Reasons<'f> {
    pub fn note_loop(&mut self, body: &Body<'f>, obstacle: Obstacle<'f>) {
        for &block in body.blocks.iter().filter(|&&block| body.nesting(block) == 0) {
            self.of_blocks.insert(block, obstacle);
        }
    }

    pub fn note_plan(&mut self, plan: &Plan<'_, 'f>) {
        for &Refusal { block, part, obstacle } in
            plan.refusals.iter().filter(|it| plan.nest.body.nesting(it.block) == 0)
        {
            self.of_parts.insert((block, part), obstacle);
        }
    }
}

pub fn remarks<'f>(
    f: &Function<'f>,
    checks: &[Check<'f>],
    plans: &[Plan<'_, 'f>],
    reasons: &Reasons<'f>,
    log: &Log,
) {
    let mut gone = FxHashSet::default();
    for removal in plans.iter().flat_map(|plan| &plan.removals) {
        gone.extend(removal.predicates.iter().map(|hoisted| (removal.check.block, hoisted.part)));
        f.remarks.applied("Hoisted", removal.check.branch(), || {
            "replaced a check by a test before the loop".to_owned()
        });
    }
    let is_in_loop =
        |check: &&Check<'f>| f.flow.loops().innermost(f.flow.graph().id(check.block)).is_some();
    for check in checks.iter().filter(is_in_loop) {
        for &part in check.parts.iter().filter(|&&part| !gone.contains(&(check.block, part))) {
            let known =
                reasons.of_parts.get(&(check.block, part)).or(reasons.of_blocks.get(&check.block));
            let obstacle = known.copied().unwrap_or(Obstacle::Unprofitable);
            let text = || {
                let fact = fact(part);
                format!(
                    "kept a check in the loop: nothing shows that {fact}, and it cannot be tested before the loop, since {obstacle}"
                )
            };
            log.trace(|| format!("{}: {}", check.block, text()));
            f.remarks.missed(obstacle.name(), check.branch(), text);
        }
    }
}

/// What would have to be known for a part to go.
fn fact(part: Literal<'_>) -> String {
    if let Some(inst) = part.condition.as_inst()
        && let Kind::ExtractValue(_) = inst.kind()
        && Affine::of_checked(inst.operand(0)).is_some()
    {
        return format!("{} does not overflow", spell(inst.operand(0), Sign::Signed, MOST_DEPTH));
    }
    let Some((predicate, [left, right])) = part.comparison() else {
        return format!("{} is {}", spell(part.condition, Sign::Unsigned, 0), part.holds);
    };
    let (left, symbol, right) = match predicate {
        Predicate::Less(_) => (left, "<", right),
        Predicate::AtMost(_) => (left, "<=", right),
        Predicate::Greater(_) => (right, "<", left),
        Predicate::AtLeast(_) => (right, "<=", left),
        Predicate::Equal => (left, "==", right),
        Predicate::NotEqual => (left, "!=", right),
    };
    let [left, right] =
        [left, right].map(|it| spell(it, predicate.sign().unwrap_or(Sign::Signed), MOST_DEPTH));
    format!("{left} {symbol} {right}")
}

/// A value in the source's words, as far as debug information has them.
fn spell(value: Value<'_>, sign: Sign, depth: usize) -> String {
    if let Some(name) =
        constant_value(value, sign).map(|it| it.to_string()).or_else(|| value.source_name())
    {
        return name;
    }
    let name = Some(value.name()).filter(|name| !name.is_empty()).map(|name| format!("%{name}"));
    let Some(inst) = value.as_inst() else { return name.unwrap_or("(an argument)".to_owned()) };
    let op = match inst.kind() {
        Kind::Cast(cast, _) if depth > 0 => return spell(cast.source(), sign, depth - 1),
        Kind::Binary(op) => Some(op),
        Kind::Call(call) => call.checked_op().map(|(op, _)| op),
        _ => None,
    };
    let symbol = match op.filter(|_| depth > 0) {
        Some(BinaryOp::Add) => "+",
        Some(BinaryOp::Sub) => "-",
        Some(BinaryOp::Mul) => "*",
        Some(BinaryOp::Divide(_)) => "/",
        Some(BinaryOp::ShiftLeft) => "<<",
        Some(BinaryOp::ShiftRight(_)) => ">>",
        Some(BinaryOp::And) => "&",
        _ => return name.unwrap_or_else(|| format!("(the result of `{}`)", inst.opcode())),
    };
    let [left, right] = [0, 1].map(|at| spell(inst.operand(at), Sign::Signed, depth - 1));
    if depth == MOST_DEPTH {
        format!("{left} {symbol} {right}")
    } else {
        format!("({left} {symbol} {right})")
    }
}
