//! Puts constants in the place of the values that are known to be constant.

use super::solver::Solution;
use crate::llvm::{Function, Inst, Kind, Value};
use crate::support::{Log, removable};

pub fn substitute<'f>(f: &mut Function<'f>, Solution(network): &Solution<'f>, log: &Log<'_>) {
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
                fact.to_constant(value.ty()).filter(|constant| constant.is_plain_int())
            && log.permit("operands made constant", || {
                format!("use {constant} for {value} in {}", at.user)
            })
        {
            f.code.set(at, constant);
        }
    }
}

/// Gives an instruction's uses to a constant, and erases it unless it has an effect. Returns whether
/// anything changed.
pub fn replace<'f>(
    f: &mut Function<'f>,
    inst: Inst<'f>,
    constant: Value<'f>,
    log: &Log<'_>,
) -> bool {
    let is_removable = removable::is_removable(inst, f.library);
    if matches!(inst.kind(), Kind::Call(call) if call.must_keep_result())
        || !(is_removable || f.code.is_used(inst))
        || !log.permit("values made constant", || format!("use {constant} for {inst}"))
    {
        return false;
    }
    f.code.replace_uses(inst, constant);
    if is_removable {
        f.code.erase(inst);
    }
    true
}
