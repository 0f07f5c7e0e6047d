//! Why a value stays, and the remark that says so.

use crate::gvn::body::{NodeId, Op};
use crate::gvn::known::Known;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// Nothing suggests that a path to it has computed it.
    Unsearched,
    /// The paths to it lack it.
    Absent,
    /// An operand has no value before the join, or memory is written after it.
    Untranslatable,
    /// Some path may have it, but those that lack it are too many or too frequent.
    Scattered,
    NotAnticipated,
    MayTrap,
    Funclet,
    Unsplittable,
    OnLoopEdge,
    TooManyCopies,
    Disabled,
    BelongsWithUser,
    Carried,
    RegisterPressure,
    Budget,
}

impl Obstacle {
    /// Whether paths lack the value, so that they will usually lack its users too.
    pub fn is_lack(self) -> bool {
        matches!(self, Self::Absent | Self::Scattered | Self::Untranslatable)
    }

    /// A stable name and a message, unless nothing suggested that the value could go.
    fn explanation(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            Self::Unsearched | Self::Absent | Self::Untranslatable => return None,
            Self::Scattered => ("SeveralCopies", "its copies would be too many, or run too often"),
            Self::NotAnticipated => {
                ("LongerPath", "a copy might run on a path that does not need it")
            }
            Self::MayTrap => ("MayTrap", "a copy might trap where the original would not have run"),
            Self::Funclet => ("Funclet", "a call cannot be copied in a function with funclets"),
            Self::Unsplittable => {
                ("UnsplittableEdge", "the edge that needs a copy cannot be split")
            }
            Self::OnLoopEdge => ("LoopEdge", "a copy would run in every iteration of the loop"),
            Self::TooManyCopies => ("OperandCopies", "its operands would need copies too"),
            Self::Disabled => {
                ("Disabled", "a parameter or a sanitizer forbids the copy that it needs")
            }
            Self::BelongsWithUser => {
                ("BelongsWithUser", "it is cheaper beside its user than in a phi")
            }
            Self::Carried => ("Carried", "a phi would carry it from one iteration to the next"),
            Self::RegisterPressure => {
                ("Crowded", "too many values want a register at the join before it")
            }
            Self::Budget => ("Budget", "the search for it ran out of budget"),
        })
    }

    pub fn report(self, known: &Known<'_, '_>, node: NodeId) {
        let (values, remarks) = (&known.values, known.values.function().remarks);
        if !remarks.are_wanted() {
            return;
        }
        let (inst, is_load) = (values[node].inst(), values.body().is_load(node));
        if let Some((name, why)) = self.explanation() {
            let what = if is_load { "a load" } else { "an expression" };
            remarks.missed(name, inst, || format!("{what} stays: {why}"));
        } else if known.memory.was_cut_short(node) {
            remarks.missed("Budget", inst, || {
                "a load stays: too many writes lie before it".to_owned()
            });
        } else if is_load && let Some(writer) = clobber_of(known, node) {
            remarks.missed("Clobbered", inst, || {
                format!("a repeated load stays: its memory may be written by {writer}")
            });
        }
    }
}

/// What may have written a load's memory since an earlier access to it, if there was one.
fn clobber_of(Known { values, memory, .. }: &Known<'_, '_>, load: NodeId) -> Option<String> {
    let visit = memory.accesses()[load];
    memory.accesses().earlier_at(values, visit.address, values.body().before(load)).next()?;
    Some(match values[visit.state].op {
        Op::Top => "one of the paths that meet before it".to_owned(),
        _ => values[visit.state].inst().summary(),
    })
}
