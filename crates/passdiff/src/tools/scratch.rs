//! Temporary folders.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result};
use tempfile::TempDir;

/// It holds copies of the user's code, and perhaps of a build's environment, so others may not enter it.
pub fn folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("passdiff").permissions(Permissions::from_mode(0o700));
    builder.tempdir().context("cannot make a temporary folder")
}
