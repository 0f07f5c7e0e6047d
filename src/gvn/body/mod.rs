//! The function as the pass sees it: nodes and edges in arrays, in an order that keeps each
//! loop together.

mod read;

use std::ops::Range;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use passes_kit::analysis::Outcomes;
use passes_kit::analysis::edges::Taken;
use passes_kit::ir::{AccessInfo, BinaryOp, BlockId, Inst, Operation, Value};
pub use read::{read, scalar_bits};

/// The function's own nodes come first, in the order in which they are visited. So of two that both
/// dominate some point, the one with the smaller id dominates the other.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);
entity_impl!(NodeId, "node");

impl NodeId {
    /// The top of the entry block, which is also the memory on entry.
    pub const ENTRY: Self = Self(0);
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeId(u32);
entity_impl!(EdgeId, "edge");

#[derive(Clone, Copy)]
pub enum Op<'f> {
    /// The top of a block. Where different states of memory meet, it is their merge.
    Top,
    /// With its number, if it is an integer that fits.
    Constant(Option<i64>),
    /// It has an operand for each of its block's incoming edges, in their order.
    Phi,
    /// A function of its operands.
    Pure(Operator),
    Freeze,
    /// A call that is a function of its operands and of memory.
    Reader(Operator),
    Load(AccessInfo<'f>),
    /// A volatile or ordered load. It stays, but shows later loads what is there.
    OrderedLoad(AccessInfo<'f>),
    Store(AccessInfo<'f>),
    /// A `memset` that is not volatile.
    Fill,
    /// A `memcpy` or `memmove` that is not volatile.
    Transfer,
    LifetimeStart,
    Assume,
    /// An argument, or an instruction that equals no other.
    Opaque,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    /// With the width of a scalar of up to 64 bits.
    Binary(BinaryOp, Option<u8>),
    Compare(Outcomes),
    /// A `getelementptr` whose index arithmetic has so many bits. It adds `fields`, and each index
    /// times its stride; these begin at `strides` in [`Body::strides`].
    Address {
        fields: i64,
        strides: u32,
        bits: u8,
    },
    Select,
    /// Anything else. Equal operations have one number.
    Other {
        number: u32,
        is_commutative: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Node<'f> {
    pub op: Op<'f>,
    /// For a node that PRE has made, the instruction that it is modelled on.
    pub value: Value<'f>,
    pub block: BlockId,
    /// The node from which on it has its value: itself, or for a phi its block's top.
    pub since: NodeId,
    /// The state of memory just before it: the last node that wrote or merged.
    pub memory: NodeId,
    pub uses: u32,
    /// Whether a new state of memory begins with it.
    writes: bool,
    /// Whether something earlier in its block may keep the program from getting here.
    pub follows_stop: bool,
    first_operand: u32,
    operand_count: u32,
}

impl<'f> Node<'f> {
    pub fn inst(&self) -> Inst<'f> {
        self.value.as_inst().expect("the node is an instruction")
    }

    /// Its part of [`Body::inputs`], and for a node of the function also of [`Body::written`].
    pub fn operands(&self) -> Range<usize> {
        self.first_operand as usize..(self.first_operand + self.operand_count) as usize
    }
}

/// All the edges from one block to another, as one.
pub struct Edge<'f> {
    pub from: BlockId,
    pub to: BlockId,
    pub taken: Taken<'f>,
    /// Whether it leads to a block that is visited no later. Every cycle has such an edge.
    pub retreats: bool,
}

#[derive(Clone, Default)]
pub struct BlockInfo {
    pub top: NodeId,
    pub terminator: NodeId,
    pub incoming: SmallVec<[EdgeId; 4]>,
    outgoing: Range<u32>,
    last_write: PackedOption<NodeId>,
    pub memory_at_end: NodeId,
    pub may_stop: bool,
}

/// A place in the function: just before a node, or at a block's end, which comes after its nodes.
#[derive(Clone, Copy)]
pub struct Point {
    pub block: BlockId,
    pub node: NodeId,
}

pub struct Body<'f> {
    /// The reachable blocks.
    pub order: Vec<BlockId>,
    pub blocks: SecondaryMap<BlockId, BlockInfo>,
    pub edges: PrimaryMap<EdgeId, Edge<'f>>,
    pub nodes: PrimaryMap<NodeId, Node<'f>>,
    /// The operands of all nodes, as the function has them.
    pub written: Vec<NodeId>,
    /// The same, but for those that a condition shows to equal something older.
    pub inputs: Vec<NodeId>,
    pub strides: Vec<i64>,
    /// Whether `noalias` scopes are declared where that may happen again, which begins them anew.
    pub has_passing_scopes: bool,
    ids: FxHashMap<Value<'f>, NodeId>,
    operations: FxHashMap<Operation<'f>, u32>,
}

impl<'f> Body<'f> {
    /// The node of any value. One that has none yet is taken to be there from the start.
    pub fn node_of(&mut self, value: Value<'f>) -> NodeId {
        *self.ids.entry(value).or_insert_with(|| {
            let op = if value.is_constant() { Op::Constant(value.as_int()) } else { Op::Opaque };
            self.nodes.push(Node::outside(op, value))
        })
    }

