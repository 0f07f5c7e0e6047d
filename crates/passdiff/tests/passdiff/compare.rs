//! What `compare` measures where nothing goes wrong.

use crate::sandbox::{PASSDIFF, Sandbox, llvm};

const OURS: &str = "--plugin libpasses.so --alive-seconds 0";

#[test]
fn one_of_our_passes_meets_its_builtin() {
    let sandbox = Sandbox::new();
    for (pass, builtin) in [("my-sroa", "sroa"), ("my-dce<trivial>", "dce")] {
        let run = sandbox.run(&format!("compare ledger.c {OURS} --pass '{pass}'")).expect(0);
        assert_eq!(run.json["against"], builtin);
        for side in ["pass", "against"].map(|side| &run.json["comparisons"][0][side]) {
            assert_eq!(side["behaves_the_same"], true);
            assert!(side["seconds"].is_f64());
        }
    }
}

#[test]
fn the_default_is_o2_with_the_plugin_against_o2_without() {
    let run = Sandbox::new().run(&format!("compare ledger.c {OURS}")).expect(0);
    run.says("default<O2> with the plugin: changed 3 functions").says("\ndefault<O2>: changed 3");
}

#[test]
fn the_plugin_is_found_beside_passdiff_or_in_lib() {
    let sandbox = Sandbox::new();
    let shell = |line: &str| sandbox.shell(&line.into());
    let compare = "bin/passdiff compare countdown.ll --pass my-dce";
    let install = format!("mkdir bin lib && cp {} bin", shlex::try_quote(PASSDIFF).unwrap());
    shell(&format!("{install} && {compare}")).expect(2).says("cargo build --release");
    shell(&format!("mv libpasses.so lib && {compare}")).expect(0);
    shell(&format!("mv lib/libpasses.so bin && {compare}")).expect(0);
}

#[test]
fn cost_counts_how_often_a_block_runs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "sum.c",
        "int sum(int n, int a, int b) { int s = 0; do s ^= n + a * b; while (--n); return s; }
         int idle(int a) { return a; }",
    );
    let arguments = "compare sum.c --alive-seconds 0 --prepare sroa";
    for (sides, cheaper) in [("licm --against dce", "pass"), ("dce --against licm", "against")] {
        let run = sandbox.run(&format!("{arguments} --pass {sides}")).expect(0).says("@sum in");
        let functions = run.json["comparisons"][0]["functions"].as_array().unwrap();
        assert_eq!(functions.len(), 1);
        assert_eq!(functions[0]["cheaper"], cheaper);
    }
}

#[test]
fn optnone_does_not_hide_the_code() {
    let sandbox = Sandbox::new();
    let mut clang = sandbox.command(llvm("clang"));
    assert!(clang.args(["-O0", "-c", "-emit-llvm", "ledger.c"]).status().unwrap().success());
    let run = sandbox.run(&format!("compare ledger.bc {OURS} --pass my-sroa")).expect(0);
    run.says("optnone was removed").says("my-sroa: changed 3 functions");
}

#[test]
fn a_foreign_processor_without_a_triple_is_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "board.ll",
        r#"define i32 @either(i1 %flag, ptr %cell) "target-cpu"="cortex-m4" {
           entry:
             br i1 %flag, label %set, label %join
           set:
             store i32 7, ptr %cell
             br label %join
           join:
             %value = load i32, ptr %cell
             ret i32 %value
           }"#,
    );
    let run = sandbox.run(&format!("compare board.ll {OURS} --pass my-newgvn-pre")).expect(0);
    run.says("my-newgvn-pre: changed 1 function").closes_with("no behaviour was compared");
}

#[test]
fn a_pass_that_does_nothing_draws_a_warning() {
    Sandbox::new().run("compare countdown.ll --pass sroa").expect(0).says("sroa changed nothing");
}
