//! Finds the instructions that may be asking about a loop's counter. It reads the code alone, and
//! so spares ScalarEvolution the many conditions on data.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use passes_kit::analysis::counters;
use passes_kit::analysis::loops::Body;
use passes_kit::ir::{
    BinaryOp, Block, Code, Flow, Function, Inst, Intrinsic, Kind, Predicate, Sign,
};

/// A wider switch is left alone.
const MOST_CASES: usize = 8;

/// How an instruction depends on a condition, in terms of its operands.
#[derive(Clone, Copy)]
pub enum Site {
    Compare(Predicate),
    /// The first operand if the predicate holds of the two, and otherwise the second.
    Extreme(Predicate),
    /// `usub.sat`.
    Excess,
    Abs,
    Remainder(Sign),
    /// An `and`, which is a remainder if one operand is one less than a power of two.
    Mask,
    Switch,
}

impl Site {
    pub fn of(inst: Inst<'_>) -> Option<Self> {
        let site = match inst.kind() {
            Kind::IntCompare(predicate) => Self::Compare(predicate),
            Kind::Binary(BinaryOp::Remainder(sign)) => Self::Remainder(sign),
            Kind::Binary(BinaryOp::And) => {
                // A wider mask is how LLVM writes the extension of a 32-bit index.
                let is_ring =
                    |mask: i64| (1..1 << 31).contains(&mask) && (mask + 1).count_ones() == 1;
                inst.operand(1).as_int().is_none_or(is_ring).then_some(Self::Mask)?
            }
            Kind::Branch(branch) if branch.is_switch() => {
                (inst.block().successors().len() <= 1 + MOST_CASES).then_some(Self::Switch)?
            }
            Kind::Call(call) => match call.binary_op() {
                Some(BinaryOp::Min(sign)) => Self::Extreme(Predicate::Less(sign)),
                Some(BinaryOp::Max(sign)) => Self::Extreme(Predicate::Greater(sign)),
                Some(BinaryOp::SaturatingSub(Sign::Unsigned)) => Self::Excess,
                _ => (call.intrinsic() == Intrinsic::Abs).then_some(Self::Abs)?,
            },
            _ => return None,
        };
        let ty = inst.operand(0).ty();
        (ty.is_pointer() || ty.is_int() && !ty.is_bool()).then_some(site)
    }
}

/// Which sites to look for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    /// None.
    MainExit,
    All,
}

pub struct Sites<'f> {
    /// Without the comparisons that serve only the main exit.
    all: FxHashSet<Inst<'f>>,
    /// The block whose branch, in every trip, ends the loop by what the counters say.
    pub main_exit: Option<Block<'f>>,
    /// The blocks that leave the loop by what the counters say.
    pub counted_exits: Vec<Block<'f>>,
}

impl<'f> Sites<'f> {
    /// `None` if the loop has no counter.
    pub fn find(f: &Function<'f>, body: &Body<'f>, search: Search) -> Option<Self> {
        let mut counted: FxHashSet<Inst<'f>> = body
            .header
            .phis()
            .filter(|&phi| counters::may_be_counter(phi, |value| body.definition(value)))
            .map(Inst::from)
            .collect();
        if counted.is_empty() {
            return None;
        }
        let mut all = FxHashSet::default();
        for inst in body.instructions().filter(|&inst| is_arithmetic(inst)) {
            let is_carried = inst.block() == body.header && matches!(inst.kind(), Kind::Phi(_));
            let inputs: SmallVec<[_; 4]> =
                inst.operands().filter_map(|value| body.definition(value)).collect();
            if !is_carried && inputs.iter().all(|input| counted.contains(input)) {
                counted.insert(inst);
                all.extend(Site::of(inst).filter(|_| !inputs.is_empty()).map(|_| inst));
            }
        }

        let main_exit = main_exit(body, &f.flow, |branch| counted.contains(&branch));
        let stays = |inst: Inst<'f>| main_exit.map(Block::terminator) == Some(inst);
        all.retain(|&site| match Site::of(site) {
            _ if search == Search::MainExit => false,
            Some(Site::Switch) => !stays(site),
            Some(Site::Mask) if !site.operand(1).is_constant() => is_index(&f.code, site),
            _ => f.code.uses(site).any(|at| !stays(at.user)),
        });
        let is_counted_exit = |&block: &Block<'f>| {
            counted.contains(&block.terminator()) && body.exits_of(block).next().is_some()
        };
        let counted_exits = body.blocks.iter().copied().filter(is_counted_exit).collect();
        Some(Self { all, main_exit, counted_exits })
    }

    pub fn exist(&self) -> bool {
        !self.all.is_empty()
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, inst: Inst<'f>) -> Option<Site> {
        self.all.contains(&inst).then(|| Site::of(inst))?
    }

    /// Whether a trip meets none of them until it has left `block`.
    pub fn all_follow(&self, block: Block<'f>, flow: &Flow<'f>) -> bool {
        let dominates = |site: Inst<'f>| flow.dominates(block.terminator(), site);
        self.all.iter().all(|&site| site.block() != block && dominates(site))
    }
}

/// A mask that is no constant is taken for a ring's only if it gives an index.
fn is_index<'f>(code: &Code<'f>, inst: Inst<'f>) -> bool {
    let is_address = |user: Inst<'f>| matches!(user.kind(), Kind::Gep(_));
    code.uses(inst).any(|at| match at.user.kind() {
        Kind::Cast(..) => code.uses(at.user).any(|at| is_address(at.user)),
        _ => is_address(at.user),
    })
}

fn is_arithmetic(inst: Inst<'_>) -> bool {
    match inst.kind() {
        Kind::Binary(_) | Kind::Gep(_) | Kind::Phi(_) | Kind::Select(_) => true,
        Kind::Branch(_) | Kind::IntCompare(_) | Kind::FloatCompare(_) => true,
        Kind::Call(call) => call.checked_op().is_some() || Site::of(inst).is_some(),
        Kind::ExtractValue(_) => true,
        Kind::Cast(_, cast) => !cast.converts_float(),
        _ => false,
    }
}

/// The latch if it will do, or else the first such block.
fn main_exit<'f>(
    body: &Body<'f>,
    flow: &Flow<'f>,
    is_counted: impl Fn(Inst<'f>) -> bool,
) -> Option<Block<'f>> {
    let will_do = |&block: &Block<'f>| {
        let end = block.terminator();
        matches!(end.kind(), Kind::Branch(branch) if !branch.is_switch())
            && is_counted(end)
            && body.exits_of(block).count() == 1
            && body.nesting(block) == 0
            && (block == body.latch || flow.dominates(end, body.latch.terminator()))
    };
    [body.latch].iter().chain(&body.blocks).copied().find(will_do)
}
