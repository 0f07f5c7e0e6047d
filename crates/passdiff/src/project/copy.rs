//! Copies the user's tree, so that a build of the copy makes everything anew and stays within it.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// Each marks a folder that CMake, Meson or Cargo has built in. It is full of the original's paths.
const BUILD_FOLDER_MARKS: [&str; 3] = ["CMakeCache.txt", "meson-private", "CACHEDIR.TAG"];
/// What CMake leaves among the sources if it is run there.
const CMAKE_FILES: [&str; 4] = ["CMakeCache.txt", "CMakeFiles", "Makefile", "build.ninja"];
/// The beginnings of objects, programs, archives and bitcode.
const COMPILED: [&[u8; 4]; 3] = [b"\x7fELF", b"!<ar", b"BC\xc0\xde"];

/// Returns what it has left out as the work of an earlier build. It leaves out `others` too.
pub fn copy(original: &Path, copy: &Path, others: &[&Path]) -> Result<Vec<PathBuf>> {
    let mut left_out = Vec::new();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_built = entry.depth() > 0 && is_of_earlier_build(entry.path());
        left_out.extend(
            is_built
                .then(|| entry.path().strip_prefix(original).unwrap_or(entry.path()).to_owned()),
        );
        !is_built && (entry.depth() == 0 || !others.contains(&entry.path()))
    };
    for entry in WalkDir::new(original).into_iter().filter_entry(is_wanted) {
        let entry = entry.context("cannot copy the project")?;
        let (from, kind) = (entry.path(), entry.file_type());
        let to = copy.join(from.strip_prefix(original)?);
        let copied = match () {
            () if kind.is_dir() => fs::create_dir_all(&to).map_err(Into::into),
            () if kind.is_symlink() => copy_link(from, &to, original, copy),
            () if kind.is_file() => copy_file(from, &to),
            () => Ok(()),
        };
        copied.with_context(|| format!("cannot copy {}", from.display()))?;
    }
    Ok(left_out)
}

fn is_of_earlier_build(path: &Path) -> bool {
    let has_sources = |folder: &Path| folder.join("CMakeLists.txt").exists();
    let is_cmakes = || {
        CMAKE_FILES.iter().any(|name| path.ends_with(name))
            && path.with_file_name("CMakeFiles").exists()
    };
    BUILD_FOLDER_MARKS.iter().any(|mark| path.join(mark).exists()) && !has_sources(path)
        || is_cmakes()
}

/// A file keeps its time, on which Make relies. But compiled code is made older than any source: it
/// may be a library that the project needs, or an object that must be made again.
fn copy_file(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to)?;
    let (mut file, mut magic) = (File::open(to)?, [0; 4]);
    let is_compiled = file.read_exact(&mut magic).is_ok() && COMPILED.contains(&&magic);
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1);
    Ok(file.set_modified(if is_compiled { long_ago } else { from.metadata()?.modified()? })?)
}

/// A link into the project leads into the copy, and any other to where it did.
fn copy_link(from: &Path, to: &Path, original: &Path, copy: &Path) -> Result<()> {
    let written = fs::read_link(from)?;
    let target = fs::canonicalize(from).unwrap_or(written);
    Ok(symlink(
        target.strip_prefix(original).map_or(target.clone(), |within| copy.join(within)),
        to,
    )?)
}
