//! Puts memory into SSA form, as one variable that every write defines anew.
//!
//! A state is named after the node with which it begins: a write, or the top of a block where
//! different states meet. LLVM's MemorySSA has the same states, but building and freeing it would
//! take a sixth of this pass's time.

use cranelift_entity::EntitySet;

use super::{Body, NodeId};
use passes_kit::ir::{BlockId, Flow};

impl<'f> Body<'f> {
    /// Gives each node the state of memory before it.
    pub(super) fn name_states(&mut self, flow: &Flow<'f>) {
        let writing = self.writing_loops(flow);
        for &block in &self.order {
            let top = self.blocks[block].top;
            let mut memory = self.only_state_into(block, flow, &writing).unwrap_or(top);
            for id in self.instructions(block) {
                self.nodes[id].memory = memory;
                if self.nodes[id].writes {
                    memory = id;
                }
            }
            self.blocks[block].memory_at_end = memory;
        }
    }

    /// The headers of the loops that hold a write.
    fn writing_loops(&self, flow: &Flow<'f>) -> EntitySet<BlockId> {
        let mut headers = EntitySet::new();
        for &block in &self.order {
            let mut nest = flow.loops().nest(block).peekable();
            if nest.peek().is_some() && self.instructions(block).any(|id| self.nodes[id].writes) {
                while nest.next().is_some_and(|header| headers.insert(header)) {}
            }
        }
        headers
    }

    /// The state that all the edges into a block bring, if they agree. An edge that retreats agrees
    /// only if it closes a loop that writes nothing.
    fn only_state_into(
        &self,
        block: BlockId,
        flow: &Flow<'f>,
        writing: &EntitySet<BlockId>,
    ) -> Option<NodeId> {
        let mut only = None;
        for edge in self.blocks[block].incoming.iter().map(|&edge| &self.edges[edge]) {
            let agrees = if edge.retreats {
                !writing.contains(block) && flow.dominators().dominates(block, edge.from)
            } else {
                let state = self.blocks[edge.from].memory_at_end;
                *only.get_or_insert(state) == state
            };
            if !agrees {
                return None;
            }
        }
        only
    }
}
