//! Passes the source of a copy in the place of a local that is made only for the call.

use super::Parameter;
use passes_kit::Log;
use passes_kit::analysis::pointers::PointerUse;
use passes_kit::ir::{
    Align, AttributeSite, Call, Function, Inst, Kind, Location, MemCopy, MetadataKind, Module, Use,
};

/// The budget: how many instructions may lie between the copy and the call.
const MOST_BETWEEN: usize = 64;

/// `align` is what the callee counts on.
pub fn remove<'m>(
    module: &mut Module<'m>,
    sites: &[Call<'m>],
    parameter: Parameter<'m>,
    align: Align,
    log: &Log,
) {
    for &call in sites {
        module.edit(call.block().function(), |f| {
            let at = Use { user: f.import(call).into(), operand: parameter.number };
            if let Some(copy) =
                only_copy(f, at, parameter.size).filter(|it| it.source().align >= align)
                && stays_the_same(f, copy, at.user, parameter.size)
                && log.permit("temporaries removed", || format!("pass the source of {}", **copy))
            {
                let temporary = at.user.operand(at.operand);
                f.code.set_operand(at, copy.source().pointer);
                f.code.remove_call_attribute(
                    f.import(call),
                    AttributeSite::Parameter(at.operand),
                    "nonnull",
                );
                f.code.drop_metadata(at.user, MetadataKind::AliasScopes);
                let rest: Vec<_> =
                    f.code.uses(temporary).map(|at| at.user).chain(temporary.as_inst()).collect();
                rest.into_iter().for_each(|inst| f.code.erase(inst));
            }
        });
    }
}

/// The copy that fills an argument, if that is a local which has no other purpose.
fn only_copy<'f>(f: &Function<'f>, argument: Use<'f>, size: u64) -> Option<MemCopy<'f>> {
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
fn stays_the_same<'f>(f: &Function<'f>, copy: MemCopy<'f>, call: Inst<'f>, size: u64) -> bool {
    let (aliases, source) =
        (f.code.aliases(), Location::conservative(copy.into(), copy.source().pointer, size));
    let after = std::iter::successors(copy.next(), |inst| inst.next()).take(MOST_BETWEEN);
    let is_harmless = |inst: Inst<'f>| {
        !aliases.may_write(inst, source)
            && !matches!(inst.kind(), Kind::Call(it) if it.resets_the_stack())
    };
    after.take_while(|&inst| is_harmless(inst)).any(|inst| inst == call)
}
