//! What a variant of a function would save.

use rustc_hash::FxHashMap;

use super::reach::{MOST_DEPTH, Reach, Reaches};
use super::{Candidate, Variant};
use crate::constprop::fact::Fact;
use crate::constprop::network::{Decision, Network, NodeId, Op};
use crate::constprop::solver;
use crate::constprop::wiring::{self, Draft, Start};
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::calls::Callers;
use passes_kit::analysis::cost::{ASSUMED_TRIPS, CALL, CostModel, DIVISION, GROWTH_FOR_ALL, TEST};
use passes_kit::ir::{
    AttributeSite, BinaryOp, Block, Call, Function, FunctionRef, Inst, Kind, Module, Value,
};

/// The share of a function's work that its loops must be spared.
const LEAST_SHARE: f64 = 0.15;
/// The inliner takes a function of fewer instructions, and then sees the constants by itself.
const INLINED_SIZE: usize = 40;
/// The budget: no larger function is estimated.
const MOST_SIZE: usize = 2000;
/// The budget: for how many variants of one function an estimate is made.
const MOST_VARIANTS: usize = 12;

/// A loop that makes no more trips is unrolled whole, and loses its counter and its test.
const UNROLLED_TRIPS: u128 = 8;
/// A copy or a fill of no more bytes becomes a few moves.
const INLINED_BYTES: i64 = 64;
/// What a call that becomes a few instructions saves: its own cost, and the callee's entry and exit.
const INLINED_CALL: f64 = 3.0 * CALL as f64;

/// For one call of a function, with the callees that get its constants.
#[derive(Clone, Copy, Default)]
struct Estimate {
    work: f64,
    saved: f64,
    /// The part of that which is saved in loops.
    saved_repeatedly: f64,
    size: usize,
}

pub struct Estimator<'a, 'm> {
    reaches: Reaches<'a, 'm>,
    eagerness: Eagerness,
    estimates: FxHashMap<Variant<'m>, Estimate>,
    /// How many more variants of each function may be estimated.
    tries_left: FxHashMap<FunctionRef<'m>, usize>,
}

impl<'a, 'm> Estimator<'a, 'm> {
    pub fn new(callers: &'a Callers<'m>, eagerness: Eagerness) -> Self {
        Self {
            reaches: Reaches::new(callers),
            eagerness,
            estimates: FxHashMap::default(),
            tries_left: FxHashMap::default(),
        }
    }

    /// A call's callee, with those of its constants that could matter. `constant` gives an operand's.
    pub fn variant(
        &mut self,
        module: &Module<'m>,
        call: Call<'m>,
        constant: impl Fn(Value<'m>) -> Option<Value<'m>>,
    ) -> Option<Variant<'m>> {
        let mut passed = (0..)
            .zip(call.arguments())
            .filter_map(|(number, it)| Some((number, constant(it).filter(|&it| is_useful(it))?)))
            .peekable();
        passed.peek()?;
        let function = call.callee().filter(|it| !it.is_declaration())?;
        let arguments = module.arguments(function);
        let matters = |&(number, _): &(u32, Value<'m>)| {
            arguments
                .get(number as usize)
                .is_some_and(|&it| self.reaches.of(module, it) > Reach::Nowhere)
        };
        Some(Variant { function, constants: passed.filter(matters).collect() })
            .filter(|it| !it.constants.is_empty())
    }

