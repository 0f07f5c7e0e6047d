//! Says what a value below a join is called at the end of one of the join's predecessors.
//!
//! The answer is a node that is there already, or a *form*: a node that is nowhere in the function,
//! with a term by which to look for it and operands from which to copy it.
//!
//! A form is simplified by its terms alone. LLVM's simplifier would draw on flags, which other
//! members of its class may lack.

use smallvec::SmallVec;

use super::{Obstacle, Planner};
use crate::llvm::{BinaryOp, Extent, Kind, Query};
use crate::passes::gvn::analysis::Number;
use crate::passes::gvn::body::{EdgeId, NodeId, Op, Operator, Point};
use crate::passes::gvn::memory::{Content, Place};
use crate::passes::gvn::terms::Term;

/// The budget: how many nodes of one expression are translated.
const MAX_NODES: usize = 16;

/// An edge into a join, with its place among the join's edges.
pub type Entry = (usize, EdgeId);

/// That of one expression, whose parts may be shared.
struct Translation {
    entry: Entry,
    begun: usize,
    done: SmallVec<[(NodeId, NodeId); MAX_NODES]>,
}

impl Translation {
    fn along(entry: Entry) -> Self {
        Self { entry, begun: 0, done: SmallVec::new() }
    }
}

impl<'f> Planner<'_, '_, 'f> {
    pub(super) fn translate(&mut self, node: NodeId, entry: Entry) -> Result<NodeId, Obstacle> {
        let there = self.translate_parts(node, &mut Translation::along(entry))?;
        let (body, born) =
            (&self.analysis.body, self.analysis.terms.born(self.analysis.term(there)));
        assert!(
            born < self.end_of(entry).node,
            "{} has no meaning before its join",
            body.nodes[there].value
        );
        Ok(there)
    }

    pub(super) fn translate_address(
        &mut self,
        load: NodeId,
        entry: Entry,
    ) -> Result<Term, Obstacle> {
        let pointer = self.analysis.body.inputs_of(load)[0];
        let there = self.translate_operand(pointer, &mut Translation::along(entry))?;
        Ok(self.analysis.term(there))
    }

    /// Operands are proxies, not leaders: alias analysis may be shown them.
    fn translate_operand(
        &mut self,
        node: NodeId,
        translation: &mut Translation,
    ) -> Result<NodeId, Obstacle> {
        let (body, (slot, edge)) = (&self.analysis.body, translation.entry);
        let join = body.edges[edge].to;
        let Number { leader, proxy, .. } = self.analysis.numbers[node];
        let current = self.current(leader);
        let is_phi_here = |&node: &NodeId| {
            matches!(body.nodes[node].op, Op::Phi) && body.nodes[node].block == join
        };
        if let Some(phi) = [proxy, current].into_iter().find(is_phi_here) {
            self.has_met_leader |= phi != proxy;
            Ok(self.analysis.numbers[body.inputs_of(phi)[slot]].proxy)
        } else if body.is_above(proxy, join) {
            Ok(proxy)
        } else if body.is_above(current, join) && !body.is_address(proxy) {
            self.has_met_leader = true;
            Ok(current)
        } else {
            let part = self.analysis.unfold(proxy);
            if let Some(&(_, there)) = translation.done.iter().find(|&&(done, _)| done == part) {
                return Ok(there);
            }
            let there = self.translate_parts(part, translation)?;
            translation.done.push((part, there));
            Ok(there)
        }
    }

