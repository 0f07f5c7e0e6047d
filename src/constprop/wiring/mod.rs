//! Builds the network, in one walk down the dominator tree.

mod builder;
mod conditions;
mod guards;
mod links;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fact::Fact;
use super::network::{Decision, Network, Node, NodeId, Op, Part};
pub use builder::NetworkBuilder;
use guards::Guards;
pub use links::{Links, Start};
use passes_kit::analysis::Range;
use passes_kit::analysis::edges::{Edge, Taken, edges_of};
use passes_kit::ir::{Adjacency, BlockId, Function, Inst, Intrinsic, Kind, Use, Value};

/// The network of one function by itself.
pub fn build<'f>(f: &Function<'f>) -> Network<'f> {
    let mut builder = NetworkBuilder::for_blocks(f.flow.graph().ids().len());
    add_function(&mut builder, f, &Start::default(), None);
    builder.finish(f.layout)
}

/// Adds a function's part to a network.
pub fn add_function<'a, 'f>(
    builder: &'a mut NetworkBuilder<'f>,
    f: &'a Function<'f>,
    start: &Start<'f>,
    links: Option<&'a mut dyn Links<'f>>,
) {
    let (graph, tree) = (f.flow.graph(), f.flow.dominators());
    let phi_entries = phi_entries(f);
    let mut wiring = Wiring::new(builder, f, links);
    wiring.begin(start);
    let mut open = Vec::new();
    for &block in tree.preorder() {
        while let Some((_, mark)) = open.pop_if(|(above, _)| !tree.dominates(*above, block)) {
            wiring.guards.leave(mark);
        }
        open.push((block, wiring.guards.mark()));
        wiring.enter(block);
        graph.block(block).instructions().for_each(|inst| wiring.instruction(inst, block));
        wiring.exit(block, phi_entries.as_ref().map_or(&[], |it| it.of(block)));
    }
    wiring.finish();
}

/// One value that a block hands to a phi of its successor.
#[derive(Clone, Copy)]
struct PhiEntry<'f> {
    to: BlockId,
    /// A block's phis are the nodes just after its own, so the first is 1.
    position: usize,
    value: Value<'f>,
}

/// For each block, in the order of its successors' ids. `None` if there is no phi.
fn phi_entries<'f>(f: &Function<'f>) -> Option<Adjacency<BlockId, PhiEntry<'f>>> {
    let (graph, tree) = (f.flow.graph(), f.flow.dominators());
    let mut entries = Vec::new();
    for to in (0..graph.id_count()).map(BlockId::new).filter(|&it| tree.is_reachable(it)) {
        for (position, phi) in (1..).zip(graph.block(to).phis()) {
            let entry = |(from, value)| (graph.id(from), PhiEntry { to, position, value });
            entries.extend(phi.incoming().into_iter().map(entry));
        }
    }
    (!entries.is_empty()).then(|| Adjacency::new(graph.id_count(), entries.iter().copied()))
}

struct Wiring<'a, 'f> {
    f: &'a Function<'f>,
    builder: &'a mut NetworkBuilder<'f>,
    links: Option<&'a mut dyn Links<'f>>,
    is_linked: bool,
    part: Part<'f>,
    /// The inputs of blocks and phis, which may not have their nodes yet.
    arrivals: Vec<(BlockId, usize, NodeId)>,
    node_of: FxHashMap<Value<'f>, NodeId>,
    block_nodes: SecondaryMap<BlockId, NodeId>,
    /// The edge that every path to a block has taken, where there is one.
    entrances: FxHashMap<BlockId, Edge<'f>>,
    guards: Guards,
}

impl<'a, 'f> Wiring<'a, 'f> {
    fn new(
        builder: &'a mut NetworkBuilder<'f>,
        f: &'a Function<'f>,
        links: Option<&'a mut dyn Links<'f>>,
    ) -> Self {
        let (blocks, first) = (f.flow.graph().ids().len(), builder.nodes.len());
        let part = Part {
            target: f.target,
            nodes: first..first,
            entry: NodeId::new(first),
            has_unreachable_blocks: f.flow.dominators().preorder().len() < blocks,
            decisions: Vec::new(),
            returns: Vec::new(),
            guarded_uses: Vec::new(),
        };
        Self {
            f,
            builder,
            is_linked: links.is_some(),
            links,
            part,
            arrivals: Vec::with_capacity(4 * blocks),
            node_of: FxHashMap::with_capacity_and_hasher(8 * blocks, Default::default()),
            block_nodes: SecondaryMap::with_capacity(blocks),
            entrances: FxHashMap::default(),
            guards: Guards::after(first),
        }
    }

