//! A load whose address hangs on a select is a select of two loads, if both are known.
//!
//! ```text
//!   best = select c, i, j
//!   v = a[best]              =>      v = select c, a[i], a[j]
//! ```

use passes_kit::ir::{CastKind, Kind};
use smallvec::SmallVec;

use super::ledger::Ledger;
use super::{reading, simplify};
use crate::gvn::body::{NodeId, Op, Operator, Point};
use crate::gvn::facts::Facts;
use crate::gvn::known::Known;
use crate::gvn::plan::{Recipe, Step};
use crate::gvn::values::Values;

/// The budget: how many operations may lie between the select and the load.
const MAX_DEPTH: usize = 4;

/// The select on which a load's address depends. Below the address only forms are searched, since
/// they are few.
pub fn behind(values: &Values<'_, '_>, ledger: &Ledger<'_>, load: NodeId) -> Option<NodeId> {
    select_in(values, ledger, values.inputs(load)[0], 0)
}

fn select_in(
    values: &Values<'_, '_>,
    ledger: &Ledger<'_>,
    node: NodeId,
    depth: usize,
) -> Option<NodeId> {
    let leader = values.leader(node);
    let (is_address, leads) = (depth == 0, leader == node && !values.is_form(node));
    match values[leader].op {
        Op::Pure(Operator::Select) if is_address || leads => Some(leader),
        Op::Opaque if ledger.model_of_select(leader).is_some() => Some(leader),
        Op::Pure(_) if depth < MAX_DEPTH && hands_poison_on(values, node) => values
            .inputs(node)
            .iter()
            .find_map(|&input| select_in(values, ledger, input, depth + 1)),
        _ => None,
    }
}

/// Whether it is a form that is poison if an operand is. The new select is poison if its condition
/// is, which is harmless only if the address was too.
fn hands_poison_on(values: &Values<'_, '_>, node: NodeId) -> bool {
    values.is_form(node)
        && matches!(values[node].value.kind(), Kind::Binary(_) | Kind::Cast(..) | Kind::Gep(_))
}

/// The step that makes the load's value at `point`, from what is known of both arms.
pub fn through<'f>(
    known: &mut Known<'_, 'f>,
    ledger: &mut Ledger<'f>,
    load: NodeId,
    select: NodeId,
    point: Point,
) -> Option<Step> {
    let Known { values, facts, memory } = known;
    let [condition, if_true, if_false] = [0, 1, 2].map(|operand| values.inputs(select)[operand]);
    if !values[condition].value.ty().is_bool() {
        return None;
    }
    let (place, now) = (memory.place_of(values, load), values.body().memory_at(point));
    let mut inputs = [values.leader(condition), if_true, if_false];
    for input in &mut inputs[1..] {
        let arm = Arm {
            select,
            value: values.proxy(*input),
            point,
            trusts_flags: !ledger.has_met_leader(),
        };
        let pointer = arm.put_into(values, facts, values.inputs(load)[0], 0);
        let form = values.add_form(load, &[pointer]);
        let place = reading::relocate(values, place, form, point);
        let state = memory.walk(values, &place, now, point, values.terms().born(place.address));
        *input = memory.settle_form(values, facts, form, place, state, point);
    }
    for input in inputs.iter_mut().filter(|input| known.values.is_form(**input)) {
        *input = ledger.reuse(known, *input, point)?;
    }
    // The result of an `invoke`, and a copy on one edge, come after the block's terminator.
    let (values, body) = (&known.values, known.values.body());
    let comes_last = |&input: &NodeId| values[input].since == body.blocks[point.block].terminator;
    if inputs.iter().any(comes_last) && body.outgoing(point.block).len() > 1 {
        return None;
    }
    let model = ledger.model_of_select(select).unwrap_or(select);
    Some(Step {
        node: known.values.add_stand_in(load, Op::Opaque, &inputs, point),
        recipe: Recipe::Select { model, point },
    })
}

/// One of a select's two values.
#[derive(Clone, Copy)]
struct Arm {
    select: NodeId,
    value: NodeId,
    point: Point,
    /// Its flags may be believed only if the forms are made of proxies alone.
    trusts_flags: bool,
}

impl Arm {
    /// What a node would be if the select gave this arm.
    fn put_into(
        self,
        values: &mut Values<'_, '_>,
        facts: &Facts<'_>,
        node: NodeId,
        depth: usize,
    ) -> NodeId {
        let is_address = depth == 0;
        if node == self.select || is_address && values.leader(node) == self.select {
            return self.value;
        }
        let operator = match values[node].op {
            Op::Pure(operator) if depth < MAX_DEPTH && hands_poison_on(values, node) => operator,
            _ => return node,
        };
        let own = SmallVec::<[_; 4]>::from_slice(values.inputs(node));
        let operands: SmallVec<[_; 4]> =
            own.iter().map(|&input| self.put_into(values, facts, input, depth + 1)).collect();
        if operands == own {
            return node;
        }
        if operands[0] == self.value
            && let Some(wide) = self.before_truncation(values, node)
        {
            return wide;
        }
        let form = values.add_form(node, &operands);
        simplify::settle_pure(values, facts, form, operator, self.point)
    }

    /// A wide counter, if the arm narrows one without loss and `extension` widens it again.
    fn before_truncation(self, values: &Values<'_, '_>, extension: NodeId) -> Option<NodeId> {
        let (Kind::Cast(wide, CastKind::Extend(sign)), Kind::Cast(narrow, CastKind::Truncate)) =
            (values[extension].value.kind(), values[self.value].value.kind())
        else {
            return None;
        };
        let is_undone = self.trusts_flags
            && !values.is_planned(self.value)
            && narrow.flags().has_no_wrap(sign)
            && narrow.source().ty() == wide.ty();
        is_undone.then(|| values.proxy(values.inputs(self.value)[0]))
    }
}
