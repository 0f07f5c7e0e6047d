//! Reads a function into a [`Body`].

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::{Body, Edge, Node, NodeId, Op, Operator};
use passes_kit::analysis::edges::edges_of;
use passes_kit::analysis::{Outcomes, memory, order};
use passes_kit::ir::{
    BlockId, Flow, Function, Gep, Inst, Intrinsic, Kind, Phi, Purity, Shape, Type, Value,
};

pub fn read<'f>(f: &Function<'f>) -> Body<'f> {
    let order = order::with_loops_together(&f.flow);
    let mut body = Body {
        blocks: SecondaryMap::with_capacity(f.flow.graph().ids().len()),
        edges: PrimaryMap::with_capacity(2 * order.len()),
        nodes: PrimaryMap::with_capacity(16 * order.len() + 64),
        order: order.clone(),
        written: Vec::new(),
        inputs: Vec::new(),
        strides: Vec::new(),
        has_passing_scopes: false,
        ids: FxHashMap::default(),
        operations: FxHashMap::default(),
    };
    body.blocks.resize(f.flow.graph().ids().len());
    for &block in &order {
        read_block(&mut body, f, block);
    }
    body.ids.reserve(body.nodes.len() * 3 / 2);
    let instructions = body.nodes.iter().filter(|(_, node)| !matches!(node.op, Op::Top));
    body.ids.extend(instructions.map(|(id, node)| (node.value, id)));
    for &block in &order {
        read_edges(&mut body, f, block);
    }
    body.written.reserve(2 * body.nodes.len());
    let mut slots = SecondaryMap::with_capacity(order.len());
    for &block in &order {
        read_operands(&mut body, f, block, &mut slots);
    }
    body.inputs.reserve(2 * body.written.len());
    body.inputs.extend(&body.written);
    name_states(&mut body, &f.flow);
    body
}

/// Gives each node the state of memory before it. A state is named after the node with which it
/// begins: a write, or the top of a block where different states meet.
fn name_states<'f>(body: &mut Body<'f>, flow: &Flow<'f>) {
    let (last_write, top) =
        (|block| body.blocks[block].last_write.expand(), |block| body.blocks[block].top);
    let on_entry = memory::states_on_entry(flow, &body.order, last_write, top);
    for &block in &body.order {
        let mut memory = on_entry[block];
        for id in body.instructions(block) {
            body.nodes[id].memory = memory;
            if body.nodes[id].writes {
                memory = id;
            }
        }
        body.blocks[block].memory_at_end = memory;
    }
}

fn read_block<'f>(body: &mut Body<'f>, f: &Function<'f>, block: BlockId) {
    let llvm_block = f.flow.graph().block(block);
    let top = body.nodes.next_key();
    body.nodes.push(Node { block, since: top, ..Node::outside(Op::Top, *llvm_block.terminator()) });
    let (mut follows_stop, mut last_write) = (false, None);
    for inst in llvm_block.instructions() {
        let op = classify(body, f, inst, block);
        let since = if matches!(op, Op::Phi) { top } else { body.nodes.next_key() };
        let SideEffects { writes, may_stop } = SideEffects::of(inst, op);
        last_write = writes.then(|| body.nodes.next_key()).or(last_write);
        body.nodes.push(Node { block, since, writes, follows_stop, ..Node::outside(op, *inst) });
        follows_stop |= may_stop;
    }
    let info = &mut body.blocks[block];
    (info.top, info.terminator) = (top, NodeId::new(body.nodes.len() - 1));
    (info.may_stop, info.last_write) = (follows_stop, last_write.into());
}

fn read_edges<'f>(body: &mut Body<'f>, f: &Function<'f>, from: BlockId) {
    let first = body.edges.len() as u32;
    let terminator = body.nodes[body.blocks[from].terminator].inst();
    for edge in edges_of(f.flow.graph(), from, terminator) {
        let retreats = body.blocks[edge.to].top <= body.blocks[from].top;
        let id = body.edges.push(Edge { from, to: edge.to, taken: edge.taken, retreats });
        body.blocks[edge.to].incoming.push(id);
    }
    body.blocks[from].outgoing = first..body.edges.len() as u32;
}

/// `slots` is scratch space: for each predecessor, its edge's place among the block's.
fn read_operands<'f>(
    body: &mut Body<'f>,
    f: &Function<'f>,
    block: BlockId,
    slots: &mut SecondaryMap<BlockId, usize>,
) {
    for (slot, &edge) in body.blocks[block].incoming.iter().enumerate() {
        slots[body.edges[edge].from] = slot;
    }
    for id in body.instructions(block) {
        let (inst, first) = (body.nodes[id].inst(), body.written.len());
        if matches!(body.nodes[id].op, Op::Phi)
            && let Kind::Phi(phi) = inst.kind()
        {
            body.written.resize(first + body.blocks[block].incoming.len(), id);
            for (from, value) in reachable_entries(f, phi) {
                body.written[first + slots[from]] = use_of(body, value, id);
            }
        } else {
            for value in inst.operands() {
                let operand = use_of(body, value, id);
                body.written.push(operand);
            }
        }
        let node = &mut body.nodes[id];
        (node.first_operand, node.operand_count) =
            (first as u32, (body.written.len() - first) as u32);
    }
}

