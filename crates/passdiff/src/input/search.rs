//! Finds the inputs behind the paths on the command line, each file once.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use super::database;
use super::file::Input;
use super::format::{self, Format};
use crate::report::count;

const KINDS: &str = "C, C++, IR, bitcode or compile_commands.json";

#[derive(Default)]
pub struct Found {
    pub projects: Vec<Project>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

/// Files that may be linked with each other: those of one database, or all that none lists.
pub struct Project {
    pub database: Option<PathBuf>,
    pub files: Vec<Input>,
    /// The same files under other flags. They serve only where a program needs what they define.
    pub variants: Vec<Input>,
}

/// A file that a database lists is compiled with the flags of its first entry.
/// `findings` is the folder of earlier findings, which a search of its parent passes over.
pub fn discover(paths: &[PathBuf], findings: &Path) -> Result<Found> {
    let mut found = Found::default();
    let mut files = Vec::new();
    for path in paths {
        files.extend(files_at(path, findings, &mut found.notes)?);
    }
    let (databases, loose): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|&(_, format)| format == Format::Database);

    let mut taken = HashSet::new();
    let mut is_new = |path: &Path| taken.insert(database::identity(path));
    for (path, _) in databases {
        if is_new(&path) {
            let listed = database::read(&path)?;
            found.notes.extend(passed_over(&path, &listed.others));
            let (files, variants): (_, Vec<_>) =
                listed.inputs.into_iter().partition(|input| is_new(&input.path));
            if let Some(first) = variants.first() {
                found.notes.push(format!(
                    "{}: a file counts once, with its first flags; {} again, first {}",
                    path.display(),
                    count(variants.len(), "command") + " would compile one",
                    first.name
                ));
            }
            found.projects.push(Project { database: Some(path), files, variants });
        }
    }
    let loose = loose.into_iter().filter(|(path, _)| is_new(path));
    let files = loose.map(|(path, format)| Input::new(path, format)).collect();
    found.projects.push(Project { database: None, files, variants: Vec::new() });
    Ok(found)
}

/// The one file of a subcommand that takes no folders, with its flags from `database`.
pub fn sole_file(path: &Path, database: Option<&Path>) -> Result<Input> {
    let shown = path.display();
    fs::metadata(path).with_context(|| format!("cannot read {shown}"))?;
    if let Some(database) = database {
        return database::look_up(database, path).context("--database");
    }
    match Format::of_file(path).filter(|_| path.is_file()) {
        Some(Format::Database) => {
            bail!("{shown} is a database: name one of its files, and add --database {shown}")
        }
        Some(format) => Ok(Input::new(path.to_owned(), format)),
        None => bail!(refusal(path, "C, C++, IR or bitcode")),
    }
}

fn files_at(
    path: &Path,
    findings: &Path,
    notes: &mut Vec<String>,
) -> Result<Vec<(PathBuf, Format)>> {
    let shown = path.display();
    if !fs::metadata(path).with_context(|| format!("cannot read {shown}"))?.is_dir() {
        let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let format = Format::of_file(path).or(is_json.then_some(Format::Database));
        return Ok(vec![(path.to_owned(), format.with_context(|| refusal(path, KINDS))?)]);
    }
    let findings = fs::canonicalize(findings).ok();
    let is_passed_over = |entry: &DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(b".")
            || (entry.file_type().is_dir() && fs::canonicalize(entry.path()).ok() == findings)
    };
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let (mut files, mut others) = (Vec::new(), Vec::new());
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry)) {
        let file = entry?.into_path();
        match Format::of_file(&file) {
            _ if !file.is_file() => {}
            Some(format) => files.push((file, format)),
            None => others.extend(format::why_unread(&file).map(|_| file)),
        }
    }
    let skipped = passed_over(path, &others);
    ensure!(
        !files.is_empty(),
        [vec![format!("{shown} holds no {KINDS} file")], skipped].concat().join("\n")
    );
    notes.extend(skipped);
    Ok(files)
}

fn refusal(path: &Path, kinds: &str) -> String {
    let why = format::why_unread(path).map(|why| format!(": it is {why}"));
    format!("{} is not a {kinds} file{}", path.display(), why.unwrap_or_default())
}

/// A line for each kind among the files of a folder or database that are not read.
fn passed_over(place: &Path, files: &[PathBuf]) -> Vec<String> {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        by_reason.entry(format::why_unread(file).unwrap_or("not C or C++")).or_default().push(file);
    }
    let line = |(why, files): (_, Vec<&PathBuf>)| {
        let (number, first) = (count(files.len(), "file"), files[0].display());
        format!("{}: {number} passed over, such as {first}, which is {why}", place.display())
    };
    by_reason.into_iter().map(line).collect()
}
