//! Other people's plugins that are made with the kit: passdiff learns their passes and flags from
//! their tables. `reduce.rs` and `view.rs` have more.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::sandbox::{CARELESS, Run, Sandbox, llvm};

const SAME_ARMS: &str = "--plugin libsame_arms.so";
const FEW_PROGRAMS: &str = "--generators kernels --programs 2";

fn fuzzed(run: &Run) -> Vec<&str> {
    run.json["passes"].as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_pass_without_a_builtin_is_held_against_its_source() {
    let sandbox = Sandbox::new();
    let arguments = format!("arms.ll {SAME_ARMS} --pass same-arms --alive-seconds 0");
    let run = sandbox.run(&format!("compare {arguments}")).expect(0);
    assert!(run.json["against"].is_null());
    assert_eq!(run.json["comparisons"][0]["pass"]["behaves_the_same"], true);
    run.says("cheaper code: same-arms in 1 function, the source in 0");
    sandbox.run(&format!("reduce {arguments}")).expect(0).says("nothing to reduce");
}

#[test]
fn the_builtin_comes_from_the_table_and_a_wrong_one_is_no_finding() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&format!("compare ledger.c {CARELESS} --pass commute")).expect(0);
    assert_eq!(run.json["against"], "reassociate");
    let run = sandbox.run(&format!("compare ledger.c {CARELESS} --pass 'commute<none>'"));
    run.expect(2).says("the built-in that the plugin names for commute<none>").says("'nonesuch'");
}

#[test]
fn the_preparation_comes_from_the_table() {
    let sandbox = Sandbox::new();
    for (pass, is_promoted) in [("commute", true), ("commute-module", false)] {
        let run = sandbox.run(&format!("compare ledger.c {CARELESS} --pass '{pass}<self-use>'"));
        let run = run.expect(1).says(&format!("oops-verify: {pass} broke"));
        assert_eq!(run.only_finding()["kind"], "invalid-ir");
        let folder = run.only_finding()["folder"].as_str().unwrap();
        assert_eq!(!sandbox.read(&format!("{folder}/input.ll")).contains("alloca"), is_promoted);
        let again = sandbox.shell(&run.only_finding()["repeat"]).expect(1);
        assert_eq!(again.only_finding()["summary"], run.only_finding()["summary"]);
    }
}

#[test]
fn a_module_pass_that_changes_no_function_is_not_called_idle() {
    let run = Sandbox::new().run(&format!("compare ledger.c {CARELESS} --pass spare-copy"));
    let run = run.expect(0).says("spare-copy: changed 0 functions");
    assert!(!run.text.contains("changed nothing"), "{}", run.text);
}

#[test]
fn fuzz_takes_the_plugins_passes_whatever_is_in_its_variable() {
    let sandbox = Sandbox::new();
    let mut fuzz = sandbox.passdiff(&format!("fuzz {SAME_ARMS} {FEW_PROGRAMS}"));
    let run = sandbox.finish(fuzz.env("SAME_ARMS_FLAGS", "-nonesuch").output().unwrap()).expect(0);
    assert_eq!(fuzzed(&run), ["same-arms"]);
    assert_eq!(run.json["passes"]["same-arms"]["trials"], 2);
}

#[test]
fn fuzz_mixes_module_passes_with_function_passes() {
    let arguments = "fuzz --plugin libcareless.so --generators kernels --programs 4";
    let run = Sandbox::new().run(arguments).expect(0);
    assert_eq!(
        fuzzed(&run),
        ["commute", "commute-module", "commute-required", "commute<none>", "skew", "spare-copy"]
    );
    for pass in ["commute", "commute-module", "spare-copy"] {
        assert_eq!(run.json["passes"][pass]["changed"], 4, "{}", run.text);
        assert!(run.json["changed_in_pipelines"][pass].as_u64() > Some(0), "{}", run.text);
        assert!(run.json["statistics"][format!("{pass}: rewrites")].as_u64() >= Some(4));
    }
}

#[test]
fn without_a_table_fuzz_takes_o2_and_without_a_plugin_it_needs_a_pass() {
    let sandbox = Sandbox::new();
    // The file's name does not make it ours.
    fs::rename(sandbox.path("flawed.so"), sandbox.path("libpasses.so")).unwrap();
    let run = sandbox.run("fuzz --plugin libpasses.so --generators stress --programs 1").expect(0);
    assert_eq!(fuzzed(&run), ["default<O2>"]);
    sandbox.run(&format!("fuzz --no-plugin {FEW_PROGRAMS}")).expect(2).says("without a plugin");
}

#[test]
fn the_plugin_is_asked_once_even_by_reduce() {
    let sandbox = Sandbox::new();
    let quoted = |path: &Path| shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned();
    let (calls, opt) = (quoted(&sandbox.path("calls")), quoted(&llvm("opt")));
    sandbox.write("opt.sh", &format!("#!/bin/sh\necho \"$@\" >> {calls}\nexec {opt} \"$@\"\n"));
    sandbox.write("config.sh", &format!("#!/bin/sh\necho {}\n", quoted(&sandbox.path("bin"))));
    fs::create_dir(sandbox.path("bin")).unwrap();
    for (script, tool) in [("opt.sh", "bin/opt"), ("config.sh", "bin/llvm-config")] {
        fs::set_permissions(sandbox.path(script), fs::Permissions::from_mode(0o755)).unwrap();
        // By another process: while this one held the copy open, its other threads could not run it.
        assert!(sandbox.command("cp").args([script, tool]).status().unwrap().success());
    }
    for tool in ["clang", "llvm-reduce"] {
        symlink(llvm(tool), sandbox.path("bin").join(tool)).unwrap();
    }
    let mut reduce =
        sandbox.passdiff(&format!("reduce stored.ll {CARELESS} --pass 'commute<self-use>'"));
    reduce.env("LLVM_CONFIG", sandbox.path("bin/llvm-config"));
    sandbox.finish(reduce.output().unwrap()).expect(1).says("commute in @main: sub");
    assert_eq!(sandbox.read("calls").matches("print<plugin>").count(), 1);
}
