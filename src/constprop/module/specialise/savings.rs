//! What constants save within one function.

use rustc_hash::FxHashMap;

use super::Variant;
use crate::constprop::fact::Fact;
use crate::constprop::network::{Decision, Network, NodeId, Op};
use crate::constprop::solver;
use crate::constprop::wiring::{self, NetworkBuilder, Start};
use passes_kit::analysis::cost::{CALL, DIVISION, TEST};
use passes_kit::ir::{
    AttributeSite, BinaryOp, Block, Call, Function, Inst, Kind, MemCopy, Use, Value,
};

/// The budget: through how many calls a constant is followed.
pub const MOST_DEPTH: usize = 3;
/// A loop that makes no more trips is unrolled whole, and loses its counter and its test.
pub const UNROLLED_TRIPS: i64 = 8;
/// A copy or a fill of no more bytes becomes a few moves.
const INLINED_BYTES: i64 = 64;
/// What a call that becomes a few instructions saves: its own cost, and the callee's entry and exit.
const INLINED_CALL: f64 = 3.0 * CALL as f64;

/// What is known of a function under a variant's constants.
pub struct Solved<'m> {
    pub live: Vec<Block<'m>>,
    pub constants: FxHashMap<Value<'m>, Value<'m>>,
    /// What each terminator saves.
    branches: FxHashMap<Inst<'m>, f64>,
}

impl<'m> Solved<'m> {
    pub fn of(f: &Function<'m>, variant: &Variant<'m>) -> Self {
        let (graph, arguments) = (f.flow.graph(), f.arguments());
        let mut constants: FxHashMap<_, _> = variant.bindings(&arguments).collect();
        let mut builder = NetworkBuilder::for_blocks(graph.ids().len());
        let given = variant
            .bindings(&arguments)
            .map(|(argument, it)| (argument, builder.add_given(it.ty(), Fact::of_constant(it))));
        let start = Start { called: None, arguments: given.collect() };
        wiring::add_function(&mut builder, f, &start, None);
        let network = solver::solve(builder.finish(f.layout)).network;

        let constant = |id: NodeId| {
            let inst = network.nodes[id].inst.filter(|_| network.is_live(id))?;
            Some((Value::from(inst), network.facts[id].to_constant(inst.ty())?))
        };
        constants.extend(network.nodes.keys().filter_map(constant));
        // The wiring adds the blocks in this order.
        let blocks =
            network.nodes.iter().filter(|(_, node)| matches!(node.op, Op::Block)).map(|(id, _)| id);
        let live = f
            .flow
            .dominators()
            .preorder()
            .iter()
            .zip(blocks)
            .filter(|&(_, node)| network.is_live(node));
        let saving =
            |it: &Decision<'m>| (it.terminator, branch_saving(f, &network, it, &constants));
        let branches = network.parts[0].decisions.iter().map(saving).collect();
        Self { live: live.map(|(&id, _)| graph.block(id)).collect(), constants, branches }
    }

    /// Plain arithmetic on constants counts for nothing, since it would have been hoisted from its loop.
    pub fn saving(&self, inst: Inst<'m>) -> f64 {
        let known = |(operand, value)| {
            Some(given(Use { user: inst, operand }, *self.constants.get(&value)?))
        };
        match inst.kind() {
            Kind::Branch(_) => self.branches.get(&inst).copied().unwrap_or(0.0),
            _ if self.constants.contains_key(&inst.into()) => 0.0,
            Kind::Binary(_) | Kind::Call(_) => (0..).zip(inst.operands()).filter_map(known).sum(),
            _ => 0.0,
        }
    }
}

/// The most that a constant saves as an operand, other than by deciding a branch.
pub fn at_most(at: Use<'_>) -> f64 {
    let is_bulk = |call: Call<'_>| call.as_mem_copy().is_some() || call.as_mem_set().is_some();
    match at.user.kind() {
        Kind::Binary(BinaryOp::Divide(_) | BinaryOp::Remainder(_)) if at.operand == 1 => {
            DIVISION as f64 - 2.0
        }
        Kind::Call(call)
            if at == call.callee_use() || at.operand == MemCopy::SIZE && is_bulk(call) =>
        {
            INLINED_CALL
        }
        _ => 0.0,
    }
}

/// What this constant saves there.
fn given<'m>(at: Use<'m>, constant: Value<'m>) -> f64 {
    let is_inlined = match constant.as_function() {
        Some(callee) => {
            !callee.is_declaration() && !callee.has_attribute(AttributeSite::Function, "noinline")
        }
        None => constant.as_int().is_some_and(|size| (0..=INLINED_BYTES).contains(&size)),
    };
    if is_inlined || !matches!(at.user.kind(), Kind::Call(_)) { at_most(at) } else { 0.0 }
}

/// A branch goes if it is decided, or if it ends a loop that now makes a few trips.
fn branch_saving<'m>(
    f: &Function<'m>,
    network: &Network<'m>,
    decision: &Decision<'m>,
    constants: &FxHashMap<Value<'m>, Value<'m>>,
) -> f64 {
    if network.facts[decision.condition].is_constant() {
        return TEST;
    }
    let (Op::Compare(..), Some(compare)) =
        (network.nodes[decision.condition].op, network.nodes[decision.condition].inst)
    else {
        return 0.0;
    };
    let (graph, loops) = (f.flow.graph(), f.flow.loops());
    let Some(header) = loops.innermost(graph.id(decision.terminator.block())) else { return 0.0 };
    let leaves =
        decision.edges.iter().any(|&(to, _)| loops.nest(graph.id(to)).all(|it| it != header));
    let is_short = |&input: &NodeId| matches!(network.facts[input], Fact::Range(range) if range.count() <= UNROLLED_TRIPS as u128 + 1);
    let starts = graph.block(header).phis().flat_map(|phi| phi.operands());
    let is_new = compare.operands().chain(starts).any(|it| constants.contains_key(&it));
    if leaves && is_new && network.inputs.of(decision.condition).iter().all(is_short) {
        TEST + 1.0
    } else {
        0.0
    }
}
