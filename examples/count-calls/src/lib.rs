//! Makes a program count the calls of each of its functions, and print the counts when it exits.
#![forbid(unsafe_code)]

use passes_kit::ir::{AttributeSite, FunctionRef, GlobalVariable, Linkage, Module, Signature};
use passes_kit::{Level, Log, Parameters, Pass, Place};

passes_kit::plugin! {
    passes: [Pass::module("count-calls", run)
        .parameters(&["descriptor="])
        .places(&[Place::Start])
        .levels(Level::ALL)
        .required()]
}

const STANDARD_ERROR: u16 = 2;

fn run(module: &mut Module<'_>, parameters: &Parameters, log: &Log) {
    let mut functions = module.functions();
    functions
        .retain(|&it| can_count(it) && log.permit("counters", || format!("count {}", it.name())));
    if !functions.is_empty()
        && let Some(dprintf) = declare_dprintf(module)
    {
        let counters: Vec<_> =
            functions.into_iter().map(|it| (it.name(), add_counter(module, it))).collect();
        let descriptor = parameters.value("descriptor").unwrap_or(STANDARD_ERROR);
        add_report(module, &counters, dprintf, descriptor);
    }
}

/// `None` if the program means something else by that name.
fn declare_dprintf<'m>(module: &mut Module<'m>) -> Option<FunctionRef<'m>> {
    let (int, pointer) = (module.layout.int(32), module.layout.pointer());
    module.declare(
        "dprintf",
        &Signature { is_variadic: true, ..Signature::new(int, &[int, pointer]) },
    )
}

/// Whether this module emits its code, and that is not hand-written assembly.
fn can_count(function: FunctionRef<'_>) -> bool {
    !function.is_declaration()
        && function.linkage() != Linkage::AvailableExternally
        && !function.has_attribute(AttributeSite::Function, "naked")
}

fn add_counter<'m>(module: &mut Module<'m>, function: FunctionRef<'m>) -> GlobalVariable<'m> {
    let counter = module.add_variable("calls", module.layout.int(64).zero());
    // These would deny that it writes the counter.
    module.remove_attribute(function, AttributeSite::Function, "memory");
    module.remove_attribute(function, AttributeSite::Function, "speculatable");
    module.edit(function, |f| {
        let start = f.flow.entry().first_insertion_point().expect("the entry is no exception pad");
        let counter = f.import(counter);
        f.code.before(start).atomic_add(counter.address(), counter.value_type().constant(1));
    });
    counter
}

/// Adds a destructor that calls `dprintf(descriptor, "%llu %s\n", count, name)` for each counter.
fn add_report<'m>(
    module: &mut Module<'m>,
    counters: &[(String, GlobalVariable<'m>)],
    dprintf: FunctionRef<'m>,
    descriptor: u16,
) {
    let layout = module.layout;
    let mut string =
        |text: &str| module.add_constant("text", layout.constant_bytes(text.as_bytes()));
    let format = string("%llu %s\n\0");
    let names: Vec<_> = counters.iter().map(|(name, _)| string(&format!("{name}\0"))).collect();

    let report = module.add_function("report_calls", &Signature::new(layout.void(), &[]));
    module.edit(report, |f| {
        let (entry, dprintf, format) = (f.flow.entry(), f.import(dprintf), f.import(format));
        let descriptor = f.layout.int(32).constant(descriptor.into());
        for (&(_, counter), &name) in counters.iter().zip(&names) {
            let (counter, name) = (f.import(counter), f.import(name));
            let builder = f.code.before(entry.terminator());
            // Other threads may still be counting, so the read is atomic too.
            let count = builder.atomic_add(counter.address(), counter.value_type().zero());
            builder.call(dprintf, &[descriptor, format.into(), count, name.into()]);
        }
        f.set_return(entry, None);
    });
    module.add_destructor(report, u16::MAX);
}
