//! `measure`, `bisect` and `tune`, on small projects.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Run, Sandbox, rustc_has_this_llvm};
use crate::view;

/// `./bank 7` goes wrong if the operands of a subtraction are swapped, and `./bank` does not.
const BANK: [(&str, &str); 5] = [
    (
        "Makefile",
        "CFLAGS ?= -O2\nbank: bank.o libledger.a\nlibledger.a: fee.o change.o\n\tllvm-ar rc $@ $^\n",
    ),
    (
        "bank.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint with_fee(int, int), change(int, int);\n\
         int main(int argc, char **argv) {\n  int cents = argc > 1 ? atoi(argv[1]) : 100;\n  \
         printf(\"%d %d\\n\", with_fee(cents, 3), change(100, cents));\n}\n",
    ),
    ("fee.c", "int with_fee(int cents, int fee) { return cents * fee + fee; }\n"),
    (
        "change.c",
        "int both(int a, int b) { return a ^ b; }\n\
         int change(int paid, int price) {\n  return paid - price;\n}\n",
    ),
    ("wrong.plan", "*: commute<swap>\n"),
];
const ON_BANK: &str = "--build make --run './bank 7' project";

/// For the pass `skew` of `tests/careless`.
const LOOPS: &str = "#include <stdlib.h>
volatile int sink;
__attribute__((noinline)) void gains(int n) { while (n--) sink = n; }
__attribute__((noinline)) void loses(int n) { while (n--) sink = n; }
int main(int argc, char **argv) { gains(atoi(argv[1])), loses(atoi(argv[2])); }
";
const BUILD_LOOPS: &str = "--build 'cc -O2 loops.c -o loops' --plugin libcareless.so project";

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(&format!("project/{name}"), text));
    sandbox
}

/// With the plugin of `tests/careless`, told to be wrong.
fn careless(sandbox: &Sandbox, arguments: &str) -> Run {
    let mut passdiff = sandbox.passdiff(&format!("{arguments} --plugin libcareless.so"));
    let plan = format!("'-oops-plan={}'", sandbox.path("project/wrong.plan").display());
    sandbox.finish(passdiff.env("CARELESS_FLAGS", plan).output().unwrap())
}

fn listing(sandbox: &Sandbox) -> Vec<u8> {
    let mut find = sandbox.command("find");
    find.args(["project", "-printf", "%p %s %T@\n"]).output().unwrap().stdout
}

fn symbols(functions: &Value) -> Vec<&str> {
    functions.as_array().unwrap().iter().map(|it| it["symbol"].as_str().unwrap()).collect()
}

#[test]
fn a_run_that_differs_is_a_finding_and_the_tree_is_left_alone() {
    let sandbox = project(&BANK);
    // The user has built it already.
    assert!(
        sandbox
            .command("make")
            .args(["-s", "-C", "project", "fee.o", "change.o"])
            .status()
            .unwrap()
            .success()
    );
    let before = listing(&sandbox);
    let run = sandbox
        .run(&format!("measure --plugin flawed.so --no-valgrind --run ./bank {ON_BANK}"))
        .expect(1);
    assert_eq!(run.json["runs"][0]["behaves_the_same"], true);
    assert_eq!(run.json["runs"][1]["behaves_the_same"], false);
    assert_eq!(
        run.only_finding()["summary"],
        r#"line 1 of its output is "24 -93"; without the plugin, it is "24 93""#
    );
    assert_eq!(listing(&sandbox), before);
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);

    let bisected = sandbox.shell(&run.only_finding()["reduce"]).expect(1);
    let found = &bisected.json["bisection"];
    assert_eq!((&found["file"], &found["function"]), (&"change.c".into(), &"change".into()));
    assert_eq!(
        (&found["rewrite"]["number"], &found["undefined_behaviour"]),
        (&2.into(), &Value::Null)
    );

    let reduce = format!(
        "{} --seconds 0 --alive-seconds 0",
        bisected.only_finding()["reduce"].as_str().unwrap()
    );
    let reduced = sandbox.shell(&reduce.into()).expect(1);
    assert_eq!(reduced.json["reduction"]["function"], "change");
}

