//! How often code runs, as far as attributes, branch weights and LLVM's guesses tell.

use super::{Block, Change, Code, Flow, Inst, ffi};

impl<'f> Flow<'f> {
    /// How often a block is expected to run in one call of the function, so 1 for the entry block.
    /// It is zero throughout a function that is `cold`, or that a profile shows never to be called.
    /// The first question after an edit of the control flow analyses the whole function, and the first after any
    /// other edit checks all of it for SSA form.
    ///
    /// # Panics
    /// If edits have left the function out of SSA form.
    pub fn frequency(&self, block: Block<'f>) -> f64 {
        self.run.assert_holds(block);
        self.journal.require_ssa(self.run, "a frequency");
        // SAFETY: the run is still going on, and the block is live.
        unsafe { ffi::passes_frequency(self.run.0, block.raw()) }
    }

    /// As [`Self::frequency`], for all the edges from one block to another.
    ///
    /// # Panics
    /// If there is no such edge.
    pub fn edge_frequency(&self, from: Block<'f>, to: Block<'f>) -> f64 {
        assert!(from.successors().contains(&to), "{to} is no successor of {from}");
        // SAFETY: the run is still going on, and it is an edge between live blocks.
        self.frequency(from) * unsafe { ffi::passes_edge_chance(self.run.0, from.raw(), to.raw()) }
    }
}

impl Inst<'_> {
    /// The `branch_weights` in its `!prof` metadata, in the order of its successors or of a
    /// select's arms. `None` unless it has exactly two.
    pub fn branch_weights(self) -> Option<[u32; 2]> {
        let mut weights = [0; 2];
        // SAFETY: it is a live instruction, and the bridge writes two numbers.
        unsafe { ffi::passes_branch_weights(self.raw(), &mut weights) }.then_some(weights)
    }
}

impl<'f> Code<'f> {
    /// Sets the `branch_weights` of a block's terminator, in the order of its successors. For the
    /// analyses that are preserved, this counts as a change of the control flow.
    ///
    /// # Panics
    /// Unless the block has exactly two edges.
    pub fn set_branch_weights(&mut self, block: Block<'f>, [first, second]: [u32; 2]) {
        assert!(block.successors().len() == 2, "{block} has not two edges");
        // The pass manager's branch probabilities last for as long as the graph does.
        self.record(Change::ControlFlow);
        // SAFETY: it is a live terminator with two edges.
        unsafe {
            ffi::passes_set_branch_weights(self.run.0, block.terminator().raw(), first, second)
        }
    }
}

impl super::FunctionRef<'_> {
    /// How often a profile shows it to be called.
    pub fn entry_count(self) -> Option<u64> {
        let mut count = 0;
        // SAFETY: it is a live function.
        unsafe { ffi::passes_entry_count(self.raw(), &mut count) }.then_some(count)
    }
}
