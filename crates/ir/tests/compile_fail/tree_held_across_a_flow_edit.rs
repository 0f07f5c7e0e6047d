// The tree survives an edit of instructions, but not one of the control flow.

use passes_ir::{BlockId, Function, Inst};

fn pass<'f>(f: &mut Function<'f>, inst: Inst<'f>) -> u32 {
    let tree = f.flow.dominators();
    f.code.erase(inst);
    f.erase_unreachable_blocks();
    tree.depth(BlockId::ENTRY)
}

fn main() {}
