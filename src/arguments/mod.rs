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
//! 1. `callee` checks the first two, and finds the alignment that the callee needs.
//! 2. `caller` checks the third, and finds the copy that a front end makes to give `byval` its alignment.
//! 3. `edit` drops `byval`, and those copies.
//!
//! Callees are decided first, so a struct goes down a chain of calls without a copy. The pass runs last, when
//! LLVM has inlined what it will, and has inferred what each function writes.
//!
//! Requires alias analysis. Keeps the analyses of the functions that do not change.

mod callee;
mod caller;
mod edit;

use rustc_hash::{FxHashMap, FxHashSet};

use callee::Readers;
use passes_kit::analysis::calls::{Callers, Readings};
use passes_kit::ir::{Align, Call, FunctionRef, Inst, MemCopy, Module};
use passes_kit::{Log, Parameters, Pass, Place};

pub const PASS: Pass = Pass::module("my-arguments", run)
    .places(&[Place::End])
    .compare_with("cgscc(argpromotion)")
    .preparation("function(sroa,instcombine<no-verify-fixpoint>),cgscc(function-attrs)");

/// A `byval` parameter, with the size of its copy.
#[derive(Clone, Copy)]
struct Parameter<'m> {
    function: FunctionRef<'m>,
    number: u32,
    size: u64,
}

/// One that is to become a reference.
struct Reference<'m> {
    parameter: Parameter<'m>,
    readers: Readers<'m>,
    /// Each call, and the copy into a temporary that it can do without.
    calls: Vec<(Call<'m>, Option<MemCopy<'m>>)>,
}

/// The operands that will be passed as references, each with the alignment that the callee counts on.
type Needs<'m> = FxHashMap<(Inst<'m>, u32), Align>;

fn run(module: &mut Module<'_>, _: &Parameters, log: &Log) {
    if module
        .functions()
        .into_iter()
        .any(|it| !it.is_declaration() && !copied_parameters(module, it).is_empty())
    {
        for reference in choose(module, log) {
            edit::apply(module, &reference);
        }
    }
}

fn choose<'m>(module: &Module<'m>, log: &Log) -> Vec<Reference<'m>> {
    let callers = Callers::of(module);
    let (readings, mut needs, mut references) =
        (Readings::new(module, &callers), Needs::default(), Vec::new());
    // In a recursion a caller comes first. What it copies from a reference is then less aligned than it says.
    let mut reading_references = FxHashSet::<Call<'m>>::default();
    let home = |call: Call<'m>| readings.of(call.block().function());
    for function in callers.top_down().into_iter().rev() {
        let Some(sites) = callers.all_sites(function).filter(|it| !it.is_empty()) else { continue };
        for parameter in copied_parameters(module, function) {
            let describe =
                || format!("pass argument {} of {} by reference", parameter.number + 1, **function);
            if let Some(readers) = Readers::of(readings.of(function), parameter, &needs)
                && sites.iter().all(|&call| caller::can_lend(home(call), call, parameter))
                && log.permit("arguments passed by reference", describe)
            {
                let copy = |call| {
                    let copy = caller::needless_copy(home(call), call, parameter, readers.align)
                        .filter(|&copy| !reading_references.contains(&copy.into()))?;
                    log.permit("temporaries removed", || format!("pass the source of {}", **copy))
                        .then_some(copy)
                };
                let calls: Vec<_> = sites.iter().map(|&call| (call, copy(call))).collect();
                for &(call, copy) in &calls {
                    needs.insert(
                        copy.map_or((call.into(), parameter.number), |it| {
                            (it.into(), MemCopy::SOURCE)
                        }),
                        readers.align,
                    );
                }
                reading_references.extend(readers.passed.iter().map(|&(call, _)| call));
                references.push(Reference { parameter, readers, calls });
            }
        }
    }
    references
}

fn copied_parameters<'m>(module: &Module<'m>, function: FunctionRef<'m>) -> Vec<Parameter<'m>> {
    let copied = |number| {
        let ty = function.copied_type(number).filter(|ty| ty.has_fixed_size())?;
        Some(Parameter { function, number, size: module.layout.alloc_size(ty) })
    };
    (0..module.arguments(function).len() as u32)
        .filter(|&it| !function.takes_as_passed(it))
        .filter_map(copied)
        .collect()
}
