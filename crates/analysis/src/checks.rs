//! Finds the checks, by their structure: branches of which one side soon ends the program or throws.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::conditions::Literal;
use passes_ir::{BinaryOp, Block, BlockId, Flow, Function, Inst, Kind, Sign, Use, Value};

/// How many blocks a failure may take to come to its end.
const MOST_BLOCKS_TO_FAIL: u8 = 8;

/// A conditional branch, seen from one of its sides. A loop's exit is read in the same way, as a check
/// that fails when the loop ends.
#[derive(Clone)]
#[non_exhaustive]
pub struct Check<'f> {
    /// The block that it ends.
    pub block: Block<'f>,
    /// Where it goes if it passes.
    pub pass: Block<'f>,
    /// Where it goes if not.
    pub fail: Block<'f>,
    /// It passes if all hold. One may be poison if an earlier one does not.
    pub parts: SmallVec<[Literal<'f>; 2]>,
}

/// The function's checks, each after those that dominate it.
pub fn find<'f>(flow: &Flow<'f>) -> Vec<Check<'f>> {
    let graph = flow.graph();
    let mut to_the_end = SecondaryMap::<BlockId, Option<u8>>::new();
    let mut checks = Vec::new();
    for &id in graph.post_order() {
        let (block, successors) = (graph.block(id), graph.successors(id));
        let ends = |next: &[BlockId]| {
            let longest = next.iter().try_fold(0, |most, &it| Some(most.max(to_the_end[it]?)));
            longest.map(|blocks| blocks + 1).filter(|&blocks| blocks <= MOST_BLOCKS_TO_FAIL)
        };
        let own = match (block.terminator().kind(), successors) {
            (Kind::Unreachable, _) => Some(1),
            (Kind::Call(_), &[normal, _]) => ends(&[normal]),
            (Kind::Branch(_), _) => ends(successors),
            _ => None,
        };
        if let [first, second] = *successors
            && to_the_end[first].is_some() != to_the_end[second].is_some()
        {
            let pass = if to_the_end[first].is_some() { second } else { first };
            checks.extend(Check::towards(block, graph.block(pass)));
        }
        to_the_end[id] = own;
    }
    checks.reverse();
    checks
}

/// The other branches in loops that compare as a bounds check does, each from both sides. Their
/// failure returns an error or takes a slower way, as that of Rust's `get` may.
pub fn find_soft<'f>(flow: &Flow<'f>, checks: &[Check<'f>]) -> Vec<Check<'f>> {
    let (graph, hard) = (flow.graph(), FxHashSet::from_iter(checks.iter().map(|it| it.block)));
    // A length is compared as unsigned, or with an index for equality.
    let may_be_a_bound = |part: &Literal<'f>| {
        part.comparison()
            .is_some_and(|(it, [left, _])| it.sign() != Some(Sign::Signed) && left.ty().is_int())
    };
    let mut soft = Vec::new();
    for &id in graph.post_order().iter().rev().filter(|&&id| flow.loops().innermost(id).is_some()) {
        if let (&[one, other], false) = (graph.successors(id), hard.contains(&graph.block(id))) {
            let sides = [one, other].map(|side| Check::towards(graph.block(id), graph.block(side)));
            soft.extend(
                sides.into_iter().flatten().filter(|it| it.parts.iter().any(may_be_a_bound)),
            );
        }
    }
    soft
}

impl<'f> Check<'f> {
    /// A block's conditional branch, as a check that passes to one of its two successors.
    pub fn towards(block: Block<'f>, pass: Block<'f>) -> Option<Self> {
        let Kind::Branch(branch) = block.terminator().kind() else { return None };
        let (condition, [if_true, if_false]) = branch.as_conditional()?;
        let fail = if pass == if_true { if_false } else { if_true };
        (pass != fail).then(|| Self {
            block,
            pass,
            fail,
            parts: Literal { condition, holds: pass == if_true }.conjuncts(),
        })
    }

    /// The instruction.
    pub fn branch(&self) -> Inst<'f> {
        self.block.terminator()
    }

    /// Its operand.
    pub fn condition(&self) -> Value<'f> {
        self.branch().operand(0)
    }

    /// The value of the condition with which it passes.
    pub fn passes_if(&self) -> bool {
        self.block.successors()[0] == self.pass
    }

    /// Whether the branch is undefined if any part is poison, whatever the others are.
    pub fn is_strict(&self) -> bool {
        let mut pending = vec![self.condition()];
        while let Some(value) = pending.pop() {
            match value.kind() {
                _ if value.is_constant()
                    || self.parts.iter().any(|part| part.condition == value) => {}
                Kind::Binary(_) => {
                    pending.extend(value.as_inst().into_iter().flat_map(Inst::operands))
                }
                _ => return false,
            }
        }
        true
    }

    /// Takes some of its parts for granted. If that is all of them, `fail` may become unreachable.
    /// The old condition is left for [`tidy`](crate::dead_code::tidy).
    pub fn drop_parts(&self, f: &mut Function<'f>, dropped: &[Literal<'f>]) {
        let branch = self.branch();
        let passes_if = self.passes_if();
        let is_strict = self.is_strict();
        let b = f.code.before(branch);
        let truth = |holds: bool| b.layout.bool().constant(holds.into());
        let kept = self.parts.iter().filter(|part| !dropped.contains(part));
        let literal = |&Literal { condition, holds }: &Literal<'f>| match holds == passes_if {
            true => condition,
            false => b.binary(BinaryOp::Xor, condition, truth(true)),
        };
        let join = |first, second| match (is_strict, passes_if) {
            (true, true) => b.and(first, second),
            (true, false) => b.or(first, second),
            (false, true) => b.select(first, [second, truth(false)], None),
            (false, false) => b.select(first, [truth(true), second], None),
        };
        match kept.map(literal).reduce(join) {
            Some(condition) => f.code.set_operand(Use { user: branch, operand: 0 }, condition),
            None => f.set_jump(self.block, self.pass),
        }
    }
}
