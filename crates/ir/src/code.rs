//! A function's instructions: their use lists, and the edits that keep the control flow.

use llvm_sys::core::*;
use smallvec::SmallVec;

use super::builder::RawBuilder;
use super::journal::Journal;
use super::marshal::read_list;
use super::scope::Run;
use super::{Access, Builder, Change, Inst, Intrinsic, Kind, Layout, Store, Value, ffi};

/// One operand of one instruction. Unlike LLVM's `Use` it may be kept across edits, since it is
/// checked each time that it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'f> {
    /// The instruction that has the operand.
    pub user: Inst<'f>,
    /// The operand's index, as [`Inst::operand`] takes it.
    pub operand: u32,
}

impl<'f> Use<'f> {
    /// Whether the operand may be replaced by any value of its type. A label, a token, a case of a
    /// `switch`, the index of a struct's field and an intrinsic's `immarg` may not.
    pub fn can_be_set(self) -> bool {
        self.user.operand(self.operand);
        // SAFETY: the live instruction has that operand, as just checked.
        unsafe { ffi::passes_can_set_operand(self.user.raw(), self.operand) }
    }

    #[track_caller]
    pub(super) fn assert_takes(self, value: Value<'f>) {
        let old = self.user.operand(self.operand);
        assert!(old.ty() == value.ty(), "{value} cannot replace a {}", old.ty());
        assert!(self.can_be_set(), "operand {} of {} must stay as it is", self.operand, self.user);
        value.assert_operand();
    }

    /// The instruction before which the operand must be known: the user, or for a phi the terminator of
    /// that entry's block.
    pub fn point(self) -> Inst<'f> {
        match self.user.kind() {
            Kind::Phi(phi) => phi.incoming_block(self.operand).terminator(),
            _ => self.user,
        }
    }

    /// The load or store whose address this is. `None` for any other use, such as the value operand
    /// of a store.
    pub fn as_access(self) -> Option<Access<'f>> {
        match self.user.kind() {
            Kind::Load(load) => Some(load.into()),
            Kind::Store(store) if self.operand == Store::POINTER => Some(store.into()),
            _ => None,
        }
    }
}

/// The instructions of an open [`crate::Function`]: their use lists, alias queries, the builder,
/// and the edits that keep the control flow.
pub struct Code<'f> {
    pub(super) run: Run,
    pub(super) layout: Layout<'f>,
    pub(super) journal: &'f Journal,
    erased: Vec<Inst<'f>>,
    /// Made at first use: most runs build nothing.
    builder: Option<RawBuilder>,
}

impl<'f> Code<'f> {
    pub(super) fn new(run: Run, layout: Layout<'f>, journal: &'f Journal) -> Self {
        Self { run, layout, journal, erased: Vec::new(), builder: None }
    }

    /// Every edit reports here first. The preserved analyses follow from it.
    pub(super) fn record(&mut self, change: Change) {
        self.journal.record(change);
    }