    /// What a candidate saves for each instruction that it adds. `None` unless it pays.
    pub fn worth(
        &mut self,
        module: &Module<'m>,
        Candidate { variant, calls }: &Candidate<'m>,
        log: &Log,
    ) -> Option<f64> {
        let arguments = module.arguments(variant.function);
        let repeats = |&(number, _): &(u32, Value<'m>)| {
            self.reaches.of(module, arguments[number as usize]) == Reach::Repeatedly
        };
        if !self.eagerness.is_forced() && !variant.constants.iter().any(repeats) {
            return None;
        }
        let Estimate { work, saved, saved_repeatedly, size } = self.estimate(module, variant, 0);
        if self.eagerness.is_forced() {
            return (saved > 0.0).then_some(1.0);
        }
        let share = if work > 0.0 { (saved_repeatedly / work).min(1.0) } else { 0.0 };
        log.trace(|| {
            format!(
                "{} with {variant}: {size} instructions save {:.0}%",
                **variant.function,
                100.0 * share
            )
        });
        let has = |name| variant.function.has_attribute(AttributeSite::Function, name);
        let is_inlined = has("alwaysinline")
            || super::size_of(module, variant.function) < INLINED_SIZE && !has("noinline");
        if is_inlined || share < LEAST_SHARE || size as f64 > share * GROWTH_FOR_ALL {
            return None;
        }
        let runs: f64 = calls.iter().take(MOST_VARIANTS).map(|&call| runs_of(module, call)).sum();
        (runs > 0.0).then(|| runs * saved_repeatedly / size as f64)
    }

    /// Whether a variant that a copy calls saves something, which that copy has counted on.
    pub fn is_part_of_a_gain(&mut self, module: &Module<'m>, variant: &Variant<'m>) -> bool {
        let Estimate { work, saved, .. } = self.estimate(module, variant, 0);
        saved > 0.0 && (self.eagerness.is_forced() || saved >= LEAST_SHARE * work)
    }

    fn estimate(&mut self, module: &Module<'m>, variant: &Variant<'m>, depth: usize) -> Estimate {
        if let Some(&known) = self.estimates.get(variant) {
            return known;
        }
        let (function, eagerness) = (variant.function, self.eagerness);
        let may_copy = || {
            super::size_of(module, function) <= MOST_SIZE
                && module.can_clone(function)
                && eagerness.may_copy(&module.read(function))
        };
        let tries = self
            .tries_left
            .entry(function)
            .or_insert_with(|| if may_copy() { MOST_VARIANTS } else { 0 });
        if *tries == 0 || depth > MOST_DEPTH {
            return Estimate::default();
        }
        *tries -= 1;
        // A recursive call finds this, and so adds nothing.
        self.estimates.insert(variant.clone(), Estimate::default());
        let estimate = self.weigh(module, variant, depth);
        self.estimates.insert(variant.clone(), estimate);
        estimate
    }

    fn weigh(&mut self, module: &Module<'m>, variant: &Variant<'m>, depth: usize) -> Estimate {
        let f = module.read(variant.function);
        let solved = Solved::of(&f, variant);
        let (mut sum, mut is_recursive) = (Estimate::default(), false);
        for &block in &solved.live {
            let loops = f.flow.loops().nest(f.flow.graph().id(block)).count();
            let runs = runs_per_call(&f, block);
            for inst in block.instructions() {
                let mut own = Estimate {
                    work: CostModel::of(&f).cost(inst) as f64,
                    saved: solved.saving(inst),
                    saved_repeatedly: 0.0,
                    size: 1,
                };
                if let Kind::Call(call) = inst.kind()
                    && let Some(callee) =
                        self.variant(module, call, |it| solved.constants.get(&it).copied())
                {
                    is_recursive |= callee == *variant;
                    let within = self.estimate(module, &callee, depth + 1);
                    own.work += within.work;
                    if within.saved >= LEAST_SHARE * within.work {
                        own = Estimate {
                            saved: own.saved + within.saved,
                            size: 1 + within.size,
                            work: own.work,
                            ..within
                        };
                    }
                }
                sum.work += runs * own.work.max(own.saved);
                sum.saved += runs * own.saved;
                sum.saved_repeatedly +=
                    runs * if loops > 0 { own.saved } else { own.saved_repeatedly };
                sum.size += own.size;
            }
        }
        if is_recursive { Estimate { saved_repeatedly: sum.saved, ..sum } } else { sum }
    }
}

/// A pointer helps only if it is a function, or what it points to is known.
fn is_useful(constant: Value<'_>) -> bool {
    let is_pointer =
        || constant.is_zero() || constant.as_function().is_some() || constant.points_to_constant();
    constant.is_int_constant()
        || constant.ty().is_pointer() && is_pointer() && !constant.is_thread_dependent()
}

