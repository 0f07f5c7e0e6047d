//! Puts one chain of tests before a loop in the place of its checks on counters and invariants.
//!
//! ```text
//!   for i in 0..n                     if row + n <= len { for i in 0..n { a[row + i] } }
//!     check row + i < len       =>    else { the loop as it was }
//!     a[row + i]
//! ```
//!
//! 1. `plan` gathers what makes each check hold, for a loop and the loops within it. `slow_paths` are
//!    taken for checks too.
//! 2. `profit` weighs that against the inner loops' own plans.
//! 3. `edit` builds the tests, and `report` tells why a check has stayed.
//!
//! A loop without a count runs its fast copy for as many trips as all the checks allow, and the loop
//! as it was makes the rest.

mod edit;
mod obstacle;
mod plan;
mod profit;
mod report;
mod slow_paths;

use rustc_hash::FxHashMap;

use super::FastCopies;
use super::nest::BodiesByHeader;
use obstacle::Obstacle;
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::checks::{self, Check};
use passes_kit::analysis::dead_code::tidy;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::Relations;
use passes_kit::analysis::versioning::CopyBlocker;
use passes_kit::ir::Function;
use plan::{Context, Plan};
use report::Reasons;

/// The budget: how many instructions may be copied in one function.
const MOST_GROWTH: usize = 2_000;

/// Whether the function has a loop that is worth bringing into normal form.
pub fn has_candidates<'f>(f: &Function<'f>, checks: &[Check<'f>]) -> bool {
    let (graph, loops) = (f.flow.graph(), f.flow.loops());
    checks.iter().any(|check| loops.innermost(graph.id(check.block)).is_some())
        || Body::all(&f.flow, |_| ()).iter().any(|body| !slow_paths::find(&f.flow, body).is_empty())
}

pub fn run<'f>(f: &mut Function<'f>, mut copies: FastCopies<'f>, eagerness: Eagerness, log: &Log) {
    let is_in_fallback = |block| copies.values().any(|versions| versions.is_in_fallback(block));
    let mut checks = checks::find(&f.flow);
    checks.retain(|check| !is_in_fallback(check.block));
    let bodies = Body::all(&f.flow, |_| ());
    let (mut plans, reasons) = {
        let (aliases, relations) = (&f.code.aliases(), Relations::new(f));
        let checks = checks.iter().map(|it| (it.block, it)).collect();
        choose(&Context { f, aliases, relations, checks, copies: &copies }, &bodies, eagerness)
    };
    let mut growth = 0;
    plans.retain(|Plan { nest, removals, .. }| {
        growth += nest.body.instructions().count();
        (eagerness.is_forced() || growth <= MOST_GROWTH)
            && log.permit("loops versioned for checks", || {
                format!("version the loop at {} for {} checks", nest.body.header, removals.len())
            })
    });
    report::remarks(f, &checks, &plans, &reasons, log);
    let apply = |plan: &Plan<'_, 'f>| edit::apply(f, plan, copies.remove(&plan.nest.body.header));
    let leftovers: Vec<_> = plans.iter().flat_map(apply).collect();
    if !plans.is_empty() {
        tidy(f, leftovers);
    }
}

/// Plans for disjoint loops. Inner loops go first, and yield to a better plan around them.
fn choose<'a, 'f>(
    context: &Context<'_, 'f>,
    bodies: &'a [Body<'f>],
    eagerness: Eagerness,
) -> (Vec<Plan<'a, 'f>>, Reasons<'f>) {
    let loops = BodiesByHeader::new(bodies);
    let mut chosen = FxHashMap::<_, (Plan<'a, 'f>, f64)>::default();
    let mut reasons = Reasons::default();
    for body in bodies.iter().rev() {
        let nest = loops.nest(body.header);
        let plan = match plan(context, &nest, eagerness) {
            Ok(Some(plan)) => plan,
            Ok(None) => continue,
            Err(obstacle) => {
                reasons.note_loop(body, obstacle);
                continue;
            }
        };
        reasons.note_plan(&plan);
        let rivals = nest.iter().filter_map(|inner| chosen.get(&inner.header));
        if let Some(gain) = profit::weigh(&context.f.flow, &plan, rivals, eagerness) {
            nest.iter().for_each(|inner| _ = chosen.remove(&inner.header));
            chosen.insert(body.header, (plan, gain));
        }
    }
    (bodies.iter().filter_map(|body| Some(chosen.remove(&body.header)?.0)).collect(), reasons)
}

fn plan<'a, 'f>(
    context: &Context<'_, 'f>,
    nest: &[&'a Body<'f>],
    eagerness: Eagerness,
) -> Result<Option<Plan<'a, 'f>>, Obstacle<'f>> {
    let (f, body) = (context.f, nest[0]);
    let slow_paths = slow_paths::find(&f.flow, body);
    if slow_paths.is_empty() && !body.blocks.iter().any(|it| context.checks.contains_key(it)) {
        return Ok(None);
    }
    let graph = f.flow.graph();
    let around = f.flow.loops().nest(graph.id(body.header)).skip(1).map(|id| graph.block(id));
    let mut relatives = around.chain(nest[1..].iter().map(|inner| inner.header));
    if relatives.any(|header| context.copies.contains_key(&header)) {
        return Err(Obstacle::Copy(CopyBlocker::LeftAlone));
    }
    CopyBlocker::of(f, body, eagerness).map_or(Ok(()), |it| Err(Obstacle::Copy(it)))?;
    Ok(Plan::new(context, nest, &slow_paths).or_else(|| Plan::new(context, nest, &[])))
}
