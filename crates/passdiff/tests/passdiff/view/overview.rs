//! The table of functions against passes, and the search.

use super::page_of;

#[test]
fn functions_stand_against_passes_with_the_greatest_change_first() {
    let (_sandbox, mut page) = page_of("threshold.c", &[]);
    let headings = page.texts("th[scope=col]");
    assert_eq!(headings[..2], ["Function", "Change"]);
    assert!(
        headings.contains(&"my-loop-split".to_owned()) && !headings.contains(&"inline".to_owned())
    );
    assert_eq!(page.texts("td.name"), ["shade", "plain", "twice"]);
    assert_eq!(page.texts("td:nth-child(2)")[1..], ["same"; 2]);

    page.click("th a", "Function");
    assert_eq!(page.texts("td.name"), ["plain", "shade", "twice"]);
    page.evaluate(
        "scope.value = 'different'; scope.dispatchEvent(new Event('change', { bubbles: true }))",
    );
    assert_eq!(page.texts("#count"), ["1 of 3 functions"]);

    page.click("#builtins", "");
    page.click("td a[title^='inline:']", "");
    assert_eq!(page.texts("#title, #timeline [aria-current=true] span"), ["shade", "inline"]);
}

#[test]
fn a_report_of_measure_decides_the_order() {
    let report = r#"{"functions": [
        {"symbol": "shade", "stock": 10, "plugin": 9, "share": -0.01},
        {"symbol": "plain", "stock": 50, "plugin": 55, "share": 0.05}]}"#;
    let report = format!("\u{FEFF}{report}");
    let (_sandbox, mut page) = page_of("threshold.c --measured m.json", &[("m.json", &report)]);
    assert_eq!(page.texts("td.name"), ["plain", "shade", "twice"]);
    assert_eq!(page.texts("td:nth-child(2)"), ["+5%", "−1%", ""]);
}

#[test]
fn the_search_puts_an_exact_name_first() {
    let fillers: String = (0..300).map(|n| format!("void filler{n}() {{}}\n")).collect();
    let names = "void gmatch() {}\nvoid match_all() {}\nnamespace text { void match(int) {} }\n\
                 void match() {}\nint größe(int n) { return n; }\n";
    let (_sandbox, mut page) = page_of("many.cpp --pass sroa", &[("many.cpp", &(fillers + names))]);
    assert_eq!(page.texts("#count"), ["305 of 305 functions"]);
    page.filter("nothing");
    assert_eq!(page.texts("#count"), ["0 of 305 functions"]);
    page.filter("match");
    let found = ["match()", "text::match(int)", "match_all()", "gmatch()"];
    assert_eq!(page.texts("td.name"), found);
    page.press("Enter");
    assert_eq!(page.texts("#title"), ["match()"]);

    page.filter("match");
    assert_eq!(page.texts("#offers a"), found);
    page.press("ArrowDown");
    page.press("Enter");
    assert_eq!(page.texts("#title"), ["text::match(int)"]);
    page.find("größe");
    assert_eq!(page.texts("#title"), ["größe(int)"]);
}
