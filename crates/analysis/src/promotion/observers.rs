//! What each instruction of a loop does to one field.

use smallvec::SmallVec;

use super::survey::{Effect, Field, Survey};
use crate::arithmetic::integer_width;
use crate::places::Place;
use passes_ir::{Access, Aliases, Aliasing, Block, Inst, Kind, Location};

/// What is to be thought of a load or a store that may or may not overlap a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MayAlias {
    /// It is an observer.
    Observes,
    /// It is none, and the caller will test that: [`Promotion::apart`](super::Promotion::apart).
    TestedAtRunTime,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    NoAlias,
    /// A load or a store that is taken to miss the field, though that is not known.
    AssumedNoAlias,
    Load,
    Store,
    /// An observer that leaves the field as it is.
    Reader,
    /// One that may change it, and may read it too.
    Writer,
}

pub struct Observers<'a, 'f> {
    survey: &'a Survey<'a, 'f>,
    aliases: &'a Aliases<'a, 'f>,
    field: &'a Field<'f>,
    may_alias: MayAlias,
    /// If the loop does not write the field, memory is always up to date, and what reads it is no observer.
    is_written: bool,
    /// The field as each of its accesses describes it, without repeats.
    locations: SmallVec<[Location<'f>; 2]>,
}

impl<'a, 'f> Observers<'a, 'f> {
    pub fn new(
        survey: &'a Survey<'a, 'f>,
        aliases: &'a Aliases<'a, 'f>,
        field: &'a Field<'f>,
        may_alias: MayAlias,
    ) -> Self {
        let mut locations = SmallVec::<[Location<'f>; 2]>::new();
        for &access in &field.accesses {
            if !locations.iter().any(|known| known.access.has_same_alias_tags(access.into())) {
                let mut location = access.location();
                location.spans_iterations = survey.renews_scopes;
                locations.push(location);
            }
        }
        Self { survey, aliases, field, may_alias, is_written: field.is_written(), locations }
    }

    /// Whether one set of alias metadata describes the field in all trips.
    pub fn has_one_description(&self) -> bool {
        self.locations.len() == 1 && !self.survey.renews_scopes
    }

    /// For an instruction outside the loop.
    pub fn may_be_written_by(&self, inst: Inst<'f>) -> bool {
        self.locations.iter().any(|&own| self.aliases.may_write(inst, beyond_the_loop(own)))
    }

    pub fn is_dead_at(&self, exit: Block<'f>, budget: &mut usize) -> bool {
        let Self { survey, aliases, field, .. } = self;
        let is_dead =
            |&own| field.place.is_dead_at(exit, beyond_the_loop(own), aliases, survey.f, budget);
        self.locations.iter().all(is_dead)
    }

    pub fn role(&self, Effect { inst, place, .. }: Effect<'f>) -> Role {
        match inst.as_access().zip(place) {
            Some((access, place)) => self.role_of_access(access, place),
            None if self.locations.iter().any(|&it| self.aliases.may_write(inst, it)) => {
                Role::Writer
            }
            None if !self.is_written => Role::NoAlias,
            None if self.exposes(inst) => Role::Reader,
            None if self.locations.iter().any(|&it| self.aliases.may_read(inst, it)) => {
                Role::Reader
            }
            None => Role::NoAlias,
        }
    }

    fn role_of_access(&self, access: Access<'f>, place: Place<'f>) -> Role {
        let by_kind = |load, store| if access.is_store() { store } else { load };
        if (place, access.value_type()) == (self.field.place, self.field.ty) {
            return by_kind(Role::Load, Role::Store);
        }
        if !self.is_written && !access.is_store() {
            return Role::NoAlias;
        }
        let aliasing = match place.overlaps(self.field.place) {
            Some(overlaps) => overlaps.then_some(Aliasing::Partial),
            None => {
                let answers = self.locations.iter().map(|&own| {
                    let mut other = access.location();
                    other.spans_iterations = own.spans_iterations;
                    self.aliases.aliasing(own, other)
                });
                answers.into_iter().find(|&answer| answer != Aliasing::No)
            }
        };
        let is_testable = || {
            let objects = [place.base, self.field.place.base].map(|it| it.underlying_object());
            objects[0] != objects[1]
                && !objects.iter().any(|object| object.is_swift_error())
                && place.base.ty() == self.field.place.base.ty()
                && integer_width(place.base.ty(), self.survey.f.layout) == Some(64)
        };
        match aliasing {
            None => Role::NoAlias,
            Some(Aliasing::May) if self.may_alias == MayAlias::TestedAtRunTime && is_testable() => {
                Role::AssumedNoAlias
            }
            Some(_) => by_kind(Role::Reader, Role::Writer),
        }
    }

    /// Whether memory must be up to date here, though the instruction itself does not read it: a
    /// caller, a handler or a device may. Nothing can be put on the edge by which an `invoke` unwinds.
    fn exposes(&self, inst: Inst<'f>) -> bool {
        match inst.kind() {
            Kind::Call(_) if inst.is_terminator() || inst.is_volatile() => true,
            Kind::Call(_) => inst.may_stop() && !self.field.place.is_local(),
            _ => true,
        }
    }
}

/// Scopes may begin anew outside the loop, and the field's base may be another there.
fn beyond_the_loop(mut location: Location<'_>) -> Location<'_> {
    location.spans_iterations = true;
    location
}
