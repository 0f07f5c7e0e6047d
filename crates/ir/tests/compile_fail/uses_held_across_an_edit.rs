// An edit may add or remove uses.

use passes_ir::{Function, Inst};

fn pass<'f>(f: &mut Function<'f>, inst: Inst<'f>) {
    for at in f.code.uses(inst) {
        f.code.erase(at.user);
    }
}

fn main() {}
