//! Passes by reference the arguments that are copied only to be read.
//!
//! ```text
//!   static int area(struct box b)          static int area(const struct box *b)
//!   area(boxes[i])                    =>   area(&boxes[i])
//! ```
//!
//! The callee cannot tell the original from a copy if it only reads that, never looks at its address, and
//! nothing writes the original during the call.
//!
//! 1. `readers` checks the callee's side, and finds the alignment that it needs.
//! 2. This file checks the callers' side, and drops `byval`. Callees come first, so a struct goes down a chain
//!    of calls without a copy.
//! 3. `temporaries` removes the copy that a front end makes to give `byval` its alignment.
//!
//! It runs last, when LLVM has inlined what it will, and has inferred what each function writes.
//!
//! Requires alias analysis. Keeps the analyses of the functions that do not change.

mod readers;
mod temporaries;

use rustc_hash::FxHashMap;

use passes_kit::analysis::calls::Callers;
use passes_kit::ir::{Align, AttributeSite, Call, FunctionRef, Location, Module};
use passes_kit::{Log, Parameters, Pass, Place};
use readers::Readers;

pub const PASS: Pass = Pass::module("my-arguments", run)
    .places(&[Place::End])
    .compare_with("cgscc(argpromotion)")
    .preparation("function(sroa,instcombine<no-verify-fixpoint>),cgscc(function-attrs)");

/// A parameter, with the size of what is copied for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Parameter<'m> {
    function: FunctionRef<'m>,
    number: u32,
    size: u64,
}

/// The parameters that are references now, each with the alignment that its function counts on.
type References<'m> = FxHashMap<(FunctionRef<'m>, u32), Align>;

fn run(module: &mut Module<'_>, _: &Parameters, log: &Log) {
    if module
        .functions()
        .into_iter()
        .all(|it| it.is_declaration() || copied_parameters(module, it).is_empty())
    {
        return;
    }
    let (callers, mut references) = (Callers::of(module), References::default());
    for function in callers.top_down().into_iter().rev() {
        let Some(sites) = callers.all_sites(function).filter(|it| !it.is_empty()) else { continue };
        for parameter in copied_parameters(module, function) {
            if let Some(readers) = Readers::of(module, parameter, &references)
                && sites.iter().all(|&call| can_lend(module, call, parameter))
                && log.permit("arguments passed by reference", || {
                    format!("pass argument {} of {} by reference", parameter.number + 1, **function)
                })
            {
                references.insert((function, parameter.number), readers.align);
                readers.accept_reference(module, parameter);
                sites.iter().for_each(|&call| lend(module, call, parameter));
                temporaries::remove(module, sites, parameter, readers.align, log);
            }
        }
    }
}

fn copied_parameters<'m>(module: &Module<'m>, function: FunctionRef<'m>) -> Vec<Parameter<'m>> {
    let copied = |number| {
        let ty = function.copied_type(number).filter(|ty| ty.has_fixed_size())?;
        Some(Parameter { function, number, size: module.layout.alloc_size(ty) })
    };
    (0..module.arguments(function).len() as u32).filter_map(copied).collect()
}

/// Whether the original stays as it is throughout a call.
fn can_lend<'m>(module: &Module<'m>, call: Call<'m>, parameter: Parameter<'m>) -> bool {
    let f = module.read(call.block().function());
    let original =
        Location::conservative(call.into(), call.operand(parameter.number), parameter.size);
    // A call that is said to read nothing would not be ordered after the stores to the original.
    f.setting.may_reshape_accesses()
        && !call.must_keep_result()
        && call.effects().reads
        && !f.code.aliases().may_write(call.into(), original)
}

fn lend<'m>(module: &mut Module<'m>, call: Call<'m>, parameter: Parameter<'m>) {
    module.edit(call.block().function(), |f| {
        let call = f.import(call);
        f.remarks.applied("ByReference", call, || {
            format!("{} bytes are passed by reference, and not copied", parameter.size)
        });
        for name in ["byval", "align"] {
            f.code.remove_call_attribute(call, AttributeSite::Parameter(parameter.number), name);
        }
        f.code.drop_tail_marker(call);
    });
}
