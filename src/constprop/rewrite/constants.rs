//! Puts constants in the place of the values that are known to be constant.

use rustc_hash::FxHashSet;

use crate::constprop::network::{Network, NodeId, Op, Part};
use passes_kit::Log;
use passes_kit::analysis::dead_code;
use passes_kit::ir::{Function, Inst, Kind, Use, Value};

/// The nodes whose constant is a choice, as that of `phi(undef, 5)` or of a `freeze` is. All other facts may
/// rest on these, so they are one rewrite, and the first. `None` if that is refused.
pub fn choices(network: &Network<'_>, log: &Log) -> Option<FxHashSet<NodeId>> {
    let mut chosen = FxHashSet::default();
    let values =
        network.nodes.iter().filter(|(_, node)| node.inst.is_some() || matches!(node.op, Op::Phi));
    for (id, node) in values.filter(|&(id, _)| network.facts[id].is_constant()) {
        // A port has no instruction to be replaced, so it leaves that to those who read it.
        let is_open = |input: &NodeId| {
            network.facts[*input].is_vague() || network.is_port(*input) && chosen.contains(input)
        };
        if matches!(node.op, Op::Freeze) || network.inputs.of(id).iter().any(is_open) {
            chosen.insert(id);
        }
    }
    let describe = || format!("choose constants for {} undefined values", chosen.len());
    (chosen.is_empty() || log.permit("choices made", describe)).then_some(chosen)
}

pub fn make_choices<'s>(
    f: &mut Function<'_>,
    network: &Network<'s>,
    part: &Part<'s>,
    chosen: &FxHashSet<NodeId>,
) {
    for id in part.ids().take_while(|_| !chosen.is_empty()).filter(|id| chosen.contains(id)) {
        if let Some((inst, constant)) =
            constant_of(network, id).filter(|&(inst, _)| can_replace(inst))
        {
            put_in_place(f, f.import(inst), f.import(constant));
        }
    }
}

fn constant_of<'s>(network: &Network<'s>, id: NodeId) -> Option<(Inst<'s>, Value<'s>)> {
    let inst = network.nodes[id].inst.filter(|inst| !inst.is_erased())?;
    Some((inst, network.facts[id].to_constant(inst.ty())?))
}

pub fn substitute<'s>(f: &mut Function<'_>, network: &Network<'s>, part: &Part<'s>, log: &Log) {
    for id in
        part.ids().filter(|&id| network.nodes[id].inst.is_some() && network.facts[id].is_constant())
    {
        if let Some((inst, constant)) = constant_of(network, id) {
            replace(f, f.import(inst), f.import(constant), log);
        }
    }
    // Below a guard, a value may be constant though it is not so everywhere.
    for &(at, node) in &part.guarded_uses {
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
            f.code.set_operand(
                Use { user: f.import(at.user), operand: at.operand },
                f.import(constant),
            );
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

pub fn can_replace(inst: Inst<'_>) -> bool {
    inst.ty().has_constants() && !matches!(inst.kind(), Kind::Call(call) if call.must_keep_result())
}

fn put_in_place<'f>(f: &mut Function<'f>, inst: Inst<'f>, constant: Value<'f>) {
    f.remarks.applied("Constant", inst, || format!("a value is always {constant}"));
    f.code.replace_uses(inst, constant);
    if dead_code::is_removable(inst, f.target) {
        f.code.erase(inst);
    }
}