#[test]
fn other_users_cannot_enter_the_copy_of_a_project() {
    let sandbox = project(&BANK);
    let build = r#"make && test "$(stat -c %a ../.. "$TMPDIR" | uniq)" = 700"#;
    let arguments = format!("--no-valgrind --build '{build}' --run ./bank project");
    sandbox.run(&format!("measure --plugin flawed.so {arguments}")).expect(0);
}

#[test]
fn bisect_takes_a_build_that_is_one_command_and_cannot_be_repeated() {
    let sandbox = project(&BANK);
    let run = careless(
        &sandbox,
        "bisect --build 'mkdir out && gcc -O2 *.c -o out/bank' --run 'out/bank 7' project",
    );
    let found = &run.expect(1).json["bisection"];
    assert_eq!((&found["file"], &found["pass"]), (&"change.c".into(), &"commute".into()));
    assert_eq!(found["rewrite"]["description"], "commute in @change: sub");
}

#[test]
fn bisect_reaches_the_link_step_of_lto() {
    let sandbox = project(&BANK);
    // The compiler leaves all the work to the linker.
    let build = "clang -O2 -flto=thin -mllvm -opt-bisect-limit=0 *.c -o bank";
    let run = careless(&sandbox, &format!("bisect --build '{build}' --run './bank 7' project"));
    let found = &run.expect(1).json["bisection"];
    assert_eq!((&found["file"], &found["pass"]), (&"bank".into(), &"commute".into()));
    assert!(sandbox.read(found["input"].as_str().unwrap()).contains("@change("));
}

#[test]
fn bisect_names_the_pass_of_a_plugin_that_has_no_rewrite_limit() {
    let sandbox = project(&BANK);
    // This keeps the limit from it.
    let hidden = sandbox.path("hidden.so");
    let bytes = fs::read(sandbox.path("flawed.so")).unwrap();
    let renamed =
        regex::bytes::Regex::new("PASSES_FLAGS").unwrap().replace_all(&bytes, &b"UNSEEN_FLAGS"[..]);
    fs::write(hidden, renamed).unwrap();
    let found =
        &sandbox.run(&format!("bisect --plugin hidden.so {ON_BANK}")).expect(1).json["bisection"];
    assert_eq!((&found["file"], &found["function"]), (&"change.c".into(), &"change".into()));
    assert!(
        found["pass"].as_str().unwrap().contains("lawed") && found["rewrite"].is_null(),
        "{found}"
    );
}

#[test]
fn bisect_reaches_a_crate() {
    let sandbox = project(&[
        BANK[4],
        ("Cargo.toml", "[package]\nname = 'bank'\nedition = '2024'\n[workspace]\n"),
        (
            "src/lib.rs",
            "#[inline(never)]\npub fn change(paid: i32, price: i32) -> i32 { paid - price }\n",
        ),
        ("src/main.rs", "fn main() { println!(\"{}\", bank::change(100, 7)) }\n"),
    ]);
    let run = careless(
        &sandbox,
        "bisect --build 'CARGO_PROFILE_RELEASE_OPT_LEVEL=2 CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS=false cargo build --release' --run target/release/bank project",
    );
    if rustc_has_this_llvm() {
        let found = &run.expect(1).json["bisection"];
        assert_eq!((&found["file"], &found["pass"]), (&"src/lib.rs".into(), &"commute".into()));
        assert!(sandbox.read(found["input"].as_str().unwrap()).contains(" = sub i32 "));
    } else {
        run.expect(2).says("with the plugin, the build exits");
    }
}

#[test]
fn bisect_says_when_the_program_is_at_fault() {
    let overflowing =
        ("change.c", "int change(int paid, int price) { return paid * 30000000 - price; }\n");
    let sandbox = project(&[&BANK[..], &[overflowing]].concat());
    let run = careless(&sandbox, &format!("bisect {ON_BANK}")).expect(1);
    run.says("own undefined behaviour is the likelier cause: a sanitizer says: change.c:1:")
        .says("signed integer overflow");
}

