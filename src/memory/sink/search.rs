//! Finds where a group's writes stop being pending.

use std::iter;

use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::Group;
use passes_kit::analysis::places::{Place, may_look};
use passes_kit::analysis::points::Point;
use passes_kit::ir::{Aliases, BlockId, Function, Inst, Location};

/// The budget: past how many instructions and edges a write may be delayed.
const MOST_REGION: usize = 1280;

/// What an instruction does to a pending write.
#[derive(Clone, Copy)]
enum Event<'f> {
    Write,
    Kill,
    Touch(Inst<'f>),
}

/// The blocks that a write may be pending in, with their events, in the order of their discovery.
type Region<'f> = Vec<(BlockId, Vec<Event<'f>>)>;

pub struct Search<'a, 'f> {
    f: &'a Function<'f>,
    aliases: &'a Aliases<'a, 'f>,
    group: &'a Group<'f>,
    writes: FxHashSet<Inst<'f>>,
    location: Location<'f>,
    /// How many more instructions and edges may be read.
    pub budget: usize,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(
        f: &'a Function<'f>,
        aliases: &'a Aliases<'a, 'f>,
        group: &'a Group<'f>,
        budget: usize,
    ) -> Self {
        let (writes, location) = (group.instructions().collect(), group.location());
        Self { f, aliases, group, writes, location, budget }
    }

    /// Where the write must be made. `None` if none leaves its block, if it would have to go where
    /// nothing can be inserted, or if the budget runs out.
    pub fn points(&mut self) -> Option<Vec<Point<'f>>> {
        let Self { f, aliases, group, location, .. } = *self;
        group.instructions().any(|write| self.leaves_its_block(write)).then_some(())?;
        let region = self.explore()?;
        let (graph, pending) = (f.flow.graph(), self.pending_at_tops(&region));
        let (mut points, mut edges) = (Vec::new(), FxHashSet::default());
        for &(id, ref events) in &region {
            let mut is_pending = pending.contains(&id);
            for &event in events {
                if let (true, Event::Touch(inst)) = (is_pending, event) {
                    points.push(inst.can_insert_before().then_some(Point::Before(inst))?);
                }
                is_pending = matches!(event, Event::Write);
            }
            let ends_there =
                |&&next: &&_| is_pending && !pending.contains(&next) && edges.insert((id, next));
            for next in graph.successors(id).iter().filter(ends_there).map(|&it| graph.block(it)) {
                if !group.place.is_dead_at(next, location, aliases, f, &mut self.budget) {
                    self.spend(graph.successors(id).len())?;
                    points.push(Point::between(graph.block(id), next)?);
                }
            }
        }
        Some(points)
    }

    fn leaves_its_block(&mut self, write: Inst<'f>) -> bool {
        let graph = self.f.flow.graph();
        let mut later = iter::successors(write.next(), |inst| inst.next());
        !graph.successors(graph.id(write.block())).is_empty()
            && later.all(|inst| self.spend(1).is_some() && self.event(inst).is_none())
    }

    fn explore(&mut self) -> Option<Region<'f>> {
        let (graph, floor) = (self.f.flow.graph(), self.budget.saturating_sub(MOST_REGION));
        let (mut region, mut seen) = (Vec::new(), FxHashSet::default());
        let blocks = self.group.instructions().map(|write| graph.id(write.block()));
        let mut queue: Vec<_> = blocks.filter(|&id| seen.insert(id)).collect();
        while let Some(id) = queue.pop() {
            let mut events = Vec::new();
            for inst in graph.block(id).instructions() {
                self.spend(1).filter(|()| self.budget >= floor)?;
                events.extend(self.event(inst));
            }
            if matches!(events.last(), None | Some(Event::Write)) {
                self.spend(graph.successors(id).len())?;
                queue.extend(graph.successors(id).iter().filter(|&&next| seen.insert(next)));
            }
            region.push((id, events));
        }
        Some(region)
    }

    /// The greatest solution: a block is struck off once a way into it is found without a pending write.
    fn pending_at_tops(&self, region: &Region<'f>) -> FxHashSet<BlockId> {
        let graph = self.f.flow.graph();
        let last: FxHashMap<_, _> =
            region.iter().map(|(id, events)| (*id, events.last())).collect();
        let may_bring_one = |from: &_| matches!(last.get(from), Some(None | Some(Event::Write)));
        let is_reached_without = |&id: &BlockId| {
            let from = graph.predecessors(id);
            from.is_empty() || !from.iter().all(may_bring_one)
        };
        let mut pending: FxHashSet<_> = last.keys().copied().collect();
        let mut struck: Vec<_> = region.iter().map(|it| it.0).filter(is_reached_without).collect();
        while let Some(id) = struck.pop() {
            if pending.remove(&id) && last[&id].is_none() {
                struck.extend(graph.successors(id));
            }
        }
        pending
    }

    fn event(&self, inst: Inst<'f>) -> Option<Event<'f>> {
        let (place, layout, effects) = (self.group.place, self.f.layout, inst.effects());
        if !effects.reads && !effects.writes {
            return None;
        }
        if effects.writes && self.writes.contains(&inst) {
            return Some(Event::Write);
        }
        if effects.writes && place.is_killed_by(inst, layout) {
            return Some(Event::Kill);
        }
        let touches = match Place::of_simple_access(inst, layout) {
            Some((_, other)) if other.is_local() => other.overlaps(place) == Some(true),
            _ => {
                may_look(inst, self.location, self.aliases)
                    || self.aliases.may_write(inst, self.location)
            }
        };
        touches.then_some(Event::Touch(inst))
    }

    fn spend(&mut self, cost: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(cost)?;
        Some(())
    }
}