    fn begin(&mut self, start: &Start<'f>) {
        self.block_nodes[BlockId::ENTRY] = match start.called {
            Some(called) => self.add(Op::Block, None, &[called]),
            None => self.builder.push(Node::new(Op::Block, None), Fact::Any, &[]),
        };
        for &(argument, origin) in &start.arguments {
            self.receive(argument, origin, None);
        }
    }

    fn finish(mut self) {
        for &(block, position, input) in &self.arrivals {
            self.builder.connect(NodeId::new(self.block_nodes[block].index() + position), &[input]);
        }
        self.part.nodes.end = self.builder.nodes.len();
        self.builder.parts.push(self.part);
    }

    fn add(&mut self, op: Op<'f>, bits: Option<u32>, inputs: &[NodeId]) -> NodeId {
        self.builder.add(op, bits, inputs)
    }

    /// Gives a value the fact of a node elsewhere, narrowed by what it declares.
    fn receive(&mut self, value: Value<'f>, origin: NodeId, block: Option<NodeId>) {
        let declared = self.builder.add_given(value.ty(), Fact::declared(value));
        let mut inputs = SmallVec::<[_; 3]>::from_slice(&[origin, declared]);
        if let Kind::Load(load) = value.kind() {
            inputs.push(self.read(load.pointer()));
        }
        let node = Node {
            op: Op::Receive,
            inst: value.as_inst(),
            bits: self.bits(origin),
            block: block.into(),
        };
        let node = self.builder.push(node, Fact::Never, &inputs);
        self.node_of.insert(value, node);
    }

    fn bits(&self, node: NodeId) -> Option<u32> {
        self.builder.nodes[node].bits
    }

    /// The node of a value where it is defined.
    fn definition(&mut self, value: Value<'f>) -> NodeId {
        self.node_of.get(&value).copied().unwrap_or_else(|| self.add_given(value))
    }

    fn add_given(&mut self, value: Value<'f>) -> NodeId {
        let fact = match value.is_constant() {
            // Another function may run on another thread.
            true if self.is_linked && value.is_thread_dependent() => Fact::Any,
            true => Fact::of_constant(value.folded(self.f.layout)),
            false => Fact::declared(value),
        };
        let node = self.builder.add_given(value.ty(), fact);
        self.node_of.insert(value, node);
        node
    }

    /// The node of a value here, below all the guards that are in force.
    fn read(&mut self, value: Value<'f>) -> NodeId {
        let definition = self.definition(value);
        self.guards.narrowest(definition)
    }

    fn enter(&mut self, block: BlockId) {
        if let Some(edge) = self.entrances.remove(&block) {
            self.guard_edge(&edge.taken);
        }
        if block != BlockId::ENTRY {
            self.block_nodes[block] = self.add(Op::Block, None, &[]);
        }
    }

    fn instruction(&mut self, inst: Inst<'f>, block: BlockId) {
        let kind = inst.kind();
        if self.is_linked && self.link(inst, kind, self.block_nodes[block]) {
            return;
        }
        let op = Op::of(inst, kind);
        if matches!(op, Op::Given) || self.is_opaque(inst, op) {
            self.note_guarded_uses(inst, kind);
            return self.opaque_instruction(inst, kind);
        }
        let mut inputs = SmallVec::<[_; 4]>::new();
        if !matches!(op, Op::Phi) {
            for (operand, value) in (0..).zip(inst.operands()) {
                let definition = self.definition(value);
                inputs.push(self.read_for(Use { user: inst, operand }, definition));
            }
        }

        let bits = if let Op::WithOverflow(..) = op {
            self.bits(inputs[0])
        } else {
            Range::bits_of(inst.ty())
        };
        let block = self.block_nodes[block].into();
        let node =
            self.builder.push(Node { op, inst: Some(inst), bits, block }, Fact::Never, &inputs);
        self.node_of.insert(inst.into(), node);
    }

    /// Joins an instruction to the rest of the module. Returns whether its value comes from there.
    fn link(&mut self, inst: Inst<'f>, kind: Kind<'f>, block: NodeId) -> bool {
        let is_link = matches!(kind, Kind::Call(_) | Kind::Load(_) | Kind::Store(_));
        let Some(links) = self.links.take_if(|_| is_link) else { return false };
        if !matches!(kind, Kind::Load(_)) {
            links.send(inst, block, &mut |value| self.read(value));
        }
        let origin = links.origin(inst, self.f.setting);
        self.links = Some(links);
        if let Some(origin) = origin {
            self.note_guarded_uses(inst, kind);
            self.receive(inst.into(), origin, Some(block));
        }
        origin.is_some()
    }

