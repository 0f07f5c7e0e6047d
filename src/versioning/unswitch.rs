//! Unswitching: a loop whose branch goes one way in all its trips gets a version for each way.
//!
//! LLVM does this at `-O3` alone, for any small loop. Here a branch must be a fair share of a trip's work, and
//! the larger the share, the more code it may cost. Only the loop that holds the branch is copied, and only
//! once.

use rustc_hash::FxHashSet;

use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::conditions::Literal;
use passes_kit::analysis::cost::{CostModel, TEST, growth_pays, runs_per_trip, work_per_trip};
use passes_kit::analysis::dead_code::tidy;
use passes_kit::analysis::loops::Body;
use passes_kit::analysis::versioning::{CopyBlocker, copy_in_front, is_left_alone};
use passes_kit::ir::{Block, Function, Inst, Kind, SmallVec, Value};

/// The share of a trip's work that the branches must be. It is less than other copies need, since no test
/// is added that could fail to pay.
const LEAST_SHARE_OF_TESTS: f64 = 0.03;
/// The budget: no larger loop is looked at.
const MOST_BLOCKS: usize = 100;

/// The branches of a loop that one condition from before it decides, or helps to.
struct Invariant<'f> {
    condition: Value<'f>,
    branches: Vec<Inst<'f>>,
}

pub fn has_candidates(f: &Function<'_>, eagerness: Eagerness) -> bool {
    eagerness.may_copy(f)
        && Body::all(&f.flow, |_| ()).iter().any(|body| choose(f, body, eagerness).is_some())
}

pub fn run(f: &mut Function<'_>, eagerness: Eagerness, log: &Log) {
    let (mut plans, mut taken) = (Vec::new(), FxHashSet::default());
    for body in Body::all(&f.flow, |_| ()).into_iter().rev() {
        if let Some(invariant) = choose(f, &body, eagerness)
            && !body.blocks.iter().any(|block| taken.contains(block))
            && CopyBlocker::of(f, &body, eagerness).is_none()
            && log.permit("loops unswitched", || {
                format!("unswitch {} on {}", body.header, invariant.condition)
            })
        {
            f.remarks.applied("Unswitched", invariant.branches[0], || {
                "a condition is tested once, before its loop, which has a version for each outcome".to_owned()
            });
            taken.extend(body.blocks.iter().copied());
            plans.push((body, invariant));
        }
    }
    let leftovers: Vec<_> =
        plans.iter().flat_map(|(body, it)| unswitch(f, body, it.condition)).collect();
    if !plans.is_empty() {
        tidy(f, leftovers);
    }
}

fn invariants<'f>(body: &Body<'f>) -> Vec<Invariant<'f>> {
    let mut found = Vec::<Invariant<'f>>::new();
    for block in body.blocks.iter().filter(|&&it| body.nesting(it) == 0) {
        let Kind::Branch(branch) = block.terminator().kind() else { continue };
        let Some((whole, _)) = branch.as_conditional() else { continue };
        let parts = [true, false]
            .into_iter()
            .flat_map(|holds| Literal { condition: whole, holds }.conjuncts());
        let mut conditions = [whole].into_iter().chain(parts.map(|it| it.condition));
        let Some(condition) =
            conditions.find(|&it| !it.is_constant() && body.definition(it).is_none())
        else {
            continue;
        };
        match found.iter_mut().find(|it| it.condition == condition) {
            Some(earlier) => earlier.branches.push(branch.into()),
            None => found.push(Invariant { condition, branches: vec![branch.into()] }),
        }
    }
    found
}

fn choose<'f>(f: &Function<'f>, body: &Body<'f>, eagerness: Eagerness) -> Option<Invariant<'f>> {
    let size = || body.blocks.iter().map(|&it| CostModel::of(f).of_block(it)).sum();
    if is_left_alone(body)
        || body.blocks.len() > MOST_BLOCKS
        || body.latch.terminator().has_loop_hint("llvm.loop.unswitch.nontrivial.disable")
    {
        return None;
    }
    let saving = |it: &Invariant<'f>| {
        it.branches.iter().map(|it| TEST * runs_per_trip(&f.flow, body, it.block())).sum::<f64>()
    };
    let best =
        invariants(body).into_iter().max_by(|one, other| saving(one).total_cmp(&saving(other)))?;
    let pays = || {
        let share = saving(&best) / work_per_trip(f, body);
        share >= LEAST_SHARE_OF_TESTS && growth_pays(size(), share)
    };
    ((eagerness.is_forced() || pays()) && body.clone_blocker().is_none()).then_some(best)
}

/// Returns the values that may now be needless.
fn unswitch<'f>(f: &mut Function<'f>, body: &Body<'f>, condition: Value<'f>) -> Vec<Value<'f>> {
    let preheader = body.preheader.expect("the loop can be copied");
    let copy = copy_in_front(f, body, ".unswitched");
    // The loop may never have reached its branch.
    let frozen = f.code.before(preheader.terminator()).simplifying().freeze(condition);
    f.add_branch(preheader, frozen, copy.original_preheader);
    let copied: Vec<_> = body.blocks.iter().map(|&it| copy.copies.block(it)).collect();
    [(&body.blocks, 1), (&copied, 0)]
        .into_iter()
        .flat_map(|(blocks, truth)| {
            fold_condition(f, blocks, condition, condition.ty().constant(truth))
        })
        .collect()
}

/// Puts a constant in a condition's place, and folds what that decides.
fn fold_condition<'f>(
    f: &mut Function<'f>,
    blocks: &[Block<'f>],
    condition: Value<'f>,
    truth: Value<'f>,
) -> Vec<Value<'f>> {
    let mut leftovers = Vec::new();
    let mut changed = FxHashSet::default();
    for inst in blocks.iter().flat_map(|it| it.instructions()).collect::<Vec<_>>() {
        if f.code.replace_operands(inst, condition, truth) {
            changed.insert(inst);
        }
        let operands: SmallVec<[_; 4]> = inst.operands().collect();
        match inst.kind() {
            Kind::Phi(_) => leftovers.push(inst.into()),
            _ if !changed.contains(&inst) => {}
            Kind::Branch(branch) => {
                if let Some((known, targets)) =
                    branch.as_conditional().filter(|it| it.0.is_int_constant())
                {
                    f.set_jump(inst.block(), targets[usize::from(known.is_zero())]);
                }
            }
            Kind::Binary(_) | Kind::Select(_)
                if let Some(simpler) = f.target.simplify(inst, &operands) =>
            {
                changed.extend(f.code.uses(inst).map(|at| at.user));
                leftovers.extend(operands);
                f.code.replace(inst, simpler);
            }
            _ => {}
        }
    }
    leftovers
}
