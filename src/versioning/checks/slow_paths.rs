//! Finds the branches that make room and carry on, such as the test of a vector's capacity.

use passes_kit::analysis::checks::Check;
use passes_kit::analysis::cost::is_real_call;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Flow, Kind};

/// A loop with more slow paths than these keeps them all.
const MOST_SLOW_PATHS: usize = 4;

/// Each as a check whose `fail` is in the loop. There are none unless the loop would be free of calls
/// without them, since little is gained otherwise.
pub fn find<'f>(flow: &Flow<'f>, body: &Body<'f>) -> Vec<Check<'f>> {
    let calling = body.blocks.iter().filter(|block| block.instructions().any(is_real_call));
    let slow_paths = calling.map(|&block| leading_to(flow, body, block));
    let slow_paths: Vec<_> =
        body.is_innermost.then(|| slow_paths.collect()).flatten().unwrap_or_default();
    // A branch with a call on both sides is sure to take one of them.
    let has_two = |one: &Check<'f>| slow_paths.iter().any(|other| other.fail == one.pass);
    if slow_paths.len() > MOST_SLOW_PATHS || slow_paths.iter().any(has_two) {
        Vec::new()
    } else {
        slow_paths
    }
}

fn leading_to<'f>(flow: &Flow<'f>, body: &Body<'f>, slow_path: Block<'f>) -> Option<Check<'f>> {
    let &[from] = flow.graph().predecessors(flow.graph().id(slow_path)) else { return None };
    let block = flow.graph().block(from);
    let pass =
        block.successors().into_iter().find(|&next| next != slow_path && body.contains(next))?;
    let check = Check::towards(block, pass)?;
    let [part] = check.parts[..] else { return None };
    let is_loaded =
        |value| body.definition(value).is_some_and(|it| matches!(it.kind(), Kind::Load(_)));
    part.comparison()?.1.into_iter().any(is_loaded).then_some(check)
}
