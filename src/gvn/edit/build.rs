//! Builds the planned nodes.

use std::iter;

use smallvec::SmallVec;

use super::Editor;
use crate::gvn::body::{EdgeId, NodeId, Point};
use crate::gvn::memory::Content;
use crate::gvn::plan::{Gathering, Recipe, Step};
use passes_kit::analysis::{bytes, scalable};
use passes_kit::ir::MetadataKind;
use passes_kit::ir::{Inst, Kind, Phi, Sign, Type, Value};

impl<'f> Editor<'_, 'f> {
    /// Phis come first and are filled last, since they may lie on cycles.
    pub(super) fn build(&mut self, steps: &[Step]) {
        // A phi's entries are set by the edges as they will stay.
        for edge in steps.iter().filter_map(|step| step.recipe.edge()) {
            self.block_on(edge);
        }
        let mut phis = Vec::new();
        for &Step { node, recipe } in steps {
            match recipe {
                Recipe::Phi => phis.push((node, self.begin_phi(node))),
                Recipe::Same(same) => self.forward[node] = same.into(),
                _ => {}
            }
        }
        for &Step { node, recipe } in steps {
            self.built[node] = Some(match recipe {
                Recipe::Phi | Recipe::Same(_) => continue,
                Recipe::Copy { edge, is_speculative, is_trip_early } => {
                    let copy = self.copy(node, edge, is_speculative);
                    if !is_trip_early {
                        self.f.code.copy_metadata(
                            copy,
                            self.body.nodes[node].inst(),
                            MetadataKind::AccessGroups,
                        );
                    }
                    copy.into()
                }
                Recipe::Offset { edge, bytes } => {
                    let (pointer, end) = (self.inputs(node)[0], self.block_on(edge).terminator());
                    self.f.code.before(end).offset(pointer, bytes)
                }
                Recipe::Cut { content, point } => {
                    self.cut(content, self.body.nodes[node].value.ty(), point)
                }
                Recipe::Gather(gathering) => self.gather(gathering, self.body.nodes[node].inst()),
                Recipe::Select { model, point } => {
                    let (inputs, point) = (self.inputs(node), self.inst_at(point));
                    let model = self.body.nodes[model].inst();
                    self.log.count("selects inserted", 1);
                    self.f.code.before(point).select(inputs[0], [inputs[1], inputs[2]], Some(model))
                }
            });
        }
        for (node, phi) in phis {
            self.fill_phi(node, phi);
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

    fn begin_phi(&mut self, node: NodeId) -> Phi<'f> {
        let info = &self.body.nodes[node];
        let phi = self.f.code.add_phi(self.edges.block(info.block), info.value.ty());
        self.f.code.name_after(phi, info.value, ".phi");
        self.built[node] = Some(phi.into());
        self.new_phis.push(phi);
        phi
    }

    fn fill_phi(&mut self, node: NodeId, phi: Phi<'f>) {
        let body = self.body;
        let (block, poison) = (body.nodes[node].block, phi.ty().poison());
        let mut entries = SmallVec::<[_; 4]>::new();
        for (&edge, &input) in body.blocks[block].incoming.iter().zip(body.inputs_of(node)) {
            let value = if self.live_edges.contains(edge) { self.value(input) } else { poison };
            let (from, count) = self.edges.source(body, edge);
            entries.extend(iter::repeat_n((from, value), count));
        }
        entries.extend(self.edges.strays(block).iter().map(|&from| (from, poison)));
        self.f.code.set_entries(phi, entries);
    }

    fn copy(&mut self, node: NodeId, edge: EdgeId, is_speculative: bool) -> Inst<'f> {
        let (model, block, inputs) =
            (self.body.nodes[node].inst(), self.block_on(edge), self.inputs(node));
        let copy = self.f.code.add_copy(model, &inputs, block.terminator());
        self.f.code.name_after(copy, model, ".pre");
        if is_speculative {
            self.f.code.make_speculative(copy);
            // These annotations would outlast the conditions under which they hold.
            if matches!(copy.kind(), Kind::Load(_) | Kind::Call(_) | Kind::Gep(_)) {
                self.f.code.drop_annotations(copy);
            }
        }
        self.log.count("copies inserted", 1);
        copy
    }

    fn cut(&mut self, content: Content, ty: Type<'f>, point: Point) -> Value<'f> {
        let point = self.inst_at(point);
        match content {
            Content::Filled { byte } => {
                let byte = self.value(byte);
                bytes::splat(&self.f.code.before(point), byte, ty)
            }
            Content::Stored { whole, offset } | Content::Loaded { whole, offset } => {
                if self.plan.frozen_loads.contains(whole) && self.built[whole].is_none() {
                    self.reload_frozen(whole);
                }
                let whole = self.value(whole);
                let (b, offset) = (self.f.code.before(point), u64::from(offset));
                if whole.ty().has_fixed_size() {
                    bytes::extract(&b, whole, offset, ty)
                } else if ty.has_fixed_size() {
                    let head = scalable::first_bytes(&b, whole, offset + b.layout.size(ty));
                    bytes::extract(&b, head, offset, ty)
                } else {
                    scalable::convert(&b, whole, ty)
                }
            }
            _ => unreachable!("there is nothing to cut"),
        }
    }

    fn gather(&mut self, gathering: Gathering, root: Inst<'f>) -> Value<'f> {
        let Gathering { lowest, last, bytes, is_swapped, shift } = gathering;
        let [lowest, last] = [lowest, last].map(|load| self.body.nodes[load].inst());
        let address = lowest.as_access().expect("only loads are gathered").address();
        let whole = self.f.code.before(last).load(self.f.layout.int_of_size(bytes.into()), address);
        self.f.code.copy_metadata(whole, lowest, MetadataKind::AccessGroups);
        let (b, mut whole) = (self.f.code.before(root), Value::from(whole));
        if is_swapped {
            whole = b.call_intrinsic("llvm.bswap", whole.ty(), &[whole]).into();
        }
        bytes::shift_left(&b, b.resize(whole, root.ty(), Sign::Unsigned), shift.into())
    }

    /// Loads the value as frozen bytes, so that one which is poison does not spoil the others.
    fn reload_frozen(&mut self, node: NodeId) {
        let (layout, inst) = (self.f.layout, self.body.nodes[node].inst());
        let load = inst.as_access().expect("only loads are frozen");
        let b = self.f.code.before(inst);
        let lanes =
            b.load(layout.int_of_size(1).vector(layout.size(load.ty()) as u32), load.address());
        let whole = bytes::convert(&b, b.freeze(lanes.into()), load.ty());
        self.f.code.inherit_access_tags(lanes, load, 0);
        self.f.code.replace_uses(inst, whole);
        self.built[node] = Some(whole);
        self.doomed.push(inst);
        self.log.count("loads frozen", 1);
    }
}
