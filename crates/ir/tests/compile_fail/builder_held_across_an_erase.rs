// The instruction before which a builder inserts must stay.

use passes_ir::{Function, Inst};

fn pass<'f>(f: &mut Function<'f>, inst: Inst<'f>) {
    let b = f.code.before(inst);
    f.code.erase(inst);
    b.freeze(inst.operand(0));
}

fn main() {}
