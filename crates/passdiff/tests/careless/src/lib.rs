//! A plugin made with the kit that is wrong on request, for passdiff to catch.
//!
//! `commute` and `commute-module` swap the operands of each commutative operation, which is harmless.
//! With the parameter `swap` or `self-use` they also commit that flaw on each subtraction, and with
//! `none` they do not. `spare-copy` changes a module, but none of the functions that are there.
//! `skew` makes the function `gains` faster and `loses` slower.

#![forbid(unsafe_code)]

use passes_kit::ir::{Block, Function, Kind, Module, Subject, Use};
use passes_kit::{Log, Mode, Parameters, Pass, Place};

const FLAWS: &[&str] = &["none", "swap", "self-use"];

passes_kit::plugin! {
    // Unlike the variable, `CARELESS_FLAGS`, it is not the package's name.
    flag_prefix: "oops",
    passes: [
        Pass::function("commute", on_function)
            .parameters(FLAWS)
            .modes(&[Mode::new("none").compare_with("nonesuch")])
            .compare_with("reassociate")
            .preparation("sroa")
            .places(&[Place::ScalarLate]),
        Pass::function("commute-required", on_function).parameters(FLAWS).modes(&[]).required(),
        Pass::module("commute-module", on_module).parameters(FLAWS).modes(&[]),
        Pass::module("spare-copy", add_spare_copy),
        Pass::function("skew", skew).places(&[Place::End]),
    ],
}

fn on_function(subject: &mut Subject, flaw: &Parameters, log: &Log) {
    subject.edit(|f| commute(f, flaw, log));
}

fn on_module(module: &mut Module<'_>, flaw: &Parameters, log: &Log) {
    for function in module.functions().into_iter().filter(|it| !it.is_declaration()) {
        module.edit(function, |f| commute(f, flaw, log));
    }
}

fn commute(f: &mut Function<'_>, flaw: &Parameters, log: &Log) {
    for inst in f.flow.blocks().flat_map(Block::instructions) {
        let is_flawed = inst.opcode() == "sub" && (flaw.has("swap") || flaw.has("self-use"));
        if matches!(inst.kind(), Kind::Binary(_))
            && (is_flawed || inst.operation().0.is_commutative)
            && log.permit("operations commuted", || inst.opcode().to_owned())
        {
            f.remarks.applied("Commuted", inst, || format!("commuted the {}", inst.opcode()));
            let [left, right] = [0, 1].map(|index| inst.operand(index));
            let first = if is_flawed && flaw.has("self-use") { inst.into() } else { right };
            f.code.set_operand(Use { user: inst, operand: 0 }, first);
            f.code.set_operand(Use { user: inst, operand: 1 }, left);
        }
    }
}

fn add_spare_copy(module: &mut Module<'_>, _: &Parameters, log: &Log) {
    if let Some(function) = module.functions().into_iter().find(|it| !it.is_declaration())
        && log.permit("functions copied", || format!("copy {}", function.name()))
    {
        module.clone_function(function, "spare");
    }
}

fn skew(subject: &mut Subject, _: &Parameters, log: &Log) {
    let name = subject.name();
    subject.edit(|f| {
        let all = f.flow.blocks().flat_map(Block::instructions).filter(|inst| inst.is_volatile());
        for access in all.filter_map(|inst| inst.as_access()).collect::<Vec<_>>() {
            if ["gains", "loses"].contains(&name.as_str())
                && log.permit("accesses skewed", || name.clone())
            {
                f.remarks.applied("Skewed", access, || format!("{name} an access"));
                match name.as_str() {
                    "gains" => f.code.erase(access),
                    _ => _ = f.code.before(access).access_like(access, access.pointer()),
                }
            }
        }
    });
}
