//! Builds the tests that extents miss fields.

use super::extent::Slack;
use super::plan::{Gate, Pair, Plan};
use crate::versioning::prologue::{Prologue, Tests};
use passes_kit::analysis::versioning::Versions;
use passes_kit::ir::Sign::Unsigned;
use passes_kit::ir::{BinaryOp, Function, Kind, Predicate, Sign, Value};

/// A slack that is any greater might make the length of its extent overflow.
const GREATEST_SLACK: i64 = 1 << 44;

pub fn apply<'f>(
    f: &mut Function<'f>,
    plan: &Plan<'_, 'f>,
    versions: Versions<'f>,
) -> Versions<'f> {
    let fills =
        versions.point().block().instructions().filter(|it| matches!(it.kind(), Kind::Load(_)));
    let fills: Vec<_> = fills.map(|load| (load, f.code.uses(load).len())).collect();
    let mut tests = Tests::new(Prologue::new(f, &plan.nest, versions));
    if let Some(gate) = plan.gate {
        let (length, least) = match gate {
            Gate::Trips(trips) => {
                (tests.last_trip(plan.nest.body.header, &[]).expect("it is counted"), trips - 1)
            }
            Gate::Distance(slack, trips) => (bound_of(&mut tests.prologue, slack), trips),
        };
        require(&mut tests.prologue, length, Predicate::AtLeast(Unsigned), least);
    }
    plan.pairs.iter().for_each(|pair| require_apart(&mut tests, pair));
    let versions = tests.prologue.finish();
    // The fallback need not pay for the fields that no test reads.
    for (load, uses) in fills {
        if f.code.uses(load).len() == uses {
            f.code.move_before(load, versions.point());
        }
    }
    versions
}

/// The extent of the first trip runs from `low` for `length` bytes. What is left of the circle beyond
/// it and the fields is its room to move.
fn require_apart<'f>(tests: &mut Tests<'_, 'f>, Pair { fields, extent }: &Pair<'f>) {
    tests.require_no_wraps(&extent.no_wraps, &[]);
    let prologue = &mut tests.prologue;
    let wide = prologue.f.layout.int(64);
    let mut low = wide.constant(extent.least);
    for &(anchor, sign, factor) in &extent.anchors {
        let anchor = widened(prologue, anchor, sign);
        let b = prologue.builder();
        low = b.add(b.mul(anchor, wide.constant(factor)), low);
    }
    let mut length = wide.constant(extent.greatest - extent.least + 1);
    for &(slack, factor) in &extent.slacks {
        let bound = bound_of(prologue, slack);
        require(prologue, bound, Predicate::AtMost(Unsigned), GREATEST_SLACK);
        let b = prologue.builder();
        length = b.add(b.mul(bound, wide.constant(factor)), length);
    }
    let base = prologue.number(fields.base);
    let b = prologue.builder();
    let above = b.sub(b.sub(b.add(base, wide.constant(fields.start)), low), length);
    let around = b.sub(wide.constant(fields.start - fields.end), length);
    let is_apart = b.compare(Predicate::AtMost(Unsigned), above, around);
    prologue.require(is_apart);
    tests.require_room(&extent.steps, &[], |tests, is_up| match is_up {
        true => above,
        false => tests.prologue.builder().sub(around, above),
    });
}

fn bound_of<'f>(prologue: &mut Prologue<'_, 'f>, slack: Slack<'f>) -> Value<'f> {
    match slack {
        Slack::Mask(mask) => widened(prologue, mask, Unsigned),
        Slack::Distance { counter, end } => {
            let [first, end] = [counter.into(), end].map(|it| widened(prologue, it, Unsigned));
            prologue.builder().binary(BinaryOp::SaturatingSub(Unsigned), end, first)
        }
    }
}

fn widened<'f>(prologue: &mut Prologue<'_, 'f>, value: Value<'f>, sign: Sign) -> Value<'f> {
    let number = prologue.number(value);
    let b = prologue.builder();
    b.resize(number, b.layout.int(64), sign)
}

fn require<'f>(
    prologue: &mut Prologue<'_, 'f>,
    value: Value<'f>,
    predicate: Predicate,
    bound: i64,
) {
    let holds = prologue.builder().compare(predicate, value, value.ty().constant(bound));
    prologue.require(holds);
}
