//! Follows an alloca's address to every use, and finds the bytes that each one touches.

use super::indirect::Indirect;
use super::obstacle::{Obstacle, Reason};
use super::span::Span;
use super::transfer::{Side, Transfer, TransferKind};
use passes_kit::Log;
use passes_kit::analysis::bytes;
use passes_kit::analysis::pointers::{PointerUse, is_only_looked_at};
use passes_kit::ir::{
    Access, Align, Alloca, Call, Function, Inst, Intrinsic, Layout, LifetimeMarker, MemSet,
    Setting, Use, Value,
};

/// Offsets are added as `i64` and turned into bits, so larger allocas are left alone.
const MAX_SIZE: u64 = 1 << 40;
/// Stands for the size of a `memset` or a copy that has no constant one.
const UNKNOWN_SIZE: u64 = u64::MAX;

/// One use of an alloca, and the bytes that it touches.
#[derive(Clone, Copy)]
pub struct Slice<'f> {
    pub span: Span,
    pub role: Role<'f>,
}

#[derive(Clone, Copy)]
pub enum Role<'f> {
    /// A load or store that must stay in one piece.
    Whole(Access<'f>),
    /// A load or store of an integer, which may be cut at any byte.
    Integer(Access<'f>),
    Fill(MemSet<'f>),
    Copy(Transfer<'f>, Side),
    /// A use that needs its bytes in memory, side by side. Its pointer is at `offset`.
    Pinned {
        at: Use<'f>,
        offset: u64,
        /// For a select, a phi or a variable index, an index into [`Uses::indirect`].
        behind: Option<usize>,
    },
}

impl<'f> Role<'f> {
    pub fn user(self) -> Inst<'f> {
        match self {
            Self::Whole(access) | Self::Integer(access) => access.into(),
            Self::Fill(fill) => fill.into(),
            Self::Copy(transfer, side) => transfer.inst(side),
            Self::Pinned { at, .. } => at.user,
        }
    }

    pub fn can_be_cut(self) -> bool {
        !matches!(self, Self::Whole(_) | Self::Pinned { .. })
    }
}

/// All that is done with one alloca.
pub struct Uses<'f> {
    pub alloca: Alloca<'f>,
    pub size: u64,
    pub slices: Vec<Slice<'f>>,
    /// Accesses behind a select, a phi or a variable index. Those of known reach are also slices.
    pub indirect: Vec<Indirect<'f>>,
    /// A user that is no load, and may read any byte or look at the address.
    pub onlooker: Option<Inst<'f>>,
    pub markers: Vec<LifetimeMarker<'f>>,
    /// Mentions in the bundles of `assume`s, which can be dropped.
    pub hints: Vec<Use<'f>>,
    /// Accesses that touch nothing, or that would be undefined if they ran.
    pub dead: Vec<Inst<'f>>,
    /// The instructions that compute addresses within it, each after its operand.
    pub addresses: Vec<Inst<'f>>,
}

impl<'f> Uses<'f> {
    pub fn of(f: &Function<'f>, alloca: Alloca<'f>) -> Result<Self, Obstacle<'f>> {
        let size = alloca.size().filter(|&size| size <= MAX_SIZE).ok_or(Reason::Size.at(alloca))?;
        let mut walk = Walk {
            f,
            pending: vec![(alloca.into(), 0)],
            barrier: None,
            found: Self {
                alloca,
                size,
                slices: Vec::new(),
                indirect: Vec::new(),
                onlooker: None,
                markers: Vec::new(),
                hints: Vec::new(),
                dead: Vec::new(),
                addresses: Vec::new(),
            },
        };
        while let Some((pointer, offset)) = walk.pending.pop() {
            f.code.uses(pointer).try_for_each(|at| walk.visit(at, offset))?;
        }
        match walk.barrier {
            // Accesses behind a choice would keep metadata that the barrier was there to void.
            Some(barrier) if !walk.found.indirect.is_empty() => Err(Reason::Escapes.at(barrier)),
            _ => Ok(walk.found),
        }
    }

    /// Refuses an alloca that is written at unknown offsets.
    pub fn with_known_writers(mut self, setting: Setting, log: &Log) -> Result<Self, Obstacle<'f>> {
        if setting.may_reshape_accesses() {
            self.confine_indices(log);
        }
        let writer = self.unbounded().find(|indirect| indirect.writes());
        match writer.map(|indirect| indirect.entry.user) {
            Some(user) => Err(Reason::VariableIndex.at(user)),
            None => Ok(self),
        }
    }

    /// Pins the bytes that variable indices can reach, if that leaves another use free.
    fn confine_indices(&mut self, log: &Log) {
        let spans: Option<Vec<_>> =
            self.unbounded().map(|indirect| indirect.indexed_reach).collect();
        let Some(mut spans) = spans.filter(|spans| !spans.is_empty() && self.onlooker.is_none())
        else {
            return;
        };
        spans.sort_unstable();
        let spans = Span::merge(spans.into_iter());
        let is_free = |slice: &Slice<'f>| {
            matches!(slice.role, Role::Whole(_) | Role::Integer(_))
                && !slice.span.overlaps_any(&spans)
        };
        if !self.slices.iter().any(is_free) {
            return;
        }
        for (index, indirect) in self.indirect.iter_mut().enumerate() {
            if let Some(span) = indirect.indexed_reach.take() {
                indirect.reach = Some(span);
                let role = Role::Pinned {
                    at: indirect.entry,
                    offset: indirect.offset,
                    behind: Some(index),
                };
                self.slices.push(Slice { span, role });
                log.count("indices confined", 1);
            }
        }
    }

    /// The choices and indices behind which any byte may be accessed.
    pub fn unbounded(&self) -> impl Iterator<Item = &Indirect<'f>> {
        self.indirect.iter().filter(|indirect| indirect.reach.is_none())
    }

    /// A user that keeps all the bytes together in memory.
    pub fn reader(&self) -> Option<Inst<'f>> {
        self.onlooker.or_else(|| Some(self.unbounded().next()?.entry.user))
    }

    /// Whether any user has been erased since they were found.
    pub fn are_outdated(&self) -> bool {
        let direct = self.slices.iter().map(|slice| slice.role.user()).chain(self.onlooker);
        let accesses = self
            .indirect
            .iter()
            .flat_map(|indirect| &indirect.accesses)
            .map(|&access| access.into());
        direct.chain(accesses).chain(self.indirect_pointers()).any(|user| user.is_erased())
    }

    pub fn indirect_pointers(&self) -> impl Iterator<Item = Inst<'f>> {
        self.indirect.iter().flat_map(|indirect| indirect.pointers.iter().copied())
    }

    /// The most alignment that a use claims, if it may keep its instruction.
    pub fn claimed_alignment(&self, role: Role<'f>) -> Align {
        let of = |access: Access<'f>| access.address().align;
        let claims = match role {
            Role::Whole(access) | Role::Integer(access) => Some(of(access)),
            Role::Copy(transfer @ Transfer { kind: TransferKind::Integer(..), .. }, side) => {
                Some(transfer.address(side).align)
            }
            Role::Copy(..) | Role::Fill(_) => None,
            Role::Pinned { at, behind, .. } => match (at.as_access(), behind) {
                (Some(access), _) => Some(of(access)),
                (_, Some(index)) => self.indirect[index].accesses.iter().copied().map(of).max(),
                // A `memset` or a copy may claim anything that the alloca has.
                _ => Some(self.alloca.address().align),
            },
        };
        claims.unwrap_or(Align::ONE)
    }

    /// Whether the slices are all that ever looks at the alloca, so that it may be cut.
    pub fn is_exclusive(&self) -> bool {
        self.reader().is_none()
    }
}

