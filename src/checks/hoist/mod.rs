//! Puts one chain of tests before a loop in the place of its checks on counters and invariants.
//!
//! ```text
//!   for i in 0..n                     if row + n <= len { for i in 0..n { a[row + i] } }
//!     check row + i < len       =>    else { the loop as it was }
//!     a[row + i]
//! ```
//!
//! 1. `recurrence` reads each value as its first, plus steps, and `loads` tells which loads are
//!    invariant. From that, `predicate` says what makes a condition hold in every trip, and `exits`
//!    counts the loop.
//! 2. `plan` gathers those for a loop and the loops within it, and `profit` weighs it against their
//!    own plans. `slow_paths` are taken for checks too.
//! 3. `edit` builds the tests, from the values that `first` computes.
//!
//! A loop without a count runs its fast copy for as many trips as all the checks allow, and the loop
//! as it was makes the rest.

mod edit;
mod exits;
mod first;
mod loads;
mod obstacle;
mod plan;
mod predicate;
mod profit;
mod recurrence;
mod report;
mod slow_paths;

use rustc_hash::FxHashMap;

use super::Mode;
use super::check::Check;
use crate::checks::tidy::tidy;
use obstacle::Obstacle;
use passes_kit::Log;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::Relations;
use passes_kit::analysis::versioning::is_left_alone;
use passes_kit::ir::{Aliases, Block, Function};
use plan::Plan;
use report::Reasons;

/// The budget: how many instructions may be copied in one function.
const MOST_GROWTH: usize = 2_000;

/// Whether the function has a loop that is worth bringing into normal form.
pub fn has_candidates<'f>(f: &Function<'f>, checks: &[Check<'f>]) -> bool {
    let (graph, loops) = (f.flow.graph(), f.flow.loops());
    checks.iter().any(|check| loops.innermost(graph.id(check.block)).is_some())
        || Body::all(&f.flow, |_| ()).iter().any(|body| !slow_paths::find(&f.flow, body).is_empty())
}

pub fn run<'f>(f: &mut Function<'f>, checks: &[Check<'f>], mode: Mode, log: &Log) {
    let bodies = Body::all(&f.flow, |_| ());
    let (mut plans, reasons) = Chooser::new(f, &f.code.aliases(), &bodies, checks, mode).choose();
    let mut growth = 0;
    plans.retain(|Plan { body, removals, .. }| {
        growth += body.instructions().count();
        (mode == Mode::Force || growth <= MOST_GROWTH)
            && log.permit("loops versioned", || {
                format!("version the loop at {} for {} checks", body.header, removals.len())
            })
    });
    report::remarks(f, checks, &plans, &reasons, log);
    let leftovers: Vec<_> = plans.iter().flat_map(|plan| edit::apply(f, plan)).collect();
    if !plans.is_empty() {
        tidy(f, leftovers);
    }
}

struct Chooser<'s, 'a, 'f> {
    f: &'s Function<'f>,
    aliases: &'s Aliases<'s, 'f>,
    relations: Relations<'s, 'f>,
    bodies: &'a [Body<'f>],
    checks: FxHashMap<Block<'f>, &'s Check<'f>>,
    mode: Mode,
}

impl<'s, 'a, 'f> Chooser<'s, 'a, 'f> {
    fn new(
        f: &'s Function<'f>,
        aliases: &'s Aliases<'s, 'f>,
        bodies: &'a [Body<'f>],
        checks: &'s [Check<'f>],
        mode: Mode,
    ) -> Self {
        Self {
            f,
            aliases,
            relations: Relations::new(f),
            bodies,
            checks: checks.iter().map(|it| (it.block, it)).collect(),
            mode,
        }
    }

    /// Plans for loops that do not overlap. Inner loops go first, and yield to a better plan around them.
    fn choose(&self) -> (Vec<Plan<'a, 'f>>, Reasons<'f>) {
        let by_header: FxHashMap<_, _> =
            self.bodies.iter().map(|body| (body.header, body)).collect();
        let mut chosen = FxHashMap::<_, (Plan<'a, 'f>, f64)>::default();
        let mut reasons = Reasons::default();
        for body in self.bodies.iter().rev() {
            let nest: Vec<_> =
                body.blocks.iter().filter_map(|it| by_header.get(it).copied()).collect();
            let plan = match self.plan(&nest) {
                Ok(Some(plan)) => plan,
                Ok(None) => continue,
                Err(obstacle) => {
                    reasons.note_loop(body, obstacle);
                    continue;
                }
            };
            reasons.note_plan(&plan);
            let rivals = nest.iter().filter_map(|inner| chosen.get(&inner.header));
            if let Some(gain) = profit::weigh(&self.f.flow, &plan, rivals, self.mode) {
                nest.iter().for_each(|inner| _ = chosen.remove(&inner.header));
                chosen.insert(body.header, (plan, gain));
            }
        }
        (
            self.bodies.iter().filter_map(|body| Some(chosen.remove(&body.header)?.0)).collect(),
            reasons,
        )
    }

    fn plan(&self, nest: &[&'a Body<'f>]) -> Result<Option<Plan<'a, 'f>>, Obstacle<'f>> {
        let (f, body) = (self.f, nest[0]);
        let slow_paths = slow_paths::find(&f.flow, body);
        if slow_paths.is_empty() && !body.blocks.iter().any(|it| self.checks.contains_key(it)) {
            return Ok(None);
        }
        match body.clone_blocker() {
            _ if !self.mode.may_copy(f) => Err(Obstacle::MayNotGrow),
            _ if is_left_alone(body) => Err(Obstacle::LeftAlone),
            Some((_, inst)) => Err(Obstacle::CannotCopy(inst)),
            None if body.preheader.is_none() || body.is_irreducible(&f.flow) => {
                Err(Obstacle::Shape)
            }
            None => {
                let plan = |slow_paths| {
                    Plan::new(f, self.aliases, &self.relations, nest, &self.checks, slow_paths)
                };
                Ok(plan(&slow_paths).or_else(|| plan(&[])))
            }
        }
    }
}
