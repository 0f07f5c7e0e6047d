//! Decides which checks of a loop, and of the loops within it, give way to tests before it.

use rustc_hash::FxHashMap;

use super::exits::{CountedExit, Exits};
use super::loads::{EarlyLoads, Memory};
use super::obstacle::Obstacle;
use super::predicate::LoopPredicate;
use super::recurrence::{Recurrences, Step};
use crate::checks::check::Check;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::Relations;
use passes_kit::ir::{Aliases, Block, Function, Inst, Kind};

/// A check, with the predicates of those of its parts that go.
pub struct Removal<'f> {
    pub check: Check<'f>,
    pub predicates: Vec<LoopPredicate<'f>>,
    /// The counted exits that each trip passes before it comes to the check.
    pub exits_before: Vec<Block<'f>>,
}

pub struct Plan<'a, 'f> {
    pub body: &'a Body<'f>,
    pub removals: Vec<Removal<'f>>,
    /// The parts that stay, each with its check's block.
    pub refusals: Vec<(Block<'f>, Literal<'f>, Obstacle<'f>)>,
    /// For each loop of the nest, by its header.
    pub exits: FxHashMap<Block<'f>, Exits<'f>>,
    pub early_loads: EarlyLoads<'f>,
    /// Whether the loop cannot finish its first trip once a test has failed. That is so only as long as
    /// each test stands for a check that the trip would fail.
    pub fallback_aborts: bool,
}

impl<'a, 'f> Plan<'a, 'f> {
    /// `nest` is the loop and then those within it. It is `None` unless all the `slow_paths` can go.
    pub fn new(
        f: &Function<'f>,
        aliases: &Aliases<'_, 'f>,
        relations: &Relations<'_, 'f>,
        nest: &[&'a Body<'f>],
        checks: &FxHashMap<Block<'f>, &Check<'f>>,
        slow_paths: &[Check<'f>],
    ) -> Option<Self> {
        let body = nest[0];
        let slow_path_at = |block| slow_paths.iter().find(|it| it.block == block);
        let within = body
            .blocks
            .iter()
            .filter_map(|&block| slow_path_at(block).or(checks.get(&block).copied()));
        let mut recurrences = Recurrences::new(f, body, Memory::new(f, body, aliases, slow_paths));
        let exits = count_exits(f, &mut recurrences, nest, checks);
        let (removals, refusals, early_loads) = Default::default();
        let mut plan =
            Self { body, removals, refusals, exits, early_loads, fallback_aborts: false };
        let (graph, tree) = (f.flow.graph(), f.flow.dominators());
        let precedes = |one, other| one != other && tree.dominates(graph.id(one), graph.id(other));
        for check in within {
            let mut predicates = Vec::new();
            for &part in &check.parts {
                match plan.admit(f, relations, &mut recurrences, check, part) {
                    Ok(hoisted) => predicates.push(hoisted),
                    Err(_) if slow_path_at(check.block).is_some() => return None,
                    Err(obstacle) => plan.refusals.push((check.block, part, obstacle)),
                }
            }
            let counts = nest.iter().flat_map(|each| plan.counts(each.header));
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
        let fallback_aborts = plan.predicates().all(|hoisted| hoisted.steps().next().is_none())
            && plan.removals.iter().all(ends_the_loop);
        Some(Self { early_loads: recurrences.early_loads, fallback_aborts, ..plan })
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
            LoopPredicate::inherited(relations, self.body, part).ok_or(Obstacle::Unknown(why))
        };
        let hoisted = LoopPredicate::of(recurrences, f.layout, part).or_else(inherited)?;
        // The outermost loop can do without a count, by handing over.
        let is_covered = |step: &Step<'f>| {
            !self.counts(step.header).is_empty()
                || step.header == self.body.header && step.scale.is_none()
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
        let mut above = above.take_while(|&it| self.body.contains(graph.block(it)));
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

    pub fn counts(&self, header: Block<'f>) -> &[CountedExit<'f>] {
        self.exits.get(&header).map_or(&[], |exits| &exits.counts)
    }

    pub fn predicates(&self) -> impl Iterator<Item = &LoopPredicate<'f>> {
        self.removals.iter().flat_map(|removal| &removal.predicates)
    }

    /// Whether the fast copy must count its own trips, and leave the rest to the fallback.
    pub fn hands_over(&self) -> bool {
        let header = self.body.header;
        self.counts(header).is_empty()
            && self.predicates().flat_map(LoopPredicate::steps).any(|step| step.header == header)
    }
}

/// Keeps only the counts that can be computed before the nest: those that rest on no loop without one.
fn count_exits<'f>(
    f: &Function<'f>,
    recurrences: &mut Recurrences<'_, 'f>,
    nest: &[&Body<'f>],
    checks: &FxHashMap<Block<'f>, &Check<'f>>,
) -> FxHashMap<Block<'f>, Exits<'f>> {
    let mut exits = FxHashMap::<_, Exits<'f>>::default();
    for each in nest.iter().filter(|each| each.preheader.is_some()) {
        let mut own =
            Exits::of(recurrences, &f.flow, f.layout, each, |it| checks.contains_key(&it));
        let is_counted = |header| {
            header == each.header || exits.get(&header).is_some_and(|it| !it.counts.is_empty())
        };
        own.counts.retain(|count| count.stays.steps().all(|step| is_counted(step.header)));
        exits.insert(each.header, own);
    }
    exits
}
