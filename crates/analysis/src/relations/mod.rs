//! Proves relations between integers and pointers, such as `i + 3 < length`, at a place in a function.
//!
//! A proof is by contradiction. It supposes the opposite, and adds whatever bears on that: the
//! definitions of the values in it (`rules`), and the conditions on the way there (`facts`). Each
//! value stands for an integer that does not wrap, so these are linear inequalities, and `system`
//! finds out whether they can all hold.
//!
//! What is not linear is a *choice*: a sum wraps around or does not, a minimum is one of its operands,
//! a phi was entered by one of its edges (`joins`). The search splits on a choice only if the numbers
//! that satisfy the rest do not satisfy it too, and skips the other alternatives if a contradiction
//! does not rest on the one taken.
//!
//! Round a loop there are two means. A back edge is a choice like any other, whose values and
//! conditions are those of the previous trip. And a phi that moves one way has a *trend* (`trends`),
//! which ties it to the number of trips, and so to the other phis:
//!
//! ```text
//!   read  = phi [0, entry], [read + 1, loop]                 read = trips
//!   write = phi [0, entry], [write or write + 1, loop]       0 <= write <= trips
//!   read + 1 != length, or the loop ends                     trips < length
//! ```
//!
//! Nothing is computed before it is asked for, and each proof has a budget.

mod case;
mod facts;
mod joins;
mod rules;
mod sum;
mod system;
#[cfg(test)]
mod tests;
mod trends;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::conditions::Literal;
use case::{Case, Choice, NOW, Origin, Premise, below};
use facts::{Fact, Facts};
use passes_ir::{Block, BlockId, Flow, Function, Layout, Phi, Predicate, Sign, Value};
use system::Causes;
use trends::Trend;

/// The budget: how many systems of inequalities one proof may solve.
const MOST_CASES: usize = 48;
/// The budget: how many choices may be made one within another.
const MOST_SPLITS: u32 = 16;
/// The budget: how many facts may lie between the claim and a phi or a select that is looked through.
const MOST_DISTANCE_TO_EXPLORE: u8 = 1;
/// The budget: how many proofs may wait for the trend of a phi.
const MOST_NESTED_PROOFS: usize = 3;
/// The budget: how many systems all the proofs of one [`Relations`] may solve.
const MOST_CASES_IN_ALL: usize = 20_000;

