//! Carries a plan out.
//!
//! Replaced instructions are erased only at the end, since later copies are modelled on them.

mod build;
mod edges;

use cranelift_entity::EntitySet;

use super::body::{Body, EdgeId, NodeId, Op};
use super::plan::{Plan, Reason, Replacement};
use build::{Leftovers, Nodes};
use passes_kit::Log;
use passes_kit::analysis::{dead_code, ssa};
use passes_kit::ir::{BlockId, Function, Inst, Kind, Use, Value};

/// Returns whether the log permitted all of it.
pub fn apply<'f>(
    f: &mut Function<'f>,
    body: &Body<'f>,
    live_edges: &EntitySet<EdgeId>,
    plan: &Plan<'f>,
    log: &Log,
) -> bool {
    if plan.is_empty() {
        return true;
    }
    f.code.keep_memory_ssa();
    let nodes = Nodes::new(f, body, live_edges, plan, log);
    let mut editor = Editor { f, body, plan, log, nodes, doomed: Vec::new() };
    let is_complete = editor.rewrite().is_some();
    editor.clean_up();
    is_complete
}

struct Editor<'e, 'f> {
    f: &'e mut Function<'f>,
    body: &'e Body<'f>,
    plan: &'e Plan<'f>,
    log: &'e Log,
    nodes: Nodes<'e, 'f>,
    /// What goes without a replacement.
    doomed: Vec<Inst<'f>>,
}

impl<'f> Editor<'_, 'f> {
    /// Each rewrite rests on those before it, so this stops at the first that is refused.
    fn rewrite(&mut self) -> Option<()> {
        let (body, plan) = (self.body, self.plan);
        let is_freeze = |each: &&Replacement| matches!(body.nodes[each.node].op, Op::Freeze);
        // All that follows may rest on these, so they are one rewrite.
        if !plan.weakening.is_needless() || plan.replacements.iter().any(|each| is_freeze(&each)) {
            self.permit("reconciliations", || {
                "reconcile the annotations and choices of equal values".to_owned()
            })?;
            plan.weakening.apply(&mut self.f.code);
            for each in plan.replacements.iter().filter(is_freeze) {
                self.f.code.replace_uses(body.nodes[each.node].inst(), body.nodes[each.by].value);
            }
        }
        plan.substitutions.iter().try_for_each(|&node| self.substitute(node))?;

        plan.replacements.iter().try_for_each(|replacement| self.replace(replacement))?;
        plan.silent_stores
            .iter()
            .try_for_each(|&store| self.remove_store(body.nodes[store].inst()))?;
        plan.dead_blocks.iter().try_for_each(|&block| self.empty(block))
    }

    fn permit(&self, what: &'static str, describe: impl Fn() -> String) -> Option<()> {
        self.log.permit(what, describe).then_some(())
    }

    /// Puts older values in the place of operands that a condition shows to equal them.
    fn substitute(&mut self, node: NodeId) -> Option<()> {
        let (body, user) = (self.body, self.body.nodes[node].inst());
        let first = body.nodes[node].operands().start;
        let slots = match user.kind() {
            Kind::Phi(phi) => self.nodes.edges().slots_of(body, phi, body.nodes[node].block),
            _ => (0..body.nodes[node].operands().len()).map(Some).collect(),
        };
        for (operand, slot) in (0..).zip(slots) {
            let Some(slot) = slot else { continue };
            let (old, new) = (body.written[first + slot], body.inputs[first + slot]);
            if old != new && !user.operand(operand).is_constant() {
                let [old, new] = [old, new].map(|node| body.nodes[node].value);
                self.permit("operands replaced", || format!("use {new} for {old} in {user}"))?;
                self.f.code.set_operand(Use { user, operand }, new);
            }
        }
        Some(())
    }

    fn replace(&mut self, replacement: &Replacement) -> Option<()> {
        let Replacement { node, reason, .. } = *replacement;
        let (info, inst) = (&self.body.nodes[node], self.body.nodes[node].inst());
        let is_load = matches!(info.op, Op::Load(_));
        let (name, counts, verb, rest) = wording(reason);
        let message = || format!("{verb} a {} {rest}", if is_load { "load" } else { "value" });
        self.permit(counts[usize::from(is_load)], || format!("{}: {inst}", message()))?;
        self.f.remarks.applied(name, inst, message);
        self.nodes.replace(self.f, replacement);
        Some(())
    }

    fn remove_store(&mut self, store: Inst<'f>) -> Option<()> {
        self.permit("stores removed", || format!("remove {store}"))?;
        self.f
            .remarks
            .applied("IdleStore", store, || "removed a store of what was there".to_owned());
        self.doomed.push(store);
        Some(())
    }

    /// The block and its edges stay for a later pass, so that the analyses of the graph do too.
    fn empty(&mut self, block: BlockId) -> Option<()> {
        // Poison cannot stand in for a token, nor for every alloca.
        let can_go = |inst: &Inst<'f>| {
            !inst.effects().is_terminator_or_pad
                && !matches!(inst.kind(), Kind::Alloca(_))
                && (inst.ty().has_constants() || !self.f.code.is_used(*inst))
        };
        let block = self.nodes.edges().block(block);
        let contents: Vec<_> = block.instructions().filter(can_go).collect();
        if !contents.is_empty() {
            self.permit("dead blocks emptied", || format!("empty the dead block {block}"))?;
            self.doomed.extend(contents);
        }
        Some(())
    }

    fn clean_up(self) {
        let Self { f, doomed, nodes, .. } = self;
        let Leftovers { replaced, new_phis } = nodes.into_leftovers();
        let mut orphans: Vec<_> = new_phis.iter().map(|&phi| phi.into()).collect();
        for inst in replaced.into_iter().chain(doomed) {
            orphans.extend(inst.operands().filter_map(Value::as_inst));
            f.code.erase(inst);
        }
        ssa::remove_needless(f, new_phis);
        dead_code::erase_unused(f, orphans, |_| true);
    }
}

/// A remark's name, the statistics for other values and for loads, and the words around either.
fn wording(reason: Reason) -> (&'static str, [&'static str; 2], &'static str, &'static str) {
    match reason {
        Reason::Redundant => {
            ("Redundant", ["values removed", "loads removed"], "removed", "that is known already")
        }
        Reason::Coerced => ("Coerced", ["loads coerced"; 2], "cut", "from bytes that are known"),
        Reason::Merged => {
            ("Merged", ["values merged", "loads merged"], "removed", "that every path to it has")
        }
        Reason::Completed => (
            "Completed",
            ["values completed", "loads completed"],
            "moved",
            "to the one path that lacked it",
        ),
        Reason::Gathered => {
            ("Gathered", ["loads gathered"; 2], "loaded", "at once, and not piece by piece")
        }
        Reason::Hoisted => {
            ("Hoisted", ["values hoisted", "loads hoisted"], "moved", "out of a loop")
        }
    }
}
