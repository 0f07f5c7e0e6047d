//! The edits that have been decided on.

use cranelift_entity::EntitySet;

use super::body::{EdgeId, NodeId, Point};
use super::memory::Content;
use super::weakening::Weakening;
use passes_kit::ir::BlockId;

#[derive(Default)]
pub struct Plan<'f> {
    pub weakening: Weakening<'f>,
    /// The instructions some of whose inputs are not as written.
    pub substitutions: Vec<NodeId>,
    pub dead_blocks: Vec<BlockId>,
    pub silent_stores: Vec<NodeId>,
    /// The loads from which a part is cut, though another of their bytes might be poison.
    pub frozen_loads: EntitySet<NodeId>,
    /// Each is right without those after it.
    pub replacements: Vec<Replacement>,
    /// Whether the edits will show constants that the numbering did not know.
    pub reveals_constants: bool,
}

impl Plan<'_> {
    pub fn is_empty(&self) -> bool {
        self.substitutions.is_empty()
            && self.dead_blocks.is_empty()
            && self.silent_stores.is_empty()
            && self.replacements.is_empty()
    }
}

pub struct Replacement {
    pub node: NodeId,
    pub by: NodeId,
    /// What must be built first.
    pub steps: Vec<Step>,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// An equal value dominates it.
    Redundant,
    /// It is cut from another value.
    Coerced,
    /// Every path to it has its value.
    Merged,
    /// One path gets a copy.
    Completed,
    /// The copy is before a loop, and needs no phi.
    Hoisted,
    /// Its pieces are loaded at once.
    Gathered,
}

/// A new node, and how to build it. Only a phi can have an input that is built later.
#[derive(Clone, Copy)]
pub struct Step {
    pub node: NodeId,
    pub recipe: Recipe,
}

#[derive(Clone, Copy)]
pub enum Recipe {
    Phi,
    /// A phi that turned out to be this node.
    Same(NodeId),
    Copy {
        edge: EdgeId,
        is_speculative: bool,
        /// Whether it runs in the trip of a loop before the one that needs its value.
        is_trip_early: bool,
    },
    /// Its input plus so many bytes, with no flags.
    Offset {
        edge: EdgeId,
        bytes: i64,
    },
    Cut {
        content: Content,
        point: Point,
    },
    /// Its inputs are those of `model`'s kind: a condition and two values.
    Select {
        model: NodeId,
        point: Point,
    },
    Gather(Gathering),
}

impl Recipe {
    /// The edge on which it is built, if on any.
    pub fn edge(self) -> Option<EdgeId> {
        match self {
            Self::Copy { edge, .. } | Self::Offset { edge, .. } => Some(edge),
            _ => None,
        }
    }
}

/// One load in the place of several neighbours, which are in one block.
#[derive(Clone, Copy)]
pub struct Gathering {
    /// The load with the lowest address.
    pub lowest: NodeId,
    /// The one that runs last, and so where the new one goes.
    pub last: NodeId,
    pub bytes: u8,
    /// Whether the bytes are wanted in the order opposite to the target's.
    pub is_swapped: bool,
    /// How many zero bits go below them.
    pub shift: u8,
}
