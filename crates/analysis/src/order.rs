//! Orders in which to visit blocks.

use cranelift_entity::SecondaryMap;

use passes_ir::{BlockId, Flow};

/// The reachable blocks in a reverse post-order that keeps each loop together.
///
/// A solver can then sweep a loop until it is stable before it looks at anything after it. In a plain
/// reverse post-order, all that follows the loop might lie between its header and its latch.
pub fn with_loops_together(flow: &Flow<'_>) -> Vec<BlockId> {
    let (post_order, loops) = (flow.graph().post_order(), flow.loops());
    if !loops.exist() {
        return post_order.iter().rev().copied().collect();
    }
    // The entry block heads no loop, so it can stand for the whole function.
    let around =
        |block| loops.nest(block).find(|&header| header != block).unwrap_or(BlockId::ENTRY);
    let mut sizes = SecondaryMap::<_, usize>::with_capacity(post_order.len());
    for &block in &post_order[..post_order.len() - 1] {
        sizes[block] += 1;
        sizes[around(block)] += sizes[block];
    }
    // Each block takes the next free positions of the loop around it: one, or enough for its own loop.
    let mut next_free = SecondaryMap::with_default(1);
    let mut order = vec![BlockId::ENTRY; post_order.len()];
    for &block in post_order.iter().rev().skip(1) {
        let position = next_free[around(block)];
        next_free[around(block)] += sizes[block];
        next_free[block] = position + 1;
        order[position] = block;
    }
    order
}
