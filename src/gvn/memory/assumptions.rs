//! What the walks through memory take for granted, and whether that has held.

use cranelift_entity::EntitySet;
use passes_kit::ir::BlockId;

use crate::gvn::body::NodeId;

/// At first every store is taken to be silent: to write what is there already.
#[derive(Default)]
pub struct Assumptions {
    effective_stores: EntitySet<NodeId>,
    /// How many edges have turned out live, and stores effective. Either can spoil an earlier walk.
    revision: u32,
    /// The cycles through whose retreating edges a walk has looked, and those closed to walks.
    consulted: EntitySet<BlockId>,
    closed: EntitySet<BlockId>,
}

impl Assumptions {
    pub fn is_silent(&self, store: NodeId) -> bool {
        !self.effective_stores.contains(store)
    }

    pub fn note_effective(&mut self, store: NodeId) {
        self.effective_stores.insert(store);
        self.revise();
    }

    pub fn revise(&mut self) {
        self.revision += 1;
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Returns what [`Self::held_round`] needs to know.
    pub fn enter_cycle(&mut self, header: BlockId) -> u32 {
        self.consulted.remove(header);
        self.revision
    }

    /// Returns whether a walk may look through the edges that retreat to a block.
    pub fn consult(&mut self, header: BlockId) -> bool {
        let is_open = !self.is_closed(header);
        if is_open {
            self.consulted.insert(header);
        }
        is_open
    }

    /// Whether the walks round a cycle knew all that is known at its end.
    pub fn held_round(&self, header: BlockId, revision_on_entry: u32) -> bool {
        self.revision == revision_on_entry || !self.consulted.contains(header)
    }

    /// Ends every later walk at this block.
    pub fn close(&mut self, header: BlockId) {
        self.closed.insert(header);
    }

    pub fn is_closed(&self, header: BlockId) -> bool {
        self.closed.contains(header)
    }
}
