//! Tests before a loop that its loads and stores miss the fields that it lives on.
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
//! 2. Each is copied, and the fields are promoted in the copy.
//! 3. `extent` bounds the copy's accesses. If it cannot, the copy is abandoned.
//! 4. `edit` builds the tests.
//!
//! That is sound by induction. Up to the first access that hits a field, the loop does what its copy
//! does; and the tests show that the copy makes no such access.

mod edit;
mod extent;
mod plan;
mod profit;

use rustc_hash::FxHashSet;

use super::FastCopies;
use super::blocker::Blocker;
use super::nest::Loops;
use passes_kit::Log;
use passes_kit::analysis::checks;
use passes_kit::analysis::cost::Eagerness;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::promotion;
use passes_kit::analysis::ssa::remove_needless;
use passes_kit::analysis::versioning::Versions;
use passes_kit::ir::Function;
use plan::{Assumptions, Plan};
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

pub fn run<'f>(f: &mut Function<'f>, eagerness: Eagerness, log: &Log) -> FastCopies<'f> {
    let originals = Body::all(&f.flow, |_| ());
    let trials: Vec<_> =
        choose(f, &originals, eagerness).into_iter().map(|it| try_out(f, it)).collect();
    if trials.is_empty() {
        return FastCopies::default();
    }
    let bodies = Body::all(&f.flow, |_| ());
    let (loops, aliases) = (Loops::new(&bodies), f.code.aliases());
    let checks = checks::find(&f.flow).iter().map(|check| check.block).collect();
    let plan = |(versions, assumptions): &(Versions<'f>, Assumptions<'f>)| {
        Plan::new(f, &aliases, &loops.nest(versions.fast_header()), &checks, assumptions, eagerness)
    };
    let plans: Vec<_> = trials.iter().map(plan).collect();
    drop(aliases);

    let mut copies = FastCopies::default();
    for ((versions, assumptions), plan) in trials.into_iter().zip(plans) {
        let (header, at) = (versions.fast_header(), assumptions.location);
        match plan {
            Ok(plan)
                if log.permit("loops versioned for overlaps", || {
                    format!("version the loop at {header} for {} overlaps", plan.pairs.len())
                }) =>
            {
                f.remarks.applied("NoOverlap", at, || {
                    "kept memory in registers, behind a test that the loop's other accesses miss it".to_owned()
                });
                copies.insert(header, edit::apply(f, &plan, versions));
            }
            refused => {
                if let Err(obstacle) = refused {
                    let text = || format!("left fields in memory, since {obstacle}");
                    log.trace(|| format!("{header}: {}", text()));
                    f.remarks.missed("MayOverlap", at, text);
                }
                versions.abandon(f);
            }
        }
    }
    f.erase_unreachable_blocks();
    copies.retain(|_, versions| versions.has_both());
    copies
}

/// Loops that do not overlap. An inner loop goes before the one around it.
fn choose<'a, 'f>(
    f: &Function<'f>,
    bodies: &'a [Body<'f>],
    eagerness: Eagerness,
) -> Vec<Prospect<'a, 'f>> {
    let (aliases, mut taken) = (f.code.aliases(), FxHashSet::default());
    let prospects = bodies.iter().rev().filter_map(|body| {
        let is_free = !body.blocks.iter().any(|block| taken.contains(block));
        let prospect = is_free.then(|| Prospect::of(f, &aliases, body, eagerness))??;
        (Blocker::of(f, body, eagerness).is_none() && taken.insert(body.header)).then_some(prospect)
    });
    prospects.take(MOST_LOOPS).collect()
}

fn try_out<'f>(
    f: &mut Function<'f>,
    prospect: Prospect<'_, 'f>,
) -> (Versions<'f>, Assumptions<'f>) {
    let body = prospect.body;
    let versions = Versions::new(f, body);
    let assumptions = Assumptions::of(&prospect, &versions.fast, f.layout);
    let in_copy = |plan: promotion::Promotion<'f>| plan.in_copy(&versions.fast, versions.point());
    promotion::apply(f, &Vec::from_iter(prospect.promotions.into_iter().map(in_copy)));
    let phis = body.blocks.iter().flat_map(|&block| versions.fast.block(block).phis());
    remove_needless(f, phis.collect());
    (versions, assumptions)
}
