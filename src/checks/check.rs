//! Finds the checks, by their structure: branches of which one side soon ends the program or throws.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use passes_kit::analysis::conditions::{Implication, conjuncts, take_apart};
use passes_kit::analysis::dead_code::erase_unused;
use passes_kit::analysis::ssa::remove_needless;
use passes_kit::ir::{BinaryOp, Block, BlockId, Flow, Function, Inst, Kind, Predicate, Use, Value};

/// How many blocks a failure may take to come to its end.
const MOST_BLOCKS_TO_FAIL: u8 = 8;

/// A condition, and the value that it has when all is well.
pub type Part<'f> = (Value<'f>, bool);

/// A conditional branch that is expected to go one way.
#[derive(Clone)]
pub struct Check<'f> {
    pub block: Block<'f>,
    pub pass: Block<'f>,
    pub fail: Block<'f>,
    /// It passes if all hold. One may be poison if an earlier one does not.
    pub parts: SmallVec<[Part<'f>; 2]>,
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

/// A part as a comparison that holds.
pub fn comparison<'f>((condition, holds): Part<'f>) -> Option<(Predicate, [Value<'f>; 2])> {
    let inst = condition.as_inst()?;
    match take_apart(inst, holds, |_| None)? {
        Implication::Related(_, predicate) => {
            Some((predicate?, [inst.operand(0), inst.operand(1)]))
        }
        _ => None,
    }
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
            parts: conjuncts(condition, pass == if_true),
        })
    }

    pub fn branch(&self) -> Inst<'f> {
        self.block.terminator()
    }

    pub fn condition(&self) -> Value<'f> {
        self.branch().operand(0)
    }

    /// Whether the branch is undefined if any part is poison, whatever the others are.
    pub fn is_strict(&self) -> bool {
        let mut pending = vec![self.condition()];
        while let Some(value) = pending.pop() {
            match value.kind() {
                _ if value.is_constant() || self.parts.iter().any(|part| part.0 == value) => {}
                Kind::Binary(_) => {
                    pending.extend(value.as_inst().into_iter().flat_map(Inst::operands))
                }
                _ => return false,
            }
        }
        true
    }

    /// Takes some of its parts for granted. If that is all of them, `fail` may become unreachable.
    /// The old condition is left for [`tidy`].
    pub fn drop_parts(&self, f: &mut Function<'f>, dropped: &[Part<'f>]) {
        let branch = self.branch();
        let passes_if = self.block.successors()[0] == self.pass;
        let is_strict = self.is_strict();
        let b = f.code.before(branch);
        let truth = |holds: bool| b.layout.bool().constant(holds.into());
        let kept = self.parts.iter().filter(|part| !dropped.contains(part));
        let literal = |&(condition, holds): &Part<'f>| match holds == passes_if {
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

/// Erases what edits have left without use: blocks, and those of the leftovers that are unused, or are
/// phis with one value.
pub fn tidy<'f>(f: &mut Function<'f>, leftovers: impl IntoIterator<Item = Value<'f>>) {
    f.erase_unreachable_blocks();
    let leftovers: Vec<_> =
        leftovers.into_iter().filter(|it| !it.is_erased()).filter_map(Value::as_inst).collect();
    let as_phi = |inst: &Inst<'f>| if let Kind::Phi(phi) = inst.kind() { Some(phi) } else { None };
    remove_needless(f, leftovers.iter().filter_map(as_phi).collect());
    erase_unused(f, leftovers, |_| true);
}

/// Whether it calls anything but an intrinsic.
pub fn is_real_call(inst: Inst<'_>) -> bool {
    matches!(inst.kind(), Kind::Call(call) if !call.callee().is_some_and(|it| it.is_intrinsic()))
}

/// Whether it computes an integer or an address that is the same whenever its operands are. That is
/// not so of a `freeze`, nor of floating point.
pub fn is_repeatable(inst: Inst<'_>) -> bool {
    match inst.kind() {
        Kind::Call(call) => call.binary_op().is_some() || call.checked_op().is_some(),
        Kind::Cast(_, cast) => !cast.converts_float(),
        Kind::Binary(_) | Kind::ExtractValue(_) | Kind::Gep(_) | Kind::IntCompare(_) => true,
        Kind::Select(_) => inst.ty().is_int() || inst.ty().is_pointer(),
        _ => false,
    }
}
