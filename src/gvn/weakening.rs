//! Which flags, attributes and metadata the survivors must give up.
//!
//! Terms carry no such annotations, so of two congruent values one may be poison where the other is not.
//! Before one stands in for the other, it and its operands are weakened to the other's level.

use cranelift_entity::EntitySet;
use smallvec::{SmallVec, smallvec};

use super::body::{Body, NodeId, Op, Operator};
use super::twins::{are_twins, paired_inputs};
use super::values::Values;
use passes_kit::ir::{Code, Inst};

/// The budget: how many nodes of the replaced value are known to the search for shared operands.
const MAX_SHARED: usize = 16;
/// The budget: how far down the survivor a shared operand is spared.
const MAX_SPARING_DEPTH: u32 = 4;

#[derive(Default)]
pub struct Weakening<'f> {
    /// A survivor, and an instruction whose annotations it must not exceed.
    pairs: Vec<(Inst<'f>, Inst<'f>)>,
    /// Those that lose all their annotations.
    bare: Vec<Inst<'f>>,
    /// Those that are bare with all their operands, in order and as a set.
    stripped: Vec<NodeId>,
    is_stripped: EntitySet<NodeId>,
}

impl<'f> Weakening<'f> {
    pub fn mark(&self) -> [usize; 3] {
        [self.pairs.len(), self.bare.len(), self.stripped.len()]
    }

    pub fn rewind(&mut self, [pairs, bare, stripped]: [usize; 3]) {
        self.pairs.truncate(pairs);
        self.bare.truncate(bare);
        self.stripped.drain(stripped..).for_each(|node| _ = self.is_stripped.remove(node));
    }

    /// Plans for `survivor` to be poison only where `model`, which is congruent, is.
    pub fn reconcile(&mut self, values: &Values<'_, 'f>, survivor: NodeId, model: NodeId) {
        let mut pending: SmallVec<[_; 8]> = smallvec![(survivor, model)];
        let mut seen = SmallVec::<[_; 8]>::new();
        while let Some((survivor, model)) = pending.pop() {
            let (survivor, model) = (values.unfold(survivor), values.unfold(model));
            if survivor == model || seen.contains(&(survivor, model)) {
                continue;
            }
            seen.push((survivor, model));
            if seen.len() > MAX_SHARED || !are_twins(values, survivor, model) {
                self.strip(values, survivor, model);
                continue;
            }
            let [kept, gone] = [survivor, model].map(|node| &values[node]);
            self.pairs.push((kept.inst(), gone.inst()));
            // A load from poison is undefined, so its address is not.
            if !matches!(kept.op, Op::Load(_)) {
                pending.extend(paired_inputs(values, survivor, model));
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

    /// Where the two are built differently, the survivor loses all. So do its operands,
    /// except those whose poison would spoil the model too.
    fn strip(&mut self, values: &Values<'_, 'f>, survivor: NodeId, model: NodeId) {
        let op = |node: NodeId| values[node].op;
        let inputs =
            |node| values.inputs(node).iter().map(|&input| values.unfold(values.leader(input)));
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
            self.bare.push(values[node].inst());
            if !matches!(op(node), Op::Load(_)) {
                pending.extend(inputs(node).map(|input| (input, depth + 1)));
            }
        }
    }

    /// Whether [`Self::apply`] would change nothing.
    pub fn is_needless(&self) -> bool {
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
