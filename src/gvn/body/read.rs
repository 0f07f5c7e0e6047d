//! Reads a function into a [`Body`].

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::{Body, Edge, Node, NodeId, Op, Operator};
use passes_kit::analysis::edges::edges_of;
use passes_kit::analysis::{Outcomes, memory, order};
use passes_kit::ir::{
    BlockId, Flow, Function, Gep, Inst, Intrinsic, Kind, Phi, Purity, Shape, Type, Value,
};

impl<'f> Body<'f> {
    pub fn read(f: &Function<'f>) -> Self {
        let order = order::with_loops_together(&f.flow);
        let mut body = Self {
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
            body.read_block(f, block);
        }
        body.ids.reserve(body.nodes.len() * 3 / 2);
        let instructions = body.nodes.iter().filter(|(_, node)| !matches!(node.op, Op::Top));
        body.ids.extend(instructions.map(|(id, node)| (node.value, id)));
        for &block in &order {
            body.read_edges(f, block);
        }
        body.written.reserve(2 * body.nodes.len());
        let mut slots = SecondaryMap::with_capacity(order.len());
        for &block in &order {
            body.read_operands(f, block, &mut slots);
        }
        body.inputs.reserve(2 * body.written.len());
        body.inputs.extend(&body.written);
        body.name_states(&f.flow);
        body
    }

    /// Gives each node the state of memory before it. A state is named after the node with which it
    /// begins: a write, or the top of a block where different states meet.
    fn name_states(&mut self, flow: &Flow<'f>) {
        let (last_write, top) =
            (|block| self.blocks[block].last_write.expand(), |block| self.blocks[block].top);
        let on_entry = memory::states_on_entry(flow, &self.order, last_write, top);
        for &block in &self.order {
            let mut memory = on_entry[block];
            for id in self.instructions(block) {
                self.nodes[id].memory = memory;
                if self.nodes[id].writes {
                    memory = id;
                }
            }
            self.blocks[block].memory_at_end = memory;
        }
    }

    fn read_block(&mut self, f: &Function<'f>, block: BlockId) {
        let llvm_block = f.flow.graph().block(block);
        let top = self.nodes.next_key();
        self.nodes.push(Node {
            block,
            since: top,
            ..Node::outside(Op::Top, *llvm_block.terminator())
        });
        let (mut follows_stop, mut last_write) = (false, None);
        for inst in llvm_block.instructions() {
            let op = self.classify(f, inst, block);
            let since = if matches!(op, Op::Phi) { top } else { self.nodes.next_key() };
            let Conduct { writes, may_stop } = Conduct::of(inst, op);
            last_write = writes.then(|| self.nodes.next_key()).or(last_write);
            self.nodes.push(Node {
                block,
                since,
                writes,
                follows_stop,
                ..Node::outside(op, *inst)
            });
            follows_stop |= may_stop;
        }
        let info = &mut self.blocks[block];
        (info.top, info.terminator) = (top, NodeId::new(self.nodes.len() - 1));
        (info.may_stop, info.last_write) = (follows_stop, last_write.into());
    }

    fn read_edges(&mut self, f: &Function<'f>, from: BlockId) {
        let first = self.edges.len() as u32;
        let terminator = self.nodes[self.blocks[from].terminator].inst();
        for edge in edges_of(f.flow.graph(), from, terminator) {
            let retreats = self.blocks[edge.to].top <= self.blocks[from].top;
            let id = self.edges.push(Edge { from, to: edge.to, taken: edge.taken, retreats });
            self.blocks[edge.to].incoming.push(id);
        }
        self.blocks[from].outgoing = first..self.edges.len() as u32;
    }

    /// `slots` is scratch space: for each predecessor, its edge's place among the block's.
    fn read_operands(
        &mut self,
        f: &Function<'f>,
        block: BlockId,
        slots: &mut SecondaryMap<BlockId, usize>,
    ) {
        for (slot, &edge) in self.blocks[block].incoming.iter().enumerate() {
            slots[self.edges[edge].from] = slot;
        }
        for id in self.instructions(block) {
            let (inst, first) = (self.nodes[id].inst(), self.written.len());
            if matches!(self.nodes[id].op, Op::Phi)
                && let Kind::Phi(phi) = inst.kind()
            {
                self.written.resize(first + self.blocks[block].incoming.len(), id);
                for (from, value) in reachable_entries(f, phi) {
                    self.written[first + slots[from]] = self.use_of(value, id);
                }
            } else {
                for value in inst.operands() {
                    let operand = self.use_of(value, id);
                    self.written.push(operand);
                }
            }
            let node = &mut self.nodes[id];
            (node.first_operand, node.operand_count) =
                (first as u32, (self.written.len() - first) as u32);
        }
    }

    /// Many an operand is the instruction just before its user.
    fn use_of(&mut self, value: Value<'f>, user: NodeId) -> NodeId {
        let previous = NodeId::new(user.index() - 1);
        let is_it =
            self.nodes[previous].value == value && !matches!(self.nodes[previous].op, Op::Top);
        let node = if is_it { previous } else { self.node_of(value) };
        self.nodes[node].uses += 1;
        node
    }

    fn classify(&mut self, f: &Function<'f>, inst: Inst<'f>, block: BlockId) -> Op<'f> {
        match inst.kind() {
            Kind::Phi(_) => Op::Phi,
            Kind::Binary(op) => Op::Pure(Operator::Binary(op, scalar_bits(inst.ty()))),
            Kind::Compare(_) => Outcomes::of_comparison(inst)
                .map_or(Op::Opaque, |set| Op::Pure(Operator::Compare(set))),
            Kind::Select(_) => Op::Pure(Operator::Select),
            Kind::Freeze => Op::Freeze,
            Kind::Gep(gep) => {
                self.address(f, gep).map(Op::Pure).unwrap_or_else(|| self.by_purity(inst))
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
                    self.has_passing_scopes |= block != BlockId::ENTRY;
                    Op::Opaque
                }
                _ => self.by_purity(inst),
            },
            Kind::Alloca(_) | Kind::Branch(_) => Op::Opaque,
            _ => self.by_purity(inst),
        }
    }

    fn by_purity(&mut self, inst: Inst<'f>) -> Op<'f> {
        let (operation, purity) = inst.operation();
        let op = match purity {
            Purity::Pure => Op::Pure,
            Purity::Reads => Op::Reader,
            Purity::Impure => return Op::Opaque,
        };
        let next = self.operations.len() as u32;
        let number = *self.operations.entry(operation).or_insert(next);
        op(Operator::Other { number, is_commutative: operation.is_commutative })
    }

    fn address(&mut self, f: &Function<'f>, gep: Gep<'f>) -> Option<Operator> {
        let (fields, own_strides) = gep.strides()?;
        let strides = self.strides.len() as u32;
        self.strides.extend(own_strides);
        Some(Operator::Address { fields, strides, bits: f.layout.index_bits(gep.ty()) as u8 })
    }
}

/// What an instruction does besides giving its value.
#[derive(Default)]
struct Conduct {
    writes: bool,
    may_stop: bool,
}

impl Conduct {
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
