//! The nodes to visit, in order. One that lies behind the present node waits for the next sweep, so
//! that a phi with many entries is visited once for all of them.

use cranelift_entity::EntityRef;

use crate::constprop::network::NodeId;

/// A bit for each node, and above those a bit for each word that is not zero.
pub struct Queue {
    nodes: Vec<u64>,
    words: Vec<u64>,
    /// Where the sweep goes on.
    next: usize,
    length: usize,
}

impl Queue {
    pub fn new(nodes: usize) -> Self {
        Self {
            nodes: vec![0; nodes / 64 + 1],
            words: vec![0; nodes / 4096 + 2],
            next: 0,
            length: 0,
        }
    }

    pub fn push(&mut self, node: NodeId) {
        let (word, bit) = (node.index() / 64, 1 << (node.index() % 64));
        self.length += usize::from(self.nodes[word] & bit == 0);
        self.nodes[word] |= bit;
        self.words[word / 64] |= 1 << (word % 64);
    }

    pub fn pop(&mut self) -> Option<NodeId> {
        let node = first_in_word(&self.nodes, self.next)
            .or_else(|| first_in_word(&self.nodes, 64 * self.word_after(self.next / 64)?))?;
        let word = node / 64;
        self.nodes[word] &= !(1 << (node % 64));
        self.words[word / 64] &= !(u64::from(self.nodes[word] == 0) << (word % 64));
        (self.next, self.length) = (node + 1, self.length - 1);
        Some(NodeId::new(node))
    }

    /// Returns whether there is anything to visit.
    pub fn start_sweep(&mut self) -> bool {
        self.next = 0;
        self.length > 0
    }

    fn word_after(&self, word: usize) -> Option<usize> {
        let mut later = ((word + 1) / 64 + 1..self.words.len()).map(|group| 64 * group);
        first_in_word(&self.words, word + 1)
            .or_else(|| later.find_map(|start| first_in_word(&self.words, start)))
    }
}

/// The first bit that is set from `start` to the end of its word.
fn first_in_word(bits: &[u64], start: usize) -> Option<usize> {
    let rest = bits[start / 64] >> (start % 64);
    (rest != 0).then(|| start + rest.trailing_zeros() as usize)
}
