//! What is known of the function: each node's number, where each term is at hand, and which edges
//! are live. `numbering` fills it in, and `pre` asks it about expressions that are not there yet.

use std::fmt;
use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};

use super::body::{Body, EdgeId, NodeId, Op, Operator, Point, scalar_bits};
use super::facts::Facts;
use super::memory::Memory;
use super::scoped::Scoped;
use super::terms::{Formula, Term, Terms};
use crate::gvn::tables::grown;
use passes_kit::ir::{BinaryOp, BlockId, Dominators, Function, Kind, Value};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Number {
    pub term: Term,
    /// The node that is to take its place, which dominates it; or else itself.
    pub leader: NodeId,
    /// The leader if that promises no more, at any depth, than the node does; or else one that is
    /// just like the node. Only this may be shown to LLVM, which would believe a leader's flags.
    pub proxy: NodeId,
}

pub struct Analysis<'a, 'f> {
    pub f: &'a Function<'f>,
    pub tree: &'a Dominators,
    pub body: Body<'f>,
    pub terms: Terms<'f>,
    pub numbers: SecondaryMap<NodeId, Number>,
    /// For each term, the nodes that compute it and have no other leader.
    pub providers: Scoped<'a, NodeId>,
    pub facts: Facts<'a>,
    pub memory: Memory<'a, 'f>,
    pub live_edges: EntitySet<EdgeId>,
    /// The constants `false` and `true`.
    pub truths: [NodeId; 2],
    leaves: SecondaryMap<NodeId, PackedOption<Term>>,
    /// For each node that is not in the function: the node whose value it will have, or itself if it
    /// is only a form.
    pub stands_for: SecondaryMap<NodeId, PackedOption<NodeId>>,
}

impl<'a, 'f> Analysis<'a, 'f> {
    /// Reads the function. No edge is live yet, and only constants and arguments have numbers.
    pub fn new(f: &'a Function<'f>) -> Self {
        let (tree, mut body) = (f.flow.dominators(), Body::read(f));
        let memory = Memory::new(&body);
        let truths = [0, 1].map(|truth| body.node_of(f.layout.bool().constant(truth)));
        let size = body.nodes.len();
        let mut analysis = Self {
            f,
            tree,
            terms: Terms::with_capacity(size),
            numbers: SecondaryMap::with_capacity(2 * size),
            providers: Scoped::new(tree, size * 2 / 3),
            facts: Facts::new(tree),
            memory,
            truths,
            live_edges: EntitySet::with_capacity(body.edges.len()),
            leaves: SecondaryMap::new(),
            stands_for: SecondaryMap::with_capacity(2 * size),
            body,
        };
        analysis.numbers.resize(size);
        analysis.leaves.resize(size);
        let last = analysis.body.order.last().map(|&block| analysis.body.blocks[block].terminator);
        for node in analysis.body.nodes.keys().filter(|&node| Some(node) > last) {
            analysis.numbers[node] = analysis.number_outsider(node);
        }
        analysis
    }

