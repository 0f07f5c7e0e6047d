//! Which allocas to look at next.
//!
//! An alloca that must stay waits for the instruction in its way, and comes back when that is
//! erased. So a chain of pointers to pointers costs one look for each link, however long it is.

use std::mem;

use rustc_hash::FxHashMap;

use super::obstacle::{Obstacle, Reason};
use super::report;
use super::uses::{Role, Uses};
use passes_kit::Log;
use passes_kit::ir::{Alloca, Code, Function, Inst, Kind};

/// The budget: an index may turn constant, or the way up to a phi clear, without the obstacle
/// being erased. Such allocas come back after each of this many rounds that changed anything.
const MAX_SECOND_LOOKS: usize = 3;

pub struct Agenda<'f> {
    due: Vec<Alloca<'f>>,
    /// Each alloca that has had to stay, in the order of its first refusal.
    refused: Vec<Alloca<'f>>,
    /// Those of them that are not due, each with what is in its way.
    held: FxHashMap<Alloca<'f>, Obstacle<'f>>,
    /// The allocas to wake when an instruction is erased.
    waiting: FxHashMap<Inst<'f>, Vec<Alloca<'f>>>,
    /// The allocas that get a second look.
    hopeful: Vec<Alloca<'f>>,
    rounds: usize,
    /// How many erased instructions have been looked up.
    seen_erased: usize,
}

impl<'f> Agenda<'f> {
    /// Starts with the allocas of the stack frame. Others are fresh memory each time they run.
    pub fn new(f: &Function<'f>) -> Self {
        let allocas = f.flow.entry().instructions().filter_map(|inst| match inst.kind() {
            Kind::Alloca(alloca) if alloca.is_static() => Some(alloca),
            _ => None,
        });
        Self {
            due: allocas.collect(),
            refused: Vec::new(),
            held: FxHashMap::default(),
            waiting: FxHashMap::default(),
            hopeful: Vec::new(),
            rounds: 0,
            seen_erased: 0,
        }
    }

    pub fn next_round(&mut self, code: &Code<'f>) -> Option<Vec<Alloca<'f>>> {
        let erased = &code.erased()[mem::replace(&mut self.seen_erased, code.erased().len())..];
        let mut woken = Vec::new();
        if !self.waiting.is_empty() {
            woken.extend(erased.iter().filter_map(|inst| self.waiting.remove(inst)).flatten());
        }
        if !erased.is_empty() && self.rounds <= MAX_SECOND_LOOKS {
            woken.append(&mut self.hopeful);
        }
        self.due.extend(woken.into_iter().filter(|alloca| self.held.remove(alloca).is_some()));
        self.rounds += 1;
        Some(mem::take(&mut self.due)).filter(|due| !due.is_empty())
    }

    pub fn revisit(&mut self, alloca: Alloca<'f>) {
        self.due.push(alloca);
    }

    pub fn hold(&mut self, alloca: Alloca<'f>, obstacle: Obstacle<'f>, log: &Log) {
        log.trace(|| format!("keep {}: {}: {}", *alloca, obstacle.reason, obstacle.at));
        self.refused.push(alloca);
        self.held.insert(alloca, obstacle);
        self.waiting.entry(obstacle.at).or_default().push(alloca);
        if matches!(obstacle.reason, Reason::Choice | Reason::Size | Reason::VariableIndex) {
            self.hopeful.push(alloca);
        }
    }

    /// As [`Self::hold`], and wakes it also when a copy is cut for the sake of its other end.
    pub fn hold_for_copies(&mut self, uses: &Uses<'f>, obstacle: Obstacle<'f>, log: &Log) {
        self.hold(uses.alloca, obstacle, log);
        for slice in uses.slices.iter().filter(|slice| matches!(slice.role, Role::Copy(..))) {
            self.waiting.entry(slice.role.user()).or_default().push(uses.alloca);
        }
    }

    /// Says why each alloca that is left had to stay.
    pub fn report(mut self, f: &Function<'f>) {
        for alloca in self.refused {
            if let Some(obstacle) = self.held.remove(&alloca) {
                report::kept(f, alloca, obstacle);
            }
        }
    }
}
