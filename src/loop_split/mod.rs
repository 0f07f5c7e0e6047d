//! Loop splitting: cuts a loop's range where a condition on its counter flips, so that each part
//! runs without that condition.
//!
//! ```text
//! for i in 0..n               for i in 0..min(k, n) { a(i) }
//!   if i < k { a(i) }    =>   for i in i..n { b(i) }
//!   else { b(i) }
//! ```
//!
//! Number a loop's trips from zero. ScalarEvolution gives a *counter* as `start + step * trip`, and
//! a *claim* says something of a counter, such as `i < k`. For how many trips a claim stays true,
//! from any trip on, is a short calculation that needs no proof: it stops at the bound, or where
//! the counter wraps around. So a copy of the loop that runs for just those trips may take the
//! claim for granted. Only the last part runs until the loop ends. It takes a claim for granted
//! where there is a proof that the condition flips no more, and is otherwise the loop as it was.
//!
//! 1. `sites` finds the instructions that may be asking about a counter, from the code alone.
//! 2. `trips` counts the loop. `conditions` proves how each condition flips, and `guesses` tells
//!    about when.
//! 3. `plan` divides the range into stages. For each, `survey` says what its claims leave of the
//!    body; if a condition is still open there, the stage is divided again.
//! 4. `profit` decides whether the plan pays, and from how many trips on. It goes by the loop's
//!    `exits`, by `prices`, and by whether a part suits `vectors`.
//! 5. `bounds` computes the trip at which each part ends, from the `span` of each claim. Within one
//!    lap, a remainder becomes a counter.
//! 6. `edit` chains a pruned copy of the body for each part, and puts the chain in the loop's
//!    place. A run that is too short for the chain goes to a copy of the whole loop.
//!
//! Inner loops go first. Those of one depth do not overlap, so all of them are planned before any
//! is edited.
//!
//! Makes its own loop-simplify and LCSSA form. Keeps the dominator trees and the loops.

mod bounds;
mod budget;
mod claim;
mod conditions;
mod edit;
mod exits;
mod guesses;
mod marks;
mod obstacle;
mod plan;
mod prices;
mod profit;
mod sites;
mod span;
mod survey;
mod trips;
mod vectors;

use std::cmp::Reverse;

use budget::Budget;
use conditions::Conditions;
use obstacle::Obstacle;
use passes_kit::Log;
use passes_kit::analysis::cost::CostModel;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{Block, Function, ScalarEvolution, Subject, Target, TreeUpdates};
use passes_kit::{Level, Parameters, Pass, Place};
use plan::{Plan, Planner};
use sites::{Search, Sites};
use trips::Trips;

pub const PASS: Pass = Pass::function("my-loop-split", run)
    .parameters(&[HALF, FORCE, TREE_UPDATES[0].0, TREE_UPDATES[1].0, TREE_UPDATES[2].0])
    .places(&[Place::VectorizerStart])
    .levels(&[Level::O2, Level::O3])
    .compare_with("loop(loop-bound-split)")
    .preparation("sroa,instcombine<no-verify-fixpoint>,simplifycfg")
    .modes(&[passes_kit::Mode::new(FORCE), passes_kit::Mode::new(HALF)]);

const HALF: &str = "half";
const FORCE: &str = "force";
const TREE_UPDATES: [(&str, TreeUpdates); 3] = [
    ("domtree=lazy", TreeUpdates::Lazy),
    ("domtree=eager", TreeUpdates::Eager),
    ("domtree=recalculate", TreeUpdates::Recalculate),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Where a condition flips, if the cost model agrees.
    WhereItPays,
    /// Where a condition flips.
    Force,
    /// Each innermost loop, at half its trips, whatever the cost.
    Half,
}

fn run(subject: &mut Subject, parameters: &Parameters, log: &Log) {
    let mode = match (parameters.has(HALF), parameters.has(FORCE)) {
        (true, _) => Mode::Half,
        (false, true) => Mode::Force,
        (false, false) => Mode::WhereItPays,
    };
    subject.set_tree_updates(parameters.choice(&TREE_UPDATES).unwrap_or(TreeUpdates::Lazy));
    let mut splitter = Splitter { mode, log, budget: Budget::new(mode) };
    let mut depth = subject.edit(|f| splitter.screen(f)).then_some(usize::MAX);
    while let Some(deepest) = depth {
        subject.simplify_loops();
        depth = subject.edit(|f| splitter.split_deepest(f, deepest));
    }
}

struct Splitter<'l> {
    mode: Mode,
    log: &'l Log,
    budget: Budget,
}

/// A loop that may be worth a question to ScalarEvolution.
struct Candidate<'f> {
    body: Body<'f>,
    sites: Sites<'f>,
}

