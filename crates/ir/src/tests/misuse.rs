//! Careless passes get a panic or valid IR, and never a crash or a stale analysis.

use std::panic::{self, AssertUnwindSafe};

use super::*;

/// Its loop has no preheader and two latches.
const LOOP: &str = "
define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %again ]
  %next = add i32 %i, 1
  br i1 %c, label %loop, label %again
again:
  br i1 %c, label %loop, label %side
side:
  br label %done
done:
  %last = phi i32 [ %x, %entry ], [ %next, %side ]
  ret i32 %last
}";

#[test]
fn a_new_phi_has_poison_on_every_edge() {
    let text = run(LOOP, |subject| {
        subject.edit(|f| _ = f.code.add_phi(f.block("loop"), f.layout.int(8)));
        subject.simplify_loops();
    });
    assert!(text.contains("loop.preheader:"), "{text}");
}

#[test]
fn a_new_edge_brings_poison_to_its_phis() {
    let text = edit(LOOP, |f| {
        let (side, header, condition) = (f.block("side"), f.block("loop"), f.arguments()[0]);
        f.add_branch(side, condition, header);
        let draft = f.draft_block(side, "draft", side.terminator());
        f.set_jump(draft, f.block("done"));
    });
    assert!(text.contains("[ poison, %side ]") && text.contains("[ poison, %draft ]"), "{text}");
}

#[test]
#[should_panic = "needs one entry for each edge into %done"]
fn entries_must_match_the_edges() {
    edit(LOOP, |f| {
        let phi = f.code.add_phi(f.block("done"), f.layout.bool());
        f.code.set_entries(phi, [(f.block("entry"), f.arguments()[0])]);
    });
}

#[test]
#[should_panic = "ScalarEvolution needs SSA form, but an operand does not dominate %next"]
fn an_analysis_is_not_run_on_a_cycle_of_values() {
    edit(LOOP, |f| {
        let next = f.inst("next");
        f.code.set_operand(Use { user: next, operand: 0 }, next.into());
        f.evolution().of(next.into());
    });
}

#[test]
#[should_panic = "has two values for one predecessor"]
fn loops_are_not_normalised_round_a_phi_that_contradicts_itself() {
    run(LOOP, |subject| {
        subject.edit(|f| {
            let (header, x) = (f.block("loop"), f.arguments()[1]);
            f.redirect_edge(header, 1, header);
            let phi = header.phis().next().unwrap();
            f.code.set_entries(
                phi,
                [(f.flow.entry(), x), (f.block("again"), x), (header, x), (header, x.ty().zero())],
            );
        });
        subject.simplify_loops();
    });
}

#[test]
#[should_panic = "too large to spell out"]
fn a_vast_constant_is_not_spelled_out() {
    edit(LOOP, |f| {
        let byte = f.layout.int(8);
        f.code.before(f.inst("next")).insert_member(byte.array(1 << 31).poison(), 0, byte.zero());
    });
}

/// Once MemorySSA is optimised, the load is known to pass the store.
const TWO_LOCALS: &str = "
define i32 @f() {
  %one = alloca i32
  %other = alloca i32
  store i32 1, ptr %other
  %seen = load i32, ptr %one
  ret i32 %seen
}";

#[test]
fn memory_ssa_forgets_what_a_new_address_outdates() {
    edit(TWO_LOCALS, |f| {
        f.code.keep_memory_ssa();
        f.code.set_operand(Use { user: f.inst("seen"), operand: 0 }, f.inst("other").into());
    });
}

#[test]
fn verification_catches_an_access_that_still_passes_a_write() {
    let fault = fault_of(TWO_LOCALS, |subject| {
        subject.edit(|f| {
            f.code.keep_memory_ssa();
            // SAFETY: both are live pointers.
            unsafe {
                llvm_sys::core::LLVMSetOperand(f.inst("seen").raw(), 0, f.inst("other").raw())
            };
        });
        subject.journal.record(Change::Instructions);
    });
    assert_eq!(fault.as_deref(), Some("MemorySSA is stale"));
}

#[test]
fn the_post_dominators_learn_of_a_draft() {
    edit(LOOP, |f| _ = f.draft_block(f.block("done"), "draft", f.inst("last")));
    edit(LOOP, |f| _ = f.draft_copies(&[f.block("done")], f.block("done"), ".copy"));
}

