//! Finds the classes of partitions through which a `memcpy` may pass bytes on unread.

use std::iter;

use super::demands::{Demands, Touch};
use super::partitions::{Plan, PlannedCopy};
use super::transfer::{Side, TransferKind};
use passes_kit::ir::Inst;

/// The budgets for finding the store before a copy: instructions, and uses of the partition.
/// Past either, the bytes count as passed on.
const MAX_DISTANCE: usize = 32;
const MAX_TOUCHES: usize = 16;

/// Notes, in the demands of each class's leader, whether bulk copies enter and leave the class.
pub fn note<'f>(plan: &Plan<'f>, leaders: &[usize], demands: &mut [Demands<'f>]) {
    let is_bulk = |copy: &&PlannedCopy<'f>| matches!(copy.transfer.kind, TransferKind::Bulk(_));
    for copy in plan.copies.iter().filter(is_bulk) {
        for &piece in &copy.pieces {
            let ends = [copy.source, copy.destination];
            let [from, to] = ends.map(|end| Some(plan.locate(end?, piece).partition));
            if from.map(|it| leaders[it]) == to.map(|it| leaders[it]) {
                continue;
            }
            if let Some(to) = to {
                demands[leaders[to]].is_copied_in = true;
            }
            if let Some(from) = from {
                let last = last_write(&demands[from], copy.transfer.inst(Side::Source));
                let size = plan.partitions[from].span.size();
                let is_store =
                    |it: Touch<'f>| it.user.as_access().is_some() && it.span.size() == size;
                demands[leaders[from]].is_copied_out |= !last.is_some_and(is_store);
            }
        }
    }
}

/// The last use before `point`, in its block, that may have written the partition.
fn last_write<'f>(demands: &Demands<'f>, point: Inst<'f>) -> Option<Touch<'f>> {
    let touches = Some(&demands.touches).filter(|touches| touches.len() <= MAX_TOUCHES)?;
    iter::successors(point.previous(), |inst| inst.previous())
        .take(MAX_DISTANCE)
        .filter(|inst| inst.effects().writes)
        .find_map(|inst| touches.iter().copied().find(|touch| touch.user == inst))
}
