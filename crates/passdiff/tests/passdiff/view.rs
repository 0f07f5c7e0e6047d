//! `passdiff view`: the command here, and its page in a real browser in the modules below.

mod browser;
mod graphs;
mod listings;
mod navigation;
mod overview;
mod source;
mod timeline;

use std::fs;

use crate::sandbox::{Run, Sandbox};
use browser::Browser;

/// The cells of the pipeline in a row of IR, and those of its other side where there are three columns.
const OURS: &str = ".row > .cell:nth-last-child(1 of .cell)";
const THEIRS: &str = ".row > .cell:nth-child(2)";

fn view(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.run(&format!("view --plugin libpasses.so {arguments}"))
}

pub fn open(sandbox: &Sandbox, run: &Run) -> Browser {
    Browser::open(&sandbox.path(run.json["page"].as_str().expect("there is a page")))
}

/// The page for these arguments, in a new sandbox that holds these files too.
fn page_of(arguments: &str, files: &[(&str, &str)]) -> (Sandbox, Browser) {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    let page = open(&sandbox, &view(&sandbox, arguments).expect(0));
    (sandbox, page)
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
    assert_eq!(page.texts("td.name"), [script, "/* DATA */ $& café", r"bytes\FF", r"bytes\FE"]);
    page.click("td a", script);
    let asm = r#"call void asm "</script><img src=x onerror=broken=1>; %0, !dbg !0", ""()"#;
    assert!(page.texts(&format!("{OURS} code")).contains(&asm.to_owned()));
    assert!(page.texts(".missed")[0].contains(r#"<b id=broken>'"\: #1 %0"#));
    assert_unbroken(&mut page);

    page.click("#views button", "Control flow");
    assert_eq!(
        page.texts(".graphs section:last-child .block text"),
        [r#""<img src=x onerror=broken=…"#, r#""\22]; a -> b {\\N|<p>}""#]
    );
    page.click("#views button", "Source");
    assert_unbroken(&mut page);

    for (function, remarks) in [(r"bytes\FF", 1), (r"bytes\FE", 0)] {
        page.find(function);
        assert_eq!(page.texts(".remark").len(), remarks, "{function}");
    }
    assert_eq!(page.events("Network.requestWillBeSent").len(), 1, "only the page is fetched");
}

#[test]
fn a_crash_is_a_finding_and_costs_only_one_side_of_one_function() {
    let sandbox = Sandbox::new();
    let sides = "--plugin flawed.so --pass 'flawed<swap>' --against 'flawed<crash>'";
    let run = sandbox.run(&format!("view ledger.c {sides}")).expect(1);
    assert_eq!(run.only_finding()["kind"], "crash");
    let mut page = open(&sandbox, &run);
    page.find("scale");
    assert_eq!(page.texts(&format!("{THEIRS}.changed")).len(), 2);

    page.find("balance");
    assert!(page.texts("[role=alert]")[0].starts_with("flawed<crash> failed: opt dies of SIGSEGV"));
    assert_eq!(page.texts(&format!("{OURS}.changed")).len(), 1);
    page.click("#views button", "Control flow");
    assert_eq!(page.texts(".note"), ["The pipeline failed on this function."]);
}

#[test]
fn a_pipeline_that_crashes_keeps_its_steps_until_then() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .run("view ledger.c --plugin flawed.so --pass 'globaldce,function(sroa,flawed<crash>)'");
    let mut page = open(&sandbox, &run.expect(1));
    page.find("balance");
    assert_eq!(page.texts(".step span"), ["Input", "sroa", "Result"]);
    assert_eq!(page.texts(".end:last-child small"), ["failed"]);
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
        ("größe", r"_Z7gr\C3\B6\C3\9Fei"),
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
        ("missing.rs", "cannot read missing.rs"),
        ("ledger.c --rustflags -O", "ledger.c is not Rust"),
        ("ledger.c --source nowhere", "--source: cannot read nowhere"),
        ("ledger.c --measured notes.html", "notes.html is no JSON report of passdiff measure"),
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
