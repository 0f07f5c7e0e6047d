//! The edits that change the control flow.
//!
//! Each reports its edges to LLVM's `DomTreeUpdater`, so the pass manager's dominator and
//! post-dominator trees stay valid. A phi loses the entry of an edge that goes. For a new edge it
//! gets poison, unless it has an entry for that block already.

use std::ptr;

use llvm_sys::prelude::LLVMBasicBlockRef;

use super::scope::Run;
use super::{Block, Branch, Change, Function, Inst, Kind, Value, ffi};

impl<'f> Function<'f> {
    pub(super) fn begin_flow_edit(&mut self) -> Run {
        self.code.record(Change::ControlFlow);
        self.flow.outdate();
        self.flow.run
    }

    /// Ends a block with an unconditional `br`, in the place of its terminator.
    ///
    /// Like all edits of edges, it keeps LLVM's dominator and post-dominator trees valid, and
    /// updates the phis. They lose the entry of an edge that goes. For a new edge they get poison,
    /// unless they have an entry for that block already.
    ///
    /// # Panics
    /// If the old terminator is not a `br`, `switch`, `indirectbr`, `ret` or `unreachable`, or if
    /// the target is the entry block or an exception pad. So do the other edits of edges.
    pub fn set_jump(&mut self, block: Block<'f>, target: Block<'f>) {
        let (block, target) = (replaceable(block), self.enterable(target));
        let run = self.begin_flow_edit();
        // SAFETY: both are live, and the old terminator stays allocated until the scope closes.
        unsafe { ffi::passes_set_jump(run.0, block, target) };
    }

    /// Ends a block with `unreachable`, in the place of its terminator.
    pub fn set_unreachable(&mut self, block: Block<'f>) {
        let block = replaceable(block);
        let run = self.begin_flow_edit();
        // SAFETY: it is live, and the old terminator stays allocated until the scope closes.
        unsafe { ffi::passes_set_unreachable(run.0, block) };
    }

    /// Ends a block with a `ret`, in the place of its terminator. `None` gives `ret void`.
    ///
    /// # Panics
    /// If the function returns another type, and as [`Self::set_jump`] does.
    pub fn set_return(&mut self, block: Block<'f>, result: Option<Value<'f>>) {
        let (given, wanted) =
            (result.map_or(self.layout.void(), Value::ty), self.as_global().signature().result);
        assert!(given == wanted, "the function returns {wanted}, not {given}");
        result.inspect(|result| result.assert_operand());
        let (block, result) = (replaceable(block), result.map_or(ptr::null_mut(), Value::raw));
        let run = self.begin_flow_edit();
        // SAFETY: all are live, and the old terminator stays allocated until the scope closes.
        unsafe { ffi::passes_set_return(run.0, block, result) };
    }

    /// Makes the unconditional `br` of a block conditional: it goes to `target` if the condition is
    /// true, and to its old successor if not.
    ///
    /// # Panics
    /// If the block has another terminator or the condition is no `i1`, and as [`Self::set_jump`]
    /// does.
    pub fn add_branch(&mut self, block: Block<'f>, condition: Value<'f>, target: Block<'f>) {
        assert!(block.terminator().is_jump(), "{block} ends in no jump");
        assert!(condition.ty().is_bool(), "{condition} is no condition");
        let target = self.enterable(target);
        let run = self.begin_flow_edit();
        // SAFETY: all are live, and the old terminator stays allocated until the scope closes.
        unsafe { ffi::passes_add_branch(run.0, block.raw(), condition.raw(), target) };
    }

    /// Leads one edge of a `br` or a `switch`, or the normal edge of an `invoke`, to another block.
    /// `edge` is its index among the [successors](Block::successors).
    pub fn redirect_edge(&mut self, from: Block<'f>, edge: usize, to: Block<'f>) {
        let old = from.successors().get(edge).copied();
        assert!(
            old.is_some_and(|old| from.can_split_edge(old)),
            "edge {edge} of {from} cannot be redirected"
        );
        let to = self.enterable(to);
        let run = self.begin_flow_edit();
        // SAFETY: both are live, and the terminator has that edge, which may lead anywhere.
        unsafe { ffi::passes_redirect_edge(run.0, from.raw(), edge as u32, to) };
    }

    /// The pointer of a block to which an ordinary edge may lead.
    #[track_caller]
    fn enterable(&self, target: Block<'f>) -> LLVMBasicBlockRef {
        assert!(target != self.flow.entry(), "no edge can lead to the entry block");
        assert!(!target.is_exception_pad(), "only unwinding can lead to {target}");
        target.raw()
    }

