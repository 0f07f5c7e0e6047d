//! Plans the edits that follow from the numbering alone.

use super::analysis::Analysis;
use super::body::{NodeId, Op, Point};
use super::memory::Content;
use super::plan::{Plan, Reason, Recipe, Replacement, Step};
use passes_kit::ir::{Intrinsic, Kind};

pub fn plan<'f>(analysis: &mut Analysis<'_, 'f>, live: &[NodeId]) -> Plan<'f> {
    let dead_blocks =
        analysis.body.order.iter().copied().filter(|&block| !analysis.is_live(block)).collect();
    let mut plan = Plan { live_edges: analysis.live_edges.clone(), dead_blocks, ..Plan::default() };
    for &node in live {
        let (op, number) = (analysis.body.nodes[node].op, analysis.numbers[node]);
        if number.leader != node {
            match op {
                _ if number.proxy != node => {}
                Op::Phi => plan.promises.reconcile_phis(&analysis.body, number.leader, node),
                Op::Freeze => {}
                _ => plan.promises.reconcile(analysis, number.leader, node),
            }
            plan.replacements.push(Replacement {
                node,
                by: number.leader,
                steps: Vec::new(),
                reason: Reason::Redundant,
            });
        } else if matches!(op, Op::Store(_)) && analysis.memory.is_idle(node) {
            plan.idle_stores.push(node);
        } else if matches!(op, Op::Load(_))
            && let Some(step) = cut(analysis, &mut plan, node, analysis.body.before(node))
        {
            plan.replacements.push(Replacement {
                node,
                by: step.node,
                steps: vec![step],
                reason: Reason::Coerced,
            });
        } else if takes_substitutes(analysis, node) {
            plan.substitutions.push(node);
        }
    }
    plan
}

fn takes_substitutes(analysis: &Analysis<'_, '_>, node: NodeId) -> bool {
    let (body, info) = (&analysis.body, &analysis.body.nodes[node]);
    // A fake use is there to keep that very value alive.
    let is_fake_use =
        || matches!(info.value.kind(), Kind::Call(call) if call.intrinsic() == Intrinsic::FakeUse);
    body.inputs[info.operands()] != body.written[info.operands()] && !is_fake_use()
}

/// The step that makes a load's value at `point` from bytes that are known, if they are.
pub fn cut<'f>(
    analysis: &mut Analysis<'_, 'f>,
    plan: &mut Plan<'f>,
    load: NodeId,
    point: Point,
) -> Option<Step> {
    let content = analysis.memory.visits[load].content;
    match content {
        Content::Stored { .. } | Content::Filled { .. } => {}
        Content::Loaded { whole, .. } if analysis.spreads_poison(load) => {
            _ = plan.frozen_loads.insert(whole)
        }
        Content::Loaded { whole, .. } => {
            let whole = analysis.body.nodes[whole].inst();
            if !whole.is_never_poison() {
                plan.promises.drop_all(whole);
            }
        }
        Content::Value(_) | Content::Repeats(_) | Content::Unknown => return None,
    }
    Some(Step {
        node: analysis.add_stand_in(load, Op::Opaque, &[], point),
        recipe: Recipe::Cut { content, point },
    })
}
