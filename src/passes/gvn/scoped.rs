//! A table whose entries each hold from some point on, throughout the code that it dominates.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::body::{NodeId, Point};
use super::terms::Term;
use crate::llvm::Dominators;

/// The budget: how many of a term's entries a search passes. Entries rarely nest, so the first
/// nearly always decides.
const MAX_PASSED: usize = 8;

#[derive(Clone, Copy)]
struct Entry<T> {
    /// The numbers of the blocks that it covers, in the dominator tree.
    first: u32,
    end: u32,
    since: NodeId,
    value: T,
}

pub struct Scoped<'a, T: Copy> {
    tree: &'a Dominators,
    /// Each list is sorted by `first`, then by `since`.
    entries: SecondaryMap<Term, SmallVec<[Entry<T>; 1]>>,
    added: Vec<(Term, Point)>,
}

impl<'a, T: Copy> Scoped<'a, T> {
    pub fn new(tree: &'a Dominators) -> Self {
        Self { tree, entries: SecondaryMap::new(), added: Vec::new() }
    }

    /// Adds an entry that holds after `point`.
    pub fn insert(&mut self, term: Term, point: Point, value: T) {
        let (blocks, place) = (self.tree.subtree(point.block), self.count_through(term, point));
        let entry = Entry { first: blocks.start, end: blocks.end, since: point.node, value };
        self.entries[term].insert(place, entry);
        self.added.push((term, point));
    }

    /// The innermost entry that holds just before `point`.
    #[inline]
    pub fn get(&self, term: Term, point: Point) -> Option<T> {
        let entries = &self.entries[term];
        if entries.is_empty() {
            return None;
        }
        let number = self.tree.number(point.block);
        let earlier =
            entries.partition_point(|entry| (entry.first, entry.since) < (number, point.node));
        let mut nearest = entries[..earlier].iter().rev().take(MAX_PASSED);
        nearest.find(|entry| number < entry.end).map(|entry| entry.value)
    }

    /// The greatest number below `number` of a block in which an entry for the term begins.
    pub fn last_before(&self, term: Term, number: u32) -> Option<u32> {
        let entries = &self.entries[term];
        entries[..entries.partition_point(|entry| entry.first < number)]
            .last()
            .map(|entry| entry.first)
    }

    /// Removes the latest entry that was inserted at `point`.
    pub fn remove(&mut self, term: Term, point: Point) {
        if let Some(place) = self.count_through(term, point).checked_sub(1)
            && self.entries[term][place].since == point.node
        {
            self.entries[term].remove(place);
        }
    }

    /// Forgets what was inserted at `node` and later, given that insertions went in order.
    pub fn rewind(&mut self, node: NodeId) {
        while let Some((term, point)) = self.added.pop_if(|(_, point)| point.node >= node) {
            self.remove(term, point);
        }
    }

    fn count_through(&self, term: Term, point: Point) -> usize {
        let key = (self.tree.number(point.block), point.node);
        self.entries[term].partition_point(|entry| (entry.first, entry.since) <= key)
    }
}
