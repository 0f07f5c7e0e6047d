//! How a function's nodes are joined to those of the rest of the module.

use crate::constprop::network::NodeId;
use passes_kit::ir::{Inst, Setting, Value};

pub trait Links<'f> {
    /// The node that has the value of a call or a load, if that comes from elsewhere.
    fn origin(&self, inst: Inst<'f>, setting: Setting) -> Option<NodeId>;

    /// Takes note of what a call or a store hands on. `block` is the node of its block, and `read` gives that
    /// of an operand.
    fn send(&mut self, inst: Inst<'f>, block: NodeId, read: &mut dyn FnMut(Value<'f>) -> NodeId);
}

/// Where a function begins.
#[derive(Default)]
pub struct Start<'f> {
    /// The node that is live if it is called. Without one, it always may be.
    pub called: Option<NodeId>,
    /// The nodes of the arguments of which more is known than they declare.
    pub arguments: Vec<(Value<'f>, NodeId)>,
}
