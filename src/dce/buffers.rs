//! Finds the buffers whose every use is in sight, so that a write to one matters only if a read
//! does.

use std::mem;

use rustc_hash::FxHashMap;

use passes_kit::analysis::pointers::{PointerUse, visit_exclusive_uses};
use passes_kit::ir::{Call, Function, Inst, Intrinsic, Kind, Use};

/// The budget: past so many uses of its pointers, all of a buffer's writes stay.
const MAX_USES: usize = 512;

#[derive(Default)]
pub struct Buffers<'f> {
    /// Each buffer, with its writes until something live reads it.
    unread: Vec<(Inst<'f>, Vec<Inst<'f>>)>,
    /// The buffer that an instruction reads, as an index into `unread`.
    reads: FxHashMap<Inst<'f>, usize>,
}

impl<'f> Buffers<'f> {
    /// Takes in an alloca, or a call that could go if it were unused, if it makes such a buffer.
    pub fn consider(&mut self, f: &Function<'f>, object: Inst<'f>) {
        let is_local = match object.kind() {
            Kind::Call(call) => {
                call.ty().is_pointer()
                    && call.effects().writes
                    && f.target.is_removable_allocation(call)
            }
            kind => matches!(kind, Kind::Alloca(_)),
        };
        if is_local
            && f.setting.may_reshape_accesses()
            && let Some(Buffer { reads, writes }) = Buffer::at(f, object)
        {
            self.reads.extend(reads.into_iter().map(|read| (read, self.unread.len())));
            self.unread.push((object, writes));
        }
    }

    pub fn unread_writes(&self) -> impl Iterator<Item = Inst<'f>> {
        self.unread.iter().flat_map(|(_, writes)| writes).copied()
    }

    pub fn unread_objects(&self) -> impl Iterator<Item = Inst<'f>> {
        self.unread.iter().filter(|(_, writes)| !writes.is_empty()).map(|&(object, _)| object)
    }

    /// The writes that become live with an instruction. Each is handed out once.
    pub fn take_writes_for(&mut self, inst: Inst<'f>) -> Vec<Inst<'f>> {
        self.reads
            .get(&inst)
            .map(|&buffer| mem::take(&mut self.unread[buffer].1))
            .unwrap_or_default()
    }
}

/// An alloca or an allocation whose address goes nowhere but to these.
#[derive(Default)]
struct Buffer<'f> {
    reads: Vec<Inst<'f>>,
    writes: Vec<Inst<'f>>,
}

impl<'f> Buffer<'f> {
    fn at(f: &Function<'f>, object: Inst<'f>) -> Option<Self> {
        let mut buffer = Self::default();
        let is_in_sight =
            visit_exclusive_uses(&f.code, object, MAX_USES, |at, how| buffer.add(f, at, how));
        (is_in_sight && !buffer.writes.is_empty()).then_some(buffer)
    }

    /// Returns false if the use lets the address escape, or must stay whatever the contents.
    fn add(&mut self, f: &Function<'f>, at: Use<'f>, how: PointerUse<'f>) -> bool {
        if matches!(at.user.kind(), Kind::Call(call) if call.is_volatile() || call.has_bundles()) {
            return false;
        }
        match how {
            PointerUse::Access(access) if !access.is_simple() => return false,
            PointerUse::Access(access) if access.is_store() => self.writes.push(at.user),
            PointerUse::Fill(_) | PointerUse::CopyTo(_) => self.writes.push(at.user),
            PointerUse::Access(_) | PointerUse::CopyFrom(_) => self.reads.push(at.user),
            // These need the address, but not the contents.
            PointerUse::Comparison | PointerUse::Marker(_) => {}
            PointerUse::Call(call) => return at.operand == 0 && frees_first_argument(f, call),
            _ => return false,
        }
        true
    }
}

/// Asking the library is costly, so the call must first be shaped like `free`.
fn frees_first_argument<'f>(f: &Function<'f>, call: Call<'f>) -> bool {
    call.intrinsic() == Intrinsic::Other
        && call.is_external()
        && call.operand_count() <= 3
        && !call.ty().is_sized()
        && f.target.freed_pointer(call) == Some(call.operand(0))
}
