//! `passdiff flags` and `passdiff doctor`, in an installed prefix.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{LLVM_BIN, LLVM_MAJOR, PASSDIFF, Run, Sandbox, llvm};

/// A sandbox with passdiff and the plugin under `prefix`, and a folder `path` to search.
fn installed(prefix: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in [&format!("{prefix}/bin"), &format!("{prefix}/lib"), "path"] {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    // By another process: while this one held the copy open, its other threads could not run it.
    let copied = sandbox.command("cp").args([PASSDIFF, &format!("{prefix}/bin")]).status();
    assert!(copied.unwrap().success());
    symlink(sandbox.path("libpasses.so"), sandbox.path(&format!("{prefix}/lib/libpasses.so")))
        .unwrap();
    sandbox
}

fn shell(sandbox: &Sandbox, line: &str) -> Run {
    let mut shell = sandbox.command("sh");
    shell.args(["-c", line]).env("LLVM_BIN", LLVM_BIN);
    sandbox.finish(shell.output().unwrap())
}

fn pretend(sandbox: &Sandbox, name: &str, script: &str) {
    sandbox.write("script", &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(sandbox.path("script"), fs::Permissions::from_mode(0o755)).unwrap();
    shell(sandbox, &format!("cp script path/{name}")).expect(0);
}

#[test]
fn flags_load_the_plugin_from_a_path_with_spaces() {
    let sandbox = installed("it's here");
    let line = r#"eval "$LLVM_BIN/clang -O2 -c ledger.c $("it's here/bin/passdiff" flags)""#;
    shell(&sandbox, &format!("export PASSES_FLAGS=-my-stats; {line}")).expect(0).says("my-sroa");

    let plugin = sandbox.path("it's here/lib/libpasses.so").display().to_string();
    for (option, words) in [
        ("--link", vec!["-fuse-ld=lld".to_owned(), format!("-Wl,--load-pass-plugin={plugin}")]),
        ("--rustc", vec![format!("-Zllvm-plugins={plugin}")]),
    ] {
        let run = shell(&sandbox, &format!(r#""it's here/bin/passdiff" flags {option}"#));
        let printed = shlex::split(&run.expect(0).text).unwrap();
        assert_eq!(printed.split_last().unwrap().1, words);
    }
}

#[test]
fn flags_that_could_not_work_are_refused() {
    let sandbox = installed("a,b");
    shell(&sandbox, "a,b/bin/passdiff flags").expect(0);
    shell(&sandbox, "a,b/bin/passdiff flags --link").expect(2).says("at its comma");
    shell(&sandbox, "a,b/bin/passdiff flags --link --rustc").expect(2).says("cannot be used with");
    fs::remove_file(sandbox.path("a,b/lib/libpasses.so")).unwrap();
    for command in ["flags", "doctor"] {
        shell(&sandbox, &format!("a,b/bin/passdiff {command}")).expect(2).says("no libpasses.so");
    }
}

#[test]
fn the_doctor_names_each_version_and_a_line_that_works() {
    let sandbox = installed("tools");
    pretend(&sandbox, "clang", "echo Debian clang version 14.0.6");
    pretend(&sandbox, "opt", "exit 1");
    symlink(llvm("clang"), sandbox.path(&format!("path/clang-{LLVM_MAJOR}"))).unwrap();
    let run = shell(&sandbox, r#"PATH="$PWD/path" tools/bin/passdiff doctor"#).expect(0);
    let run = run.says(&format!("needs LLVM {LLVM_MAJOR}")).says("14.0.6   wrong version");
    let run = run.says("does not say which LLVM").says("No rustc here");
    // The only opt that works is not on PATH.
    let run = run.says(&format!("    {LLVM_BIN}/opt -O2 -load-pass-plugin="));

    let line = run.text.lines().find(|line| line.ends_with("file.c")).unwrap();
    assert!(line.starts_with(&format!("    clang-{LLVM_MAJOR} ")), "{line}");
    sandbox.write("file.c", &sandbox.read("ledger.c"));
    let line = format!(r#"PATH="$PWD/path" PASSES_FLAGS=-my-stats {line}"#);
    shell(&sandbox, &line).expect(0).says("my-sroa");
}

#[test]
fn the_doctor_says_that_caches_do_not_see_the_variable() {
    let sandbox = installed("tools");
    let doctor = r#"PATH="$PWD/path" LLVM_CONFIG=none tools/bin/passdiff doctor"#;
    shell(&sandbox, &format!("PASSES_FLAGS= {doctor}")).says("no cache knows of PASSES_FLAGS");
    shell(&sandbox, &format!("PASSES_FLAGS=-my-stats {doctor}"))
        .says("PASSES_FLAGS is set to '-my-stats'")
        .says("CCACHE_DISABLE=1");
}

#[test]
fn the_doctor_exits_1_and_offers_a_cure_if_nothing_loads_the_plugin() {
    let sandbox = installed("tools");
    let other = env!("PASSES_LLVM_SUPPORTED").split(' ').find(|&it| it != LLVM_MAJOR).unwrap();
    pretend(&sandbox, "clang", &format!("echo clang version {other}.1.7"));
    let sealed = format!(
        "[ $1 = --version ] && echo LLVM version {LLVM_MAJOR}.1.0 && exit\n\
         echo error: undefined symbol >&2; exit 1"
    );
    pretend(&sandbox, "opt", &sealed);
    shell(&sandbox, r#"PATH="$PWD/path" LLVM_CONFIG=none tools/bin/passdiff doctor"#)
        .expect(1)
        .says("cannot load the plugin: error: undefined symbol")
        .says(&format!("Install the package clang-{LLVM_MAJOR}"))
        .says(&format!("scripts/install --llvm {other}"));
}