/// Something to prove.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Claim<'f> {
    /// A condition has a value.
    Is(Literal<'f>),
    /// Two integers or pointers of one type would compare so.
    Compares(Predicate, [Value<'f>; 2]),
    /// `low + gap <= high`, where nothing wraps.
    AtMost {
        /// An integer or a pointer.
        low: Value<'f>,
        /// It may be negative.
        gap: i64,
        /// Another, of any width.
        high: Value<'f>,
        /// How both are read.
        sign: Sign,
    },
}

impl<'f> Claim<'f> {
    /// That two values are in an order. `None` for `==` and `!=`.
    pub fn order(predicate: Predicate, [left, right]: [Value<'f>; 2]) -> Option<Self> {
        let (low, gap, high) = match predicate {
            Predicate::Less(_) => (left, 1, right),
            Predicate::AtMost(_) => (left, 0, right),
            Predicate::Greater(_) => (right, 1, left),
            _ => (right, 0, left),
        };
        Some(Self::AtMost { low, gap, high, sign: predicate.sign()? })
    }

    fn deny(self, case: &mut Case<'_, 'f>) {
        match self {
            Self::Is(Literal { condition, holds }) => {
                case.suppose_condition(condition, !holds, NOW)
            }
            Self::Compares(predicate, operands) => {
                case.suppose_comparison(predicate.inverse(), operands, NOW)
            }
            Self::AtMost { low, gap, high, sign } => {
                let [low, high] = [low, high].map(|value| case.term(value, sign, NOW));
                case.suppose(below(high, low + i128::from(gap)));
            }
        }
    }
}

/// The proofs in one function. It borrows the control flow, and no instruction that it has seen may
/// be changed while it is in use.
pub struct Relations<'a, 'f> {
    flow: &'a Flow<'f>,
    layout: Layout<'f>,
    facts: Facts<'a, 'f>,
    trends: RefCell<FxHashMap<(Phi<'f>, Sign), Option<Trend<'f>>>>,
    nested_proofs: Cell<usize>,
    cases_left: Cell<usize>,
}

impl<'a, 'f> Relations<'a, 'f> {
    /// It reads nothing yet.
    pub fn new(f: &'a Function<'f>) -> Self {
        Self {
            flow: &f.flow,
            layout: f.layout,
            facts: Facts::new(&f.flow, f.layout),
            trends: RefCell::default(),
            nested_proofs: Cell::new(0),
            cases_left: Cell::new(MOST_CASES_IN_ALL),
        }
    }

    /// Whether the claim holds whenever the block's terminator is reached, the `given` literals
    /// hold, and no value that the claim names is poison. All must be defined by then.
    ///
    /// False means only that no proof was found. Each try spends from a budget, and once that is spent
    /// none is found.
    pub fn proves(&self, block: Block<'f>, given: &[Literal<'f>], claim: Claim<'f>) -> bool {
        self.refutes(self.flow.graph().id(block), |case| {
            claim.deny(case);
            case.suppose_all(given.iter().map(|it| Premise::Holds(it.condition, it.holds, NOW)));
        })
    }

    /// As [`Self::proves`], but it does not count on the block's end being reached. So the claim holds at each
    /// of its instructions by which the values are defined, even a call that never returns.
    pub fn proves_throughout(&self, block: Block<'f>, claim: Claim<'f>) -> bool {
        let block = self.flow.graph().id(block);
        self.refutes_with(block, self.facts.on_entry(block), |case| claim.deny(case))
    }

    /// Whether what `suppose` adds cannot be true at the end of a block.
    fn refutes<'r>(&'r self, block: BlockId, suppose: impl FnOnce(&mut Case<'r, 'f>)) -> bool {
        self.refutes_with(block, self.facts.below(None, block), suppose)
    }

    fn refutes_with<'r>(
        &'r self,
        block: BlockId,
        facts: impl Iterator<Item = &'r Fact<'f>>,
        suppose: impl FnOnce(&mut Case<'r, 'f>),
    ) -> bool {
        let nested = self.nested_proofs.get();
        if nested >= MOST_NESTED_PROOFS
            || self.cases_left.get() == 0
            || !self.flow.dominators().is_reachable(block)
        {
            return false;
        }
        self.nested_proofs.set(nested + 1);
        let mut case = Case::new(self);
        suppose(&mut case);
        case.learn(facts, NOW);
        let mut cases = MOST_CASES;
        let is_refuted = search(case, 0, &mut cases).is_some();
        self.cases_left.update(|left| left.saturating_sub(MOST_CASES - cases));
        self.nested_proofs.set(nested);
        is_refuted
    }

    fn width(&self, value: Value<'f>) -> Option<u32> {
        crate::arithmetic::integer_width(value.ty(), self.layout)
    }
}

/// Looks for a contradiction, and returns the splits on which it rests.
fn search(mut case: Case<'_, '_>, depth: u32, cases_left: &mut usize) -> Option<Causes> {
    case.wake_facts();
    if let Some(causes) = case.system.conflict() {
        return Some(causes);
    }
    *cases_left = cases_left.checked_sub(1)?;
    let numbers = match case.system.clone().solve() {
        Ok(numbers) => numbers,
        Err(causes) => return Some(causes),
    };
    let open = open_choice(&case.choices, &numbers).filter(|_| depth < MOST_SPLITS)?;
    let Choice { alternatives, origin } = case.choices.remove(open);
    let (mut all, this_split) = (origin.causes, 1 << depth);
    case.origin = Origin { causes: all | this_split, ..origin };
    for alternative in alternatives.iter() {
        let mut narrower = case.clone();
        narrower.suppose_all(alternative.iter().cloned());
        let causes = search(narrower, depth + 1, cases_left)?;
        if causes & this_split == 0 {
            return Some(causes);
        }
        all |= causes & !this_split;
    }
    Some(all)
}

/// The nearest choice that the numbers are known to violate, or else the nearest that would bring new
/// values or conditions.
fn open_choice(choices: &[Choice<'_>], numbers: &[i128]) -> Option<usize> {
    let truth = |premise: &Premise<'_>| match premise {
        Premise::NotNegative(sum) => {
            Some(sum.evaluate(|it, _| numbers[it]).is_none_or(|it| it >= 0))
        }
        _ => None,
    };
    let may_hold = |choice: &Choice<'_>, if_unknown: bool| {
        let holds = |premise| truth(premise).unwrap_or(if_unknown);
        choice.alternatives.iter().any(|premises| premises.iter().all(holds))
    };
    let is_violated = |choice: &Choice<'_>| !may_hold(choice, true);
    let is_open = |(_, it): &(usize, &Choice<'_>)| {
        is_violated(it) || it.origin.distance <= MOST_DISTANCE_TO_EXPLORE && !may_hold(it, false)
    };
    let open = choices.iter().enumerate().filter(is_open);
    open.min_by_key(|(_, it)| (!is_violated(it), it.origin.distance)).map(|(at, _)| at)
}
