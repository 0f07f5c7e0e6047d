//! Why a loop may not be copied, in the words of its remark.

use std::fmt;

use passes_kit::analysis::cost::Eagerness;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::versioning::is_left_alone;
use passes_kit::ir::{Function, Inst};

#[derive(Clone, Copy)]
pub enum Blocker<'f> {
    MayNotGrow,
    LeftAlone,
    Instruction(Inst<'f>),
    Shape,
}

impl<'f> Blocker<'f> {
    pub fn of(f: &Function<'f>, body: &Body<'f>, eagerness: Eagerness) -> Option<Self> {
        match body.clone_blocker() {
            _ if !eagerness.may_copy(f) => Some(Self::MayNotGrow),
            _ if is_left_alone(body) => Some(Self::LeftAlone),
            Some((_, inst)) => Some(Self::Instruction(inst)),
            None => {
                (body.preheader.is_none() || body.is_irreducible(&f.flow)).then_some(Self::Shape)
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::MayNotGrow => "Unprofitable",
            Self::LeftAlone => "LeftAlone",
            Self::Instruction(_) | Self::Shape => "CannotCopy",
        }
    }
}

impl fmt::Display for Blocker<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MayNotGrow => out.write_str("the function is optimised for size, or sanitized"),
            Self::LeftAlone => {
                out.write_str("the loop has two versions already, or its metadata rules that out")
            }
            Self::Instruction(inst) => write!(out, "{} may not be copied", inst.summary()),
            Self::Shape => out.write_str("the loop has no single entry and latch"),
        }
    }
}
