//! Finds the plugin's file.

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::options::CommonOptions;

pub const OUR_PLUGIN: &str = "libpasses.so";

pub fn find(options: &CommonOptions) -> Result<Option<PathBuf>> {
    if let Some(chosen) = &options.plugin {
        ensure!(chosen.is_file(), "--plugin: {} is not a file", chosen.display());
        return Ok(Some(path::absolute(chosen)?));
    }
    if options.no_plugin {
        return Ok(None);
    }
    find_ours()
}

/// It lies beside passdiff in a build, and in `../lib` once installed.
fn find_ours() -> Result<Option<PathBuf>> {
    let passdiff = env::current_exe()?;
    let in_a_build = passdiff.with_file_name(OUR_PLUGIN);
    let installed = passdiff.ancestors().nth(2).map(|prefix| prefix.join("lib").join(OUR_PLUGIN));
    Ok([in_a_build].into_iter().chain(installed).find(|place| place.is_file()))
}

pub fn require_ours() -> Result<PathBuf> {
    find_ours()?.with_context(|| {
        format!("there is no {OUR_PLUGIN} beside passdiff or in ../lib: run scripts/install")
    })
}

/// What to do where a plugin is needed and there is none.
pub fn advice() -> String {
    format!("`cargo build --release` puts {OUR_PLUGIN} beside passdiff, and --plugin names another")
}
