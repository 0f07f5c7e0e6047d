//! A function's control flow, and its analyses: snapshots of LLVM's, made on demand.

use std::cell::{Cell, OnceCell};
use std::{iter, mem, ptr};

use cranelift_entity::PrimaryMap;
use llvm_sys::core::LLVMGetEntryBasicBlock;
use llvm_sys::prelude::LLVMBasicBlockRef;

use super::folding::simplify_in;
use super::journal::Journal;
use super::scope::Run;
use super::{Block, BlockId, Dominators, Graph, Inst, Load, Loops, PostDominators, Value, ffi};

/// The blocks of an open [`crate::Function`], and the analyses of its control flow. Each is
/// computed when first asked for, and again after an edit of the edges.
pub struct Flow<'f> {
    pub(super) run: Run,
    pub(super) journal: &'f Journal,
    /// The ids that earlier graphs gave out, for the next to take over.
    ids: Cell<PrimaryMap<BlockId, Block<'f>>>,
    pub(super) snapshots: Snapshots<'f>,
}

/// The analyses that have been asked for since the last edit of the edges.
#[derive(Default)]
pub(super) struct Snapshots<'f> {
    graph: OnceCell<Graph<'f>>,
    dominators: OnceCell<Dominators>,
    post_dominators: OnceCell<PostDominators>,
    loops: OnceCell<Loops>,
}

impl<'f> Snapshots<'f> {
    /// # Safety
    /// If `'g` is a scope, it must be one of the same function, with the same blocks and edges.
    pub(super) unsafe fn rebrand<'g>(self) -> Snapshots<'g> {
        // SAFETY: the types differ only in the brand, and the caller vouches for the blocks.
        unsafe { mem::transmute::<Snapshots<'f>, Snapshots<'g>>(self) }
    }
}

impl<'f> Flow<'f> {
    pub(super) fn new(run: Run, journal: &'f Journal) -> Self {
        Self { run, journal, ids: Cell::default(), snapshots: Snapshots::default() }
    }

    /// Drops the snapshots, which an edit of the edges is about to outdate.
    pub(super) fn outdate(&mut self) {
        if let Some(graph) = mem::take(&mut self.snapshots).graph.into_inner() {
            self.ids.set(graph.into_ids());
        }
    }

    /// The block in which the function begins. No edge leads to it.
    pub fn entry(&self) -> Block<'f> {
        // SAFETY: passes run only on functions with a body.
        unsafe { Block::new(LLVMGetEntryBasicBlock(self.run.function())) }
    }

    /// Every block, reachable or not, in the function's order.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'f>> {
        iter::successors(Some(self.entry()), |block| block.next())
    }

    /// The source of each edge into a block, as [`Graph::predecessors`] gives them.
    pub fn predecessors(&self, block: Block<'f>) -> impl Iterator<Item = Block<'f>> {
        let graph = self.graph();
        graph.predecessors(graph.id(block)).iter().map(|&id| graph.block(id))
    }

    /// The control-flow graph, over dense ids.
    pub fn graph(&self) -> &Graph<'f> {
        self.snapshots.graph.get_or_init(|| Graph::new(self.ids.take(), self.blocks()))
    }

    /// The dominator tree, over the ids of [`Self::graph`].
    pub fn dominators(&self) -> &Dominators {
        self.snapshots.dominators.get_or_init(|| {
            let graph = self.graph();
            if graph.post_order().len() == 1 {
                return Dominators::new(graph, iter::empty());
            }
            Dominators::new(graph, self.parents(ffi::passes_immediate_dominators))
        })
    }

    /// The post-dominator tree, over the ids of [`Self::graph`].
    pub fn post_dominators(&self) -> &PostDominators {
        self.snapshots.post_dominators.get_or_init(|| {
            PostDominators::new(self.graph(), self.parents(ffi::passes_immediate_post_dominators))
        })
    }

    /// Each block's parent in one of the trees, in the function's order.
    fn parents(
        &self,
        read: unsafe extern "C" fn(ffi::RunRef, *mut LLVMBasicBlockRef, usize),
    ) -> impl Iterator<Item = Option<BlockId>> {
        let graph = self.graph();
        let mut parents = vec![ptr::null_mut(); graph.ids().len()];
        // SAFETY: both callers give a function that writes, within the buffer, null or a block of
        // this function.
        unsafe {
            read(self.run.0, parents.as_mut_ptr(), parents.len());
            parents.into_iter().map(|parent| Some(graph.id(Block::maybe(parent)?)))
        }
    }

    /// The natural loops, over the ids of [`Self::graph`].
    pub fn loops(&self) -> &Loops {
        self.snapshots.loops.get_or_init(|| {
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

    /// As [`super::Target::simplify`], but also draws on the dominator tree and on what is known of
    /// library functions. With `None`, the instruction's own operands are used.
    pub fn simplify(&self, inst: Inst<'f>, operands: Option<&[Value<'f>]>) -> Option<Value<'f>> {
        self.run.assert_holds(inst.block());
        simplify_in(self.run.0, inst, operands)
    }

    /// As [`Load::is_dereferenceable`], but also draws on the dominator tree.
    pub fn is_dereferenceable(
        &self,
        load: Load<'f>,
        base: Value<'f>,
        offset: u64,
        point: Inst<'f>,
    ) -> bool {
        self.run.assert_holds(point.block());
        load.is_dereferenceable_in(self.run.0, base, offset, point)
    }

    /// Whether `first` has run on every path to `second`. An instruction does not dominate itself.
    /// If `second` is unreachable there is no such path, and the answer may be either.
    ///
    /// An `invoke` counts as having run on both its edges, though it has a value only on the normal
    /// one.
    pub fn dominates(&self, first: Inst<'f>, second: Inst<'f>) -> bool {
        let (above, below) = (first.block(), second.block());
        if above == below {
            return first.comes_before(second);
        }
        above == self.entry()
            || self.dominators().dominates(self.graph().id(above), self.graph().id(below))
    }
}