    pub fn into_body(self) -> Body<'f> {
        self.body
    }

    /// The node of any value, numbered if it is new.
    pub fn node_of(&mut self, value: Value<'f>) -> NodeId {
        let (next, node) = (self.body.nodes.next_key(), self.body.node_of(value));
        if node == next {
            self.numbers[node] = self.number_outsider(node);
        }
        node
    }

    fn number_outsider(&mut self, node: NodeId) -> Number {
        let value = self.body.nodes[node].value;
        let is_global_offset = matches!(self.body.nodes[node].op, Op::Constant(None));
        let Some((base, offset)) = is_global_offset
            .then(|| value.as_offset(self.f.layout))
            .flatten()
            .filter(|&(_, offset)| offset != 0)
        else {
            return self.as_leaf(node);
        };
        let base = self.node_of(base);
        let base = self.number_outsider(base).term;
        let term = self.terms.sum(base, offset, self.f.layout.index_bits(value.ty()) as u8);
        Number { term, leader: node, proxy: node }
    }

    /// The number of a node that equals no other.
    pub fn as_leaf(&mut self, node: NodeId) -> Number {
        let since = self.body.nodes[node].since;
        let term = self.leaves[node].expand().unwrap_or_else(|| self.terms.add_leaf(node, since));
        *grown(&mut self.leaves, node) = term.into();
        Number { term, leader: node, proxy: node }
    }

    pub fn term(&self, node: NodeId) -> Term {
        self.numbers[node].term
    }

    pub fn leader(&self, node: NodeId) -> NodeId {
        self.numbers[node].leader
    }

    /// The IR that LLVM may be shown for a node.
    pub fn shown(&self, node: NodeId) -> Value<'f> {
        self.body.nodes[self.numbers[node].proxy].value
    }

    pub fn int(&self, node: NodeId) -> Option<i64> {
        self.body.int(self.leader(node))
    }

    /// A node that has the term's value just before `point`.
    pub fn available(&self, term: Term, point: Point) -> Option<NodeId> {
        self.terms.everywhere(term).or_else(|| self.providers.get(term, point))
    }

    /// Whether a node of the function has run on every path to `point`.
    pub fn dominates(&self, node: NodeId, point: Point) -> bool {
        let node = &self.body.nodes[node];
        node.since == NodeId::ENTRY
            || node.since < point.node && self.tree.dominates(node.block, point.block)
    }

    /// Whether a node has its value on all the edges into a block, dead ones too. That of an
    /// `invoke` begins on its normal edge.
    pub fn is_there(&self, node: NodeId, top: Point) -> bool {
        let (body, block) = (&self.body, self.body.nodes[node].block);
        if node != body.blocks[block].terminator {
            return self.dominates(node, top);
        }
        let normal = self.f.flow.graph().successors(block)[0];
        body.blocks[normal].incoming.len() == 1 && self.tree.dominates(normal, top.block)
    }

    /// Each with its slot among all the block's incoming edges.
    pub fn live_incoming(&self, block: BlockId) -> impl Iterator<Item = (usize, EdgeId)> + Clone {
        let edges = self.body.blocks[block].incoming.iter().copied().enumerate();
        edges.filter(|&(_, edge)| self.live_edges.contains(edge))
    }

    pub fn is_live(&self, block: BlockId) -> bool {
        block == BlockId::ENTRY || self.live_incoming(block).next().is_some()
    }

    pub fn live_instructions(&self) -> impl Iterator<Item = NodeId> {
        let blocks = self.body.order.iter().filter(|&&block| self.is_live(block));
        blocks.flat_map(|&block| self.body.instructions(block))
    }

    /// The constant that a block's branch or switch chooses by.
    pub fn chosen_case(&self, block: BlockId) -> Option<Value<'f>> {
        let condition = &self.body.nodes
            [self.leader(*self.body.inputs_of(self.body.blocks[block].terminator).first()?)];
        (matches!(condition.op, Op::Constant(_)) && condition.value.is_int_constant())
            .then_some(condition.value)
    }

    /// The term of an operator on a range of the body's inputs.
    fn term_of(&mut self, operator: Operator, operands: Range<usize>) -> Term {
        let (numbers, body, terms) = (&self.numbers, &self.body, &mut self.terms);
        let term = |node: NodeId| numbers[node].term;
        let int = |node: NodeId| body.int(numbers[node].leader);
        match (operator, &body.inputs[operands]) {
            (Operator::Address { fields, strides, bits }, &[pointer, ref indices @ ..]) => {
                let strides = body.strides[strides as usize..].iter().copied();
                let indices = indices.iter().map(|&index| (term(index), int(index)));
                terms.address(term(pointer), fields, indices.zip(strides), bits)
            }
            (Operator::Binary(BinaryOp::Add, Some(bits)), &[base, addend])
                if let Some(addend) = int(addend) =>
            {
                terms.sum(term(base), addend, bits)
            }
            (Operator::Binary(BinaryOp::Add, Some(bits)), &[addend, base])
                if let Some(addend) = int(addend) =>
            {
                terms.sum(term(base), addend, bits)
            }
            (Operator::Binary(BinaryOp::Sub, Some(bits)), &[base, less])
                if let Some(less) = int(less) =>
            {
                terms.sum(term(base), less.wrapping_neg(), bits)
            }
            (Operator::Compare(outcomes), &[left, right]) => {
                let (pair, outcomes) = terms.relation(outcomes, term(left), term(right));
                terms.intern(Formula::Unary(Operator::Compare(outcomes), pair))
            }
            (_, operands) => terms.apply(operator, operands.iter().map(|&node| term(node))),
        }
    }

    /// The term of a pure node. The value of checked arithmetic has that of the plain operation.
    pub fn term_of_pure(&mut self, node: NodeId, operator: Operator) -> Term {
        if let (Operator::Other { .. }, &[pair]) = (operator, self.body.inputs_of(node))
            && let source = self.body.nodes[self.leader(pair)]
            && matches!(source.op, Op::Pure(Operator::Other { .. }))
            && let Kind::ExtractValue(extract) = self.body.nodes[node].value.kind()
            && let (Kind::Call(call), [0]) = (source.value.kind(), &extract.path()[..])
            && let Some((op, _)) = call.checked_op()
        {
            let sides = source.operands().start..source.operands().start + 2;
            return self.term_of(Operator::Binary(op, scalar_bits(extract.ty())), sides);
        }
        self.term_of(operator, self.body.nodes[node].operands())
    }
}

/// Prints each class that has several members.
impl fmt::Display for Analysis<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut members: Vec<_> =
            self.live_instructions().flat_map(|node| [self.leader(node), node]).collect();
        members.sort_by_key(|&node| (self.term(node), self.body.nodes[node].since, node));
        members.dedup();
        let classes = members.chunk_by(|&one, &other| self.term(one) == self.term(other));
        for class in classes.filter(|class| class.len() > 1) {
            let names: Vec<_> =
                class.iter().map(|&node| self.body.nodes[node].value.to_string()).collect();
            writeln!(out, "class {}", names.join(" = "))?;
        }
        Ok(())
    }
}
