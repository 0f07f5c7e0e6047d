//! The fuzzer finds faults, repeats itself, and draws only defined programs.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::{env, fs};

use crate::sandbox::{Sandbox, llvm};

/// Its pass changes nothing, which keeps the run short.
const DRAW: &str = "fuzz --pass no-op-function --keep-programs";

fn programs(sandbox: &Sandbox, findings: &str) -> BTreeMap<String, String> {
    let folder = format!("{findings}/programs");
    let entries = fs::read_dir(sandbox.path(&folder)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), sandbox.read(&format!("{folder}/{name}")))).collect()
}

#[test]
fn a_wrong_pass_is_caught_and_the_finding_repeats() {
    let sandbox = Sandbox::new();
    let limits = "--generators kernels --programs 20 --max-findings 1 --jobs 1 --timeout 1";
    let run =
        sandbox.run(&format!("fuzz --plugin flawed.so --pass 'flawed<swap>' {limits}")).expect(1);
    let finding = run.only_finding();
    assert_eq!(finding["blame"], "plugin");
    let source =
        format!("{}/{}.c", finding["folder"].as_str().unwrap(), finding["input"].as_str().unwrap());
    assert!(sandbox.read(&source).contains("int main(void)"));
    assert_eq!(sandbox.shell(&finding["repeat"]).expect(1).only_finding()["kind"], finding["kind"]);
}

#[test]
fn every_mode_of_our_passes_runs_on_each_generator() {
    for generator in ["kernels", "csmith", "stress"] {
        let arguments = format!("fuzz --plugin libpasses.so --programs 1 --generators {generator}");
        let run = Sandbox::new().run(&arguments).expect(0);
        assert_eq!(run.json["programs"][generator], 1);
        for mode in ["my-sroa", "my-sroa<preserve-cfg>", "my-dce", "my-dce<trivial>"] {
            assert_eq!(run.json["passes"][mode]["trials"], 1);
        }
        assert!(run.json["changed_in_pipelines"]["my-sroa"].as_u64() > Some(0));
        assert_eq!(run.json["trials_run"] == 0, generator == "stress", "{}", run.text);
    }
}

#[test]
fn shards_divide_the_programs_of_a_seed() {
    let sandbox = Sandbox::new();
    let draw = |more: &str| {
        let run = sandbox.run(&format!("{DRAW} --generators kernels,stress --programs 3 {more}"));
        run.expect(0).says("no-op-function never changed anything")
    };
    draw("--seed 7 --findings whole --jobs 2");
    draw("--seed 7 --findings parts --jobs 1 --shard 2/2");
    assert_eq!(programs(&sandbox, "parts").len(), 1);
    draw("--seed 7 --findings parts --jobs 1 --shard 1/2");
    assert_eq!(programs(&sandbox, "parts"), programs(&sandbox, "whole"));

    draw("--seed 8 --findings other --shard 1/3");
    let other = programs(&sandbox, "other").into_values().next().unwrap();
    assert!(programs(&sandbox, "whole").values().all(|program| *program != other));
}

/// The pass must be caught within two programs.
#[track_caller]
fn assert_caught(generator: &str, mistake: &str) {
    let sandbox = Sandbox::new();
    let pass = format!("textbook<{mistake}>");
    let limits = format!("--generators {generator} --programs 2 --max-findings 1 --jobs 1");
    let run = sandbox.run(&format!("fuzz --plugin flawed.so --pass '{pass}' {limits}")).expect(1);
    let finding = run.only_finding();
    // The plugin's whole pipelines have a flaw of their own.
    assert!(finding["pipeline"].as_str().unwrap().contains(&pass), "{}", run.text);
    assert_eq!(finding["blame"], "plugin");
    assert_eq!(finding["kind"], "wrong-result");
    let again = sandbox.shell(&finding["repeat"]).expect(1);
    assert_eq!(again.only_finding()["kind"], "wrong-result");
}

#[test]
fn formulas_meet_edge_values() {
    assert_caught("integers", "shift");
    assert_caught("floats", "zero");
}

#[test]
fn volatile_accesses_are_counted() {
    assert_caught("effects", "volatile");
}

#[test]
fn exceptions_are_thrown_and_coroutines_suspend() {
    assert_caught("exceptions", "nounwind");
    assert_caught("coroutines", "frame");
}

/// In LLVM 22, the fast register allocator miscompiles this program once it is in SSA form.
#[test]
fn the_back_end_is_not_held_against_a_pass() {
    let program = "--generators exceptions --seed 2 --programs 1";
    Sandbox::new().run(&format!("fuzz --no-plugin --pass sroa {program}")).expect(0);
}

#[test]
fn another_threads_writes_are_seen() {
    assert_caught("threads", "handed");
}

#[test]
fn a_lost_report_is_a_finding() {
    assert_caught("sanitizers", "unsanitized");
}

#[test]
#[cfg_attr(
    any(feature = "llvm18", feature = "llvm19", feature = "llvm20", feature = "llvm21"),
    ignore = "needs a rustc with this LLVM"
)]
fn a_lost_panic_is_a_finding() {
    assert_caught("rust", "bounds");
}

#[test]
fn checks_fail_at_their_very_bounds() {
    assert_caught("checks", "fencepost");
}

