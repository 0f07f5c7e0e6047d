//! One case of a proof: all that is supposed in it, as inequalities and as choices still to be made.

use std::mem;
use std::rc::Rc;

use super::Relations;
use super::facts::{Content, Fact};
use super::joins::Join;
use super::sum::Sum;
use super::system::{Causes, System};
use super::trends::NotEqualExit;
use crate::conditions::Literal;
use passes_ir::{BlockId, Kind, Sign, Value};

/// The budget: how many values one case may speak of. Nothing is known of further ones.
const MOST_TERMS: usize = 72;
/// The budget: how many conditions it takes up.
const MOST_FACTS: usize = 24;
/// The budget: how many of them may lie between a value and the claim.
const MOST_DISTANCE: u8 = 4;
/// The budget: how many conditions and parts of them it reads.
const MOST_CONDITIONS: usize = 96;

/// The trip of each loop in which values are read: 0 for the present, and otherwise one more than an
/// index into [`Case::earlier_trips`].
pub type Time = usize;
pub const NOW: Time = 0;

/// Something that can be supposed. To name a value is to suppose that it is not poison.
#[derive(Clone)]
pub enum Premise<'f> {
    NotNegative(Sum),
    Holds(Value<'f>, bool, Time),
    /// A value, read with a sign, is this sum.
    Is(Value<'f>, Sign, Time, Sum),
    /// The first block was entered from the second.
    Entered(BlockId, BlockId, Time),
    /// A counter, read with a sign, has made so many trips without meeting a value.
    Missed((NotEqualExit<'f>, Sign, Time, Sum)),
}

pub type Alternative<'f> = Vec<Premise<'f>>;

pub fn at_most<'f>(low: impl Into<Sum>, high: impl Into<Sum>) -> Premise<'f> {
    Premise::NotNegative(high.into() - low)
}

pub fn below<'f>(low: impl Into<Sum>, high: impl Into<Sum>) -> Premise<'f> {
    at_most(low.into() + 1, high)
}

pub fn equal<'f>(one: impl Into<Sum>, other: impl Into<Sum>) -> Alternative<'f> {
    let (one, other) = (one.into(), other.into());
    vec![at_most(&one, &other), at_most(other, one)]
}

/// How something came to be supposed.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub causes: Causes,
    /// How many facts lie between it and the claim.
    pub distance: u8,
}

/// Alternatives, of which at least one holds.
#[derive(Clone)]
pub struct Choice<'f> {
    pub alternatives: Rc<[Alternative<'f>]>,
    pub origin: Origin,
}

/// The number that a value stands for.
#[derive(Clone)]
pub struct Term<'f> {
    pub value: Value<'f>,
    pub time: Time,
    pub sign: Sign,
    pub sum: Sum,
    /// Why the value is not poison.
    pub origin: Origin,
}

#[derive(Clone)]
pub struct Case<'r, 'f> {
    pub relations: &'r Relations<'r, 'f>,
    pub system: System,
    pub choices: Vec<Choice<'f>>,
    /// That of the premises that are being added.
    pub origin: Origin,
    pub terms: Vec<Term<'f>>,
    /// Conditions that hold, but have so far nothing to do with any term.
    dormant: Vec<(&'r Fact<'f>, Time, Causes)>,
    facts_taken: usize,
    conditions_read: usize,
    /// How many of the terms the dormant facts have been held against.
    terms_seen: usize,
    /// Each is the trip of a loop, given by its header, just before its trip at some other time.
    pub earlier_trips: Vec<(BlockId, Time)>,
    /// The blocks whose phis are among the terms, each with the edge that was taken if that is settled.
    pub joins: Vec<Join>,
}

impl<'r, 'f> Case<'r, 'f> {
    pub fn new(relations: &'r Relations<'r, 'f>) -> Self {
        Self {
            relations,
            system: System::default(),
            choices: Vec::new(),
            origin: Origin::default(),
            terms: Vec::new(),
            dormant: Vec::new(),
            facts_taken: 0,
            conditions_read: 0,
            terms_seen: 0,
            earlier_trips: Vec::new(),
            joins: Vec::new(),
        }
    }

    pub fn suppose(&mut self, premise: Premise<'f>) {
        match premise {
            Premise::NotNegative(sum) => self.system.require(sum, self.origin.causes),
            Premise::Holds(condition, holds, time) => {
                self.suppose_condition(condition, holds, time)
            }
            Premise::Is(value, sign, time, sum) => {
                let term = self.term(value, sign, time);
                self.suppose_all(equal(term, sum));
            }
            Premise::Entered(block, from, time) => self.enter(block, from, time),
            Premise::Missed(exit) => self.suppose_missed(exit),
        }
    }

    pub fn suppose_all(&mut self, premises: impl IntoIterator<Item = Premise<'f>>) {
        premises.into_iter().for_each(|premise| self.suppose(premise));
    }

    pub fn suppose_one_of(&mut self, alternatives: impl IntoIterator<Item = Alternative<'f>>) {
        self.choices
            .push(Choice { alternatives: alternatives.into_iter().collect(), origin: self.origin });
    }

    pub fn may_read_condition(&mut self) -> bool {
        self.conditions_read += 1;
        self.conditions_read <= MOST_CONDITIONS
    }

    pub fn learn(&mut self, facts: impl IntoIterator<Item = &'r Fact<'f>>, time: Time) {
        self.dormant.extend(facts.into_iter().map(|fact| (fact, time, self.origin.causes)));
        self.terms_seen = 0;
    }

    /// Takes up the facts that bear on the terms, then those that bear on theirs, and so on.
    pub fn wake_facts(&mut self) {
        let origin = self.origin;
        while self.terms_seen < self.terms.len() {
            let fresh = mem::replace(&mut self.terms_seen, self.terms.len())..self.terms.len();
            for (fact, time, causes) in mem::take(&mut self.dormant) {
                let is_subject = |term: &&Term<'f>| {
                    fact.subjects.contains(&term.value)
                        && self.time_of(term.value, time) == term.time
                };
                let subjects = self.terms[fresh.clone()].iter().filter(is_subject);
                match subjects.map(|term| term.origin.distance).min() {
                    Some(distance) if distance < MOST_DISTANCE => {
                        self.origin = Origin { causes, distance: distance + 1 };
                        self.take_up(fact, time);
                    }
                    _ => self.dormant.push((fact, time, causes)),
                }
            }
        }
        self.origin = origin;
    }

    fn take_up(&mut self, fact: &Fact<'f>, time: Time) {
        match fact.content {
            Content::Holds(Literal { condition, holds }) if self.facts_taken < MOST_FACTS => {
                self.facts_taken += 1;
                self.suppose_condition(condition, holds, time);
            }
            Content::Holds(..) => {}
            Content::AtMost(index, greatest) => {
                let index = self.term(index, Sign::Unsigned, time);
                self.suppose(at_most(index, greatest));
            }
        }
    }

    /// The number that a value stands for, when it is read with a sign.
    pub fn term(&mut self, value: Value<'f>, sign: Sign, time: Time) -> Sum {
        if let Some(number) = crate::arithmetic::constant_value(value, sign) {
            return number.into();
        }
        let time = self.time_of(value, time);
        let mut known = self.terms.iter().filter(|term| term.value == value && term.time == time);
        let first = known.clone().next().cloned();
        if let Some(term) = known.find(|term| term.sign == sign) {
            return term.sum.clone();
        }
        let Some(bits) = self.relations.width(value) else { return Sum::overflowed() };
        if self.terms.len() >= MOST_TERMS {
            return Sum::overflowed();
        }
        // It is listed before it is defined, so that the budget also limits the depth.
        let at = self.terms.len();
        self.terms.push(Term { value, time, sign, sum: Sum::overflowed(), origin: self.origin });
        let sum = match &first {
            Some(other) => self.wrapped(other.sum.clone(), bits, sign),
            None => self.define(value, bits, sign, time),
        };
        self.terms[at].sum = sum.clone();
        if let (None, Kind::Phi(phi)) = (first, value.kind()) {
            self.describe_phi(phi, at);
        }
        sum
    }

    /// A value from outside a loop is the same in each of its trips.
    pub fn time_of(&self, value: Value<'f>, time: Time) -> Time {
        match value.as_inst().filter(|_| time != NOW) {
            Some(inst) => self.time_in(self.relations.flow.graph().id(inst.block()), time),
            None => NOW,
        }
    }

    pub fn time_in(&self, block: BlockId, mut time: Time) -> Time {
        while let Some(&(header, later)) = time.checked_sub(1).map(|at| &self.earlier_trips[at])
            && !self.relations.flow.dominators().dominates(header, block)
        {
            time = later;
        }
        time
    }
}
