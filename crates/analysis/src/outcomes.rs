//! A comparison as the set of ways in which two values may relate for it to hold.

use std::ops::BitAnd;

use passes_ir::{FloatPredicate, Inst, Kind, Predicate, Sign};

/// A comparison, as the set of ways in which two values may relate for it to hold.
///
/// Two integers or pointers are equal, or ordered one way as signed and one way as unsigned: five
/// outcomes. Two floats are equal, greater, less or unordered: four. One comparison implies another
/// of the same values exactly when its set is a subset, and `&` gives the set in which both hold.
/// Sets for integers and for floats must not be mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcomes {
    set: u8,
    all: u8,
}

// Floats use the first four. Integers use the second and third where both orders agree.
const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
const UNORDERED: u8 = 8;
const GREATER_IF_SIGNED: u8 = 16;
const LESS_IF_SIGNED: u8 = 32;

impl Outcomes {
    /// The outcomes for which an `icmp` with this predicate is true.
    pub fn of(predicate: Predicate) -> Self {
        let all = EQUAL | GREATER | LESS | GREATER_IF_SIGNED | LESS_IF_SIGNED;
        match predicate {
            Predicate::Equal => Self { set: EQUAL, all },
            Predicate::Less(Sign::Signed) => Self { set: LESS | LESS_IF_SIGNED, all },
            Predicate::Less(Sign::Unsigned) => Self { set: LESS | GREATER_IF_SIGNED, all },
            Predicate::Greater(_) => Self::of(predicate.swapped()).swapped(),
            _ => Self::of(predicate.inverse()).inverse(),
        }
    }

    /// The outcomes for which an `icmp` or an `fcmp` is true. `None` for any other instruction.
    pub fn of_comparison(inst: Inst<'_>) -> Option<Self> {
        let FloatPredicate { equal, greater, less, unordered } = match inst.kind() {
            Kind::IntCompare(predicate) => return Some(Self::of(predicate)),
            Kind::FloatCompare(predicate) => predicate,
            _ => return None,
        };
        let outcomes = [(equal, EQUAL), (greater, GREATER), (less, LESS), (unordered, UNORDERED)];
        let set = outcomes.into_iter().filter(|&(holds, _)| holds).map(|(_, bit)| bit).sum();
        Some(Self { set, all: EQUAL | GREATER | LESS | UNORDERED })
    }

    /// The outcomes for which the comparison is false.
    pub fn inverse(self) -> Self {
        Self { set: self.all & !self.set, ..self }
    }

    /// The same relation, of the values in the other order.
    pub fn swapped(self) -> Self {
        let (greater, less) = (GREATER | GREATER_IF_SIGNED, LESS | LESS_IF_SIGNED);
        let set = self.set & !(greater | less) | (self.set & greater) << 1 | (self.set & less) >> 1;
        Self { set, ..self }
    }

    /// Whether it holds for equal values and no others, as `icmp eq` and `fcmp oeq` do. Equal
    /// floats may still be `0.0` and `-0.0`, and equal pointers may differ in provenance.
    pub fn is_equality(self) -> bool {
        self.set == EQUAL
    }

    /// The outcomes that comparing a value with itself can have: equal, and for floats also
    /// unordered. Of `self`, it matters only whether it compares floats.
    pub fn reflexive(self) -> Self {
        Self { set: self.all & (EQUAL | UNORDERED), ..self }
    }

    /// Given that this holds of two values, whether `question` does. `None` if either is possible.
    pub fn decides(self, question: Self) -> Option<bool> {
        match self.set & question.set {
            0 => Some(false),
            common => (common == self.set).then_some(true),
        }
    }
}

impl BitAnd for Outcomes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self { set: self.set & other.set, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(predicate: Predicate, left: i8, right: i8) -> bool {
        match predicate {
            Predicate::Equal => left == right,
            Predicate::Less(Sign::Signed) => left < right,
            Predicate::Less(Sign::Unsigned) => (left as u8) < right as u8,
            Predicate::Greater(_) => holds(predicate.swapped(), right, left),
            _ => !holds(predicate.inverse(), left, right),
        }
    }

    #[test]
    fn one_comparison_decides_another_exactly_when_all_numbers_agree() {
        use Predicate::*;
        let orders = [Less, AtMost, Greater, AtLeast];
        let signed = orders.iter().flat_map(|order| [order(Sign::Signed), order(Sign::Unsigned)]);
        let predicates: Vec<_> = signed.chain([Equal, NotEqual]).collect();
        let pairs: Vec<_> =
            (-2..2).flat_map(|left| (-2..2).map(move |right| (left, right))).collect();
        for &known in &predicates {
            assert_eq!(Outcomes::of(known).swapped(), Outcomes::of(known.swapped()));
            for &asked in &predicates {
                let possible = pairs.iter().filter(|&&(left, right)| holds(known, left, right));
                let mut answers: Vec<_> =
                    possible.map(|&(left, right)| holds(asked, left, right)).collect();
                answers.dedup();
                let expected = (answers.len() == 1).then(|| answers[0]);
                assert_eq!(Outcomes::of(known).decides(Outcomes::of(asked)), expected);
            }
        }
    }
}
