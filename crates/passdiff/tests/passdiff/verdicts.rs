//! A difference that the program is to blame for is never held against the pass, though the
//! program prints or returns something else after it. A false claim about analyses always is.

use crate::sandbox::{LLVM_MAJOR, Run, Sandbox, flawed};

#[track_caller]
fn assert_not_judged(file: &str, program: &str, reason: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(file, program);
    let run = sandbox.run(&format!("compare {file} {} --timeout 0.5", flawed("swap")));
    run.expect(0).says("behaviour not judged").says(reason);
}

/// A program that returns 5, or 251 after the flawed pass, if `statements` let it.
fn c_program(statements: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>
         volatile int nine = 9, four = 4;
         int main(void) {{ {statements} return nine - four; }}"
    )
}

#[test]
fn an_emptied_function_does_not_disturb_unwinding() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.cpp",
        "volatile int sink;
         __attribute__((noinline)) static void unused() { sink = 1; }
         static int never;
         __attribute__((noinline)) static void thrower() { throw 7; }
         int main() { if (never) unused(); try { thrower(); } catch (int n) { return n - 7; } }",
    );
    sandbox
        .run("compare a.cpp --pass ipsccp --no-plugin --alive-seconds 0")
        .expect(0)
        .says("one run");
}

#[test]
fn output_that_varies() {
    assert_not_judged("a.c", &c_program(r#"printf("%d", getpid());"#), "from run to run");
}

#[test]
fn uninitialised_memory() {
    let program = c_program("int unset[2]; if (unset[nine & 1] == 12345) four = 4;");
    assert_not_judged("a.c", &program, "use-of-uninitialized-value");
}

#[test]
fn access_out_of_bounds() {
    let program = c_program("char *block = malloc(9); block[nine] = 0;");
    assert_not_judged("a.c", &program, "heap-buffer-overflow");
}

#[test]
fn a_program_that_talks_like_a_sanitizer_excuses_nothing() {
    for line in ["SUMMARY: AddressSanitizer: all is well", "FATAL: no luck"] {
        let sandbox = Sandbox::new();
        sandbox.write("a.c", &c_program(&format!(r#"fputs("{line}\n", stderr);"#)));
        let run = sandbox.run(&format!("compare a.c {}", flawed("swap"))).expect(1);
        assert_eq!(run.only_finding()["kind"], "wrong-result");
    }
}

#[test]
fn source_that_crashes_or_never_ends() {
    assert_not_judged("a.c", &c_program("abort();"), "SIGABRT");
    assert_not_judged("a.c", &c_program("while (nine);"), "time limit");
}

#[test]
fn another_target() {
    let program = "target datalayout = \"E\"\ndefine i32 @main() { %r = sub i32 9, 4 ret i32 %r }";
    assert_not_judged("a.ll", program, "not this machine's");
}

/// A program that returns 5 after branching on the `i8` that `operation` makes.
fn branching_on(operation: &str) -> String {
    format!(
        "define i32 @main() {{
           %value = {operation}
           %test = icmp eq i8 %value, 77
           br i1 %test, label %one, label %other
         one:
           ret i32 0
         other:
           %r = sub i32 9, 4
           ret i32 %r
         }}"
    )
}

/// Without the flags that this version of LLVM lacks.
fn in_our_dialect(code: &str) -> String {
    let newer =
        [("19", "trunc nuw nsw", "trunc"), ("19", "trunc nuw", "trunc"), ("20", "samesign", "")];
    let lacking = newer.into_iter().filter(|&(since, ..)| LLVM_MAJOR < since);
    lacking.fold(code.to_owned(), |code, (_, new, old)| code.replace(new, old))
}

#[test]
fn a_branch_on_poison() {
    for operation in [
        "add nsw i8 127, 1",
        "mul nuw i8 16, 16",
        "shl i8 1, 8",
        "shl nsw i8 64, 1",
        "lshr exact i8 3, 1",
        "sdiv exact i8 7, 2",
        "or disjoint i8 3, 1",
        "trunc nuw i16 256 to i8",
        "zext nneg i4 -1 to i8",
    ] {
        if in_our_dialect(operation) == operation {
            assert_not_judged("a.ll", &branching_on(operation), "undefined behaviour");
        }
    }
}

#[test]
fn flags_that_hold_and_poison_that_is_unused_excuse_nothing() {
    let sandbox = Sandbox::new();
    let operations = "add nuw nsw i8 126, 1
        %a = shl nuw nsw i8 %value, 0
        %b = ashr exact i8 %a, 0
        %c = udiv exact i8 %b, 127
        %d = or disjoint i8 %c, 2
        %e = trunc nuw nsw i8 %d to i4
        %f = zext nneg i4 %e to i8
        %g = icmp samesign ult i8 %f, 9
        %unused = add nsw i8 %value, 1
        br i1 %g, label %next, label %one
      next:";
    sandbox.write("a.ll", &branching_on(&in_our_dialect(operations)));
    let run = sandbox.run(&format!("compare a.ll {}", flawed("swap"))).expect(1);
    assert_eq!(run.only_finding()["kind"], "wrong-result");
}

fn compare_with(pass: &str) -> Run {
    Sandbox::new()
        .run(&format!("compare ledger.c --plugin flawed.so --pass '{pass}' --alive-seconds 0"))
}

#[test]
fn a_false_claim_to_preserve_analyses_is_a_finding() {
    for (claim, summary) in [
        ("all", "without invalidating analyses"),
        ("cfg", "CFG unexpectedly changed"),
        ("tree", "the preserved dominator tree of @"),
    ] {
        let run = compare_with(&format!("split<{claim}>")).expect(1).says(summary);
        assert_eq!(run.only_finding()["kind"], "stale-analysis");
        assert_eq!(run.only_finding()["blame"], "plugin");
    }
}

#[test]
fn a_tree_that_is_updated_or_given_up_is_no_finding() {
    for pass in ["split<updated>", "split<none>", "cgscc(function(split<updated>))"] {
        compare_with(pass).expect(0);
    }
}
