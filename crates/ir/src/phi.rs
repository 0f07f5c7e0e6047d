//! Phis. Each has one entry for every edge into its block, at all times.

use llvm_sys::core::LLVMGetIncomingBlock;
use smallvec::SmallVec;

use super::ffi::{self, RawEntry};
use super::value::view;
use super::{Block, Change, Code, Inst, Type, Value};

view!(
    /// A `phi`. It has one entry for every edge into its block, at all times.
    Phi: Inst, Value
);

impl<'f> Phi<'f> {
    /// The predecessor and the value of each entry, as they are now. A block with several edges to
    /// this one appears once for each.
    pub fn incoming(self) -> SmallVec<[(Block<'f>, Value<'f>); 4]> {
        let phi = self.raw();
        // SAFETY: it is a live phi, which has a block for each operand.
        let block = |index| unsafe { Block::new(LLVMGetIncomingBlock(phi, index)) };
        (0..).zip(self.operands()).map(|(index, value)| (block(index), value)).collect()
    }

    /// The predecessor of one entry.
    pub(super) fn incoming_block(self, entry: u32) -> Block<'f> {
        assert!(entry < self.operand_count(), "there is no entry {entry}");
        // SAFETY: it is a live phi with that entry, whose block is of the same function.
        unsafe { Block::new(llvm_sys::core::LLVMGetIncomingBlock(self.raw(), entry)) }
    }

    /// Its value on the edges from a block. It takes time linear in the number of entries.
    ///
    /// # Panics
    /// If the block is no predecessor.
    pub fn value_from(self, block: Block<'f>) -> Value<'f> {
        let entry = self.incoming().into_iter().find(|&(from, _)| from == block);
        entry.unwrap_or_else(|| panic!("{} has no entry for {block}", *self)).1
    }
}

impl<'f> Code<'f> {
    /// A new phi at the top of `block`, which has poison on every edge.
    pub fn add_phi(&mut self, block: Block<'f>, ty: Type<'f>) -> Phi<'f> {
        assert!(ty.is_sized(), "there is no phi of {ty}");
        let block = block.raw();
        self.record(Change::Instructions);
        // SAFETY: the block is live, and the result is a phi within it.
        Phi(unsafe { Inst::new(ffi::passes_add_phi(block, ty.raw())) })
    }

    /// Sets a phi's value on the edges from one block.
    ///
    /// # Panics
    /// If the block is no predecessor, or the value has another type.
    pub fn set_incoming(&mut self, phi: Phi<'f>, from: Block<'f>, value: Value<'f>) {
        let RawEntry { from: block, value } = entry(phi, from, value);
        self.record(Change::Instructions);
        // SAFETY: all three are live, and the value has the phi's type.
        let is_set = unsafe { ffi::passes_set_incoming(phi.raw(), block, value) };
        assert!(is_set, "{} has no entry for {from}", *phi);
    }

    /// Sets all of a phi's entries: one for each edge, in any order. For a block with many edges
    /// this is much quicker than [`Self::set_incoming`].
    ///
    /// # Panics
    /// If the blocks do not match the edges, or a value has another type.
    pub fn set_entries(
        &mut self,
        phi: Phi<'f>,
        entries: impl IntoIterator<Item = (Block<'f>, Value<'f>)>,
    ) {
        let entries: SmallVec<[_; 8]> =
            entries.into_iter().map(|(from, value)| entry(phi, from, value)).collect();
        self.record(Change::Instructions);
        // SAFETY: all are live, since `&mut self` keeps edits off, and the values have the phi's type.
        let is_set = unsafe { ffi::passes_set_entries(phi.raw(), entries.as_ptr(), entries.len()) };
        assert!(is_set, "{} needs one entry for each edge into {}", *phi, phi.block());
    }
}

#[track_caller]
fn entry<'f>(phi: Phi<'f>, from: Block<'f>, value: Value<'f>) -> RawEntry {
    assert!(phi.ty() == value.ty(), "{value} cannot enter a phi of {}", phi.ty());
    RawEntry { from: from.raw(), value: value.raw() }
}
