//! Says what a value below a join is called at the end of one of the join's predecessors.
//!
//! The answer is a node that is there already, or a *form*: a node that is nowhere in the function,
//! with a term by which to look for it and operands from which to copy it.

use smallvec::SmallVec;

use super::joins::Joins;
use super::ledger::Ledger;
use super::obstacle::Obstacle;
use super::{reading, simplify};
use crate::gvn::body::{NodeId, Op};
use crate::gvn::known::Known;
use crate::gvn::values::{Entry, Number, Values};

/// The budget: how many nodes of one expression are translated.
const MAX_NODES: usize = 16;

/// Translates one expression along one edge. A shared part is translated once.
pub struct Translation<'t, 'a, 'f> {
    known: &'t mut Known<'a, 'f>,
    ledger: &'t mut Ledger<'f>,
    joins: &'t Joins<'t>,
    entry: Entry,
    begun: usize,
    done: SmallVec<[(NodeId, NodeId); MAX_NODES]>,
}

impl<'t, 'a, 'f> Translation<'t, 'a, 'f> {
    pub fn along(
        entry: Entry,
        known: &'t mut Known<'a, 'f>,
        ledger: &'t mut Ledger<'f>,
        joins: &'t Joins<'t>,
    ) -> Self {
        Self { known, ledger, joins, entry, begun: 0, done: SmallVec::new() }
    }

    /// The node's operation, on its translated operands.
    pub fn of_operation(&mut self, node: NodeId) -> Result<NodeId, Obstacle> {
        self.begun += 1;
        let Known { values, memory, .. } = &*self.known;
        let (op, body, edge) = (values[node].op, values.body(), self.entry.edge);
        let is_movable = match op {
            Op::Pure(_) => true,
            Op::Load(_) | Op::Reader(_) => {
                memory.accesses()[node].state <= body.blocks[body.edges[edge].to].top
            }
            _ => false,
        };
        if !is_movable || self.begun > MAX_NODES {
            return Err(Obstacle::Untranslatable);
        }
        let mut operands = SmallVec::<[_; 4]>::new();
        for operand in values[node].operands() {
            operands.push(self.of_operand(self.known.values.body().inputs[operand])?);
        }

        let Known { values, facts, .. } = &mut *self.known;
        if matches!(op, Op::Pure(_)) && values.is_form(node) && *operands == *values.inputs(node) {
            return Ok(node);
        }
        let term = |&node: &NodeId| values.term(node);
        let is_unchanged = operands.iter().map(term).eq(values.inputs(node).iter().map(term));
        let (form, end) = (values.add_form(node, &operands), values.body().start_of(edge));
        Ok(match op {
            Op::Pure(_) if is_unchanged => form,
            Op::Pure(operator) => simplify::settle_pure(values, facts, form, operator, end),
            _ => reading::settle(self.known, self.joins, form, node, edge),
        })
    }

    /// Operands are proxies, not leaders: alias analysis may be shown them.
    pub fn of_operand(&mut self, node: NodeId) -> Result<NodeId, Obstacle> {
        let (values, body) = (&self.known.values, self.known.values.body());
        let Number { leader, proxy, .. } = values.number(node);
        let (join, current) = (body.edges[self.entry.edge].to, self.ledger.current(leader));
        if let Some(phi) = [proxy, current].into_iter().find(|&node| body.is_phi_of(node, join)) {
            if phi != proxy {
                self.ledger.note_leader();
            }
            return Ok(values.proxy(values.inputs(phi)[self.entry.slot]));
        }
        if body.is_above(proxy, join) {
            return Ok(proxy);
        }
        if body.is_above(current, join) && !body.is_address(proxy) {
            self.ledger.note_leader();
            return Ok(current);
        }
        let part = values.unfold(proxy);
        if let Some(&(_, there)) = self.done.iter().find(|&&(done, _)| done == part) {
            return Ok(there);
        }
        let there = self.of_operation(part)?;
        self.done.push((part, there));
        // The leader is what its users will have, so its copies may have no more annotations.
        if proxy != leader {
            self.ledger.reconcile(&self.known.values, part, leader);
        }
        Ok(there)
    }
}

/// For the trace. A form is written as its model's name with its operands, as in `%sum(%a, 1)`.
pub fn spell(values: &Values<'_, '_>, node: NodeId) -> String {
    let name = values[node].value;
    if !values.is_form(node) {
        return name.to_string();
    }
    let operands: Vec<_> = values.inputs(node).iter().map(|&input| spell(values, input)).collect();
    format!("{name}({})", operands.join(", "))
}
