//! Makes a reference of a parameter, in its function and at each call.

use super::{Parameter, Reference};
use passes_kit::ir::{
    AttributeSite, Call, Function, LLVM_MAJOR, MemCopy, MetadataKind, Module, Use,
};

/// What holds of a copy, and need not of its original.
fn attributes_of_a_copy() -> impl Iterator<Item = &'static str> {
    let newer = (LLVM_MAJOR >= 21).then_some("dead_on_return");
    ["byval", "align", "writable", "dead_on_unwind"].into_iter().chain(newer)
}

pub fn apply<'m>(module: &mut Module<'m>, Reference { parameter, readers, calls }: &Reference<'m>) {
    let (function, site) = (parameter.function, AttributeSite::Parameter(parameter.number));
    let is_less_aligned = readers.align
        < module.arguments(function)[parameter.number as usize].known_alignment(module.layout);
    attributes_of_a_copy().for_each(|name| module.remove_attribute(function, site, name));
    module.add_attribute(function, site, "captures(none)");
    module.forbid_debugger_calls(function);
    if is_less_aligned {
        module.edit(function, |f| {
            for &load in &readers.loads {
                f.code
                    .set_alignment(f.import(load).into(), load.address().align.min(readers.align));
            }
            for &(call, operand) in readers.passed.iter().filter(|(call, _)| !call.is_erased()) {
                f.code.remove_call_attribute(
                    f.import(call),
                    AttributeSite::Parameter(operand),
                    "align",
                );
            }
        });
    }
    for &(call, copy) in calls {
        module.edit(call.block().function(), |f| {
            lend(f, f.import(call), copy.map(|it| f.import(it)), *parameter)
        });
    }
}

fn lend<'f>(
    f: &mut Function<'f>,
    call: Call<'f>,
    copy: Option<MemCopy<'f>>,
    Parameter { number, size, .. }: Parameter<'_>,
) {
    f.remarks.applied("ByReference", call, || {
        format!("{size} bytes are passed by reference, and not copied")
    });
    for name in attributes_of_a_copy().chain(["nonnull"]) {
        f.code.remove_call_attribute(call, AttributeSite::Parameter(number), name);
    }
    f.code.drop_tail_marker(call);
    if let Some(copy) = copy {
        let temporary = call.operand(number);
        f.code.set_operand(Use { user: call.into(), operand: number }, copy.source().pointer);
        f.code.drop_metadata(call, MetadataKind::AliasScopes);
        let rest: Vec<_> =
            f.code.uses(temporary).map(|at| at.user).chain(temporary.as_inst()).collect();
        rest.into_iter().for_each(|inst| f.code.erase(inst));
    }
}
