// An expression of ScalarEvolution may name the instruction that is erased.

use passes_ir::{Function, Inst};

fn pass<'f>(f: &mut Function<'f>, inst: Inst<'f>) -> bool {
    let expr = f.evolution().of(inst.into());
    f.code.erase(inst);
    expr.is_some()
}

fn main() {}
