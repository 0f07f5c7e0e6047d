//! What the attempts for earlier values tell of their users. Values come up operands first.

use cranelift_entity::EntitySet;

use crate::gvn::body::NodeId;

#[derive(Default)]
pub struct History {
    /// The nodes that too many paths lack. So do their users, below the same join.
    pub lacking: EntitySet<NodeId>,
    /// Those of them that it has not helped to carry. It will not help their users.
    pub hopeless: EntitySet<NodeId>,
    /// The loads whose addresses the loop has accessed in an earlier iteration, and that stay.
    pub commoned: EntitySet<NodeId>,
    /// The phis that stand for an expression which is large enough for more than the plain strategy.
    pub large: EntitySet<NodeId>,
}
