//! Drafts: new blocks that the entry does not reach, in which a pass builds what is to take a
//! loop's place. Edits among drafts keep LLVM's loops, and so does [`Function::replace_loop`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Function, Inst, Value, ffi};

/// The map from blocks and instructions to their copies, from [`Function::draft_copies`].
pub struct Copies<'f> {
    blocks: FxHashMap<Block<'f>, Block<'f>>,
    instructions: FxHashMap<Inst<'f>, Inst<'f>>,
}

impl<'f> Copies<'f> {
    /// The copy of a block, or the block itself if it has none.
    pub fn block(&self, original: Block<'f>) -> Block<'f> {
        self.blocks.get(&original).copied().unwrap_or(original)
    }

    /// The copy of an instruction, or the instruction itself if it has none.
    pub fn inst(&self, original: impl Into<Inst<'f>>) -> Inst<'f> {
        let original = original.into();
        self.instructions.get(&original).copied().unwrap_or(original)
    }

    /// The copy of a value that is a copied instruction, or else the value itself.
    pub fn value(&self, original: Value<'f>) -> Value<'f> {
        original.as_inst().map_or(original, |inst| self.inst(inst).into())
    }
}

impl<'f> Function<'f> {
    /// Adds a draft just before `neighbour`. It holds an `unreachable` at the source location of
    /// `location`.
    ///
    /// A *draft* is a new block that the entry does not reach yet, in which a pass builds what is
    /// to [take a loop's place](Self::replace_loop). Edits of the edges of drafts keep LLVM's
    /// `LoopInfo` valid. An edit that redirects or replaces another block's edges, or splits a
    /// block, makes all drafts ordinary blocks, and so does the end of the scope.
    ///
    /// # Panics
    /// If `neighbour` is the entry block.
    pub fn draft_block(
        &mut self,
        neighbour: Block<'f>,
        name: &str,
        location: Inst<'f>,
    ) -> Block<'f> {
        assert!(neighbour != self.flow.entry(), "no block can come before the entry");
        let run = self.begin_flow_edit();
        // SAFETY: both are live, LLVM copies the name, and the result is a block of this function.
        unsafe {
            Block::new(ffi::passes_draft_block(run.0, neighbour.raw(), name.into(), location.raw()))
        }
    }

    /// Copies blocks, as [drafts](Self::draft_block), to just before `neighbour`, and adds `suffix`
    /// to the names. The copies lead to each other, and to the same other blocks, whose phis gain
    /// entries. Their own phis lose the entries of other blocks.
    ///
    /// It does not check [`Inst::clone_blocker`].
    ///
    /// # Panics
    /// If `neighbour` is the entry block, or a block is listed twice.
    pub fn draft_copies(
        &mut self,
        originals: &[Block<'f>],
        neighbour: Block<'f>,
        suffix: &str,
    ) -> Copies<'f> {
        assert!(neighbour != self.flow.entry(), "no block can come before the entry");
        let distinct: FxHashSet<_> = originals.iter().collect();
        assert!(distinct.len() == originals.len(), "a block is listed twice");
        let mut raw: Vec<_> = originals.iter().map(|block| block.raw()).collect();
        let run = self.begin_flow_edit();
        // SAFETY: all are live, and the bridge puts a block of this function in the place of each.
        let blocks: FxHashMap<_, _> = unsafe {
            ffi::passes_draft_copies(
                run.0,
                raw.as_mut_ptr(),
                raw.len(),
                neighbour.raw(),
                suffix.into(),
            );
            originals.iter().copied().zip(raw.into_iter().map(|copy| Block::new(copy))).collect()
        };
        let pairs = originals
            .iter()
            .flat_map(|block| block.instructions().zip(blocks[block].instructions()));
        Copies { instructions: pairs.collect(), blocks }
    }

    /// Replaces, within these blocks, each alias scope that they declare with
    /// `llvm.experimental.noalias.scope.decl` by a new one. Copied blocks need this, so as not to
    /// share scopes with their originals.
    pub fn clone_noalias_scopes(&mut self, blocks: &[Block<'f>]) {
        let raw: Vec<_> = blocks.iter().map(|block| block.raw()).collect();
        let run = self.begin_flow_edit();
        // SAFETY: they are live.
        unsafe { ffi::passes_clone_scopes(run.0, raw.as_ptr(), raw.len()) };
    }

    /// Makes a loop's preheader jump to the [draft](Self::draft_block) `entry`, and updates LLVM's
    /// `LoopInfo`. The old loop stays behind as unreachable blocks.
    ///
    /// # Panics
    /// Unless `header` heads a loop with a preheader, and `entry` is a draft from which the drafts
    /// lead to all of that loop's exit blocks and nowhere else.
    pub fn replace_loop(&mut self, header: Block<'f>, entry: Block<'f>) {
        assert!(!entry.is_exception_pad(), "only unwinding can lead to {entry}");
        let run = self.begin_flow_edit();
        // SAFETY: both are live, and no `ScalarEvolution` is left to borrow the flow.
        let is_done = unsafe { ffi::passes_replace_loop(run.0, header.raw(), entry.raw()) };
        assert!(is_done, "{entry} cannot take the place of a loop at {header}");
    }
}
