//! Finds the branches that make room and carry on, such as the test of a vector's capacity.

use crate::checks::check::{Check, comparison, is_real_call};
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Flow, Kind};

/// Each as a check whose `fail` is in the loop. There are none unless the loop would be free of calls
/// without them, since little is gained otherwise.
pub fn find<'f>(flow: &Flow<'f>, body: &Body<'f>) -> Vec<Check<'f>> {
    let calling = body.blocks.iter().filter(|block| block.instructions().any(is_real_call));
    let detours = calling.map(|&block| leading_to(flow, body, block));
    body.is_innermost.then(|| detours.collect::<Option<_>>()).flatten().unwrap_or_default()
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
