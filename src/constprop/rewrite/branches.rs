//! Removes the edges that are never taken, and the blocks that only they led to.

use crate::constprop::fact::Fact;
use crate::constprop::network::{Decision, Network, Part};
use passes_kit::Log;
use passes_kit::ir::{Block, Branch, Function, Inst, Kind};

pub fn prune<'s>(f: &mut Function<'_>, network: &Network<'s>, part: &Part<'s>, log: &Log) {
    let mut changed = false;
    for decision in part.decisions.iter().filter(|decision| network.is_live(decision.block)) {
        let Decision { terminator, ref edges, .. } = *decision;
        let condition = &network.facts[decision.condition];
        if condition.is_any() && edges.len() > 1 {
            continue;
        }
        let terminator = f.import(terminator);
        let mut live = edges.iter().filter(|&&(_, edge)| network.is_live(edge)).map(|&(to, _)| to);
        changed |= match (live.next(), live.next(), decision.terminator.kind()) {
            (None, ..) => remove(f, terminator, log),
            (Some(target), None, _) => fold(f, terminator, f.import(target), condition, log),
            (.., Kind::Branch(switch)) if switch.is_switch() && !condition.is_any() => {
                prune_cases(f, switch, condition, log)
            }
            _ => false,
        };
    }
    // Blocks that have just lost their last edge must go, since their phis are empty.
    let describe = || "remove unreachable blocks".to_owned();
    if changed || part.has_unreachable_blocks && log.permit("unreachable parts removed", describe) {
        log.count("blocks removed", f.erase_unreachable_blocks());
    }
}

/// This and the next two return whether they changed anything.
fn remove<'f>(f: &mut Function<'f>, terminator: Inst<'f>, log: &Log) -> bool {
    if !log.permit("undefined branches removed", || format!("make unreachable {terminator}")) {
        return false;
    }
    f.remarks.applied("UndefinedBranch", terminator, || {
        "removed a branch on an undefined value".to_owned()
    });
    f.set_unreachable(terminator.block());
    true
}

fn fold<'f>(
    f: &mut Function<'f>,
    terminator: Inst<'f>,
    target: Block<'f>,
    condition: &Fact<'_>,
    log: &Log,
) -> bool {
    if !log.permit("branches folded", || format!("fold {terminator}")) {
        return false;
    }
    f.remarks.applied("BranchFolded", terminator, || {
        format!("folded a branch whose condition is {condition}")
    });
    f.set_jump(terminator.block(), target);
    true
}

fn prune_cases<'s>(
    f: &mut Function<'_>,
    switch: Branch<'s>,
    condition: &Fact<'s>,
    log: &Log,
) -> bool {
    let cases: Vec<_> = switch.case_values().into_iter().flatten().map(Fact::of_constant).collect();
    let default = switch.block().successors()[0];
    let keeps_default = condition.may_differ(cases.iter()) || default.is_just_unreachable();
    let keep: Vec<_> = [keeps_default]
        .into_iter()
        .chain(cases.iter().map(|case| condition.may_equal(case)))
        .collect();
    let dead = keep.iter().filter(|&&keep| !keep).count();
    if dead == 0 || !log.permit("switches pruned", || format!("remove {dead} cases of {}", *switch))
    {
        return false;
    }
    let switch = f.import(switch);
    f.remarks.applied("CasesRemoved", switch, || {
        format!("removed {dead} cases of a switch whose value is {condition}")
    });
    f.retain_cases(switch, &keep);
    true
}
