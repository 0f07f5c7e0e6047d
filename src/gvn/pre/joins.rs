//! Finds the next join above a point at which a term is worth looking for.
//!
//! Most joins are not: the term is the same on all their edges, and nothing computes it between
//! their dominator and them. They are leapt over, however many there are.

use std::cell::OnceCell;

use cranelift_entity::EntityRef;
use passes_kit::ir::BlockId;

use super::first_accesses::FirstAccesses;
use crate::gvn::body::{NodeId, Op, Point};
use crate::gvn::known::Known;
use crate::gvn::terms::Term;
use crate::gvn::values::Values;

pub struct Joins<'l> {
    /// The instructions that can run, in order.
    live: &'l [NodeId],
    first_accesses: OnceCell<FirstAccesses>,
}

impl<'l> Joins<'l> {
    pub fn new(live: &'l [NodeId]) -> Self {
        Self { live, first_accesses: OnceCell::new() }
    }

    /// Each block that it passes without a leap costs one of `fuel`.
    pub fn above(
        &self,
        Known { values, memory, .. }: &Known<'_, '_>,
        node: NodeId,
        point: Point,
        fuel: &mut usize,
    ) -> Option<BlockId> {
        let join = next_join(values, values.term(node), point, fuel)?;
        if values.body().is_load(node) {
            self.floor_for(values, memory.accesses()[node].address, point)?;
        }
        Some(join)
    }

    /// The node above which no search for a load from `address` need go, if it need begin at all.
    pub fn floor_for(
        &self,
        values: &Values<'_, '_>,
        address: Term,
        point: Point,
    ) -> Option<NodeId> {
        let born = values.terms().born(address);
        // Further up it is another address.
        if join_of_birth(values, address).is_some() {
            return Some(born);
        }
        let first = self
            .first_accesses
            .get_or_init(|| FirstAccesses::of(values, self.live))
            .first(values.terms().split(address))?;
        let nest = values.function().flow.loops().nest(point.block);
        let tops =
            nest.map(|header| values.body().blocks[header].top).take_while(|&top| top > born);
        // A loop that the address outlives may access it later on. Its entry edge must be seen too.
        let above_loop = tops.last().map(|top| NodeId::new(top.index() - 1));
        above_loop
            .into_iter()
            .chain((first < point.node).then_some(first))
            .min()
            .map(|floor| floor.max(born))
    }

    /// Takes in a load that is planned to stand before a node.
    pub fn note_load(&mut self, address: (Term, i64), size: Option<u32>, before: NodeId) {
        if let Some(first_accesses) = self.first_accesses.get_mut() {
            first_accesses.add(address, size, before);
        }
    }
}

/// The nearest of: the header of a loop that does not change the term, a join below a block that
/// computes it, and the join whose phis it is made of.
fn next_join(
    values: &Values<'_, '_>,
    term: Term,
    point: Point,
    fuel: &mut usize,
) -> Option<BlockId> {
    let (body, born) = (values.body(), values.terms().born(term));
    let innermost = values.function().flow.loops().innermost(point.block);
    let nearest =
        innermost.filter(|&header| born < body.blocks[header].top).or(join_of_birth(values, term));
    let floor = nearest.map_or(born, |join| body.blocks[join].top);
    join_below_provider(values, term, point.block, floor, fuel).or(nearest)
}

/// The join of whose phis, or of whose merge of memory, the term is made.
fn join_of_birth(values: &Values<'_, '_>, term: Term) -> Option<BlockId> {
    let born = values.terms().born(term);
    (born != NodeId::ENTRY && matches!(values[born].op, Op::Top)).then_some(values[born].block)
}

fn join_below_provider(
    values: &Values<'_, '_>,
    term: Term,
    mut block: BlockId,
    floor: NodeId,
    fuel: &mut usize,
) -> Option<BlockId> {
    let tree = values.tree();
    loop {
        let provider = values.last_provider_before(term, block)?;
        // The provider lies below this block's dominator, so it may lead here.
        let sibling = tree.highest(block, |above| tree.number(above) > provider);
        let info = &values.body().blocks[sibling];
        if info.top <= floor {
            return None;
        }
        if info.incoming.len() > 1 {
            return Some(sibling);
        }
        *fuel = fuel.checked_sub(1)?;
        block = tree.idom(sibling)?;
    }
}

/// Whether something before the point, on whatever path, computes the same.
pub fn has_sibling(values: &Values<'_, '_>, node: NodeId, point: Point) -> bool {
    values.last_provider_before(values.term(node), point.block).is_some()
}
