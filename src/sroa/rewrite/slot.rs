//! The new alloca of one partition, and how bytes are read from it and written to it.

use crate::sroa::storage::Storage;
use passes_kit::analysis::bytes::{self, is_coercible};
use passes_kit::ir::{Address, Alloca, Builder, Code, Inst, Layout, Type, Value};

#[derive(Clone, Copy)]
pub struct Slot<'f> {
    pub alloca: Alloca<'f>,
    pub storage: Storage<'f>,
    /// The bytes before the partition's first, which keep its accesses aligned as they claim.
    pub padding: u64,
}

/// Some bytes that a rewritten use reads or writes.
#[derive(Clone, Copy)]
pub enum Place<'f> {
    /// Within a slot that is to be promoted, and so may only be loaded and stored whole.
    Register {
        slot: Alloca<'f>,
        ty: Type<'f>,
        offset: u64,
        is_widened: bool,
    },
    Memory {
        base: Address<'f>,
        offset: u64,
    },
    Unread,
}

/// The instruction that a read or a write is a piece of, and where in it the piece begins.
#[derive(Clone, Copy)]
pub struct Origin<'f> {
    pub inst: Inst<'f>,
    pub offset: u64,
}

impl<'f> Slot<'f> {
    pub fn at(self, offset: u64) -> Place<'f> {
        let register =
            |ty, is_widened| Place::Register { slot: self.alloca, ty, offset, is_widened };
        match self.storage {
            Storage::Register(ty) => register(ty, false),
            Storage::Widened(ty) => register(ty, true),
            Storage::Memory(_) => {
                Place::Memory { base: self.alloca.address(), offset: self.padding + offset }
            }
            Storage::Unread => Place::Unread,
        }
    }
}

impl<'f> Place<'f> {
    pub fn is_unread(self) -> bool {
        matches!(self, Self::Unread)
    }

    /// The type in which a register has `size` bytes to give.
    pub fn type_to_give(self, layout: Layout<'f>, size: u64) -> Option<Type<'f>> {
        match self {
            Self::Register { ty, offset, .. } => Some(bytes::part_type(layout, ty, offset, size)),
            _ => None,
        }
    }

    /// The type in which a register takes `size` bytes of which any may be poison.
    pub fn type_to_take(self, layout: Layout<'f>, size: u64) -> Option<Type<'f>> {
        match self {
            Self::Register { is_widened: true, .. } if size > 1 => {
                Some(layout.int_of_size(1).vector(size as u32))
            }
            _ => self.type_to_give(layout, size),
        }
    }

    /// The pointer through which an access of `ty` needs no conversion, if there is one.
    pub fn pointer_for(self, b: &Builder<'_, 'f>, ty: Type<'f>) -> Option<Value<'f>> {
        match self {
            Self::Register { slot, ty: held, .. } if held == ty => Some(slot.into()),
            Self::Memory { .. } => Some(self.address(b).pointer),
            _ => None,
        }
    }

    pub fn address(self, b: &Builder<'_, 'f>) -> Address<'f> {
        match self {
            Self::Register { slot, offset, .. } => b.inbounds_offset(slot.address(), offset),
            Self::Memory { base, offset } => b.inbounds_offset(base, offset),
            Self::Unread => unreachable!("unread bytes have no address"),
        }
    }

    /// Where the types do not convert, the slot is accessed as memory, and so is not promoted.
    fn converts_with(
        self,
        layout: Layout<'f>,
        other: Type<'f>,
    ) -> Option<(Alloca<'f>, Type<'f>, u64)> {
        let Self::Register { slot, ty, offset, .. } = self else { return None };
        (ty == other || is_coercible(layout, ty) && is_coercible(layout, other))
            .then_some((slot, ty, offset))
    }

    pub fn read(self, code: &mut Code<'f>, origin: Origin<'f>, ty: Type<'f>) -> Value<'f> {
        let b = code.before(origin.inst);
        if let Some((slot, held, offset)) = self.converts_with(b.layout, ty) {
            let whole = b.load(held, slot.address()).into();
            return if held == ty { whole } else { bytes::extract(&b, whole, offset, ty) };
        }
        let load = b.load(ty, self.address(&b));
        code.inherit_access_tags(load, origin.inst, origin.offset);
        load.into()
    }

    pub fn write(self, code: &mut Code<'f>, origin: Origin<'f>, value: Value<'f>) {
        let b = code.before(origin.inst);
        let size = b.layout.store_size(value.ty());
        if let Some((slot, held, offset)) = self.converts_with(b.layout, value.ty()) {
            let whole = if size < b.layout.store_size(held) {
                bytes::insert(&b, b.load(held, slot.address()).into(), offset, value)
            } else {
                bytes::hold(&b, value, held)
            };
            b.store(whole, slot.address());
        } else if !self.is_unread() {
            let store = b.store(value, self.address(&b));
            finish_write(code, origin, store.into(), size);
        }
    }
}

/// Gives a new write to memory the tags and the debug records of the one it is a piece of.
pub fn finish_write<'f>(code: &mut Code<'f>, origin: Origin<'f>, write: Inst<'f>, size: u64) {
    code.inherit_access_tags(write, origin.inst, origin.offset);
    code.describe_partial_write(origin.inst, write, origin.offset, size);
}
