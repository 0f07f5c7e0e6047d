//! `my-dce<trivial>`: deletes what is unused and has no effect, and then its operands.

use super::permit;
use passes_kit::Log;
use passes_kit::analysis::dead_code;
use passes_kit::ir::{Block, Function, Inst, Kind};

pub fn run(f: &mut Function<'_>, log: &Log) {
    let remarks = f.remarks;
    let everything: Vec<_> = f.flow.blocks().flat_map(Block::instructions).collect();
    let is_alloca = |inst: &Inst<'_>| matches!(inst.kind(), Kind::Alloca(_));
    let mut allocas: Vec<_> = everything.iter().copied().filter(is_alloca).collect();
    dead_code::erase_unused(f, everything, |inst| permit(inst, remarks, log));

    // An alloca with nothing but lifetime markers holds nothing. Its markers go together, since
    // one without its partner would say something else.
    allocas.retain(|alloca| !alloca.is_erased());
    for &alloca in &allocas {
        if let Some(markers) = dead_code::lone_markers(&f.code, alloca)
            && log.permit("allocas stripped of markers", || {
                format!("remove the markers of {}", *alloca)
            })
        {
            markers.into_iter().for_each(|marker| f.code.erase(marker));
        }
    }
    dead_code::erase_unused(f, allocas, |inst| permit(inst, remarks, log));
}
