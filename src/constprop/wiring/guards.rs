//! The scoped table of narrowed values.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};

use crate::constprop::network::NodeId;

/// The nodes that stand for values at the walk's present place.
#[derive(Default)]
pub struct Guards {
    /// The function's first node, from which the table counts.
    first: usize,
    narrowest: SecondaryMap<NodeId, PackedOption<NodeId>>,
    undo: Vec<(NodeId, PackedOption<NodeId>)>,
    has_equality: bool,
}

/// A state to which [`Guards`] can return.
#[derive(Clone, Copy)]
pub struct Mark {
    guards: usize,
    has_equality: bool,
}

impl Guards {
    pub fn after(first: usize) -> Self {
        Self { first, ..Self::default() }
    }

    fn slot(&self, definition: NodeId) -> NodeId {
        NodeId::new(definition.index() - self.first)
    }

    pub fn narrowest(&self, definition: NodeId) -> NodeId {
        self.narrowest[self.slot(definition)].expand().unwrap_or(definition)
    }

    pub fn is_empty(&self) -> bool {
        self.undo.is_empty()
    }

    /// Whether any guard in force says that an integer equals something.
    pub fn has_equality(&self) -> bool {
        self.has_equality
    }

    pub fn mark(&self) -> Mark {
        Mark { guards: self.undo.len(), has_equality: self.has_equality }
    }

    pub fn leave(&mut self, mark: Mark) {
        self.has_equality = mark.has_equality;
        for (slot, earlier) in self.undo.drain(mark.guards..).rev() {
            self.narrowest[slot] = earlier;
        }
    }

    pub fn note_equality(&mut self) {
        self.has_equality = true;
    }

    pub fn set(&mut self, definition: NodeId, narrowed: NodeId) {
        let slot = self.slot(definition);
        self.undo.push((slot, self.narrowest[slot]));
        self.narrowest[slot] = narrowed.into();
    }
}