fn assert_all_fire(generator: &str, seed: u64, programs: u64, passes: &str, rewrites: &[&str]) {
    let limits = format!("--generators {generator} --seed {seed} --programs {programs}");
    let run = Sandbox::new().run(&format!("fuzz --plugin libpasses.so --pass {passes} {limits}"));
    let statistics = &run.expect(0).json["statistics"];
    for rewrite in rewrites {
        assert!(statistics[rewrite].as_u64() > Some(0), "{rewrite}");
    }
}

#[test]
fn checks_meet_every_rewrite() {
    let rewrites = [
        "my-checks: checks proved",
        "my-checks: steps made plain",
        "my-checks: loops divided",
        "my-checks: exits joined",
        "my-checks: exits made exact",
        "my-versioning: loops versioned for checks",
        "my-versioning: checks merged",
    ];
    assert_all_fire("checks", 2, 4, "my-checks<force>,my-versioning<force>", &rewrites);
}

#[test]
fn memory_meets_every_rewrite() {
    let rewrites = [
        "my-versioning: loops versioned for overlaps",
        "my-memory: fields promoted with a flag",
        "my-memory: fields promoted round a rare path",
        "my-memory: stores sunk",
        "my-memory: fills sunk",
    ];
    assert_all_fire("memory", 2, 4, "my-versioning<force>,my-memory<force>", &rewrites);
}

/// The seed is one whose first program is enough.
#[test]
fn calls_meet_every_rewrite() {
    let rewrites = [
        "my-ipconstprop: functions emptied",
        "my-ipconstprop: arguments made constant",
        "my-ipconstprop: arguments described",
        "my-ipconstprop: results dropped",
        "my-ipconstprop: variables made constant",
        "my-ipconstprop: calls specialised",
        "my-arguments: arguments passed by reference",
        "my-arguments: temporaries removed",
    ];
    let passes = "'function(sroa),cgscc(function-attrs),my-arguments,my-ipconstprop<force>'";
    assert_all_fire("calls", 8, 1, passes, &rewrites);
}

#[test]
fn machines_meet_every_rewrite() {
    let rewrites = [
        "my-versioning: loops unswitched",
        "my-threading: machines threaded",
        "my-lowering: phis widened",
        "my-lowering: values recomputed",
    ];
    let passes = "my-versioning<force>,my-threading<force>,my-lowering<force>";
    assert_all_fire("machines", 2, 1, passes, &rewrites);
}

#[test]
fn some_trials_run_without_the_plugins_verification() {
    assert_caught("threads", "unverified");
}

#[test]
fn a_rustc_that_is_missing_or_foreign_is_an_error_only_if_asked_for() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("bin")).unwrap();
    let path = env::var_os("PATH").unwrap();
    let find = |tool| env::split_paths(&path).map(|it| it.join(tool)).find(|it| it.exists());
    for tool in ["csmith", "ld"] {
        symlink(find(tool).unwrap(), sandbox.path("bin").join(tool)).unwrap();
    }
    let fuzz = |more: &str| {
        let mut fuzz = sandbox.passdiff(&format!("{DRAW} --programs 1 {more}"));
        fuzz.env("LLVM_CONFIG", llvm("llvm-config")).env("PATH", sandbox.path("bin"));
        sandbox.finish(fuzz.output().unwrap())
    };
    fuzz("--generators rust").expect(2).says("rustc is not on PATH");
    fuzz("").expect(0).says("rust is left out: rustc is not on PATH");

    sandbox.write("rustc.sh", "#!/bin/sh\necho LLVM version: 3.9.1\n");
    // By another process: while this one held the copy open, its other threads could not run it.
    assert!(sandbox.command("install").args(["rustc.sh", "bin/rustc"]).status().unwrap().success());
    fuzz("--generators rust").expect(2).says("rustc has LLVM 3.9.1");
}

#[track_caller]
fn assert_defined(generator: &str, count: usize, sanitizers: &[&str]) {
    let sandbox = Sandbox::new();
    let draw = format!("{DRAW} --generators {generator} --programs {count} --findings out");
    let run = sandbox.run(&draw).expect(0);
    assert_eq!(run.json["trials_run"], run.json["trials"]);
    let programs = programs(&sandbox, "out");
    assert_eq!(programs.len(), count);
    for name in programs.keys() {
        for sanitizer in sanitizers {
            let mut clang = sandbox.command(llvm("clang"));
            if name.ends_with(".cpp") {
                clang.args(["--driver-mode=g++", "-std=c++20"]);
            }
            clang.args(["-w", &format!("-fsanitize={sanitizer}"), "-fno-sanitize-recover=all"]);
            assert!(clang.arg(format!("out/programs/{name}")).status().unwrap().success());
            let run = sandbox.command(sandbox.path("a.out")).output().unwrap();
            assert!(run.status.success(), "{name}: {}", String::from_utf8_lossy(&run.stderr));
        }
    }
}

#[test]
fn our_c_is_free_of_undefined_behaviour() {
    for (generator, count) in [("kernels", 8), ("effects", 1), ("threads", 1)] {
        assert_defined(generator, count, &["address,undefined", "memory"]);
    }
}

#[test]
fn failing_checks_are_free_of_undefined_behaviour() {
    assert_defined("checks", 8, &["address,undefined"]);
}

#[test]
fn our_cxx_is_free_of_undefined_behaviour() {
    for generator in ["exceptions", "coroutines"] {
        assert_defined(generator, 1, &["address,undefined"]);
    }
}