struct Walk<'a, 'f> {
    f: &'a Function<'f>,
    /// Pointers into the alloca whose uses are still to be seen, each with its offset.
    pending: Vec<(Inst<'f>, i64)>,
    barrier: Option<Call<'f>>,
    found: Uses<'f>,
}

impl<'f> Walk<'_, 'f> {
    fn visit(&mut self, at: Use<'f>, offset: i64) -> Result<(), Obstacle<'f>> {
        match PointerUse::of(at) {
            PointerUse::Access(access) => self.access(access, at, offset)?,
            PointerUse::Cast => self.follow(at.user, offset),
            PointerUse::Offset(gep) => match gep.offset() {
                Some(step) if step.variable.is_none() => {
                    self.follow(at.user, advance(self.f.layout, gep.into(), offset, step.constant));
                }
                _ => self.indirect(at, offset)?,
            },
            PointerUse::Choice => self.indirect(at, offset)?,
            PointerUse::Comparison => self.found.onlooker = Some(at.user),
            PointerUse::Marker(marker) => self.found.markers.push(marker),
            PointerUse::Fill(fill) => self.bulk(fill.into(), at, offset, |_| Role::Fill(fill))?,
            PointerUse::CopyTo(copy) | PointerUse::CopyFrom(copy) => {
                let role =
                    |size| Role::Copy(Transfer::bulk(copy, size), Side::of_operand(at.operand));
                self.bulk(copy.into(), at, offset, role)?;
            }
            PointerUse::Call(call) => self.call(call, at, offset)?,
            _ => return Err(Reason::Escapes.at(at.user)),
        }
        Ok(())
    }

    fn follow(&mut self, pointer: Inst<'f>, offset: i64) {
        self.found.addresses.push(pointer);
        self.pending.push((pointer, offset));
    }

    fn access(&mut self, access: Access<'f>, at: Use<'f>, offset: i64) -> Result<(), Obstacle<'f>> {
        let (layout, ty) = (self.f.layout, access.value_type());
        let size = access.bytes_touched(layout).ok_or(Reason::Size.at(access))?;
        let overruns = Span::new(offset as u64, size).end > self.found.size;
        let role = if access.is_volatile() {
            Role::Pinned { at, offset: offset as u64, behind: None }
        } else if ty.is_int() && bytes::fills_its_bytes(layout, ty) && access.is_simple() {
            match Transfer::through(&self.f.code, layout, access) {
                Some(transfer) => Role::Copy(transfer, Side::of(access)),
                None => Role::Integer(access),
            }
        } else if overruns {
            Role::Pinned { at, offset: offset as u64, behind: None }
        } else {
            Role::Whole(access)
        };
        self.add(offset, size, role)
    }

