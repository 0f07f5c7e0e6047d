//! The links between source and IR, and what a page that gets shared may quote.

use super::{Browser, open, page_of, view};
use crate::sandbox::{Sandbox, llvm, rustc_has_this_llvm};

const SOURCE_LINE: &str = ".source .target code";
const ITS_INSTRUCTIONS: &str = ".ir .target code";

fn follow_instruction(page: &mut Browser, words: &str) {
    page.evaluate(&format!(
        "[...document.querySelectorAll('.cell')].findLast(it => it.textContent.includes('{words}'))
            .querySelector('.place').click()"
    ));
    page.settle();
}

#[test]
fn an_instruction_leads_to_its_line_and_a_line_to_its_instructions_at_each_step() {
    let (_sandbox, mut page) = page_of("threshold.c", &[]);
    page.find("shade");
    page.click(".step", "inline");
    follow_instruction(&mut page, "shl nsw i32");
    assert_eq!(page.texts(SOURCE_LINE), ["static int twice(int x) { return 2 * x; }"]);

    page.click(".source a", "in[i] - 7");
    let has = |page: &mut Browser, words: &str| {
        page.texts(ITS_INSTRUCTIONS).iter().any(|it| it.contains(words))
    };
    assert!(has(&mut page, "-7") && !has(&mut page, "shl"));
    assert_eq!(
        page.texts("[aria-current=true] i"),
        [page.texts(ITS_INSTRUCTIONS).len().to_string()]
    );
    page.click(".end", "Input");
    assert!(has(&mut page, "sub nsw i32") && has(&mut page, "ptr %in.addr"));
    page.click(".source a", "i < edge");
    page.click(".end", "Result");
    assert!(page.is_in_sight(".ir .target"));
}

#[test]
fn remarks_stand_at_their_lines_and_none_is_dropped() {
    let text =
        "void keep(int *);\nint leak(int n) {\n  int held = n;\n  keep(&held);\n  return N;\n}\n";
    let sandbox = Sandbox::new();
    sandbox.write("src/leak.c", text);
    let path = sandbox.path("src/leak.c").display().to_string();
    let run = view(&sandbox, &format!("'{path}' --pass my-sroa --cflags -DN=n")).expect(0);
    let mut page = open(&sandbox, &run.says("wrote leak.passdiff.html"));
    assert_eq!(page.texts("#input"), ["leak.c"]);
    assert!(!sandbox.read("leak.passdiff.html").contains("passdiff café"));
    assert!(page.texts(".row:has(.missed) code")[0].starts_with("call void @keep("));
    let remarks = page.texts(".remark").len();

    page.click(".missed a", "4");
    assert_eq!(page.texts(SOURCE_LINE), ["keep(&held);"]);
    assert_eq!(
        page.texts(".line:has(.target) .missed"),
        ["my-sroa missed 'held' stays in memory: its address escapes"]
    );
    assert_eq!(
        page.texts(".homeless .remark"),
        ["my-sroa applied promoted 'n.addr' to a register"]
    );
    assert_eq!(page.texts(".remark").len(), remarks);
}

#[test]
fn ir_without_debug_information_is_its_own_source() {
    let (_sandbox, mut page) = page_of("shapes.ll --pass gvn --function critical", &[]);
    follow_instruction(&mut page, "xor i32");
    assert_eq!(page.texts(SOURCE_LINE), ["%mixed = xor i32 %second, %again"]);
}

#[test]
fn a_file_that_debug_information_names_is_quoted_only_if_allowed() {
    let sandbox = Sandbox::new();
    let mut clang = sandbox.command(llvm("clang"));
    clang.args(["-g", "-O1", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "ledger.c"]);
    assert!(clang.status().unwrap().success());
    let quoted = |options: &str| {
        let run = view(&sandbox, &format!("ledger.bc --pass sroa --function balance {options}"));
        let mut page = open(&sandbox, &run.expect(0));
        follow_instruction(&mut page, "sub nsw");
        (page.texts(".source .cell code"), page.texts(".note code"))
    };
    assert_eq!(quoted("--source tmp"), (vec![], vec!["--source PATH".to_owned()]));
    let (lines, advice) = quoted("--source .");
    assert!(lines.len() == 2 && lines[1] == "return in - out;" && advice.is_empty(), "{lines:?}");
}

#[test]
fn neither_a_folder_nor_the_code_between_a_functions_lines_gets_into_the_page() {
    let text = "template <class F> struct Box { struct Node { F f; int n; } node; };
        struct S { int first = 7; S(); };
        const char *key = \"secret\";
        S::S() {
          auto f = [] {};
          Box<decltype(f)> box = {{f, first}};
        }";
    let sandbox = Sandbox::new();
    sandbox.write("s.cpp", text);
    let run = view(
        &sandbox,
        &format!("'{}' --pass dce --function S::S", sandbox.path("s.cpp").display()),
    );
    let mut page = open(&sandbox, &run.expect(0));
    page.click("#views button", "Source");
    let shown = page.texts("#content").concat();
    assert!(shown.contains("int first = 7") && shown.contains("(lambda at s.cpp:5"), "{shown}");
    assert!(!shown.contains("secret") && !shown.contains("passdiff caf"), "{shown}");
}

#[test]
fn rust_is_linked_to_its_source() {
    let text = "pub fn größe(numbers: &[u32]) -> u32 {\n    let mut sum = 0u32;\n    \
                for number in numbers {\n        sum ^= number.wrapping_mul(77);\n    }\n    sum\n}\n";
    let sandbox = Sandbox::new();
    sandbox.write("my sums.rs", text);
    let run = view(&sandbox, "'my sums.rs'");
    if !rustc_has_this_llvm() {
        run.expect(2).says("rustc has LLVM");
        return;
    }
    let mut page = open(&sandbox, &run.expect(0));
    page.find("größe");
    assert_eq!(page.texts("#title"), ["my_sums::größe"]);
    page.click(".end", "Input");
    // The product is inlined from `core`, which is not quoted.
    follow_instruction(&mut page, ", 77");
    assert_eq!(page.texts(SOURCE_LINE), ["sum ^= number.wrapping_mul(77);"]);
}
