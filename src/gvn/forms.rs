//! The nodes that are not in the function: forms, which only name a value, and stand-ins, which are
//! to be built.

use super::analysis::{Analysis, Number};
use super::body::{NodeId, Op, Point};
use crate::gvn::tables::grown;

impl<'f> Analysis<'_, 'f> {
    /// What `model` would be with other operands. It is nowhere, and has yet to get its term.
    pub fn add_form(&mut self, model: NodeId, operands: &[NodeId]) -> NodeId {
        let node = self.body.add_like(model, self.body.nodes[model].op, operands);
        self.body.nodes[node].since = node;
        *grown(&mut self.numbers, node) =
            Number { term: self.term(model), leader: node, proxy: node };
        *grown(&mut self.stands_for, node) = node.into();
        node
    }

    /// A node that is to be built at `point`, and to have the value of `form`.
    pub fn add_stand_in(
        &mut self,
        form: NodeId,
        op: Op<'f>,
        inputs: &[NodeId],
        point: Point,
    ) -> NodeId {
        let since = point.node.min(self.body.blocks[point.block].terminator);
        let node = self.add_form(form, inputs);
        let info = &mut self.body.nodes[node];
        (info.op, info.block, info.since) = (op, point.block, since);
        self.stands_for[node] = form.into();
        node
    }

    pub fn is_planned(&self, node: NodeId) -> bool {
        self.stands_for[node].is_some()
    }

    pub fn is_form(&self, node: NodeId) -> bool {
        self.stands_for[node] == node.into()
    }

    /// The form or the instruction that a stand-in is made for. Any other node, as it is.
    pub fn unfold(&self, node: NodeId) -> NodeId {
        self.stands_for[node].expand().unwrap_or(node)
    }
}