/// LLVM's frequencies give each loop some thirty trips, where most make a few.
fn runs_per_call<'m>(f: &Function<'m>, block: Block<'m>) -> f64 {
    let depth = f.flow.loops().nest(f.flow.graph().id(block)).take(8).count();
    let frequency = f.flow.frequency(block);
    match f.as_global().entry_count() {
        Some(_) => frequency,
        None => frequency * (ASSUMED_TRIPS as f64 / 32.0).powi(depth as i32),
    }
}

/// How often a call runs: in all if there is a profile, and otherwise in one call of its function.
fn runs_of<'m>(module: &Module<'m>, call: Call<'m>) -> f64 {
    let caller = call.block().function();
    let f = module.read(caller);
    if f.setting.may_grow() {
        runs_per_call(&f, call.block()) * caller.entry_count().unwrap_or(1) as f64
    } else {
        0.0
    }
}

/// What is known of a function under a variant's constants.
struct Solved<'m> {
    live: Vec<Block<'m>>,
    constants: FxHashMap<Value<'m>, Value<'m>>,
    /// What each terminator saves.
    branches: FxHashMap<Inst<'m>, f64>,
}

impl<'m> Solved<'m> {
    fn of(f: &Function<'m>, variant: &Variant<'m>) -> Self {
        let (graph, arguments) = (f.flow.graph(), f.arguments());
        let mut constants: FxHashMap<_, _> = variant
            .constants
            .iter()
            .map(|&(number, it)| (arguments[number as usize], it))
            .collect();
        let mut draft = Draft::for_blocks(graph.ids().len());
        let given = variant.constants.iter().map(|&(number, it)| {
            (arguments[number as usize], draft.add_given(it.ty(), Fact::of_constant(it)))
        });
        let start = Start { called: None, arguments: given.collect() };
        wiring::add_function(&mut draft, f, &start, None);
        let network = solver::solve(draft.finish(f.layout)).network;

        let constant = |id: NodeId| {
            let inst = network.nodes[id].inst.filter(|_| network.is_live(id))?;
            Some((Value::from(inst), network.facts[id].to_constant(inst.ty())?))
        };
        constants.extend(network.nodes.keys().filter_map(constant));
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
    fn saving(&self, inst: Inst<'m>) -> f64 {
        let known = |operand| self.constants.get(&inst.operand(operand)).copied();
        match inst.kind() {
            Kind::Branch(_) => self.branches.get(&inst).copied().unwrap_or(0.0),
            Kind::Binary(BinaryOp::Divide(_) | BinaryOp::Remainder(_))
                if known(1).is_some() && known(0).is_none() =>
            {
                DIVISION as f64 - 2.0
            }
            Kind::Call(call) if call.as_mem_copy().is_some() || call.as_mem_set().is_some() => {
                let is_short = known(2)
                    .and_then(Value::as_int)
                    .is_some_and(|size| (0..=INLINED_BYTES).contains(&size));
                if is_short { INLINED_CALL } else { 0.0 }
            }
            Kind::Call(call) => {
                match known(call.operand_count() - 1).and_then(Value::as_function) {
                    Some(callee)
                        if callee.is_declaration()
                            || callee.has_attribute(AttributeSite::Function, "noinline") =>
                    {
                        1.0
                    }
                    Some(_) => INLINED_CALL,
                    None => 0.0,
                }
            }
            _ => 0.0,
        }
    }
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
    let is_short = |&input: &NodeId| matches!(network.facts[input], Fact::Range(range) if range.count() <= UNROLLED_TRIPS + 1);
    let starts = graph.block(header).phis().flat_map(|phi| phi.operands());
    let is_new = compare.operands().chain(starts).any(|it| constants.contains_key(&it));
    if leaves && is_new && network.inputs.of(decision.condition).iter().all(is_short) {
        TEST + 1.0
    } else {
        0.0
    }
}
