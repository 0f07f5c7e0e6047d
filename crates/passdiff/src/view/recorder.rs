//! Runs opt with the plugin of `../../recorder`, which passdiff carries within itself.

use std::fs;

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempDir};

use super::following::Following;
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::tools::opt::{self, Attempt};
use crate::tools::{Toolchain, scratch};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/recorder.so"));

pub struct Recorder<'t> {
    pub tools: &'t Toolchain,
    folder: TempDir,
    flags: [String; 4],
}

impl<'t> Recorder<'t> {
    pub fn new(tools: &'t Toolchain, following: &Following) -> Result<Self> {
        let folder = scratch::folder()?;
        let (library, list) = (folder.path().join("recorder.so"), folder.path().join("unfollowed"));
        fs::write(&library, LIBRARY)?;
        fs::write(
            &list,
            following.exceptions.iter().flat_map(|it| [it, "\n"]).collect::<String>(),
        )?;
        let flags = [
            format!("-load-pass-plugin={}", library.display()),
            format!("-passdiff-unfollowed={}", list.display()),
            // LLVM 18 notes the names of its passes only if some option needs them.
            "-filter-passes=none".to_owned(),
            "-disable-output".to_owned(),
        ];
        Ok(Self { tools, folder, flags })
    }

    /// How the run has ended, and its record up to there.
    pub fn run(&self, module: &Module, pipeline: &Pipeline) -> Result<(Attempt, String)> {
        let file = NamedTempFile::new_in(&self.folder)?;
        let destination = format!("-passdiff-record={}", file.path().display());
        let flags: Vec<_> = self.flags.iter().chain([&destination]).map(String::as_str).collect();
        let attempt = opt::optimise_with(self.tools, module, pipeline, &flags)?;
        Ok((attempt, fs::read_to_string(&file).context("cannot read the record of a pipeline")?))
    }
}
