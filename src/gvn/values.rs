//! The table of values: each node's number, where each term is at hand, and which edges are live.
//!
//! It also holds the nodes that are not in the function: *forms*, which only name a value, and
//! *stand-ins*, which are to be built.

use std::fmt;
use std::ops::{Index, Range};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use passes_kit::ir::{BinaryOp, BlockId, Dominators, Function, Kind, Value};

use super::body::{Body, EdgeId, Node, NodeId, Op, Operator, Point, scalar_bits};
use super::scoped::Scoped;
use super::tables::grown;
use super::terms::{Formula, Term, Terms};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Number {
    pub term: Term,
    /// The node that is to take its place, which dominates it; or else itself.
    pub leader: NodeId,
    /// The leader if that has no more annotations, at any depth, than the node; or else one that is
    /// just like the node. Only this may be shown to LLVM, which would believe a leader's flags.
    pub proxy: NodeId,
}

/// An edge into a block.
#[derive(Clone, Copy)]
pub struct Entry {
    pub edge: EdgeId,
    /// Its place among the block's edges, and so among a phi's operands.
    pub slot: usize,
}

pub struct Values<'a, 'f> {
    f: &'a Function<'f>,
    tree: &'a Dominators,
    body: Body<'f>,
    terms: Terms<'f>,
    numbers: SecondaryMap<NodeId, Number>,
    /// For each term, the nodes that compute it and have no other leader.
    providers: Scoped<'a, NodeId>,
    live_edges: EntitySet<EdgeId>,
    /// The constants `false` and `true`.
    truths: [NodeId; 2],
    leaves: SecondaryMap<NodeId, PackedOption<Term>>,
    /// For each node that is not in the function: the node whose value it will have, or itself if it
    /// is only a form.
    stands_for: SecondaryMap<NodeId, PackedOption<NodeId>>,
}

impl<'f> Index<NodeId> for Values<'_, 'f> {
    type Output = Node<'f>;

    fn index(&self, node: NodeId) -> &Node<'f> {
        &self.body.nodes[node]
    }
}

impl<'a, 'f> Values<'a, 'f> {
    /// No edge is live yet, and only constants and arguments have numbers.
    pub fn new(f: &'a Function<'f>, mut body: Body<'f>) -> Self {
        let truths = [0, 1].map(|truth| body.node_of(f.layout.bool().constant(truth)));
        let (tree, size) = (f.flow.dominators(), body.nodes.len());
        let mut values = Self {
            f,
            tree,
            terms: Terms::with_capacity(size),
            numbers: SecondaryMap::with_capacity(2 * size),
            providers: Scoped::new(tree, size * 2 / 3),
            truths,
            live_edges: EntitySet::with_capacity(body.edges.len()),
            leaves: SecondaryMap::new(),
            stands_for: SecondaryMap::with_capacity(2 * size),
            body,
        };
        values.numbers.resize(size);
        values.leaves.resize(size);
        let last = values.body.order.last().map(|&block| values.body.blocks[block].terminator);
        for node in values.body.nodes.keys().filter(|&node| Some(node) > last) {
            values.numbers[node] = values.number_outsider(node);
        }
        values
    }

    pub fn function(&self) -> &'a Function<'f> {
        self.f
    }

    pub fn tree(&self) -> &'a Dominators {
        self.tree
    }

    pub fn body(&self) -> &Body<'f> {
        &self.body
    }

    pub fn terms(&self) -> &Terms<'f> {
        &self.terms
    }

    /// For interning further terms, which changes none that there is.
    pub fn terms_mut(&mut self) -> &mut Terms<'f> {
        &mut self.terms
    }

    /// All that the edits need.
    pub fn into_body(self) -> (Body<'f>, EntitySet<EdgeId>) {
        (self.body, self.live_edges)
    }
}

