//! A function's instructions: their use lists, and the edits that keep the control flow.

use inkwell::builder::Builder as Inkwell;
use llvm_sys::core::*;

use super::marshal::read_list;
use super::scope::Run;
use super::{
    Access, Align, Alloca, Block, Builder, Change, Inst, Intrinsic, Kind, Layout, Phi, Store, Type,
    Value, ffi,
};

/// Names one operand of one instruction. Unlike a use list, a name outlasts edits: it is checked
/// each time that it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'f> {
    pub user: Inst<'f>,
    pub operand: u32,
}

impl<'f> Use<'f> {
    /// The load or store whose address this is.
    pub fn as_access(self) -> Option<Access<'f>> {
        match self.user.kind() {
            Kind::Load(load) => Some(load.into()),
            Kind::Store(store) if self.operand == Store::POINTER => Some(store.into()),
            _ => None,
        }
    }
}

pub struct Code<'f> {
    pub(super) run: Run,
    layout: Layout<'f>,
    change: Change,
    erased: Vec<Inst<'f>>,
    /// Made at first use: most runs build nothing.
    builder: Option<Inkwell<'f>>,
}

impl<'f> Code<'f> {
    /// `change` is what the earlier scopes have done.
    pub(super) fn new(run: Run, layout: Layout<'f>, change: Change) -> Self {
        Self { run, layout, change, erased: Vec::new(), builder: None }
    }

    pub(super) fn change(&self) -> Change {
        self.change
    }

    /// Every edit reports here. The driver derives the preserved analyses from it.
    pub(super) fn record(&mut self, change: Change) {
        self.change = self.change.max(change);
    }