    fn translate_parts(
        &mut self,
        node: NodeId,
        translation: &mut Translation,
    ) -> Result<NodeId, Obstacle> {
        translation.begun += 1;
        let entry = translation.entry;
        let (info, edge) = (self.analysis.body.nodes[node], &self.analysis.body.edges[entry.1]);
        let end = self.analysis.body.end_of(edge.from);
        let is_movable = match info.op {
            Op::Pure(_) => true,
            Op::Load(_) | Op::Reader(_) => {
                self.analysis.memory.visits[node].state <= self.analysis.body.blocks[edge.to].top
            }
            _ => false,
        };
        if !is_movable || translation.begun > MAX_NODES {
            return Err(Obstacle::Untranslatable);
        }
        let mut operands = SmallVec::<[_; 4]>::new();
        for operand in info.operands() {
            operands.push(self.translate_operand(self.analysis.body.inputs[operand], translation)?);
        }
        if matches!(info.op, Op::Pure(_))
            && self.analysis.is_form(node)
            && *operands == *self.analysis.body.inputs_of(node)
        {
            return Ok(node);
        }
        let term = |&node: &NodeId| self.analysis.term(node);
        let is_unchanged =
            operands.iter().map(term).eq(self.analysis.body.inputs_of(node).iter().map(term));
        let form = self.analysis.add_form(node, &operands);
        Ok(match info.op {
            Op::Pure(_) if is_unchanged => form,
            Op::Pure(operator) => self.settle_pure(form, operator, end),
            _ => self.settle_reading(form, node, entry.1),
        })
    }

    /// Gives a form its term, unless it comes to a constant or to one of its operands.
    pub(super) fn settle_pure(&mut self, form: NodeId, operator: Operator, end: Point) -> NodeId {
        if let Some(same) = self.identity(form, operator).or_else(|| self.fold(form)) {
            return same;
        }
        let analysis = &mut *self.analysis;
        let term = analysis.term_of_pure(form, operator);
        analysis.numbers[form].term = term;
        analysis.decide_comparison(term, end).or(analysis.terms.everywhere(term)).unwrap_or(form)
    }

    fn identity(&mut self, form: NodeId, operator: Operator) -> Option<NodeId> {
        use BinaryOp::*;
        let analysis = &mut *self.analysis;
        let (op, left, right) = match (operator, analysis.body.inputs_of(form)) {
            (Operator::Select, &[condition, if_true, if_false]) => {
                return Some(if analysis.int(condition)? != 0 { if_true } else { if_false });
            }
            (Operator::Compare(asked), &[left, right])
                if analysis.term(left) == analysis.term(right) =>
            {
                let truth = asked.reflexive().decides(asked)?;
                return Some(
                    analysis.node_of(analysis.body.nodes[form].value.ty().constant(truth.into())),
                );
            }
            (Operator::Binary(op, _), &[left, right])
                if op.is_commutative() && analysis.int(left).is_some() =>
            {
                (op, right, left)
            }
            (Operator::Binary(op, _), &[left, right]) => (op, left, right),
            _ => return None,
        };
        match (op, analysis.int(right)) {
            (Add | Sub | Or | Xor | ShiftLeft | ShiftRight(_), Some(0))
            | (Mul | Divide(_), Some(1))
            | (And, Some(-1)) => Some(left),
            (Mul | And, Some(0)) | (Or, Some(-1)) => Some(right),
            (ShiftLeft | ShiftRight(_), _) if analysis.int(left) == Some(0) => Some(left),
            (Sub | Xor, _) if analysis.term(left) == analysis.term(right) => {
                Some(analysis.node_of(analysis.body.nodes[form].value.ty().constant(0)))
            }
            _ => None,
        }
    }

    /// A folded address would keep its flags, which nothing could take from it later.
    fn fold(&mut self, form: NodeId) -> Option<NodeId> {
        let body = &self.analysis.body;
        let inputs = body.inputs_of(form);
        if !inputs.iter().all(|&input| body.is_constant(input))
            || matches!(body.nodes[form].value.kind(), Kind::Gep(_))
        {
            return None;
        }
        let constants: SmallVec<[_; 4]> =
            inputs.iter().map(|&input| body.nodes[input].value).collect();
        let folded = self.analysis.f.library.fold(body.nodes[form].inst(), &constants)?;
        Some(self.analysis.node_of(folded))
    }

