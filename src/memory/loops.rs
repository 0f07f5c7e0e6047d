//! Promotes the fields of each loop, from the inside out.
//!
//! One round takes disjoint loops. What it leaves before and after an inner loop, the next
//! may take out of the loop around it; and a field may be the base of others.

use rustc_hash::FxHashSet;

use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::promotion::{self, MayAlias, Promotion};
use passes_kit::analysis::versioning::is_left_alone;
use passes_kit::ir::{Block, Function};

/// The budget: how many rounds are made.
const MOST_ROUNDS: usize = 4;

pub fn run(f: &mut Function<'_>, eagerness: Eagerness, log: &Log) {
    if !promotion::has_candidates(f) {
        return;
    }
    let mut settled = FxHashSet::default();
    for _ in 0..MOST_ROUNDS {
        let plans = plan_round(f, &mut settled, eagerness, log);
        if plans.is_empty() {
            break;
        }
        promotion::apply(f, &plans);
    }
}

/// `settled` holds the headers of the loops that have nothing more to gain.
fn plan_round<'f>(
    f: &Function<'f>,
    settled: &mut FxHashSet<Block<'f>>,
    eagerness: Eagerness,
    log: &Log,
) -> Vec<Promotion<'f>> {
    let aliases = f.code.aliases();
    let (mut plans, mut changing) = (Vec::new(), FxHashSet::default());
    for body in Body::all(&f.flow, |_| ()).iter().rev() {
        if settled.contains(&body.header)
            || is_left_alone(body)
            || body.blocks.iter().any(|it| changing.contains(it))
        {
            continue;
        }
        let chosen = promotion::choose(f, &aliases, body, MayAlias::Observes, eagerness);
        let mut own: Vec<_> = chosen.into_iter().map(|it| it.promotion).collect();
        own.retain(|plan| permit(f, plan, log));
        if own.is_empty() { &mut *settled } else { &mut changing }.insert(body.header);
        plans.extend(own);
    }
    plans
}

fn permit<'f>(f: &Function<'f>, plan: &Promotion<'f>, log: &Log) -> bool {
    let first = plan.first_access();
    let what = if plan.sinks_stores() { "loads and stores" } else { "loads" };
    if !log.permit("fields promoted", || format!("promote the {what} of the field of {first}")) {
        return false;
    }
    log.count("fields promoted with their stores", plan.sinks_stores().into());
    log.count("fields promoted with a flag", plan.needs_flag().into());
    log.count("fields promoted round a rare path", plan.has_rare_paths().into());
    f.remarks.applied("Promoted", first, || format!("took the {what} of a field out of the loop"));
    true
}
