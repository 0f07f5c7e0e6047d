//! Two data-flow problems for one field in one loop: what lies behind each point, and what lies ahead.

use std::mem;

use super::observers::{Observers, Role};
use super::survey::{Field, Survey};
use crate::places::Place;
use crate::speculation::may_free;
use passes_ir::Inst;

/// What is known of the field at some point, from the paths that lead there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Past {
    /// On some path the register is newer than memory.
    pub is_dirty: bool,
    /// On every path the program has stored the register's value, and has let no other thread in since.
    pub is_owned: bool,
    /// On every path the field has been shown to exist, and nothing may have freed it since.
    pub exists: bool,
}

/// And from the paths that lead on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Future {
    /// On some path the field is loaded before it is written.
    pub is_live: bool,
    /// On every path an access will show that it exists.
    pub exists: bool,
}

/// An instruction with effects, as the field sees it.
#[derive(Clone, Copy)]
pub struct Step<'f> {
    pub inst: Inst<'f>,
    pub role: Role,
    /// Whether it would trap unless the field existed.
    vouches: bool,
}

impl Step<'_> {
    pub fn after(self, past: Past) -> Past {
        let synchronises = may_free(self.inst);
        let exists = self.vouches || past.exists && !synchronises;
        match self.role {
            Role::Store => Past { is_dirty: true, is_owned: true, exists },
            Role::Reader => {
                Past { is_dirty: false, is_owned: past.is_owned && !synchronises, exists }
            }
            Role::Writer => Past { is_dirty: false, is_owned: false, exists },
            Role::Bystander | Role::Apart | Role::Load => Past { exists, ..past },
        }
    }

    fn before(self, future: Future) -> Future {
        let is_live = match self.role {
            Role::Load => true,
            Role::Store | Role::Writer => false,
            Role::Bystander | Role::Apart | Role::Reader => future.is_live,
        };
        // What may free memory may also map it.
        let is_plain = !self.inst.may_stop() && !may_free(self.inst);
        Future { is_live, exists: self.vouches || future.exists && is_plain }
    }
}

pub struct FieldFlow<'a, 'f> {
    survey: &'a Survey<'a, 'f>,
    /// For each block.
    pub steps: Vec<Vec<Step<'f>>>,
    /// At the top of each block.
    pub futures: Vec<Future>,
}

impl<'a, 'f> FieldFlow<'a, 'f> {
    /// The futures start from nothing, so a loop that never ends shows nothing to exist.
    pub fn new(
        survey: &'a Survey<'a, 'f>,
        field: &Field<'f>,
        observers: &Observers<'_, 'f>,
    ) -> Self {
        let step = |&(inst, place): &(Inst<'f>, Option<Place<'f>>)| Step {
            inst,
            role: observers.role(inst, place),
            vouches: place.is_some_and(|it| it.base == field.place.base)
                && field.place.is_shown_to_exist_by(inst, survey.f.layout),
        };
        let steps: Vec<_> =
            survey.nodes.iter().map(|node| node.effects.iter().map(step).collect()).collect();
        let mut flow = Self { survey, futures: vec![Future::default(); steps.len()], steps };
        let mut is_settled = false;
        while !mem::replace(&mut is_settled, true) {
            for number in (0..flow.steps.len()).rev() {
                let future = flow.steps[number]
                    .iter()
                    .rfold(flow.at_end(number), |future, step| step.before(future));
                is_settled &= mem::replace(&mut flow.futures[number], future) == future;
            }
        }
        flow
    }

    fn at_end(&self, number: usize) -> Future {
        let node = &self.survey.nodes[number];
        let mut next = node.successors.iter().map(|&next| self.futures[next]);
        Future {
            is_live: next.clone().any(|it| it.is_live),
            exists: node.exits.is_empty() && next.all(|it| it.exists),
        }
    }

    /// A block's steps, each with the future just after it.
    pub fn steps_with_futures(&self, number: usize) -> Vec<(Step<'f>, Future)> {
        let backwards =
            self.steps[number].iter().rev().scan(self.at_end(number), |future, &step| {
                Some((step, mem::replace(future, step.before(*future))))
            });
        let mut steps: Vec<_> = backwards.collect();
        steps.reverse();
        steps
    }

    /// At the top of each block, given whether the field is known to exist before the loop.
    pub fn pasts(&self, exists: bool) -> Vec<Past> {
        let mut pasts =
            vec![Past { is_dirty: false, is_owned: true, exists: true }; self.steps.len()];
        pasts[0] = Past { is_dirty: false, is_owned: false, exists };
        let mut is_settled = false;
        while !mem::replace(&mut is_settled, true) {
            for (number, steps) in self.steps.iter().enumerate() {
                let at_end = steps.iter().fold(pasts[number], |past, step| step.after(past));
                for &next in &self.survey.nodes[number].successors {
                    let met = Past {
                        is_dirty: pasts[next].is_dirty || at_end.is_dirty,
                        is_owned: pasts[next].is_owned && at_end.is_owned,
                        exists: pasts[next].exists && at_end.exists,
                    };
                    is_settled &= mem::replace(&mut pasts[next], met) == met;
                }
            }
        }
        pasts
    }
}
