//! Makes IR of the user's file, with line tables if it is source code.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::bytes::Regex;

use super::options::Options;
use crate::input::{self, Input};
use crate::ir::Module;
use crate::tools::rustc::Rustc;
use crate::tools::{Toolchain, scratch};

pub struct Subject {
    pub name: String,
    /// `None` for Rust.
    input: Option<Input>,
}

impl Subject {
    pub fn find(options: &Options) -> Result<Self> {
        let Options { file, database, sources, .. } = options;
        for source in sources {
            fs::metadata(source)
                .with_context(|| format!("--source: cannot read {}", source.display()))?;
        }
        if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("rs")) {
            ensure!(file.is_file(), "cannot read {}: there is no such file", file.display());
            ensure!(
                database.is_none() && options.cflags.is_none(),
                "Rust takes its flags from --rustflags"
            );
            return Ok(Self { name: file.display().to_string(), input: None });
        }
        ensure!(options.rustflags.is_none(), "--rustflags: {} is not Rust", file.display());
        let input = input::sole_file(file, database.as_deref())?;
        Ok(Self { name: input.name.clone(), input: Some(input) })
    }

    pub fn load(
        &self,
        tools: &Toolchain,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Module> {
        let mut flags = vec!["-gline-tables-only".to_owned()];
        flags.extend(options.cflags.clone().unwrap_or_default().0);
        let loaded = match &self.input {
            Some(input) => input.load(tools, &flags)?,
            None => {
                let folder = scratch::folder()?;
                let file = compile_rust(tools, options, folder.path())?;
                Input::file_in(folder.path(), &file).load(tools, &[])?
            }
        };
        if loaded.had_optnone {
            notes.push("optnone was removed, or no pass would have run".to_owned());
        }
        Ok(loaded.module)
    }

    pub fn is_source(&self) -> bool {
        self.input.as_ref().is_none_or(Input::is_source)
    }
}

/// A file with a `main` is a program, and any other a library.
fn compile_rust(tools: &Toolchain, options: &Options, folder: &Path) -> Result<PathBuf> {
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^\u{FEFF}?(pub )?fn main\(").unwrap());
    let (file, flags) =
        (path::absolute(&options.file)?, options.rustflags.clone().unwrap_or_default().0);
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let usual = [
        ("--crate-type", if MAIN.is_match(&fs::read(&file)?) { "bin" } else { "lib" }),
        ("--crate-name", &stem.replace(|it: char| !it.is_alphanumeric(), "_")),
        ("--edition", "2024"),
    ];
    let mut rustc = Rustc::find(tools)?.front_end();
    for (name, value) in
        usual.iter().filter(|(name, _)| !flags.iter().any(|it| it.starts_with(name)))
    {
        rustc.args([name, value]);
    }
    // Otherwise a library leaves its small functions for its users to compile.
    rustc.env("RUSTC_BOOTSTRAP", "1").arg("-Zcross-crate-inline-threshold=never");
    rustc.args(["-Cdebuginfo=line-tables-only", "-Awarnings"]).args(&flags);
    let output = PathBuf::from("crate.ll");
    rustc.arg("-o").arg(folder.join(&output)).arg(file);
    tools.run(&mut rustc, "")?.into_stdout().context("it does not compile")?;
    Ok(output)
}
