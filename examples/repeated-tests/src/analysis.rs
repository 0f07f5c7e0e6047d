//! Finds the branches whose outcome is known from an edge that dominates them.

use std::iter;

use passes_kit::ir::{Block, BlockId, Function, FunctionAnalysis, Kind, Value, WeakBlock};

/// Each block that ends in such a branch, with the successor to which it goes.
pub struct DecidedBranches(Vec<(WeakBlock, WeakBlock)>);

impl FunctionAnalysis for DecidedBranches {
    const NAME: &'static str = "decided-branches";

    fn compute(f: &Function<'_>) -> Self {
        let decided = |&id: &BlockId| {
            let block = f.flow.graph().block(id);
            let (condition, [if_true, if_false]) = test_of(block)?;
            let target = if known_value(f, condition, id)? { if_true } else { if_false };
            Some((block.downgrade(), target.downgrade()))
        };
        Self(f.flow.dominators().preorder().iter().filter_map(decided).collect())
    }

    fn describe(&self, f: &Function<'_>) -> String {
        self.edges(f).iter().map(|(block, target)| format!("{block} goes to {target}\n")).collect()
    }
}

impl DecidedBranches {
    pub fn edges<'f>(&self, f: &Function<'f>) -> Vec<(Block<'f>, Block<'f>)> {
        self.0.iter().filter_map(|(block, to)| block.upgrade(f).zip(to.upgrade(f))).collect()
    }
}

/// Looks up the dominator tree for a block that is entered only by one edge of a test of `condition`.
fn known_value<'f>(f: &Function<'f>, condition: Value<'f>, block: BlockId) -> Option<bool> {
    let (graph, dominators) = (f.flow.graph(), f.flow.dominators());
    iter::successors(Some(block), |&it| dominators.idom(it)).find_map(|above| {
        let &[predecessor] = graph.predecessors(above) else { return None };
        let (tested, [if_true, _]) = test_of(graph.block(predecessor))?;
        (tested == condition).then_some(if_true == graph.block(above))
    })
}

/// The condition and the two different successors of a block that ends in `br i1`.
fn test_of(block: Block<'_>) -> Option<(Value<'_>, [Block<'_>; 2])> {
    let Kind::Branch(branch) = block.terminator().kind() else { return None };
    branch.as_conditional().filter(|(_, [if_true, if_false])| if_true != if_false)
}
