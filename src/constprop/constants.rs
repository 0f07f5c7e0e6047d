//! Puts constants in the place of the values that are known to be constant.

use super::network::{NodeId, Op};
use super::solver::Solution;
use passes_kit::Log;
use passes_kit::analysis::dead_code;
use passes_kit::ir::{Function, Inst, Kind, Value};

/// Replaces the instructions whose constant is a choice, as that of `phi(undef, 5)` or of a
/// `freeze` is. All other facts may rest on these, so they are one rewrite, and the first. Returns
/// whether it was permitted.
pub fn make_choices<'f>(f: &mut Function<'f>, Solution(network): &Solution<'f>, log: &Log) -> bool {
    let is_vague = |&input: &NodeId| network.facts[input].is_vague();
    let constants = network.nodes.iter().filter(|&(id, _)| network.facts[id].is_constant());
    let chosen = constants.filter(|&(id, node)| {
        matches!(node.op, Op::Freeze) || network.inputs.of(id).iter().any(is_vague)
    });
    let choices: Vec<_> = chosen
        .filter_map(|(id, node)| {
            Some((node.inst?, network.facts[id].to_constant(node.inst?.ty())?))
        })
        .collect();
    let describe = || format!("choose constants for {} undefined values", choices.len());
    if !choices.is_empty() && !log.permit("choices made", describe) {
        return false;
    }
    for (inst, constant) in choices.into_iter().filter(|&(inst, _)| can_replace(inst)) {
        put_in_place(f, inst, constant);
    }
    true
}

pub fn substitute<'f>(f: &mut Function<'f>, Solution(network): &Solution<'f>, log: &Log) {
    for (node, fact) in network.nodes.values().zip(network.facts.values()) {
        if fact.is_constant()
            && let Some(inst) = node.inst.filter(|inst| !inst.is_erased())
            && let Some(constant) = fact.to_constant(inst.ty())
        {
            replace(f, inst, constant, log);
        }
    }
    // Below a guard, a value may be constant though it is not so everywhere.
    for &(at, node) in &network.guarded_uses {
        let fact = &network.facts[node];
        if fact.is_constant()
            && !at.user.is_erased()
            && let value = at.user.operand(at.operand)
            && !value.is_constant()
            && let Some(constant) =
                fact.to_constant(value.ty()).filter(|constant| constant.is_int_constant())
            && log.permit("operands made constant", || {
                format!("use {constant} for {value} in {}", at.user)
            })
        {
            f.code.set_operand(at, constant);
        }
    }
}

/// Gives an instruction's uses to a constant, and erases it unless it has an effect. Returns
/// whether anything changed.
pub fn replace<'f>(f: &mut Function<'f>, inst: Inst<'f>, constant: Value<'f>, log: &Log) -> bool {
    let has_a_point =
        can_replace(inst) && (f.code.is_used(inst) || dead_code::is_removable(inst, f.target));
    let is_due =
        has_a_point && log.permit("values made constant", || format!("use {constant} for {inst}"));
    if is_due {
        put_in_place(f, inst, constant);
    }
    is_due
}

fn can_replace(inst: Inst<'_>) -> bool {
    inst.ty().has_constants() && !matches!(inst.kind(), Kind::Call(call) if call.must_keep_result())
}

fn put_in_place<'f>(f: &mut Function<'f>, inst: Inst<'f>, constant: Value<'f>) {
    f.remarks.applied("Constant", inst, || format!("a value is always {constant}"));
    f.code.replace_uses(inst, constant);
    if dead_code::is_removable(inst, f.target) {
        f.code.erase(inst);
    }
}
