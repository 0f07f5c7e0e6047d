//! Makes a reference of a parameter, in its function and at each call.

use super::{Parameter, Readers, Reference};
use passes_kit::ir::{
    AttributeSite, Call, Function, LLVM_MAJOR, MemCopy, MetadataKind, Module, Use,
};

/// What holds of a copy, and need not of its original.
fn attributes_of_a_copy() -> impl Iterator<Item = &'static str> {
    let newer = (LLVM_MAJOR >= 21).then_some("dead_on_return");
    let of_address = ["align", "nonnull", "dereferenceable", "dereferenceable_or_null"];
    ["byval", "writable", "dead_on_unwind"].into_iter().chain(of_address).chain(newer)
}

pub fn apply<'m>(module: &mut Module<'m>, Reference { parameter, readers, calls }: &Reference<'m>) {
    let (function, site) = (parameter.function, AttributeSite::Parameter(parameter.number));
    let is_less_aligned = readers.align
        < module.arguments(function)[parameter.number as usize].known_alignment(module.layout);
    attributes_of_a_copy().for_each(|name| module.remove_attribute(function, site, name));
    module.add_attribute(function, site, "captures(none)");
    module.forbid_debugger_calls(function);
    module.edit(function, |f| read_original(f, readers, is_less_aligned));
    for &(call, copy) in calls {
        module.edit(call.block().function(), |f| {
            lend(f, f.import(call), copy.map(|it| f.import(it)), *parameter)
        });
    }
}

/// The copy held mere bytes, so the original may have been written as any type.
fn read_original(f: &mut Function<'_>, readers: &Readers<'_>, is_less_aligned: bool) {
    for &load in &readers.loads {
        let load = f.import(load);
        f.code.drop_metadata(load, MetadataKind::AccessTypes);
        if is_less_aligned {
            f.code.set_alignment(load.into(), load.address().align.min(readers.align));
        }
    }
    for &(call, operand) in readers.passed.iter().filter(|(call, _)| !call.is_erased()) {
        let call = f.import(call);
        f.code.drop_metadata(call, MetadataKind::AccessTypes);
        if is_less_aligned {
            f.code.remove_call_attribute(call, AttributeSite::Parameter(operand), "align");
        }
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
    for name in attributes_of_a_copy() {
        f.code.remove_call_attribute(call, AttributeSite::Parameter(number), name);
    }
    f.code.drop_tail_marker(call);
    if let Some(copy) = copy {
        let temporary = call.operand(number);
        f.code.set_operand(Use { user: call.into(), operand: number }, copy.source().pointer);
        // The call now makes the read that the copy made.
        for kind in
            [MetadataKind::AccessGroups, MetadataKind::AccessTypes, MetadataKind::AliasScopes]
        {
            f.code.drop_metadata(call, kind);
        }
        let rest: Vec<_> =
            f.code.uses(temporary).map(|at| at.user).chain(temporary.as_inst()).collect();
        rest.into_iter().for_each(|inst| f.code.erase(inst));
    }
}
