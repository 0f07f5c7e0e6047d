//! Merges the checks of one index in straight code.
//!
//! ```text
//!   check i < n;  x = a[i]              if i + 1 < min(n, m) { x = a[i]; y = b[i + 1] }
//!   check i + 1 < m;  y = b[i + 1]  =>  else { check i < n;  x = a[i];  fail as the second check did }
//! ```
//!
//! The one test is true just when all of them would pass. So the copy that runs otherwise always fails,
//! at the same check and after the same effects, and never joins the fast path again.
//!
//! `group` finds the checks that belong together, and `edit` builds the test and the copy.

mod edit;
mod group;

use rustc_hash::FxHashSet;

use group::Finder;
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::dead_code::tidy;
use passes_kit::analysis::ssa::repair_after_cloning;
use passes_kit::ir::Function;

pub fn run<'f>(f: &mut Function<'f>, checks: &[Check<'f>], eagerness: Eagerness, log: &Log) {
    // SSA form cannot be repaired for a funclet's pad, since nothing may come before it.
    let has_funclets = !f.setting.may_move_calls();
    if !eagerness.may_copy(f) || has_funclets {
        return;
    }
    let finder = Finder::new(f, checks);
    let (mut groups, mut taken) = (Vec::new(), FxHashSet::default());
    for check in checks {
        if !taken.contains(&check.block)
            && let Some(group) = check.parts.iter().find_map(|&part| finder.group(check, part))
            && (eagerness.is_forced() || finder.pays(&group))
            && log.permit("checks merged", || {
                format!("merge {} checks at {}", group.members.len(), check.branch())
            })
        {
            f.remarks.applied("Merged", check.branch(), || {
                format!("merged {} checks into one", group.members.len())
            });
            taken.extend(group.blocks.iter().copied());
            groups.push(group);
        }
    }
    if groups.is_empty() {
        return;
    }
    let conditions: Vec<_> =
        groups.iter().flat_map(|it| &it.members).map(|it| it.0.condition()).collect();
    let regions: Vec<_> = groups.iter().map(|group| edit::apply(f, group)).collect();
    repair_after_cloning(f, &regions);
    tidy(f, conditions);
}
