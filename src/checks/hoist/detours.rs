//! Finds the branches that make room and carry on, such as the test of a vector's capacity.

use crate::checks::check::{Check, comparison, is_real_call};
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Flow, Kind};

const MOST_DETOURS: usize = 4;

/// Each as a check whose `fail` is in the loop. There are none unless the loop would be free of calls
/// without them, since little is gained otherwise.
pub fn find<'f>(flow: &Flow<'f>, body: &Body<'f>) -> Vec<Check<'f>> {
    let calling = body.blocks.iter().filter(|block| block.instructions().any(is_real_call));
    let detours = calling.map(|&block| leading_to(flow, body, block));
    let detours: Vec<_> =
        body.is_innermost.then(|| detours.collect()).flatten().unwrap_or_default();
    // A branch with a call on both sides is sure to take one of them.
    let has_two = |one: &Check<'f>| detours.iter().any(|other| other.fail == one.pass);
    if detours.len() > MOST_DETOURS || detours.iter().any(has_two) { Vec::new() } else { detours }
}

fn leading_to<'f>(flow: &Flow<'f>, body: &Body<'f>, detour: Block<'f>) -> Option<Check<'f>> {
    let &[from] = flow.graph().predecessors(flow.graph().id(detour)) else { return None };
    let block = flow.graph().block(from);
    let pass =
        block.successors().into_iter().find(|&next| next != detour && body.contains(next))?;
    let check = Check::towards(block, pass)?;
    let [part] = check.parts[..] else { return None };
    let is_loaded =
        |value| body.definition(value).is_some_and(|it| matches!(it.kind(), Kind::Load(_)));
    comparison(part)?.1.into_iter().any(is_loaded).then_some(check)
}
