//! Every form that one function takes, on any side. A pass changes few lines, so the forms share them.

use std::path::Path;
use std::ptr;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::flow::{Flow, Shape, TripCounts};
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
    /// Each is the positions of its lines.
    listings: Table<Vec<usize>>,
    versions: Vec<Version>,
    /// By the address of a printed text.
    ids: FxHashMap<usize, VersionId>,
    /// The line for a record's statement with its note.
    known: FxHashMap<(usize, &'s str, &'s str), usize>,
}

/// A function's header, a label, an instruction or the closing brace.
#[derive(PartialEq, Eq, Hash)]
pub struct Line {
    pub text: String,
    pub place: usize,
}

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
    pub fn new(all: impl Iterator<Item = (&'s Record<'s>, Printed<'s>)>) -> Self {
        let mut versions = Self::default();
        all.for_each(|(record, printed)| versions.add(record, printed));
        versions.versions = versions.analysed();
        versions
    }

    fn add(&mut self, record: &'s Record<'s>, printed: Printed<'s>) {
        let mut notes = printed.notes.lines();
        let line = |statement: &'s str| {
            let has_note = text::is_instruction(statement) || statement.ends_with('{');
            let note = if has_note { notes.next().unwrap_or_default() } else { "" };
            self.line(record, statement, note)
        };
        let numbers = text::statements(printed.text).map(line).collect();
        self.ids.insert(printed.text.as_ptr().addr(), self.listings.insert_full(numbers).0);
    }

    /// A trip count that any version shows holds for all of them.
    fn analysed(&self) -> Vec<Version> {
        let lines_of =
            |numbers: &Vec<usize>| numbers.iter().map(|&number| &self.lines[number]).collect();
        let lines: Vec<Vec<_>> = self.listings.iter().map(lines_of).collect();
        let has_line = |place| self.place_at(place).is_some_and(|it| it.line > 0);
        let flows: Vec<_> = lines.iter().map(|lines| Flow::of(lines, &has_line)).collect();
        let trip_counts = TripCounts::of(&flows);
        let version = |(flow, numbers): (Flow, &Vec<usize>)| {
            let (shape, cost) = flow.analyse(&trip_counts);
            let size =
                numbers.iter().filter(|&&it| text::is_instruction(&self.lines[it].text)).count();
            let runs =
                numbers.chunk_by(|one, next| one + 1 == *next).map(|run| [run[0], run.len()]);
            Version { lines: runs.collect(), figures: Figures { size, cost: Some(cost) }, shape }
        };
        flows.into_iter().zip(&self.listings).map(version).collect()
    }

    /// `None` for number 0, and once the places are forgotten.
    pub fn place_at(&self, number: usize) -> Option<&Place> {
        self.places.get_index(number.checked_sub(1)?)
    }

    pub fn id_of(&self, printed: Printed) -> VersionId {
        self.ids[&printed.text.as_ptr().addr()]
    }

    fn line(&mut self, record: &'s Record<'s>, statement: &'s str, note: &'s str) -> usize {
        let key = (ptr::from_ref(record).addr(), statement, note);
        if let Some(&number) = self.known.get(&key) {
            return number;
        }
        let mut fields = note.split('\t');
        let [place, attributes, metadata] = [(); 3].map(|()| fields.next().unwrap_or_default());
        let place = self.numbered_place(record, place.parse().unwrap_or(0));
        let text = text::without_folders(text::spelled_out(statement, attributes, metadata));
        let (number, _) = self.lines.insert_full(Line { text, place });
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

    pub fn all(&self) -> &[Version] {
        &self.versions
    }

    pub fn figures(&self, id: VersionId) -> Figures {
        self.versions[id].figures
    }

    pub fn texts(&self, id: VersionId) -> impl ExactSizeIterator<Item = &str> {
        self.listings[id].iter().map(|&number| self.lines[number].text.as_str())
    }

    /// Whether two are the same but for their places, and the names of their values and blocks.
    pub fn are_alike(&self, one: VersionId, other: VersionId) -> bool {
        let numbered = |id| {
            // A name that the function does not define is a type's.
            let own =
                self.texts(id).skip(1).filter_map(|it| text::label(it).or(text::definition(it).0));
            let arguments = self.texts(id).take(1).flat_map(text::arguments);
            let defined: Table<_> = arguments.chain(own).collect();
            let names = self.texts(id).flat_map(text::names);
            names.map(move |(before, name)| (before, defined.get_index_of(name).ok_or(name)))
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
