//! The programs that can load the plugin: how to tell each to, and which LLVM each has.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use anyhow::{Result, ensure};
use regex::Regex;

use super::toolchain::Toolchain;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Clang,
    Opt,
    Lld,
    Rustc,
}

impl Host {
    pub const ALL: [Self; 4] = [Self::Clang, Self::Opt, Self::Lld, Self::Rustc];

    pub fn name(self) -> &'static str {
        match self {
            Self::Clang => "clang",
            Self::Opt => "opt",
            Self::Lld => "ld.lld",
            Self::Rustc => "rustc",
        }
    }

    /// What precedes the plugin's path. For ld.lld it is clang that takes them.
    pub fn loading_flags(self) -> &'static str {
        match self {
            Self::Clang => "-fpass-plugin=",
            Self::Opt => "-load-pass-plugin=",
            Self::Lld => "-fuse-ld=lld -Wl,--load-pass-plugin=",
            Self::Rustc => "-Zllvm-plugins=",
        }
    }

    /// What a shell runs for this name, and for those with a version such as `clang-18`.
    pub fn on_path(self) -> Vec<PathBuf> {
        let is_mine = |name: &String| match name.strip_prefix(self.name()) {
            Some("") => true,
            Some(rest) => rest.strip_prefix('-').is_some_and(|major| major.parse::<u32>().is_ok()),
            None => false,
        };
        let mut names: Vec<String> = env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(is_mine)
            .collect();
        names.sort();
        names.dedup();
        names.iter().filter_map(|name| which::which(name).ok()).collect()
    }

    /// Such as `22.1.8`.
    pub fn llvm_version(self, program: &Path, tools: &Toolchain) -> Option<String> {
        static VERSION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:clang version|LLVM version:?|LLD) (\d+\.\d+\.\d+)").unwrap()
        });
        let answer = tools.ask(program, if self == Self::Rustc { "-vV" } else { "--version" });
        Some(VERSION.captures(&answer.ok()?)?[1].to_owned())
    }

    /// Has the program compile an empty input with the plugin. The right version is not enough: a
    /// statically linked host may keep LLVM's symbols to itself. ld.lld is taken on trust, since it
    /// loads the plugin only for bitcode, which takes another tool to make.
    pub fn try_plugin(self, program: &Path, plugin: &Path, tools: &Toolchain) -> Result<()> {
        let arguments: &[&str] = match self {
            Self::Clang => &["-O2", "-S", "-xc"],
            Self::Opt => &["-O2", "-S"],
            Self::Rustc => &["-O", "--emit=asm", "--crate-type=lib"],
            Self::Lld => return Ok(()),
        };
        let mut command = Command::new(program);
        command.arg(format!("{}{}", self.loading_flags(), plugin.display()));
        command.args(arguments).args(["-o", "-", "-"]).env("RUSTC_BOOTSTRAP", "1");
        let finished = tools.run(&mut command, "")?;
        // Some versions of opt only warn.
        let is_loaded = !finished.stderr.contains("Failed to load passes");
        ensure!(finished.succeeded() && is_loaded, finished.complaint());
        Ok(())
    }
}
