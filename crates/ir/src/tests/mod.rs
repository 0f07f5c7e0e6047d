//! The safe layer, on real parsed IR.

mod analyses;
mod functions;
mod misuse;
mod modules;

use crate::host::Outcome;
use crate::journal::Journal;
use crate::testing::{ByName, Parsed, edit, edit_module, run};
use crate::*;

link_llvm!();

const DIAMOND: &str = "
define i32 @f(i1 %c, i32 %x) {
entry:
  %sum = add i32 %x, 1
  %square = mul i32 %sum, %sum
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
orphan:
  %lost = add i32 %x, 2
  br label %join
join:
  %merged = phi i32 [ %sum, %left ], [ %square, %right ], [ %lost, %orphan ]
  ret i32 %merged
}";

/// What verification finds after a pass on `@f`.
fn fault_of(ir: &str, pass: impl FnOnce(&mut Subject)) -> Option<String> {
    match Parsed::new(ir).unwrap().run_on("f", pass) {
        Outcome::Broken(fault) => Some(fault),
        Outcome::Panicked(cause) => std::panic::resume_unwind(cause),
        Outcome::Changed | Outcome::Unchanged => None,
    }
}
