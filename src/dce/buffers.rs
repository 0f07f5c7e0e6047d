//! Finds the buffers whose every use is in sight, so that a write to one matters only if a read
//! does.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use passes_kit::ir::{CastKind, Function, Inst, Intrinsic, Kind, MemCopy, Use};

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

enum Role {
    Read,
    Write,
    /// It gives another pointer into the buffer.
    Step,
    /// A phi or a select, which does so only if all its alternatives do.
    Choice,
    /// It needs the address, but not the contents.
    Bystander,
}

impl<'f> Buffer<'f> {
    fn at(f: &Function<'f>, object: Inst<'f>) -> Option<Self> {
        let (mut buffer, mut pending) = (Self::default(), vec![object]);
        let (mut pointers, mut choices) = (FxHashSet::from_iter([object]), Vec::new());
        let mut budget = MAX_USES;
        while let Some(pointer) = pending.pop() {
            let uses = f.code.uses(pointer);
            budget = budget.checked_sub(uses.len())?;
            for at in uses {
                match role(f, at)? {
                    Role::Read => buffer.reads.push(at.user),
                    Role::Write => buffer.writes.push(at.user),
                    Role::Bystander => {}
                    _ if !pointers.insert(at.user) => {}
                    Role::Step => pending.push(at.user),
                    Role::Choice => {
                        pending.push(at.user);
                        choices.push(at.user);
                    }
                }
            }
        }
        let stays_inside = |choice: Inst<'f>| {
            let mut alternatives = choice.operands().filter(|operand| operand.ty().is_pointer());
            alternatives
                .all(|pointer| pointer.as_inst().is_some_and(|inst| pointers.contains(&inst)))
        };
        (!buffer.writes.is_empty() && choices.into_iter().all(stays_inside)).then_some(buffer)
    }
}

/// `None` if the use lets the address escape, or must stay whatever the contents.
fn role<'f>(f: &Function<'f>, at: Use<'f>) -> Option<Role> {
    if let Some(access) = at.as_access() {
        return access
            .is_simple()
            .then(|| if access.is_store() { Role::Write } else { Role::Read });
    }
    match at.user.kind() {
        Kind::Compare(_) => Some(Role::Bystander),
        Kind::Call(call) if call.is_volatile() || call.has_bundles() => None,
        Kind::Call(call) => match call.intrinsic() {
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => Some(Role::Bystander),
            Intrinsic::MemSet | Intrinsic::MemCopy if at.operand == MemCopy::DESTINATION => {
                Some(Role::Write)
            }
            Intrinsic::MemCopy => Some(Role::Read),
            // Asking the library is costly, so the call must first be shaped like `free`.
            Intrinsic::None
                if call.is_external()
                    && call.operands().count() <= 3
                    && !call.ty().is_first_class() =>
            {
                let is_freed = f.target.freed_pointer(call) == Some(call.operand(at.operand));
                (is_freed && at.operand == 0).then_some(Role::Bystander)
            }
            _ => None,
        },
        _ if !at.user.ty().is_pointer() => None,
        Kind::Gep(_) | Kind::Cast(_, CastKind::AddressSpace | CastKind::Bit) => Some(Role::Step),
        Kind::Phi(_) | Kind::Select(_) => Some(Role::Choice),
        _ => None,
    }
}
