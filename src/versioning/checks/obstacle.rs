//! Why a check stays in its loop, in the words of its remark.

use std::fmt;

use crate::versioning::nest::recurrence::Unknown;
use passes_kit::analysis::versioning::CopyBlocker;
use passes_kit::ir::{Inst, Kind};

#[derive(Clone, Copy)]
pub enum Obstacle<'f> {
    Unknown(Unknown<'f>),
    NoCount,
    Conditional,
    Copy(CopyBlocker<'f>),
    Unprofitable,
}

impl Obstacle<'_> {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown(Unknown::Irregular(_)) => "NoBound",
            Self::Unknown(Unknown::Clobbered(..)) => "Clobbered",
            Self::Unknown(Unknown::Unsafe(_)) => "UnsafeLoad",
            Self::Unknown(Unknown::Budget) => "Budget",
            Self::NoCount => "NoCount",
            Self::Conditional => "Conditional",
            Self::Copy(CopyBlocker::LeftAlone) => "LeftAlone",
            Self::Copy(_) => "CannotCopy",
            Self::Unprofitable => "Unprofitable",
        }
    }
}

impl fmt::Display for Obstacle<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at =
            |inst: Inst<'_>| inst.source_location().map_or(String::new(), |it| format!(" at {it}"));
        match *self {
            Self::Unknown(Unknown::Irregular(inst)) => {
                let what = match inst.kind() {
                    Kind::Load(_) => "a value that is loaded".to_owned(),
                    Kind::Phi(_) => "a variable that does not move by fixed steps".to_owned(),
                    Kind::Call(_) => "the result of a call".to_owned(),
                    _ => format!("the result of `{}`", inst.opcode()),
                };
                write!(out, "it depends on {what}{}", at(inst))
            }
            Self::Unknown(Unknown::Clobbered(load, writer)) => {
                write!(
                    out,
                    "it depends on a load{}, whose memory {} may change",
                    at(load),
                    writer.summary()
                )
            }
            Self::Unknown(Unknown::Unsafe(load)) => {
                write!(out, "it depends on a load{} that might trap before the loop", at(load))
            }
            Self::Unknown(Unknown::Budget) => out.write_str("the loop is too large to be read"),
            Self::NoCount => out.write_str("the loop's trip count is not known"),
            Self::Conditional => {
                out.write_str("a condition on a counter keeps it from some iterations")
            }
            Self::Copy(blocker) => blocker.fmt(out),
            Self::Unprofitable => out.write_str("that would cost more time or code than it saves"),
        }
    }
}
