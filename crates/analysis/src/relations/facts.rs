//! The conditions that hold at the end of a block, from the branches, assumptions and accesses above it.

use std::cell::OnceCell;
use std::iter;

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};

use crate::arithmetic::{Affine, type_range};
use crate::conditions::Literal;
use passes_ir::{BlockId, Flow, Inst, Intrinsic, Kind, Layout, Sign, Value};

/// The budget: how far up the dominator tree conditions are looked for.
const MOST_BLOCKS_ABOVE: usize = 96;
/// The budget: for how many of the values in it a condition can be found.
const MOST_SUBJECTS: usize = 10;

#[derive(Clone, Copy)]
pub enum Content<'f> {
    Holds(Literal<'f>),
    /// An integer, read as unsigned, is no greater.
    AtMost(Value<'f>, i128),
}

#[derive(Clone)]
pub struct Fact<'f> {
    pub content: Content<'f>,
    /// The values of which it may tell something.
    pub subjects: SmallVec<[Value<'f>; 4]>,
}

/// Each block's own facts, read when first needed.
pub struct Facts<'a, 'f> {
    flow: &'a Flow<'f>,
    layout: Layout<'f>,
    own: SecondaryMap<BlockId, OnceCell<Own<'f>>>,
}

#[derive(Clone)]
struct Own<'f> {
    /// Those that hold within the block and not yet in its dominator.
    within: Vec<Fact<'f>>,
    /// Those on the two edges of a conditional branch.
    edges: [Vec<Fact<'f>>; 2],
}

impl<'a, 'f> Facts<'a, 'f> {
    pub fn new(flow: &'a Flow<'f>, layout: Layout<'f>) -> Self {
        let mut own = SecondaryMap::new();
        own.resize(flow.graph().ids().max().map_or(0, |last| last.as_u32() as usize + 1));
        Self { flow, layout, own }
    }

    /// Those at the end of a block that do not yet hold at the end of `top`, nearest first.
    pub fn below(&self, top: Option<BlockId>, block: BlockId) -> impl Iterator<Item = &Fact<'f>> {
        let way = iter::successors(Some(block), |&block| self.flow.dominators().idom(block));
        let way = way.take_while(move |&block| Some(block) != top).take(MOST_BLOCKS_ABOVE);
        way.flat_map(|block| {
            let entering = self.only_way_in(block).map(|from| self.on_edge(from, block));
            self.own(block).within.iter().chain(entering.unwrap_or_default())
        })
    }

    /// Those at the top of a block, nearest first.
    pub fn on_entry(&self, block: BlockId) -> impl Iterator<Item = &Fact<'f>> {
        self.below(None, block).skip(self.own(block).within.len())
    }

    /// Those that taking an edge adds.
    pub fn on_edge(&self, from: BlockId, to: BlockId) -> &[Fact<'f>] {
        match *self.flow.graph().successors(from) {
            [first, second] if first != second => &self.own(from).edges[usize::from(to == second)],
            _ => &[],
        }
    }

    fn only_way_in(&self, block: BlockId) -> Option<BlockId> {
        let tree = self.flow.dominators();
        let predecessors = self.flow.graph().predecessors(block).iter();
        let mut entries = predecessors.filter(|&&from| !tree.dominates(block, from));
        entries.next().copied().filter(|_| entries.next().is_none())
    }

    /// No object is larger than half of the address space, which limits the index of an access.
    fn index_of(&self, inst: Inst<'f>) -> Option<Fact<'f>> {
        let pointer = inst.as_access()?.pointer();
        let Affine { terms, flags, .. } = Affine::of(pointer, self.layout)?;
        let ([_, (index, stride)], true, true) =
            (&terms[..], flags.no_signed_wrap, flags.no_unsigned_wrap)
        else {
            return None;
        };
        let greatest = type_range(index.ty().int_bits()?, Sign::Signed)[1] / i128::from(*stride);
        let is_open = !index.is_constant() && !matches!(index.kind(), Kind::Cast(..));
        is_open.then(|| Fact {
            content: Content::AtMost(*index, greatest),
            subjects: smallvec![*index],
        })
    }

    fn own(&self, id: BlockId) -> &Own<'f> {
        self.own[id].get_or_init(|| {
            let block = self.flow.graph().block(id);
            let assumed = block.instructions().filter_map(|inst| match inst.kind() {
                Kind::Call(call) if call.intrinsic() == Intrinsic::Assume => Some(inst.operand(0)),
                _ => None,
            });
            let accessed = block.instructions().filter_map(|inst| self.index_of(inst));
            let tested = match block.terminator().kind() {
                Kind::Branch(branch) => branch.as_conditional().map(|(condition, _)| condition),
                _ => None,
            };
            let edge = |holds| tested.into_iter().flat_map(|it| facts_of(it, holds)).collect();
            Own {
                within: assumed.flat_map(|it| facts_of(it, true)).chain(accessed).collect(),
                edges: [true, false].map(edge),
            }
        })
    }
}

fn facts_of(condition: Value<'_>, holds: bool) -> impl Iterator<Item = Fact<'_>> {
    let parts = Literal { condition, holds }.conjuncts().into_iter();
    parts.map(|part| Fact { content: Content::Holds(part), subjects: subjects(part.condition) })
}

/// A condition and the values from which it is computed, nearest first.
fn subjects(condition: Value<'_>) -> SmallVec<[Value<'_>; 4]> {
    let (mut found, mut next): (SmallVec<[Value<'_>; 4]>, _) = (smallvec![condition], 0);
    while let Some(value) = found.get(next).copied() {
        next += 1;
        let Some(inst) = value.as_inst() else { continue };
        let is_transparent = match inst.kind() {
            Kind::Call(call) => call.binary_op().is_some() || call.checked_op().is_some(),
            Kind::Binary(_) | Kind::Cast(..) | Kind::ExtractValue(_) | Kind::Gep(_) => true,
            Kind::IntCompare(_) | Kind::Select(_) => true,
            _ => false,
        };
        for operand in inst.operands().filter(|operand| is_transparent && !operand.is_constant()) {
            if found.len() < MOST_SUBJECTS && !found.contains(&operand) {
                found.push(operand);
            }
        }
    }
    found
}
