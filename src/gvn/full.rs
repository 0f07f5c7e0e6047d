//! Plans the edits that follow from the numbering alone.

use passes_kit::ir::{Intrinsic, Kind};

use super::body::{NodeId, Op, Point};
use super::known::Known;
use super::memory::{Content, spreads_poison};
use super::plan::{Plan, Reason, Recipe, Replacement, Step};
use super::values::{Number, Values};

pub fn plan<'f>(Known { values, memory, .. }: &mut Known<'_, 'f>, live: &[NodeId]) -> Plan<'f> {
    let dead_blocks =
        values.body().order.iter().copied().filter(|&block| !values.is_live(block)).collect();
    let mut plan = Plan { dead_blocks, ..Plan::default() };
    for &node in live {
        let (op, Number { leader, proxy, .. }) = (values[node].op, values.number(node));
        if leader != node {
            match op {
                _ if proxy != node => {}
                Op::Phi => plan.weakening.reconcile_phis(values.body(), leader, node),
                Op::Freeze => {}
                _ => plan.weakening.reconcile(values, leader, node),
            }
            plan.replacements.push(Replacement {
                node,
                by: leader,
                steps: Vec::new(),
                reason: Reason::Redundant,
            });
        } else if matches!(op, Op::Store(_)) && memory.assumptions().is_silent(node) {
            plan.silent_stores.push(node);
        } else if matches!(op, Op::Load(_))
            && let (content, point) = (memory.accesses()[node].content, values.body().before(node))
            && let Some(step) = cut(values, &mut plan, node, content, point)
        {
            plan.replacements.push(Replacement {
                node,
                by: step.node,
                steps: vec![step],
                reason: Reason::Coerced,
            });
        } else if takes_substitutes(values, node) {
            plan.substitutions.push(node);
        }
    }
    plan
}

fn takes_substitutes(values: &Values<'_, '_>, node: NodeId) -> bool {
    // A fake use is there to keep that very value alive.
    let is_fake_use = || matches!(values[node].value.kind(), Kind::Call(call) if call.intrinsic() == Intrinsic::FakeUse);
    values.inputs(node) != values.body().written_of(node) && !is_fake_use()
}

/// The step that makes a load's value at `point` from its content, if that is some known bytes.
pub fn cut<'f>(
    values: &mut Values<'_, 'f>,
    plan: &mut Plan<'f>,
    load: NodeId,
    content: Content,
    point: Point,
) -> Option<Step> {
    match content {
        Content::Stored { .. } | Content::Filled { .. } => {}
        Content::Loaded { whole, .. } if spreads_poison(values, load, content) => {
            _ = plan.frozen_loads.insert(whole)
        }
        Content::Loaded { whole, .. } => {
            let whole = values[whole].inst();
            if !whole.is_never_poison() {
                plan.weakening.drop_all(whole);
            }
        }
        Content::Value(_) | Content::Repeats(_) | Content::Unknown => return None,
    }
    Some(Step {
        node: values.add_stand_in(load, Op::Opaque, &[], point),
        recipe: Recipe::Cut { content, point },
    })
}
