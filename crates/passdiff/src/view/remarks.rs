//! Reads opt's YAML record of remarks, whose locations are lines of listings.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_norway::Deserializer;

use super::text::Listings;
use crate::ir;
use crate::remark_record::Record;

/// Each function's remarks, by its symbol.
pub type Remarks = HashMap<String, Vec<Remark>>;

#[derive(Serialize)]
pub struct Remark {
    kind: Kind,
    pass: String,
    name: String,
    message: String,
    /// In the function's listing before the pass, from 1.
    pub line: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Applied,
    Missed,
    Analysis,
}

#[derive(Deserialize)]
enum Document {
    Passed(Record),
    #[serde(alias = "Failure")]
    Missed(Record),
    #[serde(alias = "AnalysisFPCommute", alias = "AnalysisAliasing")]
    Analysis(Record),
}

pub fn read(path: &Path, listings: &Listings) -> Result<Remarks> {
    // A name that is not UTF-8 does not survive YAML. Its remarks are known by their locations.
    let symbols: HashMap<_, _> = (listings.keys())
        .map(|symbol| (ir::unescape(symbol), symbol))
        .filter(|(name, _)| !name.contains(char::REPLACEMENT_CHARACTER))
        .collect();
    let yaml = fs::read(path)?;
    let yaml = String::from_utf8_lossy(&yaml);
    let mut remarks = Remarks::new();
    for document in Deserializer::from_str(&yaml) {
        let (kind, record) = match Option::deserialize(document)? {
            Some(Document::Passed(record)) => (Kind::Applied, record),
            Some(Document::Missed(record)) => (Kind::Missed, record),
            Some(Document::Analysis(record)) => (Kind::Analysis, record),
            None => continue,
        };
        let message = record.message();
        let Record { pass, name, function, debug_loc, .. } = record;
        let located_in = debug_loc.as_ref().map(|location| &location.file);
        let symbol = symbols.get(&function).copied().or(located_in).unwrap_or(&function).clone();
        // An inlined instruction has its location in another function.
        let line =
            debug_loc.filter(|it| it.file == symbol && it.line > 0).map(|it| it.line as usize);
        remarks.entry(symbol).or_default().push(Remark { kind, pass, name, message, line });
    }
    Ok(remarks)
}
