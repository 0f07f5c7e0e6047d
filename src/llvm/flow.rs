//! A function's control flow: its analyses, and the edits that change it.
//!
//! Each edit reports its edges to LLVM's `DomTreeUpdater`, so the pass manager's dominator and
//! post-dominator trees stay valid. Our snapshots of them are dropped, and made again on demand.

use std::cell::{Cell, OnceCell};
use std::{iter, ptr};

use cranelift_entity::PrimaryMap;
use llvm_sys::core::{LLVMGetEntryBasicBlock, LLVMGetNextBasicBlock};

use llvm_sys::prelude::LLVMBasicBlockRef;

use super::folding::simplify_in;
use super::scope::Run;
use super::{
    Block, BlockId, Branch, Change, Dominators, Function, Graph, Inst, Load, Loops, Phi, Value, ffi,
};

/// The analyses of the control flow, each computed when first asked for.
pub struct Flow<'f> {
    pub(super) run: Run,
    /// The ids that earlier graphs gave out, for the next to take over.
    ids: Cell<PrimaryMap<BlockId, Block<'f>>>,
    graph: OnceCell<Graph<'f>>,
    dominators: OnceCell<Dominators>,
    loops: OnceCell<Loops>,
}

impl<'f> Flow<'f> {
    pub(super) fn new(run: Run) -> Self {
        Self {
            run,
            ids: Cell::default(),
            graph: OnceCell::new(),
            dominators: OnceCell::new(),
            loops: OnceCell::new(),
        }
    }

    pub fn entry(&self) -> Block<'f> {
        // SAFETY: passes run only on functions with a body.
        unsafe { Block::new(LLVMGetEntryBasicBlock(self.run.function())) }
    }

    /// Every block, reachable or not, in the function's order.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'f>> {
        // SAFETY: the block is live, and its neighbour is the same function's.
        let next = |block: &Block<'f>| unsafe { Block::maybe(LLVMGetNextBasicBlock(block.raw())) };
        iter::successors(Some(self.entry()), next)
    }

    pub fn graph(&self) -> &Graph<'f> {
        self.graph.get_or_init(|| Graph::new(self.ids.take(), self.blocks()))
    }

    pub fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| {
            let graph = self.graph();
            if graph.post_order().len() == 1 {
                return Dominators::new(graph, iter::empty());
            }
            let mut parents = vec![ptr::null_mut(); graph.ids().len()];
            // SAFETY: the bridge writes, within the buffer, null or a block of this function.
            let parents = unsafe {
                ffi::passes_immediate_dominators(self.run.0, parents.as_mut_ptr(), parents.len());
                parents.into_iter().map(|parent| Block::maybe(parent))
            };
            Dominators::new(graph, parents.map(|parent| Some(graph.id(parent?))))
        })
    }

    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| {
            let graph = self.graph();
            if !graph.has_cycle() {
                return Loops::new(iter::empty());
            }
            let mut headers = vec![[ptr::null_mut(); 2]; graph.ids().len()];
            // SAFETY: the bridge writes within the buffer.
            unsafe { ffi::passes_loop_headers(self.run.0, headers.as_mut_ptr(), headers.len()) };
            // SAFETY: each entry is null or a block of this function.
            let id = |header| Some(graph.id(unsafe { Block::maybe(header) }?));
            Loops::new(graph.ids().zip(headers.into_iter().map(|pair| pair.map(id))))
        })
    }

    /// As [`super::Library::simplify`], given all that has run before the instruction. Without
    /// `operands` it has its own.
    pub fn simplify(&self, inst: Inst<'f>, operands: Option<&[Value<'f>]>) -> Option<Value<'f>> {
        simplify_in(self.run.0, inst, operands)
    }

    /// As [`Load::is_readable`], given the conditions that dominate `point`.
    pub fn is_readable(
        &self,
        load: Load<'f>,
        base: Value<'f>,
        offset: u64,
        point: Inst<'f>,
    ) -> bool {
        load.is_readable_in(self.run.0, base, offset, point)
    }

    /// Whether `first` has run on every path to `second`. If `second` is unreachable there is no
    /// such path, and the answer may be either.
    pub fn dominates(&self, first: Inst<'f>, second: Inst<'f>) -> bool {
        let (above, below) = (first.block(), second.block());
        if above == below {
            return first.comes_before(second);
        }
        above == self.entry()
            || self.dominators().dominates(self.graph().id(above), self.graph().id(below))
    }
}

