//! The edits that turn one listing into another.
//!
//! Equal lines are matched first. Among the rest, two lines are one instruction, changed, if they
//! define the same value or, defining none, do the same kind of thing at the same place.

use std::collections::HashSet;

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::text::{self, Line};

/// `at` counts the earlier listing's lines from 0. An added line comes before that one.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Edit<'l> {
    Added { at: usize, text: &'l str },
    Removed { at: usize },
    Changed { at: usize, pieces: Vec<Piece> },
}

/// A stretch of a changed line.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Piece {
    Same(String),
    New(String),
    /// Words that are gone, with nothing in their place.
    Dropped(String),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Identity<'l> {
    Name(&'l str),
    Deed { opcode: &'l str, line: Option<usize> },
}

pub fn edits<'l>(before: &'l [Line], after: &'l [Line]) -> Vec<Edit<'l>> {
    let texts = |lines: &'l [Line]| lines.iter().map(|line| &line.text).collect::<Vec<_>>();
    let stretches = capture_diff_slices(Algorithm::Patience, &texts(before), &texts(after));
    let mut edits = Vec::new();
    for stretch in stretches.iter().filter(|stretch| stretch.tag() != DiffTag::Equal) {
        let (old, new) = (stretch.old_range(), stretch.new_range());
        edit_stretch(old.start, &before[old], &after[new], &mut edits);
    }
    edits
}

fn edit_stretch<'l>(
    start: usize,
    before: &'l [Line],
    after: &'l [Line],
    edits: &mut Vec<Edit<'l>>,
) {
    let old: Vec<_> = before.iter().zip(start + 1..).map(|(it, n)| identity(it, Some(n))).collect();
    let new = later_identities(after);
    let mut at = start;
    for step in capture_diff_slices(Algorithm::Patience, &old, &new) {
        let (old, new) = (&before[step.old_range()], &after[step.new_range()]);
        if step.tag() == DiffTag::Equal {
            let pairs =
                old.iter().zip(new).zip(at..).filter(|((old, new), _)| old.text != new.text);
            edits.extend(
                pairs.map(|((old, new), at)| Edit::Changed { at, pieces: pieces(old, new) }),
            );
            at += old.len();
        } else {
            edits.extend((at..at + old.len()).map(|at| Edit::Removed { at }));
            at += old.len();
            edits.extend(new.iter().map(|line| Edit::Added { at, text: &line.text }));
        }
    }
}

/// The jump on a split edge has the place of the branch before it, so only the first line to claim
/// an origin gets it.
fn later_identities(lines: &[Line]) -> Vec<Identity<'_>> {
    let mut claimed = HashSet::new();
    let identities = lines.iter().map(|line| {
        let claim = identity(line, line.place.as_ref().map(|place| place.line));
        if claimed.insert(claim) { claim } else { identity(line, None) }
    });
    identities.collect()
}

/// `origin` is the line's number in the earlier listing.
fn identity(line: &Line, origin: Option<usize>) -> Identity<'_> {
    match line.result().or(line.label()) {
        Some(name) => Identity::Name(name),
        None => {
            let mut words = line.text.split_whitespace();
            let opcode = words.find(|word| !word.ends_with("tail")).unwrap_or_default();
            Identity::Deed { opcode, line: origin }
        }
    }
}

fn pieces(before: &Line, after: &Line) -> Vec<Piece> {
    let [old, new] = [before, after].map(|line| text::tokens(&line.text).collect::<Vec<_>>());
    let steps = capture_diff_slices(Algorithm::Myers, &old, &new).into_iter();
    let pieces = steps.map(|step| match step.tag() {
        DiffTag::Equal => Piece::Same(new[step.new_range()].concat()),
        DiffTag::Delete => Piece::Dropped(old[step.old_range()].concat()),
        DiffTag::Insert | DiffTag::Replace => Piece::New(new[step.new_range()].concat()),
    });
    pieces.collect()
}
