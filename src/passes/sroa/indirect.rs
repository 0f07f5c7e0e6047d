//! What lies behind a pointer that is chosen or indexed at run time.

use rustc_hash::FxHashMap;

use super::slices::{Obstacle, Reason, advance};
use super::span::Span;
use crate::llvm::{Access, CastKind, Function, Inst, Intrinsic, Kind, Use};

/// The budget: how many pointers are followed behind one use. Past it, the alloca stays.
const MAX_POINTERS: usize = 128;

pub struct Indirect<'f> {
    /// Where the alloca's address enters a select, a phi or a variable `getelementptr`.
    pub entry: Use<'f>,
    /// That instruction, and all the pointers that are computed from it.
    pub pointers: Vec<Inst<'f>>,
    pub accesses: Vec<Access<'f>>,
    /// Users that read and are not loads.
    pub readers: Vec<Inst<'f>>,
    /// The bytes between which all those pointers and accesses stay, if that is known.
    pub reach: Option<Span>,
}

impl<'f> Indirect<'f> {
    /// Follows the pointer that `entry` makes from `offset` in an alloca of `size` bytes.
    pub fn behind(
        f: &Function<'f>,
        entry: Use<'f>,
        offset: i64,
        size: u64,
    ) -> Result<Self, Obstacle<'f>> {
        let mut found = Self {
            entry,
            pointers: Vec::new(),
            accesses: Vec::new(),
            readers: Vec::new(),
            reach: None,
        };
        let mut offsets = FxHashMap::default();
        let (mut bounds, mut is_bounded) = ((offset, offset), true);
        let mut pending = vec![(entry, offset)];
        while let Some((at, offset)) = pending.pop() {
            if let Some(access) = at.as_access() {
                let bytes = access.bytes_touched(f.layout).ok_or(Reason::Size.at(access))?;
                bounds.1 = bounds.1.max(offset.saturating_add_unsigned(bytes));
                found.accesses.push(access);
                continue;
            }
            if only_reads(at) {
                found.readers.push(at.user);
                is_bounded = false;
                continue;
            }
            let step = match at.user.kind() {
                _ if !at.user.ty().is_pointer() => return Err(Reason::Escapes.at(at.user)),
                Kind::Phi(_)
                | Kind::Select(_)
                | Kind::Cast(_, CastKind::AddressSpace | CastKind::Bit) => Some(0),
                Kind::Gep(gep) => {
                    gep.offset().filter(|step| step.variable.is_none()).map(|step| step.constant)
                }
                _ => return Err(Reason::Escapes.at(at.user)),
            };
            let offset = advance(f.layout, at.user.into(), offset, step.unwrap_or(0));
            bounds = (bounds.0.min(offset), bounds.1.max(offset));
            // A pointer that is met at two offsets may be stepping round a loop.
            let earlier = offsets.insert(at.user, offset);
            is_bounded &= step.is_some() && earlier.is_none_or(|earlier| earlier == offset);
            if earlier.is_none() {
                found.pointers.push(at.user);
                pending.extend(f.code.uses(at.user).map(|at| (at, offset)));
            }
            if found.pointers.len() > MAX_POINTERS {
                return Err(Reason::Budget.at(entry.user));
            }
        }
        let begins_inside = bounds.0 >= 0 && (offset as u64) < size;
        if found.is_unused() || is_bounded && begins_inside {
            let end = bounds.1.max(offset.saturating_add(1));
            found.reach = Some(Span { start: bounds.0 as u64, end: size.min(end as u64) });
        }
        Ok(found)
    }

    /// Whether its pointers feed nothing but each other.
    pub fn is_unused(&self) -> bool {
        self.accesses.is_empty() && self.readers.is_empty()
    }

    pub fn writes(&self) -> bool {
        self.accesses.iter().any(|access| access.is_store())
    }
}

/// Whether the user at most reads through the pointer, or looks at its address.
pub fn only_reads(at: Use<'_>) -> bool {
    match at.user.kind() {
        Kind::Compare => true,
        Kind::Call(call) => {
            call.intrinsic() == Intrinsic::FakeUse || call.only_reads_through(at.operand)
        }
        _ => false,
    }
}
