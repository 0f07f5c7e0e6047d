//! Drafts: new blocks that the entry does not reach, in which a pass builds what is to take a
//! loop's place. Edits among drafts keep LLVM's loops, and so does [`Function::replace_loop`].

use rustc_hash::FxHashMap;

use super::{Block, CopyBan, Function, Inst, Kind, Value, ffi};

/// Some blocks' copies, and those of their instructions.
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

    pub fn value(&self, original: Value<'f>) -> Value<'f> {
        original.as_inst().map_or(original, |inst| self.inst(inst).into())
    }
}

impl Inst<'_> {
    pub fn copy_ban(self) -> Option<CopyBan> {
        // SAFETY: it is a live instruction.
        Some(unsafe { ffi::passes_copy_ban(self.raw()) }).filter(|&ban| ban != CopyBan::None)
    }
}

impl<'f> Function<'f> {
    /// A draft just before `neighbour`, which holds an `unreachable` at the source location of
    /// `location`.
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

    /// Copies blocks to just before `neighbour`. The copies lead to each other, and to the same
    /// other blocks, whose phis gain entries. Their own phis lose the entries of other blocks.
    pub fn draft_copies(
        &mut self,
        originals: &[Block<'f>],
        neighbour: Block<'f>,
        suffix: &str,
    ) -> Copies<'f> {
        assert!(neighbour != self.flow.entry(), "no block can come before the entry");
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

    /// Gives the blocks noalias scopes of their own for those that they declare.
    pub fn renew_scopes(&mut self, blocks: &[Block<'f>]) {
        let raw: Vec<_> = blocks.iter().map(|block| block.raw()).collect();
        let run = self.begin_flow_edit();
        // SAFETY: they are live.
        unsafe { ffi::passes_renew_scopes(run.0, raw.as_ptr(), raw.len()) };
    }

    /// Ends a block with a jump to `target`, in the place of a jump or an `unreachable`. The caller
    /// gives the target's phis their entries.
    pub fn lead_to(&mut self, block: Block<'f>, target: Block<'f>) {
        let end = block.terminator();
        assert!(end.is_jump() || matches!(end.kind(), Kind::Unreachable), "{end} must stay");
        let run = self.begin_flow_edit();
        // SAFETY: both are live, and the old terminator stays allocated until the scope closes.
        unsafe { ffi::passes_lead_to(run.0, block.raw(), target.raw()) };
    }

    /// Lets a block that ends in a jump go to `target` instead if the condition holds. The caller
    /// gives the target's phis their entries.
    pub fn fork(&mut self, block: Block<'f>, condition: Value<'f>, target: Block<'f>) {
        assert!(block.terminator().is_jump(), "{block} ends in no jump");
        assert!(condition.ty().is_bool(), "{condition} is no condition");
        let run = self.begin_flow_edit();
        // SAFETY: all are live, and the old terminator stays allocated until the scope closes.
        unsafe { ffi::passes_fork(run.0, block.raw(), condition.raw(), target.raw()) };
    }

    /// Leads a loop's preheader to the draft `entry`, which leaves the loop unreachable. The drafts
    /// must lead to the loop's exits and nowhere else.
    pub fn replace_loop(&mut self, header: Block<'f>, entry: Block<'f>) {
        let run = self.begin_flow_edit();
        // SAFETY: both are live, and no `Evolution` is left to borrow the flow.
        let is_done = unsafe { ffi::passes_replace_loop(run.0, header.raw(), entry.raw()) };
        assert!(is_done, "{entry} cannot take the place of a loop at {header}");
    }
}
