//! A load whose address hangs on a select is a select of two loads, if both are known.
//!
//! ```text
//!   best = select c, i, j
//!   v = a[best]              =>      v = select c, a[i], a[j]
//! ```

use smallvec::SmallVec;

use super::Planner;
use crate::gvn::body::{NodeId, Op, Operator, Point};
use crate::gvn::plan::{Recipe, Step};
use passes_kit::ir::{CastKind, Kind};

/// The budget: how many operations may lie between the select and the load.
const MAX_DEPTH: usize = 4;

impl Planner<'_, '_, '_> {
    /// The select on which a load's address depends. Below the address only forms are searched,
    /// since they are few.
    pub(super) fn select_behind(&self, load: NodeId) -> Option<NodeId> {
        self.select_in(self.analysis.body.inputs_of(load)[0], 0)
    }

    fn select_in(&self, node: NodeId, depth: usize) -> Option<NodeId> {
        let (analysis, leader) = (&*self.analysis, self.analysis.leader(node));
        let (is_address, leads) = (depth == 0, leader == node && !analysis.is_form(node));
        match analysis.body.nodes[leader].op {
            Op::Pure(Operator::Select) if is_address || leads => Some(leader),
            _ if self.selects.contains_key(&leader) => Some(leader),
            Op::Pure(_) if depth < MAX_DEPTH && self.hands_poison_on(node) => {
                let mut inputs = analysis.body.inputs_of(node).iter();
                inputs.find_map(|&input| self.select_in(input, depth + 1))
            }
            _ => None,
        }
    }

    /// Whether it is a form that is poison if an operand is. The new select is poison if its
    /// condition is, which is harmless only if the address was too.
    fn hands_poison_on(&self, node: NodeId) -> bool {
        let kind = || self.analysis.body.nodes[node].value.kind();
        self.analysis.is_form(node)
            && matches!(kind(), Kind::Binary(_) | Kind::Cast(..) | Kind::Gep(_))
    }

    pub(super) fn through_select(
        &mut self,
        load: NodeId,
        select: NodeId,
        point: Point,
    ) -> Option<Step> {
        let [condition, if_true, if_false] =
            [0, 1, 2].map(|operand| self.analysis.body.inputs_of(select)[operand]);
        if !self.analysis.body.nodes[condition].value.ty().is_bool() {
            return None;
        }
        let (place, memory) = (self.place_of(load), self.analysis.body.memory_at(point));
        let mut inputs = [self.analysis.leader(condition), if_true, if_false];
        for input in &mut inputs[1..] {
            let (pointer, arm) =
                (self.analysis.body.inputs_of(load)[0], self.analysis.numbers[*input].proxy);
            let pointer = self.with_arm(pointer, [select, arm], point, 0);
            let form = self.analysis.add_form(load, &[pointer]);
            let place = self.relocate(place, form, point);
            let (state, content) = self.analysis.read(place, memory, point);
            *input = self.note_reading(form, place, state, content);
        }
        for input in inputs.iter_mut() {
            if self.analysis.is_form(*input) {
                *input = self.provider(*input, point)?;
            }
        }
        // The result of an `invoke`, and a copy on one edge, come after the block's terminator.
        let body = &self.analysis.body;
        if inputs
            .iter()
            .any(|&input| body.nodes[input].since == body.blocks[point.block].terminator)
            && body.outgoing(point.block).len() > 1
        {
            return None;
        }
        let node = self.analysis.add_stand_in(load, Op::Opaque, &inputs, point);
        let model = self.selects.get(&select).copied().unwrap_or(select);
        self.selects.insert(node, model);
        Some(Step { node, recipe: Recipe::Select { model, point } })
    }

    /// What a node would be if the select gave this arm.
    fn with_arm(
        &mut self,
        node: NodeId,
        [select, arm]: [NodeId; 2],
        point: Point,
        depth: usize,
    ) -> NodeId {
        let is_address = depth == 0;
        if node == select || (is_address && self.analysis.leader(node) == select) {
            return arm;
        }
        let operator = match self.analysis.body.nodes[node].op {
            Op::Pure(operator) if depth < MAX_DEPTH && self.hands_poison_on(node) => operator,
            _ => return node,
        };
        let own = SmallVec::<[_; 4]>::from_slice(self.analysis.body.inputs_of(node));
        let operands: SmallVec<[_; 4]> = own
            .iter()
            .map(|&input| self.with_arm(input, [select, arm], point, depth + 1))
            .collect();
        if operands == own {
            return node;
        }
        if operands[0] == arm
            && let Some(wide) = self.undone_truncation(node, arm)
        {
            return wide;
        }
        let form = self.analysis.add_form(node, &operands);
        self.settle_pure(form, operator, point)
    }

    /// A wide counter, if `extension` widens what `arm` has promised to narrow without loss. The
    /// promise may be believed only if the form is made of proxies alone.
    fn undone_truncation(&self, extension: NodeId, arm: NodeId) -> Option<NodeId> {
        let (analysis, nodes) = (&*self.analysis, &self.analysis.body.nodes);
        let (Kind::Cast(_, CastKind::Extend(sign)), Kind::Cast(narrow, CastKind::Truncate)) =
            (nodes[extension].value.kind(), nodes[arm].value.kind())
        else {
            return None;
        };
        let is_undone = !self.attempt.has_met_leader
            && !analysis.is_planned(arm)
            && narrow.flags().no_wrap_signs().any(|promised| promised == sign)
            && narrow.source().ty() == nodes[extension].value.ty();
        is_undone.then(|| analysis.numbers[analysis.body.inputs_of(arm)[0]].proxy)
    }
}