#[test]
fn what_cannot_be_compared_is_an_error_with_its_cause() {
    let sandbox = project(&BANK);
    for (build, run, cause) in [
        (
            "make absent",
            "./bank",
            "without the plugin, the build exits with status 2:\n  make: *** No rule",
        ),
        ("make CC=/usr/bin/cc", "./bank", "compiled nothing through passdiff's wrappers"),
        ("make CFLAGS=-g", "./bank", "runs no pass of the plugin, which has none at -O0"),
        ("make", "./bonk", "even without the plugin, it exits with status 127"),
        (
            "make; date +%N > stamp",
            "./bank; cat stamp",
            "after a second build, which may hold a date",
        ),
        ("make", "./bank; echo $$", "differs from itself without the plugin: line 2"),
        ("make", "./bonk 7 | cksum", "runs none of the code that the build has made"),
    ] {
        let run =
            sandbox.run(&format!("measure --build '{build}' --run '{run}' --rounds 2 project"));
        let run = run.expect(2).says(cause);
        assert!(
            !run.text.contains("no findings") && run.json["outcome"] == "error",
            "{}",
            run.text
        );
    }
    sandbox
        .run("measure --build make --run './bank; echo $$' --status-only --no-valgrind project")
        .expect(0);
}

#[test]
fn measure_lists_gains_and_losses_and_holds_them_to_a_limit() {
    let sandbox = project(&[("loops.c", LOOPS)]);
    let runs = "--run './loops 50000 0' --run './loops 0 50000'";
    let run = sandbox
        .run(&format!("measure {BUILD_LOOPS} {runs} --rounds 2 --max-slowdown 1 --blame"))
        .expect(1);
    assert_eq!(
        (&run.only_finding()["kind"], &run.only_finding()["input"]),
        (&"slower".into(), &"./loops 0 50000".into())
    );
    let (gain, functions) = (&run.json["runs"][0]["instructions"], &run.json["functions"]);
    assert!(gain["plugin"].as_u64() < gain["stock"].as_u64(), "{}", run.text);
    assert_eq!(symbols(functions), ["gains", "loses"], "{}", run.text);
    assert_eq!((&functions[0]["file"], &functions[0]["line"]), (&"loops.c".into(), &3.into()));
    assert_eq!((&functions[0]["blame"], &functions[1]["blame"]), (&Value::Null, &"skew".into()));
    assert!(functions[0]["remarks"].as_array().unwrap().iter().any(|it| it["pass"] == "skew"));

    let command = &functions[0]["view"];
    assert!(run.text.contains(command.as_str().unwrap()), "{}", run.text);
    let mut page = view::open(&sandbox, &sandbox.shell(command).expect(0));
    let changes = page.texts("td:nth-child(2)");
    assert!(changes[..2].iter().all(|it| it.ends_with('%')) && changes[2] == "±0%", "{changes:?}");
    page.find("gains");
    page.click("#views button", "Source");
    assert_eq!(page.texts(".source .cell code"), [LOOPS.lines().nth(2).unwrap()]);
}

#[test]
fn measure_leads_to_the_page_of_a_crate() {
    let library = "static mut SINK: u32 = 0;\n#[inline(never)]\n#[unsafe(no_mangle)]\npub fn gains(n: u32) {\n    let _ = env!(\"CARGO_PKG_NAME\");\n    \
                   for i in 0..n { unsafe { (&raw mut SINK).write_volatile(i) } }\n}\n";
    let sandbox = project(&[
        ("Cargo.toml", "[package]\nname = 'bank'\nedition = '2024'\n[workspace]\n"),
        ("src/lib.rs", library),
        ("src/main.rs", "fn main() { bank::gains(std::hint::black_box(90000)) }\n"),
    ]);
    let build = "CARGO_PROFILE_RELEASE_OPT_LEVEL=2 CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 cargo build --release";
    let run = sandbox.run(&format!("measure --build '{build}' --run target/release/bank --rounds 2 --plugin libcareless.so project"));
    if !rustc_has_this_llvm() {
        run.expect(2).says("with the plugin, the build exits");
        return;
    }
    let written = sandbox.shell(&run.expect(0).json["functions"][0]["view"]).expect(0);
    let mut page = view::open(&sandbox, &written);
    page.find("gains");
    page.click("#views button", "Source");
    assert!(page.texts(".source .cell code").iter().any(|it| it.starts_with("for i in 0..n")));
}

