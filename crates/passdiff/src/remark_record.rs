//! One optimisation remark, as LLVM writes it in YAML.

use serde::Deserialize;
use serde_norway::Mapping;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Record {
    pub pass: String,
    pub name: String,
    pub function: String,
    pub debug_loc: Option<Location>,
    /// The pieces of the message, each under a key of its own and perhaps with a location.
    #[serde(default)]
    args: Vec<Mapping>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl Record {
    pub fn message(&self) -> String {
        self.args.iter().filter_map(|piece| piece.values().next()?.as_str()).collect()
    }
}
