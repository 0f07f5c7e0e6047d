//! A function, or all of a module's, as a network of nodes, each of which computes a fact from its inputs'
//! facts.

use std::ops;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use smallvec::SmallVec;

use super::fact::Fact;
use passes_kit::analysis::Range;
use passes_kit::ir::{
    Adjacency, BinaryOp, Block, CastKind, Inst, Intrinsic, Kind, Layout, PoisonFlags, Predicate,
    Sign, Target, Use,
};

/// Nodes are numbered in dominator order, so only a phi or a block has an input that comes after
/// it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);
entity_impl!(NodeId, "node");

pub struct Network<'f> {
    pub nodes: PrimaryMap<NodeId, Node<'f>>,
    /// Each node's fact: final for [`Op::Given`], and at first [`Fact::Never`] for the rest.
    pub facts: PrimaryMap<NodeId, Fact<'f>>,
    pub inputs: Adjacency<NodeId>,
    pub users: Adjacency<NodeId>,
    /// In the order of their nodes.
    pub parts: Vec<Part<'f>>,
    pub layout: Layout<'f>,
}

/// One function's share of the network.
pub struct Part<'f> {
    pub target: Target<'f>,
    pub nodes: ops::Range<usize>,
    /// The node of the entry block.
    pub entry: NodeId,
    pub has_unreachable_blocks: bool,
    pub decisions: Vec<Decision<'f>>,
    /// Each `ret` of a value: the nodes of its block and of the value.
    pub returns: Vec<(NodeId, NodeId)>,
    /// The operands that a guard has narrowed.
    pub guarded_uses: Vec<(Use<'f>, NodeId)>,
}

impl Part<'_> {
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.nodes.clone().map(NodeId::new)
    }
}

impl<'f> Network<'f> {
    /// The part that holds an instruction's node.
    pub fn part_of(&self, node: NodeId) -> &Part<'f> {
        &self.parts[self.parts.partition_point(|part| part.nodes.end <= node.index())]
    }

    /// Whether a node merges what several functions hand to it.
    pub fn is_port(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].op, Op::Phi) && self.nodes[node].inst.is_none()
    }

    /// The nodes of a block's instructions, which lie between its own and the next block's.
    pub fn instructions(&self, block: NodeId) -> impl Iterator<Item = NodeId> {
        let later = (block.index() + 1..self.nodes.len()).map(NodeId::new);
        later
            .take_while(|&node| !matches!(self.nodes[node].op, Op::Block))
            .filter(|&node| self.nodes[node].block.is_some())
    }

    /// Whether a block may run, or an edge be taken.
    pub fn is_live(&self, node: NodeId) -> bool {
        !self.facts[node].is_never()
    }
}

/// A terminator that chooses an edge by a value.
pub struct Decision<'f> {
    pub terminator: Inst<'f>,
    pub block: NodeId,
    pub condition: NodeId,
    /// Each successor once, with the node of the edge to it.
    pub edges: SmallVec<[(Block<'f>, NodeId); 2]>,
}

#[derive(Clone, Copy)]
pub struct Node<'f> {
    pub op: Op<'f>,
    /// The instruction whose value it is.
    pub inst: Option<Inst<'f>>,
    /// The width of its range, if it can have one.
    pub bits: Option<u32>,
    /// The node of its instruction's block.
    pub block: PackedOption<NodeId>,
}

impl<'f> Node<'f> {
    /// One that is no instruction's.
    pub fn new(op: Op<'f>, bits: Option<u32>) -> Self {
        Self { op, inst: None, bits, block: None.into() }
    }
}

