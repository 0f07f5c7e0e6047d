//! Alias analysis: whether a write matters to a read.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use super::ffi::{self, AliasesRef, RawExtent, RawQuery};
use super::scope::Brand;
use super::{Access, Call, Code, Inst, Kind, Value};

/// A batch of questions. It caches its answers, so it borrows the code against edits.
pub struct Aliases<'c, 'f>(AliasesRef, PhantomData<&'c Code<'f>>);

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

/// The type as which an access promises to touch its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeTag<'f>(NonNull<c_void>, Brand<'f>);

/// What a load or store touches, and how.
#[derive(Clone, Copy, Debug)]
pub struct Traits<'f> {
    pub tag: Option<TypeTag<'f>>,
    /// In bytes, unless it is scalable or huge.
    pub size: Option<u32>,
    /// The width in which its address wraps, up to 64.
    pub index_bits: u8,
    pub is_atomic: bool,
    /// Whether it is not volatile, and orders no other access.
    pub is_unordered: bool,
    /// Whether it promises that its memory never changes.
    pub is_invariant: bool,
    /// Whether it promises the same value as every other such access through its pointer.
    pub is_in_invariant_group: bool,
    /// Whether it speaks of `noalias` scopes.
    pub has_scopes: bool,
}

impl<'f> Access<'f> {
    pub fn traits(self) -> Traits<'f> {
        // SAFETY: it is a live load or store.
        let raw = unsafe { ffi::passes_access_traits(self.raw()) };
        Traits {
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

/// The memory that a load or a call reads, or that a store would.
#[derive(Clone, Copy, Debug)]
pub struct Query<'f> {
    pub reader: Inst<'f>,
    /// Where, unless it is a call.
    pub place: Option<(Value<'f>, Extent)>,
    /// Whether the reader's type tags may be used.
    pub trusts_types: bool,
    /// Whether the writer may have run on another trip round a loop: with other values of the
    /// instructions behind the pointer, and in other `noalias` scopes.
    pub spans_iterations: bool,
}

impl<'f> Code<'f> {
    /// If an earlier pass has left MemorySSA, the edits keep it from here on, unless they build
    /// accesses or remove edges.
    pub fn keep_memory_ssa(&mut self) {
        // SAFETY: the run is still going on.
        unsafe { ffi::passes_keep_memory(self.run.0) }
    }

    pub fn aliases(&self) -> Aliases<'_, 'f> {
        // SAFETY: the run is still going on.
        Aliases(unsafe { ffi::passes_open_aliases(self.run.0) }, PhantomData)
    }
}

impl<'f> Aliases<'_, 'f> {
    /// Whether the tags alone keep two accesses apart.
    pub fn types_differ(&self, tag: TypeTag<'f>, other: TypeTag<'f>) -> bool {
        // SAFETY: the batch is open, and no edit frees the metadata of a tag.
        unsafe { ffi::passes_types_differ(self.0, tag.0.as_ptr(), other.0.as_ptr()) }
    }

    /// Whether what the query reads may differ after `writer`: by its own doing, because it lets
    /// another thread in, or because a coroutine is suspended there.
    pub fn may_write(&self, writer: Inst<'f>, query: Query<'f>) -> bool {
        let Query { reader, place, trusts_types, spans_iterations } = query;
        let is_valid = match place {
            Some((pointer, _)) => pointer.ty().is_pointer(),
            None => matches!(reader.kind(), Kind::Call(_)),
        };
        assert!(is_valid, "there is no telling what {reader} reads");
        let (extent, size) = match place {
            Some((_, Extent::Exactly(size))) => (RawExtent::Exactly, size),
            Some((_, Extent::AtMost(size))) => (RawExtent::AtMost, size),
            Some((_, Extent::Scaled(size))) => (RawExtent::Scaled, size),
            _ => (RawExtent::Anywhere, 0),
        };
        let pointer = place.map_or(ptr::null_mut(), |(pointer, _)| pointer.raw());
        let reader = reader.raw();
        let query = RawQuery { reader, pointer, extent, size, trusts_types, spans_iterations };
        // SAFETY: the batch is open, and all are live and of the kinds just checked.
        let writes_it = unsafe { ffi::passes_may_write(self.0, writer.raw(), query) };
        writes_it || self.admits_threads(writer, query)
    }

    /// Alias analysis knows only what a call writes itself. One that takes a lock through its
    /// argument writes nothing else, yet any shared memory may be different afterwards.
    fn admits_threads(&self, writer: Inst<'f>, query: RawQuery) -> bool {
        // SAFETY: the batch is open, all are live, and only a query with a pointer is located.
        unsafe {
            ffi::passes_may_synchronise(self.0, writer.raw())
                && (query.pointer.is_null()
                    || !ffi::passes_is_beyond_threads(self.0, writer.raw(), query))
        }
    }
}

impl Drop for Aliases<'_, '_> {
    fn drop(&mut self) {
        // SAFETY: it is open, and this is its only owner.
        unsafe { ffi::passes_close_aliases(self.0) }
    }
}
