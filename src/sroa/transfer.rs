//! Bytes that move from one place to another without being looked at.

use passes_kit::ir::{Access, Address, Code, Inst, Kind, Layout, Load, MemCopy, Store};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Transfer<'f> {
    pub kind: TransferKind<'f>,
    pub size: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TransferKind<'f> {
    Bulk(MemCopy<'f>),
    /// An integer that is loaded only to be stored. Both are cut alike, with no shifts between.
    Integer(Load<'f>, Store<'f>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Source,
    Destination,
}

impl Side {
    pub fn of(access: Access<'_>) -> Self {
        if access.is_store() { Self::Destination } else { Self::Source }
    }

    pub fn of_operand(operand: u32) -> Self {
        if operand == MemCopy::DESTINATION { Self::Destination } else { Self::Source }
    }
}

impl<'f> Transfer<'f> {
    pub fn bulk(copy: MemCopy<'f>, size: u64) -> Self {
        Self { kind: TransferKind::Bulk(copy), size }
    }

    /// The transfer of which an integer load or store is one half.
    pub fn through(code: &Code<'f>, layout: Layout<'f>, access: Access<'f>) -> Option<Self> {
        let loaded = if access.is_store() { access.operand(0) } else { access.into() };
        let Kind::Load(load) = loaded.kind() else { return None };
        let Kind::Store(store) = code.only_user(load)?.kind() else { return None };
        (load.is_simple() && store.is_simple()).then(|| Self {
            kind: TransferKind::Integer(load, store),
            size: layout.store_size(load.ty()),
        })
    }

    /// The instruction that reads, or the one that writes.
    pub fn inst(self, side: Side) -> Inst<'f> {
        match (self.kind, side) {
            (TransferKind::Bulk(copy), _) => copy.into(),
            (TransferKind::Integer(load, _), Side::Source) => load.into(),
            (TransferKind::Integer(_, store), Side::Destination) => store.into(),
        }
    }

    pub fn address(self, side: Side) -> Address<'f> {
        match (self.kind, side) {
            (TransferKind::Bulk(copy), Side::Source) => copy.source(),
            (TransferKind::Bulk(copy), Side::Destination) => copy.destination(),
            (TransferKind::Integer(load, _), Side::Source) => load.address(),
            (TransferKind::Integer(_, store), Side::Destination) => store.address(),
        }
    }
}