    /// A new node like `model`, but with these operands. It is nowhere in the function yet.
    pub fn add_like(&mut self, model: NodeId, op: Op<'f>, operands: &[NodeId]) -> NodeId {
        let (first_operand, operand_count) = (self.inputs.len() as u32, operands.len() as u32);
        self.inputs.extend_from_slice(operands);
        self.nodes.push(Node { op, first_operand, operand_count, ..self.nodes[model] })
    }

    pub fn inputs_of(&self, node: NodeId) -> &[NodeId] {
        &self.inputs[self.nodes[node].operands()]
    }

    /// The operands of one of the function's own nodes, as the function has them.
    pub fn written_of(&self, node: NodeId) -> &[NodeId] {
        &self.written[self.nodes[node].operands()]
    }

    pub fn int(&self, node: NodeId) -> Option<i64> {
        if let Op::Constant(int) = self.nodes[node].op { int } else { None }
    }

    pub fn is_constant(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].op, Op::Constant(_))
    }

    pub fn is_load(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].op, Op::Load(_))
    }

    pub fn is_phi_of(&self, node: NodeId, block: BlockId) -> bool {
        matches!(self.nodes[node].op, Op::Phi) && self.nodes[node].block == block
    }

    pub fn is_address(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].op, Op::Pure(Operator::Address { .. }))
    }

    /// A block's instructions, first to last.
    pub fn instructions(&self, block: BlockId) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        let BlockInfo { top, terminator, .. } = self.blocks[block];
        (top.0 + 1..terminator.0 + 1).map(NodeId)
    }

    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = NodeId> {
        self.instructions(block).take_while(|&node| matches!(self.nodes[node].op, Op::Phi))
    }

    pub fn outgoing(&self, block: BlockId) -> impl ExactSizeIterator<Item = EdgeId> + use<> {
        self.blocks[block].outgoing.clone().map(EdgeId)
    }

    pub fn before(&self, node: NodeId) -> Point {
        Point { block: self.nodes[node].block, node }
    }

    pub fn end_of(&self, block: BlockId) -> Point {
        Point { block, node: NodeId(self.blocks[block].terminator.0 + 1) }
    }

    /// The end of the block that an edge leaves.
    pub fn start_of(&self, edge: EdgeId) -> Point {
        self.end_of(self.edges[edge].from)
    }

    pub fn top_of(&self, block: BlockId) -> Point {
        self.before(self.blocks[block].top)
    }

    pub fn is_end(&self, point: Point) -> bool {
        point.node > self.blocks[point.block].terminator
    }

    pub fn memory_at(&self, point: Point) -> NodeId {
        if self.is_end(point) {
            self.blocks[point.block].memory_at_end
        } else {
            self.nodes[point.node].memory
        }
    }

    /// Whether something in its block may keep the program from getting to `point`.
    pub fn may_stop_before(&self, point: Point) -> bool {
        if self.is_end(point) {
            self.blocks[point.block].may_stop
        } else {
            self.nodes[point.node].follows_stop
        }
    }

    /// Nothing can come before a `catchswitch`.
    pub fn can_insert_at(&self, point: Point) -> bool {
        !self.is_end(point)
            || self.nodes[self.blocks[point.block].terminator].inst().can_insert_before()
    }

    pub fn has_retreating_edge(&self, block: BlockId) -> bool {
        // The edges are in the order of their sources.
        self.blocks[block].incoming.last().is_some_and(|&edge| self.edges[edge].retreats)
    }

    /// Whether a node that is there within or below `block` was so before the block began.
    pub fn is_above(&self, node: NodeId, block: BlockId) -> bool {
        self.nodes[node].since < self.blocks[block].top
    }
}

impl<'f> Node<'f> {
    fn outside(op: Op<'f>, value: Value<'f>) -> Self {
        Self {
            op,
            value,
            block: BlockId::ENTRY,
            since: NodeId::ENTRY,
            memory: NodeId::ENTRY,
            uses: 0,
            writes: false,
            follows_stop: false,
            first_operand: 0,
            operand_count: 0,
        }
    }
}
