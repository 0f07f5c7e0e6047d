//! Finds where a group's writes stop being pending.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Group, as_fill};
use passes_kit::analysis::places::Place;
use passes_kit::analysis::points::Point;
use passes_kit::ir::{Aliases, BlockId, Extent, Function, Inst, Location};

/// What an instruction does to a pending write.
#[derive(Clone, Copy)]
enum Event<'f> {
    Write,
    Kill,
    Touch(Inst<'f>),
}

pub struct Search<'a, 'f> {
    f: &'a Function<'f>,
    aliases: &'a Aliases<'a, 'f>,
    group: &'a Group<'f>,
    location: Location<'f>,
    /// How many more instructions may be read.
    pub budget: usize,
    /// The blocks that a write may be pending in, with their events, in the order of their discovery.
    region: Vec<(BlockId, Vec<Event<'f>>)>,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(
        f: &'a Function<'f>,
        aliases: &'a Aliases<'a, 'f>,
        group: &'a Group<'f>,
        budget: usize,
    ) -> Self {
        let first = group.writes[0];
        let pointer =
            as_fill(first).map_or_else(|| first.operand(1), |fill| fill.destination().pointer);
        let mut location =
            Location::new(first, Some((pointer, Extent::Exactly(group.place.size()))));
        (location.trusts_types, location.spans_iterations) = (false, true);
        Self { f, aliases, group, location, budget, region: Vec::new() }
    }

    /// Where the write must be made. `None` if none leaves its block, or there is no room for one.
    pub fn points(&mut self) -> Option<Vec<Point<'f>>> {
        self.group.writes.iter().any(|&write| self.leaves_its_block(write)).then_some(())?;
        self.explore()?;
        let (graph, pending) = (self.f.flow.graph(), self.pending_at_tops());
        let mut points = Vec::new();
        for (id, events) in &self.region {
            let (block, mut is_pending) = (graph.block(*id), pending.contains(id));
            for &event in events {
                if let (true, Event::Touch(inst)) = (is_pending, event) {
                    points.push(inst.can_insert_before().then_some(Point::Before(inst))?);
                }
                is_pending = matches!(event, Event::Write);
            }
            for &next in
                graph.successors(*id).iter().filter(|next| is_pending && !pending.contains(next))
            {
                let next = graph.block(next);
                if !self.group.place.is_dead_at(next, self.location, self.aliases, self.f.layout) {
                    points.extend(
                        Some(Point::between(block, next)?).filter(|it| !points.contains(it)),
                    );
                }
            }
        }
        Some(points)
    }

    fn leaves_its_block(&self, write: Inst<'f>) -> bool {
        let mut later = std::iter::successors(write.next(), |inst| inst.next()).take(self.budget);
        !write.block().successors().is_empty() && later.all(|inst| self.event(inst).is_none())
    }

    fn explore(&mut self) -> Option<()> {
        let graph = self.f.flow.graph();
        let mut seen = FxHashSet::default();
        let blocks = self.group.writes.iter().map(|write| graph.id(write.block()));
        let mut queue: Vec<_> = blocks.filter(|&id| seen.insert(id)).collect();
        while let Some(id) = queue.pop() {
            let mut events = Vec::new();
            for inst in graph.block(id).instructions() {
                self.budget = self.budget.checked_sub(1)?;
                events.extend(self.event(inst));
            }
            if matches!(events.last(), None | Some(Event::Write)) {
                queue.extend(graph.successors(id).iter().filter(|&&next| seen.insert(next)));
            }
            self.region.push((id, events));
        }
        Some(())
    }

    /// The greatest solution: a block is struck off once a way into it is found without a pending write.
    fn pending_at_tops(&self) -> FxHashSet<BlockId> {
        let graph = self.f.flow.graph();
        let last: FxHashMap<_, _> =
            self.region.iter().map(|(id, events)| (*id, events.last())).collect();
        let mut pending: FxHashSet<_> = last.keys().copied().collect();
        let mut doubtful: Vec<_> = self.region.iter().map(|it| it.0).collect();
        while let Some(id) = doubtful.pop() {
            let brings_one = |from: &BlockId| match last.get(from) {
                Some(None) => pending.contains(from),
                event => matches!(event, Some(Some(Event::Write))),
            };
            let from = graph.predecessors(id);
            if (from.is_empty() || !from.iter().all(brings_one)) && pending.remove(&id) {
                doubtful.extend(graph.successors(id));
            }
        }
        pending
    }

    fn event(&self, inst: Inst<'f>) -> Option<Event<'f>> {
        let (place, layout, effects) = (self.group.place, self.f.layout, inst.effects());
        if !effects.reads && !effects.writes {
            return None;
        }
        let touches = match inst
            .as_access()
            .filter(|it| it.is_simple())
            .and_then(|_| Place::of(inst, layout))
        {
            _ if effects.writes && self.group.writes.contains(&inst) => return Some(Event::Write),
            _ if effects.writes && place.is_killed_by(inst, layout) => return Some(Event::Kill),
            Some(other) if other.is_local() => other.overlaps(place) == Some(true),
            _ if inst.is_volatile() => true,
            _ => {
                self.aliases.may_read(inst, self.location)
                    || self.aliases.may_write(inst, self.location)
            }
        };
        touches.then_some(Event::Touch(inst))
    }
}
