//! What may be duplicated, and which calls may be merged.

use super::{Block, Call, FunctionRef, Inst, Kind, Module, Value, ffi};

/// Why an instruction must not be duplicated with its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CloneBlocker {
    /// It is a `convergent` call, which must not come to depend on further conditions.
    Convergent,
    /// It is a `noduplicate` call.
    NoDuplicate,
    /// It gives or takes a token, which no phi can merge.
    Token,
    /// It is an alloca. Some of its uses, such as lifetime markers, cannot take a phi of its
    /// copies.
    Alloca,
    /// An `indirectbr` or a `callbr`, or the end of a block whose address is taken.
    IndirectJump,
}

impl Inst<'_> {
    /// Why a block that holds the instruction must not be duplicated. `None` if it may be.
    pub fn clone_blocker(self) -> Option<CloneBlocker> {
        let kind = self.kind();
        let call = if let Kind::Call(call) = kind { Some(call.facts()) } else { None };
        // SAFETY: it is the type of a live value.
        let is_token = |value: Value<'_>| unsafe { ffi::passes_is_token_like(value.ty().raw()) };
        let jumps_indirectly = || {
            matches!(kind, Kind::IndirectBranch)
                || self.opcode() == "callbr"
                || self.block().has_address_taken()
        };
        Some(match call {
            Some(call) if call.is_convergent => CloneBlocker::Convergent,
            Some(call) if call.is_no_duplicate => CloneBlocker::NoDuplicate,
            _ if is_token(self.into()) || self.operands().any(is_token) => CloneBlocker::Token,
            _ if matches!(kind, Kind::Alloca(_)) => CloneBlocker::Alloca,
            _ if self.is_terminator() && jumps_indirectly() => CloneBlocker::IndirectJump,
            _ => return None,
        })
    }
}

impl Block<'_> {
    fn has_address_taken(self) -> bool {
        // SAFETY: the block is live.
        unsafe { ffi::passes_has_address_taken(self.raw()) }
    }
}

impl Call<'_> {
    fn facts(self) -> ffi::RawCall {
        // SAFETY: it is a live call.
        unsafe { ffi::passes_describe_call(self.raw()) }
    }

    /// Whether a call that writes nothing can stand in for a like one on the same memory.
    pub(super) fn can_be_merged(self) -> bool {
        let it = self.facts();
        let is_pinned = it.is_convergent
            || it.is_no_duplicate
            || it.is_no_merge
            || it.is_must_tail
            || it.is_volatile_assembly
            || it.returns_twice;
        // A coroutine may resume on another thread, where even a pure call differs.
        let has_hidden_input =
            it.is_strict_float || it.is_in_coroutine || it.takes_metadata || self.has_bundles();
        let has_plain_result =
            self.ty().is_sized() && !it.returns_target_type && !it.returns_new_object;
        has_plain_result && !is_pinned && !has_hidden_input
    }
}

impl<'m> Module<'m> {
    /// Whether a function has a body that [can be cloned](Self::clone_function). It cannot if that is
    /// known by more than its calls: through the address of a block, as a coroutine, or as the frame
    /// of an exception filter. Nor can it if it makes a `noduplicate` call, or has volatile assembly,
    /// which may define a symbol.
    pub fn can_clone(&self, function: FunctionRef<'m>) -> bool {
        let forbids = |inst: Inst<'m>| {
            let Kind::Call(call) = inst.kind() else { return false };
            let facts = call.facts();
            facts.is_no_duplicate
                || facts.is_volatile_assembly
                || facts.is_in_coroutine
                || call
                    .callee()
                    .is_some_and(|it| it.is_intrinsic() && it.name() == "llvm.localescape")
        };
        let is_plain =
            |block: Block<'m>| !block.has_address_taken() && !block.instructions().any(forbids);
        !function.is_declaration() && self.blocks(function).into_iter().all(is_plain)
    }
}
