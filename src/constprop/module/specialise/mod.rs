//! Copies a function for the constants that some of its callers pass, where they make a loop much cheaper.
//!
//! 1. `bounds` tells cheaply which arguments could matter at all.
//! 2. `savings` solves a function with such constants. `estimate` weighs what they save, there and in the
//!    functions that it hands them to.
//! 3. `profit` ranks these *variants*, and the best are made, as far as the module's budget goes. A copy's own calls may then
//!    pass constants in turn, and one that calls its original with the same ones comes to call itself.
//!
//! A copy keeps its signature, and `deadargelim` later drops what it does not use.

mod bounds;
mod estimate;
mod profit;
mod savings;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::edit::replace_arguments;
use estimate::Estimator;
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::calls::Callers;
use passes_kit::ir::{Call, FunctionRef, Kind, Module, SmallVec, Value};

/// The budget: how many instructions all the copies may hold, as a share of the module's, and in any case.
const GROWTH_SHARE: f64 = 0.03;
const LEAST_GROWTH: usize = 600;
/// The budget: how many copies one function may get.
const MOST_COPIES: usize = 4;

/// A function, with constants for the arguments of these numbers.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Variant<'m> {
    function: FunctionRef<'m>,
    constants: SmallVec<[(u32, Value<'m>); 2]>,
}

impl<'m> Variant<'m> {
    /// Each constant, after the one of these arguments that it stands for.
    fn bindings(&self, arguments: &[Value<'m>]) -> impl Iterator<Item = (Value<'m>, Value<'m>)> {
        self.constants.iter().map(|&(number, constant)| (arguments[number as usize], constant))
    }
}

struct Candidate<'m> {
    variant: Variant<'m>,
    calls: Vec<Call<'m>>,
}

pub fn run(module: &mut Module<'_>, eagerness: Eagerness, log: &Log) {
    let callers = &Callers::of(module);
    let mut estimator = Estimator::new(callers, eagerness);
    let functions = callers.functions();
    let has_constants = |call: &Call<'_>| call.arguments().any(Value::is_constant);
    let callees = functions.iter().filter(|&&it| callers.sites(it).iter().any(has_constants));
    let callees =
        callees.filter(|&&it| eagerness.is_forced() || !profit::will_be_inlined(module, it));
    let found =
        candidates(module, &mut estimator, callees.flat_map(|&it| callers.sites(it)).copied());
    let ranked = profit::rank(module, &mut estimator, found, log);
    if ranked.is_empty() {
        return;
    }

    let size: usize = functions.iter().map(|&it| size_of(module, it)).sum();
    let budget =
        if eagerness.is_forced() { 4 * size } else { (GROWTH_SHARE * size as f64) as usize };
    let mut copier = Copier {
        budget: budget.max(LEAST_GROWTH),
        copies: FxHashMap::default(),
        counts: FxHashMap::default(),
    };
    for candidate in ranked {
        let mut pending = VecDeque::from([candidate]);
        while let Some(candidate) = pending.pop_front() {
            let Some(copy) = copier.redirect_calls(module, &candidate, log) else { continue };
            let instructions =
                module.blocks(copy).into_iter().flat_map(|block| block.instructions());
            let calls = instructions.filter_map(|inst| {
                if let Kind::Call(call) = inst.kind() { Some(call) } else { None }
            });
            let further = candidates(module, &mut estimator, calls);
            pending.extend(further.into_iter().filter(|it| {
                copier.copies.contains_key(&it.variant)
                    || profit::is_part_of_a_gain(module, &mut estimator, &it.variant)
            }));
        }
    }
}

/// The calls that pass constants which could matter, grouped by those.
fn candidates<'m>(
    module: &Module<'m>,
    estimator: &mut Estimator<'_, 'm>,
    calls: impl Iterator<Item = Call<'m>>,
) -> Vec<Candidate<'m>> {
    let (mut found, mut numbers) = (Vec::<Candidate<'m>>::new(), FxHashMap::default());
    for call in calls {
        if let Some(variant) = estimator
            .bounds
            .variant(module, call, |operand| operand.is_constant().then_some(operand))
        {
            let number = *numbers.entry(variant.clone()).or_insert(found.len());
            if number == found.len() {
                found.push(Candidate { variant, calls: Vec::new() });
            }
            found[number].calls.push(call);
        }
    }
    found
}

fn size_of<'m>(module: &Module<'m>, function: FunctionRef<'m>) -> usize {
    module.blocks(function).into_iter().map(|block| block.instructions().count()).sum()
}

struct Copier<'m> {
    /// How many instructions may still be added.
    budget: usize,
    copies: FxHashMap<Variant<'m>, FunctionRef<'m>>,
    counts: FxHashMap<FunctionRef<'m>, usize>,
}

impl<'m> Copier<'m> {
    /// Leads the calls to a variant's copy. Returns that, if it is new.
    fn redirect_calls(
        &mut self,
        module: &mut Module<'m>,
        Candidate { variant, calls }: &Candidate<'m>,
        log: &Log,
    ) -> Option<FunctionRef<'m>> {
        let (function, earlier) = (variant.function, self.copies.get(variant).copied());
        let has_room = || {
            self.counts.get(&function).is_none_or(|&it| it < MOST_COPIES)
                && size_of(module, function) <= self.budget
        };
        if earlier.is_none() && !has_room() {
            module.edit(calls[0].block().function(), |f| {
                f.remarks.missed("Budget", f.import(calls[0]), || {
                    format!("{} is not specialised: the budget for copies is spent", **function)
                });
            });
            return None;
        }
        if !log
            .permit("calls specialised", || format!("call a copy of {} for {variant}", **function))
        {
            return None;
        }
        let copy = earlier.unwrap_or_else(|| self.copy(module, variant, log));
        for &call in calls {
            module.edit(call.block().function(), |f| {
                let user = f.import(call);
                f.remarks.applied("Specialised", user, || {
                    format!("the call goes to a copy of {} for {variant}", **function)
                });
                f.code.set_operand(user.callee_use(), f.import(copy).into());
            });
        }
        if variant.constants.iter().any(|(_, it)| it.ty().is_pointer()) {
            module.allow_global_accesses(copy);
        }
        earlier.is_none().then_some(copy)
    }

    fn copy(
        &mut self,
        module: &mut Module<'m>,
        variant: &Variant<'m>,
        log: &Log,
    ) -> FunctionRef<'m> {
        let count = self.counts.entry(variant.function).or_default();
        *count += 1;
        // Demanglers take what follows a dot for a suffix.
        let copy = module.clone_function(
            variant.function,
            &format!("{}.specialized.{count}", variant.function.name()),
        );
        let constants: Vec<_> = variant.bindings(&module.arguments(copy)).collect();
        replace_arguments(module, copy, &constants);
        module.edit(copy, |f| crate::constprop::propagate(f, log));
        self.budget = self.budget.saturating_sub(size_of(module, copy));
        self.copies.insert(variant.clone(), copy);
        copy
    }
}

impl std::fmt::Display for Variant<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let each = self
            .constants
            .iter()
            .map(|(number, constant)| format!("{constant} as argument {}", number + 1));
        out.write_str(&each.collect::<Vec<_>>().join(" and "))
    }
}