    /// Moves `point` and all that follows it to a new block, to which the old one jumps, and
    /// returns the new one. It does not check [`Inst::can_split_block`].
    ///
    /// # Panics
    /// If `point` is a phi or an exception pad.
    pub fn split_block(&mut self, point: Inst<'f>) -> Block<'f> {
        point.assert_can_insert_before();
        let run = self.begin_flow_edit();
        // SAFETY: it is live, the block can be split there, and the result is a block beside it.
        unsafe { Block::new(ffi::passes_split_block(run.0, point.raw())) }
    }

    /// Removes the cases of a `switch` for which `keep` is false; the others may change their
    /// order. `keep` has an entry for each [successor](Block::successors). If the first is false,
    /// the default is led to a new block that holds `unreachable`.
    ///
    /// # Panics
    /// If it is a `br`, or `keep` has another length.
    pub fn retain_cases(&mut self, switch: Branch<'f>, keep: &[bool]) {
        assert!(
            switch.is_switch() && keep.len() == switch.block().successors().len(),
            "these are not its edges"
        );
        let run = self.begin_flow_edit();
        // SAFETY: it is a live switch, with an entry in `keep` for each successor.
        unsafe { ffi::passes_retain_cases(run.0, switch.raw(), keep.as_ptr()) };
    }

    /// Leads all the edges from `from` to `to` through one new block, and returns that. It keeps
    /// LLVM's `LoopInfo` valid, and MemorySSA too after [`crate::Code::keep_memory_ssa`].
    ///
    /// # Panics
    /// Unless there is such an edge, and [`Block::can_split_edge`].
    pub fn split_edge(&mut self, from: Block<'f>, to: Block<'f>) -> Block<'f> {
        assert!(from.successors().contains(&to), "{to} is no successor");
        assert!(from.can_split_edge(to), "the edge from {from} to {to} cannot be split");
        let run = self.begin_flow_edit();
        // SAFETY: it is an edge between live blocks that LLVM can split, and none is freed.
        unsafe { Block::new(ffi::passes_split_edge(run.0, from.raw(), to.raw())) }
    }

    /// Splits a block just before `point`, and puts an if-then-else with two empty arms between its
    /// halves. The branch gets the weights of `model`, if that is a select. Returns the arms'
    /// terminators, the true arm's first.
    ///
    /// # Panics
    /// If the condition is no `i1`, or `point` is a phi or an exception pad.
    pub fn make_diamond(
        &mut self,
        point: Inst<'f>,
        condition: Value<'f>,
        model: Option<Inst<'f>>,
    ) -> [Inst<'f>; 2] {
        assert!(condition.ty().is_bool(), "{condition} is no condition");
        point.assert_can_insert_before();
        let model = model.map_or(ptr::null_mut(), |model| model.raw());
        let run = self.begin_flow_edit();
        let mut arms = [ptr::null_mut(); 2];
        // SAFETY: all are live, the block can be split there, and the bridge writes two
        // terminators.
        unsafe {
            ffi::passes_make_diamond(run.0, point.raw(), condition.raw(), model, arms.as_mut_ptr());
            arms.map(|arm| Inst::new(arm))
        }
    }

    /// Erases the blocks that the entry does not reach, drafts included, and returns how many there
    /// were. One whose address is taken is only emptied, so each call counts it again.
    pub fn erase_unreachable_blocks(&mut self) -> usize {
        let graph = self.flow.graph();
        let blocks: Vec<_> = graph.unreachable().iter().map(|&id| graph.block(id).raw()).collect();
        if !blocks.is_empty() {
            let run = self.begin_flow_edit();
            // SAFETY: they are live, no other block leads to them, and they stay allocated until
            // the scope closes.
            unsafe { ffi::passes_erase_blocks(run.0, blocks.as_ptr(), blocks.len()) };
        }
        blocks.len()
    }
}

/// The pointer of a block whose terminator has no value and no effect that another would lack.
#[track_caller]
fn replaceable(block: Block<'_>) -> LLVMBasicBlockRef {
    let end = block.terminator();
    let is_plain = matches!(
        end.kind(),
        Kind::Branch(_) | Kind::IndirectBranch | Kind::Return | Kind::Unreachable
    );
    assert!(is_plain, "{end} must stay");
    block.raw()
}
