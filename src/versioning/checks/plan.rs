//! Decides which checks of a loop, and of the loops within it, give way to tests before it.

use rustc_hash::FxHashMap;

use super::obstacle::Obstacle;
use crate::versioning::FastCopies;
use crate::versioning::nest::Nest;
use crate::versioning::nest::loads::{EarlyLoads, LoopWriters};
use crate::versioning::nest::predicate::LoopPredicate;
use crate::versioning::nest::recurrence::{Recurrences, Step};
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::Relations;
use passes_kit::ir::{Aliases, Block, Function, Inst, Kind};

/// What all the plans of a function draw on.
pub struct Context<'s, 'f> {
    pub f: &'s Function<'f>,
    pub aliases: &'s Aliases<'s, 'f>,
    pub relations: Relations<'s, 'f>,
    pub checks: FxHashMap<Block<'f>, &'s Check<'f>>,
    pub copies: &'s FastCopies<'f>,
}

/// A check, with the predicates of those of its parts that go.
pub struct Removal<'f> {
    pub check: Check<'f>,
    pub predicates: Vec<LoopPredicate<'f>>,
    /// The counted exits that each trip passes before it comes to the check.
    pub exits_before: Vec<Block<'f>>,
}

/// A part that stays, of the check in `block`.
#[derive(Clone, Copy)]
pub struct Refusal<'f> {
    pub block: Block<'f>,
    pub part: Literal<'f>,
    pub obstacle: Obstacle<'f>,
}

pub struct Plan<'a, 'f> {
    pub nest: Nest<'a, 'f>,
    pub early_loads: EarlyLoads<'f>,
    /// Whether the loop is a fast copy already, whose chain of tests the plan adds to.
    is_copy: bool,
    pub removals: Vec<Removal<'f>>,
    pub refusals: Vec<Refusal<'f>>,
    /// Whether the loop cannot finish its first trip once a test has failed. That is so only as long as
    /// each test stands for a check that the trip would fail.
    pub fallback_aborts: bool,
}

impl<'a, 'f> Plan<'a, 'f> {
    /// `loops` is the loop and then those within it. It is `None` unless all the `slow_paths` can go.
    pub fn new(
        context: &Context<'_, 'f>,
        loops: &[&'a Body<'f>],
        slow_paths: &[Check<'f>],
    ) -> Option<Self> {
        let (Context { f, aliases, relations, checks, copies }, body) = (context, loops[0]);
        let slow_path_at = |block| slow_paths.iter().find(|it| it.block == block);
        let within = body
            .blocks
            .iter()
            .filter_map(|&block| slow_path_at(block).or(checks.get(&block).copied()));
        let writers = LoopWriters::new(f, body, aliases, slow_paths);
        let mut recurrences = Recurrences::new(f, body, writers).trusting_first_trip();
        let nest = Nest::read(f, &mut recurrences, loops, |it| checks.contains_key(&it));
        let (is_copy, (early_loads, removals, refusals)) =
            (copies.contains_key(&body.header), Default::default());
        let mut plan =
            Self { nest, early_loads, is_copy, removals, refusals, fallback_aborts: false };
        let (graph, tree) = (f.flow.graph(), f.flow.dominators());
        let precedes = |one, other| one != other && tree.dominates(graph.id(one), graph.id(other));
        for check in within {
            let mut predicates = Vec::new();
            for &part in &check.parts {
                match plan.admit(f, relations, &mut recurrences, check, part) {
                    Ok(hoisted) => predicates.push(hoisted),
                    Err(_) if slow_path_at(check.block).is_some() => return None,
                    Err(obstacle) => {
                        plan.refusals.push(Refusal { block: check.block, part, obstacle })
                    }
                }
            }
            // A check after an inner loop sees that loop's last trip.
            let around = loops.iter().filter(|each| each.contains(check.block));
            let counts = around.flat_map(|each| plan.nest.counts(each.header));
            let exits_before =
                counts.map(|it| it.exiting).filter(|&it| precedes(it, check.block)).collect();
            if !predicates.is_empty() {
                plan.removals.push(Removal { check: check.clone(), predicates, exits_before });
            }
        }
        // A failure may be caught within the loop.
        let ends_the_loop = |Removal { check, .. }: &Removal<'f>| {
            !body.contains(check.fail)
                && (check.block == body.latch || precedes(check.block, body.latch))
        };
        plan.fallback_aborts = !is_copy
            && plan.predicates().all(|hoisted| hoisted.steps().next().is_none())
            && plan.removals.iter().all(ends_the_loop);
        plan.early_loads = recurrences.into_early_loads();
        Some(plan)
    }

