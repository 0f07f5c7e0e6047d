//! Removes what was found dead.

use cranelift_entity::EntitySet;

use super::control::Jump;
use passes_kit::Log;
use passes_kit::ir::{Function, Inst, Kind};

/// A write at a variable index has no debug record, so those of the other writes would go stale.
pub fn abandon<'f>(f: &mut Function<'f>, buffers: &[Inst<'f>], log: &Log) {
    log.count("buffers abandoned", buffers.len());
    f.code.forget_contents(buffers.iter().filter_map(|buffer| match buffer.kind() {
        Kind::Alloca(alloca) => Some(alloca),
        _ => None,
    }));
}

pub fn remove<'f>(f: &mut Function<'f>, dead: &[Inst<'f>], jumps: &[Jump<'f>], log: &Log) {
    for &inst in dead.iter().filter(|inst| !inst.is_terminator()) {
        f.code.erase_salvaging(inst);
    }
    if jumps.is_empty() {
        return;
    }
    withdraw_records(f, jumps);
    for jump in jumps {
        f.remarks.applied("BranchRemoved", jump.branch, || {
            "removed a branch on which nothing live depends".to_owned()
        });
        f.set_jump(jump.branch.block(), jump.target);
    }
    log.count("blocks removed", f.erase_unreachable_blocks());
}

/// Without the branch, a debugger cannot tell which arm assigned to a variable.
fn withdraw_records<'f>(f: &mut Function<'f>, jumps: &[Jump<'f>]) {
    let graph = f.flow.graph();
    let mut seen = EntitySet::new();
    for jump in jumps {
        let mut pending = graph.successors(graph.id(jump.branch.block())).to_vec();
        while let Some(block) = pending.pop() {
            if block != jump.next_live && seen.insert(block) {
                f.code.withdraw_records(graph.block(block), graph.block(jump.next_live));
                pending.extend(graph.successors(block));
            }
        }
    }
}
