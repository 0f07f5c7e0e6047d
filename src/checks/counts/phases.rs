//! Makes two loops of one whose trips begin with a choice that, once made, is made in all the rest.
//!
//! ```text
//!   loop                                        while more_of(a) { body(next of a) }
//!     if flag && more_of(a) { x = next of a }   while more_of(b) { body(next of b) }
//!     else { flag = false; x = next of b }  =>
//!     body(x)
//! ```

use smallvec::SmallVec;

use super::headers;
use super::steps::simplify_assuming;
use crate::checks::prove;
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::counters::HeaderPhi;
use passes_kit::analysis::dead_code::tidy;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::speculation::is_repeatable;
use passes_kit::analysis::versioning::{CopyBlocker, LoopCopy, copy_in_front};
use passes_kit::ir::{Block, BlockId, Function, Inst, Kind, Phi, Value};

/// How many instructions a loop may have that is to be copied.
const MOST_SIZE: usize = 80;

pub fn has_candidates(f: &Function<'_>) -> bool {
    headers(&f.flow).any(|(_, header)| turn(f, header).is_some())
}

pub fn run<'f>(f: &mut Function<'f>, eagerness: Eagerness, log: &Log) {
    let bodies = Body::all(&f.flow, |_| ());
    let may_copy = |body: &&Body<'f>| {
        body.is_innermost
            && (eagerness.is_forced() || body.instructions().count() <= MOST_SIZE)
            && CopyBlocker::of(f, body, eagerness).is_none()
    };
    let mut found: Vec<_> = bodies
        .iter()
        .filter(may_copy)
        .filter_map(|body| Some((body, turn(f, body.header)?)))
        .collect();
    found.retain(|(body, _)| {
        log.permit("loops divided", || format!("divide the loop at {}", body.header))
    });
    let (mut leftovers, mut exits) = (Vec::new(), Vec::new());
    for (body, turn) in &found {
        f.remarks.applied("Divided", body.location(), || {
            "made two loops of one with two phases".to_owned()
        });
        leftovers.push(turn.condition());
        let LoopCopy { copies: first, original_preheader: between, .. } =
            copy_in_front(f, body, ".first");
        let header = first.block(body.header);
        f.redirect_edge(header, usize::from(turn.passes_if()), between);
        for (phi, copy) in body.header.phis().zip(header.phis()) {
            f.code.set_incoming(phi, between, copy.into());
        }
        f.set_jump(body.header, turn.fail);
        let blocks = body.blocks.iter().flat_map(|&block| [block, first.block(block)]);
        leftovers.extend(blocks.flat_map(Block::phis).map(Value::from));
        exits.push((header, first.block(turn.pass)));
    }
    if found.is_empty() {
        return;
    }
    tidy(f, leftovers);
    // Within the first loop the flag has not flipped.
    let exits = exits
        .into_iter()
        .filter(|it| !it.0.is_erased())
        .filter_map(|(header, pass)| Check::towards(header, pass));
    prove::run(f, &exits.filter(|exit| exit.parts.len() > 1).collect::<Vec<_>>(), log);
}

/// The header's branch, as a check that fails in every trip after one in which it has.
fn turn<'f>(f: &Function<'f>, header: Block<'f>) -> Option<Check<'f>> {
    let (graph, loops) = (f.flow.graph(), f.flow.loops());
    let id = graph.id(header);
    let is_arm =
        |&next: &BlockId| loops.innermost(next) == Some(id) && graph.predecessors(next).len() == 1;
    let sides =
        Some(graph.successors(id)).filter(|sides| sides.len() == 2 && sides.iter().all(is_arm))?;
    // The trip in which it fails begins again in the second loop.
    let may_repeat = |inst: Inst<'f>| match inst.kind() {
        Kind::Phi(_) | Kind::Branch(_) => true,
        Kind::Load(load) => load.is_simple(),
        _ => is_repeatable(inst),
    };
    let stays_failed =
        |turn: &Check<'f>| turn.parts.iter().any(|&part| fails_again(f, turn, part).is_some());
    sides
        .iter()
        .filter_map(|&side| Check::towards(header, graph.block(side)))
        .find(stays_failed)
        .filter(|_| header.instructions().all(may_repeat))
}

/// `Some` if the part tests a phi against a constant, and cannot hold after a trip that has failed.
fn fails_again<'f>(
    f: &Function<'f>,
    turn: &Check<'f>,
    Literal { condition, holds }: Literal<'f>,
) -> Option<()> {
    let test = condition.as_inst()?;
    let flag = |value: Value<'f>| match value.kind() {
        Kind::Phi(phi) if phi.block() == turn.block => after_failing(f, turn, phi),
        _ => value.is_constant().then_some(value),
    };
    let outcome = match test.kind() {
        Kind::Phi(_) => flag(condition)?,
        Kind::IntCompare(_) | Kind::Cast(..) => f
            .target
            .fold(test, &test.operands().map(flag).collect::<Option<SmallVec<[_; 2]>>>()?)?,
        _ => return None,
    };
    ((outcome.as_int()? != 0) != holds).then_some(())
}

/// The constant that a phi of the header has after a trip that has failed.
fn after_failing<'f>(f: &Function<'f>, turn: &Check<'f>, phi: Phi<'f>) -> Option<Value<'f>> {
    let (graph, tree) = (f.flow.graph(), f.flow.dominators());
    let [(_, next)] = HeaderPhi::of(&f.flow, phi)?.next[..] else { return None };
    let is_below = |side, block| tree.dominates(graph.id(side), graph.id(block));
    let value = match next.kind() {
        Kind::Phi(join) if join.block() != turn.block && is_below(turn.block, join.block()) => {
            let mut entries =
                join.incoming().into_iter().filter(|&(from, _)| !is_below(turn.pass, from));
            let (_, value) = entries.next()?;
            entries.all(|entry| entry.1 == value).then_some(value)?
        }
        _ => simplify_assuming(
            f,
            next,
            &[Literal { condition: turn.condition(), holds: !turn.passes_if() }],
            2,
        ),
    };
    (value.is_int_constant() || value.is_zero()).then_some(value)
}
