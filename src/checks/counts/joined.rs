//! Replaces an exit on several counters by one on the first of them.
//!
//! ```text
//!                                          end = i + min(n - i, m - j)
//!   do … while (++i < n && ++j < m)   =>   do … while (++j, ++i != end)
//! ```

use super::{headers, latch_exit};
use passes_kit::Log;
use passes_kit::analysis::arithmetic::Affine;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::counters::HeaderPhi;
use passes_kit::analysis::dead_code::tidy;
use passes_kit::analysis::relations::{Claim, Relations};
use passes_kit::ir::{BinaryOp, Block, Function, Kind, Predicate, Sign, Use, Value};

/// The loop goes on until `next`, which begins at one more than `start`, gets to `bound`.
struct Counter<'f> {
    next: Value<'f>,
    start: Value<'f>,
    bound: Value<'f>,
}

/// Whether it is worth making the loops' preheaders.
pub fn has_candidates(f: &Function<'_>) -> bool {
    candidates(f).next().is_some()
}

pub fn run<'f>(f: &mut Function<'f>, log: &Log) {
    let (graph, tree, relations) = (f.flow.graph(), f.flow.dominators(), Relations::new(f));
    let mut found = Vec::new();
    for (exit, counters) in candidates(f) {
        let preheader = tree.idom(graph.id(exit.pass)).map(|id| graph.block(id));
        let Some(preheader) = preheader.filter(|it| it.terminator().is_jump()) else { continue };
        let begins_below = |(counter, sign): &(Counter<'f>, Option<Sign>)| {
            let claim =
                |sign| Claim::AtMost { low: counter.start, gap: 1, high: counter.bound, sign };
            sign.is_none_or(|sign| relations.proves(preheader, &[], claim(sign)))
        };
        if counters.iter().all(begins_below)
            && log.permit("exits joined", || format!("count {}", exit.branch()))
        {
            found.push((preheader, exit, counters.into_iter().map(|it| it.0).collect::<Vec<_>>()));
        }
    }
    let conditions: Vec<_> = found.iter().map(|(_, exit, _)| exit.condition()).collect();
    found.iter().for_each(|(preheader, exit, counters)| join(f, *preheader, exit, counters));
    if !found.is_empty() {
        tidy(f, conditions);
    }
}

/// Each counter comes with the sign of its comparison, unless that is `!=`.
fn candidates<'f>(
    f: &Function<'f>,
) -> impl Iterator<Item = (Check<'f>, Vec<(Counter<'f>, Option<Sign>)>)> {
    let exits = headers(&f.flow).filter_map(|(id, _)| latch_exit(&f.flow, id));
    exits.filter(|exit| exit.parts.len() > 1).filter_map(|exit| {
        let counters: Vec<_> =
            exit.parts.iter().map(|&part| counter(f, exit.pass, part)).collect::<Option<_>>()?;
        counters
            .iter()
            .all(|it| it.0.next.ty() == counters[0].0.next.ty())
            .then_some((exit, counters))
    })
}

fn counter<'f>(
    f: &Function<'f>,
    header: Block<'f>,
    part: Literal<'f>,
) -> Option<(Counter<'f>, Option<Sign>)> {
    let (graph, tree) = (f.flow.graph(), f.flow.dominators());
    let read = |predicate: Predicate, next: Value<'f>, bound: Value<'f>| {
        let (Kind::Phi(phi), 1) =
            Affine::of(next, f.layout)?.as_shifted().map(|(it, by)| (it.kind(), by))?
        else {
            return None;
        };
        let HeaderPhi { start, next: entries } =
            HeaderPhi::of(&f.flow, phi).filter(|_| phi.block() == header)?;
        let is_invariant = bound
            .as_inst()
            .is_none_or(|it| !tree.dominates(graph.id(header), graph.id(it.block())));
        let is_rising = matches!(predicate, Predicate::Less(_) | Predicate::NotEqual);
        (entries[0].1 == next && next.ty().is_int() && is_invariant && is_rising)
            .then_some((Counter { next, start, bound }, predicate.sign()))
    };
    let (predicate, [left, right]) = part.comparison()?;
    read(predicate, left, right).or_else(|| read(predicate.swapped(), right, left))
}

fn join<'f>(
    f: &mut Function<'f>,
    preheader: Block<'f>,
    exit: &Check<'f>,
    counters: &[Counter<'f>],
) {
    f.remarks.applied("JoinedExit", exit.branch(), || {
        format!("replaced an exit on {} counters by one", counters.len())
    });
    let (first, b) = (&counters[0], f.code.before(preheader.terminator()).simplifying());
    let one = first.next.ty().constant(1);
    // A later counter may be poison where an earlier one ends the loop.
    let last_trip = |it: &Counter<'f>| b.freeze(b.sub(b.sub(it.bound, it.start), one));
    let least = counters
        .iter()
        .map(last_trip)
        .reduce(|one, other| b.binary(BinaryOp::Min(Sign::Unsigned), one, other));
    let end = b.add(b.add(first.start, least.expect("there are several")), one);
    let predicate = if exit.passes_if() { Predicate::NotEqual } else { Predicate::Equal };
    let condition = f.code.before(exit.branch()).compare(predicate, first.next, end);
    f.code.set_operand(Use { user: exit.branch(), operand: 0 }, condition);
}
