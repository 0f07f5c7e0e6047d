//! The forms in which code comes.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, flawed, llvm};

#[test]
fn a_folder_with_cxx_crlf_and_odd_names() {
    let sandbox = Sandbox::new();
    sandbox.write("my src/é.c", &sandbox.read("ledger.c").replace('\n', "\r\n"));
    sandbox.write("my src/-deep/a b.ll", &sandbox.read("countdown.ll").replace('\n', "\r\n"));
    sandbox.write(
        "my src/throw.cpp",
        "#include <stdexcept>
         int main() {
           try { throw std::range_error(\"x\"); } catch (std::exception &) { return 3; }
         }",
    );
    sandbox.write("my src/.hidden/broken.c", "not C");
    sandbox.write("my src/notes.txt", "not C");
    let run = sandbox.run("compare 'my src' 'my src/é.c' --pass sroa --alive-seconds 0");
    run.expect(0).says("verifies on 3 of 3 inputs; behaves the same on 3 of 3 programs");
}

#[test]
fn any_spelling_of_an_ending_and_bitcode_of_any_name() {
    let sandbox = Sandbox::new();
    for name in ["a.CPP", "b.Cxx", "c.cp", "d.ii"] {
        sandbox.write(&format!("src/{name}"), "struct S { S(); }; S::S() {}");
    }
    sandbox.write("src/e.i", "# 1 \"e.c\"\nint class(void) { return 0; }");
    sandbox.write("src/f.LL", "define void @f() { ret void }");
    sandbox.write("src/g.rs", "fn g() {}");
    for (flag, object) in [("-flto=thin", "src/thin.o"), ("-O0", "src/native.o")] {
        let mut clang = sandbox.command(llvm("clang"));
        assert!(clang.args([flag, "-c", "src/e.i", "-o", object]).status().unwrap().success());
    }
    (sandbox.run("compare src --pass sroa --alive-seconds 0").expect(0))
        .says("verifies on 7 of 7 inputs")
        .says("passed over, such as src/native.o, which is an object file")
        .says("passed over, such as src/g.rs, which is Rust");
    sandbox.run("reduce src/thin.o --pass sroa --alive-seconds 0").expect(0);
    sandbox.run("compare src/native.o").expect(2).says("-flto or -emit-llvm");
}

#[test]
fn text_with_a_byte_order_mark() {
    let sandbox = Sandbox::new();
    let utf16 = |text: &str| -> Vec<_> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    sandbox.write("src/utf8.ll", &format!("\u{feff}{}", sandbox.read("countdown.ll")));
    fs::write(sandbox.path("src/utf16.ll"), utf16(&sandbox.read("countdown.ll"))).unwrap();
    sandbox.write("src/é.c", "int main(void) { return ZERO; }");
    fs::write(sandbox.path("src/flags"), utf16("-DZERO=0\r\n")).unwrap();
    let database = json!([{"directory": ".", "file": "é.c", "command": "cc @flags"}]);
    fs::write(sandbox.path("src/compile_commands.json"), utf16(&database.to_string())).unwrap();
    let run = sandbox.run("compare src --pass sroa --alive-seconds 0");
    run.expect(0).says("behaves the same on 3 of 3 programs");
}

#[test]
fn both_forms_of_a_compilation_database_are_linked_and_run() {
    let sandbox = Sandbox::new();
    sandbox.write("project/the headers/minus.h", "int minus(int, int);");
    sandbox
        .write("project/minus.c", "#include <minus.h>\nint minus(int a, int b) { return a - b; }");
    sandbox.write("project/main.c", "#include <minus.h>\nint main(void) { return minus(PAIR); }");
    sandbox.write("project/main.o", "precious");
    let directory = sandbox.path("project");
    let database = json!([
        {"directory": directory, "file": "minus.c",
         "arguments": ["gcc", "-I", "the headers", "-fconserve-stack", "-c", "minus.c"]},
        {"directory": directory, "file": directory.join("main.c"),
         "command": "cc -O0 '-Ithe headers' \"-DPAIR=9, 4\" -MD -MF main.d -o main.o -c main.c"},
    ]);
    sandbox.write("project/build/compile_commands.json", &format!("{database:#}\r\n"));

    let run = sandbox.run(&format!("compare project {}", flawed("swap"))).expect(1);
    assert_eq!(run.only_finding()["input"], "project/build/compile_commands.json (linked)");
    assert_eq!(run.json["cases"].as_array().unwrap().len(), 3);
    assert_eq!(sandbox.read("project/main.o"), "precious");
    assert!(!sandbox.path("project/main.d").exists());
}

#[test]
fn a_bad_file_is_named_and_the_others_are_still_tested() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.c", "int main(void) { return unknown; }");
    sandbox.write("bad.ll", "define i32 @f() { %x = add i32 %x, 1 ret i32 %x }");
    let run = sandbox.run("compare bad.c bad.ll countdown.ll --pass sroa").expect(2);
    run.says("bad.c: it does not compile")
        .says("undeclared identifier 'unknown'")
        .says("bad.ll: it is not valid IR: Only PHI nodes")
        .says("behaves the same on 1 of 1 program");
}

#[test]
fn a_bad_database_is_named_with_its_fault() {
    let sandbox = Sandbox::new();
    for (database, fault) in [
        ("[", "not a compilation database"),
        ("[]", "lists no C or C++ file"),
        (r#"[{"directory": ".", "file": "ledger.c"}]"#, "neither \"arguments\" nor \"command\""),
        (r#"[{"directory": ".", "file": "ledger.c", "command": "cc '"}]"#, "is not closed"),
        (r#"[{"directory": ".", "file": "gone.c", "command": "cc"}]"#, "there is no file"),
    ] {
        sandbox.write("compile_commands.json", database);
        sandbox.run("compare compile_commands.json --pass sroa").expect(2).says(fault);
    }
}
