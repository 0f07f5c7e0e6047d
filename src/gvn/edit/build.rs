//! Builds the planned nodes.

use std::iter;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::edges::EdgeMap;
use crate::gvn::body::{Body, EdgeId, NodeId, Point};
use crate::gvn::memory::Content;
use crate::gvn::plan::{Gathering, Plan, Recipe, Replacement, Step};
use passes_kit::Log;
use passes_kit::analysis::{bytes, scalable};
use passes_kit::ir::{Function, Inst, Kind, MetadataKind, Phi, Sign, Type, Value};

/// The IR of the nodes, as the plan is carried out.
pub struct Nodes<'e, 'f> {
    body: &'e Body<'f>,
    live_edges: &'e EntitySet<EdgeId>,
    plan: &'e Plan<'f>,
    log: &'e Log,
    edges: EdgeMap<'f>,
    /// The node that has replaced each node.
    forward: SecondaryMap<NodeId, PackedOption<NodeId>>,
    /// The value of each planned node that has been built, and of each load that is redone as frozen
    /// bytes.
    built: SecondaryMap<NodeId, Option<Value<'f>>>,
    leftovers: Leftovers<'f>,
}

/// What is to be tidied up at the end.
#[derive(Default)]
pub struct Leftovers<'f> {
    pub replaced: Vec<Inst<'f>>,
    /// They may have turned out to be needless.
    pub new_phis: Vec<Phi<'f>>,
}

impl<'e, 'f> Nodes<'e, 'f> {
    pub fn new(
        f: &Function<'f>,
        body: &'e Body<'f>,
        live_edges: &'e EntitySet<EdgeId>,
        plan: &'e Plan<'f>,
        log: &'e Log,
    ) -> Self {
        Self {
            body,
            live_edges,
            plan,
            log,
            edges: EdgeMap::new(f),
            forward: SecondaryMap::with_capacity(body.nodes.len()),
            built: SecondaryMap::new(),
            leftovers: Leftovers::default(),
        }
    }

