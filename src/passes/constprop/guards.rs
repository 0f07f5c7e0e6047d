//! What an edge or an assumption tells of the values in its condition.
//!
//! It holds only below that point, so each value gets a new node there, which stands for it until
//! the walk leaves that part of the dominator tree.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use smallvec::{SmallVec, smallvec};

use super::network::{NodeId, Op};
use super::wiring::Wiring;
use crate::llvm::{BinaryOp, BlockId, CastKind, Graph, Inst, Kind, Predicate, Value};

/// The budget: how many parts of one compound condition are looked at.
const MAX_CONDITIONS: usize = 16;

/// The nodes that stand for values at the walk's present place.
#[derive(Default)]
pub struct Guards {
    narrowest: SecondaryMap<NodeId, PackedOption<NodeId>>,
    undo: Vec<(NodeId, PackedOption<NodeId>)>,
    has_equality: bool,
}

/// A state to which [`Guards`] can return.
#[derive(Clone, Copy)]
pub struct Mark {
    guards: usize,
    has_equality: bool,
}

impl Guards {
    pub fn narrowest(&self, definition: NodeId) -> NodeId {
        self.narrowest[definition].expand().unwrap_or(definition)
    }

    /// Whether any guard in force says that an integer equals something.
    pub fn has_equality(&self) -> bool {
        self.has_equality
    }

    pub fn mark(&self) -> Mark {
        Mark { guards: self.undo.len(), has_equality: self.has_equality }
    }

    pub fn leave(&mut self, mark: Mark) {
        self.has_equality = mark.has_equality;
        for (definition, earlier) in self.undo.drain(mark.guards..).rev() {
            self.narrowest[definition] = earlier;
        }
    }

    fn set(&mut self, definition: NodeId, narrowed: NodeId) {
        self.undo.push((definition, self.narrowest[definition]));
        self.narrowest[definition] = narrowed.into();
    }
}

/// All the edges from one block to one successor, as one.
pub struct Edge<'f> {
    pub to: BlockId,
    /// The value by which the terminator chooses, if it does.
    chooser: Option<Value<'f>>,
    /// How that value is tested against `constants`.
    pub test: Op<'f>,
    pub constants: SmallVec<[Value<'f>; 1]>,
}

