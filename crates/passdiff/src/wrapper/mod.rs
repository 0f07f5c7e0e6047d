//! What a project's build runs in the place of its compilers: passdiff itself, through a script.
//!
//! `clang` and `rustc` turn the build's command into units, and add what the orders say of each.
//! `call` runs the real compiler and records the unit. `cache` spares clang a file that it has compiled
//! in the same way before.

mod arguments;
mod cache;
mod call;
mod clang;
mod rustc;

use std::fs;
use std::io::Write;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::Path;
use std::{env, process};

use anyhow::{Context, Result};

use crate::orders::Exchange;
use crate::tools::version::LLVM_MAJOR;
use call::Wrapper;

/// The hidden subcommand.
pub const COMMAND: &str = "wrap";

/// Writes a script under each name by which builds call compilers.
pub fn install(exchange: &Exchange, plugin: &Path) -> Result<()> {
    let versioned = [format!("clang-{LLVM_MAJOR}"), format!("clang++-{LLVM_MAJOR}")];
    let names = ["cc", "c++", "gcc", "g++", "clang", "clang++", "rustc"];
    let passdiff = env::current_exe()?;
    fs::create_dir(exchange.wrappers())?;
    symlink(plugin, exchange.wrappers().join(rustc::PLUGIN))?;
    for name in names.into_iter().chain(versioned.iter().map(String::as_str)) {
        let words = [passdiff.to_str(), Some(COMMAND), exchange.0.to_str(), Some(name), Some("--")];
        let words: Option<Vec<_>> = words.into_iter().collect();
        let line = shlex::try_join(words.context("a path is not UTF-8")?)?;
        let mut options = fs::File::options();
        let mut script = options
            .create_new(true)
            .write(true)
            .mode(0o755)
            .open(exchange.wrappers().join(name))?;
        writeln!(script, "#!/bin/sh\nexec {line} \"$@\"")?;
    }
    Ok(())
}

/// Acts as the compiler `name`, and exits as that does.
pub fn run(folder: &Path, name: &str, arguments: &[String]) -> ! {
    let status = Wrapper::new(Exchange(folder.to_owned())).and_then(|wrapper| match name {
        "rustc" => rustc::run(&wrapper, arguments),
        _ => clang::run(&wrapper, name.contains("++"), arguments),
    });
    process::exit(status.unwrap_or_else(|error| {
        eprintln!("error: passdiff's {name}: {error:#}");
        1
    }))
}
