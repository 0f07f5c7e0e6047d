//! Terms: interned expressions. The nodes that have one term are a congruence class.
//!
//! A term is a formula over *leaves*, which are the values that the pass cannot see into, and over
//! states of memory. It carries no flags. Its leaves dominate every node that has it, so it means
//! the same wherever it is written.
//!
//! Constant addends are gathered at the outside. So `&a[i + 1].y` and `(char *)&a[i] + 12` may be
//! one term, and two addresses with one base are a known distance apart.

use std::hash::BuildHasher;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, entity_impl};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::body::{NodeId, Operator};
use passes_kit::analysis::Outcomes;
use passes_kit::ir::{BinaryOp, Type};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);
entity_impl!(Term, "term");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Formula<'f> {
    Leaf,
    /// An integer or a pointer plus a constant other than zero, which wraps at so many bits.
    Sum {
        base: Term,
        constant: i64,
        bits: u8,
    },
    /// A pointer plus `index * stride`.
    Index {
        base: Term,
        index: Term,
        stride: i64,
    },
    /// Two terms in order. Longer lists of operands nest to the left.
    Pair(Term, Term),
    /// An operator on one operand; or a comparison, on a pair.
    Unary(Operator, Term),
    Binary(Operator, Term, Term),
    Freeze(Term),
    Load {
        address: Term,
        memory: NodeId,
        ty: Type<'f>,
        is_atomic: bool,
    },
    /// A call that only reads.
    Reading {
        call: Term,
        memory: NodeId,
    },
}

struct Entry<'f> {
    formula: Formula<'f>,
    born: NodeId,
    root: Term,
    everywhere: PackedOption<NodeId>,
}

#[derive(Default)]
pub struct Terms<'f> {
    entries: PrimaryMap<Term, Entry<'f>>,
    /// All but the leaves, by their formulas. Without a copy of those, the table fits the cache.
    interned: HashTable<Term>,
}

impl<'f> Terms<'f> {
    pub fn with_capacity(nodes: usize) -> Self {
        let interned = HashTable::with_capacity(nodes);
        Self { entries: PrimaryMap::with_capacity(2 * nodes), interned }
    }

    /// A new leaf, for a node that has its value from `since` on.
    pub fn add_leaf(&mut self, node: NodeId, since: NodeId) -> Term {
        let root = self.entries.next_key();
        self.entries.push(Entry {
            formula: Formula::Leaf,
            born: since,
            root,
            everywhere: node.into(),
        })
    }

    #[inline]
    pub fn intern(&mut self, formula: Formula<'f>) -> Term {
        let hash = FxBuildHasher.hash_one(formula);
        if let Some(&known) = self.interned.find(hash, |&term| self.formula(term) == formula) {
            return known;
        }
        let term = self.entries.push(self.entry_for(formula));
        let rehash = |&term: &Term| FxBuildHasher.hash_one(self.entries[term].formula);
        self.interned.insert_unique(hash, term, rehash);
        term
    }

    fn entry_for(&self, formula: Formula<'f>) -> Entry<'f> {
        let (born, own) = (|term| self.born(term), self.entries.next_key());
        let (born, root) = match formula {
            Formula::Leaf => unreachable!("leaves are not interned"),
            Formula::Sum { base, .. } => (born(base), self.root(base)),
            Formula::Index { base, index, .. } => (born(base).max(born(index)), self.root(base)),
            Formula::Pair(left, right) | Formula::Binary(_, left, right) => {
                (born(left).max(born(right)), own)
            }
            Formula::Unary(_, operand) | Formula::Freeze(operand) => (born(operand), own),
            Formula::Load { address: term, memory, .. }
            | Formula::Reading { call: term, memory } => (born(term).max(memory), own),
        };
        Entry { formula, born, root, everywhere: None.into() }
    }

    pub fn formula(&self, term: Term) -> Formula<'f> {
        self.entries[term].formula
    }

    /// The last of its leaves and states of memory. From there on the term does not change.
    pub fn born(&self, term: Term) -> NodeId {
        self.entries[term].born
    }

    /// An address without its indices and offsets.
    pub fn root(&self, term: Term) -> Term {
        self.entries[term].root
    }

    /// A node that has the term wherever it means anything: a leaf's own, or a constant.
    pub fn everywhere(&self, term: Term) -> Option<NodeId> {
        self.entries[term].everywhere.expand()
    }

    /// A term as a base and a constant addend.
    pub fn split(&self, term: Term) -> (Term, i64) {
        match self.formula(term) {
            Formula::Sum { base, constant, .. } => (base, constant),
            _ => (term, 0),
        }
    }

    /// How far `to` lies beyond `from`, if they have one base.
    pub fn distance(&self, from: Term, to: Term) -> Option<i64> {
        let [(base, start), (other_base, end)] = [from, to].map(|term| self.split(term));
        end.checked_sub(start).filter(|_| base == other_base)
    }

    pub fn sum(&mut self, term: Term, addend: i64, bits: u8) -> Term {
        let (base, constant) = self.split(term);
        match wrap(constant.wrapping_add(addend), bits) {
            0 => base,
            constant => self.intern(Formula::Sum { base, constant, bits }),
        }
    }

    /// A pointer plus `fields` and the indices, each of which comes with its number if that is
    /// known, and with its stride.
    pub fn address(
        &mut self,
        pointer: Term,
        fields: i64,
        indices: impl Iterator<Item = ((Term, Option<i64>), i64)>,
        bits: u8,
    ) -> Term {
        let (mut base, offset) = self.split(pointer);
        let mut offset = offset.wrapping_add(fields);
        for ((index, number), stride) in indices.filter(|&(_, stride)| stride != 0) {
            // A narrower index wraps before it is extended, so its addend must stay inside.
            let (variable, steps) = match (number, self.formula(index)) {
                (Some(number), _) => (None, number),
                (_, Formula::Sum { base, constant, bits: own }) if own == bits => {
                    (Some(base), constant)
                }
                _ => (Some(index), 0),
            };
            offset = offset.wrapping_add(steps.wrapping_mul(stride));
            if let Some(index) = variable {
                base = self.intern(Formula::Index { base, index, stride });
            }
        }
        self.sum(base, offset, bits)
    }

    /// The pair of two compared values, oldest first, and how they must relate in that order.
    pub fn relation(&mut self, outcomes: Outcomes, left: Term, right: Term) -> (Term, Outcomes) {
        let outcomes = if left <= right { outcomes } else { outcomes.swapped() };
        (self.intern(Formula::Pair(left.min(right), left.max(right))), outcomes)
    }

    /// The term of an operator that has no algebra but, perhaps, commutativity.
    pub fn apply(&mut self, operator: Operator, mut operands: impl Iterator<Item = Term>) -> Term {
        let is_commutative = match operator {
            Operator::Binary(op, _) => BinaryOp::is_commutative(op),
            Operator::Other { is_commutative, .. } => is_commutative,
            _ => false,
        };
        let first = operands.next().expect("even a call has its callee");
        let (mut left, mut right) = match operands.next() {
            None => return self.intern(Formula::Unary(operator, first)),
            Some(second) if is_commutative => (first.min(second), first.max(second)),
            Some(second) => (first, second),
        };
        for next in operands {
            (left, right) = (self.intern(Formula::Pair(left, right)), next);
        }
        self.intern(Formula::Binary(operator, left, right))
    }
}

/// The signed number that has the same low bits.
pub fn wrap(number: i64, bits: u8) -> i64 {
    number << (64 - bits) >> (64 - bits)
}
