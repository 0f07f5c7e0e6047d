//! Builds the tests that ranges miss fields.

use std::iter;

use rustc_hash::FxHashSet;

use super::plan::{Gate, Pair, Plan};
use super::range::{Anchor, Slack, SlackTerm};
use crate::versioning::prologue::{Direction, Prologue, RoomTests};
use passes_kit::analysis::versioning::Versions;
use passes_kit::ir::Sign::Unsigned;
use passes_kit::ir::{BinaryOp, Block, Function, Inst, Kind, Predicate, Sign, Value};

/// A slack that is any greater might make the length of its range overflow.
const GREATEST_SLACK: i64 = 1 << 44;

pub fn apply<'f>(
    f: &mut Function<'f>,
    plan: &Plan<'_, 'f>,
    versions: Versions<'f>,
) -> Versions<'f> {
    let first = versions.point().block();
    let entry_loads: Vec<_> =
        first.instructions().filter(|it| matches!(it.kind(), Kind::Load(_))).collect();
    let mut tests = RoomTests::new(Prologue::new(f, &plan.nest, &plan.early_loads, versions));
    if let Some(gate) = plan.gate {
        let (length, least) = match gate {
            Gate::Trips(trips) => {
                (tests.last_trip(plan.nest.body.header, &[]).expect("it is counted"), trips - 1)
            }
            Gate::Distance { slack, least } => (bound_of(&mut tests.prologue, slack), least),
        };
        require(&mut tests.prologue, length, Predicate::AtLeast(Unsigned), least);
    }
    plan.pairs.iter().for_each(|pair| require_apart(&mut tests, pair));
    let versions = tests.prologue.finish();
    delay_past_tests(f, entry_loads, first, versions.point());
    versions
}

/// The fallback need not pay for the fields that no test reads. The tests run from `first` to `end`.
fn delay_past_tests<'f>(
    f: &mut Function<'f>,
    loads: Vec<Inst<'f>>,
    first: Block<'f>,
    end: Inst<'f>,
) {
    let (graph, tree) = (f.flow.graph(), f.flow.dominators());
    let above = iter::successors(Some(graph.id(end.block())), |&id| tree.idom(id));
    let tests = above.map(|id| graph.block(id)).take_while(|&block| block != first);
    let tests: FxHashSet<_> = tests.chain([first]).collect();
    for load in loads {
        if !f.code.uses(load).any(|at| tests.contains(&at.user.block())) {
            f.code.move_before(load, end);
        }
    }
}

/// In the first trip, the range and the fields lie on the circle of addresses like this, where the end
/// wraps around to the start:
///
/// ```text
///   low
///    [ range ]   gap above   [ fields ]   gap below
/// ```
///
/// They are apart just if the gap above is at most what both gaps have together. Each gap is then the
/// range's room to move in that direction.
fn require_apart<'f>(tests: &mut RoomTests<'_, 'f>, Pair { fields, range }: &Pair<'f>) {
    tests.require_no_wraps(&range.no_wraps, &[]);
    let prologue = &mut tests.prologue;
    let wide = prologue.f.layout.int(64);
    let mut low = wide.constant(range.least);
    for &Anchor { value, sign, factor } in &range.anchors {
        let anchor = widened(prologue, value, sign);
        let b = prologue.builder();
        low = b.add(b.mul(anchor, wide.constant(factor)), low);
    }
    let mut length = wide.constant(range.greatest - range.least + 1);
    for &SlackTerm { slack, factor } in &range.slacks {
        let bound = bound_of(prologue, slack);
        require(prologue, bound, Predicate::AtMost(Unsigned), GREATEST_SLACK);
        let b = prologue.builder();
        length = b.add(b.mul(bound, wide.constant(factor)), length);
    }
    let base = prologue.first_number(fields.base);
    let b = prologue.builder();
    let gap_above = b.sub(b.sub(b.add(base, wide.constant(fields.start)), low), length);
    let both_gaps = b.sub(wide.constant(fields.start - fields.end), length);
    let is_apart = b.compare(Predicate::AtMost(Unsigned), gap_above, both_gaps);
    prologue.require(is_apart);
    tests.require_room(&range.steps, &[], |tests, direction| match direction {
        Direction::Up => gap_above,
        Direction::Down => tests.prologue.builder().sub(both_gaps, gap_above),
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
    let number = prologue.first_number(value);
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
