//! `passdiff view`: the command, and its page in a real browser.

mod browser;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Run, Sandbox, llvm};
use browser::Browser;

/// The cells of the pass and of its other side, in a row of IR.
const OURS: &str = ".row > code:nth-child(3)";
const THEIRS: &str = ".row > code:nth-child(4)";
/// The pass's column of graphs.
const OUR_GRAPH: &str = ".graphs section:nth-child(2)";

fn view(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.run(&format!("view --plugin libpasses.so {arguments}"))
}

fn open(sandbox: &Sandbox, run: &Run) -> Browser {
    Browser::open(&sandbox.path(run.json["page"].as_str().expect("there is a page")))
}

#[test]
fn a_function_answers_to_the_name_that_people_know() {
    let sandbox = Sandbox::new();
    let names = [
        ("m::main", "_ZN1m4main17h0123456789abcdefE"),
        ("m::main::h0123456789abcdef", "_ZN1m4main17h0123456789abcdefE"),
        ("<m::S as m::T>::go", "_ZN29_$LT$m..S$u20$as$u20$m..T$GT$2go17h0123456789abcdefE.llvm.7"),
        ("m::generic", "_RINvCs1234_1m7genericlEB2_"),
        ("twice", "_Z5twiceIiET_S0_"),
        ("tagged", "_Z6taggedB5cxx11v"),
    ];
    let define = |(_, symbol): &(_, _)| format!("define void @\"{symbol}\"() {{ ret void }}\n");
    sandbox.write("m.ll", &names[1..].iter().map(define).collect::<String>());
    let options = names.map(|(name, _)| format!("--function '{name}'")).join(" ");
    view(&sandbox, &format!("m.ll --pass dce {options}")).expect(0);
    for part in ["m::mai", "main", "int>"] {
        view(&sandbox, &format!("m.ll --pass dce --function '{part}'")).expect(2);
    }
}

#[test]
fn a_c_file_shows_every_pass_with_remarks_beside_the_ir_and_the_source() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "src/leak.c",
        "void keep(int *);\nint leak(int n) {\n  int held = n;\n  keep(&held);\n  return N;\n}\n",
    );
    let run =
        view(&sandbox, "src/leak.c --cflags -DN=n").expect(0).says("wrote leak.passdiff.html");
    let mut page = open(&sandbox, &run);
    let passes = [
        "my-sroa",
        "my-ipconstprop",
        "my-newgvn-pre",
        "my-constprop",
        "my-dce",
        "my-checks",
        "my-versioning",
        "my-memory",
        "my-loop-split",
        "my-threading",
        "my-arguments",
        "my-lowering",
    ];
    assert_eq!(page.texts("#passes span"), passes);
    assert_eq!(
        page.texts("h3"),
        ["Before prepared by simplifycfg", "my-sroa −4 instructions", "sroa −4 instructions"]
    );
    assert!(page.texts(".row:has(.missed) > code")[0].starts_with("call void @keep("));
    assert_eq!(
        page.texts(".missed"),
        ["missed 'held' stays in memory: its address escapes leak.c:4"]
    );

    page.click("#views button", "Source");
    assert_eq!(page.texts(".row:has(.missed) > code"), ["keep(&held);"]);
    assert_eq!(page.events("Network.requestWillBeSent").len(), 1, "only the page is fetched");
}

#[test]
fn another_kit_plugin_shows_its_own_passes_and_remarks() {
    let sandbox = Sandbox::new();
    let mut page = open(&sandbox, &sandbox.run("view arms.ll --plugin libsame_arms.so").expect(0));
    assert_eq!(page.texts("#passes span"), ["same-arms"]);
    assert_eq!(page.texts("h3"), ["Before as given", "same-arms −1 instruction"]);
    assert_eq!(page.texts(".applied"), ["applied both arms are the same"]);
}

#[test]
fn a_module_pass_has_its_remarks_beside_the_ir_and_the_source() {
    let sandbox = Sandbox::new();
    let mut page = open(&sandbox, &sandbox.run("view ledger.c --plugin libcareless.so").expect(0));
    let passes = ["commute", "commute-required", "commute-module", "spare-copy", "skew"];
    assert_eq!(page.texts("#passes span"), passes);
    assert_eq!(page.texts("h3")[0], "Before prepared by sroa");

    page.click("#passes button", "commute-module");
    page.click("#functions button", "scale");
    assert_eq!(
        page.texts(".applied"),
        ["applied commuted the mul ledger.c:7", "applied commuted the add ledger.c:7"]
    );
    assert!(page.texts(".row:has(.applied) > code")[0].starts_with("%mul = mul "));
}

