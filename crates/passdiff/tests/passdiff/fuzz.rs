//! The fuzzer finds faults, repeats itself, and draws only defined programs.

use std::collections::BTreeMap;
use std::fs;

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

#[test]
fn our_programs_are_free_of_undefined_behaviour() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{DRAW} --generators kernels --programs 8 --findings out")).expect(0);
    let programs = programs(&sandbox, "out");
    assert_eq!(programs.len(), 8);
    for name in programs.keys() {
        for sanitizers in ["-fsanitize=address,undefined", "-fsanitize=memory"] {
            let mut clang = sandbox.command(llvm("clang"));
            clang.args(["-w", sanitizers, "-fno-sanitize-recover=all"]);
            assert!(clang.arg(format!("out/programs/{name}")).status().unwrap().success());
            let run = sandbox.command(sandbox.path("a.out")).output().unwrap();
            assert!(run.status.success(), "{name}: {}", String::from_utf8_lossy(&run.stderr));
        }
    }
}
