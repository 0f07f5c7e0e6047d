//! Where reports go. None may land on an input.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::input::Format;
use crate::options::CommonOptions;

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn check_all(options: &CommonOptions, inputs: &[PathBuf]) -> Result<()> {
    ensure!(
        options.json.is_none() || options.json != options.junit,
        "--json and --junit name the same file"
    );
    ensure!(
        options.findings.is_dir() || !options.findings.exists(),
        "--findings: {} is not a folder",
        options.findings.display()
    );
    for (flag, path) in [("--json", &options.json), ("--junit", &options.junit)] {
        if let Some(path) = path.as_deref().filter(|path| !is_stdout(path)) {
            check(path, inputs.iter().chain(&options.plugin)).context(flag)?;
        }
    }
    Ok(())
}

pub fn check<'i>(path: &Path, mut inputs: impl Iterator<Item = &'i PathBuf>) -> Result<()> {
    let identity = |path: &Path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    let is_input = identity(path).is_some_and(|file| inputs.any(|i| identity(i) == Some(file)));
    let shown = path.display();
    ensure!(
        !is_input && Format::of(path).is_none(),
        "{shown} is an input, or named like one, and inputs are never overwritten"
    );
    ensure!(!path.is_dir(), "{shown} is a folder");
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))
}

pub fn write(path: &Path, report: &str) -> Result<()> {
    let written = if is_stdout(path) {
        io::stdout().write_all(report.as_bytes())
    } else {
        fs::write(path, report)
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Writes all of `text` or none of it, so that an earlier file outlives a failure.
pub fn write_atomically(path: &Path, text: &str) -> Result<()> {
    // A device or a pipe is to be written to, not replaced; and so is a link's target.
    if path.exists() && !path.is_file() {
        return write(path, text);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let replace = || -> io::Result<()> {
        let mut draft = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(target.with_file_name(""))?;
        draft.write_all(text.as_bytes())?;
        draft.persist(&target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
