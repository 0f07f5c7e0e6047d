//! Reads what the passes have said of some functions, from the YAML records of a build.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_norway::Mapping;
use walkdir::WalkDir;

/// A remark as LLVM writes it.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Record {
    pass: String,
    debug_loc: Option<Location>,
    /// The pieces of the message, each under a key of its own and perhaps with a location.
    #[serde(default)]
    args: Vec<Mapping>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Location {
    file: String,
    line: u32,
}

#[derive(PartialEq, Serialize)]
pub struct Remark {
    pub is_applied: bool,
    pub pass: String,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

/// A large build has megabytes of them, so only those of the `symbols` are parsed.
pub fn read(folder: &Path, symbols: &[&str]) -> Result<HashMap<String, Vec<Remark>>> {
    let mut found = HashMap::<_, Vec<_>>::new();
    for file in WalkDir::new(folder).sort_by_file_name() {
        let file = file?;
        let bytes = if file.file_type().is_file() { fs::read(file.path())? } else { continue };
        for document in String::from_utf8_lossy(&bytes).split("--- !") {
            let Some((kind, fields)) = document.split_once('\n') else { continue };
            let function =
                fields.lines().find_map(|line| line.strip_prefix("Function:")).unwrap_or_default();
            let symbol =
                function.trim().trim_matches('\'').split(".llvm.").next().unwrap_or_default();
            if !symbols.contains(&symbol) {
                continue;
            }
            let Ok(record) = serde_norway::from_str::<Record>(fields) else {
                continue;
            };
            let Record { pass, debug_loc, args } = record;
            let message = args.iter().filter_map(|piece| piece.values().next()?.as_str()).collect();
            let (file, line) =
                debug_loc.filter(|it| it.line > 0).map(|it| (it.file, it.line)).unzip();
            let (remark, all) = (
                Remark { is_applied: kind == "Passed", pass, message, file, line },
                found.entry(symbol.to_owned()).or_default(),
            );
            if !all.contains(&remark) {
                all.push(remark);
            }
        }
    }
    Ok(found)
}
