//! A table whose entries each hold from some point on, throughout the code that it dominates.

use std::num::NonZeroU32;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::body::{NodeId, Point};
use super::terms::Term;
use crate::gvn::tables::grown;
use passes_kit::ir::Dominators;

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
    lists: Vec<SmallVec<[Entry<T>; 1]>>,
    list_of: SecondaryMap<Term, Option<NonZeroU32>>,
    added: Vec<(Term, Point)>,
}

impl<'a, T: Copy> Scoped<'a, T> {
    pub fn new(tree: &'a Dominators, capacity: usize) -> Self {
        Self {
            tree,
            lists: Vec::with_capacity(capacity),
            list_of: SecondaryMap::with_capacity(3 * capacity),
            added: Vec::with_capacity(capacity),
        }
    }

    fn list(&self, term: Term) -> &[Entry<T>] {
        self.list_of[term].map_or(&[], |list| &self.lists[list.get() as usize - 1])
    }

    /// Adds an entry that holds after `point`.
    pub fn insert(&mut self, term: Term, point: Point, value: T) {
        let blocks = self.tree.subtree(point.block);
        let entry = Entry { first: blocks.start, end: blocks.end, since: point.node, value };
        match self.list_of[term] {
            Some(list) => {
                let place = self.count_through(term, point);
                self.lists[list.get() as usize - 1].insert(place, entry);
            }
            None => {
                self.lists.push(SmallVec::from_buf([entry]));
                *grown(&mut self.list_of, term) = NonZeroU32::new(self.lists.len() as u32);
            }
        }
        self.added.push((term, point));
    }

    /// The innermost entry that holds just before `point`.
    #[inline(always)]
    pub fn get(&self, term: Term, point: Point) -> Option<T> {
        self.list_of[term]?;
        self.search(self.list(term), point)
    }

    #[inline(never)]
    fn search(&self, entries: &[Entry<T>], point: Point) -> Option<T> {
        let number = self.tree.number(point.block);
        let earlier =
            entries.partition_point(|entry| (entry.first, entry.since) < (number, point.node));
        let mut nearest = entries[..earlier].iter().rev().take(MAX_PASSED);
        nearest.find(|entry| number < entry.end).map(|entry| entry.value)
    }

    /// The greatest number below `number` of a block in which an entry for the term begins.
    pub fn last_before(&self, term: Term, number: u32) -> Option<u32> {
        let entries = self.list(term);
        entries[..entries.partition_point(|entry| entry.first < number)]
            .last()
            .map(|entry| entry.first)
    }

    /// Forgets what was inserted at `node` and later, given that insertions went in order.
    pub fn rewind(&mut self, node: NodeId) {
        while let Some((term, point)) = self.added.pop_if(|(_, point)| point.node >= node) {
            let place = self.count_through(term, point) - 1;
            let list = self.list_of[term].expect("the term has this entry");
            self.lists[list.get() as usize - 1].remove(place);
        }
    }

    fn count_through(&self, term: Term, point: Point) -> usize {
        let key = (self.tree.number(point.block), point.node);
        self.list(term).partition_point(|entry| (entry.first, entry.since) <= key)
    }
}
