//! Each kind of fault is found, told from the others, blamed rightly and repeatable.

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use crate::sandbox::{Sandbox, flawed, llvm};

#[track_caller]
fn assert_found(input: &str, arguments: &str, kind: &str, summary: &str) {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&format!("compare {input} {arguments}")).expect(1);
    let finding = run.only_finding();
    assert_eq!(finding["kind"], kind);
    assert_eq!(finding["blame"], "plugin");
    assert!(finding["summary"].as_str().unwrap().contains(summary), "{finding}");

    fs::remove_file(sandbox.path(input)).unwrap();
    let again = sandbox.shell(&finding["repeat"]).expect(1);
    assert_eq!(again.only_finding()["summary"], finding["summary"]);
}

#[test]
fn wrong_result() {
    let summary = r#"line 2 of output is "-5\n", not "5\n""#;
    assert_found("ledger.c", &flawed("swap"), "wrong-result", summary);
}

#[test]
fn wrong_result_in_a_whole_pipeline() {
    assert_found("ledger.c", "--plugin flawed.so", "wrong-result", "line 2");
}

#[test]
fn invalid_ir() {
    assert_found("ledger.c", &flawed("self-use"), "invalid-ir", "reference their own value");
}

#[test]
fn invalid_ir_is_not_mistaken_for_a_crash_of_the_next_pass() {
    let passes = "--plugin flawed.so --pass 'flawed<self-use>,flawed<crash>'";
    assert_found("ledger.c", passes, "invalid-ir", "reference their own value");
}

#[test]
fn crash() {
    assert_found("ledger.c", &flawed("crash"), "crash", "SIGSEGV");
}

#[test]
fn hang() {
    assert_found("ledger.c", &(flawed("hang") + " --timeout 0.5"), "hang", "time limit");
}

#[test]
fn program_that_no_longer_ends() {
    let arguments = flawed("stall") + " --timeout 0.5";
    assert_found("countdown.ll", &arguments, "program-hang", "time limit");
}

#[test]
fn program_that_no_longer_links() {
    assert_found("ledger.c", &flawed("dangle"), "unbuildable", "gone");
}

#[test]
fn a_harmless_pass_is_no_finding() {
    let run = Sandbox::new().run(&format!("compare ledger.c {}", flawed("none"))).expect(0);
    let side = &run.json["comparisons"][0]["pass"];
    assert_eq!(side["behaves_the_same"], true);
    assert_eq!(side["functions_changed"], 1);
}

#[test]
fn a_fault_of_the_other_side_is_llvms() {
    let sandbox = Sandbox::new();
    let arguments = format!("compare split-loop.ll {} --against loop-bound-split", flawed("none"));
    let run = sandbox.run(&arguments).expect(1).says("LLVM's own loop-bound-split");
    assert_eq!(run.only_finding()["blame"], "builtin");
    assert_eq!(run.only_finding()["kind"], "wrong-result");
    sandbox.run(&format!("{arguments} --allow-builtin-faults")).expect(0).only_finding();
}

#[test]
fn a_builtin_fault_beside_the_plugins_pass_is_llvms() {
    let passes = "--plugin flawed.so --pass 'flawed<none>,loop(loop-bound-split)'";
    let run = Sandbox::new().run(&format!("compare split-loop.ll {passes}")).expect(1);
    assert_eq!(run.only_finding()["blame"], "builtin");
}

/// `lit-tests/plugin/alive-tv.test` has the real one judge, where it is installed.
#[test]
fn without_alive_tv_code_that_cannot_run_is_not_passed() {
    let sandbox = Sandbox::new();
    sandbox.write("library.ll", "define i8 @minus(i8 %a, i8 %b) { %r = sub i8 %a, %b ret i8 %r }");
    let mut compare =
        sandbox.passdiff("compare library.ll --plugin flawed.so --pass 'flawed<swap>'");
    compare.env("LLVM_CONFIG", llvm("llvm-config")).env("PATH", sandbox.path("tmp"));
    let run = sandbox.finish(compare.output().unwrap()).expect(0);
    run.says("alive-tv is not on PATH").closes_with("no behaviour was compared");
}

/// This alive-tv refutes every change, and `lcssa` changes only the function with a loop.
#[test]
fn a_counterexample_is_void_where_alive_tv_refutes_lcssa() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bin/alive-tv",
        r"#!/bin/sh
          cmp -s source.ll result.ll && verdict=correct || verdict=incorrect
          printf 'Summary:\n  1 %s transformations\n' $verdict",
    );
    fs::set_permissions(sandbox.path("bin/alive-tv"), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.write(
        "library.ll",
        "define i8 @minus(i8 %a, i8 %b) { %r = sub i8 %a, %b ret i8 %r }
         define i8 @count(i8 %step) {
         entry:
           br label %loop
         loop:
           %i = phi i8 [ 0, %entry ], [ %next, %loop ]
           %next = add i8 %i, %step
           %more = icmp ult i8 %next, 9
           br i1 %more, label %loop, label %done
         done:
           ret i8 %next
         }",
    );
    let path = format!("{}:{}", sandbox.path("bin").display(), env::var("PATH").unwrap());
    let mut compare =
        sandbox.passdiff("compare library.ll --plugin flawed.so --pass 'flawed<swap>'");
    let run = sandbox.finish(compare.env("PATH", path).output().unwrap());
    let run = run.expect(1).says("0 proved, 1 refuted, 1 undecided");
    assert_eq!(run.only_finding()["function"], "minus");
}
