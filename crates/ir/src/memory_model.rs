//! Whether an instruction may write or read some memory, with threads and coroutines allowed for.
//!
//! Alias analysis knows only what an instruction does itself. A call that takes a lock through its
//! argument writes nothing else, yet any shared memory may be different afterwards, and other
//! threads may have read it.

use super::ffi::{self, Atomicity, Concurrency, ModRef};
use super::{Aliases, Aliasing, Inst, Kind, Location, MetadataKind};

impl<'f> Aliases<'_, 'f> {
    /// Whether the memory may differ after `inst`: because it writes there, because it synchronises
    /// with a thread that does, or because a coroutine is suspended there. LLVM's own mod/ref query
    /// does not allow for all of these.
    pub fn may_write(&self, inst: Inst<'f>, location: Location<'f>) -> bool {
        self.assert_own([inst, location.access]);
        let facts = concurrency(inst);
        let writes_itself = || match inst.as_access() {
            access if acquires_nothing(inst, facts) && is_plain_load(location.access) => {
                let store = access.filter(|access| access.is_store());
                store.is_some_and(|store| self.aliasing(store.location(), location) != Aliasing::No)
            }
            _ => self.mod_ref(inst, facts, location).writes,
        };
        may_leave(facts, location) || writes_itself() || self.admits_threads(inst, facts, location)
    }

    /// Whether the memory may be read while `inst` runs: by itself, by a thread with which it
    /// synchronises, or while a coroutine is suspended there. What a caller may do after it has
    /// unwound or returned is not counted.
    pub fn may_read(&self, inst: Inst<'f>, location: Location<'f>) -> bool {
        self.assert_own([inst, location.access]);
        let facts = concurrency(inst);
        let reads_itself = || match location.bytes {
            Some(_) => self.mod_ref(inst, facts, location).reads,
            // LLVM counts only what the call writes, and it may write nothing.
            None => true,
        };
        facts.returns_twice
            || may_leave(facts, location)
            || reads_itself()
            || self.admits_threads(inst, facts, location)
    }

    fn mod_ref(&self, inst: Inst<'f>, facts: Concurrency, location: Location<'f>) -> ModRef {
        // For a whole call LLVM allows neither for ordering nor for scopes that begin anew.
        let has_new_scopes =
            || location.spans_iterations && location.access.has_metadata(MetadataKind::AliasScopes);
        let raw = location.raw();
        if location.bytes.is_none() && (facts.atomicity != Atomicity::None || has_new_scopes()) {
            return ModRef { writes: true, reads: true };
        }
        // SAFETY: the batch is open, all are live, and the location is checked.
        unsafe { ffi::passes_mod_ref(self.0, inst.raw(), raw) }
    }

    /// Whether it is a call that may synchronise with a thread that can reach the memory.
    fn admits_threads(&self, inst: Inst<'f>, facts: Concurrency, location: Location<'f>) -> bool {
        // LLVM leaves `nosync` off these, though they order no other memory.
        let is_exempt = || {
            // SAFETY: the batch is open, and only a call lacks `nosync`.
            let is_library_call = || unsafe { ffi::passes_is_library_call(self.0, inst.raw()) };
            facts.is_memory_intrinsic || facts.is_allocator || is_library_call()
        };
        let is_shared = |(pointer, _)| {
            // SAFETY: the batch is open, and the location has a pointer.
            let is_constant = unsafe { ffi::passes_is_constant_memory(self.0, location.raw()) };
            !is_constant && self.may_have_escaped(pointer, inst)
        };
        facts.lacks_nosync && !is_exempt() && location.bytes.is_none_or(is_shared)
    }
}

fn concurrency(inst: Inst<'_>) -> Concurrency {
    // SAFETY: it is a live instruction.
    unsafe { ffi::passes_concurrency(inst.raw()) }
}

/// Whether the function may be left here and taken up again later, with its locals but perhaps
/// without what its caller lent it. A local is in the frame of a coroutine, and after a second
/// return from `setjmp` one that was written is indeterminate.
fn may_leave(facts: Concurrency, location: Location<'_>) -> bool {
    let is_local = |(pointer, _): (crate::Value<'_>, _)| {
        matches!(pointer.underlying_object().kind(), Kind::Alloca(_))
    };
    (facts.returns_twice || facts.is_coroutine_intrinsic) && !location.bytes.is_some_and(is_local)
}

/// Whether it is atomic, yet cannot make another thread's writes appear to a plain load. Only to
/// acquire can.
fn acquires_nothing(inst: Inst<'_>, facts: Concurrency) -> bool {
    match facts.atomicity {
        Atomicity::None | Atomicity::Stronger => false,
        Atomicity::Unordered => matches!(inst.kind(), Kind::Store(_)),
        Atomicity::Monotonic | Atomicity::Release => true,
    }
}

fn is_plain_load(inst: Inst<'_>) -> bool {
    matches!(inst.kind(), Kind::Load(load) if load.is_simple())
}
