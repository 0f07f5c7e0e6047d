//! The kinds of file that passdiff reads, told apart by their names.

use std::path::Path;

const DATABASE: &str = "compile_commands.json";

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Source,
    Ir,
    Database,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" | "cc" | "cpp" | "cxx" | "c++" | "C" => Some(Self::Source),
            "ll" | "bc" => Some(Self::Ir),
            _ => path.ends_with(DATABASE).then_some(Self::Database),
        }
    }
}
