// Each scope has a brand of its own.

use passes_ir::{Function, Inst};

fn pass<'f, 'g>(f: &mut Function<'f>, stranger: Inst<'g>) {
    f.code.erase(stranger);
}

fn main() {}