#[test]
fn tune_keeps_the_gain_and_drops_the_loss() {
    let sandbox = project(&[("loops.c", LOOPS)]);
    let run = sandbox
        .run(&format!(
            "tune {BUILD_LOOPS} --run './loops 90000 50000' --check './loops 0 9000' --tries 1"
        ))
        .expect(0);
    let ratio = |value: &Value| value.as_f64().unwrap();
    let tuned = &run.json["runs"][0];
    assert!(ratio(&tuned["tuned"]) < ratio(&tuned["default"]).min(1.0), "{}", run.text);
    assert!(ratio(&run.json["checks"][0]["tuned"]) < 1.001, "{}", run.text);
    let plan = sandbox.read("passes.plan");
    assert!(plan.contains("\nloses: -commute") && !plan.contains("gains:"), "{plan}");
    sandbox.run(&format!("tune {BUILD_LOOPS} --run ./loops")).expect(2).says("never overwritten");
    sandbox
        .run(&format!("tune {ON_BANK} -o new --plugin flawed.so"))
        .expect(2)
        .says("can follow no plan");
}

#[test]
fn a_configured_and_built_tree_is_left_alone_and_hides_nothing() {
    let sandbox = project(&BANK);
    let original = sandbox.path("project").display().to_string();
    // As `configure` writes its path, and as a recursive Makefile has no prerequisites.
    let makefile = format!(
        "top = '{original}'\nall: libledger.a\n\trm -f $(top)/bank.c.orig\n\t$(CC) -O2 bank.c $^ -o $(top)/bank\n\
         libledger.a:\n\t$(CC) -O2 -c fee.c change.c && llvm-ar rc $@ fee.o change.o\n"
    );
    sandbox.write("project/Makefile", &makefile);
    sandbox.write("project/libledger.a", "!<arch>\n");
    sandbox.write("project/bank.c.orig", "");
    let before = listing(&sandbox);
    let run =
        format!("measure --plugin flawed.so --build make --run \"'{original}/bank' 7\" project");
    sandbox.run(&run).expect(1);
    assert_eq!(listing(&sandbox), before);
}

#[test]
fn what_a_build_makes_beside_the_project_is_its_own_and_a_link_leads_no_write_outside() {
    let sandbox = project(&BANK);
    let measure = "measure --plugin flawed.so --no-valgrind project";
    sandbox.run(&format!("{measure} --build 'cc -O2 *.c -o ../bank' --run '../bank 7'")).expect(1);
    std::os::unix::fs::symlink(sandbox.path("tmp"), sandbox.path("project/out")).unwrap();
    let run = sandbox.run(&format!("{measure} --build 'cc -O2 *.c -o out/bank' --run out/bank"));
    run.expect(2).says("outside the copy");
}

#[test]
fn what_was_compared_only_in_part_is_said() {
    let sandbox = project(&BANK);
    let measure = "measure --no-valgrind --rounds 2 project";
    let escaping = format!(
        "{measure} --build '/usr/bin/cc -c fee.c && cc -O2 bank.c change.c fee.o' --run ./a.out"
    );
    sandbox.run(&escaping).expect(0).says("compared only in part").says("such as fee.o");
    let failing = format!("{measure} --build make --run './bank; exit 2'");
    sandbox.run(&failing).expect(0).says("compared only in part").says("exits with status 2 even");
}

#[test]
fn a_run_may_compile_and_print_times_and_dates() {
    let dated = "#include <stdio.h>\nint main(void) { puts(__TIME__); }\n";
    let sandbox = project(&[&BANK[..], &[("dated.c", dated)]].concat());
    let measure = "measure --no-valgrind --rounds 2 project --build 'make; sleep 1'";
    let run = sandbox.run(&format!("{measure} --run 'make dated; ./dated; date +\"%N ms\"'"));
    run.expect(0).says("durations in its output vary").says("no findings");
    // This one is a result.
    let steady =
        "--plugin flawed.so --run 'echo $(./bank 7 | tr -d - | wc -c; ./bank 7 | wc -c) ms'";
    sandbox.run(&format!("{measure} {steady}")).expect(1);
}

#[test]
fn bisect_sees_through_a_file_that_a_wrong_program_has_generated() {
    let sandbox = project(&BANK);
    sandbox.write("project/Makefile", &format!("table: | bank\n\t./bank 7 > $@\n{}", BANK[0].1));
    let run =
        sandbox.run("bisect --plugin flawed.so --build make --run './bank; cat table' project");
    assert_eq!(run.expect(1).json["bisection"]["file"], "change.c");
}
