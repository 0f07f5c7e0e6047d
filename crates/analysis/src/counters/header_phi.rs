//! A phi of a loop's header, as its first value and its next.

use smallvec::SmallVec;

use passes_ir::{BlockId, Flow, Phi, Value};

/// The entries of a phi that heads a loop.
#[derive(Clone, Debug)]
pub struct HeaderPhi<'f> {
    /// Its value in the first trip.
    pub start: Value<'f>,
    /// Each latch, with the value that it gives to the next trip. There is at least one.
    pub next: SmallVec<[(BlockId, Value<'f>); 1]>,
}

impl<'f> HeaderPhi<'f> {
    /// `None` if no back edge leads to its block, or if it starts in several ways.
    pub fn of(flow: &Flow<'f>, phi: Phi<'f>) -> Option<Self> {
        let (graph, tree) = (flow.graph(), flow.dominators());
        let header = graph.id(phi.block());
        let (mut start, mut next) = (None, SmallVec::new());
        for (from, value) in phi.incoming() {
            match graph.id(from) {
                from if !tree.is_reachable(from) => {}
                from if tree.dominates(header, from) => next.push((from, value)),
                _ if *start.get_or_insert(value) == value => {}
                _ => return None,
            }
        }
        Some(Self { start: start.filter(|_| !next.is_empty())?, next })
    }
}
