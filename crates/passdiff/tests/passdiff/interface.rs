//! What CI relies on: exit statuses, reports, and a clean end on Ctrl-C.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{LLVM_MAJOR, Sandbox, flawed, llvm};

#[test]
fn wrong_use_exits_2_and_names_the_cause() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("compare missing.c", "cannot read missing.c"),
        ("compare tmp", "tmp holds no"),
        ("compare flawed.so", "flawed.so is not a C"),
        ("compare ledger.c --plugin missing.so", "missing.so is not a file"),
        ("compare ledger.c --plugin ledger.c", "Could not load library"),
        ("compare ledger.c --plugin flawed.so --pass nonesuch", "unknown pass name 'nonesuch'"),
        ("compare ledger.c --no-plugin --pass my-sroa", "without a plugin"),
        ("compare ledger.c --pass ''", "cannot be empty"),
        ("compare ledger.c --timeout 0", "more than 0 seconds"),
        ("fuzz --shard 3/2", "I from 1 to N"),
        ("reduce tmp", "tmp is not a C"),
    ] {
        sandbox.run(arguments).expect(2).says(cause);
    }
}

#[test]
fn a_missing_tool_exits_2_and_says_what_to_install() {
    let sandbox = Sandbox::new();
    let mut fuzz = sandbox.passdiff("fuzz --pass sroa");
    fuzz.env("LLVM_CONFIG", llvm("llvm-config")).env("PATH", sandbox.path("tmp"));
    sandbox.finish(fuzz.output().unwrap()).expect(2).says("install the packages csmith");

    // Asked for `--bindir`, echo names a folder without LLVM.
    let mut compare = sandbox.passdiff("compare ledger.c");
    compare.env("LLVM_CONFIG", "echo");
    let advice = format!("install the package llvm-{LLVM_MAJOR}");
    sandbox.finish(compare.output().unwrap()).expect(2).says(&advice);
}

#[test]
fn inputs_are_never_overwritten() {
    let sandbox = Sandbox::new();
    let source = sandbox.read("ledger.c");
    fs::hard_link(sandbox.path("ledger.c"), sandbox.path("alias.xml")).unwrap();
    for arguments in [
        "compare ledger.c --json ./ledger.c",
        "compare ledger.c --junit alias.xml",
        "reduce ledger.c --output ledger.c",
    ] {
        let run = sandbox.run(&format!("{arguments} {}", flawed("crash")));
        run.expect(2).says("never overwritten");
    }
    assert_eq!(sandbox.read("ledger.c"), source);
}

#[test]
fn names_stay_text_in_json_xml_and_commands() {
    let sandbox = Sandbox::new();
    let name = "<a> & \"b\" ]]> 'c' $(touch oops) é\u{1b}[1m.ll";
    sandbox.write(name, &sandbox.read("countdown.ll"));
    let mut compare = sandbox.passdiff(&format!("compare split-loop.ll {}", flawed("crash")));
    compare.args([name, "--junit", "out/junit.xml", "--findings", "it's $(touch oops) é"]);
    let run = sandbox.finish(compare.output().unwrap()).expect(1);
    assert_eq!(run.json["format_version"], 1);
    assert_eq!(run.json["outcome"], "findings");
    assert_eq!(run.only_finding()["input"], name);
    assert!(!run.text.contains('\u{1b}'));

    sandbox.shell(&run.only_finding()["repeat"]).expect(1);
    assert!(!sandbox.path("oops").exists());

    let xml = sandbox.read("out/junit.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let with_tag = |tag| xml.descendants().filter(move |node| node.has_tag_name(tag));
    assert_eq!([with_tag("testcase").count(), with_tag("failure").count()], [2, 1]);
    let failed = with_tag("failure").next().unwrap().parent().unwrap();
    assert!(failed.attribute("name").unwrap().ends_with(&name.replace('\u{1b}', "\\u{1b}")));
}

#[test]
fn a_report_on_standard_output_has_it_to_itself() {
    let output =
        Sandbox::new().passdiff("compare countdown.ll --pass sroa --json -").output().unwrap();
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json["outcome"], "agreed");
}

#[test]
fn ctrl_c_leaves_nothing_behind_and_keeps_the_findings() {
    let sandbox = Sandbox::new();
    let sides = format!("{} --against 'flawed<hang>' --timeout 600", flawed("crash"));
    let mut compare = sandbox.passdiff(&format!("compare ledger.c {sides}"));
    compare.env("FLAWED_PID_FILE", "pid").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut passdiff = compare.spawn().unwrap();
    let hanging = wait_for_line(&mut passdiff, &sandbox.path("pid"));

    kill_process(Pid::from_child(&passdiff), Signal::INT).unwrap();
    let run = sandbox.finish(passdiff.wait_with_output().unwrap()).expect(130);
    assert_eq!(run.json["outcome"], "interrupted");
    assert_eq!(run.only_finding()["kind"], "crash");
    assert!(!Path::new("/proc").join(hanging.trim()).exists());
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

fn wait_for_line(writer: &mut Child, file: &Path) -> String {
    loop {
        match fs::read_to_string(file) {
            Ok(line) if line.ends_with('\n') => return line,
            _ => assert_eq!(writer.try_wait().unwrap(), None),
        }
        thread::sleep(Duration::from_millis(20));
    }
}
