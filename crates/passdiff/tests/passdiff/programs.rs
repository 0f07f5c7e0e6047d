//! Each `main` of a folder or database is linked with what it needs, and run.

use serde_json::json;

use crate::sandbox::{Sandbox, flawed};

const SROA: &str = "--pass sroa --alive-seconds 0";
const MINUS: &str = "int minus(int a, int b) { return a - b; }";
const CHECK: &str = "int minus(int, int); int main(void) { return minus(9, 4) != 5; }";

/// A folder `p` with these files and, for those `listed`, a database.
fn project(files: &[(&str, &str)], listed: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(&format!("p/{name}"), text);
    }
    let entry = |(file, flags): &(_, _)| json!({"directory": ".", "file": file, "command": format!("cc {flags}")});
    if !listed.is_empty() {
        let entries: Vec<_> = listed.iter().map(entry).collect();
        sandbox.write("p/compile_commands.json", &json!(entries).to_string());
    }
    sandbox
}

#[test]
fn two_mains_are_two_programs() {
    let tool = "int minus(int, int); int main(int n, char **v) { return n < 2 || minus(n, 2); }";
    let files = [("check.c", CHECK), ("minus.c", MINUS), ("tool.c", tool)];
    for listed in [&[][..], &files.map(|(name, _)| (name, ""))] {
        let run = project(&files, listed).run(&format!("compare p {}", flawed("swap"))).expect(1);
        assert!(run.only_finding()["input"].as_str().unwrap().ends_with("p/check.c (linked)"));
        let run = run.says("tool.c (linked): it exits with status 1 on both sides");
        assert!(!run.text.contains("does not build on its own"), "{}", run.text);
    }
    let run = project(&files, &[]).run(&format!("compare p {SROA}")).expect(0);
    run.closes_with("compared only in part").says("1 program that only failed alike");
}

#[test]
fn of_several_definitions_the_nearest_is_taken() {
    let other = "int minus(int a, int b) { return 0; }";
    let files = [("a/minus.c", other), ("b/check.c", CHECK), ("b/minus.c", MINUS)];
    let run = project(&files, &[]).run(&format!("compare p {SROA}")).expect(0);
    assert_eq!(run.json["comparisons"][3]["linked"], json!(["p/b/check.c", "p/b/minus.c"]));
    run.says("the behaviour of 1 file outside any program");
}

#[test]
fn a_file_that_is_listed_twice_counts_once_and_is_linked_as_needed() {
    let main = "int one(void), two(void); int main(void) { return one() - two(); }";
    let files = [("main.c", main), ("part.c", "int NAME(void) { return 1; }")];
    let listed = [
        ("main.c", ""),
        ("../p/main.c", ""),
        ("main.c", "-fPIC"),
        ("part.c", "-DNAME=one"),
        ("part.c", "-DNAME=two"),
    ];
    let run = project(&files, &listed).run(&format!("compare p {SROA}")).expect(0);
    assert_eq!(run.json["cases"].as_array().unwrap().len(), 3);
    run.says("a file counts once").closes_with("no findings");
}

#[test]
fn a_link_that_fails_shows_its_error() {
    let files = [("check.c", CHECK), ("minus.c", MINUS), ("again.c", MINUS)];
    for (listed, error) in [
        (&[("check.c", ""), ("minus.c", "-fshort-wchar")][..], "'wchar_size'"),
        (&[("check.c", ""), ("minus.c", ""), ("again.c", "")], "'minus' is multiply defined"),
        (&[("check.c", ""), ("minus.c", "-Dminus=less")], "minus"),
    ] {
        let sandbox = project(&files, listed);
        let run = sandbox.run(&format!("compare p/compile_commands.json {SROA}")).expect(0);
        let notes = run.json["cases"][listed.len()]["notes"].to_string();
        assert!(notes.contains(error) && !run.text.contains("no findings"), "{}", run.text);
    }
}
