//! Finds Csmith, and varies its options.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::dice::Dice;

const ADVICE: &str =
    "install the packages csmith and libcsmith-dev, or leave csmith out of --generators";
/// Each is given to half of the programs: ones that lack some features go deeper into the rest.
const SWITCHES: &[&str] =
    &["--no-bitfields", "--no-jumps", "--no-packed-struct", "--no-volatiles", "--inline-function"];

pub struct Csmith {
    program: PathBuf,
    pub headers: PathBuf,
}

impl Csmith {
    pub fn find() -> Result<Self> {
        let program = which::which("csmith").ok();
        let program = program.with_context(|| format!("csmith is not on PATH: {ADVICE}"))?;
        let include = fs::canonicalize(&program)?.with_file_name("../include");
        let below =
            fs::read_dir(&include).into_iter().flatten().flatten().map(|entry| entry.path());
        let chosen = env::var_os("CSMITH_INCLUDE").map(PathBuf::from);
        let mut folders = chosen.into_iter().chain([include]).chain(below);
        let headers =
            folders.find(|folder| folder.join("csmith.h").is_file()).with_context(|| {
                format!("csmith.h was not found: set CSMITH_INCLUDE to its folder, {ADVICE}")
            })?;
        let headers = fs::canonicalize(headers)?;
        Ok(Self { program, headers })
    }

    /// Csmith leaves a file in its working directory, so it gets `scratch`.
    pub fn command(&self, dice: &mut Dice, scratch: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(scratch).args(["--no-argc", "--concise"]);
        command.args(["--seed", &dice.word().to_string()]);
        command.args(["--max-funcs", &dice.within(2..=8).to_string()]);
        command.args(SWITCHES.iter().filter(|_| dice.one_in(2)));
        command
    }
}
