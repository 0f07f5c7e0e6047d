//! The data-flow facts of one field in one loop, from which `plan` places its loads and write-backs.
//!
//! | Fact | Flows | Holds on | Begins at | Ends at |
//! |---|---|---|---|---|
//! | The register is dirty | forwards | some path | a store | an observer |
//! | A store is available | forwards | all paths | a store | a writer, or a reader that synchronises |
//! | It is dereferenceable | forwards | all paths | an access | what may free |
//! | It is live | backwards | some path | a load | a store, or a writer |
//! | An access is anticipated | backwards | all paths | an access | an exit, or what may free or stop |

use std::mem;

use super::observers::{Observers, Role};
use super::survey::{Effect, Field, Survey};
use crate::speculation::proves_dereferenceable;
use passes_ir::Inst;

/// What is known of the field at some point, from the paths that lead there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ForwardFacts {
    /// The register may be newer than memory.
    pub is_dirty: bool,
    /// The program has stored the register's value, and has let no other thread in since. So to store it
    /// again adds no race.
    pub is_store_available: bool,
    pub is_dereferenceable: bool,
}

/// And from the paths that lead on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct BackwardFacts {
    pub is_live: bool,
    /// An access is sure to come that proves it dereferenceable.
    pub is_access_anticipated: bool,
}

/// An instruction with effects, as the field sees it.
#[derive(Clone, Copy)]
pub struct Step<'f> {
    pub inst: Inst<'f>,
    pub role: Role,
    pub may_stop: bool,
    may_free: bool,
    proves_dereferenceable: bool,
}

impl Step<'_> {
    pub fn after(self, facts: ForwardFacts) -> ForwardFacts {
        // All that may hand the field to another thread may also have that thread free it.
        let synchronises = self.may_free;
        let (is_dirty, is_store_available) = match self.role {
            Role::Store => (true, true),
            Role::Reader => (false, facts.is_store_available && !synchronises),
            Role::Writer => (false, false),
            Role::NoAlias | Role::AssumedNoAlias | Role::Load => {
                (facts.is_dirty, facts.is_store_available)
            }
        };
        let is_dereferenceable =
            self.proves_dereferenceable || facts.is_dereferenceable && !synchronises;
        ForwardFacts { is_dirty, is_store_available, is_dereferenceable }
    }

    fn before(self, facts: BackwardFacts) -> BackwardFacts {
        let is_live = match self.role {
            Role::Load => true,
            Role::Store | Role::Writer => false,
            Role::NoAlias | Role::AssumedNoAlias | Role::Reader => facts.is_live,
        };
        // A call that may free may also allocate, so a later access proves nothing before it.
        let is_plain = !self.may_stop && !self.may_free;
        let is_access_anticipated =
            self.proves_dereferenceable || facts.is_access_anticipated && is_plain;
        BackwardFacts { is_live, is_access_anticipated }
    }
}

pub struct FieldFlow<'a, 'f> {
    survey: &'a Survey<'a, 'f>,
    /// For each block.
    pub steps: Vec<Vec<Step<'f>>>,
    /// At the top of each block.
    pub ahead: Vec<BackwardFacts>,
}

impl<'a, 'f> FieldFlow<'a, 'f> {
    /// Solves the backward facts. It is the least solution, so a loop that never ends anticipates nothing.
    pub fn new(
        survey: &'a Survey<'a, 'f>,
        field: &Field<'f>,
        observers: &Observers<'_, 'f>,
    ) -> Self {
        let step = |&effect: &Effect<'f>| Step {
            inst: effect.inst,
            role: observers.role(effect),
            may_stop: effect.may_stop,
            may_free: effect.may_free,
            proves_dereferenceable: effect.place.is_some_and(|it| it.base == field.place.base)
                && proves_dereferenceable(effect.inst, field.place, survey.f.layout),
        };
        let steps: Vec<_> =
            survey.nodes.iter().map(|node| node.effects.iter().map(step).collect()).collect();
        let mut flow = Self { survey, ahead: vec![BackwardFacts::default(); steps.len()], steps };
        let mut is_settled = false;
        while !mem::replace(&mut is_settled, true) {
            for number in (0..flow.steps.len()).rev() {
                let facts = flow.steps[number]
                    .iter()
                    .rfold(flow.at_end(number), |facts, step| step.before(facts));
                is_settled &= mem::replace(&mut flow.ahead[number], facts) == facts;
            }
        }
        flow
    }

    fn at_end(&self, number: usize) -> BackwardFacts {
        let node = &self.survey.nodes[number];
        let mut next = node.successors.iter().map(|&next| self.ahead[next]);
        BackwardFacts {
            is_live: next.clone().any(|it| it.is_live),
            is_access_anticipated: node.exits.is_empty() && next.all(|it| it.is_access_anticipated),
        }
    }

    /// A block's steps, each with the backward facts just after it.
    pub fn steps_with_facts(&self, number: usize) -> Vec<(Step<'f>, BackwardFacts)> {
        let backwards =
            self.steps[number].iter().rev().scan(self.at_end(number), |facts, &step| {
                Some((step, mem::replace(facts, step.before(*facts))))
            });
        let mut steps: Vec<_> = backwards.collect();
        steps.reverse();
        steps
    }

    /// The forward facts at the top of each block, given whether the field is dereferenceable before the loop.
    pub fn behind(&self, is_dereferenceable: bool) -> Vec<ForwardFacts> {
        let unreached =
            ForwardFacts { is_dirty: false, is_store_available: true, is_dereferenceable: true };
        let mut tops = vec![unreached; self.steps.len()];
        tops[0] = ForwardFacts { is_dirty: false, is_store_available: false, is_dereferenceable };
        let mut is_settled = false;
        while !mem::replace(&mut is_settled, true) {
            for (number, steps) in self.steps.iter().enumerate() {
                let end = steps.iter().fold(tops[number], |facts, step| step.after(facts));
                for &next in &self.survey.nodes[number].successors {
                    let top = tops[next];
                    tops[next] = ForwardFacts {
                        is_dirty: top.is_dirty || end.is_dirty,
                        is_store_available: top.is_store_available && end.is_store_available,
                        is_dereferenceable: top.is_dereferenceable && end.is_dereferenceable,
                    };
                    is_settled &= tops[next] == top;
                }
            }
        }
        tops
    }
}