    /// A `memset` or a copy. `role` is its role if it is a plain one of so many bytes.
    fn bulk(
        &mut self,
        call: Call<'f>,
        at: Use<'f>,
        offset: i64,
        role: impl FnOnce(u64) -> Role<'f>,
    ) -> Result<(), Obstacle<'f>> {
        let size = call.bytes_touched(self.f.layout);
        let pinned = Role::Pinned { at, offset: offset as u64, behind: None };
        let role = size.filter(|_| !call.is_volatile() && !call.has_bundles()).map_or(pinned, role);
        self.add(offset, size.unwrap_or(UNKNOWN_SIZE), role)
    }

    fn call(&mut self, call: Call<'f>, at: Use<'f>, offset: i64) -> Result<(), Obstacle<'f>> {
        match call.intrinsic() {
            Intrinsic::Assume => self.found.hints.push(at),
            Intrinsic::InvariantBarrier => {
                self.barrier = Some(call);
                self.follow(at.user, offset);
            }
            _ if is_only_looked_at(at) => self.found.onlooker = Some(at.user),
            _ => return Err(Reason::Escapes.at(call)),
        }
        Ok(())
    }

    fn indirect(&mut self, at: Use<'f>, offset: i64) -> Result<(), Obstacle<'f>> {
        let indirect = Indirect::behind(self.f, at, offset, self.found.size)?;
        if let Some(span) = indirect.reach.filter(|_| !indirect.is_unused()) {
            let behind = Some(self.found.indirect.len());
            self.found
                .slices
                .push(Slice { span, role: Role::Pinned { at, offset: offset as u64, behind } });
        }
        self.found.indirect.push(indirect);
        Ok(())
    }

    /// Adds the part of a use that lies within the alloca. To touch the rest would be undefined.
    fn add(&mut self, offset: i64, size: u64, role: Role<'f>) -> Result<(), Obstacle<'f>> {
        let span = Span::new(offset as u64, size).intersect(Span::new(0, self.found.size));
        let overruns = span.size() < size && (size != UNKNOWN_SIZE || span.size() == 0);
        match role {
            _ if overruns && !self.f.setting.may_reshape_accesses() => {
                return Err(Reason::Sanitizer.at(role.user()));
            }
            _ if span.size() > 0 => self.found.slices.push(Slice { span, role }),
            Role::Pinned { at, .. } if at.user.is_volatile() => {
                return Err(Reason::Volatile.at(at.user));
            }
            _ => self.found.dead.push(role.user()),
        }
        Ok(())
    }
}

/// Adds to an offset as the address arithmetic of `pointer` does, wrapping at its index width.
pub fn advance<'f>(layout: Layout<'f>, pointer: Value<'f>, offset: i64, step: i64) -> i64 {
    let spare_bits = 64 - layout.index_bits(pointer.ty()).min(64);
    offset.wrapping_add(step) << spare_bits >> spare_bits
}
