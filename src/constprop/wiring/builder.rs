//! A network while its nodes are being added.

use cranelift_entity::PrimaryMap;

use crate::constprop::fact::Fact;
use crate::constprop::network::{Network, Node, NodeId, Op, Part};
use passes_kit::analysis::Range;
use passes_kit::ir::{Adjacency, Layout, Type};

#[derive(Default)]
pub struct NetworkBuilder<'f> {
    pub nodes: PrimaryMap<NodeId, Node<'f>>,
    pub parts: Vec<Part<'f>>,
    facts: PrimaryMap<NodeId, Fact<'f>>,
    /// Each user with one of its inputs.
    wires: Vec<(NodeId, NodeId)>,
}

impl<'f> NetworkBuilder<'f> {
    pub fn for_blocks(blocks: usize) -> Self {
        Self {
            nodes: PrimaryMap::with_capacity(16 * blocks),
            parts: Vec::new(),
            facts: PrimaryMap::with_capacity(16 * blocks),
            wires: Vec::with_capacity(28 * blocks),
        }
    }

    pub fn push(&mut self, node: Node<'f>, fact: Fact<'f>, inputs: &[NodeId]) -> NodeId {
        let id = self.nodes.push(node);
        self.facts.push(fact);
        self.connect(id, inputs);
        id
    }

    /// A node that is no instruction's.
    pub fn add(&mut self, op: Op<'f>, bits: Option<u32>, inputs: &[NodeId]) -> NodeId {
        self.push(Node::new(op, bits), Fact::Never, inputs)
    }

    pub fn add_given(&mut self, ty: Type<'f>, fact: Fact<'f>) -> NodeId {
        self.push(Node::new(Op::Given, Range::bits_of(ty)), fact, &[])
    }

    pub fn add_port(&mut self, ty: Type<'f>) -> NodeId {
        self.add(Op::Phi, Range::bits_of(ty), &[])
    }

    /// Gives a node further inputs.
    pub fn connect(&mut self, user: NodeId, inputs: &[NodeId]) {
        self.wires.extend(inputs.iter().map(|&input| (user, input)));
    }

    pub fn finish(self, layout: Layout<'f>) -> Network<'f> {
        let wires = self.wires.iter().copied();
        Network {
            inputs: Adjacency::new(self.nodes.len(), wires.clone()),
            users: Adjacency::new(self.nodes.len(), wires.map(|(user, input)| (input, user))),
            nodes: self.nodes,
            facts: self.facts,
            parts: self.parts,
            layout,
        }
    }
}
