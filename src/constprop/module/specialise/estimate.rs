//! What a variant of a function would save, with the callees that it hands its constants to.

use rustc_hash::FxHashMap;

use super::bounds::SavingBounds;
use super::savings::{MOST_DEPTH, Solved};
use super::{Variant, size_of};
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::calls::Callers;
use passes_kit::analysis::cost::{CostModel, runs_per_call};
use passes_kit::ir::{FunctionRef, Kind, Module};

/// The share of a function's work that a copy must be spared. It is more than a loop's copy needs, since the
/// function has yet to be optimised, and so the estimate is rougher.
pub const LEAST_SHARE_SAVED: f64 = 0.15;
/// The budget: no larger function is estimated, or copied.
const MOST_SIZE: usize = 1000;
/// The budget: for how many variants of one function an estimate is made.
const MOST_VARIANTS: usize = 12;

/// For one run of a function, or of an instruction.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub work: f64,
    pub saved: f64,
    /// The part of that which is saved in loops.
    pub saved_in_loops: f64,
    /// How many instructions are copied.
    pub size: usize,
}

impl Estimate {
    pub fn is_worth_a_copy(self) -> bool {
        self.saved > 0.0 && self.saved >= LEAST_SHARE_SAVED * self.work
    }

    /// A callee that is not copied saves nothing.
    fn add_callee(&mut self, callee: Self) {
        self.add(
            if callee.is_worth_a_copy() {
                callee
            } else {
                Self { work: callee.work, ..Self::default() }
            },
            1.0,
        );
    }

    fn add(&mut self, part: Self, runs: f64) {
        self.work += runs * part.work.max(part.saved);
        self.saved += runs * part.saved;
        self.saved_in_loops += runs * part.saved_in_loops;
        self.size += part.size;
    }

    fn in_loop_if(self, is_in_loop: bool) -> Self {
        if is_in_loop { Self { saved_in_loops: self.saved, ..self } } else { self }
    }
}

pub struct Estimator<'a, 'm> {
    pub bounds: SavingBounds<'a, 'm>,
    pub eagerness: Eagerness,
    estimates: FxHashMap<Variant<'m>, Estimate>,
    /// How many more variants of each function may be estimated.
    tries_left: FxHashMap<FunctionRef<'m>, usize>,
}

impl<'a, 'm> Estimator<'a, 'm> {
    pub fn new(callers: &'a Callers<'m>, eagerness: Eagerness) -> Self {
        let (estimates, tries_left) = Default::default();
        Self { bounds: SavingBounds::new(callers), eagerness, estimates, tries_left }
    }

    /// It saves nothing if the function cannot be copied, or a budget is spent.
    pub fn of(&mut self, module: &Module<'m>, variant: &Variant<'m>) -> Estimate {
        self.at_depth(module, variant, 0)
    }

    fn at_depth(&mut self, module: &Module<'m>, variant: &Variant<'m>, depth: usize) -> Estimate {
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
            let is_in_loop = f.flow.loops().innermost(f.flow.graph().id(block)).is_some();
            let runs = runs_per_call(&f, block);
            for inst in block.instructions() {
                let work = CostModel::of(&f).cost(inst) as f64;
                let mut own =
                    Estimate { work, saved: solved.saving(inst), saved_in_loops: 0.0, size: 1 };
                if let Kind::Call(call) = inst.kind()
                    && let Some(callee) =
                        self.bounds.variant(module, call, |it| solved.constants.get(&it).copied())
                {
                    is_recursive |= callee == *variant;
                    own.add_callee(self.at_depth(module, &callee, depth + 1));
                }
                sum.add(own.in_loop_if(is_in_loop), runs);
            }
        }
        sum.in_loop_if(is_recursive)
    }
}
