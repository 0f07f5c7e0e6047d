//! Computes a cheap value again in each block that uses it, and no longer before their loop.
//!
//! `licm` hoists all that it can. Round a large switch that is hundreds of values, each for an arm that
//! seldom runs, and the back end computes and spills them all before the first trip. A value comes back if
//! its copies together run no more often than it did. An offset that becomes part of an address does not
//! run at all.

use rustc_hash::{FxHashMap, FxHashSet};

use super::frequencies::Frequencies;
use passes_kit::Log;
use passes_kit::analysis::Eagerness;
use passes_kit::analysis::speculation::is_repeatable;
use passes_kit::ir::{BinaryOp, Block, BlockId, Flow, Function, Inst, Kind, SmallVec, Use, Value};

/// The budget: how many of the loops around a block are looked at.
const MOST_LEVELS: usize = 8;

/// The uses of a value in one block, or on the edges out of it.
struct Group<'f> {
    /// The first instruction that needs the value.
    point: Inst<'f>,
    uses: SmallVec<[Use<'f>; 2]>,
}

pub fn run<'f>(
    f: &mut Function<'f>,
    frequencies: &Frequencies<'f>,
    eagerness: Eagerness,
    log: &Log,
) {
    let graph = f.flow.graph();
    let blocks: Vec<_> = graph.post_order().iter().map(|&id| graph.block(id)).collect();
    let pressed = loops_under_pressure(f, &blocks, eagerness);
    if pressed.is_empty() {
        return;
    }
    // A chain of values would otherwise follow its last into each of many blocks.
    let mut budget = blocks.iter().flat_map(|block| block.instructions()).count() / 2;
    // Users come first, so that their operands can follow them.
    for block in blocks {
        let mut next = block.terminator().previous();
        while let Some(inst) = next {
            next = inst.previous();
            if let Some(groups) = plan(f, inst, &pressed)
                && groups.len() - 1 <= budget
                && (eagerness.is_forced() || pays(f, inst, &groups, frequencies))
                && log.permit("values recomputed", || format!("recompute {inst} at its uses"))
            {
                budget -= groups.len() - 1;
                apply(f, inst, groups);
            }
        }
    }
}

/// The loops for which more has been computed beforehand than the registers hold. `LoopPressure` would not
/// do, since it counts an offset as free and looks at one loop at a time.
fn loops_under_pressure<'f>(
    f: &Function<'f>,
    blocks: &[Block<'f>],
    eagerness: Eagerness,
) -> FxHashSet<BlockId> {
    let mut counts = FxHashMap::<BlockId, u32>::default();
    for inst in blocks.iter().flat_map(|block| block.instructions()).filter(|&it| is_cheap(f, it)) {
        let entered = f.code.uses(inst).find_map(|at| entered_loop(&f.flow, inst, at));
        entered.into_iter().for_each(|header| *counts.entry(header).or_default() += 1);
    }
    let registers =
        if eagerness.is_forced() { 0 } else { f.target.register_count(f.layout.pointer()) };
    counts.into_iter().filter(|&(_, count)| count > registers).map(|(header, _)| header).collect()
}

/// Where the copies would go, if the value is one for a loop under pressure.
fn plan<'f>(
    f: &Function<'f>,
    inst: Inst<'f>,
    pressed: &FxHashSet<BlockId>,
) -> Option<Vec<Group<'f>>> {
    let is_inside =
        |at: Use<'f>| entered_loop(&f.flow, inst, at).is_some_and(|it| pressed.contains(&it));
    (is_cheap(f, inst) && f.code.uses(inst).any(is_inside)).then(|| groups(f, inst))?
}

fn pays<'f>(
    f: &Function<'f>,
    inst: Inst<'f>,
    groups: &[Group<'f>],
    frequencies: &Frequencies<'f>,
) -> bool {
    let paid = groups.iter().filter(|group| !group.uses.iter().all(|&at| is_free(f, inst, at)));
    let (before, after) = (
        frequencies.of(&f.flow, inst.block()),
        paid.map(|it| frequencies.of(&f.flow, it.point.block())).sum::<f64>(),
    );
    before > 0.0 && after <= before && frees_a_register(f, inst)
}

