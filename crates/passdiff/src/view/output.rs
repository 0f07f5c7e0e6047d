//! Where the page goes. It replaces an earlier page, and nothing else.

use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::options::Options;
use super::page;
use crate::options::CommonOptions;
use crate::report::destination;

/// Fails now, not after the work, if the page cannot go where it should.
pub fn choose(options: &Options) -> Result<PathBuf> {
    let name = Path::new(options.file.file_name().unwrap_or_default());
    let path = options.output.clone().unwrap_or_else(|| name.with_extension("passdiff.html"));
    check(&path, options).context("--output")?;
    Ok(path)
}

fn check(path: &Path, options: &Options) -> Result<()> {
    let CommonOptions { json, junit, plugin, .. } = &options.common;
    let shown = path.display();
    ensure!(!destination::is_stdout(path), "the page cannot go to standard output");
    for report in json.iter().chain(junit) {
        ensure!(path::absolute(report)? != path::absolute(path)?, "a report goes to {shown} too");
    }
    destination::check(path, plugin.iter().chain(options.inputs()))?;
    ensure!(
        !path.is_file() || is_replaceable(path).with_context(|| format!("cannot read {shown}"))?,
        "{shown} exists and is not a page of passdiff's: remove it, or choose another name"
    );
    Ok(())
}

/// An empty file, such as `mktemp` leaves, has nothing to lose.
fn is_replaceable(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(page::SIGNATURE.len() as u64).read_to_end(&mut start)?;
    Ok(start.is_empty() || start == page::SIGNATURE.as_bytes())
}