#[test]
fn changes_are_marked_in_the_ir_and_in_the_graphs() {
    let sandbox = Sandbox::new();
    let passes = "--pass my-dce --pass my-constprop --pass 'my-loop-split<force>' --pass gvn";
    let mut page = open(&sandbox, &view(&sandbox, &format!("shapes.ll {passes}")).expect(0));

    // It opens on the first change, which renumbers nothing else.
    assert_eq!(page.texts("#title"), ["numbered"]);
    for side in [OURS, THEIRS] {
        let marked = page.texts(&format!("{side}:not(.kept)"));
        assert_eq!(marked, ["%_2 = load i32, ptr %_0, align 4, !range !0"]);
    }

    page.click("#passes button", "my-constprop");
    page.click("#functions button", "folded");
    assert!(page.texts(&format!("{OURS}.removed")).contains(&"dead:".to_owned()));
    page.click("#views button", "Control flow");
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .block.removed text")), ["dead"]);
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .block.changed text")), ["entry"]);
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .edge.removed")), ["T", ""]);
    page.click(".block", "live");
    assert_eq!(page.texts(".target > code"), ["live:"; 3]);

    page.click("#passes button", "my-loop-split");
    page.click("#functions button", "split");
    let added = page.texts(&format!("{OURS}.added b"));
    page.click("#views button", "Control flow");
    let drawn = page.texts(&format!("{OUR_GRAPH} .block.added text"));
    assert!(!drawn.is_empty() && drawn.iter().all(|name| added.contains(&format!("{name}:"))));
    page.click("#views button", "Dominators");
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .loop.added")).len(), 2);
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .loop.removed code")), ["loop"]);

    page.click("#functions button", "nested");
    assert_eq!(
        page.texts(&format!("{OUR_GRAPH} .loop")),
        ["rows depth 1, 3 blocks, back from row.end", "cells depth 2, 1 block, back from cells"]
    );
    // Five blocks have six edges of control flow, and four of dominance.
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .edge")).len(), 4);

    // The branch is the line that changed, and the jump on the split edge is new.
    page.click("#views button", "IR");
    page.click("#passes button", "gvn");
    page.click("#functions button", "critical");
    assert!(page.texts(&format!("{OURS}.changed:has(ins)"))[0].starts_with("br i1 %early"));
    assert!(page.texts(&format!("{OURS}.added")).contains(&"br label %join".to_owned()));
}

#[test]
fn unchanged_lines_and_repeated_remarks_are_folded() {
    let sandbox = Sandbox::new();
    let body = "  %held = alloca i8\n  call void @keep(ptr %held)\n".to_owned()
        + &"  call void @keep(ptr null)\n".repeat(20);
    let module = format!("define void @f() {{\n{body}  ret void\n}}\ndeclare void @keep(ptr)\n");
    sandbox.write("calls.ll", &module);
    let mut page = open(&sandbox, &view(&sandbox, "calls.ll --pass my-sroa,my-sroa").expect(0));
    assert_eq!(page.texts(".remark small"), ["×2"]);
    assert_eq!(page.texts(OURS).len(), 7);
    page.click(".fold", "19 unchanged lines");
    assert_eq!(page.texts(OURS).len(), 26);
}

#[test]
fn the_filter_finds_functions_by_their_demangled_names() {
    let sandbox = Sandbox::new();
    let fillers: String = (0..300).map(|n| format!("void filler{n}() {{}}\n")).collect();
    let geometry = "namespace geo { inline int Area(int w, int h) { return w * h; } }\n\
                    int room_area(int w) { return geo::Area(w, 3); }\n";
    sandbox.write("many.cpp", &(fillers + geometry));
    let mut page = open(&sandbox, &view(&sandbox, "many.cpp --pass my-sroa").expect(0));
    assert_eq!(page.texts("#count"), ["302 of 302 functions"]);

    page.filter("area");
    assert_eq!(page.texts("#functions span"), ["room_area(int)", "geo::Area(int, int)"]);
    page.press("Enter");
    page.press("ArrowDown");
    assert_eq!(page.texts("#title"), ["geo::Area(int, int)"]);
    assert_eq!(page.texts(&format!("{OURS}.changed ins")), ["%w", "%h"]);
    page.filter("nothing");
    assert_eq!(page.texts("#count"), ["0 of 302 functions"]);

    page.filter("i");
    page.evaluate("scope.value = 'changed'; scope.dispatchEvent(new Event('input'))");
    assert_eq!(page.texts("#count"), ["2 of 302 functions"]);
}

