//! Every form that one function takes, on any side. A pass changes few lines, so the forms share them.

use std::path::Path;
use std::ptr;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::flow::{Flow, Shape};
use super::record::{Place, Printed, Record};
use super::text;

type Table<T> = IndexSet<T, FxBuildHasher>;
/// A position in [`Versions`].
pub type VersionId = usize;

/// Files and places are numbered from 1, as in a record, but only this function's are there.
#[derive(Default)]
pub struct Versions<'s> {
    pub files: Table<&'s Path>,
    pub places: Table<Place>,
    pub lines: Table<Line>,
    /// By the positions of its lines.
    versions: IndexMap<Vec<usize>, Version, FxBuildHasher>,
    /// The line for a record's statement with its note.
    known: FxHashMap<(usize, &'s str, &'s str), usize>,
}

/// A function's header, a label, an instruction or the closing brace.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Line(pub String, pub usize);

#[derive(Serialize)]
pub struct Version {
    /// The first of each run of consecutive lines, and their number.
    lines: Vec<[usize; 2]>,
    #[serde(flatten)]
    pub figures: Figures,
    #[serde(flatten)]
    shape: Shape,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Figures {
    /// In instructions. It is 0 where the function does not exist.
    pub size: usize,
    /// `None` without the function's IR.
    pub cost: Option<f32>,
}

impl<'s> Versions<'s> {
    pub fn add(&mut self, record: &'s Record<'s>, printed: Printed<'s>) -> VersionId {
        let mut notes = printed.notes.lines();
        let mut line = |statement: &'s str| {
            let has_note = text::is_instruction(statement) || statement.ends_with('{');
            self.line(
                record,
                statement,
                if has_note { notes.next().unwrap_or_default() } else { "" },
            )
        };
        let numbers: Vec<_> = text::statements(printed.text).map(&mut line).collect();
        self.versions.get_index_of(&numbers).unwrap_or_else(|| {
            let lines: Vec<_> = numbers.iter().map(|&number| &self.lines[number]).collect();
            let (shape, cost) =
                Flow::of(&lines).analyse(&|place| place > 0 && self.places[place - 1].line > 0);
            let size = lines.iter().filter(|it| text::is_instruction(&it.0)).count();
            let runs =
                numbers.chunk_by(|one, next| one + 1 == *next).map(|run| [run[0], run.len()]);
            let version = Version {
                lines: runs.collect(),
                figures: Figures { size, cost: Some(cost) },
                shape,
            };
            self.versions.insert_full(numbers, version).0
        })
    }

    fn line(&mut self, record: &'s Record<'s>, statement: &'s str, note: &'s str) -> usize {
        let key = (ptr::from_ref(record).addr(), statement, note);
        if let Some(&number) = self.known.get(&key) {
            return number;
        }
        let mut fields = note.split('\t');
        let [place, attributes, metadata] = [(); 3].map(|()| fields.next().unwrap_or_default());
        let place = self.numbered_place(record, place.parse().unwrap_or(0));
        let (number, _) =
            self.lines.insert_full(Line(text::spelled_out(statement, attributes, metadata), place));
        self.known.insert(key, number);
        number
    }

    fn numbered_place(&mut self, record: &'s Record<'s>, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |at| self.place(record, record.places[at]))
    }

    /// The number here for a place of a record.
    pub fn place(&mut self, record: &'s Record<'s>, place: Place) -> usize {
        let Some(file) = place.file.checked_sub(1) else { return 0 };
        let file = self.files.insert_full(&record.files[file]).0 + 1;
        let caller = self.numbered_place(record, place.caller);
        self.places.insert_full(Place { file, caller, ..place }).0 + 1
    }

    /// Lines still refer to them, and the page takes a place that it lacks for none.
    pub fn forget_places(&mut self) {
        self.files.clear();
        self.places.clear();
    }

    pub fn all(&self) -> impl Iterator<Item = &Version> {
        self.versions.values()
    }

    pub fn figures(&self, id: VersionId) -> Figures {
        self.versions[id].figures
    }

    pub fn texts(&self, id: VersionId) -> impl ExactSizeIterator<Item = &str> {
        let (numbers, _) = self.versions.get_index(id).expect("it is one of them");
        numbers.iter().map(|&number| self.lines[number].0.as_str())
    }

    /// Whether two are the same but for their places, and the names of their values and blocks.
    pub fn are_alike(&self, one: VersionId, other: VersionId) -> bool {
        let numbered = |id| {
            let mut seen = Table::default();
            self.texts(id)
                .flat_map(text::names)
                .map(move |(before, name)| (before, seen.insert_full(name).0))
        };
        one == other
            || self.texts(one).len() == self.texts(other).len() && numbered(one).eq(numbered(other))
    }

    /// Whether a pass has done no more than loop-simplify and LCSSA would: it has added their blocks and
    /// phis, and left the other instructions as they were, but for the names in them.
    pub fn differ_in_loop_form(&self, before: VersionId, after: VersionId) -> bool {
        const ENDINGS: [&str; 6] =
            [".preheader", ".loopexit", ".backedge", ".outer", ".lcssa", ".split-lp"];
        let is_of_the_form = |line: &&str| {
            let name = text::label(line).or(text::definition(line).0);
            name.is_some_and(|name| ENDINGS.iter().any(|it| name.contains(it)))
        };
        let work = |id| {
            let does_work = |line: &&str| {
                let (_, rest) = text::definition(line);
                text::is_instruction(line)
                    && !["phi ", "br label ", "landingpad "].iter().any(|it| rest.starts_with(it))
            };
            let words = self.texts(id).filter(does_work).flat_map(text::names);
            words.map(|(before, _)| before.trim_end_matches(", !llvm.loop"))
        };
        let count = |id| self.texts(id).filter(is_of_the_form).count();
        count(after) > count(before) && work(before).eq(work(after))
    }
}
