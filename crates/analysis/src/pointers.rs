//! What is done with a pointer, and with the pointers that are made from it.

use passes_ir::{
    Access, Call, CastKind, Code, Gep, Inst, Intrinsic, Kind, LifetimeMarker, MemCopy, MemSet,
    Store, Use,
};
use rustc_hash::FxHashSet;

/// What one use does with a pointer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PointerUse<'f> {
    /// It is the address of a load or a store.
    Access(Access<'f>),
    /// The user is another pointer into the same object.
    Offset(Gep<'f>),
    /// The user is the same address, as another type of pointer.
    Cast,
    /// The user is a phi or a select, whose result may also be another pointer.
    Choice,
    /// The user is an `icmp`, which looks only at the address.
    Comparison,
    /// The object's life begins or ends.
    Marker(LifetimeMarker<'f>),
    /// It is the destination of a `memset`.
    Fill(MemSet<'f>),
    /// It is the destination of a copy.
    CopyTo(MemCopy<'f>),
    /// It is the source of a copy.
    CopyFrom(MemCopy<'f>),
    /// It goes to any other call, as an argument or in a bundle.
    Call(Call<'f>),
    /// It is stored, returned, or made into something that is no pointer.
    Escape,
}

impl<'f> PointerUse<'f> {
    /// Classifies a use whose value is a pointer.
    pub fn of(at: Use<'f>) -> Self {
        match at.user.kind() {
            Kind::Load(load) => Self::Access(load.into()),
            Kind::Store(store) if at.operand == Store::POINTER => Self::Access(store.into()),
            Kind::IntCompare(_) => Self::Comparison,
            Kind::Call(call) => Self::of_call(call, at.operand).unwrap_or(Self::Call(call)),
            _ if !at.user.ty().is_pointer() => Self::Escape,
            Kind::Gep(gep) => Self::Offset(gep),
            Kind::Cast(_, CastKind::AddressSpace | CastKind::Bit) => Self::Cast,
            Kind::Phi(_) | Kind::Select(_) => Self::Choice,
            _ => Self::Escape,
        }
    }

    fn of_call(call: Call<'f>, operand: u32) -> Option<Self> {
        match (call.intrinsic(), operand) {
            (Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, _) => {
                call.as_marker().map(Self::Marker)
            }
            (Intrinsic::MemSet, 0) => call.as_mem_set().map(Self::Fill),
            (Intrinsic::MemCopy, MemCopy::DESTINATION) => call.as_mem_copy().map(Self::CopyTo),
            (Intrinsic::MemCopy, MemCopy::SOURCE) => call.as_mem_copy().map(Self::CopyFrom),
            _ => None,
        }
    }
}

/// Whether a comparison or a call at most reads through the pointer, and does not keep it for
/// writing.
pub fn is_only_looked_at(at: Use<'_>) -> bool {
    match at.user.kind() {
        Kind::IntCompare(_) => true,
        Kind::Call(call) => {
            call.intrinsic() == Intrinsic::FakeUse || call.only_reads_through(at.operand)
        }
        _ => false,
    }
}

/// Follows an object's address through `getelementptr`s, casts, phis and selects, and calls `visit`
/// for every other use.
///
/// Returns whether all uses were visited, and are of this object alone. That is not so if `visit`
/// returns false, if a phi or a select may give another object, or if there are more than `budget`
/// uses.
pub fn visit_exclusive_uses<'f>(
    code: &Code<'f>,
    object: Inst<'f>,
    mut budget: usize,
    mut visit: impl FnMut(Use<'f>, PointerUse<'f>) -> bool,
) -> bool {
    let (mut pending, mut choices) = (vec![object], Vec::new());
    let mut pointers = FxHashSet::from_iter([object]);
    while let Some(pointer) = pending.pop() {
        let uses = code.uses(pointer);
        let Some(left) = budget.checked_sub(uses.len()) else { return false };
        budget = left;
        for at in uses {
            match PointerUse::of(at) {
                how @ (PointerUse::Offset(_) | PointerUse::Cast | PointerUse::Choice) => {
                    if pointers.insert(at.user) {
                        pending.push(at.user);
                        choices.extend(matches!(how, PointerUse::Choice).then_some(at.user));
                    }
                }
                how if visit(at, how) => {}
                _ => return false,
            }
        }
    }
    choices.into_iter().all(|choice| {
        let mut alternatives = choice.operands().filter(|operand| operand.ty().is_pointer());
        alternatives.all(|pointer| pointer.as_inst().is_some_and(|inst| pointers.contains(&inst)))
    })
}
