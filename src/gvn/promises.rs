//! Which flags, attributes and metadata the survivors must give up.
//!
//! Terms carry no promises, so of two congruent values one may be poison where the other is not.
//! Before one stands in for the other, it and its operands are weakened to the other's level.

use cranelift_entity::EntitySet;
use smallvec::{SmallVec, smallvec};

use super::analysis::Analysis;
use super::body::{Body, NodeId, Op, Operator};
use passes_kit::ir::{Code, Inst};

/// The budget: how many nodes of the replaced value are known to the search for shared operands.
const MAX_SHARED: usize = 16;
/// The budget: how far down the survivor a shared operand is spared.
const MAX_SPARING_DEPTH: u32 = 4;

#[derive(Default)]
pub struct Promises<'f> {
    /// A survivor, and an instruction whose promises it must not exceed.
    pairs: Vec<(Inst<'f>, Inst<'f>)>,
    /// Those that must promise nothing.
    bare: Vec<Inst<'f>>,
    /// Those that are bare with all their operands, in order and as a set.
    stripped: Vec<NodeId>,
    is_stripped: EntitySet<NodeId>,
}

impl<'f> Promises<'f> {
    pub fn mark(&self) -> [usize; 3] {
        [self.pairs.len(), self.bare.len(), self.stripped.len()]
    }

    pub fn rewind(&mut self, [pairs, bare, stripped]: [usize; 3]) {
        self.pairs.truncate(pairs);
        self.bare.truncate(bare);
        self.stripped.drain(stripped..).for_each(|node| _ = self.is_stripped.remove(node));
    }

    /// Plans for `survivor` to be poison only where `model`, which is congruent, is.
    pub fn reconcile(&mut self, analysis: &Analysis<'_, 'f>, survivor: NodeId, model: NodeId) {
        let mut pending: SmallVec<[_; 8]> = smallvec![(survivor, model)];
        let mut seen = SmallVec::<[_; 8]>::new();
        while let Some((survivor, model)) = pending.pop() {
            let (survivor, model) = (analysis.unfold(survivor), analysis.unfold(model));
            if survivor == model || seen.contains(&(survivor, model)) {
                continue;
            }
            seen.push((survivor, model));
            if seen.len() > MAX_SHARED || !analysis.are_twins(survivor, model) {
                self.strip(analysis, survivor, model);
                continue;
            }
            let [kept, gone] = [survivor, model].map(|node| &analysis.body.nodes[node]);
            self.pairs.push((kept.inst(), gone.inst()));
            // A load from poison is undefined, so its address is not.
            if !matches!(kept.op, Op::Load(_)) {
                pending.extend(analysis.paired_inputs(survivor, model));
            }
        }
    }

    /// Equal phis need no more than this, since their entries are merged in their own right.
    pub fn reconcile_phis(&mut self, body: &Body<'f>, survivor: NodeId, phi: NodeId) {
        if body.nodes[survivor].since == body.nodes[phi].since {
            self.pairs.push((body.nodes[survivor].inst(), body.nodes[phi].inst()));
        }
    }

    pub fn drop_all(&mut self, inst: Inst<'f>) {
        self.bare.push(inst);
    }

    /// Where the two are built differently, the survivor can promise nothing. Nor can its operands,
    /// except those whose poison would spoil the model too.
    fn strip(&mut self, analysis: &Analysis<'_, 'f>, survivor: NodeId, model: NodeId) {
        let op = |node: NodeId| analysis.body.nodes[node].op;
        let inputs = |node| {
            analysis
                .body
                .inputs_of(node)
                .iter()
                .map(|&input| analysis.unfold(analysis.leader(input)))
        };
        let mut shared = vec![model];
        for next in 0..MAX_SHARED {
            let Some(&node) = shared.get(next) else { break };
            if matches!(op(node), Op::Pure(Operator::Address { .. } | Operator::Binary(..))) {
                shared.extend(inputs(node));
            }
        }
        // Deep down nothing is spared, so that no later search need go that way again.
        let mut pending = vec![(survivor, 0)];
        while let Some((node, depth)) = pending.pop() {
            let is_deep = depth >= MAX_SPARING_DEPTH;
            let is_spared =
                if is_deep { self.is_stripped.contains(node) } else { shared.contains(&node) };
            if is_spared || !matches!(op(node), Op::Pure(_) | Op::Reader(_) | Op::Load(_)) {
                continue;
            }
            if is_deep {
                self.stripped.push(node);
                self.is_stripped.insert(node);
            }
            self.bare.push(analysis.body.nodes[node].inst());
            if !matches!(op(node), Op::Load(_)) {
                pending.extend(inputs(node).map(|input| (input, depth + 1)));
            }
        }
    }

    /// Whether [`Self::apply`] would change nothing.
    pub fn are_met(&self) -> bool {
        self.bare.is_empty()
            && self.pairs.iter().all(|&(survivor, model)| survivor.has_same_annotations(model))
    }

    /// A model may itself be a survivor, so this goes on until nothing more is lost.
    pub fn apply(&self, code: &mut Code<'f>) {
        self.bare.iter().for_each(|&inst| code.drop_annotations(inst));
        let mut is_settled = false;
        while !is_settled {
            is_settled = true;
            for &(survivor, model) in self.pairs.iter().rev() {
                is_settled &= survivor.has_same_annotations(model)
                    || !code.intersect_annotations(survivor, model);
            }
        }
    }
}

impl Analysis<'_, '_> {
    /// Whether two congruent nodes are one operation on congruent operands.
    pub fn are_twins(&self, one: NodeId, other: NodeId) -> bool {
        let [first, second] = [one, other].map(|node| &self.body.nodes[node]);
        let is_same_operation = match (first.op, second.op) {
            (Op::Load(_), Op::Load(_)) => return true,
            (Op::Pure(Operator::Address { .. }), Op::Pure(Operator::Address { .. })) => {
                first.inst().operation() == second.inst().operation()
            }
            (Op::Pure(Operator::Compare(_)), Op::Pure(Operator::Compare(_))) => true,
            (Op::Pure(left), Op::Pure(right)) | (Op::Reader(left), Op::Reader(right)) => {
                left == right
            }
            _ => false,
        };
        // Checked arithmetic shares its operator's term, but not its operands.
        is_same_operation
            && first.operands().len() == second.operands().len()
            && self
                .paired_inputs(one, other)
                .all(|(left, right)| self.term(left) == self.term(right))
    }

    /// The leaders of two nodes' inputs, side by side. The first two may have changed places.
    pub fn paired_inputs(
        &self,
        one: NodeId,
        other: NodeId,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        let (left, mut right) =
            (self.body.inputs_of(one), SmallVec::<[_; 4]>::from_slice(self.body.inputs_of(other)));
        if right.len() > 1 && self.term(left[0]) != self.term(right[0]) {
            right.swap(0, 1);
        }
        left.iter().zip(right).map(|(&left, right)| (self.leader(left), self.leader(right)))
    }
}
