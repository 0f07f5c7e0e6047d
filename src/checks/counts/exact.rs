//! Makes an exit test for equality, where its counter cannot get past its bound.
//!
//! ```text
//!   if (j <= last) do … while (j++ < last)   =>   if (j <= last) do … while (j++ != last)
//! ```
//!
//! That is linear-function test replacement. LLVM declines it where the count is costly to compute, as with
//! bounds that are clamped. The back end must then keep the counter beside the loop's other ones.
//!
//! Only an innermost loop with no other exit gains. In the others the counter mostly lives on anyway.

use super::latch_exit;
use passes_kit::Log;
use passes_kit::analysis::arithmetic::Affine;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::counters::comes_after;
use passes_kit::analysis::dead_code::erase_unused;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::ir::{Function, Kind, Predicate, Sign, Use, Value};

/// The loop goes on while `low < high`. One is a counter that comes closer by one in each trip.
struct Exit<'f> {
    check: Check<'f>,
    low: Value<'f>,
    high: Value<'f>,
    sign: Sign,
}

pub fn run<'f>(f: &mut Function<'f>, log: &Log) {
    let loops = Body::all(&f.flow, |_| {});
    let mut exits: Vec<_> = loops.iter().filter_map(|body| read(f, body)).collect();
    if exits.is_empty() {
        return;
    }
    let relations = Relations::new(f);
    exits.retain(|&Exit { ref check, low, high, sign }| {
        relations.proves(check.block, &[], Claim::AtMost { low, gap: 0, high, sign })
            && log.permit("exits made exact", || format!("make exact {}", check.branch()))
    });
    drop(relations);
    let conditions = exits.iter().filter_map(|exit| exit.check.condition().as_inst()).collect();
    for Exit { check, low, high, .. } in exits {
        let branch = check.branch();
        f.remarks.applied("ExactExit", branch, || {
            "made a loop end where its counter equals its bound".to_owned()
        });
        let predicate = if check.passes_if() { Predicate::NotEqual } else { Predicate::Equal };
        let condition = f.code.before(branch).compare(predicate, low, high);
        f.code.set_operand(Use { user: branch, operand: 0 }, condition);
    }
    erase_unused(f, conditions, |_| true);
}

fn read<'f>(f: &Function<'f>, body: &Body<'f>) -> Option<Exit<'f>> {
    let leaves_early = |&block| block != body.latch && body.exits_of(block).next().is_some();
    if !body.is_innermost || body.blocks.iter().any(leaves_early) {
        return None;
    }
    let check = latch_exit(&f.flow, f.flow.graph().id(body.header))?;
    let [part] = check.parts[..] else { return None };
    let ((Predicate::Less(sign), [low, high]) | (Predicate::Greater(sign), [high, low])) =
        part.comparison()?
    else {
        return None;
    };
    let shifted = |value| Affine::of(value, f.layout).and_then(|it| it.as_shifted());
    let approaches = |counter, bound, step| {
        let Kind::Phi(phi) = shifted(counter).map_or(counter, |it| it.0).kind() else {
            return false;
        };
        phi.block() == check.pass
            && shifted(phi.value_from(check.block)) == Some((phi.into(), step))
            && !comes_after(&f.flow, phi, bound)
    };
    (approaches(low, high, 1) || approaches(high, low, -1)).then_some(Exit {
        check,
        low,
        high,
        sign,
    })
}
