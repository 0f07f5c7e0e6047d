//! The edges out of a block, each with the condition under which it is taken.

use smallvec::{SmallVec, smallvec};

use passes_ir::{BlockId, Graph, Inst, Kind, Value};

/// All the edges from one block to one successor, as one.
pub struct Edge<'f> {
    /// The successor.
    pub to: BlockId,
    /// The condition under which control goes there.
    pub taken: Taken<'f>,
}

/// Values of a branch's condition: the cases of a `switch`, or `true` or `false` for a `br`.
pub type Constants<'f> = SmallVec<[Value<'f>; 1]>;

/// The condition under which an [`Edge`] is taken.
pub enum Taken<'f> {
    /// No value decides it, as for an unconditional `br`, or either edge of an `invoke`.
    Always,
    /// If the value is one of the constants: an edge of a conditional `br`, or cases of a `switch`.
    IfAmong(Value<'f>, Constants<'f>),
    /// If the value is none of the constants: the default of a `switch`, with any cases that lead
    /// to the same block.
    UnlessAmong(Value<'f>, Constants<'f>),
    /// If the operand of the `indirectbr` is the successor's address.
    IfAddressed,
}

/// One edge for each distinct successor of a block, in the order of their ids. `terminator` must be
/// that block's.
pub fn edges_of<'f>(
    graph: &Graph<'f>,
    block: BlockId,
    terminator: Inst<'f>,
) -> SmallVec<[Edge<'f>; 2]> {
    let (successors, kind) = (graph.successors(block), terminator.kind());
    let (Kind::Branch(branch), Some(condition)) = (kind, terminator.branch_condition()) else {
        let is_indirect = matches!(kind, Kind::IndirectBranch);
        let mut successors = SmallVec::<[_; 4]>::from_slice(successors);
        successors.sort_unstable();
        successors.dedup();
        let edge =
            |&to| Edge { to, taken: if is_indirect { Taken::IfAddressed } else { Taken::Always } };
        return successors.iter().map(edge).collect();
    };
    if let (&[first, second], false) = (successors, branch.is_switch())
        && first != second
    {
        let edge = |to| Edge {
            to,
            taken: Taken::IfAmong(
                condition,
                smallvec![condition.ty().constant((to == first).into())],
            ),
        };
        return SmallVec::from_buf([first.min(second), first.max(second)].map(edge));
    }
    let mut cases: SmallVec<[_; 2]> =
        successors.iter().copied().zip(branch.case_values()).collect();
    cases.sort_by_key(|&(to, _)| to);
    let edge = |group: &[(BlockId, Option<Value<'f>>)]| {
        let to = group[0].0;
        let elsewhere =
            || cases.iter().filter(|case| case.0 != to).filter_map(|case| case.1).collect();
        let taken = match group.iter().map(|&(_, value)| value).collect() {
            Some(constants) => Taken::IfAmong(condition, constants),
            None => Taken::UnlessAmong(condition, elsewhere()),
        };
        Edge { to, taken }
    };
    cases.chunk_by(|one, other| one.0 == other.0).map(edge).collect()
}
