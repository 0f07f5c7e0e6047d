//! Decides which checks of a loop, and of the loops within it, give way to tests before it.

use rustc_hash::FxHashMap;

use super::course::{Count, Course, Exits};
use super::motion::{Motions, Step};
use super::obstacle::Obstacle;
use crate::checks::check::{Check, Part};
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::relations::Relations;
use passes_kit::ir::{Aliases, Block, Function, Inst, Kind};

/// A check, with the courses of those of its parts that go.
pub struct Removal<'f> {
    pub check: Check<'f>,
    pub courses: Vec<Course<'f>>,
    /// The counted exits that each trip passes before it comes to the check.
    pub exits_before: Vec<Block<'f>>,
}

pub struct Plan<'a, 'f> {
    pub body: &'a Body<'f>,
    pub removals: Vec<Removal<'f>>,
    /// The parts that stay, each with its check's block.
    pub refusals: Vec<(Block<'f>, Part<'f>, Obstacle<'f>)>,
    /// For each loop of the nest, by its header.
    pub exits: FxHashMap<Block<'f>, Exits<'f>>,
    pub gates: Vec<Part<'f>>,
    pub gated: FxHashMap<Inst<'f>, usize>,
    /// Whether the loop cannot finish its first trip once a test has failed.
    pub is_exact: bool,
}

impl<'a, 'f> Plan<'a, 'f> {
    /// `nest` is the loop and then those within it. It is `None` unless all the `detours` can go.
    pub fn new(
        f: &Function<'f>,
        aliases: &Aliases<'_, 'f>,
        relations: &Relations<'_, 'f>,
        nest: &[&'a Body<'f>],
        checks: &FxHashMap<Block<'f>, &Check<'f>>,
        detours: &[Check<'f>],
    ) -> Option<Self> {
        let body = nest[0];
        let detour_at = |block| detours.iter().find(|it| it.block == block);
        let within = body
            .blocks
            .iter()
            .filter_map(|&block| detour_at(block).or(checks.get(&block).copied()));
        let mut motions = Motions::new(f, body, aliases, detours);
        let mut exits = FxHashMap::<_, Exits<'f>>::default();
        for each in nest.iter().filter(|each| each.preheader.is_some()) {
            let mut own =
                Exits::of(&mut motions, &f.flow, f.layout, each, |it| checks.contains_key(&it));
            let is_counted = |header| {
                header == each.header || exits.get(&header).is_some_and(|it| !it.counts.is_empty())
            };
            own.counts.retain(|count| count.course.steps().all(|step| is_counted(step.header)));
            exits.insert(each.header, own);
        }
        let (removals, refusals, gates, gated) = Default::default();
        let mut plan = Self { body, removals, refusals, exits, gates, gated, is_exact: false };
        let (graph, tree) = (f.flow.graph(), f.flow.dominators());
        let precedes = |one, other| one != other && tree.dominates(graph.id(one), graph.id(other));
        for check in within {
            let mut courses = Vec::new();
            for &part in &check.parts {
                match plan.admit(f, relations, &mut motions, check, part) {
                    Ok(course) => courses.push(course),
                    Err(_) if detour_at(check.block).is_some() => return None,
                    Err(obstacle) => plan.refusals.push((check.block, part, obstacle)),
                }
            }
            let counts = nest.iter().flat_map(|each| plan.counts(each.header));
            let exits_before =
                counts.map(|it| it.exiting).filter(|&it| precedes(it, check.block)).collect();
            if !courses.is_empty() {
                plan.removals.push(Removal { check: check.clone(), courses, exits_before });
            }
        }
        // A failure may be caught within the loop.
        let ends_the_loop = |Removal { check, .. }: &Removal<'f>| {
            !body.contains(check.fail)
                && (check.block == body.latch || precedes(check.block, body.latch))
        };
        let is_exact = plan.courses().all(|course| course.steps().next().is_none())
            && plan.removals.iter().all(ends_the_loop);
        Some(Self { gates: motions.gates, gated: motions.gated, is_exact, ..plan })
    }

    fn admit(
        &self,
        f: &Function<'f>,
        relations: &Relations<'_, 'f>,
        motions: &mut Motions<'_, 'f>,
        check: &Check<'f>,
        part: Part<'f>,
    ) -> Result<Course<'f>, Obstacle<'f>> {
        let inherited =
            |why| Course::inherited(relations, self.body, part).ok_or(Obstacle::Unknown(why));
        let course = Course::of(motions, f.layout, part).or_else(inherited)?;
        // The outermost loop can do without a count, by handing over.
        let is_covered = |step: &Step<'f>| {
            !self.counts(step.header).is_empty()
                || step.header == self.body.header && step.scale.is_none()
        };
        if !course.steps().all(is_covered) {
            return Err(Obstacle::NoCount);
        }
        if course.steps().next().is_some() && self.hangs_on_a_counter(f, motions, check.block) {
            return Err(Obstacle::Conditional);
        }
        Ok(course)
    }

    /// Whether a block is kept from some trips by a condition on a counter. That is likely to be there
    /// just because a check in it would fail in those.
    fn hangs_on_a_counter(
        &self,
        f: &Function<'f>,
        motions: &mut Motions<'_, 'f>,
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
            let moves = |value| motions.of(value).is_ok_and(|motion| !motion.is_still());
            let tested = match Check::towards(graph.block(id), graph.block(taken)) {
                Some(fork) => fork.parts.iter().map(|part| part.0).collect(),
                None => Vec::from_iter(graph.block(id).terminator().branch_condition()),
            };
            let subjects = tested.into_iter().flat_map(|it| match it.kind() {
                Kind::IntCompare(_) => it.as_inst().into_iter().flat_map(Inst::operands).collect(),
                _ => vec![it],
            });
            subjects.into_iter().any(moves)
        })
    }

    pub fn counts(&self, header: Block<'f>) -> &[Count<'f>] {
        self.exits.get(&header).map_or(&[], |exits| &exits.counts)
    }

    pub fn courses(&self) -> impl Iterator<Item = &Course<'f>> {
        self.removals.iter().flat_map(|removal| &removal.courses)
    }

    /// Whether the fast copy must count its own trips, and leave the rest to the fallback.
    pub fn hands_over(&self) -> bool {
        let header = self.body.header;
        self.counts(header).is_empty()
            && self.courses().flat_map(Course::steps).any(|step| step.header == header)
    }
}
