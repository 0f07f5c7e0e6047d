//! Keeps the object that clang has made of a file, for a build that asks for the very same again.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::call::{Wrapper, digest_of};
use crate::ir;
use crate::orders::{Setting, Unit};

/// The place for one source, compiled in one way.
pub struct Entry<'w> {
    wrapper: &'w Wrapper,
    path: PathBuf,
    /// The file in which the compiler tells the build of the headers.
    dependencies: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    /// The project's headers that the source includes. A build may generate them anew.
    headers: Vec<(PathBuf, Option<u64>)>,
    dependencies: Option<Vec<u8>>,
    log: String,
}

impl<'w> Entry<'w> {
    /// `None` if objects are not kept, or the source is no file.
    pub fn new(
        wrapper: &'w Wrapper,
        unit: &Unit,
        setting: &Setting,
        source: &Path,
        dependencies: Option<PathBuf>,
    ) -> Option<Self> {
        let contents = wrapper.compilers.keeps_objects.then(|| digest_of(source))??;
        let key = ir::digest(&(&unit.id, &unit.directory, &unit.arguments, setting, contents));
        Some(Self {
            wrapper,
            path: wrapper.exchange.objects().join(format!("{key:x}")),
            dependencies,
        })
    }

    /// Writes the unit's files and returns true, if they are here and up to date.
    pub fn restore(&self, unit: &mut Unit) -> bool {
        let mut restore = || {
            let kept: Kept =
                serde_json::from_slice(&fs::read(self.path.with_extension("json")).ok()?).ok()?;
            kept.headers
                .iter()
                .all(|(header, digest)| digest_of(header) == *digest)
                .then_some(())?;
            fs::copy(&self.path, &unit.product).ok()?;
            if let Some((file, contents)) = self.dependencies.as_ref().zip(kept.dependencies) {
                fs::write(file, contents).ok()?;
            }
            unit.log = kept.log;
            Some(())
        };
        restore().is_some()
    }

    /// Has clang list the headers that it reads.
    pub fn watch(&self, clang: &mut Command) {
        clang
            .env("CC_PRINT_HEADERS", "1")
            .env("CC_PRINT_HEADERS_FILE", self.path.with_extension("headers"));
    }

    pub fn keep(&self, unit: &Unit) -> Result<()> {
        if !unit.product.is_file() {
            return Ok(());
        }
        let listed = fs::read_to_string(self.path.with_extension("headers")).unwrap_or_default();
        let headers = listed.lines().map(|header| self.wrapper.resolve(header));
        let own = headers.filter(|header| header.starts_with(&self.wrapper.compilers.tree));
        let kept = Kept {
            headers: own.map(|header| (header.clone(), digest_of(&header))).collect(),
            dependencies: self.dependencies.as_ref().and_then(|file| fs::read(file).ok()),
            log: unit.log.clone(),
        };
        fs::copy(&unit.product, &self.path)?;
        Ok(fs::write(self.path.with_extension("json"), serde_json::to_vec(&kept)?)?)
    }
}
