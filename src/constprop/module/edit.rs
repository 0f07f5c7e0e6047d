//! Rewrites the functions, and what passes between them.

use rustc_hash::FxHashSet;

use super::ports::{FunctionPorts, Ports};
use crate::constprop::network::{Network, NodeId};
use crate::constprop::rewrite::{self, constants};
use crate::constprop::solver::Solution;
use passes_kit::Log;
use passes_kit::analysis::calls::Callers;
use passes_kit::ir::{Function, FunctionRef, GlobalVariable, Module, Use, Value};

pub fn apply<'m>(
    module: &mut Module<'m>,
    callers: &Callers<'m>,
    solution: &Solution<'m>,
    ports: &Ports<'m>,
    log: &Log,
) {
    let network = &solution.network;
    let Some(chosen) = constants::choices(network, log) else { return };
    for (part, own) in network.parts.iter().zip(&ports.functions) {
        let function = own.function;
        if !network.is_live(part.entry) {
            if log.permit("functions emptied", || {
                format!("empty {}, which is never called", **function)
            }) {
                module.edit(function, empty);
            }
            continue;
        }
        let constants = constant_arguments(module, network, own, &chosen, log);
        replace_arguments(module, function, &constants);
        module.edit(function, |f| {
            describe_arguments(f, network, own, log);
            constants::make_choices(f, network, part, &chosen);
            rewrite::apply(f, solution, part, log);
        });
    }
    for own in ports
        .functions
        .iter()
        .filter(|it| it.result.is_some_and(|port| network.facts[port].is_constant()))
    {
        drop_result(module, callers, own.function, log);
    }
    for &(variable, port) in &ports.variables {
        if network.facts[port].to_constant(variable.value_type()) == variable.initializer() {
            drop_stores(module, variable, log);
        }
    }
}

fn empty(f: &mut Function<'_>) {
    let entry = f.flow.entry();
    f.split_block(entry.first_insertion_point().expect("the entry is no exception pad"));
    f.set_unreachable(entry);
    f.erase_unreachable_blocks();
}

fn constant_arguments<'m>(
    module: &Module<'m>,
    network: &Network<'m>,
    own: &FunctionPorts<'m>,
    chosen: &FxHashSet<NodeId>,
    log: &Log,
) -> Vec<(Value<'m>, Value<'m>)> {
    let constant = |&(argument, port): &(Value<'m>, NodeId)| {
        let constant = network.facts[port].to_constant(argument.ty())?;
        let describe =
            || format!("use {constant} for the argument {argument} of {}", **own.function);
        let is_due = !module.uses(argument).is_empty()
            && (chosen.contains(&port) || log.permit("arguments made constant", describe));
        is_due.then_some((argument, constant))
    };
    own.start.arguments.iter().filter_map(constant).collect()
}

/// Puts constants in the places of a function's arguments.
pub fn replace_arguments<'m>(
    module: &mut Module<'m>,
    function: FunctionRef<'m>,
    constants: &[(Value<'m>, Value<'m>)],
) {
    if constants.is_empty() {
        return;
    }
    if constants.iter().any(|(argument, _)| argument.ty().scalar().is_pointer()) {
        module.allow_global_accesses(function);
    }
    module.edit(function, |f| {
        for &(argument, constant) in constants {
            let first = f.code.uses(f.import(argument)).last().map(|at| at.user);
            first.into_iter().for_each(|at| {
                f.remarks
                    .applied("ConstantArgument", at, || format!("an argument is always {constant}"))
            });
            f.code.replace_argument(f.import(argument), f.import(constant));
        }
    });
}

fn describe_arguments<'m>(
    f: &mut Function<'_>,
    network: &Network<'m>,
    own: &FunctionPorts<'m>,
    log: &Log,
) {
    for &(argument, port) in &own.start.arguments {
        let fact = &network.facts[port];
        if let Some(attributes) = fact.to_attributes()
            && f.code.can_refine_argument(f.import(argument), attributes)
            && log.permit("arguments described", || {
                format!("declare that {argument} of {} is {fact}", **own.function)
            })
        {
            f.code.refine_argument(f.import(argument), attributes);
        }
    }
}

/// Lets a function return poison, if no call uses its result any more.
fn drop_result<'m>(
    module: &mut Module<'m>,
    callers: &Callers<'m>,
    function: FunctionRef<'m>,
    log: &Log,
) {
    let Some(sites) = callers.all_sites(function) else { return };
    if !sites
        .iter()
        .all(|&call| call.is_erased() || !call.must_keep_result() && module.uses(call).is_empty())
    {
        return;
    }
    let ends = module.blocks(function).into_iter().map(|block| block.terminator());
    let returns: Vec<_> =
        ends.filter(|end| end.returned().is_some_and(|it| !it.is_undef_or_poison())).collect();
    if !returns.is_empty()
        && returns.iter().all(|end| end.operand(0).is_constant())
        && log.permit("results dropped", || format!("return poison from {}", **function))
    {
        module.allow_poison_result(function);
        module.edit(function, |f| {
            for end in returns {
                let user = f.import(end);
                f.code.set_operand(Use { user, operand: 0 }, user.operand(0).ty().poison());
            }
        });
    }
}

/// Makes a constant of a variable that keeps its first value, if only stores are left of its uses.
fn drop_stores<'m>(module: &mut Module<'m>, variable: GlobalVariable<'m>, log: &Log) {
    let Some(uses) = module.uses_of_address(variable) else { return };
    if uses.iter().all(|at| at.as_access().is_some_and(|it| it.is_store() && it.is_simple()))
        && log.permit("variables made constant", || format!("make {} a constant", **variable))
    {
        for store in uses.into_iter().map(|at| at.user) {
            module.edit(store.block().function(), |f| f.code.erase(f.import(store)));
        }
        module.make_read_only(variable);
    }
}
