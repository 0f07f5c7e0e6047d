//! Why a loop stays whole, in the words of its remark.

use std::fmt;

use passes_kit::Log;
use passes_kit::ir::{Block, CloneBlocker, Inst, Remarks};

#[derive(Clone, Copy)]
pub enum Obstacle<'f> {
    AlreadySplit,
    Sanitized,
    CannotCopy(CloneBlocker, Inst<'f>),
    Irreducible,
    TooDeep,
    NoPreheader,
    DeadExit,
    Budget,
    NoCount,
    NoCondition,

    // The cost model's.
    OptimisedForSize,
    Hinted,
    LeavesEarly,
    Short,
    Cold,
    TooLarge,
    LittleGain,
}

impl<'f> Obstacle<'f> {
    /// `at` is the instruction at which the remark points.
    pub fn report(self, header: Block<'f>, at: Inst<'f>, remarks: Remarks<'f>, log: &Log) {
        log.trace(|| format!("the loop at {header} stays whole: {self}"));
        remarks.missed(self.name(), at, || format!("did not split the loop: {self}"));
    }

    fn name(self) -> &'static str {
        match self {
            Self::AlreadySplit => "AlreadySplit",
            Self::Sanitized => "Sanitized",
            Self::CannotCopy(..) => "CannotCopy",
            Self::Irreducible | Self::NoPreheader | Self::DeadExit => "Shape",
            Self::Budget | Self::TooDeep => "Budget",
            Self::NoCount => "NoCount",
            Self::NoCondition => "NoCondition",
            Self::OptimisedForSize
            | Self::Hinted
            | Self::LeavesEarly
            | Self::Short
            | Self::Cold
            | Self::TooLarge
            | Self::LittleGain => "Unprofitable",
        }
    }
}

impl fmt::Display for Obstacle<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::AlreadySplit => "it is a part of one that was split",
            Self::Sanitized => "a sanitizer is to see its accesses and conditions as they are",
            Self::CannotCopy(ban, inst) => {
                let why = match ban {
                    CloneBlocker::Convergent => "is convergent",
                    CloneBlocker::NoDuplicate => "is noduplicate",
                    CloneBlocker::Token => "gives or takes a token",
                    CloneBlocker::Alloca => "is an alloca",
                    CloneBlocker::IndirectJump => "takes part in an indirect jump",
                    _ => "is of a special kind",
                };
                return write!(out, "{} {why}, and may not be copied", inst.summary());
            }
            Self::Irreducible => "it holds a cycle with several entries",
            Self::TooDeep => "it has too many levels of loops within it",
            Self::NoPreheader => "it cannot be given a preheader and a single latch",
            Self::DeadExit => "one of its exits is never taken",
            Self::Budget => "the function's budget of questions to ScalarEvolution is spent",
            Self::NoCount => "its trip count is not known",
            Self::NoCondition => "no condition in it flips at a point that can be computed",
            Self::OptimisedForSize => "the function is optimised for size",
            Self::Hinted => "its metadata rules out further transformations",
            Self::LeavesEarly => "it may leave early",
            Self::Short => "it makes too few iterations",
            Self::Cold => "it is cold",
            Self::TooLarge => "that would add too much code",
            Self::LittleGain => "that would save too little of each iteration",
        })
    }
}