/// Numbers.
impl<'f> Values<'_, 'f> {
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

    pub fn number(&self, node: NodeId) -> Number {
        self.numbers[node]
    }

    pub fn set_number(&mut self, node: NodeId, number: Number) {
        self.numbers[node] = number;
    }

    /// Puts an equal node in the place of an operand.
    pub fn set_input(&mut self, user: NodeId, slot: usize, input: NodeId) {
        let first = self.body.nodes[user].operands().start;
        self.body.inputs[first + slot] = input;
    }

    pub fn inputs(&self, node: NodeId) -> &[NodeId] {
        self.body.inputs_of(node)
    }

    pub fn term(&self, node: NodeId) -> Term {
        self.numbers[node].term
    }

    pub fn leader(&self, node: NodeId) -> NodeId {
        self.numbers[node].leader
    }

    pub fn proxy(&self, node: NodeId) -> NodeId {
        self.numbers[node].proxy
    }

    /// Where the last ingredient of a node's term is defined.
    pub fn born(&self, node: NodeId) -> NodeId {
        self.terms.born(self.term(node))
    }

    pub fn int(&self, node: NodeId) -> Option<i64> {
        self.body.int(self.leader(node))
    }

    pub fn is_constant(&self, node: NodeId) -> bool {
        self.body.is_constant(self.leader(node))
    }

    /// The constant `false` or `true`.
    pub fn truth(&self, truth: bool) -> NodeId {
        self.truths[usize::from(truth)]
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

/// Where values are at hand.
impl Values<'_, '_> {
    /// Says that a node has a term's value after `point`.
    pub fn provide(&mut self, term: Term, point: Point, node: NodeId) {
        self.providers.insert(term, point, node);
    }

    /// Forgets the providers from a node on.
    pub fn rewind(&mut self, node: NodeId) {
        self.providers.rewind(node);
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

    /// The place in the dominator tree's preorder of the last block before this one that computes
    /// the term, on whatever path.
    pub fn last_provider_before(&self, term: Term, block: BlockId) -> Option<u32> {
        self.providers.last_before(term, self.tree.number(block))
    }

    /// Returns whether the edge was dead until now.
    pub fn enliven(&mut self, edge: EdgeId) -> bool {
        self.live_edges.insert(edge)
    }

    pub fn is_edge_live(&self, edge: EdgeId) -> bool {
        self.live_edges.contains(edge)
    }

    pub fn live_entries(&self, block: BlockId) -> impl Iterator<Item = Entry> + Clone {
        let all = self.body.blocks[block].incoming.iter().enumerate();
        all.map(|(slot, &edge)| Entry { edge, slot }).filter(|entry| self.is_edge_live(entry.edge))
    }

    pub fn is_live(&self, block: BlockId) -> bool {
        block == BlockId::ENTRY || self.live_entries(block).next().is_some()
    }

    pub fn live_instructions(&self) -> Vec<NodeId> {
        let mut live = Vec::with_capacity(self.body.nodes.len());
        for &block in self.body.order.iter().filter(|&&block| self.is_live(block)) {
            live.extend(self.body.instructions(block));
        }
        live
    }
}

/// Forms and stand-ins.
impl<'f> Values<'_, 'f> {
    /// What `model` would be with other operands. It is nowhere, and has yet to get its term.
    pub fn add_form(&mut self, model: NodeId, operands: &[NodeId]) -> NodeId {
        let node = self.body.add_like(model, self[model].op, operands);
        self.body.nodes[node].since = node;
        *grown(&mut self.numbers, node) =
            Number { term: self.term(model), leader: node, proxy: node };
        *grown(&mut self.stands_for, node) = node.into();
        node
    }

    pub fn set_term(&mut self, form: NodeId, term: Term) {
        self.numbers[form].term = term;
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

/// Prints each class that has several members.
impl fmt::Display for Values<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut members: Vec<_> = self
            .live_instructions()
            .into_iter()
            .flat_map(|node| [self.leader(node), node])
            .collect();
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
