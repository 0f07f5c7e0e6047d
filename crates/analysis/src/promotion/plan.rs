//! Decides where one field is loaded and written back.
//!
//! - It is loaded before the loop, and after each writer, where it is live.
//! - It is written back before each observer, and at each exit, where the register is dirty.
//! - A write-back tests the flag unless a store is available.

use rustc_hash::FxHashSet;

use super::entry::EntryFacts;
use super::flow::{FieldFlow, ForwardFacts};
use super::observers::{MayAlias, Observers, Role};
use super::survey::{Entry, Field, Survey};
use crate::places::Place;
use crate::points::Point;
use crate::speculation::outlives_calls;
use passes_ir::{Access, Address, Aliases, Align, Copies, Inst, Load, Value};

/// The budget: how much is read beyond a loop's exits, to find those at which a local field is dead.
const MOST_DISTANCE: usize = 4096;

/// What is put in the register.
#[derive(Clone, Copy)]
pub enum Source<'f> {
    /// A value at hand. It is poison if nothing will read it.
    Value(Value<'f>),
    /// A load, with the alignment that the address is known to have.
    Load(Align),
}

#[derive(Clone, Copy)]
pub struct WriteBack<'f> {
    pub point: Point<'f>,
    /// Whether it is on the way out of the loop, and not before an observer.
    pub is_at_exit: bool,
    /// Whether only a flag can tell if there has been a store.
    pub is_conditional: bool,
}

/// The plan for one field in one loop.
#[derive(Clone)]
pub struct Promotion<'f> {
    pub(super) field: Field<'f>,
    /// For each way into the loop.
    pub(super) entries: Vec<(Point<'f>, Source<'f>)>,
    /// After the observers that write.
    pub(super) reloads: Vec<(Point<'f>, Source<'f>)>,
    /// `None` if the stores stay where they are.
    pub(super) write_backs: Option<Vec<WriteBack<'f>>>,
    /// Whether the alias metadata of the first access holds for all that are added.
    pub(super) keeps_tags: bool,
    pub(super) observers: FxHashSet<Inst<'f>>,
    pub(super) apart: Vec<Access<'f>>,
}

/// A plan that sinks the stores too, if it can. `None` if the field cannot be loaded where it must be.
pub fn plan<'f>(
    survey: &Survey<'_, 'f>,
    aliases: &Aliases<'_, 'f>,
    field: &Field<'f>,
    may_alias: MayAlias,
) -> Option<Promotion<'f>> {
    let observers = Observers::new(survey, aliases, field, may_alias);
    let flow = FieldFlow::new(survey, field, &observers);
    let planner = Planner { survey, field, observers: &observers, flow: &flow };
    let Entries { sources: entries, is_dereferenceable } = planner.entries()?;
    let behind = flow.behind(is_dereferenceable);
    let with_role = |roles: &'static [Role]| {
        flow.steps.iter().flatten().filter(|step| roles.contains(&step.role)).map(|step| step.inst)
    };
    Some(Promotion {
        field: field.clone(),
        entries,
        reloads: planner.reloads(&behind)?,
        write_backs: planner.write_backs(&behind),
        keeps_tags: observers.has_one_description(),
        observers: with_role(&[Role::Reader, Role::Writer]).collect(),
        apart: with_role(&[Role::AssumedNoAlias]).filter_map(Inst::as_access).collect(),
    })
}

struct Planner<'a, 'f> {
    survey: &'a Survey<'a, 'f>,
    field: &'a Field<'f>,
    observers: &'a Observers<'a, 'f>,
    flow: &'a FieldFlow<'a, 'f>,
}

/// How the register is filled on the ways into the loop.
struct Entries<'f> {
    sources: Vec<(Point<'f>, Source<'f>)>,
    /// On all of them.
    is_dereferenceable: bool,
}

