//! Builds a group's test, and the copy that fails.

use super::group::Group;
use passes_kit::analysis::checks::Check;
use passes_kit::analysis::versioning::SELDOM;
use passes_kit::ir::Sign::Unsigned;
use passes_kit::ir::{BinaryOp, Block, Copies, Function, Inst, PoisonFlags, Predicate, Value};

/// Returns the blocks that were copied, and their copies.
pub fn apply<'f>(f: &mut Function<'f>, group: &Group<'_, 'f>) -> (Vec<Block<'f>>, Vec<Copies<'f>>) {
    let (first, last) = (group.members[0].0, group.members[group.members.len() - 1].0);
    let mut fails = build_test(f, group, first);
    // An `undef` index may pass the first check for sure, and the program end before the next.
    if group.blocks[1..].iter().flat_map(|block| block.instructions()).any(Inst::may_stop) {
        fails = f.code.before(first.branch()).simplifying().freeze(fails);
    }
    let head = f.split_block(first.branch());
    let blocks = [&[head], &group.blocks[1..]].concat();
    let copies = f.draft_copies(&blocks, first.fail, ".slow");
    f.set_jump(copies.block(last.block), last.fail);
    f.add_branch(first.block, fails, copies.block(head));
    f.code.set_branch_weights(first.block, SELDOM);
    for members in group.members.chunk_by(|one, other| one.0.block == other.0.block) {
        let mut check = members[0].0.clone();
        check.block = if check.block == first.block { head } else { check.block };
        check.drop_parts(f, &members.iter().map(|member| member.1).collect::<Vec<_>>());
    }
    (blocks, vec![copies])
}

/// A condition that is true just when one of the checks would fail.
fn build_test<'f>(f: &mut Function<'f>, group: &Group<'_, 'f>, first: &Check<'f>) -> Value<'f> {
    let b = f.code.before(first.branch()).simplifying();
    let extra = |gap: i64| group.index.ty().constant(gap - 1);
    if group.may_add {
        let (length, gap) = group.lengths[0];
        let flags = PoisonFlags::no_wrap_if(|sign| sign == Unsigned);
        let end = b.binary_with(flags, BinaryOp::Add, group.index, extra(gap));
        return b.compare(Predicate::AtLeast(Unsigned), end, length);
    }
    // A later length may be poison where the first check fails.
    let limit = |(at, &(length, gap)): (usize, &(Value<'f>, i64))| {
        b.binary(
            BinaryOp::SaturatingSub(Unsigned),
            if at == 0 { length } else { b.freeze(length) },
            extra(gap),
        )
    };
    let least = group
        .lengths
        .iter()
        .enumerate()
        .map(limit)
        .reduce(|one, other| b.binary(BinaryOp::Min(Unsigned), one, other));
    b.compare(Predicate::AtLeast(Unsigned), group.index, least.expect("it has a length"))
}
