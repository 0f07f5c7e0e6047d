//! Where memory is written, whichever bytes of it. [`passes_ir::Aliases`] tells which.
//!
//! Whatever may let another thread in counts as a write.

use std::iter;

use cranelift_entity::{EntitySet, SecondaryMap};
use passes_ir::{BlockId, Flow, Inst, Intrinsic, Kind, Load, Value};
use rustc_hash::FxHashSet;

/// The budget: how far [`earlier_load`] looks back.
const MAX_DISTANCE: usize = 64;

/// Whether it is an intrinsic that writes nothing, but is declared to so that it is not moved:
/// `llvm.experimental.noalias.scope.decl`, or an `llvm.allow.*.check`.
pub fn only_pretends_to_write(inst: Inst<'_>) -> bool {
    matches!(inst.kind(), Kind::Call(call)
        if matches!(call.intrinsic(), Intrinsic::ScopeDeclaration | Intrinsic::AllowCheck))
}

/// Puts memory into SSA form, as one variable that every write defines anew, and gives the state in
/// which each block begins. LLVM's MemorySSA has the same states, but costs several times as much.
///
/// `order` is a reverse post-order of the reachable blocks. The caller names the states.
/// `last_write` gives the state that a block leaves, or `None` if it writes nothing. `merge` gives
/// a new state for the entry block, or for a block where different ones meet.
pub fn states_on_entry<State: Copy + Default + PartialEq>(
    flow: &Flow<'_>,
    order: &[BlockId],
    last_write: impl Fn(BlockId) -> Option<State>,
    merge: impl Fn(BlockId) -> State,
) -> SecondaryMap<BlockId, State> {
    let (graph, tree, loops) = (flow.graph(), flow.dominators(), flow.loops());
    let mut writing_loops = EntitySet::new();
    for &block in order.iter().filter(|&&block| last_write(block).is_some()) {
        let mut nest = loops.nest(block);
        while nest.next().is_some_and(|header| writing_loops.insert(header)) {}
    }
    let mut on_entry = SecondaryMap::with_capacity(graph.ids().len());
    let mut at_end = SecondaryMap::<_, Option<State>>::with_capacity(graph.ids().len());
    for &block in order {
        let mut only = None;
        // An edge that retreats agrees with the others only if it closes a loop that writes nothing.
        let agrees = |&from: &BlockId| match at_end[from] {
            Some(state) => *only.get_or_insert(state) == state,
            None => {
                !tree.is_reachable(from)
                    || !writing_loops.contains(block) && tree.dominates(block, from)
            }
        };
        let all_agree = graph.predecessors(block).iter().all(agrees);
        on_entry[block] = only.filter(|_| all_agree).unwrap_or_else(|| merge(block));
        at_end[block] = Some(last_write(block).unwrap_or(on_entry[block]));
    }
    on_entry
}

/// The instructions that may write memory on a path from `start` to one of `ends`. The ends count,
/// but `start` does not.
///
/// `None` if a path to an end misses `start` or [resets the
/// stack](passes_ir::Call::resets_the_stack), or if the paths have more than `budget` instructions.
pub fn writers_between<'f>(
    flow: &Flow<'f>,
    start: Inst<'f>,
    ends: impl Iterator<Item = Inst<'f>>,
    budget: usize,
) -> Option<Vec<Inst<'f>>> {
    let (graph, mut pending) = (flow.graph(), Vec::from_iter(ends));
    let (mut seen, mut writers) = (FxHashSet::default(), Vec::new());
    while let Some(inst) = pending.pop() {
        if inst == start || !seen.insert(inst) {
            continue;
        }
        if matches!(inst.kind(), Kind::Call(call) if call.resets_the_stack()) {
            return None;
        }
        if inst.effects().writes {
            writers.push(inst);
        }
        let predecessors = graph.predecessors(graph.id(inst.block()));
        match inst.previous() {
            _ if seen.len() > budget => return None,
            Some(previous) => pending.push(previous),
            None if predecessors.is_empty() => return None,
            None => {
                pending.extend(predecessors.iter().map(|&block| graph.block(block).terminator()))
            }
        }
    }
    Some(writers)
}

/// A load from `pointer` with the type and the annotations of `load`, shortly before `point` in its
/// block, since which nothing has been written. `None` if there is none, or `load` is volatile or
/// atomic.
pub fn earlier_load<'f>(load: Load<'f>, pointer: Value<'f>, point: Inst<'f>) -> Option<Load<'f>> {
    iter::successors(point.previous(), |inst| inst.previous())
        .take(MAX_DISTANCE)
        .take_while(|inst| !inst.effects().writes)
        .filter_map(|inst| inst.as_access()?.as_load())
        .find(|other| other.pointer() == pointer && other.ty() == load.ty())
        .filter(|other| load.is_simple() && other.has_same_annotations(load.into()))
}
