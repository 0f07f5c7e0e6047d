//! The nodes to visit, in order. One that lies behind the present node waits for the next sweep, so
//! that a phi with many entries is visited once for all of them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use cranelift_entity::SecondaryMap;

use crate::constprop::network::NodeId;

#[derive(Default)]
pub struct Queue {
    this_sweep: BinaryHeap<Reverse<NodeId>>,
    next_sweep: Vec<Reverse<NodeId>>,
    is_queued: SecondaryMap<NodeId, bool>,
}

impl Queue {
    pub fn push(&mut self, node: NodeId, present: NodeId) {
        match mem::replace(&mut self.is_queued[node], true) {
            true => {}
            false if node > present => self.this_sweep.push(Reverse(node)),
            false => self.next_sweep.push(Reverse(node)),
        }
    }

    pub fn pop(&mut self) -> Option<NodeId> {
        let Reverse(node) = self.this_sweep.pop()?;
        self.is_queued[node] = false;
        Some(node)
    }

    /// Returns whether there is anything to visit.
    pub fn start_sweep(&mut self) -> bool {
        self.this_sweep.extend(self.next_sweep.drain(..));
        !self.this_sweep.is_empty()
    }
}