    fn admit(
        &self,
        f: &Function<'f>,
        relations: &Relations<'_, 'f>,
        recurrences: &mut Recurrences<'_, 'f>,
        check: &Check<'f>,
        part: Literal<'f>,
    ) -> Result<LoopPredicate<'f>, Obstacle<'f>> {
        let inherited = |why| {
            LoopPredicate::inherited(relations, self.nest.body, part).ok_or(Obstacle::Unknown(why))
        };
        let hoisted = LoopPredicate::of(recurrences, f.layout, part).or_else(inherited)?;
        // The outermost loop can do without a count by handing over, unless it has memory in registers.
        let is_covered = |step: &Step<'f>| {
            !self.nest.counts(step.header).is_empty()
                || step.header == self.nest.body.header && step.scale.is_none() && !self.is_copy
        };
        if !hoisted.steps().all(is_covered) {
            return Err(Obstacle::NoCount);
        }
        if hoisted.steps().next().is_some() && self.hangs_on_a_counter(f, recurrences, check.block)
        {
            return Err(Obstacle::Conditional);
        }
        Ok(hoisted)
    }

    /// Whether a block is kept from some trips by a condition on a counter. That is likely to be there
    /// just because a check in it would fail in those.
    fn hangs_on_a_counter(
        &self,
        f: &Function<'f>,
        recurrences: &mut Recurrences<'_, 'f>,
        block: Block<'f>,
    ) -> bool {
        let (graph, tree) = (f.flow.graph(), f.flow.dominators());
        let above = std::iter::successors(tree.idom(graph.id(block)), |&it| tree.idom(it));
        let mut above = above.take_while(|&it| self.nest.body.contains(graph.block(it)));
        above.any(|id| {
            let innermost = f.flow.loops().innermost(id);
            let stays = |&next: &_| f.flow.loops().nest(next).any(|it| Some(it) == innermost);
            let is_fork = graph.successors(id).iter().all(stays);
            let decides = |&next: &_| {
                graph.predecessors(next).len() == 1 && tree.dominates(next, graph.id(block))
            };
            let Some(&taken) = graph.successors(id).iter().find(|next| is_fork && decides(next))
            else {
                return false;
            };
            let moves =
                |value| recurrences.of(value).is_ok_and(|recurrence| !recurrence.is_invariant());
            let tested = match Check::towards(graph.block(id), graph.block(taken)) {
                Some(fork) => fork.parts.iter().map(|part| part.condition).collect(),
                None => Vec::from_iter(graph.block(id).terminator().branch_condition()),
            };
            let subjects = tested.into_iter().flat_map(|it| match it.kind() {
                Kind::IntCompare(_) => it.as_inst().into_iter().flat_map(Inst::operands).collect(),
                _ => vec![it],
            });
            subjects.into_iter().any(moves)
        })
    }

    pub fn predicates(&self) -> impl Iterator<Item = &LoopPredicate<'f>> {
        self.removals.iter().flat_map(|removal| &removal.predicates)
    }

    /// Whether the fast copy must count its own trips, and leave the rest to the fallback.
    pub fn hands_over(&self) -> bool {
        let header = self.nest.body.header;
        self.nest.counts(header).is_empty()
            && self.predicates().flat_map(LoopPredicate::steps).any(|step| step.header == header)
    }
}