impl<'f> Planner<'_, 'f> {
    fn entries(&self) -> Option<Entries<'f>> {
        let ahead = self.flow.ahead[0];
        let mut entries = Entries { sources: Vec::new(), is_dereferenceable: true };
        for &Entry { from, point } in &self.survey.entries {
            let facts = EntryFacts::of(self.survey, self.field, self.observers, from);
            let is_dereferenceable = facts.is_dereferenceable
                || ahead.is_access_anticipated
                || self.is_declared_dereferenceable(from.terminator());
            entries.is_dereferenceable &= is_dereferenceable;
            let source = match facts.value {
                _ if !ahead.is_live => Source::Value(self.field.ty.poison()),
                Some(value) => Source::Value(value),
                None if is_dereferenceable => self.load(from.terminator())?,
                None => return None,
            };
            entries.sources.push((point, source));
        }
        Some(entries)
    }

    fn reloads(&self, tops: &[ForwardFacts]) -> Option<Vec<(Point<'f>, Source<'f>)>> {
        let mut reloads = Vec::new();
        for (number, &(mut behind)) in tops.iter().enumerate() {
            for (step, ahead) in self.flow.steps_with_facts(number) {
                behind = step.after(behind);
                if step.role == Role::Writer && ahead.is_live {
                    let is_dereferenceable = behind.is_dereferenceable
                        || ahead.is_access_anticipated
                        || outlives_calls(self.survey.f, self.field.place.base)
                            && self.is_declared_dereferenceable(step.inst);
                    is_dereferenceable.then_some(())?;
                    reloads.push((self.point_after(step.inst)?, self.load(step.inst)?));
                }
            }
        }
        Some(reloads)
    }

    /// `None` if there is no store, or if a write-back would have to go where nothing can be inserted.
    fn write_backs(&self, tops: &[ForwardFacts]) -> Option<Vec<WriteBack<'f>>> {
        self.field.is_written().then_some(())?;
        let (mut all, mut budget) = (Vec::new(), MOST_DISTANCE);
        for ((node, steps), &(mut facts)) in
            self.survey.nodes.iter().zip(&self.flow.steps).zip(tops)
        {
            for step in steps {
                if facts.is_dirty && matches!(step.role, Role::Reader | Role::Writer) {
                    let point = step.inst.can_split_block().then_some(Point::Before(step.inst))?;
                    let is_conditional = !facts.is_store_available;
                    all.push(WriteBack { point, is_at_exit: false, is_conditional });
                }
                facts = step.after(facts);
            }
            for &exit in &node.exits {
                if facts.is_dirty && !self.observers.is_dead_at(exit, &mut budget) {
                    let point = Point::between(node.block, exit)?;
                    let is_conditional = !facts.is_store_available;
                    all.push(WriteBack { point, is_at_exit: true, is_conditional });
                }
            }
        }
        Some(all)
    }

    fn first_load(&self) -> Option<Load<'f>> {
        self.field.accesses.iter().find_map(|access| access.as_load())
    }

    /// By an attribute, or as a local or a global, and with the alignment of the loop's own load.
    fn is_declared_dereferenceable(&self, point: Inst<'f>) -> bool {
        let Place { base, start, .. } = self.field.place;
        self.first_load().zip(u64::try_from(start).ok()).is_some_and(|(load, offset)| {
            self.survey.f.flow.is_dereferenceable(load, base, offset, point)
        })
    }

    /// For a point at which the field is dereferenceable. `None` if a load would be slow there.
    fn load(&self, point: Inst<'f>) -> Option<Source<'f>> {
        let (f, place, own) = (self.survey.f, self.field.place, self.first_load()?.address());
        if self.is_declared_dereferenceable(point) {
            return Some(Source::Load(own.align));
        }
        // Only an access that is sure to run tells of the alignment.
        let certain =
            self.flow.steps[0].iter().take_while(|step| !step.may_stop).filter_map(|step| {
                let other =
                    Place::of(step.inst, f.layout).filter(|other| other.base == place.base)?;
                Some(step.inst.as_access()?.address().align.at(other.start.abs_diff(place.start)))
            });
        let align = certain.max().unwrap_or(Align::ONE).min(own.align);
        let is_fast = |size| f.target.has_fast_load(size, Address { align, ..own });
        (align == own.align || u8::try_from(place.size()).is_ok_and(is_fast))
            .then_some(Source::Load(align))
    }

    fn point_after(&self, writer: Inst<'f>) -> Option<Point<'f>> {
        match writer.next() {
            Some(next) => next.can_insert_before().then_some(Point::After(writer)),
            None => match writer.block().successors()[..] {
                [normal, unwind]
                    if unwind.is_exception_pad() && !self.survey.body.contains(unwind) =>
                {
                    Point::between(writer.block(), normal)
                }
                _ => None,
            },
        }
    }
}

impl<'f> Promotion<'f> {
    /// The bytes that are kept in a register.
    pub fn place(&self) -> Place<'f> {
        self.field.place
    }

    /// The first of the loads and stores that name them in the loop.
    pub fn first_access(&self) -> Inst<'f> {
        self.field.accesses[0].into()
    }

    /// Whether the stores leave the loop, and not just the loads.
    pub fn sinks_stores(&self) -> bool {
        self.write_backs.is_some()
    }

    /// Whether a flag must tell if there has been a store.
    pub fn needs_flag(&self) -> bool {
        self.write_backs.iter().flatten().any(|it| it.is_conditional)
    }

    /// Whether memory is written back or read again within the loop.
    pub fn has_rare_paths(&self) -> bool {
        !self.reloads.is_empty() || self.write_backs.iter().flatten().any(|it| !it.is_at_exit)
    }

    /// The loads and stores that must never touch the field, for the plan to be right.
    pub fn apart(&self) -> &[Access<'f>] {
        &self.apart
    }

    /// Makes it a plan for the loads alone, which other loads cannot disturb.
    pub(super) fn keep_stores(&mut self) {
        self.write_backs = None;
        self.apart.retain(|access| access.is_store());
    }

    /// The same plan for a copy of a loop in normal form. The copy's preheader ends in `entry`.
    pub fn in_copy(mut self, copies: &Copies<'f>, entry: Inst<'f>) -> Self {
        self.entries.iter_mut().for_each(|(point, _)| *point = Point::Before(entry));
        for access in self.field.accesses.iter_mut().chain(&mut self.apart) {
            *access = copies.inst(*access).as_access().expect("it is a copy");
        }
        let write_backs = self.write_backs.iter_mut().flatten().map(|it| &mut it.point);
        for point in self.reloads.iter_mut().map(|(point, _)| point).chain(write_backs) {
            *point = point.in_copy(copies);
        }
        self.observers = self.observers.into_iter().map(|inst| copies.inst(inst)).collect();
        self
    }
}
