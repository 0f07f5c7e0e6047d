//! Removes what was found dead.

use super::control::Jump;
use crate::llvm::{Function, Inst};
use crate::support::Log;

pub fn remove<'f>(f: &mut Function<'f>, dead: &[Inst<'f>], jumps: &[Jump<'f>], log: &Log<'_>) {
    for &inst in dead.iter().filter(|inst| !inst.is_terminator()) {
        f.code.erase_salvaging(inst);
    }
    for jump in jumps {
        f.remarks.applied("BranchRemoved", jump.branch, || {
            "removed a branch on which nothing live depends".to_owned()
        });
        f.make_jump(jump.branch, jump.target);
    }
    if !jumps.is_empty() {
        log.count("blocks removed", f.erase_unreachable_blocks());
    }
}
