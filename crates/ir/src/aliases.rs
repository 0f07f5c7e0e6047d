//! Alias analysis: what an access touches, and whether two may touch the same.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use super::ffi::{self, AliasesRef, RawExtent, RawLocation};
use super::scope::Brand;
use super::{Access, Aliasing, Call, Code, Inst, Kind, Value};

/// A batch of questions. It caches its answers, so it borrows the code against edits.
pub struct Aliases<'c, 'f>(pub(super) AliasesRef, PhantomData<&'c Code<'f>>);

/// How far an access may reach from its pointer, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Exactly(u64),
    AtMost(u64),
    /// Exactly so many times `vscale`.
    Scaled(u64),
    /// In either direction, within the pointer's object.
    Anywhere,
}

/// The type as which an access claims to touch its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeTag<'f>(NonNull<c_void>, Brand<'f>);

/// What a load or store touches, and how.
#[derive(Clone, Copy, Debug)]
pub struct AccessInfo<'f> {
    pub tag: Option<TypeTag<'f>>,
    /// In bytes, unless it is scalable or huge.
    pub size: Option<u32>,
    /// The width in which its address wraps, up to 64.
    pub index_bits: u8,
    pub is_atomic: bool,
    /// Whether it is not volatile, and orders no other access.
    pub is_unordered: bool,
    /// Whether it claims that its memory never changes.
    pub is_invariant: bool,
    /// Whether it claims the same value as every other such access through its pointer.
    pub is_in_invariant_group: bool,
    /// Whether it speaks of `noalias` scopes.
    pub has_scopes: bool,
}

impl<'f> Access<'f> {
    pub fn info(self) -> AccessInfo<'f> {
        // SAFETY: it is a live load or store.
        let raw = unsafe { ffi::passes_describe_access(self.raw()) };
        AccessInfo {
            tag: NonNull::new(raw.tag.cast_mut()).map(|tag| TypeTag(tag, PhantomData)),
            size: raw.size.try_into().ok(),
            index_bits: raw.index_bits.min(64) as u8,
            is_atomic: raw.is_atomic,
            is_unordered: raw.is_unordered,
            is_invariant: raw.is_invariant,
            is_in_invariant_group: raw.is_in_invariant_group,
            has_scopes: raw.has_scopes,
        }
    }
}

impl Call<'_> {
    /// Whether it is a real call that may write all memory that has escaped.
    pub fn writes_anywhere(self) -> bool {
        // SAFETY: it is a live call.
        unsafe { ffi::passes_writes_anywhere(self.raw()) }
    }
}

impl Value<'_> {
    /// Whether it is an argument, and neither `noalias` nor `byval`.
    pub fn is_aliased_argument(self) -> bool {
        // SAFETY: the value is live.
        unsafe { ffi::passes_is_aliased_argument(self.raw()) }
    }
}

/// Some memory: that which a load or a store touches, or which a call reads.
#[derive(Clone, Copy, Debug)]
pub struct Location<'f> {
    /// The instruction whose type tags and scopes describe the memory.
    pub access: Inst<'f>,
    /// Where it is. A call that is to be taken as a whole has none.
    pub place: Option<(Value<'f>, Extent)>,
    /// Whether the type tags may be used.
    pub trusts_types: bool,
    /// Whether the other instruction may have run on another trip round a loop: with other values
    /// of the instructions behind the pointer, and in other `noalias` scopes.
    pub spans_iterations: bool,
}

impl<'f> Access<'f> {
    /// What it touches, for questions about instructions that run in the same trip of each loop.
    pub fn location(self) -> Location<'f> {
        let extent = self.info().size.map_or(Extent::Anywhere, |size| Extent::Exactly(size.into()));
        let place = Some((self.pointer(), extent));
        Location { access: self.into(), place, trusts_types: true, spans_iterations: false }
    }
}

impl Location<'_> {
    #[track_caller]
    pub(super) fn raw(self) -> RawLocation {
        let Self { access, place, trusts_types, spans_iterations } = self;
        let is_valid = match place {
            Some((pointer, _)) => pointer.ty().is_pointer(),
            None => matches!(access.kind(), Kind::Call(_)),
        };
        assert!(is_valid, "there is no telling what {access} touches");
        let (extent, size) = match place {
            Some((_, Extent::Exactly(size))) => (RawExtent::Exactly, size),
            Some((_, Extent::AtMost(size))) => (RawExtent::AtMost, size),
            Some((_, Extent::Scaled(size))) => (RawExtent::Scaled, size),
            _ => (RawExtent::Anywhere, 0),
        };
        let pointer = place.map_or(ptr::null_mut(), |(pointer, _)| pointer.raw());
        RawLocation { access: access.raw(), pointer, extent, size, trusts_types, spans_iterations }
    }
}

impl<'f> Code<'f> {
    /// Opens a batch of questions to alias analysis.
    pub fn aliases(&self) -> Aliases<'_, 'f> {
        self.journal.require_ssa(self.run, "alias analysis");
        // SAFETY: the run is still going on, and the function is in SSA form.
        Aliases(unsafe { ffi::passes_open_aliases(self.run.0) }, PhantomData)
    }
}

impl<'f> Aliases<'_, 'f> {
    /// Whether the tags alone keep two accesses apart.
    pub fn types_differ(&self, tag: TypeTag<'f>, other: TypeTag<'f>) -> bool {
        // SAFETY: the batch is open, and no edit frees the metadata of a tag.
        unsafe { ffi::passes_types_differ(self.0, tag.0.as_ptr(), other.0.as_ptr()) }
    }

    /// Whether two locations must, may or cannot alias. Of a whole call nothing is known.
    pub fn aliasing(&self, one: Location<'f>, other: Location<'f>) -> Aliasing {
        if one.place.is_none() || other.place.is_none() {
            return Aliasing::May;
        }
        // SAFETY: the batch is open, and both have live pointers.
        unsafe { ffi::passes_alias(self.0, one.raw(), other.raw()) }
    }

    /// Whether anything outside the function may know the object that a pointer points into, once
    /// `point` has run. Only an alloca, a fresh allocation and a `noalias` or `byval` argument can
    /// be unknown.
    pub fn may_have_escaped(&self, pointer: Value<'f>, point: Inst<'f>) -> bool {
        assert!(pointer.ty().is_pointer(), "{pointer} is no pointer");
        let object = pointer.underlying_object();
        // SAFETY: the batch is open, and both are live.
        unsafe { ffi::passes_may_have_escaped(self.0, object.raw(), point.raw()) }
    }
}

impl Drop for Aliases<'_, '_> {
    fn drop(&mut self) {
        // SAFETY: it is open, and this is its only owner.
        unsafe { ffi::passes_close_aliases(self.0) }
    }
}
