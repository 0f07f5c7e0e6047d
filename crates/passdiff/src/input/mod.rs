//! Finds the inputs behind the paths on the command line.

mod database;
mod format;
mod ready;
mod unit;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::tools::Toolchain;
pub use format::Format;
use ready::Loaded;
use unit::Unit;

/// One thing to test: a file, or all the files of a compilation database, linked.
pub struct Input {
    pub name: String,
    pub units: Vec<Unit>,
}

impl Input {
    pub fn file(path: &Path) -> Self {
        Self::from(Unit { path: path.to_owned(), flags: Vec::new(), directory: None })
    }

    /// The one file of a subcommand that takes neither folders nor databases.
    pub fn sole_file(path: &Path) -> Result<Self> {
        let shown = path.display();
        let is_file = fs::metadata(path).with_context(|| format!("cannot read {shown}"))?.is_file();
        ensure!(
            is_file && matches!(Format::of(path), Some(Format::Source | Format::Ir)),
            "{shown} is not a C, C++, .ll or .bc file"
        );
        Ok(Self::file(path))
    }

    /// A file in a temporary folder, whose name is to stay out of the module.
    pub fn file_in(folder: &Path, name: &Path) -> Self {
        Self::from(Unit {
            path: folder.join(name),
            flags: vec![format!("-ffile-prefix-map={}=.", folder.display())],
            directory: Some(folder.to_owned()),
        })
    }

    /// Gives nothing for files that do not link into one module, as those of several programs.
    pub fn load(&self, tools: &Toolchain, more_flags: &[String]) -> Result<Option<Loaded>> {
        let modules = self.units.iter().map(|unit| unit.to_ir(tools, more_flags));
        let mut modules = modules.collect::<Result<Vec<_>>>()?;
        let module = if self.is_linked() { ready::link(tools, &modules)? } else { modules.pop() };
        module.map(|module| ready::make_ready(tools, module)).transpose()
    }

    pub fn is_linked(&self) -> bool {
        self.units.len() > 1
    }

    pub fn is_source(&self) -> bool {
        Format::of(&self.units[0].path) == Some(Format::Source)
    }
}

impl From<Unit> for Input {
    fn from(unit: Unit) -> Self {
        Self { name: unit.path.display().to_string(), units: vec![unit] }
    }
}

/// Each input once. A file that a database lists is compiled with the database's flags.
/// `findings` is the folder of earlier findings, which a search of its parent passes over.
pub fn discover(paths: &[PathBuf], findings: &Path) -> Result<Vec<Input>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(files_at(path, findings)?);
    }
    let is_loose = |file: &PathBuf| matches!(Format::of(file), Some(Format::Source | Format::Ir));
    let (loose, databases): (Vec<_>, Vec<_>) = files.into_iter().partition(is_loose);

    let mut inputs = Vec::new();
    let mut taken = HashSet::new();
    for path in databases {
        if !taken.insert(fs::canonicalize(&path)?) {
            continue;
        }
        let units = database::read(&path).with_context(|| path.display().to_string())?;
        taken.extend(units.iter().filter_map(|unit| fs::canonicalize(&unit.path).ok()));
        inputs.extend(units.iter().cloned().map(Input::from));
        if units.len() > 1 {
            let name = format!("{} (linked)", path.display());
            inputs.push(Input { name, units });
        }
    }
    for path in loose {
        if taken.insert(fs::canonicalize(&path)?) {
            inputs.push(Input::file(&path));
        }
    }
    Ok(inputs)
}

fn files_at(path: &Path, findings: &Path) -> Result<Vec<PathBuf>> {
    const KINDS: &str = "C, C++, .ll, .bc or compile_commands.json";
    let shown = path.display();
    if !fs::metadata(path).with_context(|| format!("cannot read {shown}"))?.is_dir() {
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        ensure!(is_json || Format::of(path).is_some(), "{shown} is not a {KINDS} file");
        return Ok(vec![path.to_owned()]);
    }
    let findings = fs::canonicalize(findings).ok();
    let is_passed_over = |entry: &DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(b".")
            || (entry.file_type().is_dir() && fs::canonicalize(entry.path()).ok() == findings)
    };
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry)) {
        let file = entry?.into_path();
        if Format::of(&file).is_some() && file.is_file() {
            files.push(file);
        }
    }
    if files.is_empty() {
        bail!("{shown} holds no {KINDS} file");
    }
    Ok(files)
}
