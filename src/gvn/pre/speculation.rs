//! Whether a load can run where its value might not have been needed.
//!
//! That some term is a valid address is not enough, for a value with that term may be poison. So
//! the load takes its address from the very pointer that vouches for it.

use std::iter;

use super::Planner;
use crate::gvn::body::{EdgeId, NodeId, Op, Point};
use crate::gvn::terms::Term;
use passes_kit::ir::Load;

/// The budget: how many stores may lie between an access and a load that it vouches for.
const MAX_STORES: usize = 16;

/// A pointer that is not poison, and the offset from it at which a load cannot trap.
#[derive(Clone, Copy)]
pub struct Voucher {
    pub pointer: NodeId,
    pub offset: i64,
}

impl<'f> Planner<'_, '_, 'f> {
    pub(super) fn voucher_for(&self, form: NodeId, edge: EdgeId) -> Option<Voucher> {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let load = body.nodes[form].inst().as_access()?.as_load()?;
        let address = analysis.term(body.inputs_of(form)[0]);
        let end = body.end_of(body.edges[edge].from);
        let noted = self.vouchers.get(&(load.into(), address, edge)).copied();
        noted
            .or_else(|| self.recent_access(load, address, end))
            .or_else(|| self.declared_object(load, address, end))
    }

    /// An access as large and as aligned, with nothing since but plain stores. Those free no
    /// memory, and let no other thread do so.
    fn recent_access(&self, load: Load<'f>, address: Term, end: Point) -> Option<Voucher> {
        let (analysis, nodes) = (&*self.analysis, &self.analysis.body.nodes);
        let before = |&state: &NodeId| match nodes[state].op {
            Op::Store(_) => Some(nodes[state].memory),
            _ => None,
        };
        let states = iter::successors(Some(analysis.body.memory_at(end)), before).take(MAX_STORES);
        let access = analysis.neighbours(address, end).find(|&access| {
            let (Op::Load(traits) | Op::Store(traits)) = nodes[access].op else { return false };
            let align = nodes[access].inst().as_access().map(|it| it.address().align.bytes());
            analysis.memory.visits[access].address == address
                && analysis.dominates(access, end)
                && load.info().size.is_some_and(|size| Some(size) <= traits.size)
                && Some(load.address().align.bytes()) <= align
                && states.clone().any(|state| state == nodes[access].memory)
        })?;
        Some(Voucher { pointer: *analysis.body.inputs_of(access).last()?, offset: 0 })
    }

    /// A global, or an argument that is `dereferenceable`.
    fn declared_object(&self, load: Load<'f>, address: Term, end: Point) -> Option<Voucher> {
        let (analysis, body) = (&*self.analysis, &self.analysis.body);
        let (base, offset) = analysis.terms.split(address);
        let pointer = analysis.terms.everywhere(base)?;
        let (base, terminator) =
            (body.nodes[pointer].value, body.nodes[body.blocks[end.block].terminator].inst());
        analysis
            .f
            .flow
            .is_dereferenceable(load, base, offset.try_into().ok()?, terminator)
            .then_some(Voucher { pointer, offset })
    }
}