    /// Finds what the translation of a load or call reads at the end of the edge.
    fn settle_reading(&mut self, form: NodeId, original: NodeId, edge: EdgeId) -> NodeId {
        let (mut place, old_state) =
            (self.place_of(original), self.analysis.memory.visits[original].state);
        let body = &self.analysis.body;
        let (from, join) = (body.edges[edge].from, body.edges[edge].to);
        let (end, was_above) = (body.end_of(from), old_state < body.blocks[join].top);
        if body.edges[edge].retreats {
            self.analysis.weaken_for_cycle(&mut place, join);
        }
        let old_address = place.address;
        let place = self.relocate(place, form, end);
        let memory = self.analysis.body.blocks[from].memory_at_end;
        let floor = match place.traits {
            Some(_) => self.floor_for(place.address, end),
            None => Some(self.analysis.terms.born(place.address)),
        };
        let state = match floor {
            _ if was_above && place.address == old_address => old_state,
            Some(floor) => self.analysis.walk(place, memory, end, floor),
            None => memory,
        };
        let content = self.analysis.content(place, state, end);
        self.note_reading(form, place, state, content)
    }

    /// Gives a form its term. Returns it, or the node that it is known to read.
    pub(super) fn note_reading(
        &mut self,
        form: NodeId,
        place: Place<'f>,
        state: NodeId,
        content: Content,
    ) -> NodeId {
        if let Content::Value(same) = content {
            return self.analysis.numbers[same].proxy;
        }
        self.analysis.numbers[form].term = self.analysis.term_in(place, state);
        self.analysis.memory.note(form, place, state, content);
        self.places.insert(form, place);
        form
    }

    pub(super) fn place_of(&mut self, node: NodeId) -> Place<'f> {
        self.places.get(&node).copied().unwrap_or_else(|| self.analysis.place_of(node))
    }

    /// The place that `form` reads, given that of the node which it was translated from.
    pub(super) fn relocate(&mut self, place: Place<'f>, form: NodeId, point: Point) -> Place<'f> {
        if let Op::Reader(operator) = self.analysis.body.nodes[form].op {
            let address = self.analysis.term_of_pure(form, operator);
            return Place { address, ..place };
        }
        let pointer = self.analysis.body.inputs_of(form)[0];
        let address = self.analysis.term(pointer);
        let size = place.traits.and_then(|traits| traits.size);
        match (address != place.address).then(|| self.real_pointer(pointer, size, point)).flatten()
        {
            Some((real, extent)) => {
                let query = Query {
                    place: Some((self.analysis.shown(real), extent)),
                    spans_iterations: place.query.spans_iterations
                        && place.query.reader.has_scopes(),
                    ..place.query
                };
                Place { address, query, pointer: real, ..place }
            }
            // The old pointer will have this very value, so LLVM can still be asked about that.
            None => Place { address, ..place },
        }
    }

    /// LLVM can be asked only about a pointer that exists: this one, or one that it is based on.
    fn real_pointer(
        &self,
        pointer: NodeId,
        size: Option<u32>,
        point: Point,
    ) -> Option<(NodeId, Extent)> {
        let analysis = &*self.analysis;
        let mut base = pointer;
        while analysis.is_planned(base) {
            base = match analysis.body.nodes[base].op {
                Op::Pure(Operator::Address { .. }) => analysis.body.inputs_of(base)[0],
                Op::Load(_) => analysis
                    .available(analysis.term(base), point)
                    .filter(|&real| !analysis.is_planned(real))?,
                _ => return None,
            };
        }
        let distance = analysis.terms.distance(analysis.term(base), analysis.term(pointer));
        let extent = match (distance.and_then(|distance| u32::try_from(distance).ok()), size) {
            (Some(0), Some(size)) => Extent::Exactly(size.into()),
            (Some(distance), Some(size)) => Extent::AtMost(u64::from(distance) + u64::from(size)),
            _ => Extent::Anywhere,
        };
        Some((base, extent))
    }
}
