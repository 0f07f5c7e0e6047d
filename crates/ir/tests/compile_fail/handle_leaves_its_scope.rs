// The scope's end frees what was erased, so no handle may outlive it.

use passes_ir::Subject;

fn pass(subject: &mut Subject) {
    let mut kept = None;
    subject.edit(|f| kept = Some(f.flow.entry()));
    drop(kept);
}

fn main() {}
