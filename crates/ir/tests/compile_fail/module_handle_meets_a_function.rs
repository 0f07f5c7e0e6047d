// It might be another function's. `Function::import` checks that.

use passes_ir::{Inst, Module};

fn pass<'m>(module: &mut Module<'m>, inst: Inst<'m>) {
    module.edit(inst.block().function(), |f| f.code.erase(inst));
}

fn main() {}