    pub fn edges(&self) -> &EdgeMap<'f> {
        &self.edges
    }

    pub fn into_leftovers(self) -> Leftovers<'f> {
        self.leftovers
    }

    /// Builds a replacement, and gives it the uses of its node.
    pub fn replace(&mut self, f: &mut Function<'f>, replacement: &Replacement) {
        let Replacement { node, by, ref steps, .. } = *replacement;
        self.build(f, steps);
        let inst = self.body.nodes[node].inst();
        f.code.replace_uses(inst, self.value(by));
        self.forward[node] = by.into();
        self.leftovers.replaced.push(inst);
    }

    /// The IR that stands for a node by now.
    fn value(&self, mut node: NodeId) -> Value<'f> {
        while let Some(next) = self.forward[node].expand() {
            node = next;
        }
        self.built[node].unwrap_or(self.body.nodes[node].value)
    }

    /// Phis come first and are filled last, since they may lie on cycles.
    fn build(&mut self, f: &mut Function<'f>, steps: &[Step]) {
        // A phi's entries are set by the edges as they will stay.
        for edge in steps.iter().filter_map(|step| step.recipe.edge()) {
            self.edges.block_on(f, self.body, self.log, edge);
        }
        let mut phis = Vec::new();
        for &Step { node, recipe } in steps {
            match recipe {
                Recipe::Phi => phis.push((node, self.begin_phi(f, node))),
                Recipe::Same(same) => self.forward[node] = same.into(),
                _ => {}
            }
        }
        for &Step { node, recipe } in steps {
            self.built[node] = Some(match recipe {
                Recipe::Phi | Recipe::Same(_) => continue,
                Recipe::Copy { edge, is_speculative, is_trip_early } => {
                    let copy = self.copy(f, node, edge, is_speculative);
                    if !is_trip_early {
                        f.code.copy_metadata(
                            copy,
                            self.body.nodes[node].inst(),
                            MetadataKind::AccessGroups,
                        );
                    }
                    copy.into()
                }
                Recipe::Offset { edge, bytes } => {
                    let (pointer, end) = (
                        self.inputs(node)[0],
                        self.edges.block_on(f, self.body, self.log, edge).terminator(),
                    );
                    f.code.before(end).offset(pointer, bytes)
                }
                Recipe::Cut { content, point } => {
                    self.cut(f, content, self.body.nodes[node].value.ty(), point)
                }
                Recipe::Gather(gathering) => {
                    self.gather(f, gathering, self.body.nodes[node].inst())
                }
                Recipe::Select { model, point } => {
                    let (inputs, point) = (self.inputs(node), self.inst_at(point));
                    let model = self.body.nodes[model].inst();
                    self.log.count("selects inserted", 1);
                    f.code.before(point).select(inputs[0], [inputs[1], inputs[2]], Some(model))
                }
            });
        }
        for (node, phi) in phis {
            self.fill_phi(f, node, phi);
        }
    }

    fn inputs(&self, node: NodeId) -> SmallVec<[Value<'f>; 4]> {
        self.body.inputs_of(node).iter().map(|&input| self.value(input)).collect()
    }

    fn inst_at(&self, point: Point) -> Inst<'f> {
        match self.body.is_end(point) {
            true => self.edges.block(point.block).terminator(),
            false => self.body.nodes[point.node].inst(),
        }
    }

    fn begin_phi(&mut self, f: &mut Function<'f>, node: NodeId) -> Phi<'f> {
        let info = &self.body.nodes[node];
        let phi = f.code.add_phi(self.edges.block(info.block), info.value.ty());
        f.code.name_after(phi, info.value, ".phi");
        self.built[node] = Some(phi.into());
        self.leftovers.new_phis.push(phi);
        phi
    }

    fn fill_phi(&mut self, f: &mut Function<'f>, node: NodeId, phi: Phi<'f>) {
        let body = self.body;
        let (block, poison) = (body.nodes[node].block, phi.ty().poison());
        let mut entries = SmallVec::<[_; 4]>::new();
        for (&edge, &input) in body.blocks[block].incoming.iter().zip(body.inputs_of(node)) {
            let value = if self.live_edges.contains(edge) { self.value(input) } else { poison };
            let (from, count) = self.edges.source(body, edge);
            entries.extend(iter::repeat_n((from, value), count));
        }
        entries.extend(self.edges.strays(block).iter().map(|&from| (from, poison)));
        f.code.set_entries(phi, entries);
    }

    fn copy(
        &mut self,
        f: &mut Function<'f>,
        node: NodeId,
        edge: EdgeId,
        is_speculative: bool,
    ) -> Inst<'f> {
        let (model, block, inputs) = (
            self.body.nodes[node].inst(),
            self.edges.block_on(f, self.body, self.log, edge),
            self.inputs(node),
        );
        let copy = f.code.add_copy(model, &inputs, block.terminator());
        f.code.name_after(copy, model, ".pre");
        if is_speculative {
            f.code.drop_ub_implying(copy);
            // These annotations would outlast the conditions under which they hold.
            if matches!(copy.kind(), Kind::Load(_) | Kind::Call(_) | Kind::Gep(_)) {
                f.code.drop_annotations(copy);
            }
        }
        self.log.count("copies inserted", 1);
        copy
    }

    fn cut(
        &mut self,
        f: &mut Function<'f>,
        content: Content,
        ty: Type<'f>,
        point: Point,
    ) -> Value<'f> {
        let point = self.inst_at(point);
        match content {
            Content::Filled { byte } => {
                let byte = self.value(byte);
                bytes::splat(&f.code.before(point), byte, ty)
            }
            Content::Stored { whole, offset } | Content::Loaded { whole, offset } => {
                if self.plan.frozen_loads.contains(whole) && self.built[whole].is_none() {
                    self.reload_frozen(f, whole);
                }
                let whole = self.value(whole);
                let (b, offset) = (f.code.before(point), u64::from(offset));
                if whole.ty().has_fixed_size() {
                    bytes::extract(&b, whole, offset, ty)
                } else if ty.has_fixed_size() {
                    let head = scalable::first_bytes(&b, whole, offset + b.layout.store_size(ty));
                    bytes::extract(&b, head, offset, ty)
                } else {
                    scalable::convert(&b, whole, ty)
                }
            }
            _ => unreachable!("there is nothing to cut"),
        }
    }

    fn gather(&mut self, f: &mut Function<'f>, gathering: Gathering, root: Inst<'f>) -> Value<'f> {
        let Gathering { lowest, last, bytes, is_swapped, shift } = gathering;
        let [lowest, last] = [lowest, last].map(|load| self.body.nodes[load].inst());
        let address = lowest.as_access().expect("only loads are gathered").address();
        let whole = f.code.before(last).load(f.layout.int_of_size(bytes.into()), address);
        f.code.copy_metadata(whole, lowest, MetadataKind::AccessGroups);
        let (b, mut whole) = (f.code.before(root), Value::from(whole));
        if is_swapped {
            whole = b.call_intrinsic("llvm.bswap", whole.ty(), &[whole]).into();
        }
        bytes::shift_left(&b, b.resize(whole, root.ty(), Sign::Unsigned), shift.into())
    }

    /// Loads the value as frozen bytes, so that one which is poison does not spoil the others.
    fn reload_frozen(&mut self, f: &mut Function<'f>, node: NodeId) {
        let (layout, inst) = (f.layout, self.body.nodes[node].inst());
        let load = inst.as_access().expect("only loads are frozen");
        let b = f.code.before(inst);
        let lanes = b.load(
            layout.int_of_size(1).vector(layout.store_size(load.ty()) as u32),
            load.address(),
        );
        let whole = bytes::convert(&b, b.freeze(lanes.into()), load.ty());
        f.code.inherit_access_tags(lanes, load, 0);
        f.code.replace_uses(inst, whole);
        self.built[node] = Some(whole);
        self.leftovers.replaced.push(inst);
        self.log.count("loads frozen", 1);
    }
}
