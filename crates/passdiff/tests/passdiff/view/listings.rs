//! The IR with its marks and remarks.

use super::{OURS, THEIRS, open, page_of};
use crate::sandbox::Sandbox;

#[test]
fn changes_are_marked() {
    let (_sandbox, mut page) =
        page_of("shapes.ll --pass my-dce --pass my-constprop --pass gvn", &[]);
    // The change renumbers nothing else.
    page.find("numbered");
    for side in [OURS, THEIRS] {
        let marked = page.texts(&format!("{side}:not(.kept) code"));
        assert_eq!(marked, ["%_2 = load i32, ptr %_0, align 4, !range !{0, 5}"]);
    }
    assert!(page.texts(".row:has(.applied) code")[0].starts_with("%_2 = load"));
    assert!(page.texts(".applied")[0].starts_with("my-dce applied removed a dead load"));

    page.click("#passes button", "my-constprop");
    page.find("folded");
    assert!(page.texts(&format!("{OURS}.removed code")).contains(&"dead:".to_owned()));

    // The branch is the line that changed, and the jump on the split edge is new.
    page.click("#passes button", "gvn");
    page.find("critical");
    assert!(page.texts(&format!("{OURS}.changed code"))[0].starts_with("br i1 %early"));
    assert_eq!(page.texts(&format!("{OURS}.changed mark"))[0], "%entry.join_crit_edge");
    assert!(page.texts(&format!("{OURS}.added code")).contains(&"br label %join".to_owned()));
}

#[test]
fn another_kit_plugin_shows_its_own_passes_and_remarks() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("view ledger.c --plugin libcareless.so --each-pass").expect(0);
    let mut page = open(&sandbox, &run);
    let passes = ["commute", "commute-required", "commute-module", "spare-copy", "skew"];
    assert_eq!(page.texts("#passes span"), passes);
    page.find("scale");
    assert!(page.texts("#content h3")[0].ends_with("prepared by sroa"));

    page.click("#passes button", "commute-module");
    assert_eq!(
        page.texts(".applied"),
        ["commute-module applied commuted the mul 7", "commute-module applied commuted the add 7"]
    );
    assert!(page.texts(".row:has(.applied) code")[0].starts_with("%mul = mul "));
}

#[test]
fn unchanged_lines_and_repeated_remarks_are_folded() {
    let body = "  %held = alloca i8\n  call void @keep(ptr %held)\n".to_owned()
        + &"  call void @keep(ptr null)\n".repeat(20);
    let module = format!("define void @f() {{\n{body}  ret void\n}}\ndeclare void @keep(ptr)\n");
    let (_sandbox, mut page) = page_of("calls.ll --pass my-sroa,my-sroa", &[("calls.ll", &module)]);
    assert_eq!(page.texts(".remark small"), ["×2"]);
    assert_eq!(page.texts(OURS).len(), 7);
    page.click(".fold", "19 unchanged lines");
    assert_eq!(page.texts(OURS).len(), 26);
}
