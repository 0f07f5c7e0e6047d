//! Run-time alias checks for register promotion: tests before a loop that its other accesses miss its fields.
//!
//! ```text
//!   for i in 0..v.len                   if v is not within v.data[0..v.len] {
//!     v.data[i] += 1            =>        data, len = v.data, v.len;  for i in 0..len { data[i] += 1 }
//!                                       } else { the loop as it was }
//! ```
//!
//! Where the loop's accesses go may depend on those very fields. So the order is:
//!
//! 1. `profit` finds the loops that would gain if nothing overlapped their fields.
//! 2. Each is copied, and the fields are promoted in the copy. That edits before the decision is made, so a
//!    copy may have to be abandoned.
//! 3. `range` bounds the copy's accesses. `plan` pairs each range with the fields that it must miss, and
//!    says how many trips pay for the tests.
//! 4. `edit` builds the tests.
//!
//! That is sound by induction. Up to the first access that hits a field, the loop does what its copy
//! does; and the tests show that the copy makes no such access.

mod edit;
mod plan;
mod profit;
mod range;

use std::iter;

use rustc_hash::FxHashSet;

use super::FastCopies;
use super::nest::BodiesByHeader;
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::checks;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::promotion;
use passes_kit::analysis::ssa::remove_needless;
use passes_kit::analysis::versioning::CopyBlocker;
use passes_kit::analysis::versioning::Versions;
use passes_kit::ir::Function;
use plan::{Assumptions, Obstacle, Plan};
use profit::Prospect;

/// The budget: how many loops of one function are copied.
const MOST_LOOPS: usize = 8;

/// Whether the function has a loop that is worth bringing into normal form.
pub fn has_candidates(f: &Function<'_>, eagerness: Eagerness) -> bool {
    eagerness.may_copy(f) && promotion::has_candidates(f) && {
        let aliases = f.code.aliases();
        let bodies = Body::all(&f.flow, |_| ());
        bodies.iter().any(|body| Prospect::of(f, &aliases, body, eagerness).is_some())
    }
}

/// A loop whose fast copy has its fields in registers, and has no tests yet.
struct Trial<'f> {
    versions: Versions<'f>,
    assumptions: Assumptions<'f>,
}

pub fn run<'f>(f: &mut Function<'f>, eagerness: Eagerness, log: &Log) -> FastCopies<'f> {
    let originals = Body::all(&f.flow, |_| ());
    let prospects = choose(f, &originals, eagerness);
    if prospects.is_empty() {
        return FastCopies::default();
    }
    let trials = copy_and_promote(f, prospects);
    let bodies = Body::all(&f.flow, |_| ());
    let plans = plan_trials(f, &bodies, &trials, eagerness);
    let kept =
        iter::zip(trials, plans).filter_map(|(trial, plan)| commit_or_abandon(f, trial, plan, log));
    let copies = kept.map(|versions| (versions.fast_header(), versions)).collect();
    f.erase_unreachable_blocks();
    copies
}

/// Disjoint loops. An inner loop goes before the one around it.
fn choose<'a, 'f>(
    f: &Function<'f>,
    bodies: &'a [Body<'f>],
    eagerness: Eagerness,
) -> Vec<Prospect<'a, 'f>> {
    let (aliases, mut taken) = (f.code.aliases(), FxHashSet::default());
    let prospects = bodies.iter().rev().filter_map(|body| {
        let is_free = !body.blocks.iter().any(|block| taken.contains(block));
        let prospect = is_free.then(|| Prospect::of(f, &aliases, body, eagerness))??;
        (CopyBlocker::of(f, body, eagerness).is_none() && taken.insert(body.header))
            .then_some(prospect)
    });
    prospects.take(MOST_LOOPS).collect()
}

/// All loops are promoted at once, since that clears up values on which several plans may rest.
fn copy_and_promote<'f>(f: &mut Function<'f>, prospects: Vec<Prospect<'_, 'f>>) -> Vec<Trial<'f>> {
    let (mut trials, mut promotions, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
    for prospect in prospects {
        let versions = Versions::new(f, prospect.body);
        let (fast, entry) = (&versions.fast, versions.point());
        let assumptions = Assumptions::of(&prospect, fast, f.layout);
        blocks.extend(prospect.body.blocks.iter().map(|&block| fast.block(block)));
        promotions.extend(prospect.promotions.into_iter().map(|plan| plan.in_copy(fast, entry)));
        trials.push(Trial { versions, assumptions });
    }
    promotion::apply(f, &promotions);
    remove_needless(f, blocks.into_iter().flat_map(|block| block.phis()).collect());
    trials
}

fn plan_trials<'a, 'f>(
    f: &Function<'f>,
    bodies: &'a [Body<'f>],
    trials: &[Trial<'f>],
    eagerness: Eagerness,
) -> Vec<Result<Plan<'a, 'f>, Obstacle>> {
    let (loops, aliases) = (BodiesByHeader::new(bodies), f.code.aliases());
    let checks = checks::find(&f.flow).iter().map(|check| check.block).collect();
    let plan = |Trial { versions, assumptions }: &Trial<'f>| {
        Plan::new(f, &aliases, &loops.nest(versions.fast_header()), &checks, assumptions, eagerness)
    };
    trials.iter().map(plan).collect()
}

/// A copy that turns out to need no test is abandoned too, since it would leave no fallback to join.
fn commit_or_abandon<'f>(
    f: &mut Function<'f>,
    Trial { mut versions, assumptions }: Trial<'f>,
    plan: Result<Plan<'_, 'f>, Obstacle>,
    log: &Log,
) -> Option<Versions<'f>> {
    let (header, at) = (versions.fast_header(), assumptions.location);
    match plan {
        Ok(plan) => {
            let describe =
                || format!("version the loop at {header} for {} overlaps", plan.pairs.len());
            if !plan.pairs.is_empty() && log.permit("loops versioned for overlaps", describe) {
                versions = edit::apply(f, &plan, versions);
            }
        }
        Err(obstacle) => {
            let text = || format!("left fields in memory, since {obstacle}");
            log.trace(|| format!("{header}: {}", text()));
            f.remarks.missed("MayOverlap", at, text);
        }
    }
    if !versions.has_tests() {
        versions.abandon(f);
        return None;
    }
    f.remarks.applied("NoOverlap", at, || {
        "kept memory in registers, behind a test that the loop's other accesses miss it".to_owned()
    });
    Some(versions)
}
