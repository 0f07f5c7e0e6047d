//! Why some memory stays memory.

use std::fmt;

use passes_kit::ir::Inst;

#[derive(Clone, Copy)]
pub struct Obstacle<'f> {
    pub at: Inst<'f>,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// With what there are too many of.
    Budget(&'static str),
    Choice,
    CopiedOnly,
    Escapes,
    PassesThrough,
    Readers,
    Sanitizer,
    Size,
    Types,
    VariableIndex,
    Volatile,
}

impl Reason {
    pub fn at<'f>(self, at: impl Into<Inst<'f>>) -> Obstacle<'f> {
        Obstacle { at: at.into(), reason: self }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Budget(what) => return write!(out, "it is over the budget for {what}"),
            Self::Choice => "it is reached through a choice of pointers that cannot be unfolded",
            Self::CopiedOnly => "it is only copied, and fits no register",
            Self::Escapes => "its address escapes",
            Self::PassesThrough => {
                "it passes bytes from one copy to another, and some may be poison"
            }
            Self::Readers => "its address goes to something that reads or compares it",
            Self::Sanitizer => "a sanitizer is to see its accesses as they are",
            Self::Size => "it, or an access to it, has no usable size",
            Self::Types => "its accesses have no type in common",
            Self::VariableIndex => "it is written at a variable offset",
            Self::Volatile => "it has a volatile access",
        })
    }
}
