// An edit may make a cached answer wrong.

use passes_ir::{Function, Inst};

fn pass<'f>(f: &mut Function<'f>, inst: Inst<'f>) {
    let aliases = f.code.aliases();
    f.code.drop_annotations(inst);
    drop(aliases);
}

fn main() {}
