//! What a variant of a function would save.

use rustc_hash::FxHashMap;

use super::reach::Reaches;
use super::savings::{MOST_DEPTH, Solved};
use super::{Candidate, Variant, size_of};
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::calls::Callers;
use passes_kit::analysis::cost::{ASSUMED_TRIPS, CostModel, GROWTH_FOR_ALL};
use passes_kit::ir::{AttributeSite, Block, Call, Function, FunctionRef, Kind, Module, Value};

/// The share of a function's work that its loops must be spared.
const LEAST_SHARE: f64 = 0.15;
/// The inliner takes a function of fewer instructions, and then sees the constants by itself.
const INLINED_SIZE: usize = 40;
/// The budget: no larger function is estimated.
const MOST_SIZE: usize = 1000;
/// The budget: for how many variants of one function an estimate is made.
const MOST_VARIANTS: usize = 12;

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
    runs: FxHashMap<Block<'m>, f64>,
    /// How many more variants of each function may be estimated.
    tries_left: FxHashMap<FunctionRef<'m>, usize>,
}

impl<'a, 'm> Estimator<'a, 'm> {
    pub fn new(callers: &'a Callers<'m>, eagerness: Eagerness) -> Self {
        Self {
            reaches: Reaches::new(callers),
            eagerness,
            estimates: FxHashMap::default(),
            runs: FxHashMap::default(),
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
        let matters = |&(number, constant): &(u32, Value<'m>)| {
            arguments
                .get(number as usize)
                .is_some_and(|&it| self.reaches.of(module, it, constant).saved > 0.0)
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
        if self.eagerness.is_forced() {
            return (self.estimate(module, variant, 0).saved > 0.0).then_some(1.0);
        }
        if !self.is_promising(module, variant) {
            return None;
        }
        let Estimate { work, saved_repeatedly, size, .. } = self.estimate(module, variant, 0);
        let share = if work > 0.0 { (saved_repeatedly / work).min(1.0) } else { 0.0 };
        log.trace(|| {
            format!(
                "{} with {variant}: {size} instructions save {:.0}%",
                **variant.function,
                100.0 * share
            )
        });
        if share < LEAST_SHARE || size as f64 > share * GROWTH_FOR_ALL {
            return None;
        }
        let runs: f64 =
            calls.iter().take(MOST_VARIANTS).map(|&call| self.runs_of(module, call)).sum();
        (runs > 0.0).then(|| runs * saved_repeatedly / size as f64)
    }

    /// How often a call runs: in all if there is a profile, and otherwise in one call of its function.
    fn runs_of(&mut self, module: &Module<'m>, call: Call<'m>) -> f64 {
        let caller = call.block().function();
        if !self.runs.contains_key(&call.block()) {
            let f = module.read(caller);
            let calls =
                if f.setting.may_grow() { caller.entry_count().unwrap_or(1) as f64 } else { 0.0 };
            self.runs
                .extend(f.flow.blocks().map(|block| (block, calls * runs_per_call(&f, block))));
        }
        self.runs[&call.block()]
    }

    fn is_promising(
        &mut self,
        module: &Module<'m>,
        variant @ Variant { function, constants }: &Variant<'m>,
    ) -> bool {
        if self.tries_left.get(function) == Some(&0) && !self.estimates.contains_key(variant) {
            return false;
        }
        let arguments = module.arguments(*function);
        let shares = constants
            .iter()
            .map(|&(number, it)| self.reaches.of(module, arguments[number as usize], it).share);
        let has = |name| function.has_attribute(AttributeSite::Function, name);
        shares.sum::<f64>() >= LEAST_SHARE
            && !has("alwaysinline")
            && (has("noinline")
                || module
                    .blocks(*function)
                    .into_iter()
                    .flat_map(Block::instructions)
                    .nth(INLINED_SIZE)
                    .is_some())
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
            size_of(module, function) <= MOST_SIZE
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
