//! The caller's side: the original stays as it is throughout the call.

use super::Parameter;
use passes_kit::analysis::pointers::PointerUse;
use passes_kit::ir::{Align, AttributeSite, Call, Function, Inst, Kind, Location, MemCopy, Use};

/// The budget: how many instructions may lie between a temporary's copy and the call.
const MOST_BETWEEN: usize = 64;

pub fn can_lend<'m>(f: &Function<'m>, call: Call<'m>, parameter: Parameter<'m>) -> bool {
    let original =
        Location::conservative(call.into(), call.operand(parameter.number), parameter.size);
    // The call will no longer be a jump, and a recursion might then overflow the stack.
    let keeps_stack_flat = call.is_tail()
        && call.next().is_some_and(Inst::is_terminator)
        && !parameter.function.has_attribute(AttributeSite::Function, "norecurse");
    // A call that is said to read nothing would not be ordered after the stores to the original.
    f.setting.may_reshape_accesses()
        && !keeps_stack_flat
        && !call.must_keep_result()
        && call.effects().reads
        && !f.code.aliases().may_write(call.into(), original)
}

/// The copy that fills an argument, if its source would do as well. `align` is what the callee counts on.
pub fn needless_copy<'m>(
    f: &Function<'m>,
    call: Call<'m>,
    parameter: Parameter<'m>,
    align: Align,
) -> Option<MemCopy<'m>> {
    let copy = only_copy(f, Use { user: call.into(), operand: parameter.number }, parameter.size)?;
    (copy.source().align >= align && stays_the_same(f, copy, call.into(), parameter.size))
        .then_some(copy)
}

/// The argument must be a local that has no other purpose.
fn only_copy<'m>(f: &Function<'m>, argument: Use<'m>, size: u64) -> Option<MemCopy<'m>> {
    let Kind::Alloca(temporary) = argument.user.operand(argument.operand).kind() else {
        return None;
    };
    let others = f.code.uses(temporary).filter(|&at| at != argument).map(PointerUse::of);
    let mut others = others.filter(|it| !matches!(it, PointerUse::Marker(_)));
    let (Some(PointerUse::CopyTo(copy)), None) = (others.next(), others.next()) else {
        return None;
    };
    let is_whole = copy.size() == Some(size) && copy.source().pointer.ty() == temporary.ty();
    (is_whole && !copy.is_volatile()).then_some(copy)
}

/// Whether the copy comes shortly before the call, and its source is not written until that has returned.
fn stays_the_same<'m>(f: &Function<'m>, copy: MemCopy<'m>, call: Inst<'m>, size: u64) -> bool {
    let (aliases, source) =
        (f.code.aliases(), Location::conservative(copy.into(), copy.source().pointer, size));
    let after = std::iter::successors(copy.next(), |inst| inst.next()).take(MOST_BETWEEN);
    let is_harmless = |inst: Inst<'m>| {
        !aliases.may_write(inst, source)
            && !matches!(inst.kind(), Kind::Call(it) if it.resets_the_stack())
    };
    after.take_while(|&inst| is_harmless(inst)).any(|inst| inst == call)
}
