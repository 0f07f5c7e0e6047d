//! Each kind of fault is traced to its rewrite, and shrunk to a lit test that fails with the flaw
//! and passes without it.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::sandbox::{CARELESS, LLVM_BIN, Run, Sandbox, flawed};

const LIT_CONFIG: &str = r#"
import lit.formats, os
config.name = "reduced"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.substitutions.append(("%plugin", os.environ["PLUGIN"]))
"#;

/// Whether lit passes the test. lit does not quote paths, so it gets a folder with a plain name.
fn lit_passes(plugin: &Path, test: &str) -> bool {
    let suite = tempfile::tempdir().unwrap();
    fs::write(suite.path().join("lit.cfg.py"), LIT_CONFIG).unwrap();
    fs::write(suite.path().join("test.ll"), test).unwrap();
    let link = suite.path().join("plugin.so");
    std::os::unix::fs::symlink(plugin, &link).unwrap();

    let mut lit = Command::new("lit");
    lit.env("PATH", format!("{LLVM_BIN}:{}", env::var("PATH").unwrap())).env("PLUGIN", link);
    let said = String::from_utf8(lit.arg("-a").arg(suite.path()).output().unwrap().stdout).unwrap();
    assert!(said.contains("PASS: reduced") || said.contains("FAIL: reduced"), "{said}");
    said.contains("PASS: reduced")
}

/// `pass` is written with its flaw, as `flawed<swap>` is.
#[track_caller]
fn assert_reduced(arguments: &str, pass: &str, kind: &str, most_lines: u64) -> (Run, String) {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&format!("reduce {arguments} --output small.ll")).expect(1);
    assert_eq!(run.only_finding()["kind"], kind);
    assert_eq!(run.json["reduction"]["pass"], pass);
    let description = run.json["reduction"]["rewrite"]["description"].as_str();
    assert!(description.is_some_and(|rewrite| rewrite.ends_with(": sub")), "{}", run.text);

    let test = sandbox.read("small.ll");
    assert!(run.json["reduction"]["lines_after"].as_u64().unwrap() <= most_lines, "{test}");
    let plugin = Path::new(run.json["plugin"].as_str().unwrap());
    let flaw = &pass[pass.find('<').unwrap()..];
    assert!(!lit_passes(plugin, &test), "{test}");
    assert!(lit_passes(plugin, &test.replace(flaw, "<none>")), "{test}");
    (run, test)
}

#[track_caller]
fn assert_ledger_reduced(flaw: &str, kind: &str) {
    let arguments = format!("ledger.c {} --timeout 0.5", flawed(flaw));
    let (run, _) = assert_reduced(&arguments, &format!("flawed<{flaw}>"), kind, 10);
    assert_eq!(run.json["reduction"]["function"], "balance");
    assert_eq!(run.json["reduction"]["rewrite"]["number"], 3);
}

#[test]
fn invalid_ir() {
    assert_ledger_reduced("self-use", "invalid-ir");
}

#[test]
fn crash() {
    assert_ledger_reduced("crash", "crash");
}

#[test]
fn hang() {
    assert_ledger_reduced("hang", "hang");
}

#[test]
fn wrong_result_from_within_o2() {
    let (run, test) =
        assert_reduced("ledger.c --plugin flawed.so", "flawed<swap>", "wrong-result", 15);
    assert_eq!(run.json["reduction"]["function"], "balance");
    assert!(!test.contains("poison") && !test.contains("undef"), "{test}");
}

/// The flaw needs the load. Without the store the program would be smaller, and still "wrong".
#[test]
fn shrinking_keeps_the_program_defined() {
    let arguments = format!("stored.ll {}", flawed("swap-loaded"));
    let (_, test) = assert_reduced(&arguments, "flawed<swap-loaded>", "wrong-result", 10);
    assert!(test.contains("store i32"), "{test}");
}

#[test]
fn a_kit_plugin_is_bisected_and_verified_by_its_own_flags() {
    let arguments = format!("ledger.c {CARELESS} --pass 'commute<self-use>'");
    let (run, test) = assert_reduced(&arguments, "commute<self-use>", "invalid-ir", 10);
    let run = run.says("oops-verify: commute broke @balance");
    assert_eq!(run.json["reduction"]["function"], "balance");
    assert_eq!(run.json["reduction"]["rewrite"]["description"], "commute in @balance: sub");
    assert!(test.contains("RUN: env CARELESS_FLAGS=-oops-verify opt -load-pass-plugin"), "{test}");
}

#[test]
fn a_module_pass_is_singled_out_among_function_passes() {
    let pipeline = "function(sroa),commute,commute-module<swap>,function(commute)";
    let arguments = format!("ledger.c {CARELESS} --pass '{pipeline}'");
    let (run, _) = assert_reduced(&arguments, "commute-module<swap>", "wrong-result", 15);
    assert_eq!(run.only_finding()["blame"], "plugin");
    assert!(run.json["reduction"]["function"].is_null());
    assert_eq!(run.json["reduction"]["rewrite"]["number"], 3);
    run.says("commute-module in the module: sub");
}

#[test]
fn a_required_pass_is_named_by_its_rewrite() {
    let arguments = format!("reduce ledger.c {CARELESS} --pass 'commute-required<self-use>'");
    let run = Sandbox::new().run(&format!("{arguments} --seconds 0")).expect(1);
    assert_eq!(run.json["reduction"]["pass"], "commute-required");
    assert_eq!(run.json["reduction"]["function"], "balance");
}

#[test]
fn without_a_fault_there_is_nothing_to_reduce() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&format!("reduce ledger.c {} --output small.ll", flawed("none")));
    run.expect(0).says("nothing to reduce");
    assert!(!sandbox.path("small.ll").exists());
}
