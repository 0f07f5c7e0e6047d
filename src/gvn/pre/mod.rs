//! Plans to replace the values that the paths to them have computed, wholly or in part.
//!
//! Each value gets one attempt, whose steps go into the `ledger`:
//!
//! 1. `joins` finds the nearest join above it where that could matter.
//! 2. `strategy` says how much its whole expression may be worth, and `profit` screens it.
//! 3. `complete` brings it to the join. For each edge, `translate` says what the value is called
//!    there, and `search` looks for that: at hand, or behind further joins. Where it is lacking,
//!    `insert` puts a copy, given its `anticipation`: the value must be sure to be computed once the
//!    edge is taken. Where that is not quite sure, it takes `speculation`.
//! 4. Failing that, `commoning` may carry it from several iterations back.
//! 5. `profit` weighs the `web` of phis and copies, with an eye on `vectors`. Register `pressure` has
//!    had its say at each phi.
//!
//! On the way, `simplify` gives translated arithmetic its term and `reading` a translated load's.
//! A load whose address hangs on a select is looked for on both arms (`selects`).

mod anticipation;
mod commoning;
mod complete;
mod first_accesses;
mod history;
mod insert;
mod joins;
mod ledger;
mod obstacle;
mod pressure;
mod profit;
mod reading;
mod savings;
mod search;
mod selects;
mod simplify;
mod speculation;
mod strategy;
mod translate;
mod vectors;
mod web;

use passes_kit::Log;
use passes_kit::ir::BlockId;

use super::body::{NodeId, Op};
use super::known::Known;
use super::memory::Content;
use super::plan::{Plan, Reason, Replacement};
use history::History;
pub use insert::Copies;
use insert::Rules;
use obstacle::Obstacle;
use profit::Candidate;
use search::Search;
use speculation::SafeAddresses;
use strategy::Strategy;
use vectors::VectorObstacles;
use web::Web;

/// `live` has the instructions that can run, in order.
pub fn extend<'f>(
    plan: Plan<'f>,
    known: &mut Known<'_, 'f>,
    live: &[NodeId],
    copies: Copies,
    log: &Log,
) -> Plan<'f> {
    let mut search = Search::new(known, live, plan);
    let (history, safe_addresses, obstacles) = Default::default();
    let mut attempts = Attempts { copies, log, history, safe_addresses, obstacles };
    for &node in live {
        if is_candidate(&search, node) {
            attempts.make(&mut search, node);
        }
    }
    search.into_plan()
}

fn is_candidate(search: &Search<'_, '_, '_>, node: NodeId) -> bool {
    let Known { values, memory, .. } = search.known();
    let is_kind = match values[node].op {
        // No other block can have what is made of this one's own values.
        Op::Pure(_) | Op::Reader(_) => {
            values.born(node) <= values.body().blocks[values[node].block].top
        }
        Op::Load(_) => {
            memory.accesses()[node].content == Content::Unknown
                && !search.ledger().plan().frozen_loads.contains(node)
        }
        _ => false,
    };
    is_kind && values.leader(node) == node && values[node].uses > 0
}

/// What the attempts share, besides the search.
struct Attempts<'l, 'f> {
    copies: Copies,
    log: &'l Log,
    history: History,
    safe_addresses: SafeAddresses<'f>,
    obstacles: VectorObstacles,
}

/// What is to take a value's place.
#[derive(Clone, Copy)]
struct Found {
    by: NodeId,
    /// Whether it comes from more than one iteration back.
    is_commoned: bool,
}

impl<'f> Attempts<'_, 'f> {
    fn make(&mut self, search: &mut Search<'_, '_, 'f>, node: NodeId) {
        search.begin_attempt();
        let (point, mut strategy) = (search.values().body().before(node), Strategy::Plain);
        let outcome = search.or_undo(|search| {
            let found = match search.at_hand(node, point) {
                Some(by) => Found { by, is_commoned: false },
                None => {
                    let join = search.join_above(node, point).ok_or(Obstacle::Unsearched)?;
                    strategy = strategy::choose(
                        search.known(),
                        search.ledger(),
                        &self.history,
                        node,
                        join,
                    );
                    candidate(search, node, strategy).screen(&self.history, join)?;
                    self.complete_or_carry(search, node, strategy, join)?
                }
            };
            let web = Web::of(search.values(), search.ledger(), node, found.by);
            candidate(search, node, strategy)
                .weigh(&web, &self.obstacles)
                .map(|()| (found, web.reason()))
        });
        match outcome {
            Ok((found, reason)) => self.commit(search, node, strategy, found, reason),
            Err(obstacle) => self.give_up(search.known(), node, strategy, obstacle),
        }
    }

    fn complete_or_carry(
        &mut self,
        search: &mut Search<'_, '_, 'f>,
        node: NodeId,
        strategy: Strategy,
        join: BlockId,
    ) -> Result<Found, Obstacle> {
        use Obstacle::{Absent, Carried, OnLoopEdge, Scattered};
        let rules = Rules { strategy, copies: self.copies, safe_addresses: &self.safe_addresses };
        let first = match search.or_undo(|search| complete::at(search, rules, node, join, self.log))
        {
            Err(first @ (Absent | Scattered | OnLoopEdge)) => first,
            outcome => return outcome.map(|by| Found { by, is_commoned: false }),
        };
        let carried = match search.values().body().is_load(node) {
            true => commoning::note_forerunner(search, &mut self.safe_addresses, node, join)
                .and(Err(Carried)),
            false => commoning::carry(search, rules, &self.history, node, join),
        };
        let (by, distance) =
            carried.map_err(|second| if second == Absent { first } else { second })?;
        Ok(Found { by, is_commoned: distance > 1 })
    }

    fn commit(
        &mut self,
        search: &mut Search<'_, '_, 'f>,
        node: NodeId,
        strategy: Strategy,
        found: Found,
        reason: Reason,
    ) {
        let (values, ledger) = search.parts();
        ledger.replace(node, found.by);
        web::share_phis(values, ledger);
        let (by, steps) = (ledger.current(found.by), ledger.take_steps());
        ledger.plan_mut().reveals_constants |= values.body().is_constant(by);
        if let Some(statistic) = strategy.statistic() {
            self.log.count(statistic, 1);
            if !values.body().is_load(node) {
                self.history.large.insert(by);
            }
        }
        self.log.count("values carried further", found.is_commoned.into());
        steps.iter().for_each(|step| search.offer(step));
        search.parts().1.plan_mut().replacements.push(Replacement { node, by, steps, reason });
    }

    fn give_up(
        &mut self,
        known: &Known<'_, 'f>,
        node: NodeId,
        strategy: Strategy,
        obstacle: Obstacle,
    ) {
        let values = &known.values;
        if obstacle == Obstacle::Carried && values.body().is_load(node) {
            self.history.commoned.insert(node);
        }
        // A user might get past this, by being a larger expression.
        let user_may_succeed = || {
            let is_in_loop =
                || values.function().flow.loops().innermost(values[node].block).is_some();
            obstacle == Obstacle::Scattered && !strategy.carries() && is_in_loop()
        };
        if obstacle.is_lack() && !user_may_succeed() {
            self.history.lacking.insert(node);
            if strategy.carries() {
                self.history.hopeless.insert(node);
            }
        }
        obstacle.report(known, node);
    }
}

fn candidate<'c, 'a, 'f>(
    search: &'c Search<'_, 'a, 'f>,
    node: NodeId,
    strategy: Strategy,
) -> Candidate<'c, 'a, 'f> {
    Candidate { values: search.values(), ledger: search.ledger(), node, strategy }
}