    /// Whether nothing can come of evaluating it. Most loads and addresses end here.
    fn is_opaque(&self, inst: Inst<'f>, op: Op<'f>) -> bool {
        let is_computed = |value: Value<'f>| match self.node_of.get(&value) {
            Some(&node)
                if !matches!(self.builder.nodes[self.guards.narrowest(node)].op, Op::Given) =>
            {
                true
            }
            _ => !value.is_constant() && value.ty().is_int() && value.attributes().range.is_some(),
        };
        match op {
            Op::Fold => !inst.operand(0).is_constant() && !is_computed(inst.operand(0)),
            Op::FloatBinary => {
                !inst.operands().any(|value| value.is_constant() || is_computed(value))
            }
            Op::NonNullGep => !inst.operand(0).is_constant() && !inst.operands().any(is_computed),
            _ => false,
        }
    }

    fn note_guarded_uses(&mut self, inst: Inst<'f>, kind: Kind<'f>) {
        let is_wanted = match kind {
            _ if self.guards.is_empty() => false,
            // Assembly may need a constant, even one that only a range has pinned down. The answer of
            // `is.constant` must come no sooner than that.
            Kind::Call(call) => call.intrinsic() != Intrinsic::IsConstant,
            _ => self.guards.has_equality(),
        };
        if is_wanted {
            for (operand, value) in (0..).zip(inst.operands()) {
                if let Some(&definition) = self.node_of.get(&value) {
                    self.read_for(Use { user: inst, operand }, definition);
                }
            }
        }
    }

    /// An `assume` is a guard, and a declared constant needs a node to be replaced. Anything else
    /// gets its node only when something asks for it.
    fn opaque_instruction(&mut self, inst: Inst<'f>, kind: Kind<'f>) {
        match kind {
            Kind::Call(call) if call.intrinsic() == Intrinsic::Assume => {
                self.guard_condition(inst.operand(0), true)
            }
            Kind::Call(_) | Kind::Load(_) if Fact::declared(inst.into()).is_constant() => {
                let node = self.add_given(inst.into());
                self.builder.nodes[node].inst = Some(inst);
            }
            _ => {}
        }
    }

    /// As [`Self::read`], and notes the use in case a guard makes it constant.
    fn read_for(&mut self, at: Use<'f>, definition: NodeId) -> NodeId {
        let node = self.guards.narrowest(definition);
        if node != definition {
            self.part.guarded_uses.push((at, node));
        }
        node
    }

    /// Adds the edges out of a block, and hands their values to the successors' phis.
    fn exit(&mut self, block: BlockId, mut phi_entries: &[PhiEntry<'f>]) {
        let graph = self.f.flow.graph();
        let (terminator, own) = (graph.block(block).terminator(), self.block_nodes[block]);
        if let Some(value) = terminator.returned() {
            let value = self.read(value);
            self.part.returns.push((own, value));
        }
        let condition = terminator.branch_condition().map(|value| self.read(value));
        let mut edge_nodes = SmallVec::new();
        for edge in edges_of(graph, block, terminator) {
            let node = condition.map_or(own, |condition| self.edge(&edge, own, condition));
            self.arrivals.push((edge.to, 0, node));
            edge_nodes.push((graph.block(edge.to), node));

            let count = phi_entries.iter().take_while(|entry| entry.to == edge.to).count();
            if count > 0 {
                let mark = self.guards.mark();
                self.guard_edge(&edge.taken);
                for entry in phi_entries.split_off(..count).unwrap_or_default() {
                    let value = self.read(entry.value);
                    self.arrivals.extend([
                        (edge.to, entry.position, node),
                        (edge.to, entry.position, value),
                    ]);
                }
                self.guards.leave(mark);
            }
            if condition.is_some() && self.is_only_entrance(block, edge.to) {
                self.entrances.insert(edge.to, edge);
            }
        }
        self.part.decisions.extend(condition.map(|condition| Decision {
            terminator,
            block: own,
            condition,
            edges: edge_nodes,
        }));
    }

    fn edge(&mut self, edge: &Edge<'f>, block: NodeId, condition: NodeId) -> NodeId {
        let (op, constants) = match &edge.taken {
            Taken::Always => return block,
            Taken::IfAmong(_, constants) => (Op::EdgeIfAmong, &constants[..]),
            Taken::UnlessAmong(_, constants) => (Op::EdgeUnlessAmong, &constants[..]),
            Taken::IfAddressed => {
                (Op::EdgeIfAddressOf(self.f.flow.graph().block(edge.to)), &[][..])
            }
        };
        let mut inputs = SmallVec::<[_; 4]>::from_slice(&[block, condition]);
        inputs.extend(constants.iter().map(|&constant| self.definition(constant)));
        self.add(op, None, &inputs)
    }

    /// Whether every other way into `to` has been through `to` before.
    fn is_only_entrance(&self, from: BlockId, to: BlockId) -> bool {
        let (graph, tree) = (self.f.flow.graph(), self.f.flow.dominators());
        tree.idom(to) == Some(from)
            && graph.predecessors(to).iter().all(|&other| {
                other == from || !tree.is_reachable(other) || tree.dominates(to, other)
            })
    }
}
