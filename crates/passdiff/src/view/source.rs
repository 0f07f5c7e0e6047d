//! The lines of C or C++ that a function came from.
//!
//! Only the input itself is quoted. Debug information may name any file, and the page gets shared.

use std::fs;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::UTF_8;
use serde::Serialize;

use super::text::Line;
use super::text::places::Place;
use crate::input::Input;

/// It has no lines if the input is IR.
pub struct Source {
    path: PathBuf,
    lines: Vec<String>,
}

#[derive(Serialize)]
pub struct Excerpt<'s> {
    /// The number of the first line, from 1.
    first: usize,
    lines: &'s [String],
}

/// Where an instruction came from.
#[derive(Serialize)]
pub struct Origin {
    /// Without its folder.
    file: String,
    line: usize,
    is_quoted: bool,
}

impl Source {
    pub fn read(input: &Input) -> Result<Self> {
        let path = path::absolute(&input.path)?;
        let bytes = if input.is_source() { fs::read(&path) } else { Ok(Vec::new()) };
        let bytes = bytes.with_context(|| format!("cannot read {}", input.name))?;
        // For clang, a carriage return alone ends a line too.
        let text = UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        let lines = text.lines().map(str::to_owned).collect();
        Ok(Self { path, lines })
    }

    /// From the first line to the last that one of these lines of IR came from.
    pub fn excerpt<'l>(&self, lines: impl Iterator<Item = &'l Line>) -> Option<Excerpt<'_>> {
        let places = lines.flat_map(|line| &line.place).filter(|place| self.has(place));
        let numbers: Vec<_> = places.map(|place| place.line).collect();
        let (&first, &last) = numbers.iter().min().zip(numbers.iter().max())?;
        Some(Excerpt { first, lines: &self.lines[first - 1..last] })
    }

    pub fn origin(&self, line: &Line) -> Option<Origin> {
        let place = line.place.as_ref()?;
        let file = place.file.file_name()?.display().to_string();
        Some(Origin { file, line: place.line, is_quoted: self.has(place) })
    }

    fn has(&self, place: &Place) -> bool {
        place.line <= self.lines.len() && *place.file == self.path
    }
}