#[test]
fn folds_and_copies_take_the_operands_that_they_are_given() {
    let text = edit(LOOP, |f| {
        let (next, int) = (f.inst("next"), |number| f.layout.int(32).constant(number));
        let (operands, twelve) = ([int(5), int(7)], Some(int(12)));
        assert_eq!(f.target.fold(next, &operands), twelve);
        assert_eq!(f.target.simplify(next, &operands), twelve);
        f.code.add_copy(next, &operands, next);
    });
    assert!(text.contains("add i32 5, 7"), "{text}");
}

#[test]
#[should_panic = "operand 1 of %zeros = call"]
fn an_immediate_is_not_swapped_in_silence() {
    let ir = "
        define i8 @f(i8 %x) {
          %zeros = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
          ret i8 %zeros
        }
        declare i8 @llvm.ctlz.i8(i8, i1)";
    edit(ir, |f| {
        let call = f.inst("zeros");
        f.target.fold(call, &[call.ty().zero(), f.layout.bool().constant(1), call.operand(2)]);
    });
}

#[test]
fn a_caught_panic_loses_no_edit() {
    let text = run(DIAMOND, |subject| {
        let attempt = || {
            subject.edit(|f| {
                f.set_jump(f.block("entry"), f.block("left"));
                panic!("half way");
            })
        };
        assert!(panic::catch_unwind(AssertUnwindSafe(attempt)).is_err());
        assert_eq!(subject.journal.change(), Change::ControlFlow);
    });
    assert!(!text.contains("br i1"), "{text}");
}

#[test]
#[should_panic = "label poison cannot be an operand here"]
fn a_label_cannot_be_frozen() {
    edit(DIAMOND, |f| {
        let jump = f.block("left").terminator();
        f.code.before(jump).freeze(jump.operand(0));
    });
}

#[test]
#[should_panic = "no edge can lead to the entry block"]
fn no_jump_leads_to_the_entry() {
    edit(DIAMOND, |f| f.set_jump(f.block("left"), f.flow.entry()));
}

#[test]
#[should_panic = "llvm.fabs does not make i32 of [i32]"]
fn an_intrinsic_is_declared_only_with_a_signature_that_it_has() {
    edit(DIAMOND, |f| {
        let sum = f.inst("sum");
        f.code.before(sum).call_intrinsic("llvm.fabs", sum.ty(), &[sum.operand(0)]);
    });
}

#[test]
#[should_panic(expected = "cannot be an operand")]
fn an_intrinsic_is_no_address_to_load_from() {
    let ir = "
define i8 @f(ptr %p, i1 %c) {
  call void @llvm.assume(i1 %c)
  %v = load i8, ptr %p
  ret i8 %v
}
declare void @llvm.assume(i1)";
    edit(ir, |f| {
        let load = f.inst("v").as_access().unwrap().as_load().unwrap();
        load.is_dereferenceable(load.previous().unwrap().operand(1), 0, load.into());
    });
}

#[test]
fn the_post_dominators_learn_of_a_block_whose_edges_cancel() {
    edit(DIAMOND, |f| {
        let tail = f.split_block(f.block("left").terminator());
        f.set_unreachable(f.block("left"));
        f.set_unreachable(tail);
    });
}

#[test]
fn a_null_among_a_loops_hints_reaches_no_reader() {
    let hinted = LOOP
        .replace("label %again", "label %again, !llvm.loop !0")
        .replace("label %side", "label %side, !llvm.loop !0");
    let ir = format!("{hinted}\n!0 = distinct !{{!0, null, !{{null}}, !\"word\"}}");
    let text = run(&ir, Subject::simplify_loops);
    assert!(text.contains(r#"!0 = distinct !{!0, !"word"}"#), "{text}");
}

#[test]
#[should_panic = "the funclet of a call of @g is not known there"]
fn no_call_is_built_without_its_funclet() {
    let ir = "
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality ptr @__CxxFrameHandler3 {
entry:
  ret void
}";
    edit(ir, |f| {
        let entry = f.flow.entry();
        let g = f.declare("g", &Signature::new(f.layout.void(), &[])).unwrap();
        let last = f.split_block(entry.terminator());
        let draft = f.draft_block(last, "draft", entry.terminator());
        f.code.before(draft.terminator()).call(g, &[]);
    });
}