/// In the order of the successors' ids.
pub fn edges_of<'f>(
    graph: &Graph<'f>,
    block: BlockId,
    terminator: Inst<'f>,
) -> SmallVec<[Edge<'f>; 2]> {
    let chooser = terminator.chooser();
    let mut successors = SmallVec::<[_; 4]>::from_slice(graph.successors(block));
    let (Kind::Branch(branch), Some(_)) = (terminator.kind(), chooser) else {
        successors.sort_unstable();
        successors.dedup();
        let edge = |&to| Edge {
            to,
            chooser: None,
            test: Op::EdgeIfAddressOf(graph.block(to)),
            constants: SmallVec::new(),
        };
        return successors.iter().map(edge).collect();
    };
    let mut cases: SmallVec<[_; 2]> = successors.into_iter().zip(branch.case_values()).collect();
    cases.sort_by_key(|&(to, _)| to);
    let edge = |group: &[(BlockId, Option<Value<'f>>)]| {
        let to = group[0].0;
        match group.iter().map(|&(_, value)| value).collect() {
            Some(constants) => Edge { to, chooser, test: Op::EdgeIfAmong, constants },
            None => {
                let elsewhere = cases.iter().filter(|case| case.0 != to).filter_map(|case| case.1);
                Edge { to, chooser, test: Op::EdgeUnlessAmong, constants: elsewhere.collect() }
            }
        }
    };
    cases.chunk_by(|one, other| one.0 == other.0).map(edge).collect()
}

impl<'f> Wiring<'_, 'f> {
    pub fn guard_edge(&mut self, edge: &Edge<'f>) {
        let Some(chooser) = edge.chooser else { return };
        match (edge.test, &edge.constants[..]) {
            (Op::EdgeIfAmong, [only]) if chooser.ty().is_bool() => {
                self.guard_condition(chooser, !only.is_zero())
            }
            (Op::EdgeIfAmong, constants) => self.narrow(chooser, Op::OneOf, constants),
            (Op::EdgeUnlessAmong, [only]) => {
                self.narrow(chooser, Op::Narrow(Predicate::NotEqual), &[*only])
            }
            _ => {}
        }
    }

    /// To branch on poison or `undef` is undefined, so each part of the condition really holds.
    pub fn guard_condition(&mut self, condition: Value<'f>, holds: bool) {
        let mut pending: SmallVec<[_; 4]> = smallvec![(condition, holds)];
        for _ in 0..MAX_CONDITIONS {
            let Some((condition, holds)) = pending.pop() else { break };
            if self.has_other_uses(condition) {
                self.narrow(condition, Op::OneOf, &[condition.ty().constant(holds.into())]);
            }
            let Some(inst) = condition.as_inst() else { continue };
            let is = |operand, truth: bool| {
                inst.operand(operand).as_int().is_some_and(|value| (value != 0) == truth)
            };
            match (inst.kind(), holds) {
                (Kind::Compare(Some(predicate)), _) => {
                    let predicate = if holds { predicate } else { predicate.inverse() };
                    self.narrow(inst.operand(0), Op::Narrow(predicate), &[inst.operand(1)]);
                    self.narrow(
                        inst.operand(1),
                        Op::Narrow(predicate.swapped()),
                        &[inst.operand(0)],
                    );
                }
                (Kind::Binary(BinaryOp::And), true) | (Kind::Binary(BinaryOp::Or), false) => {
                    pending.extend([0, 1].map(|operand| (inst.operand(operand), holds)));
                }
                (Kind::Binary(BinaryOp::Xor), _) if is(1, true) => {
                    pending.push((inst.operand(0), !holds))
                }
                (Kind::Select(_), true) if is(2, false) => {
                    pending.extend([0, 1].map(|operand| (inst.operand(operand), true)))
                }
                (Kind::Select(_), false) if is(1, true) => {
                    pending.extend([0, 2].map(|operand| (inst.operand(operand), false)))
                }
                (Kind::Cast(cast, CastKind::Truncate), _) if cast.flags().no_unsigned_wrap => {
                    self.narrow(
                        cast.source(),
                        Op::OneOf,
                        &[cast.source().ty().constant(holds.into())],
                    );
                }
                _ => {}
            }
        }
    }

    /// Narrows a value, and the value of which it is a sum with a constant: range checks are
    /// usually written `x - low < count`.
    fn narrow(&mut self, value: Value<'f>, op: Op<'f>, others: &[Value<'f>]) {
        let sum = value.as_inst().filter(|inst| matches!(inst.kind(), Kind::Binary(BinaryOp::Add)));
        let sum = sum.and_then(|sum| Some((sum.operand(0), sum.operand(1).as_int()?)));
        let sum = sum.filter(|&(term, _)| self.has_other_uses(term));
        if sum.is_none() && !self.has_other_uses(value) {
            return;
        }
        let others: SmallVec<[_; 2]> = others.iter().map(|&other| self.read(other)).collect();
        let narrowed = self.stand_in(value, op, &others);
        if let Some((term, addend)) = sum.filter(|_| self.bits(narrowed).is_some()) {
            self.stand_in(term, Op::NarrowBySum(addend), &[narrowed]);
        }
    }

    fn stand_in(&mut self, value: Value<'f>, op: Op<'f>, others: &[NodeId]) -> NodeId {
        let definition = self.definition(value);
        let mut inputs: SmallVec<[_; 4]> = smallvec![self.guards.narrowest(definition)];
        inputs.extend_from_slice(others);
        let narrowed = self.add(op, self.bits(definition), &inputs);
        self.guards.set(definition, narrowed);
        self.guards.has_equality |=
            matches!(op, Op::OneOf | Op::Narrow(Predicate::Equal)) && value.ty().is_int();
        narrowed
    }
}
