//! The closing line says "no findings" only where behaviour was compared.

use crate::sandbox::Sandbox;

const SROA: &str = "--pass sroa --alive-seconds 0";

#[test]
fn a_program_that_ran_has_no_findings() {
    let run = Sandbox::new().run(&format!("compare countdown.ll {SROA}")).expect(0);
    let run = run.closes_with("no findings").says("the IR of 1 file, one run of 1 program\n");
    assert_eq!(run.json["coverage"]["behaviour"], "full");
}

#[test]
fn a_program_that_fails_alike_or_prints_its_usage_shows_little() {
    let sandbox = Sandbox::new();
    sandbox.write("fails.c", "int main(int argc, char **argv) { return argc < 2; }");
    sandbox.write("usage.c", "int puts(const char *); int main() { puts(\"Usage: x N\"); }");
    for (command, note) in [
        ("compare fails.c", "it exits with status 1 on both sides"),
        ("reduce usage.c", "it prints its usage on both sides"),
    ] {
        let run = sandbox.run(&format!("{command} {SROA}")).expect(0).says(note);
        run.closes_with("no behaviour was compared").says("passdiff measure --build");
    }
}

#[test]
fn inputs_that_could_not_be_tested_are_not_passed() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.c", "not C");
    for command in ["compare", "reduce", "view"] {
        let run = sandbox.run(&format!("{command} bad.c --pass sroa")).expect(2);
        assert!(
            run.text.lines().any(|it| it == "nothing was compared; 1 input could not be tested")
        );
    }
    let run = sandbox.run(&format!("compare bad.c countdown.ll {SROA}")).expect(2);
    run.closes_with("compared only in part");
}

#[test]
fn subcommands_that_ran_no_program_say_so() {
    let sandbox = Sandbox::new();
    for command in ["view countdown.ll", "fuzz --generators stress --programs 1"] {
        let run = sandbox.run(&format!("{command} --pass sroa")).expect(0);
        run.closes_with("no behaviour was compared");
    }
}
