//! The address, the history and the keyboard.

use super::{Browser, page_of};

/// The first line below the headings.
fn top_line(page: &mut Browser) -> String {
    let script = "{ const top = document.querySelector('.ir .headings').getBoundingClientRect().bottom;
        [...document.querySelectorAll('.cell code')].find(it => it.getBoundingClientRect().top >= top).textContent }";
    page.evaluate(script).as_str().unwrap().to_owned()
}

#[test]
fn the_keys_scroll_a_fresh_page_which_then_keeps_its_place() {
    let body: String = (0..600).map(|n| format!("  %v{n} = add i32 %x, {n}\n")).collect();
    let long = format!("define i32 @long(i32 %x) {{\n{body}  ret i32 %x\n}}\n");
    let (_sandbox, mut page) = page_of("long.ll --pass dce", &[("long.ll", &long)]);
    let mut place = top_line(&mut page);
    for key in ["ArrowDown", "PageDown", "PageDown", "PageDown", "PageDown"] {
        page.press(key);
        page.wait_for_scrolling();
        let earlier = std::mem::replace(&mut place, top_line(&mut page));
        assert_ne!(place, earlier, "{key}");
    }
    page.click("#views button", "Control flow");
    page.click("#views button", "IR");
    assert_eq!(top_line(&mut page), place);

    page.click("#views button", "Control flow");
    page.click(".block", "");
    assert_ne!(top_line(&mut page), place);
    page.go_back();
    page.go_back();
    assert_eq!(top_line(&mut page), place);
}

#[test]
fn the_views_are_near_by_the_tab_key_and_the_steps_have_keys() {
    let (_sandbox, mut page) = page_of("threshold.c --function shade", &[]);
    let tab_to = |page: &mut Browser, selector: &str, most: usize| {
        let arrives = |_| {
            page.press("Tab");
            page.evaluate(&format!("document.activeElement.matches('{selector}')")) == true
        };
        assert!((0..most).any(arrives), "{selector}");
    };
    page.evaluate("home.focus()");
    tab_to(&mut page, "#views button", 3);
    tab_to(&mut page, "#timeline a", 9);
    let current = |page: &mut Browser| page.texts("#timeline [aria-current=true] span").remove(0);
    page.press("ArrowUp");
    let last = current(&mut page);
    assert_ne!(last, "Result");
    page.press("]");
    assert_eq!(current(&mut page), "Result");
    page.press("[");
    assert_eq!(current(&mut page), last);
    tab_to(&mut page, ".pane", 1);
}

#[test]
fn an_address_holds_names_and_an_unknown_one_is_said() {
    let (_sandbox, mut page) = page_of("shapes.ll --pass my-dce --pass gvn", &[]);
    page.click("#passes button", "gvn");
    page.find("critical");
    page.click(".step", "gvn");
    assert_eq!(page.evaluate("location.hash"), "#pass=gvn&function=critical&step=gvn.1");
    for (address, complaint) in [
        ("pass=2", "There is no pass “2” here."),
        ("function=nonesuch", "There is no function “nonesuch” here."),
        ("function=critical&step=gvn.1", "There is no step “gvn.1” here."),
        ("function=critical&view=map", "There is no view “map” here."),
    ] {
        page.navigate(&format!("location.hash = '{address}'"));
        assert_eq!(page.texts("[role=alert]"), [complaint]);
    }
    page.click("td a", "critical");
    assert_eq!(page.texts("#title, [role=alert]"), ["critical"]);
}