    /// The uses of an instruction, in an order that depends on the input alone.
    pub fn uses(&self, inst: impl Into<Inst<'f>>) -> impl ExactSizeIterator<Item = Use<'f>> {
        let inst = inst.into().raw();
        // SAFETY: the instruction is live, and only instructions of its function can use it.
        unsafe {
            read_list::<[_; 16]>(|buffer, capacity| ffi::passes_uses(inst, buffer, capacity))
                .into_iter()
                .map(|raw| Use { user: Inst::new(raw.user), operand: raw.operand })
        }
    }

    /// The user of an instruction that has exactly one use.
    pub fn only_user(&self, inst: impl Into<Inst<'f>>) -> Option<Inst<'f>> {
        // SAFETY: the instruction is live, a use is looked at only if there is one, and its user
        // is an instruction of the same function.
        unsafe {
            let first = LLVMGetFirstUse(inst.into().raw());
            (!first.is_null() && LLVMGetNextUse(first).is_null())
                .then(|| Inst::new(LLVMGetUser(first)))
        }
    }

    pub fn is_used(&self, inst: impl Into<Inst<'f>>) -> bool {
        // SAFETY: the instruction is live.
        unsafe { !LLVMGetFirstUse(inst.into().raw()).is_null() }
    }

    /// What [`Self::erase`] has erased in this scope, oldest first.
    pub fn erased(&self) -> &[Inst<'f>] {
        &self.erased
    }

    /// Takes an instruction out. Whatever still uses it gets poison.
    pub fn erase(&mut self, inst: impl Into<Inst<'f>>) {
        let inst = inst.into();
        assert!(!inst.is_terminator(), "erasing a terminator would change the control flow");
        self.record(Change::Instructions);
        // SAFETY: the instruction is live. It stays allocated until the scope closes.
        unsafe { ffi::passes_erase(self.run.0, inst.raw()) };
        self.erased.push(inst);
    }

    /// Gives an instruction's uses, debug records included, to `value`.
    pub fn replace_uses(&mut self, inst: Inst<'f>, value: Value<'f>) {
        assert!(inst.ty() == value.ty(), "{value} cannot replace a {}", inst.ty());
        // In unreachable code an instruction may come to stand for itself.
        if value != inst.into() {
            self.record(Change::Instructions);
            // SAFETY: they are live, distinct and of one type.
            unsafe { LLVMReplaceAllUsesWith(inst.raw(), value.raw()) };
        }
    }

    /// [`Self::replace_uses`], and erases it.
    pub fn replace(&mut self, inst: impl Into<Inst<'f>>, value: impl Into<Value<'f>>) {
        let inst = inst.into();
        self.replace_uses(inst, value.into());
        self.erase(inst);
    }

    /// Changes one operand to another value of its type.
    pub fn set(&mut self, at: Use<'f>, value: Value<'f>) {
        let old = at.user.operand(at.operand);
        assert!(old.ty() == value.ty(), "{value} cannot replace a {}", old.ty());
        // LLVM takes labels, callees and many constants to be of a certain kind, unchecked.
        assert!(!old.is_constant() && old.ty().is_first_class(), "{old} must stay as it is");
        self.record(Change::Instructions);
        // SAFETY: the operand exists, and it took an arbitrary value of this type before.
        unsafe { LLVMSetOperand(at.user.raw(), at.operand, value.raw()) };
    }

    /// Withdraws the bundle of an `assume` in which the operand stands.
    pub fn drop_hint(&mut self, hint: Use<'f>) {
        let is_assume =
            |kind| matches!(kind, Kind::Call(call) if call.intrinsic() == Intrinsic::Assume);
        let in_bundle = (1..hint.user.operands().count() - 1).contains(&(hint.operand as usize));
        assert!(is_assume(hint.user.kind()) && in_bundle, "it is not in a bundle of an assume");
        self.record(Change::Instructions);
        // SAFETY: it is a bundle operand of a live `assume`.
        unsafe { ffi::passes_drop_bundle_operand(hint.user.raw(), hint.operand) };
    }

    /// Drops what would make it undefined to run the instruction where it did not run before.
    pub fn make_speculative(&mut self, inst: impl Into<Inst<'f>>) {
        self.record(Change::Instructions);
        // SAFETY: the instruction is live.
        unsafe { ffi::passes_make_speculative(inst.into().raw()) };
    }

    /// Freezes an argument or an instruction where it is defined, and gives the result to every
    /// use.
    pub fn freeze_everywhere(&mut self, value: Value<'f>) -> Value<'f> {
        assert!(value.ty().is_first_class(), "{value} cannot be frozen");
        self.record(Change::Instructions);
        // SAFETY: the value is live, and the bridge gives null or an instruction of its function.
        let frozen = unsafe { Value::maybe(ffi::passes_freeze_everywhere(value.raw())) };
        frozen.unwrap_or_else(|| panic!("there is no place to freeze {value}"))
    }

    /// Gives `part`, which touches `whole`'s bytes from `offset` on, its alias and loop tags.
    pub fn inherit_tags(
        &mut self,
        part: impl Into<Inst<'f>>,
        whole: impl Into<Inst<'f>>,
        offset: u64,
    ) {
        let part = part.into();
        assert!(part.bytes_touched(self.layout).is_some(), "{part} has no fixed extent");
        self.record(Change::Instructions);
        // SAFETY: both are live, and `part` is an access or a bulk operation of constant size.
        unsafe { ffi::passes_inherit_access_tags(part.raw(), whole.into().raw(), offset) };
    }

    /// Names `inst` after `model`, unless that has no name.
    pub fn name_after(
        &mut self,
        inst: impl Into<Inst<'f>>,
        model: impl Into<Value<'f>>,
        suffix: impl std::fmt::Display,
    ) {
        let (inst, stem) = (inst.into(), model.into().name());
        if !stem.is_empty() && inst.ty().has_fixed_size() {
            let name = format!("{stem}{suffix}");
            self.record(Change::Instructions);
            // SAFETY: the instruction is live and has a value; LLVM copies the name.
            unsafe { LLVMSetValueName2(inst.raw(), name.as_ptr().cast(), name.len()) };
        }
    }

    /// A new alloca just before `neighbour`, in the same address space.
    pub fn add_alloca(&mut self, neighbour: Alloca<'f>, ty: Type<'f>, align: Align) -> Alloca<'f> {
        assert!(ty.has_fixed_size(), "{ty} has no fixed size");
        self.record(Change::Instructions);
        // SAFETY: the neighbour is a live alloca, and the result is an alloca beside it.
        Alloca(unsafe {
            Inst::new(ffi::passes_build_alloca(neighbour.raw(), ty.raw(), align.bytes()))
        })
    }

    /// A new phi at the top of `block`, with room for so many entries but none yet.
    pub fn add_phi(&mut self, block: Block<'f>, ty: Type<'f>, edges: usize) -> Phi<'f> {
        self.record(Change::Instructions);
        // SAFETY: the block is live, and the result is a phi within it.
        Phi(unsafe { Inst::new(ffi::passes_build_phi(block.raw(), ty.raw(), edges as u32)) })
    }

    pub fn add_incoming(&mut self, phi: Phi<'f>, from: Block<'f>, value: Value<'f>) {
        assert!(phi.ty() == value.ty(), "{value} cannot enter a phi of {}", phi.ty());
        self.record(Change::Instructions);
        // SAFETY: all three are live, and LLVM reads one value and one block.
        unsafe { LLVMAddIncoming(phi.raw(), &mut value.raw(), &mut from.raw(), 1) };
    }

    /// Builds new instructions just before `point`, at its source location.
    pub fn before(&mut self, point: impl Into<Inst<'f>>) -> Builder<'_, 'f> {
        self.record(Change::Instructions);
        let layout = self.layout;
        let builder = self.builder.get_or_insert_with(|| layout.context().create_builder());
        Builder::new(builder, point.into(), self.run, layout)
    }
}