fn is_cheap<'f>(f: &Function<'f>, inst: Inst<'f>) -> bool {
    let is_simple = match inst.kind() {
        Kind::Binary(BinaryOp::Divide(_) | BinaryOp::Remainder(_)) => false,
        // The address of a pointer that is not integral may change.
        Kind::Cast(cast, _)
            if [cast.ty(), cast.source().ty()]
                .iter()
                .any(|&ty| ty.is_pointer() && !f.layout.is_integral(ty)) =>
        {
            false
        }
        Kind::Binary(_) | Kind::Cast(..) | Kind::Gep(_) | Kind::IntCompare(_) | Kind::Select(_) => {
            true
        }
        _ => false,
    };
    is_simple && (inst.ty().is_int() || inst.ty().is_pointer()) && is_repeatable(inst)
}

/// The header of the outermost loop that holds a use, but not this instruction.
fn entered_loop<'f>(flow: &Flow<'f>, inst: Inst<'f>, at: Use<'f>) -> Option<BlockId> {
    let (graph, loops) = (flow.graph(), flow.loops());
    let block = Some(at.point().block()).filter(|&block| block != inst.block())?;
    let around = || loops.nest(graph.id(inst.block())).take(MOST_LEVELS);
    loops
        .nest(graph.id(block))
        .take(MOST_LEVELS)
        .take_while(|&inner| around().all(|it| it != inner))
        .last()
}

/// `None` if some use has no room for a copy.
fn groups<'f>(f: &Function<'f>, inst: Inst<'f>) -> Option<Vec<Group<'f>>> {
    let (mut groups, mut numbers) = (Vec::<Group<'f>>::new(), FxHashMap::default());
    for at in f.code.uses(inst) {
        let point = at.point();
        if !point.can_insert_before()
            || !f.flow.dominators().is_reachable(f.flow.graph().id(point.block()))
        {
            return None;
        }
        let number = *numbers.entry(point.block()).or_insert(groups.len());
        match groups.get_mut(number) {
            None => groups.push(Group { point, uses: SmallVec::from_slice(&[at]) }),
            Some(group) => {
                group.uses.push(at);
                if point.comes_before(group.point) {
                    group.point = point;
                }
            }
        }
    }
    Some(groups)
}

/// Whether the copy takes no instruction beyond those that the use needs anyway.
fn is_free<'f>(f: &Function<'f>, inst: Inst<'f>, at: Use<'f>) -> bool {
    match inst.kind() {
        Kind::Gep(_) => Value::from(inst).as_offset(f.layout).is_some() && at.as_access().is_some(),
        Kind::IntCompare(_) => matches!(at.user.kind(), Kind::Branch(_)),
        _ => false,
    }
}

/// The copies keep their operands alive. So at most one of those may have been dead.
fn frees_a_register<'f>(f: &Function<'f>, inst: Inst<'f>) -> bool {
    let is_inside = |at: Use<'f>| entered_loop(&f.flow, inst, at).is_some();
    let mut variables =
        inst.operands().filter(|it| !it.is_constant() && !matches!(it.kind(), Kind::Alloca(_)));
    let (Some(first), Some(second)) = (variables.next(), variables.next()) else { return true };
    [first, second]
        .into_iter()
        .chain(variables)
        .filter(|&it| !f.code.uses(it).any(is_inside))
        .count()
        <= 1
}

fn apply<'f>(f: &mut Function<'f>, inst: Inst<'f>, groups: Vec<Group<'f>>) {
    f.remarks.applied("Recomputed", inst, || {
        format!(
            "a value is computed in the {} blocks that use it, and not before their loop",
            groups.len()
        )
    });
    let operands: SmallVec<[_; 4]> = inst.operands().collect();
    for Group { point, uses } in groups {
        let copy = f.code.add_copy(inst, &operands, point);
        uses.into_iter().for_each(|at| f.code.set_operand(at, copy.into()));
    }
    f.code.erase_salvaging(inst);
}
