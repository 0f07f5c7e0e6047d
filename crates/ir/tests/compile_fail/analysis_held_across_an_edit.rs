// An edit may outdate the result, and the next question would free it.

use passes_ir::{Function, FunctionAnalysis, Inst};

fn pass<'f, A: FunctionAnalysis>(f: &mut Function<'f>, inst: Inst<'f>) {
    let result = f.analysis::<A>();
    f.code.erase(inst);
    result.describe(f);
}

fn main() {}
