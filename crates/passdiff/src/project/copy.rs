//! Copies the user's tree, so that a build of the copy makes everything anew and stays within it.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use regex::bytes::{Captures, Regex};
use walkdir::WalkDir;

/// Each marks a folder that CMake, Meson or Cargo has built in.
const BUILD_FOLDER_MARKS: [&str; 3] = ["CMakeCache.txt", "meson-private", ".rustc_info.json"];
/// What CMake leaves among the sources if it is run there.
const CMAKE_FILES: [&str; 4] = ["CMakeCache.txt", "CMakeFiles", "Makefile", "build.ninja"];
/// The beginnings of objects, programs, archives and bitcode.
const COMPILED: [&[u8; 4]; 3] = [b"\x7fELF", b"!<ar", b"BC\xc0\xde"];
/// A larger file is data, and not searched for paths.
const LARGEST_SCRIPT: u64 = 16 << 20;
/// After 1970, the age of compiled code that the project came with.
const LONG_AGO: Duration = Duration::from_secs(1);

pub struct Copier {
    original: PathBuf,
    copy: PathBuf,
    /// Folders of passdiff's own that may lie in the original.
    excluded: [PathBuf; 2],
    original_in_text: Regex,
}

/// What a new copy lacks, by paths within the project.
#[derive(Default)]
pub struct LeftOut {
    /// What a build system has made.
    pub configuration: Vec<PathBuf>,
    /// Objects, libraries and programs. They may be stale, or be what the project needs of others.
    pub code: Vec<PathBuf>,
}

impl Copier {
    /// `original` is canonical, and `given` is the user's absolute path to it.
    pub fn new(original: &Path, given: &Path, copy: &Path, excluded: [PathBuf; 2]) -> Result<Self> {
        let [one, other] =
            [original, given].map(|it| regex::escape(it.to_string_lossy().trim_end_matches('/')));
        let pattern = format!(r"(?:{one}|{other})((?-u:[^\w.+-])|$)");
        Ok(Self {
            original: original.to_owned(),
            copy: copy.to_owned(),
            excluded,
            original_in_text: Regex::new(&pattern)?,
        })
    }

    /// The text with the copy's path for each of the original's, such as `configure` writes.
    pub fn relocate(&self, text: &[u8]) -> Vec<u8> {
        let replacement = |found: &Captures| [self.copy.as_os_str().as_bytes(), &found[1]].concat();
        self.original_in_text.replace_all(text, replacement).into_owned()
    }

    pub fn copy_sources(&self) -> Result<LeftOut> {
        let (mut configuration, mut code) = (Vec::new(), Vec::new());
        let within = |path: &Path| path.strip_prefix(&self.original).unwrap_or(path).to_owned();
        let is_wanted = |entry: &walkdir::DirEntry| {
            let is_built = entry.depth() > 0 && is_of_earlier_build(entry.path());
            configuration.extend(is_built.then(|| within(entry.path())));
            !is_built && (entry.depth() == 0 || !self.excluded.iter().any(|it| it == entry.path()))
        };
        for entry in
            WalkDir::new(&self.original).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            let entry = entry.context("cannot copy the project")?;
            let (from, kind) = (entry.path(), entry.file_type());
            let to = self.copy.join(within(from));
            let mut copy = || {
                if kind.is_dir() {
                    fs::create_dir_all(&to)?;
                } else if (kind.is_file() || kind.is_symlink()) && is_compiled(from) {
                    code.push(within(from));
                } else if kind.is_symlink() {
                    self.copy_link(from, &to)?;
                } else if kind.is_file() {
                    self.copy_file(from, &to)?;
                }
                anyhow::Ok(())
            };
            copy().with_context(|| format!("cannot copy {}", from.display()))?;
        }
        Ok(LeftOut { configuration, code })
    }

    /// Adds those of the compiled files that the copy lacks, as older than any source.
    pub fn copy_code(&self, files: &[PathBuf]) -> Result<()> {
        for file in files {
            let (from, to) = (self.original.join(file), self.copy.join(file));
            if to.symlink_metadata().is_err() && to.parent().is_some_and(Path::is_dir) {
                fs::copy(from, &to)?;
                File::open(to)?.set_modified(SystemTime::UNIX_EPOCH + LONG_AGO)?;
            }
        }
        Ok(())
    }

    /// It keeps its time, on which Make relies.
    fn copy_file(&self, from: &Path, to: &Path) -> Result<()> {
        let facts = from.metadata()?;
        let text = (facts.len() <= LARGEST_SCRIPT).then(|| fs::read(from)).transpose()?;
        match text.filter(|text| !text.contains(&0)) {
            Some(text) => fs::write(to, self.relocate(&text))?,
            None => _ = fs::copy(from, to)?,
        }
        fs::set_permissions(to, facts.permissions())?;
        Ok(File::open(to)?.set_modified(facts.modified()?)?)
    }

    /// A link into the project leads into the copy, and any other to where it did.
    fn copy_link(&self, from: &Path, to: &Path) -> Result<()> {
        let written = fs::read_link(from)?;
        let target = fs::canonicalize(from).unwrap_or(written);
        let moved = target.strip_prefix(&self.original).map(|within| self.copy.join(within));
        Ok(symlink(moved.as_ref().unwrap_or(&target), to)?)
    }
}

fn is_of_earlier_build(path: &Path) -> bool {
    let is_build_folder = BUILD_FOLDER_MARKS.iter().any(|mark| path.join(mark).exists());
    let is_cmakes = CMAKE_FILES.iter().any(|name| path.ends_with(name))
        && path.with_file_name("CMakeFiles").exists();
    is_build_folder && !path.join("CMakeLists.txt").exists() || is_cmakes
}

fn is_compiled(file: &Path) -> bool {
    let mut magic = [0; 4];
    file.is_file()
        && File::open(file).and_then(|mut it| it.read_exact(&mut magic)).is_ok()
        && COMPILED.contains(&&magic)
}

/// The programs and shared libraries that a build has made in a folder, or has copied there.
pub fn new_programs(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_new_program = |entry: &walkdir::DirEntry| {
        entry.path().symlink_metadata().is_ok_and(|facts| {
            let can_run =
                facts.mode() & 0o111 != 0 || entry.file_name().to_string_lossy().contains(".so");
            facts.is_file()
                && can_run
                && facts.modified().is_ok_and(|it| it != SystemTime::UNIX_EPOCH + LONG_AGO)
        })
    };
    let files = WalkDir::new(folder).into_iter().flatten().filter(is_new_program);
    files.map(walkdir::DirEntry::into_path).filter(|file| is_compiled(file))
}