impl<'f> Function<'f> {
    pub(super) fn begin_flow_edit(&mut self) -> Run {
        self.code.record(Change::ControlFlow);
        self.flow.dominators.take();
        self.flow.loops.take();
        if let Some(graph) = self.flow.graph.take() {
            self.flow.ids.set(graph.into_ids());
        }
        self.flow.run
    }

    /// Replaces a terminator that chooses an edge by a jump to one of its successors. The others'
    /// phis lose their entries.
    pub fn make_jump(&mut self, terminator: impl Into<Inst<'f>>, target: Block<'f>) {
        let terminator = terminator.into();
        assert!(terminator.block().successors().contains(&target), "{target} is no successor");
        self.replace_chooser(terminator, target.raw());
    }

    /// Replaces a terminator that chooses an edge by `unreachable`.
    pub fn make_unreachable(&mut self, terminator: Inst<'f>) {
        self.replace_chooser(terminator, ptr::null_mut());
    }

    fn replace_chooser(&mut self, terminator: Inst<'f>, target: LLVMBasicBlockRef) {
        assert!(terminator.chooser().is_some(), "{terminator} chooses no edge");
        let run = self.begin_flow_edit();
        // SAFETY: it is live, and stays allocated until the scope closes; `target` is null or live.
        unsafe { ffi::passes_make_jump(run.0, terminator.raw(), target) };
    }

    /// Keeps the edges of a switch for which `keep` is true, in the order of its successors. The
    /// default, which is the first, is otherwise led to `unreachable`.
    pub fn retain_cases(&mut self, switch: Branch<'f>, keep: &[bool]) {
        assert!(
            switch.is_switch() && keep.len() == switch.block().successors().len(),
            "these are not its edges"
        );
        let run = self.begin_flow_edit();
        // SAFETY: it is a live switch, with an entry in `keep` for each successor.
        unsafe { ffi::passes_retain_cases(run.0, switch.raw(), keep.as_ptr()) };
    }

    /// Leads all the edges from `from` to `to` through one new block. It keeps LLVM's loops and
    /// MemorySSA too, which the other edits do not.
    pub fn split_edge(&mut self, from: Block<'f>, to: Block<'f>) -> Block<'f> {
        assert!(from.successors().contains(&to), "{to} is no successor");
        assert!(from.can_split_edge(to), "the edge from {from} to {to} cannot be split");
        let has_entry = |phi: Phi<'f>| phi.incoming().iter().any(|&(block, _)| block == from);
        assert!(to.phis().all(has_entry), "a phi of {to} has no entry for {from}");
        let run = self.begin_flow_edit();
        // SAFETY: it is an edge between live blocks that LLVM can split, every phi knows of it, and
        // none is freed.
        unsafe { Block::new(ffi::passes_split_edge(run.0, from.raw(), to.raw())) }
    }

    /// Splits a block just before `point`, and puts two empty arms between its halves, with the
    /// branch weights of `model`. Returns the arms' terminators, the true arm's first.
    pub fn make_diamond(
        &mut self,
        point: Inst<'f>,
        condition: Value<'f>,
        model: Inst<'f>,
    ) -> [Inst<'f>; 2] {
        assert!(condition.ty().is_bool(), "{condition} is no condition");
        point.assert_can_follow();
        let run = self.begin_flow_edit();
        let mut arms = [ptr::null_mut(); 2];
        // SAFETY: all are live, the block can be split there, and the bridge writes two
        // terminators.
        unsafe {
            ffi::passes_make_diamond(
                run.0,
                point.raw(),
                condition.raw(),
                model.raw(),
                arms.as_mut_ptr(),
            );
            arms.map(|arm| Inst::new(arm))
        }
    }

    /// Erases the blocks that the entry does not reach, and returns how many there were. One whose
    /// address is taken is only emptied.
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