/// Many an operand is the instruction just before its user.
fn use_of<'f>(body: &mut Body<'f>, value: Value<'f>, user: NodeId) -> NodeId {
    let previous = NodeId::new(user.index() - 1);
    let is_it = body.nodes[previous].value == value && !matches!(body.nodes[previous].op, Op::Top);
    let node = if is_it { previous } else { body.node_of(value) };
    body.nodes[node].uses += 1;
    node
}

fn classify<'f>(body: &mut Body<'f>, f: &Function<'f>, inst: Inst<'f>, block: BlockId) -> Op<'f> {
    match inst.kind() {
        Kind::Phi(_) => Op::Phi,
        Kind::Binary(op) => Op::Pure(Operator::Binary(op, scalar_bits(inst.ty()))),
        Kind::IntCompare(_) | Kind::FloatCompare(_) => {
            Outcomes::of_comparison(inst).map_or(Op::Opaque, |set| Op::Pure(Operator::Compare(set)))
        }
        Kind::Select(_) => Op::Pure(Operator::Select),
        Kind::Freeze => Op::Freeze,
        Kind::Gep(gep) => {
            address(body, f, gep).map(Op::Pure).unwrap_or_else(|| by_purity(body, inst))
        }
        Kind::Load(load) => match load.info() {
            info if info.is_unordered => Op::Load(info),
            info => Op::OrderedLoad(info),
        },
        Kind::Store(store) => match store.info() {
            info if info.is_unordered => Op::Store(info),
            _ => Op::Opaque,
        },
        Kind::Call(call) => match call.intrinsic() {
            Intrinsic::Assume => Op::Assume,
            Intrinsic::LifetimeStart => Op::LifetimeStart,
            Intrinsic::MemCopy if !call.is_volatile() => Op::Transfer,
            Intrinsic::MemSet if !call.is_volatile() => Op::Fill,
            Intrinsic::ScopeDeclaration => {
                body.has_passing_scopes |= block != BlockId::ENTRY;
                Op::Opaque
            }
            _ => by_purity(body, inst),
        },
        Kind::Alloca(_) | Kind::Branch(_) => Op::Opaque,
        _ => by_purity(body, inst),
    }
}

fn by_purity<'f>(body: &mut Body<'f>, inst: Inst<'f>) -> Op<'f> {
    let (operation, purity) = inst.operation();
    let op = match purity {
        Purity::Pure => Op::Pure,
        Purity::Reads => Op::Reader,
        _ => return Op::Opaque,
    };
    let next = body.operations.len() as u32;
    let number = *body.operations.entry(operation).or_insert(next);
    op(Operator::Other { number, is_commutative: operation.is_commutative })
}

fn address<'f>(body: &mut Body<'f>, f: &Function<'f>, gep: Gep<'f>) -> Option<Operator> {
    let (fields, own_strides) = gep.strides()?;
    let strides = body.strides.len() as u32;
    body.strides.extend(own_strides);
    Some(Operator::Address { fields, strides, bits: f.layout.index_bits(gep.ty()) as u8 })
}

/// What an instruction does besides giving its value.
#[derive(Default)]
struct SideEffects {
    writes: bool,
    may_stop: bool,
}

impl SideEffects {
    fn of(inst: Inst<'_>, op: Op<'_>) -> Self {
        match op {
            Op::Store(_) | Op::Fill | Op::Transfer | Op::LifetimeStart => {
                Self { writes: true, may_stop: false }
            }
            Op::Opaque | Op::OrderedLoad(_) | Op::Reader(_) | Op::Pure(Operator::Other { .. }) => {
                let effects = inst.effects();
                let may_stop = effects.unwinds || effects.may_not_return;
                let writes = effects.writes && !memory::only_pretends_to_write(inst);
                Self { writes, may_stop: may_stop || writes && inst.is_volatile() }
            }
            _ => Self::default(),
        }
    }
}

fn reachable_entries<'f>(
    f: &Function<'f>,
    phi: Phi<'f>,
) -> impl Iterator<Item = (BlockId, Value<'f>)> {
    let entries = phi.incoming().into_iter().map(|(from, value)| (f.flow.graph().id(from), value));
    entries.filter(|&(from, _)| f.flow.dominators().is_reachable(from))
}

pub fn scalar_bits(ty: Type<'_>) -> Option<u8> {
    if let Shape::Int { bits: bits @ ..=64 } = ty.shape() { Some(bits as u8) } else { None }
}
