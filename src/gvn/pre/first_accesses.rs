//! Where each piece of memory is first accessed. Above that, a search for a load is hopeless, and
//! most searches would end so.

use rustc_hash::FxHashMap;

use crate::gvn::body::{NodeId, Op};
use crate::gvn::terms::Term;
use crate::gvn::values::Values;

/// Memory is counted in grains of four bytes. An access of more than so many covers its whole base.
const MAX_GRAINS: u64 = 8;

#[derive(Default)]
pub struct FirstAccesses {
    grains: FxHashMap<(Term, i64), NodeId>,
    bases: FxHashMap<Term, NodeId>,
}

impl FirstAccesses {
    pub fn of(values: &Values<'_, '_>, live: &[NodeId]) -> Self {
        let mut first_accesses = Self::default();
        first_accesses.grains.reserve(live.len() / 3);
        for &node in live {
            let size = match values[node].op {
                Op::Load(_) if values.leader(node) != node => continue,
                Op::Load(access) | Op::OrderedLoad(access) | Op::Store(access) => access.size,
                Op::Fill | Op::Transfer => None,
                _ => continue,
            };
            let pointer = values.inputs(node)[usize::from(matches!(values[node].op, Op::Store(_)))];
            first_accesses.add(values.terms().split(values.term(pointer)), size, node);
        }
        first_accesses
    }

    pub fn add(&mut self, (base, offset): (Term, i64), size: Option<u32>, node: NodeId) {
        let note = |first: &mut NodeId| *first = node.min(*first);
        match size.filter(|&size| u64::from(size) <= 4 * MAX_GRAINS) {
            Some(size) => {
                for grain in offset >> 2..=offset.saturating_add(i64::from(size) - 1) >> 2 {
                    note(self.grains.entry((base, grain)).or_insert(node));
                }
            }
            None => note(self.bases.entry(base).or_insert(node)),
        }
    }

    pub fn first(&self, (base, offset): (Term, i64)) -> Option<NodeId> {
        self.grains
            .get(&(base, offset >> 2))
            .into_iter()
            .chain(self.bases.get(&base))
            .min()
            .copied()
    }
}
