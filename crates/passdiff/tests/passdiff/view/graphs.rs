//! Control flow, dominators and loops.

use super::{Browser, OURS, page_of};

const OUR_GRAPH: &str = ".graphs section:last-child";

/// Where a block is in its window, and how wide. All three columns must agree on that.
fn position(page: &mut Browser, block: &str) -> [i64; 3] {
    let script = format!(
        "[...document.querySelectorAll('.block')].filter(it => it.blockName === '{block}').map(it => {{
            const [own, frame] = [it, it.closest('svg')].map(it => it.getBoundingClientRect());
            return [own.x - frame.x, own.y - frame.y, own.width].map(Math.round);
        }})"
    );
    let all: [[i64; 3]; 3] = serde_json::from_value(page.evaluate(&script)).unwrap();
    assert!(all.iter().all(|it| (0..3).all(|at| it[at].abs_diff(all[0][at]) <= 1)), "{all:?}");
    all[0]
}

#[test]
fn changes_are_marked() {
    let (_sandbox, mut page) =
        page_of("shapes.ll --pass my-constprop --pass 'my-loop-split<force>'", &[]);
    page.find("folded");
    page.click("#views button", "Control flow");
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .block.removed text")), ["dead"]);
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .block.changed text")), ["entry"]);
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .edge.removed")), ["T", ""]);
    page.click(".block", "live");
    assert_eq!(page.texts(".target code"), ["live:"; 3]);

    page.click("#passes button", "my-loop-split");
    page.find("split");
    let added = page.texts(&format!("{OURS}.added b"));
    page.click("#views button", "Control flow");
    let drawn = page.texts(&format!("{OUR_GRAPH} .block.added text"));
    assert!(!drawn.is_empty() && drawn.iter().all(|name| added.contains(&format!("{name}:"))));
    page.click("#views button", "Dominators");
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .loop.added")).len(), 2);
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .loop.removed code")), ["loop"]);

    page.find("nested");
    assert_eq!(
        page.texts(&format!("{OUR_GRAPH} .loop")),
        ["rows depth 1, 3 blocks, back from row.end", "cells depth 2, 1 block, back from cells"]
    );
    // Five blocks have six edges of control flow, and four of dominance.
    assert_eq!(page.texts(&format!("{OUR_GRAPH} .edge")).len(), 4);
}

#[test]
fn a_large_graph_fits_and_its_columns_zoom_and_move_together() {
    let block =
        |n| format!("b{n}:\n  br i1 %c, label %b{}, label %b{}\n", n + 1, (n * 7 + 3) % 300 + 1);
    let blocks: String = (0..300).map(block).collect();
    let text = format!("define void @maze(i1 %c) {{\n{blocks}b300:\n  ret void\n}}\n");
    let (_sandbox, mut page) =
        page_of("maze.ll --pass dce --against lower-expect", &[("maze.ll", &text)]);
    page.press("2");
    let rectangles = format!(
        "[...document.querySelectorAll('{OUR_GRAPH} rect')].map(it => it.getBoundingClientRect())"
    );
    let fitting = format!(
        "{{ const frame = document.querySelector('{OUR_GRAPH} svg').getBoundingClientRect();
           {rectangles}.filter(it => it.left >= frame.left && it.right <= frame.right
               && it.top >= frame.top && it.bottom <= frame.bottom).length }}"
    );
    assert_eq!(page.evaluate(&fitting), 301);
    let overlaps = format!(
        "{rectangles}.some((one, at, all) => all.slice(0, at).some(other =>
            one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom))"
    );
    assert_eq!(page.evaluate(&overlaps), false);

    let fitted = position(&mut page, "b150");
    page.turn_wheel([500, 400], -900);
    let zoomed = position(&mut page, "b150");
    assert!(zoomed[2] > 4 * fitted[2].max(1), "{fitted:?} {zoomed:?}");
    page.drag([500, 400], [540, 470]);
    let dragged = position(&mut page, "b150");
    assert_eq!([dragged[0] - zoomed[0], dragged[1] - zoomed[1]], [40, 70]);
    page.click("#fit", "Fit");
    assert_eq!(position(&mut page, "b150"), fitted);

    // A block takes the focus, and leads to rows that have not been made yet.
    page.evaluate("document.querySelectorAll('.block')[298].focus()");
    page.press("Tab");
    page.press("Enter");
    assert_eq!(page.texts(".target code"), ["b299:"; 3]);
    assert!(page.is_in_sight(".target"));
}