impl Splitter<'_> {
    /// Remarks on the loops that must stay whole, and returns whether there are other candidates.
    /// A function without any is not even normalised.
    fn screen<'f>(&self, f: &Function<'f>) -> bool {
        let too_deep = |header: Block<'f>| {
            Obstacle::TooDeep.report(header, header.terminator(), f.remarks, self.log)
        };
        let mut has_work = false;
        for body in Body::all(&f.flow, too_deep) {
            match self.consider(f, &body) {
                Ok(sites) => has_work |= sites.is_some(),
                Err(obstacle) => obstacle.report(body.header, body.location(), f.remarks, self.log),
            }
        }
        has_work
    }

    /// All that can be told from the code alone. `None` if the loop is of no interest.
    fn consider<'f>(
        &self,
        f: &Function<'f>,
        body: &Body<'f>,
    ) -> Result<Option<Sites<'f>>, Obstacle<'f>> {
        let sites = match self.mode {
            Mode::Half => {
                body.is_innermost.then(|| Sites::find(f, body, Search::MainExit)).flatten()
            }
            Mode::Force => Sites::find(f, body, Search::All).filter(Sites::exist),
            Mode::WhereItPays => {
                profit::check_size(body)?;
                Sites::find(f, body, Search::All).filter(Sites::exist)
            }
        };
        let Some(sites) = sites else { return Ok(None) };
        if marks::is_part(body) {
            return Err(Obstacle::AlreadySplit);
        }
        // A part may do without a load, and the bounds freeze what the loop would have branched on.
        if !f.setting.may_reshape_accesses() {
            return Err(Obstacle::Sanitized);
        }
        if let Some((blocker, inst)) = body.clone_blocker() {
            return Err(Obstacle::CannotCopy(blocker, inst));
        }
        if body.is_irreducible(&f.flow) {
            return Err(Obstacle::Irreducible);
        }
        if self.mode == Mode::WhereItPays {
            profit::check_candidate(f.setting, body, &sites)?;
        }
        Ok(Some(sites))
    }

    /// Splits the loops of the greatest depth, up to `deepest`, at which there are any to split.
    /// Returns the depth to go on with.
    fn split_deepest<'f>(&mut self, f: &mut Function<'f>, deepest: usize) -> Option<usize> {
        let consider = |body: Body<'f>| {
            let sites = (body.depth <= deepest).then(|| self.consider(f, &body).ok()?)??;
            Some(Candidate { body, sites })
        };
        let mut candidates: Vec<_> =
            Body::all(&f.flow, |_| ()).into_iter().filter_map(consider).collect();
        candidates.sort_by_key(|each| Reverse(each.body.depth));
        let mut levels = candidates.chunk_by(|one, other| one.body.depth == other.body.depth);
        levels.find(|level| self.split_level(f, level))?;
        Some(levels.next()?[0].body.depth)
    }

    /// Returns whether it split any.
    fn split_level<'f>(&mut self, f: &mut Function<'f>, level: &[Candidate<'f>]) -> bool {
        let (target, costs, layout, remarks) = (f.target, CostModel::of(f), f.layout, f.remarks);
        let mut evolution = f.evolution();
        let mut plans = Vec::new();
        for candidate @ Candidate { body, .. } in level {
            match self.plan(&evolution, target, costs, candidate) {
                Ok(plan) if self.permit(body, &plan) => {
                    remarks.applied("Split", body.location(), || format!("split the loop {plan}"));
                    self.budget.spend_growth(plan.growth());
                    plans.push((body, plan));
                }
                Ok(_) => {}
                Err(obstacle) => obstacle.report(body.header, body.location(), remarks, self.log),
            }
        }
        let compute = |(body, plan)| bounds::schedule(&mut evolution, layout, costs, body, plan);
        let schedules: Vec<_> = plans.into_iter().map(compute).collect();
        let has_split = !schedules.is_empty();
        if has_split {
            edit::apply(f, schedules);
        }
        has_split
    }

    fn plan<'e, 'f>(
        &mut self,
        evolution: &ScalarEvolution<'e, 'f>,
        target: Target<'f>,
        costs: CostModel<'f>,
        Candidate { body, sites }: &Candidate<'f>,
    ) -> Result<Plan<'e, 'f>, Obstacle<'f>> {
        body.preheader.ok_or(Obstacle::NoPreheader)?;
        self.budget.spend_questions(body, sites.count())?;
        let trips = Trips::count(evolution, body, sites);
        let conditions = Conditions::new(evolution, body, &trips);
        let mut planner = Planner::new(conditions, target, sites, self.mode);
        match self.mode {
            Mode::Half => planner.halves(),
            Mode::Force => {
                planner.finest(|plan| self.budget.allow_growth(plan.growth()).map(|()| None))
            }
            Mode::WhereItPays => {
                exits::check_count(evolution, body, sites, &trips)?;
                let plan = planner.finest(|plan| {
                    self.budget.allow_growth(plan.growth())?;
                    profit::weigh(costs, body, plan).map(Some)
                })?;
                profit::check_running(evolution, body, plan.fewest_trips).map(|()| plan)
            }
        }
    }

    fn permit(&self, body: &Body<'_>, plan: &Plan<'_, '_>) -> bool {
        self.log.permit("loops split", || format!("split the loop at {} {plan}", body.header))
    }
}
