//! The lines of source code that a function came from.
//!
//! Only the input and what `--source` names are quoted. Debug information may name any file, and the page
//! gets shared.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::UTF_8;
use serde::Serialize;

use super::places::LISTING;
use super::study::Study;
use super::text;
use super::versions::Versions;
use crate::ir::Module;

/// Lines without instructions are quoted where they lie within a function, and are no more than so many.
const LONGEST_GAP: u32 = 20;

/// The lines of each file that may be quoted, by its path in the debug information.
pub struct Sources(HashMap<PathBuf, Vec<String>>);

#[derive(Serialize)]
pub struct Excerpt<'s> {
    /// Without its folder.
    name: String,
    /// Each with its number, from 1.
    lines: Vec<(u32, &'s str)>,
}

impl Sources {
    /// `listing` is the module, if it is its own source.
    pub fn read<'p>(
        allowed: impl Iterator<Item = &'p PathBuf>,
        listing: Option<&Module>,
        studies: &[Study],
    ) -> Result<Self> {
        let allowed: Vec<_> = allowed.map(fs::canonicalize).collect::<Result<_, _>>()?;
        let records = studies.iter().flat_map(|study| &study.sides).flat_map(|side| side.records());
        let mut files = HashMap::new();
        for path in records.flat_map(|record| &record.files).collect::<BTreeSet<_>>() {
            let is_allowed =
                |real: PathBuf| real.is_file() && allowed.iter().any(|it| real.starts_with(it));
            if fs::canonicalize(path).is_ok_and(is_allowed) {
                let bytes =
                    fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
                let mut text = UTF_8.decode(&bytes).0.replace("\r\n", "\n");
                // For clang, a carriage return alone ends a line too.
                if path.extension().is_none_or(|it| it != "rs") {
                    text = text.replace('\r', "\n");
                }
                files.insert(path.clone(), text.lines().map(str::to_owned).collect());
            }
        }
        files.extend(listing.map(|it| {
            (
                LISTING.into(),
                it.text().lines().map(|it| text::without_folders(it.to_owned())).collect(),
            )
        }));
        Ok(Self(files))
    }

    /// For each of a function's files. Its own body is quoted with its comments, and other code line by line.
    pub fn excerpts(&self, versions: &Versions) -> Vec<Excerpt<'_>> {
        let excerpt = |(&path, file): (&&Path, usize)| {
            let places = || versions.places.iter().filter(move |it| it.file == file && it.line > 0);
            let mut numbers: BTreeSet<_> = places().map(|it| it.line).collect();
            // A remark's place has no caller even in inlined code, so only instructions tell what is its own.
            let placed = versions.lines.iter().filter_map(|it| versions.place_at(it.place));
            let mut own = placed
                .filter(|it| it.file == file && it.line > 0 && it.caller == 0)
                .map(|it| it.line)
                .peekable();
            let header = own.peek().copied().unwrap_or_default();
            let body = Vec::from_iter(own.filter(|&line| line >= header).collect::<BTreeSet<_>>());
            numbers.extend(
                body.windows(2)
                    .filter(|it| it[1] - it[0] <= LONGEST_GAP)
                    .flat_map(|it| it[0]..it[1]),
            );
            let text = self.0.get(path).map_or(&[][..], Vec::as_slice);
            let line = |number: u32| Some((number, text.get(number as usize - 1)?.as_str()));
            let name = path.file_name().unwrap_or_default().display().to_string();
            Excerpt { name, lines: numbers.into_iter().filter_map(line).collect() }
        };
        versions.files.iter().zip(1..).map(excerpt).collect()
    }
}
