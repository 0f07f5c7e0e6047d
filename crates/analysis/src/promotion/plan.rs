//! Decides where one field is loaded and written back.

use super::approach::Approach;
use super::flow::{FieldFlow, Past};
use super::observers::{Observers, Overlaps, Role};
use super::survey::{Field, Survey};
use crate::places::Place;
use crate::points::Point;
use passes_ir::{Access, Address, Aliases, Align, Copies, Inst, Value};

/// What is put in the register.
#[derive(Clone, Copy)]
pub enum Fill<'f> {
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
    pub(super) entries: Vec<(Point<'f>, Fill<'f>)>,
    /// After the observers that write.
    pub(super) reloads: Vec<(Point<'f>, Fill<'f>)>,
    /// `None` if the stores stay where they are.
    pub(super) write_backs: Option<Vec<WriteBack<'f>>>,
    /// Whether the alias metadata of the first access holds for all that are added.
    pub(super) keeps_tags: bool,
    pub(super) observers: Vec<Inst<'f>>,
    pub(super) apart: Vec<Access<'f>>,
    pub(super) gain: f64,
}

/// A plan that sinks the stores too, if it can. `None` if the field cannot be loaded where it must be.
pub fn plan<'f>(
    survey: &Survey<'_, 'f>,
    aliases: &Aliases<'_, 'f>,
    field: &Field<'f>,
    overlaps: Overlaps,
) -> Option<Promotion<'f>> {
    let observers = Observers::new(survey, aliases, field, overlaps);
    let flow = FieldFlow::new(survey, field, &observers);
    let planner = Planner { survey, field, observers: &observers, flow: &flow };
    let (entries, exists) = planner.entries()?;
    let pasts = flow.pasts(exists);
    let with_role = |roles: &'static [Role]| {
        flow.steps.iter().flatten().filter(|step| roles.contains(&step.role)).map(|step| step.inst)
    };
    Some(Promotion {
        field: field.clone(),
        entries,
        reloads: planner.reloads(&pasts)?,
        write_backs: planner.write_backs(&pasts),
        keeps_tags: observers.has_one_description(),
        observers: with_role(&[Role::Reader, Role::Writer]).collect(),
        apart: with_role(&[Role::Apart]).filter_map(Inst::as_access).collect(),
        gain: 0.0,
    })
}

struct Planner<'a, 'f> {
    survey: &'a Survey<'a, 'f>,
    field: &'a Field<'f>,
    observers: &'a Observers<'a, 'f>,
    flow: &'a FieldFlow<'a, 'f>,
}

impl<'f> Planner<'_, 'f> {
    /// Also whether the field is known to exist on all of them.
    fn entries(&self) -> Option<(Vec<(Point<'f>, Fill<'f>)>, bool)> {
        let (future, mut entries, mut always_exists) = (self.flow.futures[0], Vec::new(), true);
        for &(entering, point) in &self.survey.entries {
            let approach = Approach::of(self.survey, self.field, self.observers, entering);
            let exists = approach.exists || future.exists;
            always_exists &= exists;
            entries.push((
                point,
                match approach.value {
                    _ if !future.is_live => Fill::Value(self.field.ty.poison()),
                    Some(value) => Fill::Value(value),
                    None => self.load(exists, entering.terminator())?,
                },
            ));
        }
        Some((entries, always_exists))
    }

    fn reloads(&self, pasts: &[Past]) -> Option<Vec<(Point<'f>, Fill<'f>)>> {
        let mut reloads = Vec::new();
        for (number, &(mut past)) in pasts.iter().enumerate() {
            for (step, future) in self.flow.steps_with_futures(number) {
                past = step.after(past);
                if step.role == Role::Writer && future.is_live {
                    let load = self.load(past.exists || future.exists, step.inst)?;
                    reloads.push((self.point_after(step.inst)?, load));
                }
            }
        }
        Some(reloads)
    }

    /// `None` if there is no store, or no room for a write-back.
    fn write_backs(&self, pasts: &[Past]) -> Option<Vec<WriteBack<'f>>> {
        self.field.accesses.iter().find(|access| access.is_store())?;
        let mut all = Vec::new();
        for ((node, steps), &(mut past)) in
            self.survey.nodes.iter().zip(&self.flow.steps).zip(pasts)
        {
            for step in steps {
                if past.is_dirty && matches!(step.role, Role::Reader | Role::Writer) {
                    let point = step.inst.can_split_block().then_some(Point::Before(step.inst))?;
                    all.push(WriteBack {
                        point,
                        is_at_exit: false,
                        is_conditional: !past.is_owned,
                    });
                }
                past = step.after(past);
            }
            for &exit in
                node.exits.iter().filter(|&&exit| past.is_dirty && !self.observers.is_dead_at(exit))
            {
                let point = Point::between(node.block, exit)?;
                all.push(WriteBack { point, is_at_exit: true, is_conditional: !past.is_owned });
            }
        }
        Some(all)
    }

    /// `None` if a load of the field might trap there, or would be slow.
    fn load(&self, exists: bool, point: Inst<'f>) -> Option<Fill<'f>> {
        let (f, place) = (self.survey.f, self.field.place);
        let load = self.field.accesses.iter().find_map(|access| access.as_load())?;
        let (own, offset) = (load.address(), u64::try_from(place.start).ok());
        if offset.is_some_and(|offset| f.flow.is_dereferenceable(load, place.base, offset, point)) {
            return Some(Fill::Load(own.align));
        }
        // Only an access that is sure to run tells of the alignment.
        let certain =
            self.flow.steps[0].iter().take_while(|step| !step.inst.may_stop()).filter_map(|step| {
                let other =
                    Place::of(step.inst, f.layout).filter(|other| other.base == place.base)?;
                Some(step.inst.as_access()?.address().align.at(other.start.abs_diff(place.start)))
            });
        let align = certain.max().unwrap_or(Align::ONE).min(own.align);
        let is_fast = |size| f.target.has_fast_load(size, Address { align, ..own });
        (exists && (align == own.align || u8::try_from(place.size()).is_ok_and(is_fast)))
            .then_some(Fill::Load(align))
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

    /// How many instructions it saves in each trip.
    pub fn gain(&self) -> f64 {
        self.gain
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
        self.observers.iter_mut().for_each(|inst| *inst = copies.inst(*inst));
        self
    }
}
