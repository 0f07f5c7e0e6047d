//! `my-constprop<fold-only>`: folds each instruction whose operands are all constants.

use super::rewrite::constants;
use passes_kit::Log;
use passes_kit::analysis::phis;
use passes_kit::ir::{Block, Function, Inst, Kind, Value};

pub fn run(f: &mut Function<'_>, log: &Log) {
    let mut worklist: Vec<_> = f.flow.blocks().flat_map(Block::instructions).collect();
    worklist.reverse();
    while let Some(inst) = worklist.pop() {
        if !inst.is_erased()
            && let Some(constant) = fold(f, inst)
        {
            let users: Vec<_> = f.code.uses(inst).map(|at| at.user).collect();
            if constants::replace(f, inst, constant, log) {
                worklist.extend(users);
            }
        }
    }
}

fn fold<'f>(f: &Function<'f>, inst: Inst<'f>) -> Option<Value<'f>> {
    match inst.kind() {
        Kind::Phi(phi) => phis::common(phi.operands()).filter(|only| only.is_constant()),
        _ => f.target.fold(inst, &inst.operands().collect::<Vec<_>>()),
    }
}
