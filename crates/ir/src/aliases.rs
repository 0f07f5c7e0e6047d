//! Alias analysis: what an access touches, and whether two may touch the same.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use super::ffi::{self, AliasesRef, RawExtent, RawLocation};
use super::scope::Brand;
use super::scope::Run;
use super::{Access, Aliasing, Call, Code, Inst, Kind, Value};

/// A batch of queries to LLVM's alias analysis, from [`Code::aliases`]. It caches its answers, so
/// it borrows the code, and no edit can be made while it is held.
pub struct Aliases<'c, 'f>(pub(super) AliasesRef, Option<Run>, PhantomData<&'c Code<'f>>);

/// How far an access may reach from its pointer, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// Exactly so many bytes, from the pointer on.
    Exactly(u64),
    /// Up to so many bytes, from the pointer on.
    AtMost(u64),
    /// Exactly so many bytes times `vscale`, as for a scalable vector.
    Scaled(u64),
    /// In either direction, within the pointer's object.
    Anywhere,
}

/// A `!tbaa` access tag: the type as which an access touches its memory, for type-based alias
/// analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeTag<'f>(NonNull<c_void>, Brand<'f>);

/// What a load or store touches, and how.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AccessInfo<'f> {
    /// Its `!tbaa` metadata, if it has any.
    pub tag: Option<TypeTag<'f>>,
    /// How many bytes it touches. `None` if the type is scalable, or the number needs more than 32
    /// bits.
    pub size: Option<u32>,
    /// The [index width](crate::Layout::index_bits) of its pointer, or 64 if that is wider.
    pub index_bits: u8,
    /// Whether it is atomic, with any ordering, `unordered` included.
    pub is_atomic: bool,
    /// Whether it is not volatile, and is either not atomic or `unordered`.
    pub is_unordered: bool,
    /// Whether it has `!invariant.load`, which says that its memory never changes.
    pub is_invariant: bool,
    /// Whether it has `!invariant.group`, which says that all such accesses through its pointer
    /// load or store the same value.
    pub is_in_invariant_group: bool,
    /// Whether it has `!alias.scope` or `!noalias`.
    pub has_scopes: bool,
}

impl<'f> Access<'f> {
    /// Its size, atomicity and alias metadata, read in one call.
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
    /// Whether its `memory` attribute lets it write any memory that has escaped, and not just that
    /// of its arguments. It is false for every intrinsic.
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

/// The memory that an alias query is about, like LLVM's `MemoryLocation`. [`Access::location`]
/// gives that of a load or a store.
///
/// A query panics if `bytes` holds a value that is no pointer, or is `None` though `access` is no
/// call.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Location<'f> {
    /// The instruction whose `!tbaa`, `!alias.scope` and `!noalias` metadata describe the memory.
    pub access: Inst<'f>,
    /// The pointer, and how far the memory reaches from it. `None` stands for all that the call
    /// `access` touches.
    pub bytes: Option<(Value<'f>, Extent)>,
    /// Whether type-based alias analysis may use the `!tbaa` metadata of `access`.
    pub trusts_types: bool,
    /// Whether the other instruction of the query may run in another iteration of a loop. One SSA
    /// value may then be two addresses, and `noalias` scopes are ignored.
    pub spans_iterations: bool,
}

impl<'f> Access<'f> {
    /// What it touches, for queries about instructions that run in the same iteration of each loop.
    pub fn location(self) -> Location<'f> {
        let extent = self.info().size.map_or(Extent::Anywhere, |size| Extent::Exactly(size.into()));
        Location::new(self.into(), Some((self.pointer(), extent)))
    }
}

impl<'f> Location<'f> {
    /// One that trusts types, for queries within one iteration of each loop.
    pub fn new(access: Inst<'f>, bytes: Option<(Value<'f>, Extent)>) -> Self {
        Self { access, bytes, trusts_types: true, spans_iterations: false }
    }

    /// So many bytes at a pointer, for queries that trust no metadata of `access`, and may span iterations.
    pub fn conservative(access: Inst<'f>, pointer: Value<'f>, size: u64) -> Self {
        let bytes = Some((pointer, Extent::Exactly(size)));
        Self { access, bytes, trusts_types: false, spans_iterations: true }
    }

    #[track_caller]
    pub(super) fn raw(self) -> RawLocation {
        let Self { access, bytes, trusts_types, spans_iterations } = self;
        let is_valid = match bytes {
            Some((pointer, _)) => pointer.ty().is_pointer(),
            None => matches!(access.kind(), Kind::Call(_)),
        };
        assert!(is_valid, "there is no telling what {access} touches");
        let (extent, size) = match bytes {
            Some((_, Extent::Exactly(size))) => (RawExtent::Exactly, size),
            Some((_, Extent::AtMost(size))) => (RawExtent::AtMost, size),
            Some((_, Extent::Scaled(size))) => (RawExtent::Scaled, size),
            _ => (RawExtent::Anywhere, 0),
        };
        let pointer = bytes.map_or(ptr::null_mut(), |(pointer, _)| pointer.raw());
        RawLocation { access: access.raw(), pointer, extent, size, trusts_types, spans_iterations }
    }
}

impl<'f> Code<'f> {
    /// Opens a batch of alias queries.
    ///
    /// # Panics
    /// If edits have left the function out of SSA form.
    pub fn aliases(&self) -> Aliases<'_, 'f> {
        self.journal.require_ssa(self.run, "alias analysis");
        // SAFETY: the run is still going on, and the function is in SSA form.
        Aliases(
            unsafe { ffi::passes_open_aliases(self.run.0) },
            self.journal.only_reads.then_some(self.run),
            PhantomData,
        )
    }
}

impl<'f> Aliases<'_, 'f> {
    /// Only in a [reading](crate::Reading) can an instruction be another function's.
    #[track_caller]
    pub(super) fn assert_own(&self, instructions: [Inst<'f>; 2]) {
        if let Some(run) = self.1 {
            instructions.into_iter().for_each(|inst| run.assert_holds(inst.block()));
        }
    }

    /// Whether type-based alias analysis shows, from the tags alone, that two accesses do not
    /// alias. It is false if the pipeline does not use that analysis.
    pub fn types_differ(&self, tag: TypeTag<'f>, other: TypeTag<'f>) -> bool {
        // SAFETY: the batch is open, and no edit frees the metadata of a tag.
        unsafe { ffi::passes_types_differ(self.0, tag.0.as_ptr(), other.0.as_ptr()) }
    }

    /// Whether two locations must, may or cannot alias. It is [`Aliasing::May`] if either has no
    /// [`Location::bytes`].
    pub fn aliasing(&self, one: Location<'f>, other: Location<'f>) -> Aliasing {
        self.assert_own([one.access, other.access]);
        if one.bytes.is_none() || other.bytes.is_none() {
            return Aliasing::May;
        }
        // SAFETY: the batch is open, and both have live pointers.
        unsafe { ffi::passes_alias(self.0, one.raw(), other.raw()) }
    }

    /// Whether the object that a pointer points into may have been captured, by `point` or before
    /// it. This can be false only for an alloca, the result of a `noalias` call such as `malloc`,
    /// and a `noalias` or `byval` argument.
    ///
    /// # Panics
    /// If `pointer` is no pointer.
    pub fn may_have_escaped(&self, pointer: Value<'f>, point: Inst<'f>) -> bool {
        assert!(pointer.ty().is_pointer(), "{pointer} is no pointer");
        let object = pointer.underlying_object();
        self.assert_own([point, object.as_inst().unwrap_or(point)]);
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