/// Unless it says otherwise, a node's inputs are its instruction's operands.
#[derive(Clone, Copy)]
pub enum Op<'f> {
    /// A constant, an argument, or an instruction whose operands tell nothing. It has no inputs.
    Given,
    /// Anything that LLVM's folder may know, once its operands are constants.
    Fold,
    Binary(BinaryOp, PoisonFlags),
    FloatBinary,
    /// The struct of a result and its overflow bit. `bits` is the result's.
    WithOverflow(BinaryOp, Sign),
    /// With the width of the operands.
    Compare(Predicate, Option<u32>),
    /// With the width of the operand, as for `Truncate`.
    Extend(Sign, u32),
    Truncate(PoisonFlags, u32),
    Abs(PoisonFlags),
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    /// A `getelementptr` that cannot wrap round to null.
    NonNullGep,
    Select,
    Freeze,
    GetField(u32),
    SetField {
        index: u32,
        count: u32,
    },
    /// Inputs: for each entry, its edge and its value. Without an instruction it is a *port*: an argument, a
    /// result or a field in memory, whose entries are the blocks that hand it a value.
    Phi,

    /// A value from another function. Inputs: its port, what it declares, and for a load its address.
    Receive,
    /// Inputs: a value, and the value to which it stands in this relation.
    Narrow(Predicate),
    /// Inputs: a value, and the constants of which it is one.
    OneOf,
    /// Inputs: a value, and what is known of its sum with this constant.
    NarrowBySum(i64),

    /// Inputs: the edges that lead to it, or for an entry block the blocks that call it.
    Block,
    /// Inputs: its block, a condition, and the constants for which it is taken.
    EdgeIfAmong,
    /// Inputs: its block, a condition, and the constants for which it is not taken.
    EdgeUnlessAmong,
    /// An edge of an `indirectbr`. Inputs: its block and the address.
    EdgeIfAddressOf(Block<'f>),
}

impl<'f> Op<'f> {
    pub fn of(inst: Inst<'f>, kind: Kind<'f>) -> Self {
        let operand_bits = || Range::bits_of(inst.operand(0).ty());
        match kind {
            Kind::Phi(_) => Op::Phi,
            Kind::Select(_) => Op::Select,
            Kind::FloatBinary(_) => Op::FloatBinary,
            Kind::Freeze => Op::Freeze,
            Kind::Branch(_) | Kind::Store(_) => Op::Given,
            Kind::Binary(op) => Op::Binary(op, inst.flags()),
            Kind::IntCompare(predicate) => Op::Compare(predicate, operand_bits()),
            Kind::Cast(_, cast) => match (cast, Range::bits_of(inst.ty()).and(operand_bits())) {
                (CastKind::Extend(sign), Some(from)) => Op::Extend(sign, from),
                (CastKind::Truncate, Some(from)) => Op::Truncate(inst.flags(), from),
                _ => Op::Fold,
            },
            Kind::Gep(gep) if gep.keeps_non_null() => Op::NonNullGep,
            Kind::ExtractValue(extract) if let [index] = extract.path()[..] => Op::GetField(index),
            Kind::InsertValue(insert)
                if let ([index], Some(count)) =
                    (&insert.path()[..], Fact::field_count(inst.ty())) =>
            {
                Op::SetField { index: *index, count }
            }
            Kind::Call(call) => match call.intrinsic() {
                Intrinsic::Other if !inst.may_fold() => Op::Given,
                _ if let Some(op) = call.binary_op() => Op::Binary(op, PoisonFlags::default()),
                _ if let Some((op, sign)) = call.checked_op()
                    && operand_bits().is_some() =>
                {
                    Op::WithOverflow(op, sign)
                }
                Intrinsic::Abs if operand_bits().is_some() => {
                    Op::Abs(PoisonFlags::no_wrap_if(|sign| {
                        sign == Sign::Signed && !inst.operand(1).is_zero()
                    }))
                }
                Intrinsic::LeadingZeros if operand_bits().is_some() => Op::LeadingZeros,
                Intrinsic::TrailingZeros if operand_bits().is_some() => Op::TrailingZeros,
                Intrinsic::CountOnes if operand_bits().is_some() => Op::CountOnes,
                _ if inst.may_fold() => Op::Fold,
                _ => Op::Given,
            },
            _ if inst.may_fold() => Op::Fold,
            _ => Op::Given,
        }
    }
}
