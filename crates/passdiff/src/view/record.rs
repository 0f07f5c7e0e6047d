//! Reads what the recorder has written. Each line is a kind and its fields, between tabs and with LLVM's
//! escapes. Files and places are numbered from 1 as they come, and 0 is none.
//!
//! | Kind | Fields |
//! |---|---|
//! | `file` | path |
//! | `place` | file, line, column, the place of the call if it is inlined |
//! | `ran` | symbol, run, pass, whether LLVM knows that name; only for a function that is followed |
//! | `change` | the same four, instructions left |
//! | `remark` | the same four, kind, name, message, block, file, line, column |
//! | `listing` | symbol, `now` or `after`, the lengths of the text and of the notes that follow the line |
//!
//! Run 0 is the input. A change that leaves no instructions is a deletion. The notes have a line for the
//! header and for each instruction: its place, its attributes and its metadata.

use std::path::PathBuf;
use std::str::{FromStr, Split};

use rustc_hash::FxHashMap;

use crate::ir;

#[derive(Default)]
pub struct Record<'t> {
    pub files: Vec<PathBuf>,
    pub places: Vec<Place>,
    /// By symbol.
    pub functions: FxHashMap<&'t str, History<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: usize,
    pub line: u32,
    pub column: u32,
    pub caller: usize,
}

#[derive(Default)]
pub struct History<'t> {
    /// `None` if a pass has made the function.
    pub input: Option<Change<'t>>,
    pub steps: Vec<Step<'t>>,
    /// `None` if the function is gone by then, or the pipeline has failed.
    pub result: Option<Printed<'t>>,
}

/// One run of a pass on a function.
pub struct Step<'t> {
    run: u64,
    /// Empty where a pass manager has deleted the function.
    pub pass: &'t str,
    pub is_registered: bool,
    pub change: Option<Change<'t>>,
    pub remarks: Vec<Remark<'t>>,
}

#[derive(Clone, Copy)]
pub struct Change<'t> {
    pub size: usize,
    /// `None` unless the function is followed.
    pub printed: Option<Printed<'t>>,
}

#[derive(Clone, Copy)]
pub struct Printed<'t> {
    pub text: &'t str,
    pub notes: &'t str,
}

pub struct Remark<'t> {
    pub kind: &'t str,
    pub name: &'t str,
    pub message: &'t str,
    pub block: &'t str,
    /// It does not tell where inlined code was called.
    pub place: Place,
}

struct Fields<'t>(Split<'t, char>);

impl<'t> Fields<'t> {
    fn text(&mut self) -> Option<&'t str> {
        self.0.next()
    }

    fn number<N: FromStr>(&mut self) -> Option<N> {
        self.text()?.parse().ok()
    }

    fn place(&mut self) -> Option<Place> {
        let (file, line, column) = (self.number()?, self.number()?, self.number()?);
        Some(Place { file, line, column, caller: self.number().unwrap_or(0) })
    }
}

impl<'t> Record<'t> {
    /// A crash may have cut the text off anywhere.
    pub fn read(mut text: &'t str) -> Self {
        let mut record = Self::default();
        while let Some(rest) = record.read_item(text) {
            text = rest;
        }
        record
    }

    /// Returns the text that is left.
    fn read_item(&mut self, text: &'t str) -> Option<&'t str> {
        let (line, rest) = text.split_once('\n')?;
        let mut fields = Fields(line.split('\t'));
        match fields.text()? {
            "file" => self.files.push(ir::unescape(fields.text()?).into()),
            "place" => self.places.push(fields.place()?),
            kind => {
                return self.functions.entry(fields.text()?).or_default().add(kind, fields, rest);
            }
        }
        Some(rest)
    }
}

impl<'t> History<'t> {
    pub fn listings(&self) -> impl Iterator<Item = Printed<'t>> {
        let changes =
            self.input.into_iter().chain(self.steps.iter().filter_map(|step| step.change));
        changes.filter_map(|change| change.printed).chain(self.result)
    }

    fn add(&mut self, kind: &str, mut fields: Fields<'t>, rest: &'t str) -> Option<&'t str> {
        if kind == "listing" {
            let when = fields.text()?;
            let (text, rest) = rest.split_at_checked(fields.number()?)?;
            let (notes, rest) = rest.split_at_checked(fields.number()?)?;
            let latest = self.steps.last_mut().map_or(&mut self.input, |step| &mut step.change);
            let slot =
                if when == "after" { &mut self.result } else { &mut latest.as_mut()?.printed };
            *slot = Some(Printed { text, notes });
            return Some(rest);
        }
        let (run, pass, is_registered) = (fields.number()?, fields.text()?, fields.text()? == "1");
        if run > 0 && self.steps.last().is_none_or(|step| step.run != run) {
            self.steps.push(Step { run, pass, is_registered, change: None, remarks: Vec::new() });
        }
        if kind == "change" {
            let latest = self.steps.last_mut().map_or(&mut self.input, |step| &mut step.change);
            *latest = Some(Change { size: fields.number()?, printed: None });
            // The pipeline has a verifier of its own, and goes on.
            self.result = None;
        } else if kind == "remark" {
            let (kind, name, message, block) =
                (fields.text()?, fields.text()?, fields.text()?, fields.text()?);
            self.steps.last_mut()?.remarks.push(Remark {
                kind,
                name,
                message,
                block,
                place: fields.place()?,
            });
        }
        Some(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_that_is_cut_off_keeps_what_is_whole() {
        let text = "change\tf\t0\t\t1\t3\nremark\tf\t4\tgvn\t1\tmissed\tN\tno\tb\t0\t0\t0\n\
                    change\tf\t4\tgvn\t1\t2\nlisting\tf\tnow\t2\t1\nabcchange\tf\t9\tdse\t1\t1\n";
        let steps = |length: usize| {
            let record = Record::read(&text[..length]);
            let steps = record.functions.get("f").into_iter().flat_map(|it| &it.steps);
            steps
                .map(|it| (it.pass, it.change.and_then(|it| it.printed).map(|it| it.text)))
                .collect::<Vec<_>>()
        };
        assert_eq!(steps(text.len()), [("gvn", Some("ab")), ("dse", None)]);
        assert_eq!(steps(text.find("abc").unwrap() + 2), [("gvn", None)]);
        assert!((0..text.len()).all(|length| steps(length).len() < 2));
    }
}