    /// The uses of an instruction or an argument, in an order that depends on the input alone.
    ///
    /// # Panics
    /// If the value is a constant or a global. [`crate::Module::uses`] lists the uses of a global.
    pub fn uses(&self, value: impl Into<Value<'f>>) -> impl ExactSizeIterator<Item = Use<'f>> {
        let value = value.into();
        assert!(value.is_local(), "{value} is neither an instruction nor an argument");
        raw_uses(value)
            // SAFETY: only instructions of its function can use an instruction or an argument.
            .map(|raw| Use { user: unsafe { Inst::new(raw.user) }, operand: raw.operand })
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

    /// Whether any instruction has it as an operand. Debug records do not count.
    pub fn is_used(&self, inst: impl Into<Inst<'f>>) -> bool {
        // SAFETY: the instruction is live.
        unsafe { !LLVMGetFirstUse(inst.into().raw()).is_null() }
    }

    /// What [`Self::erase`] has erased in this scope, oldest first.
    pub fn erased(&self) -> &[Inst<'f>] {
        &self.erased
    }

    /// Takes an instruction out of its block. Whatever still uses it gets poison, debug records
    /// included; [`Self::erase_salvaging`] tries to keep those.
    ///
    /// # Panics
    /// If it is a terminator or an exception pad.
    pub fn erase(&mut self, inst: impl Into<Inst<'f>>) {
        let inst = inst.into();
        assert!(!inst.is_terminator(), "erasing a terminator would change the control flow");
        assert!(
            inst.can_insert_before() || matches!(inst.kind(), Kind::Phi(_)),
            "the pad {inst} must stay"
        );
        self.record(Change::Instructions);
        // SAFETY: the instruction is live. It stays allocated until the scope closes.
        unsafe { ffi::passes_erase(self.run.0, inst.raw()) };
        self.erased.push(inst);
    }

    /// Makes all uses of an instruction, debug records included, use `value` instead. This is
    /// LLVM's `replaceAllUsesWith`.
    ///
    /// # Panics
    /// If their types differ, or the value is a label, a token, metadata, an intrinsic or inline
    /// assembly.
    pub fn replace_uses(&mut self, inst: Inst<'f>, value: Value<'f>) {
        self.replace_all_uses(inst.into(), value);
    }

    /// `old` is an instruction or an argument.
    pub(super) fn replace_all_uses(&mut self, old: Value<'f>, value: Value<'f>) {
        assert!(old.ty() == value.ty(), "{value} cannot replace a {}", old.ty());
        value.assert_operand();
        // In unreachable code an instruction may come to stand for itself.
        if value != old {
            self.record(Change::Instructions);
            // SAFETY: they are live, distinct and of one type.
            unsafe { LLVMReplaceAllUsesWith(old.raw(), value.raw()) };
        }
    }

    /// Does [`Self::set_operand`] for each operand of `user` that is `old`. Returns whether there was any.
    pub fn replace_operands(&mut self, user: Inst<'f>, old: Value<'f>, value: Value<'f>) -> bool {
        let mut has_changed = false;
        for (operand, _) in (0..).zip(user.operands()).filter(|it| it.1 == old) {
            self.set_operand(Use { user, operand }, value);
            has_changed = true;
        }
        has_changed
    }

    /// Does [`Self::replace_uses`] and then [`Self::erase`]. If `value` is the instruction itself,
    /// its uses get poison.
    pub fn replace(&mut self, inst: impl Into<Inst<'f>>, value: impl Into<Value<'f>>) {
        let inst = inst.into();
        self.replace_uses(inst, value.into());
        self.erase(inst);
    }

    /// Changes one operand to another value.
    ///
    /// # Panics
    /// Unless the value has the operand's type, and [`Use::can_be_set`].
    pub fn set_operand(&mut self, at: Use<'f>, value: Value<'f>) {
        at.assert_takes(value);
        self.record(Change::Instructions);
        // SAFETY: the operand exists, and takes any value of this type.
        unsafe { ffi::passes_set_operand(self.run.0, at.user.raw(), at.operand, value.raw()) };
    }

    /// Makes an `llvm.assume` give up an operand of one of its bundles. The bundle's tag becomes
    /// `"ignore"`.
    ///
    /// # Panics
    /// If the use is no bundle operand of an `llvm.assume`.
    pub fn drop_assume_bundle(&mut self, hint: Use<'f>) {
        let is_assume =
            |kind| matches!(kind, Kind::Call(call) if call.intrinsic() == Intrinsic::Assume);
        let in_bundle = (1..hint.user.operand_count().saturating_sub(1)).contains(&hint.operand);
        assert!(is_assume(hint.user.kind()) && in_bundle, "it is not in a bundle of an assume");
        self.record(Change::Instructions);
        // SAFETY: it is a bundle operand of a live `assume`.
        unsafe { ffi::passes_drop_bundle_operand(hint.user.raw(), hint.operand) };
    }

    /// Drops the attributes and metadata whose violation is undefined behaviour, such as `noundef`,
    /// as is needed before hoisting the instruction above a condition. Poison-generating flags
    /// stay. It does not check [`Inst::is_speculatable`].
    pub fn drop_ub_implying(&mut self, inst: impl Into<Inst<'f>>) {
        self.record(Change::Instructions);
        // SAFETY: the instruction is live.
        unsafe { ffi::passes_drop_ub_implying(inst.into().raw()) };
    }

    /// Puts a `freeze` just after the definition of an argument or an instruction, and makes all
    /// other uses use that. Returns the `freeze`.
    ///
    /// # Panics
    /// If the value is a constant, the result of an `invoke` or a `callbr`, or a phi in a
    /// `catchswitch` block.
    pub fn freeze_everywhere(&mut self, value: Value<'f>) -> Value<'f> {
        value.assert_operand();
        self.record(Change::Instructions);
        // SAFETY: the value is live, and the bridge gives null or an instruction of its function.
        let frozen = unsafe { Value::maybe(ffi::passes_freeze_everywhere(value.raw())) };
        frozen.unwrap_or_else(|| panic!("there is no place to freeze {value}"))
    }

    /// Gives `part`, which touches the bytes of `whole` from `offset` on, the alias metadata, the
    /// access groups and the `!nosanitize` of `whole`. Type-based metadata is adjusted to the
    /// offset.
    ///
    /// # Panics
    /// Unless [`Inst::bytes_touched`] knows the size of `part`.
    pub fn inherit_access_tags(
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

    /// Gives `inst` the name of `model` followed by `suffix`. It does nothing if `model` has no
    /// name, or the type of `inst` has no fixed size.
    pub fn name_after(
        &mut self,
        inst: impl Into<Inst<'f>>,
        model: impl Into<Value<'f>>,
        suffix: impl std::fmt::Display,
    ) {
        let (inst, stem) = (inst.into(), model.into().name());
        if !stem.is_empty() && inst.ty().has_fixed_size() {
            self.set_name(inst, &format!("{stem}{suffix}"));
        }
    }

    /// Names an instruction that has a value. LLVM adds a number to a name that is taken.
    pub fn set_name(&mut self, inst: impl Into<Inst<'f>>, name: &str) {
        let inst = inst.into();
        assert!(!inst.ty().is_void(), "{inst} has no value to name");
        self.record(Change::Instructions);
        // SAFETY: the instruction is live and has a value; LLVM copies the name.
        unsafe { LLVMSetValueName2(inst.raw(), name.as_ptr().cast(), name.len()) };
    }

    /// Names a block. LLVM adds a number to a name that is taken.
    pub fn set_block_name(&mut self, block: super::Block<'f>, name: &str) {
        self.record(Change::Instructions);
        // SAFETY: the block is live, and LLVM copies the name.
        unsafe { LLVMSetValueName2(block.as_value().raw(), name.as_ptr().cast(), name.len()) };
    }

    /// Moves an instruction to just before `point`, in any block. The caller must see to it that
    /// definitions still dominate their uses.
    ///
    /// # Panics
    /// If either is a phi or an exception pad, if `inst` is a terminator, or if they are the same.
    pub fn move_before(&mut self, inst: impl Into<Inst<'f>>, point: impl Into<Inst<'f>>) {
        let (inst, point) = (inst.into(), point.into());
        assert!(inst.is_movable() && inst != point, "{inst} cannot be moved there");
        point.assert_can_insert_before();
        self.record(Change::Instructions);
        // SAFETY: they are live and distinct, and no block's form depends on `inst`.
        unsafe { ffi::passes_move_before(self.run.0, inst.raw(), point.raw()) }
    }

    /// Inserts a copy of `model` with these operands just before `point`. The copy lacks the source
    /// line, the access groups and the alias scopes, which hold only where the model stands.
    ///
    /// # Panics
    /// If either is a phi or an exception pad, if `model` is a terminator, or unless `operands` has
    /// a fitting value for each of [`Inst::operands`], a call's callee included.
    pub fn add_copy(
        &mut self,
        model: Inst<'f>,
        operands: &[Value<'f>],
        point: Inst<'f>,
    ) -> Inst<'f> {
        assert!(model.is_movable(), "{model} cannot be copied");
        let operands = checked_operands(model, operands);
        point.assert_can_insert_before();
        self.record(Change::Instructions);
        // SAFETY: all are live, with a fitting operand for each of the model's. The copy is an
        // instruction of this function.
        unsafe {
            Inst::new(ffi::passes_add_copy(self.run.0, model.raw(), operands.as_ptr(), point.raw()))
        }
    }

    /// Asks the edits from here on to update MemorySSA, if an earlier pass has left it, so that
    /// later passes need not compute it again. It is lost all the same if an edit builds or moves
    /// an access, or changes edges other than by splitting them.
    pub fn keep_memory_ssa(&mut self) {
        // SAFETY: the run is still going on.
        unsafe { ffi::passes_keep_memory(self.run.0) }
    }

    /// A builder that inserts just before `point`, at its source location.
    ///
    /// # Panics
    /// Unless [`Inst::can_insert_before`].
    pub fn before(&mut self, point: impl Into<Inst<'f>>) -> Builder<'_, 'f> {
        let builder = self.builder.get_or_insert_with(|| RawBuilder::new(self.layout));
        Builder::new(builder, point.into(), self.run, self.layout, self.journal)
    }
}

/// The uses of an instruction, an argument or a global, by whatever users.
pub(super) fn raw_uses(value: Value<'_>) -> impl ExactSizeIterator<Item = ffi::RawUse> + use<> {
    let value = value.raw();
    // SAFETY: the value is live.
    unsafe { read_list::<[_; 16]>(|buffer, capacity| ffi::passes_uses(value, buffer, capacity)) }
        .into_iter()
}

/// The pointers of values that may take the places of an instruction's operands.
#[track_caller]
pub(super) fn checked_operands<'f>(
    inst: Inst<'f>,
    operands: &[Value<'f>],
) -> SmallVec<[llvm_sys::prelude::LLVMValueRef; 4]> {
    let count = inst.operand_count() as usize;
    assert!(operands.len() == count, "{inst} takes {count} operands, not {}", operands.len());
    for ((operand, own), &new) in (0..).zip(inst.operands()).zip(operands) {
        if own != new {
            Use { user: inst, operand }.assert_takes(new);
        }
    }
    operands.iter().map(|operand| operand.raw()).collect()
}
