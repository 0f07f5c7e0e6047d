//! Whether a copy can run where the value might not have been needed.

use std::iter;

use super::Planner;
use crate::llvm::{Kind, Load};
use crate::passes::gvn::body::{EdgeId, NodeId, Op, Point};
use crate::passes::gvn::terms::Term;

/// The budget: how many stores may lie between an access and a load that it vouches for.
const MAX_STORES: usize = 16;

impl<'f> Planner<'_, '_, 'f> {
    pub(super) fn can_speculate(&self, form: NodeId, edge: EdgeId) -> bool {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let inst = body.nodes[form].inst();
        let Kind::Load(load) = inst.kind() else { return inst.is_speculatable() };
        let address = analysis.term(body.inputs_of(form)[0]);
        let end = body.end_of(body.edges[edge].from);
        inst.is_speculatable()
            && (self.readable.contains(&(*inst, address, edge))
                || self.was_just_accessed(load, address, end)
                || self.is_dereferenceable(load, address, end))
    }

    /// Whether an access as large and as aligned has run, and nothing since but plain stores. Those
    /// free no memory, and let no other thread do so.
    fn was_just_accessed(&self, load: Load<'f>, address: Term, end: Point) -> bool {
        let (analysis, nodes) = (&*self.analysis, &self.analysis.body.nodes);
        let before = |&state: &NodeId| match nodes[state].op {
            Op::Store(_) => Some(nodes[state].memory),
            _ => None,
        };
        let states = iter::successors(Some(analysis.body.memory_at(end)), before).take(MAX_STORES);
        analysis.neighbours(address, end).any(|access| {
            let (Op::Load(traits) | Op::Store(traits)) = nodes[access].op else { return false };
            let align = nodes[access].inst().as_access().map(|it| it.address().align.bytes());
            analysis.memory.visits[access].address == address
                && analysis.dominates(access, end)
                && load.traits().size.is_some_and(|size| Some(size) <= traits.size)
                && Some(load.address().align.bytes()) <= align
                && states.clone().any(|state| state == nodes[access].memory)
        })
    }

    fn is_dereferenceable(&self, load: Load<'f>, address: Term, end: Point) -> bool {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let (base, offset) = analysis.terms.split(address);
        let terminator = body.nodes[body.blocks[end.block].terminator].inst();
        let base = analysis.terms.everywhere(base).map(|base| body.nodes[base].value);
        base.zip(u64::try_from(offset).ok()).is_some_and(|(base, offset)| {
            analysis.f.flow.can_speculate(load, base, offset, terminator)
        })
    }
}
