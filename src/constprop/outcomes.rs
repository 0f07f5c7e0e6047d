//! Which way a choice may go, and what comes of merging its alternatives.

use super::fact::Fact;
use passes_kit::ir::Layout;

impl<'f> Fact<'f> {
    /// What holds of a phi or a select of these. `undef` may be taken for their one constant,
    /// because that constant then replaces the instruction. It is within no other fact.
    pub fn merge<'a>(facts: impl Iterator<Item = &'a Self>, layout: Layout<'f>) -> Self
    where
        'f: 'a,
    {
        let (mut merged, mut undef) = (Fact::Never, None);
        for fact in facts {
            match fact {
                Fact::Any => return Fact::Any,
                _ if fact.is_undef() => undef = Some(fact),
                _ => merged = merged.join(fact, layout),
            }
        }
        match (undef, merged) {
            (None, merged) => merged,
            (Some(undef), Fact::Never) => undef.clone(),
            (Some(_), merged @ Fact::Range(_)) if merged.is_constant() => merged,
            (Some(_), Fact::Constant(constant)) if constant.is_never_poison() => {
                Fact::Constant(constant)
            }
            _ => Fact::Any,
        }
    }

    /// Whether a branch on it is defined, as one on `undef` or poison is not.
    pub fn is_defined(&self) -> bool {
        !self.is_never() && !self.is_undef()
    }

    /// Whether a branch's condition may be this constant.
    pub fn may_equal(&self, case: &Self) -> bool {
        match (self, case) {
            (Fact::Range(range), Fact::Range(case)) => range.intersect(*case).is_some(),
            (Fact::Constant(constant), _) if constant.is_int_constant() => self == case,
            _ => self.is_defined(),
        }
    }

    /// Whether a branch's condition may be other than all of these distinct constants.
    pub fn may_differ<'a>(&self, cases: impl Iterator<Item = &'a Self>) -> bool
    where
        'f: 'a,
    {
        let possible = match self {
            Fact::Range(range) => range.count(),
            Fact::Constant(constant) if constant.is_int_constant() => 1,
            _ => return self.is_defined(),
        };
        (cases.filter(|case| self.may_equal(case)).count() as u128) < possible
    }
}