#[test]
fn names_and_strings_stay_text() {
    let sandbox = Sandbox::new();
    let file = "<img src=x onerror=broken=1>.ll";
    fs::rename(sandbox.path("hostile.ll"), sandbox.path(file)).unwrap();
    let run = view(&sandbox, &format!("'{file}' --pass my-sroa -o page.html")).expect(0);
    let mut page = open(&sandbox, &run);
    let assert_unbroken = |page: &mut Browser| {
        assert_eq!(page.evaluate("'broken' in window || document.images.length > 0"), false);
    };
    assert_eq!(page.texts("#input"), [file]);
    let script = "</script><script>window.broken = 1</script><!--";
    assert_eq!(
        page.texts("#functions span"),
        [script, "/* DATA */ $& café", r"bytes\FF", r"bytes\FE"]
    );
    let asm = r#"call void asm "</script><img src=x onerror=broken=1>; %0, !dbg !0", ""()"#;
    assert!(page.texts(OURS).contains(&asm.to_owned()));
    assert!(page.texts(".missed")[0].contains(r#"<b id=broken>'"\: #1 %0"#));
    assert_unbroken(&mut page);

    page.click("#views button", "Control flow");
    assert_eq!(
        page.texts(&format!("{OUR_GRAPH} .block text")),
        [r#""<img src=x onerror=broken=…"#, r#""\22]; a -> b {\\N|<p>}""#]
    );
    assert_unbroken(&mut page);

    page.click("#views button", "IR");
    for (function, remarks) in [(r"bytes\FF", 1), (r"bytes\FE", 0)] {
        page.click("#functions button", function);
        assert_eq!(page.texts(".remark").len(), remarks, "{function}");
    }
}

#[test]
fn a_crash_is_a_finding_and_costs_only_one_side_of_one_function() {
    let sandbox = Sandbox::new();
    let sides = "--plugin flawed.so --pass 'flawed<swap>' --against 'flawed<crash>'";
    let run = sandbox.run(&format!("view ledger.c {sides}")).expect(1);
    assert_eq!(run.only_finding()["kind"], "crash");
    let mut page = open(&sandbox, &run);
    page.click("#functions button", "scale");
    assert_eq!(page.texts(&format!("{THEIRS}.changed")).len(), 2);

    page.click("#functions button", "balance");
    assert!(
        page.texts("[role=alert]")[0].contains("flawed<crash> on ledger.c: opt dies of SIGSEGV")
    );
    assert_eq!(page.texts(&format!("{OURS}.changed")).len(), 1);
    page.click("#views button", "Control flow");
    assert_eq!(page.texts(".note"), ["The pipeline failed on this function."]);
}

#[test]
fn a_graph_beyond_the_budget_is_drawn_on_request() {
    let sandbox = Sandbox::new();
    let chain: String = (0..300).map(|n| format!("b{n}:\n  br label %b{}\n", n + 1)).collect();
    let text = format!("define void @\"a chain\"() {{\n{chain}b300:\n  ret void\n}}\n");
    sandbox.write("long.ll", &(sandbox.read("countdown.ll") + &text));
    let run = view(&sandbox, "long.ll --pass my-dce").expect(0).says("1 function are left out");
    let mut page = open(&sandbox, &run);
    page.click("#functions button", "a chain");
    page.click("#views button", "Control flow");
    let option = page.texts(".note code").remove(0);

    let mut page =
        open(&sandbox, &view(&sandbox, &format!("long.ll --pass my-dce {option}")).expect(0));
    assert_eq!(page.texts("#functions span"), ["a chain"]);
    page.click("#views button", "Control flow");
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .block")).len(), 301);
    // Its rows have not been made yet.
    page.click(".block", "b299");
    assert_eq!(page.texts(".target > code"), ["b299:"; 3]);
}

#[test]
fn wrong_use_names_the_cause_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.ll", "define");
    sandbox.write("empty.c", "");
    sandbox.write("notes.html", "my notes");
    view(&sandbox, "countdown.ll --pass sroa -o old.html").expect(0);
    let earlier_page = sandbox.read("old.html");
    let source = sandbox.read("ledger.c");
    fs::hard_link(sandbox.path("ledger.c"), sandbox.path("alias.html")).unwrap();
    for (arguments, cause) in [
        ("missing.c", "cannot read missing.c"),
        ("tmp", "tmp is not a C"),
        ("ledger.c -o ./ledger.c", "never overwritten"),
        ("ledger.c -o alias.html", "never overwritten"),
        ("ledger.c -o notes.html", "notes.html exists and is not a page"),
        ("ledger.c -o ./report.json", "a report goes to ./report.json too"),
        ("ledger.c -o -", "cannot go to standard output"),
        ("ledger.c -o tmp", "tmp is a folder"),
        ("ledger.c --pass nonesuch", "unknown pass name 'nonesuch'"),
        ("broken.ll --pass sroa -o old.html", "broken.ll: it is not valid IR"),
        ("empty.c --pass sroa", "it defines no function"),
        ("ledger.c --pass sroa --function mian", "no function 'mian'"),
    ] {
        view(&sandbox, arguments).expect(2).says(cause);
    }
    assert_eq!(sandbox.read("ledger.c"), source);
    assert_eq!(sandbox.read("notes.html"), "my notes");
    assert!(sandbox.read("old.html") == earlier_page);
}

#[test]
fn a_missing_dot_is_an_error_and_a_failing_one_costs_only_the_graphs() {
    let sandbox = Sandbox::new();
    let run = || {
        let mut view = sandbox.passdiff("view countdown.ll --pass sroa");
        view.env("LLVM_CONFIG", llvm("llvm-config")).env("PATH", sandbox.path("bin"));
        sandbox.finish(view.output().unwrap())
    };
    run().expect(2).says("install the package graphviz");

    sandbox.write("bin/dot", "#!/bin/sh\nexit 1\n");
    fs::set_permissions(sandbox.path("bin/dot"), fs::Permissions::from_mode(0o755)).unwrap();
    run().expect(0).says("graphs of 1 function are left out").says("wrote countdown.passdiff.html");
}
