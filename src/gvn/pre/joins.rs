//! Finds the next join above a point at which a term is worth looking for.
//!
//! Most joins are not: the term is the same on all their edges, and nothing computes it between
//! their dominator and them. They are leapt over, however many there are.

use cranelift_entity::EntityRef;

use super::{Census, Planner};
use crate::gvn::body::{NodeId, Op, Point};
use crate::gvn::terms::Term;
use passes_kit::ir::BlockId;

impl Planner<'_, '_, '_> {
    pub(super) fn join_for(&mut self, node: NodeId, point: Point) -> Option<BlockId> {
        let join = self.next_join(self.analysis.term(node), point)?;
        if self.analysis.body.is_load(node) {
            self.floor_for(self.analysis.memory.visits[node].address, point)?;
        }
        Some(join)
    }

    /// The node above which no search for a load from `address` need go, if it need begin at all.
    pub(super) fn floor_for(&self, address: Term, point: Point) -> Option<NodeId> {
        let (analysis, loops) = (&*self.analysis, self.analysis.f.flow.loops());
        let born = analysis.terms.born(address);
        // Further up it is another address.
        if self.join_of_birth(address).is_some() {
            return Some(born);
        }
        let first = self
            .census
            .get_or_init(|| Census::of(analysis, self.live))
            .first(analysis.terms.split(address))?;
        let nest = loops.nest(point.block);
        let tops =
            nest.map(|header| analysis.body.blocks[header].top).take_while(|&top| top > born);
        // A loop that the address outlives may access it later on. Its entry edge must be seen too.
        let above_loop = tops.last().map(|top| NodeId::new(top.index() - 1));
        above_loop
            .into_iter()
            .chain((first < point.node).then_some(first))
            .min()
            .map(|floor| floor.max(born))
    }

    /// The nearest of: the header of a loop that does not change the term, a join below a block
    /// that computes it, and the join whose phis it is made of.
    fn next_join(&mut self, term: Term, point: Point) -> Option<BlockId> {
        let (body, born) = (&self.analysis.body, self.analysis.terms.born(term));
        let by_loop = self
            .analysis
            .f
            .flow
            .loops()
            .innermost(point.block)
            .filter(|&header| born < body.blocks[header].top);
        let nearest = by_loop.or(self.join_of_birth(term));
        let floor = nearest.map_or(born, |join| body.blocks[join].top);
        self.join_below_provider(term, point.block, floor).or(nearest)
    }

    /// The join of whose phis, or of whose merge of memory, the term is made.
    fn join_of_birth(&self, term: Term) -> Option<BlockId> {
        let born = self.analysis.terms.born(term);
        let birth = &self.analysis.body.nodes[born];
        (born != NodeId::ENTRY && matches!(birth.op, Op::Top)).then_some(birth.block)
    }

    fn join_below_provider(
        &mut self,
        term: Term,
        mut block: BlockId,
        floor: NodeId,
    ) -> Option<BlockId> {
        let (analysis, tree) = (&*self.analysis, self.analysis.tree);
        loop {
            let provider = analysis.providers.last_before(term, tree.number(block))?;
            // The provider lies below this block's dominator, so it may lead here.
            let sibling = tree.highest(block, |above| tree.number(above) > provider);
            let info = &analysis.body.blocks[sibling];
            if info.top <= floor {
                return None;
            }
            if info.incoming.len() > 1 {
                return Some(sibling);
            }
            self.fuel = self.fuel.checked_sub(1)?;
            block = tree.parent(sibling)?;
        }
    }
}
